"""Made-up memory in the shape of real use: five years of long agent sessions, with few facts.

`python3 -m bench.scale.sessions PASSAGES > episodes.jsonl` writes input for `yore ingest`.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, TextIO

from . import corpus

END = datetime(2026, 1, 1, tzinfo=UTC)
SPAN = timedelta(days=5 * 365)
EXCHANGES = 20  # in a session
TURNS = 5  # in an exchange; each is one passage
DECIDES, CORRECTS = 0.03, 0.005  # the shares of exchanges in which the user does so
TOOLS = ("PostgreSQL", "Redis", "Kafka", "SQLite", "Terraform", "Vite", "pytest", "Docker")


def sentence(rng: random.Random) -> str:
    words, weights = corpus.vocabulary()
    return " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(8, 20))).capitalize() + "."


def path(rng: random.Random) -> str:
    return f"src/{corpus.entity(rng.randrange(40))}/part{int(200 * rng.random() ** 2)}.go"


def prompt(rng: random.Random) -> str:
    return f"{sentence(rng)} Look at {path(rng)}."


def turns(rng: random.Random) -> list[dict[str, str]]:
    asked, chance = prompt(rng), rng.random()
    if chance < CORRECTS:
        asked = f"No, don't edit {path(rng)} by hand."
    elif chance < CORRECTS + DECIDES:
        asked += f" We decided to use {rng.choice(TOOLS)} for {corpus.entity(rng.randrange(40))}."
    said = [
        ("user", asked),
        ("assistant", " ".join(sentence(rng) for _ in range(2))),
        ("tool", f"Edit: {path(rng)}"),
        ("tool", f"Bash: go test ./{path(rng).rpartition('/')[0]}"),
        ("assistant", " ".join(sentence(rng) for _ in range(5))),
    ]
    return [{"speaker": speaker, "text": text} for speaker, text in said]


def episodes(passages: int) -> Iterator[dict[str, Any]]:
    rng, sessions = random.Random("sessions"), max(passages // (EXCHANGES * TURNS), 1)
    for session in range(sessions):
        for n in range(EXCHANGES):
            at = END - SPAN * (1 - session / sessions) + timedelta(minutes=n)
            link = {"after": f"s{session}-{n - 1}"} if n else {}
            yield {"id": f"s{session}-{n}", "at": at.strftime("%Y-%m-%dT%H:%M:%SZ"), "turns": turns(rng), **link}


def prompts(wanted: int) -> list[str]:
    rng = random.Random("prompts")
    return [prompt(rng) for _ in range(wanted)]


def write(passages: int, output: TextIO) -> None:
    output.writelines(json.dumps(episode) + "\n" for episode in episodes(passages))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python3 -m bench.scale.sessions", description=__doc__)
    parser.add_argument("passages", type=int, help="how many passages")
    write(parser.parse_args().passages, sys.stdout)
