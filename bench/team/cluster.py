"""A private PostgreSQL and the servers in front of it, which can be killed and started again."""

import os
import shlex
import socket
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ..scale.product import Failure, Yore

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "postgres.sh"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass(frozen=True)
class Database:
    data: Path
    memory: str
    port: int = field(default_factory=free_port)

    def control(self, action: str) -> str:
        settings = {"DATA": str(self.data), "MEMORY": self.memory, "PORT": str(self.port)}
        environment = os.environ | {f"YORE_DEV_POSTGRES_{name}": value for name, value in settings.items()}
        return subprocess.run([SCRIPT, action], env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout

    def start(self) -> str:
        """Returns its URL."""
        exports = dict(word.split("=", 1) for word in shlex.split(self.control("start"))[1:])
        return exports["YORE_DB"]


@dataclass
class Server:
    yore: Yore
    port: int = field(default_factory=free_port)
    process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        command = ("serve", "--no-open", "--addr", f"127.0.0.1:{self.port}", "--rate-limit", "0")
        self.process = self.yore.start(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout
        if not self.process.stdout.readline():
            raise Failure("yore serve did not start")

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None
