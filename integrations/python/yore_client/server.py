"""A `yore serve` of the program's own."""

import os
import secrets
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Mapping

from .errors import YoreError

START_SECONDS = 30
STOP_SECONDS = 10


class Server:
    """Listens on a free loopback port, behind a random token, until it is stopped or collected or Python exits."""

    def __init__(self, command: str, db: str | os.PathLike[str] | None, env: Mapping[str, str]) -> None:
        self.token = secrets.token_urlsafe()
        arguments = [command, "serve", "--addr", "127.0.0.1:0", "--no-open"]
        if db is not None:
            arguments += ["--db", os.fspath(db)]
        with tempfile.TemporaryFile() as log:  # a pipe that nobody reads would fill, and stall the server
            try:
                process = subprocess.Popen(
                    arguments,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    env={**os.environ, **env, "YORE_TOKEN": self.token},
                )
            except OSError as error:
                advice = "put yore on PATH, or give its path as command"
                raise YoreError(f"cannot run {command} ({error.strerror}): {advice}", "not_started") from error
            self.stop = weakref.finalize(self, _stop, process, os.getpid())
            self.url = _first_line(process)
            if not self.url.startswith("http://"):
                self.stop()
                log.seek(0)
                cause = log.read().decode(errors="replace").strip() or "it printed no address"
                raise YoreError(f"{command} serve did not start: {cause}", "not_started")


def _first_line(process: subprocess.Popen[bytes]) -> str:
    assert process.stdout
    deadline = threading.Timer(START_SECONDS, process.kill)
    deadline.start()
    try:
        return process.stdout.readline().decode(errors="replace").strip()
    finally:
        deadline.cancel()


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:  # a forked child leaves its parent's server running
        return
    with process:
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
