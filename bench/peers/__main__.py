"""Compares yore with other memory systems on a labelled set, and prints a Markdown table."""

import argparse
import json
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from . import dataset, measure
from .adapters import Job
from .install import ROOT, Cache
from .systems import SYSTEMS

HEADER = f"""\
| System | Recall@{dataset.TOP} | Median latency | Ingest | CPU time | Peak memory |
| --- | ---: | ---: | ---: | ---: | ---: |"""


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a number above zero")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "yore-dev" / "peers"
    parser = argparse.ArgumentParser(prog="python3 -m bench.peers", description=__doc__)
    add = parser.add_argument
    add("set", type=Path, help="a folder with episodes.jsonl and questions.jsonl")
    add("--system", action="append", choices=SYSTEMS, help="only this one (repeatable)")
    add("--scope", help="only the turns and questions of this scope")
    add("--turns", type=positive, metavar="N", help="only the first N turns")
    add("--questions", type=positive, metavar="N", help="only the first N questions")
    add("--cache", type=Path, default=cache, help="for environments, models and logs (default: %(default)s)")
    add("--timeout", type=positive, default=3600, metavar="SECONDS", help="for each system (default: %(default)s)")
    return parser.parse_args()


def environment(cache: Cache, home: str) -> dict[str, str]:
    """Built from nothing, so that no key, proxy or setting of the user's reaches a system."""
    return cache.settings() | {
        "PATH": os.defpath,
        "HOME": home,
        "TMPDIR": home,
        "LANG": "C.UTF-8",
        "PYTHONPATH": str(ROOT),
        "CUDA_VISIBLE_DEVICES": "",
        "OMP_WAIT_POLICY": "PASSIVE",  # else PyTorch's idle threads spin, and that counts as CPU time
        "HF_HUB_OFFLINE": "1",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }


def run(label: str, job: Job, timeout: int) -> tuple[str, str]:
    """Runs one system in a temporary home. Returns its row, and how it was set up."""
    log = job.cache.folder / f"{label}.log"
    with tempfile.TemporaryDirectory(prefix="yore-peers-") as home, log.open("wb") as output:
        job_file, outcome_file = Path(home, "job.pickle"), Path(home, "outcome.json")
        job_file.write_bytes(pickle.dumps(job))
        worker = subprocess.Popen(
            [job.cache.python(job.system.name), "-m", f"{__package__}.worker", job_file, outcome_file],
            cwd=home,
            env=environment(job.cache, home),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        usage = measure.watch(worker, timeout)
        if worker.returncode:
            raise ChildProcessError(f"{last_line(log.read_text(errors='replace'))} (see {log})")
        outcome = json.loads(outcome_file.read_text())
    return (
        f"| {label} | {100 * outcome['recall']:.1f} | {1000 * outcome['latency_seconds']:,.1f} ms"
        f" | {outcome['ingest_seconds']:.1f} s | {usage.cpu_seconds:.1f} s | {usage.peak_bytes / 2**20:,.0f} MiB |"
    ), outcome["setup"]


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def main() -> int:
    args = parse_arguments()
    cache = Cache(args.cache.resolve())
    try:
        data = dataset.load(args.set, args.scope, args.turns, args.questions)
        cache.folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        sys.exit(str(error))

    print(f"{len(data.turns)} turns, {len(data.questions)} questions.\n\n{HEADER}", flush=True)
    setups, failures = [], []
    for label in args.system or SYSTEMS:
        try:
            cache.install(SYSTEMS[label])
            row, setup = run(label, Job(SYSTEMS[label], data, cache), args.timeout)
        except subprocess.CalledProcessError as error:
            failures.append(f"- {label} could not be installed: {Path(error.cmd[0]).name}: {last_line(error.stderr)}")
        except OSError as error:
            failures.append(f"- {label} did not run: {error}")
        else:
            print(row, flush=True)
            setups.append(f"- {label}: {setup}.")
    print("", *setups, *failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
