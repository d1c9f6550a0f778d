"""Times yore's embedder and reranker beside ONNX Runtime, on the same texts and cores. Outputs that differ fail it."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from ..scale.table import HEADER, Row, duration
from .runners import Batches, Runner, Session, worker

ROOT = Path(__file__).resolve().parents[2]
TARGET = 1.5
BATCH_SIZES = (1, 8)
QUESTION = "Where does a fact go when a later one replaces it?"
JOBS = [  # each with its model, its question, and by how much the outputs may differ
    ("embedding", "all-MiniLM-L6-v2", "", 1e-4),
    ("reranking", "ms-marco-MiniLM-L6-v2", QUESTION, 1e-3),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.encoders", description=__doc__)
    add = parser.add_argument
    add("models", type=Path, metavar="DIR", help="a folder of models that yore model pull has filled")
    add("--texts", type=int, default=32, metavar="N", help="of each length (default: %(default)s)")
    add("--turns", type=int, default=5, metavar="N", help="of each runner (default: %(default)s)")
    add("--worker", type=Path, metavar="BINARY", help="what to measure (default: a build of this checkout)")
    return parser.parse_args()


def samples(count: int) -> dict[str, list[str]]:
    """Draws texts from the manual."""
    manual = "\n\n".join(page.read_text() for page in sorted(ROOT.glob("docs/*.md")))
    paragraphs = [" ".join(p.split()) for p in manual.split("\n\n") if p[:1].isalpha() and len(p) > 200]
    sentences = [sentence for p in paragraphs for sentence in p.split(". ")]
    rng = random.Random(1)
    return {"sentences": rng.sample(sentences, count), "paragraphs": rng.sample(paragraphs, count)}


def take_turns(runners: Sequence[Runner], question: str, texts: Sequence[str], turns: int, cpu: bool) -> list[float]:
    """Returns each runner's median seconds for a text."""
    seconds: list[list[float]] = [[] for _ in runners]
    for _ in range(turns):
        for runner, taken in zip(runners, seconds, strict=True):
            clock = runner.cpu_seconds if cpu else time.perf_counter
            began = clock()
            runner.run(question, texts)
            taken.append((clock() - began) / len(texts))
    return [statistics.median(taken) for taken in seconds]


def measure(binary: Path, threads: int, arguments: argparse.Namespace) -> Iterator[Row]:
    cores = "CPU time on one thread" if threads == 1 else f"elapsed on {threads} threads"
    for job, name, question, tolerance in JOBS:
        session = Session(arguments.models / name, threads)
        others = [Batches(session, size) for size in BATCH_SIZES]
        with worker(binary, arguments.models / name, threads) as yore:
            for length, texts in samples(arguments.texts).items():
                ours = yore.run(question, texts)
                apart = np.max([np.abs(other.run(question, texts) - ours) for other in others])
                if not apart <= tolerance:
                    sys.exit(f"bench.encoders: {job} {length}, the outputs are {apart:.2g} apart")
                mine, *theirs = take_turns([yore, *others], question, texts, arguments.turns, cpu=threads == 1)
                what = f"{job} {length}, {cores} (outputs within {apart:.0e})"
                yield Row(what, mine, duration, TARGET, ("ONNX Runtime", min(theirs)))


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="yore-encoders-") as scratch:
        binary = arguments.worker or Path(scratch, "worker")
        if not arguments.worker:
            subprocess.run(["go", "build", "-o", binary, "./bench/encoders/worker"], cwd=ROOT, check=True)
        print(f"For each text, beside ONNX Runtime {onnxruntime.__version__}\n\n{HEADER}")
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            for row in measure(binary.resolve(), threads, arguments):
                print(row, flush=True)


if __name__ == "__main__":
    main()
