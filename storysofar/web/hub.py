"""Fanning revisions out to subscribers, with one look at the store for each story that has any."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from storysofar.consumers.jobs import PeriodicJobs, every
from storysofar.consumers.scheduling.data_loss import go_on_after
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.timeline import Timeline
from storysofar.state import codec
from storysofar.state.store import Store, StoryHead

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
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)


def event(timeline: Timeline) -> bytes:
    return b"id: %d\ndata: %s\n\n" % (timeline.revision, codec.encode(timeline))


def revision_in(event: bytes) -> int:
    return int(event.partition(b"\n")[0].removeprefix(b"id: "))


def ranking_of(head: StoryHead) -> int:
    """A number for its last ranking. The stamp would not do: a restored store gives it again."""
    return int((head.ranked_at or 0) * 1000) * 1000 + head.ranked % 1000


def _stamp(ranked: int) -> bytes:
    return b"data: %d\n\n" % ranked


def _tell(channel: _Channel, ranked: int, events: list[tuple[int, bytes]]) -> None:
    """From any thread."""

    def tell() -> None:
        channel.ranked = ranked
        channel.events.extend(events)
        channel.news.set()
        channel.news.clear()

    with suppress(RuntimeError):  # The server has just ended.
        channel.loop.call_soon_threadsafe(tell)


class Hub:
    """Each subscriber reads a shared buffer at its own pace, so a slow one holds up no one."""

    def __init__(self, store: Store, stop: threading.Event, tick: float, capacity: int) -> None:
        self._store, self._stop, self.capacity = store, stop, capacity
        self._interval = min(max(tick / LOOKS_PER_TICK, SHORTEST_LOOK), LONGEST_LOOK)
        self._channels: dict[str, _Channel] = {}
        self.subscribers = 0

    def run(self) -> None:
        """Watch the store for the subscribers, until the server stops."""
        PeriodicJobs(self._stop).run(every(self._interval, self._look), on_stop=self._dismiss)

    async def revisions(self, head: StoryHead, opening: bytes, after: int) -> AsyncIterator[bytes]:
        """`opening`, then an event for each revision `after` that one, until the server stops."""
        with self._joined(head) as channel:
            yield opening
            while not self._stop.is_set():
                pending = [each for each in channel.events if each[0] > after]
                if not pending:
                    await channel.news.wait()
                    continue
                after, body = pending[0 if pending[0][0] == after + 1 else -1]
                yield body

    async def rankings(self, head: StoryHead, opening: bytes) -> AsyncIterator[bytes]:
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
    def _joined(self, head: StoryHead) -> Iterator[_Channel]:
        if (channel := self._channels.get(head.story)) is None:
            channel = self._channels[head.story] = _Channel(head.revision, ranking_of(head))
        channel.subscribers += 1
        self.subscribers += 1
        try:
            yield channel
        finally:
            channel.subscribers -= 1
            self.subscribers -= 1
            if not channel.subscribers:
                del self._channels[head.story]

    def _look(self) -> None:
        for story, channel in list(self._channels.items()):
            with suppress(StorysofarError):  # The scheduler reports an outage; we look again.
                ranked, fresh = self._newer(story, channel)
                if fresh or ranked != channel.ranked:
                    channel.revision = fresh[-1].revision if fresh else channel.revision
                    _tell(channel, ranked, [(each.revision, event(each)) for each in fresh])

    def _dismiss(self) -> None:
        for channel in list(self._channels.values()):
            _tell(channel, channel.ranked, [])

    def _newer(self, story: str, channel: _Channel) -> tuple[int, list[Timeline]]:
        head, revision = self._store.head(story), channel.revision
        if head.revision < revision:  # The store has lost what these subscribers hold.
            channel.events = deque(maxlen=BUFFERED_REVISIONS)
            go_on_after(self._store, story, revision)
        first = max(revision + 1, head.revision - BUFFERED_REVISIONS + 1)
        behind = head.revision > revision
        fresh = self._store.revisions(story, first, head.revision) if behind else []
        return ranking_of(head), fresh
