"""Loads two yore servers on one PostgreSQL database, then kills a server and the database under load.

It runs its own databases, through scripts/postgres.sh. A failed request in fair weather, or a lost write, fails it.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path

from ..scale import corpus
from ..scale.__main__ import build
from ..scale.product import Failure, Yore
from ..scale.table import duration
from .clients import Crowd, Load, Session, Tally
from .cluster import Database, Server
from .relay import Relay

SCOPE, FAULT_SCOPE, SPREAD_SCOPE = "project:bench", "project:faults", "project:spread"
CLIENTS, QUESTIONS = 32, 5000
COUNTED = 100  # requests of each kind whose round trips are counted
LOADS = {
    "recall": [Load(clients, 0, SCOPE, SCOPE) for clients in (1, 4, CLIENTS)],
    "write": [Load(clients, 1, SCOPE, SCOPE) for clients in (1, CLIENTS)],
    "write to 8 scopes": [Load(CLIENTS, 1, SCOPE, SPREAD_SCOPE, spread=8)],
    "one write in ten": [Load(CLIENTS, 0.1, SCOPE, SCOPE)],
}
TRIPS_HEADER = """\
| Round trips to the database | Recall, p50 / p90 | Write, p50 / p90 |
| --- | ---: | ---: |"""
HEADER = """\
| Load | Clients | Binary | Requests a second | Recall, p50 / p99 | Write, p50 / p99 | Found |
| --- | ---: | --- | ---: | ---: | ---: | ---: |"""


@dataclass(frozen=True)
class Team:
    """One binary, with a database, two servers and clients of its own."""

    name: str
    yore: Yore
    database: Database
    servers: Sequence[Server]
    crowd: Crowd


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.team", description=__doc__)
    add = parser.add_argument
    add("--facts", type=int, default=1_000_000, metavar="N", help="the size of the corpus (default: %(default)s)")
    add("--seconds", type=float, default=20, help="how long each load lasts (default: %(default)s)")
    add("--memory", default="4GB", help="each database's shared_buffers (default: %(default)s)")
    add("--keep", type=Path, metavar="DIR", help="keep the databases in this folder, or use those that are there")
    add("--yore", type=Path, metavar="BINARY", help="what to measure (default: a build of this checkout)")
    add("--baseline", type=Path, metavar="BINARY", help="another yore, which takes each load in turn with the first")
    return parser.parse_args()


def fill(name: str, yore: Yore, facts: int) -> None:
    if json.loads(yore.run("audit", "--json", "--limit", "1"))["acts"]:
        return
    path = yore.home / "episodes.jsonl"
    with path.open("w") as file:
        corpus.write(facts, file)
    usage = yore.watch("ingest", str(path), "--scope", SCOPE)
    path.unlink()
    print(f"{name} loaded them in {duration(usage.seconds)} and {usage.peak_bytes / 1e6:.0f} MB of RAM.\n", flush=True)


def percentiles(latencies: Sequence[float]) -> str:
    ordered = sorted(latencies)
    return " / ".join(duration(ordered[int(share * len(ordered))]) for share in (0.5, 0.99) if ordered)


def row(name: str, load: Load, team: Team, tally: Tally) -> str:
    rate = (len(tally.recalls) + len(tally.writes)) / tally.seconds
    found = f"{sum(tally.found) / len(tally.found):.0%}" if tally.found else ""
    times = percentiles(tally.recalls), percentiles(tally.writes)
    return f"| {' | '.join([name, str(load.clients), team.name, f'{rate:.0f}', *times, found])} |"


def trips(relay: Relay, requests: Sequence[Callable[[], None]]) -> str:
    counts = []
    for request in [*requests, *requests]:  # the first time, statements are prepared
        before = relay.trips
        request()
        time.sleep(0.005)  # so that what follows the answer counts too
        counts.append(relay.trips - before)
    deciles = statistics.quantiles(counts[len(requests) :], n=10)
    return f"{deciles[4]:.0f} / {deciles[8]:.0f}"


def count_trips(team: Team) -> str:
    """Counts all that one request sends to the database, through a server of its own."""
    with ExitStack() as stack:
        relay = stack.enter_context(closing(Relay(team.database.port)))
        url = str(team.yore.store).replace(f":{team.database.port}/", f":{relay.port}/")
        server = Server(replace(team.yore, store=url))
        stack.callback(server.kill)
        server.start()
        connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port)))
        crowd = team.crowd
        session = Session(connection, crowd.secrets[0], Tally())
        recalls = trips(relay, [partial(session.recall, question, SCOPE) for question in crowd.questions[:COUNTED]])
        writes = trips(relay, [partial(session.write, episode, SCOPE) for episode in crowd.episodes[:COUNTED]])
    return f"| {team.name} | {recalls} | {writes} |"


def measure(teams: Sequence[Team], seconds: float) -> None:
    for team in teams:
        with team.crowd.running(Load(2, 0, SCOPE, SCOPE)):  # fills the caches
            time.sleep(seconds)
    print(HEADER)
    for name, loads in LOADS.items():
        for load in loads:
            for team in teams:
                with team.crowd.running(load) as tally:
                    time.sleep(seconds)
                if tally.failures:
                    raise Failure(f"{len(tally.failures)} requests to {team.name} failed, first: {tally.failures[0]}")
                print(row(name, load, team, tally), flush=True)
    print("", TRIPS_HEADER, *map(count_trips, teams), sep="\n", flush=True)


def await_writes(tally: Tally, count: int) -> None:
    wanted, deadline = len(tally.acknowledged) + count, time.monotonic() + 120
    while len(tally.acknowledged) < wanted:
        if time.monotonic() > deadline:
            raise Failure(f"writes did not resume: {tally.failures[-1:]}")
        time.sleep(0.01)


def survive(team: Team) -> None:
    servers, load = team.servers, Load(CLIENTS, 0.8, SCOPE, FAULT_SCOPE, spread=4)
    with team.crowd.running(load) as tally:
        await_writes(tally, 200)
        servers[0].kill()
        await_writes(tally, 200)
        servers[0].start()
        began = time.perf_counter()
        team.database.control("restart")
        back = time.perf_counter()
        await_writes(tally, 1)
        resumed = time.perf_counter()
        await_writes(tally, 200)
        servers[1].kill()
        await_writes(tally, 200)
    scopes = {f"--scope={load.scope_of(client)}" for client in range(load.clients)}
    log = team.yore.run("export", "--format", "log", *scopes).splitlines()
    lost = set(tally.acknowledged) - {json.loads(line)["body"].get("id") for line in log}
    print(
        f"\nEach server was killed once, and the database crashed and was back in {duration(back - began)}; "
        f"writes resumed {duration(resumed - back)} later. {len(tally.failures):,} requests failed. "
        f"Of {len(tally.acknowledged):,} acknowledged writes, {len(lost)} were lost."
    )
    if lost:
        raise Failure(f"acknowledged writes were lost, such as {min(lost)}")


def start_team(stack: ExitStack, name: str, binary: Path, home: Path, arguments: argparse.Namespace) -> Team:
    database = Database(((arguments.keep or home) / name).resolve(), arguments.memory)
    stack.callback(database.control, "stop")
    yore = Yore(binary.resolve(), database.start(), home)
    fill(name, yore, arguments.facts)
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
    return Team(name, yore, database, servers, crowd)


def main() -> None:
    arguments = parse_arguments()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="yore-team-")))
        home.chmod(0o711)  # the database may run as another user
        if arguments.keep:
            arguments.keep.mkdir(exist_ok=True)
        binaries = {"yore": arguments.yore or build(home / "built"), "baseline": arguments.baseline}
        print(f"{arguments.facts:,} facts; servers, database and clients on {os.cpu_count()} cores\n", flush=True)
        teams = [start_team(stack, name, binary, home, arguments) for name, binary in binaries.items() if binary]
        measure(teams, arguments.seconds)
        survive(teams[0])


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench.team: {error}")
