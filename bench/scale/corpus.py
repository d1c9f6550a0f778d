"""A made-up corpus of any size: episodes of about forty words with one fact each. The same size gives the same bytes.

`python3 -m bench.scale.corpus COUNT > episodes.jsonl` writes input for `yore ingest`.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import accumulate, islice, product
from typing import TextIO, TypedDict

START = datetime(2005, 1, 1, tzinfo=UTC)
SPAN = timedelta(days=20 * 365)
LATE_SHARE, LATEST = 0.1, timedelta(days=365)  # so many episodes arrive out of order, by up to so much

EXCLUSIVE = "orbits"  # a new object ends the last one
PREDICATES = ("calls", "notifies", "mirrors", "monitors", EXCLUSIVE)
FACTS_PER_ENTITY = 5
ENTITY_SKEW = 0.65  # the exponent of Zipf's law; for words it is 1

# The commonest words are English ones that a search leaves out, as they are in real text.
FILLERS = (
    *("the", "of", "and", "to", "a", "in", "is", "that", "it", "was", "for", "on", "are", "as", "with", "they"),
    *("at", "be", "this", "have", "from", "or", "had", "by", "but", "were", "we", "an", "there", "their"),
)
VOCABULARY = 100_000
QUESTION_WORDS = 6


class Fact(TypedDict):
    subject: str
    predicate: str
    object: str
    exclusive: bool


class Episode(TypedDict):
    id: str
    at: str
    text: str
    facts: list[Fact]


@dataclass(frozen=True)
class Question:
    text: str
    episode: str  # the id of the one that it was made from


def entity(rank: int) -> str:
    """The name of an entity. Rank 0 is the largest hub."""
    return f"svc{rank}"


def date(share: float) -> str:
    """The time by which a share of the corpus has happened."""
    return (START + SPAN * share).strftime("%Y-%m-%dT%H:%M:%SZ")


@cache
def vocabulary() -> tuple[list[str], list[float]]:
    """The words, the commonest first, and their cumulative weights."""
    syllables = ["".join(letters) for letters in product("bdfgklmnprtvz", "aiou")]
    invented = ["".join(parts) for parts in product(syllables, repeat=3)]
    words = [*FILLERS, *random.Random("words").sample(invented, VOCABULARY)]
    return words, list(accumulate(1 / rank for rank in range(1, len(words) + 1)))


def episodes(count: int) -> Iterator[Episode]:
    rng = random.Random("episodes")
    words, weights = vocabulary()
    entities = max(count // FACTS_PER_ENTITY, 2)

    def rank() -> int:
        return int(entities * rng.random() ** (1 / (1 - ENTITY_SKEW)))

    def sentence() -> str:
        return " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(10, 30))).capitalize()

    for n in range(count):
        source, target = rank(), rank()
        while target == source:
            target = rank()
        subject, predicate, other = entity(source), rng.choice(PREDICATES), entity(target)
        delay = rng.random() * (LATEST / SPAN) if rng.random() < LATE_SHARE else 0
        yield {
            "id": f"e{n}",
            "at": date(n / count - delay),
            "text": f"{subject} {predicate} {other}. {sentence()}. {sentence()}.",
            "facts": [
                {"subject": subject, "predicate": predicate, "object": other, "exclusive": predicate == EXCLUSIVE}
            ],
        }


def questions(count: int, wanted: int) -> list[Question]:
    """Each has the subject, the predicate and a few other words of one episode of a corpus of that count."""
    rng = random.Random("questions")
    made = []
    for episode in islice(episodes(count), wanted):
        subject, predicate, _, *rest = episode["text"].lower().replace(".", "").split()
        words = sorted(set(rest).difference(FILLERS))
        chosen = rng.sample(words, min(QUESTION_WORDS, len(words)))
        made.append(Question(" ".join([subject, predicate, *chosen]), episode["id"]))
    return made


def write(count: int, output: TextIO) -> None:
    output.writelines(json.dumps(episode) + "\n" for episode in episodes(count))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python3 -m bench.scale.corpus", description=__doc__)
    parser.add_argument("count", type=int, help="how many episodes")
    write(parser.parse_args().count, sys.stdout)
