"""Loads two yore servers on one PostgreSQL database, then kills a server and the database under load.

It runs a database of its own, through scripts/postgres.sh. A failed request in fair weather, or a lost write, fails it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from ..scale import corpus
from ..scale.__main__ import build
from ..scale.product import Failure, Yore
from ..scale.table import duration
from .clients import Crowd, Load, Tally
from .cluster import Database, Server

SCOPE, FAULT_SCOPE = "project:bench", "project:faults"
CLIENTS, QUESTIONS = 32, 5000
LOADS = {
    "recall": [Load(clients, 0, SCOPE, SCOPE) for clients in (1, 2, 4, CLIENTS)],
    "write": [Load(clients, 1, SCOPE, SCOPE) for clients in (1, CLIENTS)],
    "one write in ten": [Load(CLIENTS, 0.1, SCOPE, SCOPE)],
}
HEADER = """\
| Load | Clients | Requests a second | Recall, p50 / p99 | Write, p50 / p99 | Found |
| --- | ---: | ---: | ---: | ---: | ---: |"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.team", description=__doc__)
    add = parser.add_argument
    add("--facts", type=int, default=1_000_000, metavar="N", help="the size of the corpus (default: %(default)s)")
    add("--seconds", type=float, default=20, help="how long each load lasts (default: %(default)s)")
    add("--memory", default="4GB", help="the database's shared_buffers (default: %(default)s)")
    add("--keep", type=Path, metavar="DIR", help="keep the database in this folder, or use the one that is there")
    add("--yore", type=Path, metavar="BINARY", help="what to measure (default: a build of this checkout)")
    return parser.parse_args()


def fill(yore: Yore, facts: int) -> None:
    if json.loads(yore.run("audit", "--json", "--limit", "1"))["acts"]:
        return
    path = yore.home / "episodes.jsonl"
    with path.open("w") as file:
        corpus.write(facts, file)
    usage = yore.watch("ingest", str(path), "--scope", SCOPE)
    path.unlink()
    print(f"Loaded {facts:,} facts in {duration(usage.seconds)}, with {usage.peak_bytes / 1e6:.0f} MB.\n", flush=True)


def percentiles(latencies: Sequence[float]) -> str:
    ordered = sorted(latencies)
    return " / ".join(duration(ordered[int(share * len(ordered))]) for share in (0.5, 0.99) if ordered)


def row(name: str, load: Load, tally: Tally) -> str:
    rate = (len(tally.recalls) + len(tally.writes)) / tally.seconds
    found = f"{sum(tally.found) / len(tally.found):.0%}" if tally.found else ""
    cells = [name, str(load.clients), f"{rate:.0f}", percentiles(tally.recalls), percentiles(tally.writes), found]
    return f"| {' | '.join(cells)} |"


def measure(crowd: Crowd, seconds: float) -> None:
    with crowd.running(Load(2, 0, SCOPE, SCOPE)):  # fills the caches
        time.sleep(seconds)
    print(HEADER)
    for name, loads in LOADS.items():
        for load in loads:
            with crowd.running(load) as tally:
                time.sleep(seconds)
            if tally.failures:
                raise Failure(f"{len(tally.failures)} requests failed, first: {tally.failures[0]}")
            print(row(name, load, tally), flush=True)


def await_writes(tally: Tally, count: int) -> None:
    wanted, deadline = len(tally.acknowledged) + count, time.monotonic() + 120
    while len(tally.acknowledged) < wanted:
        if time.monotonic() > deadline:
            raise Failure(f"writes did not resume: {tally.failures[-1:]}")
        time.sleep(0.01)


def survive(crowd: Crowd, yore: Yore, database: Database, servers: Sequence[Server]) -> None:
    with crowd.running(Load(CLIENTS, 0.8, SCOPE, FAULT_SCOPE)) as tally:
        await_writes(tally, 200)
        servers[0].kill()
        await_writes(tally, 200)
        servers[0].start()
        began = time.perf_counter()
        database.control("restart")
        back = time.perf_counter()
        await_writes(tally, 1)
        resumed = time.perf_counter()
        await_writes(tally, 200)
        servers[1].kill()
        await_writes(tally, 200)
    log = yore.run("export", "--format", "log", "--scope", FAULT_SCOPE).splitlines()
    lost = set(tally.acknowledged) - {json.loads(line)["body"].get("id") for line in log}
    print(
        f"\nEach server was killed once, and the database crashed and was back in {duration(back - began)}; "
        f"writes resumed {duration(resumed - back)} later. {len(tally.failures):,} requests failed. "
        f"Of {len(tally.acknowledged):,} acknowledged writes, {len(lost)} were lost."
    )
    if lost:
        raise Failure(f"acknowledged writes were lost, such as {min(lost)}")


def main() -> None:
    arguments = parse_arguments()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="yore-team-")))
        home.chmod(0o711)  # the database may run as another user
        database = Database((arguments.keep or home / "database").resolve(), arguments.memory)
        binary = arguments.yore.resolve() if arguments.yore else build(home / "yore")
        stack.callback(database.control, "stop")
        yore = Yore(binary, database.start(), home)
        print(f"{arguments.facts:,} facts; servers, database and clients on {os.cpu_count()} cores\n", flush=True)
        fill(yore, arguments.facts)
        issued = [yore.run("token", "create", f"person{n}", "--write", "project:*") for n in range(CLIENTS)]
        secrets = [secret.decode().strip() for secret in issued]
        servers = [Server(yore), Server(yore)]
        for server in servers:
            stack.callback(server.kill)
            server.start()
        questions = corpus.questions(arguments.facts, QUESTIONS)
        # The writes are new episodes about the same entities, and answer none of the questions.
        episodes = list(islice(corpus.episodes(arguments.facts + 2 * QUESTIONS), QUESTIONS, 2 * QUESTIONS))
        crowd = Crowd([server.port for server in servers], secrets, questions, episodes)
        measure(crowd, arguments.seconds)
        survive(crowd, yore, database, servers)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench.team: {error}")
