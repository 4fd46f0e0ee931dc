"""The records that arrive: articles, retractions, and rejections of unusable records."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta

# How far ahead of the clock an article may be dated: every time zone, and a badly set clock.
# Anything later would become the story's "now".
CLOCK_SLACK = timedelta(days=2)
# The largest UTC offset. A time with no offset is read as UTC, so it may be this far ahead.
FURTHEST_EAST = timedelta(hours=14).total_seconds()


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    """One version of a news article. Its publication day is the day in `published`'s own offset."""

    published: datetime
    text: str = ""
    title: str = ""
    id: str = ""
    url: str | None = None
    source: str | None = None
    updated: datetime | None = None


@dataclass(frozen=True, slots=True)
class Retraction:
    """Withdraws an article until a version later than `updated`; without one, for good."""

    id: str
    updated: datetime | None = None
    until_republished: bool = False  # a later `published` lifts it too, as for Atom's deletions
    # Optional. They say which article is meant when two outlets use the same id.
    source: str | None = field(default=None, compare=False)
    url: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class IncomingRecord:
    """A valid record, and where it came from: a file and line, or a topic and offset."""

    origin: str
    item: Article | Retraction
    story: str | None = None  # the story that the record names, if any
    guid: str = ""  # the item's guid in its feed, if that differs from its id
    aliases: tuple[str, ...] = ()  # other ids under which the same item may already be stored
    link: str = ""  # its URL without tracking parameters, if that differs from its id
    part_of: tuple[str, ...] = ()  # for a post, the address and the id of its live blog
    # For each field, the name that it was read from.
    names: Mapping[str, str] = field(default_factory=dict, compare=False)
    note: str = field(default="", compare=False)  # a warning about how it was read
    sender: str = field(default="", compare=False)

    def rejected(self, reason: str) -> "Rejection":
        return Rejection(self.origin, reason, self.item.id, self.story, self.sender)


@dataclass(frozen=True, slots=True)
class Rejection:
    """A record that cannot be used, and why."""

    origin: str
    reason: str
    # Empty if unknown:
    article_id: str = field(default="", compare=False)
    story: str | None = field(default=None, compare=False)
    sender: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.origin}: {self.reason}"


@dataclass(frozen=True, slots=True)
class RejectionGroup(Rejection):
    """The rejections of several records that arrived in one Kafka message."""

    parts: tuple[Rejection, ...] = ()


def fingerprint(article: Article) -> str:
    """A hash of everything in the article that a timeline could show."""
    content = [article.published.isoformat(), article.title, article.text, article.url]
    encoded = json.dumps([*content, article.source]).encode()
    return hashlib.blake2b(encoded, digest_size=12).hexdigest()


def is_stub(article: Article) -> bool:
    """Whether the article's text was dropped from storage, leaving only its other fields."""
    return not (article.text or article.title)


def instant(moment: datetime) -> float:
    """Seconds since the epoch. No offset counts as UTC, never as the machine's zone."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def is_bare_date(moment: datetime) -> bool:
    return moment.tzinfo is None and moment.time() == time.min


def iso(moment: datetime) -> str:
    """ISO 8601, without inventing a time of day for a source that gave only a date."""
    return moment.date().isoformat() if is_bare_date(moment) else moment.isoformat()


def time_of_report(published: datetime, updated: datetime | None) -> datetime:
    """When an article counts as reported: `updated` if that is later the same day.

    Otherwise it is `published`, because an update on a later day is only a correction.
    """
    if updated is None or not 0 < instant(updated) - instant(published) < 24 * 60 * 60:
        return published
    local = published + timedelta(seconds=instant(updated) - instant(published))
    return local if local.date() == published.date() else published
