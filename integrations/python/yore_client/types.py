"""The JSON of the API, as plain dictionaries."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NotRequired, TypedDict

Time = str | date
"""A date, a datetime (UTC if it has no zone), or text such as "2025-03"."""


class View(TypedDict, total=False):
    """What a read sees: by default the server's scopes, now."""

    scopes: Sequence[str]
    as_of: Time
    known_at: Time


class Turn(TypedDict):
    text: str
    id: NotRequired[str]
    speaker: NotRequired[str]


class _Triple(TypedDict):
    subject: str
    predicate: str
    object: str


_Start = TypedDict("_Start", {"from": Time}, total=False)


class Claim(_Triple, _Start, total=False):
    since: Time
    until: Time
    exclusive: bool
    ended: bool
    role: str
    context: str
    quote: str
    confidence: float
    importance: float


class Details(TypedDict, total=False):
    """All of an episode but its text."""

    id: str
    scope: str
    at: Time
    title: str
    kind: str
    paths: Sequence[str]
    turns: Sequence[Turn]
    facts: Sequence[Claim]


class Episode(Details, total=False):
    text: str


class Receipt(TypedDict):
    episode: NotRequired[str]
    episodes: int
    unchanged: int
    facts: int
    retired: int
    retirements: NotRequired[list[dict[str, str]]]
    doubts: NotRequired[list[dict[str, str]]]
    pending: int


class _Citation(TypedDict):
    episode: str
    turn: NotRequired[str]
    quote: NotRequired[str]


class Source(_Citation):
    said_at: NotRequired[str]


class Fact(_Triple):
    id: str
    subject_key: str
    object_key: str
    scope: str
    status: Literal["current", "disputed", "deprecated", "upcoming"]
    role: NotRequired[str]
    context: NotRequired[str]
    valid_from: str | None
    valid_until: str | None
    recorded_at: str
    expired_at: str | None
    superseded_by: str | None
    confidence: float
    importance: float
    sources: list[Source]


class Result(TypedDict):
    id: str
    kind: Literal["fact", "passage"]
    text: str
    score: float
    relevance: float
    scope: str
    sources: list[Source]
    fact: NotRequired[Fact]
    at: NotRequired[str]
    speaker: NotRequired[str]
    outdated: NotRequired[bool]
    rewound: NotRequired[bool]
    successor: NotRequired[Fact]


class Evidence(_Citation):
    statement: str
    said_at: str
    extractor: str


class Explanation(TypedDict):
    fact: Fact
    reason: str
    evidence: list[Evidence]
    ended_by: NotRequired[Evidence]


class Passage(Turn):
    episode: str
    at: str


class Excerpt(TypedDict):
    id: str
    kind: str
    scope: str
    fact: NotRequired[Fact]
    passages: list[Passage]
    partial: bool


class Difference(TypedDict):
    added: list[Fact]
    retired: list[Fact]


class Correction(Difference):
    scope: str
    episode: NotRequired[str]
    fact: NotRequired[Fact]


class Stats(TypedDict):
    episodes: int
    facts: int
    deprecated: int
    entities: int
    pending: int
    failed: int
