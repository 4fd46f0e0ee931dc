"""Creating, configuring, looking up and deleting stories in the store."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

import msgspec

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.engine.domain.edit_types import NO_BANS
from storysofar.engine.domain.errors import Conflict, InvalidSetting, NotFound, StoreError
from storysofar.engine.domain.excerpt import RULES
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.engine.domain.settings import Settings, StoryOptions, checked
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.queries.query_warnings import QueryHint, hint_for
from storysofar.formats.url_cleaning import without_credentials
from storysofar.state.store_protocol import (
    BackfillProgress,
    Store,
    StoredArticle,
    StoryConfig,
    StoryHead,
)

MAX_NAME = 200
NAME_RULE = (
    f"1 to {MAX_NAME} printable characters, with no '/' and no space at either end, "
    "other than '.' and '..'"
)


@dataclass(frozen=True, slots=True)
class StoryListing:
    story: str
    revision: int
    settings: dict[str, Any]  # as plain JSON values
    pending: int  # proposals that wait for an editor
    closed: bool = False
    feeds: tuple[str, ...] = ()  # their addresses, less any secret
    filling: BackfillProgress | None = None  # a backfill that is under way or was interrupted
    hint: QueryHint | None = None  # a warning about its query
    paused_feeds: tuple[str, ...] = ()  # those of the feeds that came with an import
    has_texts: bool = True  # False once its articles' texts are dropped


def listed(head: StoryHead) -> StoryListing:
    settings = settings_of(head)
    plain = msgspec.json.decode(msgspec.json.encode(replace(settings, bans=NO_BANS)))
    del plain["bans"], plain["left_out"]
    plain["dates"], plain["sentences"] = settings.most_dates, settings.most_sentences
    plain["fills"] = [length for length in ("dates", "sentences") if getattr(settings, length)]
    plain["edits"] = head.config.edits if head.config else 0
    feeds = tuple(without_credentials(feed.url) for feed in head.feeds)
    paused = tuple(without_credentials(feed.url) for feed in head.feeds if feed.paused)
    states = head.pending, head.is_closed, feeds, head.filling, hint_for(settings.query)
    return StoryListing(head.story, head.revision, plain, *states, paused, head.has_texts)


def is_name(story: str) -> bool:
    """Whether a story's name is safe in a store key, a URL path and a log line."""
    is_plain = story.isprintable() and story == story.strip() and "/" not in story
    return is_plain and 0 < len(story) <= MAX_NAME and story not in (".", "..")


def check_name(story: object) -> str:
    if not isinstance(story, str) or not is_name(story):
        raise InvalidSetting(f"{str(story)[:60]!r} cannot name a story; use {NAME_RULE}")
    return story


def with_checked_story(record: IncomingRecord | Rejection) -> IncomingRecord | Rejection:
    """Return the record, or a rejection if it names a story by an invalid name."""
    if isinstance(record, IncomingRecord) and record.story is not None:
        try:
            check_name(record.story)
        except InvalidSetting as error:
            return record.rejected(str(error))
    return record


def configure(
    store: Store, story: str, query: str | None = None, /, **options: Unpack[StoryOptions]
) -> StoryHead:
    """Create the story if need be, save the options given, and keep its other settings.

    What a change affects is marked, for the next publish to rebuild. A query marks the story as
    partial, until its caller has filled it.
    """
    check_name(story)
    changes, started = checked(options), BackfillProgress(time.time())
    while True:
        head = store.head(story)
        old = up_to_date(head)
        if not head.config and store.under_approval.get(story):
            old = replace(old, settings=replace(old.settings, approval=True))
        settings = replace(old.settings.with_options(**changes), query=query or old.settings.query)
        new = replace(old, settings=settings, filling=started if query else old.filling)
        if settings.parsed_method.edges == "w4":
            raise InvalidSetting("edges=w4 needs the whole story at once, so only build takes it")
        if head.config and not settings.files_like(old.settings):
            new = replace(new, refiling=True)
        if new == head.config:
            return head
        if query or not settings.differs_only_in_display(old.settings):
            check_has_texts(head, "only its title, standfirst and display can be changed")
        store.configure(head, new, restamp=not settings.summarises_like(old.settings))


def delete_story(store: Store, story: str) -> None:
    """Delete a story. Its approval setting is saved first, since a sender may re-create it."""
    approval = config_of(store.head(check_name(story))).settings.approval
    store.under_approval.change(story, lambda _: approval or None)
    store.delete(story)
    store.rejections.change(story, lambda _: None)
    store.llm_progress.change(story, lambda _: None)
    destinations = store.destinations.get(story) or ()
    store.destinations.change(story, lambda _: None)
    for each in destinations:
        store.deliveries.change(each.id, lambda _: None)


def amend(store: Store, story: str, change: Callable[[StoryConfig], StoryConfig]) -> None:
    """Change a part of an existing story's config on which no timeline depends."""
    while (new := change(config_of(head := store.head(story)))) != head.config:
        if store.configure(head, new, restamp=False):
            return


def check_open(head: StoryHead, consequence: str) -> None:
    check_has_texts(head, consequence)
    if head.is_closed:
        raise Conflict(f"{head.story!r} is closed, so {consequence}; reopen it first")


def check_has_texts(head: StoryHead, consequence: str) -> None:
    if not head.has_texts:
        raise Conflict(f"{head.story!r} is closed and its texts were dropped, so {consequence}")


def up_to_date(head: StoryHead) -> StoryConfig:
    """The story's config under today's rules: marked for refiling if it was under older ones."""
    config = head.config or StoryConfig(Settings(), RULES, bans_near_copies=False)
    if config.rules > RULES:
        raise StoreError(f"{head.story!r} was rebuilt by a newer storysofar; upgrade this one")
    is_current = config.rules == RULES or head.texts_dropped  # no texts, so nothing to refile
    return config if is_current else replace(config, rules=RULES, refiling=True)


def existing(store: Store, story: str) -> StoryHead:
    head = store.head(check_name(story))
    if config_of(head).importing:
        raise NotFound(f"{story!r} is being imported; if that was cut short, import it again")
    return head


def config_of(head: StoryHead) -> StoryConfig:
    """The story's config, or `NotFound`. Unlike `existing`, it accepts a half-imported story."""
    if head.config is None:
        raise NotFound(f"there is no story {head.story!r} in this store")
    return head.config


def every_article(
    store: Store, story: str, *, names: bool = False
) -> Iterator[tuple[str, StoredArticle]]:
    for ids in batches(store.article_ids(story, names=names), WRITE_SIZE):
        yield from zip(ids, store.articles(story, ids), strict=True)


def settings_of(head: StoryHead) -> Settings:
    return head.config.settings if head.config else Settings()


def last_revision(store: Store, head: StoryHead) -> Timeline:
    """Return the revision that `head` names, or an empty timeline if there is none yet."""
    found = store.revisions(head.story, head.revision, head.revision)
    return found[0] if found else Timeline(story=head.story)
