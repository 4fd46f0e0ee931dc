"""Polling the feeds that are stored, for a story or for the wire, as every server does."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from storysofar.consumers.feeds.poll_scheduling import FeedPollJob
from storysofar.consumers.feeds.poller import RecordOrRejection, Route
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.periodic_jobs import PeriodicJobs
from storysofar.consumers.steps.ingest import ingest, is_new, stored_in
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.story_management import (
    up_to_date,
)
from storysofar.engine.domain.errors import (
    InvalidSetting,
    ShutdownRequested,
    StoreError,
    Unavailable,
)
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.store_protocol import WIRE, Store, StoredFeed, StoryHead

# A feed, and whether its story is closed: reopening starts a new watcher, which gets skipped items.
_WatchKey = tuple[Feed, bool]


def watch_stored_feeds(
    store: Store,
    models: Models,
    route: Route,
    monitor: ProcessMonitor,
    every: float,
    stop: threading.Event,
    numbers: Iterator[int],
    private_networks: str = "",
) -> None:
    """Poll the stored feeds until `stop`, checking `every` so many seconds for added ones.

    `numbers` gives each watcher the number that the monitor knows it by.
    """
    jobs, watching = PeriodicJobs(stop), dict[_WatchKey, tuple[int, threading.Event]]()

    def into_story(feed: Feed, story: str, records: list[RecordOrRejection]) -> IngestReport:
        try:
            if feed.wire:
                return route(records)
            if store.head(story).is_closed:  # New items are dropped, not reported as errors.
                records = [each for each in records if not is_new(each, stored_in(store, story))]
            return ingest(store, models, story, records, find_story=partial(_story_with_feed, feed))
        except StoreError as error:  # This fails only the feed, not the whole server.
            raise RequestFailed(str(error)) from error

    def poll(number: int, watcher: FeedPollJob, dropped: threading.Event) -> float | None:
        with suppress(ShutdownRequested):
            if not dropped.is_set() and (wait := watcher.tick()) and not dropped.is_set():
                return wait
        dropped.set()
        monitor.polled(number, None)
        return None

    def watch_only(wanted: set[_WatchKey]) -> None:
        for key, (number, dropped) in list(watching.items()):
            if key not in wanted or dropped.is_set():
                dropped.set()
                monitor.polled(number, None)
                watching.pop(key, None)
        for feed, is_closed in wanted - watching.keys():
            number, dropped = watching[feed, is_closed] = next(numbers), threading.Event()
            into = partial(into_story, feed)
            watcher = FeedPollJob(number, feed, into, monitor, dropped, stored=True)
            jobs.add(partial(poll, number, watcher, dropped))

    def refresh() -> float:
        with suppress(Unavailable):
            wanted = {(h.story, h.is_closed): h.polled_feeds for h in store.heads()}
            wanted[WIRE, False] = list(store.wire_feeds.get(WIRE) or ())
            watch_only(
                {
                    (feed, is_closed)
                    for (story, is_closed), stored in wanted.items()
                    for feed in _feeds(story, stored, private_networks)
                }
            )
        return every

    jobs.run(refresh, on_stop=partial(watch_only, set()))


def _story_with_feed(feed: Feed, store: Store, story: str) -> StoryHead:
    """The story's head. It ends the poll if the feed or the story was removed meanwhile."""
    head = store.head(story)
    if feed not in _feeds(story, head.polled_feeds, feed.private_networks):
        raise ShutdownRequested
    up_to_date(head)  # Refuses a story that a newer release has rebuilt.
    return head


def _feeds(story: str, stored: Iterable[StoredFeed], networks: str) -> Iterator[Feed]:
    for each in stored:
        with suppress(InvalidSetting):  # An imported feed may be invalid.
            yield Feed(
                each.url,
                story,
                each.every,
                trusted=each.trusted,
                private_networks=networks,
                wire=story == WIRE,
            )
