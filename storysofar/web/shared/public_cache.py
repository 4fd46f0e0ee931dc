"""The cache of public responses: each is rendered once for each ranking, one at a time.

Readers wait here as coroutines, so however many there are, they take three threads between them.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from cachetools import LRUCache

from storysofar.consumers.stories.site_settings import site_of
from storysofar.consumers.stories.story_management import existing
from storysofar.state.site_types import Site
from storysofar.state.store_protocol import Store, StoryHead
from storysofar.web.shared.published_story_cache import ranking_key
from storysofar.web.shared.responses import BodyWithEtag

CACHE_BYTES = 64 * 2**20
# The memory that a cached response takes, beside its body.
OVERHEAD_BYTES = 1_000
LOOKUP_THREADS = 2
# Python runs one thread at a time. So each second of rendering is followed by this long without
# any, which leaves ingest and publishing at least half of the process.
PAUSE_RATIO = 1.0

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _CachedResponse:
    body: BodyWithEtag
    ranking: Hashable
    begun: float  # by the monotonic clock, before its story was read


class PublicResponseCache:
    """Not thread-safe: only the event loop may call it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._responses: LRUCache[Hashable, _CachedResponse] = LRUCache(CACHE_BYTES, _size)
        self._lookups, self._rendering = CapacityLimiter(LOOKUP_THREADS), asyncio.Lock()
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._paused_until = 0.0
        self.last_site = Site()  # for error pages, which must need no store

    async def head(self, story: str) -> StoryHead:
        return await self.look_up(existing, story)

    async def site(self) -> Site:
        self.last_site = await self.look_up(site_of)
        return self.last_site

    async def look_up(self, read: Callable[..., T], *arguments: object) -> T:
        """Call `read` with the store and the arguments, in one of the public's threads."""
        return await to_thread.run_sync(read, self._store, *arguments, limiter=self._lookups)

    async def get(
        self, head: StoryHead, name: Hashable, make: Callable[[StoryHead], str], *, is_usual: bool
    ) -> BodyWithEtag:
        """The response called `name`, at least as new as `head`. On a miss, `make` renders it.

        Anyone can ask for endless different views. So each story's views wait in one queue and its
        usual responses in another, and the queues take turns.
        """
        key, asked = (head.story, name), time.monotonic()

        def cached() -> BodyWithEtag | None:
            found = self._responses.get(key)
            is_current = found and (found.ranking == ranking_key(head) or found.begun >= asked)
            return found.body if found and is_current else None

        if body := cached():
            return body
        async with self._queues.setdefault((head.story, is_usual), asyncio.Lock()):
            if body := cached():
                return body
            self._responses[key] = response = await self._render_in_turn(head.story, make)
            return response.body

    async def _render_in_turn(
        self, story: str, make: Callable[[StoryHead], str]
    ) -> _CachedResponse:
        def render() -> _CachedResponse:
            begun, spent = time.monotonic(), time.thread_time()
            try:
                head = existing(self._store, story)  # It may have changed during the wait.
                return _CachedResponse(BodyWithEtag.of(make(head)), ranking_key(head), begun)
            finally:
                self._paused_until = time.monotonic() + PAUSE_RATIO * (time.thread_time() - spent)

        async with self._rendering:
            await asyncio.sleep(self._paused_until - time.monotonic())
            return await to_thread.run_sync(render, limiter=CapacityLimiter(1))


def _size(response: _CachedResponse) -> int:
    return min(len(response.body.content) + OVERHEAD_BYTES, CACHE_BYTES)
