"""Adding and removing the feeds that are stored, for a story or for the wire."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from msgspec import structs

from storysofar.consumers.feeds.poller import Destination, FeedPoller
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.story_management import (
    amend,
    check_open,
    configure,
    existing,
)
from storysofar.engine.domain.errors import (
    InvalidSetting,
    NotFound,
    UnusableInput,
)
from storysofar.formats.url_cleaning import HIDDEN, feed_key, is_web_address, without_credentials
from storysofar.state.store_protocol import WIRE, Store, StoredFeed

# For each story, and for the wire. Every server polls each of them.
MAX_FEEDS, MAX_WIRE_FEEDS = 50, 200
FIRST_POLLS_AT_ONCE = 16

_Feeds = tuple[StoredFeed, ...]


@dataclass(frozen=True, slots=True)
class FirstPoll:
    feed: str  # its address, less any secret
    accepted: int = 0
    error: str = ""  # why it was not added


def add_feed(store: Store, feed: Feed, destination: Destination) -> IngestReport:
    """Poll the feed once, and store it only if that worked. A paused feed is resumed."""
    if not feed.wire:
        check_open(store.head(feed.story), "it takes no feed")
    paused = [each.url for each in _stored(store, feed.story) if each.paused]
    named = _find_feed_url(feed.story, feed.url, paused)
    if named and HIDDEN in named:
        raise InvalidSetting(f"{feed.name} was exported without its key; give its whole address")
    feed = structs.replace(feed, url=named or feed.url)
    # Imported feeds that lack their keys look alike, so this replaces the first that matches.
    keyless = [url for url in paused if HIDDEN in url and without_credentials(url) == feed.name]

    def with_feed(feeds: _Feeds) -> _Feeds:
        others = [each for each in feeds if each.url != feed.url]
        if replaced := next((each for each in others if each.url in keyless), None):
            others.remove(replaced)
        holder, most = ("the wire", MAX_WIRE_FEEDS) if feed.wire else ("a story", MAX_FEEDS)
        if len(others) >= most:
            raise InvalidSetting(f"{holder} may have up to {most} feeds; remove one first")
        return *others, StoredFeed(feed.url, feed.every, feed.trusted)

    try:
        report = FeedPoller(feed, destination, threading.Event()).poll()
    except RequestFailed as failure:
        raise UnusableInput(f"{feed.name}: {failure}") from None
    if not feed.wire:
        configure(store, feed.story)
    _change(store, feed.story, with_feed)
    return report or IngestReport()


def add_each(urls: Sequence[str], add: Callable[[str], IngestReport]) -> list[FirstPoll]:
    """Add feeds to the wire, several at a time. One that fails does not stop the others."""
    if len(urls) > MAX_WIRE_FEEDS:
        raise InvalidSetting(f"that is {len(urls):,} feeds; the wire may have {MAX_WIRE_FEEDS}")

    def added(url: str) -> FirstPoll:
        name = without_credentials(url) if is_web_address(url) else "an entry that is no URL"
        try:
            return FirstPoll(name, add(url).accepted)
        except (InvalidSetting, UnusableInput) as error:
            return FirstPoll(name, error=str(error).removeprefix(f"{name}: "))

    with ThreadPoolExecutor(FIRST_POLLS_AT_ONCE) as threads:
        return list(threads.map(added, urls))


def remove_feed(store: Store, story: str, url: str) -> None:
    feeds = _stored(store, story) if story == WIRE else existing(store, story).feeds
    if not (found := _find_feed_url(story, url, [each.url for each in feeds])):
        raise NotFound(f"{repr(story) if story else 'the wire'} keeps no feed at that address")
    _change(store, story, lambda feeds: tuple(each for each in feeds if each.url != found))


def _stored(store: Store, story: str) -> _Feeds:
    return (store.wire_feeds.get(WIRE) or ()) if story == WIRE else store.head(story).feeds


def _change(store: Store, story: str, change: Callable[[_Feeds], _Feeds]) -> None:
    if story == WIRE:
        store.wire_feeds.change(WIRE, lambda feeds: change(feeds or ()))
    else:
        amend(store, story, lambda config: replace(config, feeds=change(config.feeds)))


def _find_feed_url(story: str, url: str, urls: list[str]) -> str | None:
    """Which of `urls` is meant by a whole URL, a displayed URL, or a displayed URL and `#KEY`."""
    keyed = {f"{without_credentials(each)}#{feed_key(story, each)}": each for each in urls}
    named = [key for key, each in keyed.items() if url in (each, key)]
    named = named or [key for key, each in keyed.items() if url == without_credentials(each)]
    if len(named) > 1:
        raise InvalidSetting(f"give its whole address, or say which: {', '.join(named)}")
    return keyed[named[0]] if named else None
