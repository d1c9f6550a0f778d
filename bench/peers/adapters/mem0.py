"""mem0, as a library on Qdrant's local mode. A scope is a user, and a turn a memory."""

import socket
import sys
from contextlib import ExitStack
from importlib.metadata import version

from mem0 import Memory
from mem0.utils.spacy_models import get_nlp_full, get_nlp_lemma

from ..dataset import TOP, Question
from ..systems import EMBEDDER, EMBEDDER_DIMENSIONS
from . import Job


class System:
    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        self.job = job
        # With spaCy's model on the path, mem0 does not try to download it.
        sys.path.append(str(next(job.cache.spacy.rglob("en_core_web_sm-*.dist-info")).parent))
        self.has_spacy = bool(get_nlp_full() and get_nlp_lemma())
        # mem0 makes an LLM client even if it is never used, so it gets a port of ours that takes no calls.
        deaf = cleanup.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        llm = {"api_key": "unused", "openai_base_url": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        store = {"path": "qdrant", "embedding_model_dims": EMBEDDER_DIMENSIONS}
        self.memory = Memory.from_config(
            {
                "llm": {"provider": "openai", "config": llm},
                "embedder": {"provider": "huggingface", "config": {"model": EMBEDDER}},
                "vector_store": {"provider": "qdrant", "config": store},
            }
        )
        cleanup.callback(self.memory.vector_store.client.close)
        self.has_bm25 = self.memory.vector_store._get_bm25_encoder() is not None

    def ingest(self) -> None:
        for index, turn in enumerate(self.job.dataset.turns):
            self.memory.add(turn.line, user_id=turn.scope, infer=False, metadata={"turn": index})

    def search(self, question: Question) -> list[int]:
        found = self.memory.search(question.text, filters={"user_id": question.scope}, top_k=TOP, threshold=0)
        return [result["metadata"]["turn"] for result in found["results"]]

    def describe(self) -> str:
        missing = ["LLM extraction", "a reranker"]
        if not self.has_spacy:
            missing.append("lemmas (spaCy's model did not load)")
        if not self.has_bm25:
            missing.append("keyword search (Qdrant/bm25 did not load)")
        return f"version {version('mem0ai')}, without {' or '.join(missing)}"
