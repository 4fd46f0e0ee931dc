"""Server-sent events. Each story is polled once, however many subscribe to it."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from storysofar.consumers.periodic_jobs import PeriodicJobs, every
from storysofar.consumers.scheduling.data_loss_detection import continue_numbering_after
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state import codec
from storysofar.state.store_protocol import Store, StoryHead

# A subscriber that falls further behind than this skips to the newest revision.
BUFFERED_REVISIONS = 50
# The store is polled several times in each of the scheduler's intervals, within these bounds.
POLLS_PER_TICK, MIN_POLL_SECONDS, MAX_POLL_SECONDS = 5, 0.02, 0.25


@dataclass(slots=True)
class _StoryChannel:
    """What the subscribers of one story share."""

    revision: int
    ranked: int
    events: deque[tuple[int, bytes]] = field(
        default_factory=lambda: deque(maxlen=BUFFERED_REVISIONS)
    )
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    subscribers: int = 0
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)


def revision_event(timeline: Timeline) -> bytes:
    return b"id: %d\ndata: %s\n\n" % (timeline.revision, codec.encode(timeline))


def revision_in(event: bytes) -> int:
    return int(event.partition(b"\n")[0].removeprefix(b"id: "))


def ranking_number(head: StoryHead) -> int:
    """A number that rises with each ranking. The stamp does not: a restored store reuses it."""
    return int((head.ranked_at or 0) * 1000) * 1000 + head.ranked % 1000


def _ranking_event(ranked: int) -> bytes:
    return b"data: %d\n\n" % ranked


def _notify(channel: _StoryChannel, ranked: int, events: list[tuple[int, bytes]]) -> None:
    """Add events to the channel and wake its subscribers. Any thread may call it."""

    def on_loop() -> None:
        channel.ranked = ranked
        channel.events.extend(events)
        channel.changed.set()
        channel.changed.clear()

    with suppress(RuntimeError):  # The server has just ended.
        channel.loop.call_soon_threadsafe(on_loop)


class EventStreams:
    """Each subscriber reads a shared buffer at its own pace, so a slow one holds up no one."""

    def __init__(self, store: Store, stop: threading.Event, tick: float, capacity: int) -> None:
        self._store, self._stop, self.capacity = store, stop, capacity
        self._interval = min(max(tick / POLLS_PER_TICK, MIN_POLL_SECONDS), MAX_POLL_SECONDS)
        self._channels: dict[str, _StoryChannel] = {}
        self.subscribers = 0

    def run(self) -> None:
        """Poll the store on behalf of the subscribers, until the server stops."""
        PeriodicJobs(self._stop).run(every(self._interval, self._poll), on_stop=self._wake_all)

    async def revisions(self, head: StoryHead, opening: bytes, after: int) -> AsyncIterator[bytes]:
        """`opening`, then an event for each revision `after` that one, until the server stops."""
        with self._subscribed(head) as channel:
            yield opening
            while not self._stop.is_set():
                pending = [each for each in channel.events if each[0] > after]
                if not pending:
                    await channel.changed.wait()
                    continue
                after, body = pending[0 if pending[0][0] == after + 1 else -1]
                yield body

    async def rankings(self, head: StoryHead, opening: bytes) -> AsyncIterator[bytes]:
        """An event for each ranking. A view, old log or count can change with no new revision."""
        with self._subscribed(head) as channel:
            ranked = min(channel.ranked, ranking_number(head))  # It may be one poll behind.
            yield opening + _ranking_event(ranking_number(head))
            while not self._stop.is_set():
                if channel.ranked != ranked:
                    yield _ranking_event(ranked := channel.ranked)
                else:
                    await channel.changed.wait()

    @contextmanager
    def _subscribed(self, head: StoryHead) -> Iterator[_StoryChannel]:
        if (channel := self._channels.get(head.story)) is None:
            channel = self._channels[head.story] = _StoryChannel(
                head.revision, ranking_number(head)
            )
        channel.subscribers += 1
        self.subscribers += 1
        try:
            yield channel
        finally:
            channel.subscribers -= 1
            self.subscribers -= 1
            if not channel.subscribers:
                del self._channels[head.story]

    def _poll(self) -> None:
        if not (channels := dict(self._channels)):
            return
        with suppress(StorysofarError):  # The scheduler reports an outage; we poll again.
            for head in self._store.heads(list(channels)):
                with suppress(StorysofarError):
                    self._poll_story(head, channels[head.story])

    def _wake_all(self) -> None:
        for channel in list(self._channels.values()):
            _notify(channel, channel.ranked, [])

    def _poll_story(self, head: StoryHead, channel: _StoryChannel) -> None:
        story, revision = head.story, channel.revision
        if head.revision < revision:  # The store has lost what these subscribers hold.
            channel.events = deque(maxlen=BUFFERED_REVISIONS)
            continue_numbering_after(self._store, story, revision)
        first = max(revision + 1, head.revision - BUFFERED_REVISIONS + 1)
        behind = head.revision > revision
        fresh = self._store.revisions(story, first, head.revision) if behind else []
        if fresh or ranking_number(head) != channel.ranked:
            channel.revision = fresh[-1].revision if fresh else revision
            events = [(each.revision, revision_event(each)) for each in fresh]
            _notify(channel, ranking_number(head), events)
