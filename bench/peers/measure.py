"""Measures a process together with all that it starts. Linux only."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    peak_bytes: int


def watch(process: subprocess.Popen[bytes], timeout: float) -> Usage:
    """Waits for a process that leads its own group, and sets its return code."""
    deadline = time.monotonic() + timeout
    peak = 0
    try:
        while time.monotonic() < deadline:
            pid, status, usage = os.wait4(process.pid, os.WNOHANG)
            if pid:
                process.returncode = os.waitstatus_to_exitcode(status)
                # Samples can miss a short peak, which the kernel's mark for the largest process does not.
                return Usage(usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss * 1024))
            peak = max(peak, sum(map(proportional_bytes, family(process.pid))))
            time.sleep(SAMPLE_SECONDS)
        raise TimeoutError(f"not done after {timeout:g} s: raise --timeout")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def family(pid: int) -> Iterator[int]:
    """A process and its descendants."""
    parents = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError):  # it has just ended
            parents[int(name)] = int(Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()[1])
    waiting = [pid]
    while waiting:
        yield (member := waiting.pop())
        waiting += [child for child, parent in parents.items() if parent == member]


def proportional_bytes(pid: int) -> int:
    """Resident memory with shared pages divided among their users, so that a sum counts them once."""
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return 0
