"""A client for yore, long-term memory for AI agents that knows when things were true."""

from .aio import AsyncYore
from .client import Yore
from .errors import YoreError
from .types import Claim, Episode, Fact, Receipt, Result, View

__all__ = ["AsyncYore", "Claim", "Episode", "Fact", "Receipt", "Result", "View", "Yore", "YoreError"]
