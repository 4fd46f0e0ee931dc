"""Fanning revisions out to subscribers, with one watch on the store for each story."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from storysofar.consumers.running.continuity import go_on_after
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.timeline import Timeline
from storysofar.state import codec
from storysofar.state.store import Head, Store

# A subscriber that falls further behind than this skips to the newest revision.
BUFFERED_REVISIONS = 50
# The store is looked at several times in each of the scheduler's intervals, within these bounds.
LOOKS_PER_TICK, SHORTEST_LOOK, LONGEST_LOOK = 5, 0.02, 0.25


@dataclass(slots=True)
class _Channel:
    revision: int
    ranked: int
    events: deque[tuple[int, bytes]] = field(
        default_factory=lambda: deque(maxlen=BUFFERED_REVISIONS)
    )
    news: asyncio.Event = field(default_factory=asyncio.Event)
    subscribers: int = 0
    watch: asyncio.Task[None] | None = None


def event(timeline: Timeline) -> bytes:
    return b"id: %d\ndata: %s\n\n" % (timeline.revision, codec.encode(timeline))


def ranking_of(head: Head) -> int:
    """A number for its last ranking. The stamp would not do: a restored store gives it again."""
    return int((head.ranked_at or 0) * 1000) * 1000 + head.ranked % 1000


def _stamp(ranked: int) -> bytes:
    return b"data: %d\n\n" % ranked


class Hub:
    """Each subscriber reads a shared buffer at its own pace, so a slow one holds up no one."""

    def __init__(self, store: Store, stop: threading.Event, every: float, capacity: int) -> None:
        self._store, self._stop, self.capacity = store, stop, capacity
        self._interval = min(max(every / LOOKS_PER_TICK, SHORTEST_LOOK), LONGEST_LOOK)
        self._channels: dict[str, _Channel] = {}
        self.subscribers = 0

    async def revisions(self, head: Head, opening: bytes) -> AsyncIterator[bytes]:
        """`opening`, then an event for each revision after the head's, until the server stops."""
        with self._joined(head) as channel:
            yield opening
            after = head.revision
            while not self._stop.is_set():
                pending = [each for each in channel.events if each[0] > after]
                if not pending:
                    await channel.news.wait()
                    continue
                after, body = pending[0 if pending[0][0] == after + 1 else -1]
                yield body

    async def rankings(self, head: Head, opening: bytes) -> AsyncIterator[bytes]:
        """A number for each ranking. A view, an old log or a count can change with no revision."""
        with self._joined(head) as channel:
            ranked = min(channel.ranked, ranking_of(head))  # The watch may be a look behind.
            yield opening + _stamp(ranking_of(head))
            while not self._stop.is_set():
                if channel.ranked != ranked:
                    yield _stamp(ranked := channel.ranked)
                else:
                    await channel.news.wait()

    @contextmanager
    def _joined(self, head: Head) -> Iterator[_Channel]:
        if (channel := self._channels.get(head.story)) is None:
            channel = self._channels[head.story] = _Channel(head.revision, ranking_of(head))
            channel.watch = asyncio.create_task(self._watch(head.story, channel))
        channel.subscribers += 1
        self.subscribers += 1
        try:
            yield channel
        finally:
            channel.subscribers -= 1
            self.subscribers -= 1
            if not channel.subscribers and channel.watch:
                channel.watch.cancel()
                del self._channels[head.story]

    async def _watch(self, story: str, channel: _Channel) -> None:
        while True:
            await asyncio.sleep(self._interval)
            ranked, fresh = channel.ranked, list[Timeline]()
            with suppress(StorysofarError):  # The scheduler reports an outage; we look again.
                ranked, fresh = await asyncio.to_thread(self._newer, story, channel)
            for timeline in fresh:
                channel.revision = timeline.revision
                channel.events.append((timeline.revision, event(timeline)))
            if fresh or ranked != channel.ranked or self._stop.is_set():
                channel.ranked = ranked
                channel.news.set()
                channel.news.clear()

    def _newer(self, story: str, channel: _Channel) -> tuple[int, list[Timeline]]:
        head, revision = self._store.head(story), channel.revision
        if head.revision < revision:  # The store has lost what these subscribers hold.
            channel.events = deque(maxlen=BUFFERED_REVISIONS)
            go_on_after(self._store, story, revision)
        first = max(revision + 1, head.revision - BUFFERED_REVISIONS + 1)
        behind = head.revision > revision
        fresh = self._store.revisions(story, first, head.revision) if behind else []
        return ranking_of(head), fresh
