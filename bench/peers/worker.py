"""Runs one system, inside its own environment: python -m bench.peers.worker JOB OUTCOME."""

import importlib
import json
import pickle
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from .adapters import Adapter, Job


def run(adapter: Adapter, job: Job) -> dict[str, object]:
    turns, questions = job.dataset.turns, job.dataset.questions
    start = time.perf_counter()
    adapter.ingest()
    ingest_seconds = time.perf_counter() - start

    adapter.search(questions[0])  # what is loaded on first use is no part of a question's latency
    recalls, latencies = [], []
    for question in questions:
        start = time.perf_counter()
        found = adapter.search(question)
        latencies.append(time.perf_counter() - start)
        recalls.append(question.recall([turns[index] for index in found]))
    return {
        "recall": statistics.mean(recalls),
        "latency_seconds": statistics.median(latencies),
        "ingest_seconds": ingest_seconds,
        "setup": adapter.describe(),
    }


def main(job_file: str, outcome_file: str) -> None:
    job: Job = pickle.loads(Path(job_file).read_bytes())
    module = importlib.import_module(f".adapters.{job.system.name}", __package__)
    with ExitStack() as cleanup:
        outcome = run(module.System(job, cleanup), job)
    Path(outcome_file).write_text(json.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])
