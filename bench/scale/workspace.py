"""The corpora and stores of a run. Each is made when first needed, and one from an earlier run is used again."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from . import baseline, corpus, sessions
from .product import Usage, Yore


def cached(path: Path) -> Path:
    """Reads a file through, so that no time depends on what the system has dropped from its cache."""
    with path.open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass
    return path


@dataclass
class Workspace:
    binary: Path
    folder: Path  # may outlive the run
    scratch: Path  # does not; it is on the same disk
    ingests: dict[int, Usage] = field(default_factory=dict)
    fills: dict[int, float] = field(default_factory=dict)

    def yore(self, store: Path) -> Yore:
        return Yore(self.binary, store, self.scratch)

    def corpus(self, count: int) -> Path:
        path = self.folder / f"corpus-{count}.jsonl"
        if not path.exists():
            with self.drafting(path) as draft, draft.open("w") as output:
                corpus.write(count, output)
        return path

    def ingest(self, count: int) -> Usage:
        """Makes yore's store afresh, once in a run: no figure comes from an earlier one."""
        if count not in self.ingests:
            with self.drafting(self.store_path(count)) as draft:
                self.ingests[count] = self.yore(draft).watch("ingest", str(cached(self.corpus(count))))
        return self.ingests[count]

    def store(self, count: int) -> Yore:
        if not self.store_path(count).exists():
            self.ingest(count)
        return self.yore(cached(self.store_path(count)))

    def history(self, passages: int) -> Yore:
        """Returns a store of agent sessions, read by the rules."""
        path = self.folder / f"sessions-{passages}.db"
        if not path.exists():
            source = self.scratch / "sessions.jsonl"
            with source.open("w") as output:
                sessions.write(passages, output)
            with self.drafting(path) as draft:
                self.yore(draft).run("ingest", str(source), "--extractor", "rules")
        return self.yore(cached(path))

    def fill(self, count: int) -> float:
        """Makes SQLite's database afresh, once in a run. Returns the seconds, without readying it for reads."""
        if count not in self.fills:
            source = cached(self.corpus(count))
            with self.drafting(self.baseline_path(count)) as draft:
                began = time.perf_counter()
                baseline.fill(draft, source)
                self.fills[count] = time.perf_counter() - began
                baseline.prepare(draft)
        return self.fills[count]

    def baseline(self, count: int) -> closing[baseline.Baseline]:
        if not self.baseline_path(count).exists():
            self.fill(count)
        return closing(baseline.Baseline(cached(self.baseline_path(count))))

    def store_path(self, count: int) -> Path:
        return self.folder / f"yore-{count}.db"

    def baseline_path(self, count: int) -> Path:
        return self.folder / f"sqlite-{count}.db"

    @contextmanager
    def drafting(self, path: Path) -> Iterator[Path]:
        """Lends a name that becomes path on success, so that no later run uses a half-made file."""
        draft = self.scratch / path.name
        yield draft
        draft.replace(path)
