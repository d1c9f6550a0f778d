"""yore, through its command line."""

import json
import os
import subprocess
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from ..dataset import TOP, Question
from ..systems import EMBEDDER, RERANKER
from . import Job


class System:
    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        self.job, self.cleanup = job, cleanup
        self.indexes = {(turn.scope, turn.episode, turn.id): i for i, turn in enumerate(job.dataset.turns)}
        self.command = [str(job.cache.yore), "--db", "yore.db", "--json"]
        self.embedder = Path(EMBEDDER).name if job.system.embeds else "none"
        self.reranker = Path(RERANKER).name if job.system.reranks else "none"
        os.environ.update(YORE_EMBEDDER=self.embedder, YORE_RERANKER=self.reranker)

    def ingest(self) -> None:
        episodes: dict[tuple[str, str], dict[str, Any]] = {}
        for turn in self.job.dataset.turns:
            episode = episodes.setdefault(
                (turn.scope, turn.episode), {"id": turn.episode, "scope": turn.scope, "at": turn.at}
            )
            if turn.id:
                episode.setdefault("turns", []).append({"id": turn.id, "speaker": turn.speaker, "text": turn.text})
            else:
                episode["text"] = turn.text
        lines = "\n".join(map(json.dumps, episodes.values()))
        command = [*self.command, "ingest", "-", "--extractor", "rules"]
        counts = json.loads(subprocess.check_output(command, input=lines, text=True))
        if self.job.system.embeds and not counts.get("embedded"):
            raise RuntimeError(f"yore embedded nothing with {self.embedder}")

    @cached_property
    def batch(self) -> subprocess.Popen[str]:
        command = [*self.command, "recall", "--batch", "--limit", str(TOP)]
        pipe = subprocess.PIPE
        return self.cleanup.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))

    def search(self, question: Question) -> list[int]:
        assert self.batch.stdin and self.batch.stdout
        print(json.dumps({"question": question.text, "scope": question.scope}), file=self.batch.stdin, flush=True)
        # A fact may cite many turns. Only the first counts, as a peer's result is one turn.
        sources = [result["sources"][0] for result in json.loads(self.batch.stdout.readline())["results"]]
        return [self.indexes[question.scope, source["episode"], source.get("turn", "")] for source in sources]

    def describe(self) -> str:
        return f"facts by rules, without an LLM; embedder {self.embedder}; reranker {self.reranker}"
