"""Clients that each send one request after another, and turn to the other server when one fails."""

import json
import random
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any

from ..scale import corpus

TIMEOUT_SECONDS = 60
PAUSE_SECONDS = 0.05  # after a failure


@dataclass(frozen=True)
class Load:
    clients: int
    write_share: float
    read_scope: str
    write_scope: str
    spread: int = 1  # over so many scopes, whose names are numbered

    def scope_of(self, client: int) -> str:
        """Neighbours use different servers, so each scope is written through both."""
        return self.write_scope if self.spread == 1 else f"{self.write_scope}-{client // 2 % self.spread}"


@dataclass
class Tally:
    """What the clients saw. Appending to a list is safe from any thread."""

    seconds: float = 0
    recalls: list[float] = field(default_factory=list)  # latencies
    writes: list[float] = field(default_factory=list)
    found: list[bool] = field(default_factory=list)  # whether a recall gave the episode that its question came from
    acknowledged: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Crowd:
    ports: Sequence[int]
    secrets: Sequence[str]
    questions: Sequence[corpus.Question]
    episodes: Sequence[corpus.Episode]

    @contextmanager
    def running(self, load: Load) -> Iterator[Tally]:
        tally, done = Tally(), threading.Event()
        threads = [threading.Thread(target=self.client, args=(n, load, tally, done)) for n in range(load.clients)]
        began = time.perf_counter()
        for thread in threads:
            thread.start()
        try:
            yield tally
        finally:
            done.set()
            for thread in threads:
                thread.join()
            tally.seconds = time.perf_counter() - began

    def client(self, number: int, load: Load, tally: Tally, done: threading.Event) -> None:
        rng, server = random.Random(f"{load} {number}"), number
        while not done.is_set():
            port = self.ports[server % len(self.ports)]
            with closing(HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)) as connection:
                session = Session(connection, self.secrets[number], tally)
                try:
                    while not done.is_set():
                        if rng.random() < load.write_share:
                            session.write(rng.choice(self.episodes), load.scope_of(number))
                        else:
                            session.recall(rng.choice(self.questions), load.read_scope)
                except (OSError, HTTPException) as error:
                    tally.failures.append(str(error) or type(error).__name__)
            server += 1
            done.wait(PAUSE_SECONDS)


@dataclass(frozen=True)
class Session:
    connection: HTTPConnection
    secret: str
    tally: Tally

    def post(self, route: str, arguments: dict[str, Any], latencies: list[float]) -> Any:
        began = time.perf_counter()
        headers = {"Authorization": f"Bearer {self.secret}"}
        self.connection.request("POST", f"/v1/{route}", json.dumps(arguments).encode(), headers)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != HTTPStatus.OK:
            raise HTTPException(f"/v1/{route} answered {response.status}: {body.decode().strip()}")
        latencies.append(time.perf_counter() - began)
        return json.loads(body)

    def recall(self, question: corpus.Question, scope: str) -> None:
        answer = self.post("recall", {"query": question.text, "scopes": [scope, "user"]}, self.tally.recalls)
        sources = (source["episode"] for result in answer["results"] for source in result["sources"])
        self.tally.found.append(question.episode in sources)

    def write(self, episode: corpus.Episode, scope: str) -> None:
        name = uuid.uuid4().hex
        self.post("episodes", {"id": name, "scope": scope, "text": episode["text"], "facts": episode["facts"]},
                  self.tally.writes)
        self.tally.acknowledged.append(name)
