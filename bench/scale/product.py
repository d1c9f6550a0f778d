"""Runs the yore binary on one store, with no model and none of the user's settings. Linux only."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

SAMPLE_SECONDS = 0.005


class Failure(Exception):
    """yore reported an error, or gave a wrong answer."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int  # anonymous memory, which leaves out the mapped store


@dataclass(frozen=True)
class Yore:
    binary: Path
    store: Path | str  # a file, or the URL of a database
    home: Path

    def start(self, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
        environment = {"PATH": os.defpath, "HOME": str(self.home), "YORE_EXTRACTOR": "none", "YORE_EMBEDDER": "none"}
        command = [str(self.binary), "--db", str(self.store), *arguments]
        return subprocess.Popen(command, env=environment, cwd=self.home, **streams)

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        """Returns what a command prints."""
        with self.start(*arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            output, complaint = process.communicate(given)
        require_success(process, arguments[0], complaint)
        return output

    def watch(self, *arguments: str, given: bytes = b"") -> Usage:
        """Runs a command while sampling its memory, and discards what it prints."""
        with tempfile.TemporaryFile() as source:
            source.write(given)
            source.seek(0)
            began = time.perf_counter()
            with self.start(*arguments, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                with sampling(process.pid) as samples:
                    _, complaint = process.communicate()
                    seconds = time.perf_counter() - began
                require_success(process, arguments[0], complaint)
        return Usage(seconds, max(samples))

    @contextmanager
    def serve(self) -> Iterator["Server"]:
        command = ("serve", "--no-open", "--addr", "127.0.0.1:0")
        with self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                assert process.stdout and process.stderr
                address = urlsplit(process.stdout.readline().decode().strip()).netloc
                if not address:
                    raise Failure(f"yore serve did not start: {process.stderr.read().decode().strip()}")
                token = process.stdout.readline().decode().strip().partition("#token=")[2]
                with closing(HTTPConnection(address)) as connection:
                    yield Server(connection, {"Authorization": f"Bearer {token}"})
            finally:
                process.terminate()


@dataclass(frozen=True)
class Server:
    """A running yore, so that a time leaves out the start of a process, as SQLite's does."""

    connection: HTTPConnection
    headers: dict[str, str]

    def get(self, route: str, arguments: dict[str, str]) -> Any:
        self.connection.request("GET", f"/v1/{route}?{urlencode(arguments)}", headers=self.headers)
        return self.answer(route)

    def post(self, route: str, arguments: dict[str, str | int]) -> Any:
        self.connection.request("POST", f"/v1/{route}", json.dumps(arguments).encode(), self.headers)
        return self.answer(route)

    def answer(self, route: str) -> Any:
        response = self.connection.getresponse()
        body = response.read()
        if response.status != HTTPStatus.OK:
            raise Failure(f"/v1/{route} answered {response.status}: {body.decode().strip()}")
        return json.loads(body)


def require_success(process: subprocess.Popen[bytes], command: str, complaint: bytes) -> None:
    if process.returncode:
        raise Failure(f"yore {command} exited with {process.returncode}: {complaint.decode().strip()}")


@contextmanager
def sampling(pid: int) -> Iterator[list[int]]:
    """Collects the anonymous memory of a process, of which the kernel keeps no peak."""
    samples, done = [anonymous_bytes(pid)], threading.Event()

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            samples.append(anonymous_bytes(pid))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def anonymous_bytes(pid: int) -> int:
    with suppress(OSError):  # it has just ended
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith("RssAnon:"))
    return 0
