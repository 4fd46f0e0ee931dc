"""Adding, removing and polling the feeds that are stored with a story. Every server polls them."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs

from storysofar.consumers.feeds.poll_scheduling import FeedPollJob
from storysofar.consumers.feeds.poller import FeedPoller, RecordOrRejection
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.periodic_jobs import PeriodicJobs
from storysofar.consumers.steps.ingest import ingest, is_new, stored_in
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.story_management import (
    amend,
    check_open,
    configure,
    existing,
    up_to_date,
)
from storysofar.engine.domain.errors import (
    InvalidSetting,
    NotFound,
    ShutdownRequested,
    StoreError,
    Unavailable,
    UnusableInput,
)
from storysofar.engine.domain.model_protocols import Models
from storysofar.formats.url_cleaning import HIDDEN, feed_key, without_credentials
from storysofar.state.store_protocol import Store, StoredFeed, StoryConfig, StoryHead

# For each story. Every server polls each of them.
MAX_FEEDS = 50

# A feed, and whether its story is closed: reopening starts a new watcher, which gets skipped items.
_WatchKey = tuple[Feed, bool]


def add_feed(store: Store, models: Models, feed: Feed) -> IngestReport:
    """Poll the feed once, and store it only if that worked. A paused feed is resumed."""
    head = store.head(feed.story)
    check_open(head, "it takes no feed")
    paused = [each.url for each in head.feeds if each.paused]
    named = _find_feed_url(feed.story, feed.url, paused)
    if named and HIDDEN in named:
        raise InvalidSetting(f"{feed.name} was exported without its key; give its whole address")
    feed = structs.replace(feed, url=named or feed.url)
    # Imported feeds that lack their keys look alike, so this replaces the first that matches.
    keyless = [url for url in paused if HIDDEN in url and without_credentials(url) == feed.name]

    def with_feed(config: StoryConfig) -> StoryConfig:
        others = [each for each in config.feeds if each.url != feed.url]
        if replaced := next((each for each in others if each.url in keyless), None):
            others.remove(replaced)
        if len(others) >= MAX_FEEDS:
            raise InvalidSetting(f"a story may have up to {MAX_FEEDS} feeds; remove one first")
        return replace(config, feeds=(*others, StoredFeed(feed.url, feed.every, feed.trusted)))

    try:
        report = FeedPoller(feed, partial(ingest, store, models), threading.Event()).poll()
    except RequestFailed as failure:
        raise UnusableInput(f"{feed.name}: {failure}") from None
    configure(store, feed.story)
    amend(store, feed.story, with_feed)
    return report or IngestReport()


def remove_feed(store: Store, story: str, url: str) -> None:
    urls = [each.url for each in existing(store, story).feeds]
    if not (found := _find_feed_url(story, url, urls)):
        raise NotFound(f"{story!r} keeps no feed at that address")
    amend(store, story, lambda c: replace(c, feeds=tuple(f for f in c.feeds if f.url != found)))


def _find_feed_url(story: str, url: str, urls: list[str]) -> str | None:
    """Which of `urls` is meant by a whole URL, a displayed URL, or a displayed URL and `#KEY`."""
    keyed = {f"{without_credentials(each)}#{feed_key(story, each)}": each for each in urls}
    named = [key for key, each in keyed.items() if url in (each, key)]
    named = named or [key for key, each in keyed.items() if url == without_credentials(each)]
    if len(named) > 1:
        raise InvalidSetting(f"give its whole address, or say which: {', '.join(named)}")
    return keyed[named[0]] if named else None


def watch_stored_feeds(
    store: Store,
    models: Models,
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
            heads = store.heads()
            watch_only({(f, h.is_closed) for h in heads for f in _feeds_of(h, private_networks)})
        return every

    jobs.run(refresh, on_stop=partial(watch_only, set()))


def _story_with_feed(feed: Feed, store: Store, story: str) -> StoryHead:
    """The story's head. It ends the poll if the feed or the story was removed meanwhile."""
    if feed not in _feeds_of(head := store.head(story), feed.private_networks):
        raise ShutdownRequested
    up_to_date(head)  # Refuses a story that a newer release has rebuilt.
    return head


def _feeds_of(head: StoryHead, networks: str) -> Iterator[Feed]:
    for each in head.polled_feeds:
        with suppress(InvalidSetting):  # An imported feed may be invalid.
            yield Feed(
                each.url, head.story, each.every, trusted=each.trusted, private_networks=networks
            )
