"""memsearch, as a library on Milvus Lite. A scope is a folder, an episode a file, and a turn a section."""

import asyncio
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

from memsearch import MemSearch

from ..dataset import TOP, Question
from ..systems import EMBEDDER, RERANKER
from . import Job

LINES_PER_TURN = 3


class System:
    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        self.job = job
        self.runner = cleanup.enter_context(asyncio.Runner())
        self.notes = Path("notes").resolve()
        self.folders: dict[str, Path] = {}
        self.sections: dict[str, list[int]] = {}  # the turns in each file
        self._write_notes()
        self.memory = MemSearch(
            [self.notes],
            embedding_provider="local",
            embedding_model=EMBEDDER,
            milvus_uri=str(Path("milvus.db").resolve()),
            reranker_model=RERANKER if job.system.reranks else "",
        )
        cleanup.callback(self.memory.close)

    def _write_notes(self) -> None:
        files: dict[tuple[str, str], Path] = {}
        for index, turn in enumerate(self.job.dataset.turns):
            # Of one width, because memsearch picks a folder by the start of its name.
            folder = self.folders.setdefault(turn.scope, self.notes / f"{index:09}")
            folder.mkdir(parents=True, exist_ok=True)
            file = files.setdefault((turn.scope, turn.episode), folder / f"{index}.md")
            self.sections.setdefault(str(file), []).append(index)
            with file.open("a") as note:
                note.write(f"## {turn.at[:10]}\n{turn.line.lstrip('# ')}\n\n")

    def ingest(self) -> None:
        report = self.runner.run(self.memory.index_with_report())
        if report.failed_files:
            raise RuntimeError(f"memsearch could not index {report.failed_files[0]}")

    def search(self, question: Question) -> list[int]:
        folder = self.folders[question.scope] if len(self.folders) > 1 else None
        chunks = self.runner.run(self.memory.search(question.text, top_k=TOP, source_prefix=folder))
        return [self.sections[chunk["source"]][(chunk["start_line"] - 1) // LINES_PER_TURN] for chunk in chunks]

    def describe(self) -> str:
        reranker = "" if self.job.system.reranks else " or a reranker"
        return f"version {version('memsearch')}, without LLM summaries{reranker}"
