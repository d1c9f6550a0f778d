"""Hindsight, as a server on PostgreSQL with pgvector. A scope is a bank, and a turn a document."""

import os
import sys
from contextlib import ExitStack
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from hindsight_client import Hindsight

from ..dataset import Question
from ..systems import EMBEDDER, RERANKER
from . import Job, servers


class System:
    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        self.job = job
        self.banks = {turn.scope: f"bank-{index}" for index, turn in enumerate(job.dataset.turns)}
        port = servers.free_port()
        settings = {
            "HOST": servers.HOST,
            "PORT": str(port),
            "DATABASE_URL": servers.start_postgres(cleanup, job.cache.postgres),
            "LLM_PROVIDER": "none",
            "EMBEDDINGS_LOCAL_MODEL": EMBEDDER,
            "RERANKER_PROVIDER": "local" if job.system.reranks else "rrf",
            "RERANKER_LOCAL_MODEL": RERANKER,
            "OTEL_TRACES_ENABLED": "false",
            "LOG_LEVEL": "warning",
        }
        env = os.environ | {f"HINDSIGHT_API_{name}": value for name, value in settings.items()}
        servers.serve(cleanup, [Path(sys.executable).with_name("hindsight-api")], port, env=env)
        self.client = Hindsight(base_url=f"http://{servers.HOST}:{port}")
        cleanup.callback(self.client.close)

    def ingest(self) -> None:
        numbered = enumerate(self.job.dataset.turns)
        for (scope, _), episode in groupby(numbered, lambda pair: (pair[1].scope, pair[1].episode)):
            items = [{"content": turn.line, "timestamp": turn.at, "document_id": str(i)} for i, turn in episode]
            self.client.retain_batch(self.banks[scope], items)

    def search(self, question: Question) -> list[int]:
        found = self.client.recall(self.banks[question.scope], question.text)
        return [int(result.document_id) for result in found.results]

    def describe(self) -> str:
        reranker = "" if self.job.system.reranks else " or a reranker"
        return f"version {version('hindsight-api')}, without LLM extraction or observations{reranker}"
