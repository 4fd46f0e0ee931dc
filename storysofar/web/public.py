"""Answers that anyone may ask for: each is made once for each change, and with spare effort only.

Readers wait here as coroutines, so however many there are, they take three threads between them.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from cachetools import LRUCache

from storysofar.consumers.stories.settings import existing
from storysofar.state.store import Store, StoryHead
from storysofar.web.responses import Body

KEPT_BYTES = 64 * 2**20
# What an answer costs to keep, beside its body.
OVERHEAD_BYTES = 1_000
LOOKUP_THREADS = 2
# Python runs one thread at a time. So each second of rendering is followed by this long without
# any, which leaves ingest and publishing at least half of the process.
REST = 1.0


@dataclass(frozen=True, slots=True)
class _Answer:
    body: Body
    ranking: Hashable
    begun: float  # by the monotonic clock, before its story was read


class PublicAnswers:
    """Only the event loop may call it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: LRUCache[Hashable, _Answer] = LRUCache(KEPT_BYTES, _size)
        self._lookups, self._rendering = CapacityLimiter(LOOKUP_THREADS), asyncio.Lock()
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._rested_at = 0.0

    async def head(self, story: str) -> StoryHead:
        return await to_thread.run_sync(existing, self._store, story, limiter=self._lookups)

    async def get(
        self, head: StoryHead, name: Hashable, make: Callable[[StoryHead], str], *, is_usual: bool
    ) -> Body:
        """The answer called `name`, at least as new as `head`.

        There is no end of unusual views to ask for. So those of each story wait in one queue and
        its usual answers in another, and the queues take turns.
        """
        key, asked = (head.story, name), time.monotonic()

        def kept() -> Body | None:
            found = self._kept.get(key)
            is_current = found and (found.ranking == _ranking(head) or found.begun >= asked)
            return found.body if found and is_current else None

        if body := kept():
            return body
        async with self._queues.setdefault((head.story, is_usual), asyncio.Lock()):
            if body := kept():
                return body
            self._kept[key] = answer = await self._in_turn(head.story, make)
            return answer.body

    async def _in_turn(self, story: str, make: Callable[[StoryHead], str]) -> _Answer:
        def render() -> _Answer:
            begun, spent = time.monotonic(), time.thread_time()
            try:
                head = existing(self._store, story)  # It may have changed during the wait.
                return _Answer(Body.of(make(head)), _ranking(head), begun)
            finally:
                self._rested_at = time.monotonic() + REST * (time.thread_time() - spent)

        async with self._rendering:
            await asyncio.sleep(self._rested_at - time.monotonic())
            return await to_thread.run_sync(render, limiter=CapacityLimiter(1))


def _ranking(head: StoryHead) -> Hashable:
    # With its time, since a store that has gone back gives the same stamps again.
    return head.epoch, head.ranked, head.ranked_at


def _size(answer: _Answer) -> int:
    return min(len(answer.body.content) + OVERHEAD_BYTES, KEPT_BYTES)
