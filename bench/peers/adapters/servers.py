"""Starts servers on loopback, for as long as an ExitStack is open."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])


def serve(cleanup: ExitStack, command: Sequence[str | Path], port: int, **options: Any) -> None:
    """Returns once the command listens on the port."""
    server = cleanup.enter_context(subprocess.Popen(command, **options))
    cleanup.callback(server.send_signal, signal.SIGINT)
    while server.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection((HOST, port)):
            return
        time.sleep(0.2)
    raise RuntimeError(f"{Path(command[0]).name} ended with status {server.returncode} before it listened")


def start_postgres(cleanup: ExitStack, prefix: Path) -> str:
    """Returns the URL of an empty database."""
    folder, port, password = Path("postgres").resolve(), free_port(), secrets.token_hex()
    folder.mkdir(mode=0o700)
    (folder / "password").write_text(password)
    options: dict[str, Any] = {"cwd": folder}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root
        options["user"] = "nobody"
        shutil.chown(folder, "nobody")
        folder.parent.chmod(0o711)
    programs = prefix / "bin"
    create = ["-D", "data", "-U", "peers", "--auth=scram-sha-256", "--pwfile=password", "--no-sync"]
    subprocess.run([programs / "initdb", *create], check=True, **options)
    serve(cleanup, [programs / "postgres", "-D", "data", "-h", HOST, "-p", str(port), "-k", ""], port, **options)
    return f"postgresql://peers:{password}@{HOST}:{port}/postgres"
