"""One module for each system. Each has a class System, made from a Job and an ExitStack, that is an Adapter.

An adapter runs in a temporary folder, which is also its home, and keeps its data there.
"""

from dataclasses import dataclass
from typing import Protocol

from ..dataset import Dataset, Question
from ..install import Cache
from ..systems import Variant


@dataclass(frozen=True)
class Job:
    system: Variant
    dataset: Dataset
    cache: Cache


class Adapter(Protocol):
    def ingest(self) -> None:
        """Stores every turn, and returns when all can be found."""

    def search(self, question: Question) -> list[int]:
        """Returns one turn for each result, best first, as its index in the dataset."""

    def describe(self) -> str:
        """Says which version ran, and without what."""
