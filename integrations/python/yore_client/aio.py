"""The asynchronous client: the calls of Yore, each run in a thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from itertools import islice
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from .client import PAGE_SIZE, Yore

P = ParamSpec("P")
T = TypeVar("T")


def _awaited(call: Callable[Concatenate[Yore, P], T]) -> Callable[Concatenate["AsyncYore", P], Coroutine[Any, Any, T]]:
    @wraps(call)
    async def method(self: "AsyncYore", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(call, self.sync, *args, **kwargs)

    return method


def _streamed(
    call: Callable[Concatenate[Yore, P], Iterator[T]],
) -> Callable[Concatenate["AsyncYore", P], AsyncIterator[T]]:
    @wraps(call)
    async def method(self: "AsyncYore", /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        items = call(self.sync, *args, **kwargs)
        while page := await asyncio.to_thread(lambda: list(islice(items, PAGE_SIZE))):
            for item in page:
                yield item

    return method


class AsyncYore:
    """Wraps a client for asyncio: AsyncYore(Yore.local()). A cancelled write may still be saved."""

    def __init__(self, sync: Yore) -> None:
        self.sync = sync

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    close = _awaited(Yore.close)
    remember = _awaited(Yore.remember)
    ingest = _awaited(Yore.ingest)
    recall = _awaited(Yore.recall)
    context = _awaited(Yore.context)
    facts = _streamed(Yore.facts)
    history = _streamed(Yore.history)
    neighbors = _streamed(Yore.neighbors)
    path = _awaited(Yore.path)
    diff = _awaited(Yore.diff)
    why = _awaited(Yore.why)
    show = _awaited(Yore.show)
    stats = _awaited(Yore.stats)
    retract = _awaited(Yore.retract)
    restore = _awaited(Yore.restore)
    correct = _awaited(Yore.correct)
    get = _awaited(Yore.get)
    post = _awaited(Yore.post)
