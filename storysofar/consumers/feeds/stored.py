"""Feeds that are kept with their story, and which every server polls."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from storysofar.consumers.feeds.fetch import FeedFailed
from storysofar.consumers.feeds.poller import Poller, Record
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.feeds.watcher import Watcher
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.running.backoff import Stopped
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.report import Report
from storysofar.consumers.steps.stories import (
    amend,
    check_open,
    configure,
    existing,
    up_to_date,
)
from storysofar.engine.domain.errors import (
    InvalidSetting,
    NotFound,
    StoreError,
    Unavailable,
    UnusableInput,
)
from storysofar.engine.domain.models import Models
from storysofar.formats.links import feed_key, without_credentials
from storysofar.state.store import Head, Store, StoredFeed, StoredSettings

# Each has a thread in every server.
MAX_FEEDS = 50


def add_feed(store: Store, models: Models, feed: Feed) -> Report:
    """Poll it once, and keep it only if that worked."""

    def with_feed(config: StoredSettings) -> StoredSettings:
        others = [each for each in config.feeds if each.url != feed.url]
        if len(others) >= MAX_FEEDS:
            raise InvalidSetting(f"a story may have up to {MAX_FEEDS} feeds; remove one first")
        if config.stage != "open":
            return config
        return replace(config, feeds=(*others, StoredFeed(feed.url, feed.every)))

    check_open(store.head(feed.story), "it takes no feed")
    try:
        report = Poller(feed, partial(ingest, store, models), threading.Event()).poll()
    except FeedFailed as failure:
        raise UnusableInput(f"{feed.name}: {failure}") from None
    configure(store, feed.story)
    amend(store, feed.story, with_feed)
    return report or Report()


def remove_feed(store: Store, story: str, url: str) -> None:
    """By its whole address, by the address that is shown, or by that with `#` and its key."""
    urls = [each.url for each in existing(store, story).feeds]
    keyed = {f"{without_credentials(each)}#{feed_key(story, each)}": each for each in urls}
    named = [key for key, each in keyed.items() if url in (each, key)]
    named = named or [key for key, each in keyed.items() if url == without_credentials(each)]
    if not named:
        raise NotFound(f"{story!r} keeps no feed at that address")
    if len(named) > 1:
        raise InvalidSetting(f"give its whole address, or say which: {', '.join(named)}")
    gone = keyed[named[0]]
    amend(store, story, lambda c: replace(c, feeds=tuple(f for f in c.feeds if f.url != gone)))


def watch_stored_feeds(
    store: Store,
    models: Models,
    monitor: Monitor,
    every: float,
    stop: threading.Event,
    numbers: Iterator[int],
) -> None:
    """Start and stop watchers as feeds come and go, looking `every` so many seconds."""
    watching: dict[Feed, tuple[threading.Thread, threading.Event]] = {}

    def into_story(feed: Feed, story: str, records: list[Record]) -> Report:
        try:
            return ingest(store, models, story, records, find=partial(_keeping, feed))
        except StoreError as error:  # It fails this feed, where it would end `watch`.
            raise FeedFailed(str(error)) from error

    def watch(number: int, feed: Feed, dropped: threading.Event) -> None:
        watcher = Watcher(number, feed, partial(into_story, feed), monitor, dropped, stored=True)
        try:
            with suppress(Stopped):
                watcher.run()
        finally:
            monitor.polled(number, None)

    def keep_only(wanted: set[Feed]) -> None:
        unwanted = [f for f, (t, _) in watching.items() if f not in wanted or not t.is_alive()]
        for feed in unwanted:
            watching[feed][1].set()
        for feed in unwanted:
            watching.pop(feed)[0].join()
        for feed in wanted - watching.keys():
            dropped = threading.Event()
            thread = threading.Thread(target=watch, args=(next(numbers), feed, dropped))
            watching[feed] = thread, dropped
            thread.start()

    try:
        while not stop.is_set():
            with suppress(Unavailable):
                keep_only({feed for head in store.heads() for feed in _feeds_of(head)})
            stop.wait(every)
    finally:
        keep_only(set())


def _keeping(feed: Feed, store: Store, story: str) -> Head:
    """A story that is deleted during a poll must stay deleted."""
    if feed not in _feeds_of(head := store.head(story)):
        raise Stopped
    up_to_date(head)  # Refuses a story that a newer release has rebuilt.
    return head


def _feeds_of(head: Head) -> Iterator[Feed]:
    for each in head.feeds if head.is_listed and head.is_open else ():
        with suppress(InvalidSetting):  # An export may have been made by anyone.
            yield Feed(each.url, head.story, each.every)
