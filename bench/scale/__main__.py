"""Measures yore beside SQLite on a made-up corpus, and prints a Markdown table.

A missed target is a row of the table. Only an error or a wrong answer fails the run.
"""

import argparse
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from .measures import MEASURES
from .product import Failure
from .table import HEADER
from .workspace import Workspace

ROOT = Path(__file__).resolve().parents[2]
FEWEST_FACTS = 1000


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.scale", description=__doc__)
    add = parser.add_argument
    add("--facts", type=int, default=1_000_000, metavar="N", help="the size of the corpus (default: %(default)s)")
    add("--only", action="append", choices=MEASURES, help="only these rows (repeatable)")
    add("--keep", type=Path, metavar="DIR", help="keep the corpora and stores here, and use those that are there")
    add("--yore", type=Path, metavar="BINARY", help="what to measure (default: a build of this checkout)")
    arguments = parser.parse_args()
    if arguments.facts < FEWEST_FACTS:
        parser.error(f"--facts is {arguments.facts}; give {FEWEST_FACTS} or more")
    if sys.platform != "linux":
        parser.error("memory is read from /proc, so this needs Linux")
    return arguments


def build(binary: Path) -> Path:
    command = ["go", "build", "-o", str(binary), "./cmd/yore"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return binary


def main() -> None:
    arguments = parse_arguments()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="yore-scale-", dir=arguments.keep) as name:
        scratch = Path(name).resolve()
        binary = arguments.yore.resolve() if arguments.yore else build(scratch / "yore")
        folder = arguments.keep.resolve() if arguments.keep else scratch / "data"
        folder.mkdir(exist_ok=True)
        work = Workspace(binary, folder, scratch)
        machine = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores"
        print(f"{arguments.facts:,} facts, {machine}, SQLite {sqlite3.sqlite_version}\n\n{HEADER}", flush=True)
        for label, measure in MEASURES.items():
            if not arguments.only or label in arguments.only:
                for row in measure(work, arguments.facts):
                    print(row, flush=True)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench.scale: {error}")
