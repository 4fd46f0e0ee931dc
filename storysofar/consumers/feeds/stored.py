"""Feeds that are kept with their story, and which every server polls."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs

from storysofar.consumers.feeds.poller import FeedPoller, Record
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.feeds.transport import FeedFailed
from storysofar.consumers.feeds.watcher import FeedWatcher
from storysofar.consumers.jobs import PeriodicJobs
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.steps.ingest import ingest, is_new, stored_in
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.settings import (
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
from storysofar.formats.links import HIDDEN, feed_key, without_credentials
from storysofar.state.store import Store, StoredFeed, StoredSettings, StoryHead

# Every server polls each of them.
MAX_FEEDS = 50

# A feed, and whether its story is closed. Reopening starts it afresh, for what it passed over.
_Wanted = tuple[Feed, bool]


def add_feed(store: Store, models: Models, feed: Feed) -> IngestReport:
    """Poll it once, and keep it only if that worked. If it names a paused one, that resumes."""
    head = store.head(feed.story)
    check_open(head, "it takes no feed")
    paused = [each.url for each in head.feeds if each.paused]
    named = _named(feed.story, feed.url, paused)
    if named and HIDDEN in named:
        raise InvalidSetting(f"{feed.name} was exported without its key; give its whole address")
    feed = structs.replace(feed, url=named or feed.url)
    # Of several that were exported without their keys, there is no telling which this is.
    keyless = [url for url in paused if HIDDEN in url and without_credentials(url) == feed.name]

    def with_feed(config: StoredSettings) -> StoredSettings:
        others = [each for each in config.feeds if each.url != feed.url]
        if replaced := next((each for each in others if each.url in keyless), None):
            others.remove(replaced)
        if len(others) >= MAX_FEEDS:
            raise InvalidSetting(f"a story may have up to {MAX_FEEDS} feeds; remove one first")
        return replace(config, feeds=(*others, StoredFeed(feed.url, feed.every, feed.trusted)))

    try:
        report = FeedPoller(feed, partial(ingest, store, models), threading.Event()).poll()
    except FeedFailed as failure:
        raise UnusableInput(f"{feed.name}: {failure}") from None
    configure(store, feed.story)
    amend(store, feed.story, with_feed)
    return report or IngestReport()


def remove_feed(store: Store, story: str, url: str) -> None:
    if not (gone := _named(story, url, [each.url for each in existing(store, story).feeds])):
        raise NotFound(f"{story!r} keeps no feed at that address")
    amend(store, story, lambda c: replace(c, feeds=tuple(f for f in c.feeds if f.url != gone)))


def _named(story: str, url: str, urls: list[str]) -> str | None:
    """By its whole address, by the address that is shown, or by that with `#` and its key."""
    keyed = {f"{without_credentials(each)}#{feed_key(story, each)}": each for each in urls}
    named = [key for key, each in keyed.items() if url in (each, key)]
    named = named or [key for key, each in keyed.items() if url == without_credentials(each)]
    if len(named) > 1:
        raise InvalidSetting(f"give its whole address, or say which: {', '.join(named)}")
    return keyed[named[0]] if named else None


def watch_stored_feeds(
    store: Store,
    models: Models,
    monitor: Monitor,
    every: float,
    stop: threading.Event,
    numbers: Iterator[int],
    private_networks: str = "",
) -> None:
    """Start and stop watchers as feeds come and go, looking `every` so many seconds."""
    jobs, watching = PeriodicJobs(stop), dict[_Wanted, tuple[int, threading.Event]]()

    def into_story(feed: Feed, story: str, records: list[Record]) -> IngestReport:
        try:
            if store.head(story).is_closed:  # A feed goes on having news, which is no fault.
                records = [each for each in records if not is_new(each, stored_in(store, story))]
            return ingest(store, models, story, records, find=partial(_keeping, feed))
        except StoreError as error:  # It fails this feed, where it would end `watch`.
            raise FeedFailed(str(error)) from error

    def poll(number: int, watcher: FeedWatcher, dropped: threading.Event) -> float | None:
        with suppress(ShutdownRequested):
            if not dropped.is_set() and (wait := watcher.tick()) and not dropped.is_set():
                return wait
        dropped.set()
        monitor.polled(number, None)
        return None

    def keep_only(wanted: set[_Wanted]) -> None:
        for key, (number, dropped) in list(watching.items()):
            if key not in wanted or dropped.is_set():
                dropped.set()
                monitor.polled(number, None)
                watching.pop(key, None)
        for feed, is_closed in wanted - watching.keys():
            number, dropped = watching[feed, is_closed] = next(numbers), threading.Event()
            into = partial(into_story, feed)
            watcher = FeedWatcher(number, feed, into, monitor, dropped, stored=True)
            jobs.add(partial(poll, number, watcher, dropped))

    def look() -> float:
        with suppress(Unavailable):
            heads = store.heads()
            keep_only({(f, h.is_closed) for h in heads for f in _feeds_of(h, private_networks)})
        return every

    jobs.run(look, on_stop=partial(keep_only, set()))


def _keeping(feed: Feed, store: Store, story: str) -> StoryHead:
    """A story that is deleted during a poll must stay deleted."""
    if feed not in _feeds_of(head := store.head(story), feed.private_networks):
        raise ShutdownRequested
    up_to_date(head)  # Refuses a story that a newer release has rebuilt.
    return head


def _feeds_of(head: StoryHead, networks: str) -> Iterator[Feed]:
    for each in head.polled_feeds:
        with suppress(InvalidSetting):  # An export may have been made by anyone.
            yield Feed(
                each.url, head.story, each.every, trusted=each.trusted, private_networks=networks
            )
