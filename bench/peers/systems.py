"""The systems that can be compared, and the models that they share."""

from dataclasses import dataclass

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDER_DIMENSIONS = 384
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

REQUIREMENTS = {
    "memsearch": ["memsearch[local]==0.4.23"],
    "mem0": ["mem0ai[nlp]==2.2.1", "fastembed", "sentence-transformers"],
    # With dateparser 1.5, Hindsight fails to read the dates in questions.
    "hindsight": ["hindsight-api==1.1.0", "hindsight-client==1.1.0", "dateparser==1.4.2"],
}


@dataclass(frozen=True)
class Variant:
    name: str  # of its adapter and its environment
    embeds: bool = True
    reranks: bool = False

    @property
    def models(self) -> list[str]:
        return [model for model, used in ((EMBEDDER, self.embeds), (RERANKER, self.reranks)) if used]


SYSTEMS = {
    "yore-no-models": Variant("yore", embeds=False),
    "yore": Variant("yore"),
    "yore-reranked": Variant("yore", reranks=True),
    "memsearch": Variant("memsearch"),
    "memsearch-reranked": Variant("memsearch", reranks=True),
    "mem0": Variant("mem0"),
    "hindsight": Variant("hindsight"),
    "hindsight-reranked": Variant("hindsight", reranks=True),
}
