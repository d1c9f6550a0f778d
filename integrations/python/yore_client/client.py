"""The calls of the API. Each is written here alone; aio derives the asynchronous form."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Self, Unpack, cast

from .server import Server
from .transport import Transport
from .types import (
    Correction,
    Details,
    Difference,
    Episode,
    Excerpt,
    Explanation,
    Fact,
    Receipt,
    Result,
    Stats,
    Time,
    View,
)

PAGE_SIZE = 1000
TIMEOUT = 90.0  # longer than the server's own limit, whose error says more


class Yore:
    """A client of the server at url. Threads may share it."""

    def __init__(self, url: str, *, token: str | None = None, timeout: float = TIMEOUT) -> None:
        self.url = url
        self.token = token
        self._transport = Transport(url, token, timeout)
        self._server: Server | None = None

    @classmethod
    def local(
        cls,
        db: str | os.PathLike[str] | None = None,
        *,
        command: str = "yore",
        env: Mapping[str, str] | None = None,
        timeout: float = TIMEOUT,
    ) -> Self:
        """Start a private server on the store db, by default the user's own. env adds settings."""
        server = Server(command, db, env or {})
        client = cls(server.url, token=server.token, timeout=timeout)
        client._server = server
        return client

    def close(self) -> None:
        """Stop the server, if this client started it."""
        if self._server:
            self._server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def remember(self, text: str | None = None, **details: Unpack[Details]) -> Receipt:
        """Save one episode: text, turns or facts."""
        return cast(Receipt, self.post("/v1/episodes", {"text": text, **details}))

    def ingest(self, episodes: Iterable[Episode]) -> Receipt:
        """Save many episodes in one request."""
        return cast(Receipt, self.post("/v1/episodes", list(episodes)))

    def recall(
        self,
        query: str,
        *,
        limit: int | None = None,
        budget: int | None = None,
        kind: Literal["fact", "passage"] | None = None,
        **view: Unpack[View],
    ) -> list[Result]:
        """Find the facts and passages that answer query, the best first, within budget tokens."""
        body = {"query": query, "limit": limit, "budget": budget, "kind": kind, **view}
        return cast(list[Result], self.post("/v1/recall", body)["results"])

    def context(self, *, budget: int | None = None, **view: Unpack[View]) -> str:
        """Give the briefing for the start of a session."""
        return cast(str, self.get("/v1/context", {"budget": budget, **view})["text"])

    def facts(
        self, entity: str | None = None, predicate: str | None = None, *, all: bool = False, **view: Unpack[View]
    ) -> Iterator[Fact]:
        """List what holds; with all, past and upcoming facts too."""
        return self._pages("/v1/facts", {"entity": entity, "predicate": predicate, "all": all, **view})

    def history(self, entity: str, predicate: str | None = None, **view: Unpack[View]) -> Iterator[Fact]:
        """List an entity's timeline, the oldest first."""
        return self._pages("/v1/history", {"entity": entity, "predicate": predicate, **view})

    def neighbors(self, entity: str, *, depth: int = 1, **view: Unpack[View]) -> Iterator[Fact]:
        """List the facts within depth steps of an entity."""
        return self._pages("/v1/neighbors", {"entity": entity, "depth": depth, **view})

    def path(self, start: str, end: str, **view: Unpack[View]) -> list[Fact]:
        """Give the facts that link two entities, in order."""
        return cast(list[Fact], self.get("/v1/path", {"from": start, "to": end, **view})["facts"])

    def diff(self, start: Time, end: Time | None = None, *, scopes: Sequence[str] | None = None) -> Difference:
        """Tell what changed between two times; end is now by default."""
        return cast(Difference, self.get("/v1/diff", {"from": start, "to": end, "scopes": scopes}))

    def why(self, id: str, **view: Unpack[View]) -> Explanation:
        """Give the evidence for a fact, and what ended it."""
        return cast(Explanation, self.get("/v1/why", {"id": id, **view}))

    def show(self, id: str, *, full: bool = False, **view: Unpack[View]) -> Excerpt:
        """Give a result in its surroundings, or with full its whole episode."""
        return cast(Excerpt, self.get("/v1/show", {"id": id, "full": full, **view}))

    def stats(self, **view: Unpack[View]) -> Stats:
        """Count what is in view."""
        return cast(Stats, self.get("/v1/stats", view))

    def retract(self, id: str, *, scopes: Sequence[str] | None = None) -> Correction:
        """Say that a fact or an episode was wrong."""
        return cast(Correction, self.post("/v1/retract", {"id": id, "scopes": scopes}))

    def restore(self, id: str, *, scopes: Sequence[str] | None = None) -> Correction:
        """Undo a retraction."""
        return cast(Correction, self.post("/v1/restore", {"id": id, "scopes": scopes}))

    def correct(self, id: str, value: str, *, scopes: Sequence[str] | None = None) -> Correction:
        """Replace the object of a fact that was wrong."""
        return cast(Correction, self.post("/v1/correct", {"id": id, "value": value, "scopes": scopes}))

    def get(self, path: str, params: Mapping[str, object] | None = None) -> Any:
        """Read any JSON route of /openapi.json."""
        return self._transport.get(path, params or {})

    def post(self, path: str, body: object) -> Any:
        """Post to any route of /openapi.json."""
        return self._transport.post(path, body)

    def _pages(self, path: str, params: Mapping[str, object]) -> Iterator[Fact]:
        cursor = None
        while True:
            page = self.get(path, {**params, "limit": PAGE_SIZE, "cursor": cursor})
            yield from page["facts"]
            if not (cursor := page.get("next")):
                return
