"""The timeline that users get, and what makes one revision differ from the last."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Any

import msgspec


@dataclass(frozen=True, slots=True)
class NamedDay:
    """Words of a quote, such as "yesterday", with their offsets and the day that they mean."""

    start: int
    end: int
    text: str
    value: dt.date


@dataclass(frozen=True, slots=True)
class Quote:
    """A sentence as its article has it, changed only in whitespace and markup."""

    text: str
    article_id: str
    source: str | None
    url: str | None
    published: str
    updated: str | None = None
    also: tuple[str, ...] = ()  # the other outlets that carried it, earliest first
    edited: bool = False  # these are an editor's words, not the article's
    source_retracted: bool = False  # and an article that they rest on has been retracted
    dates: tuple[NamedDay, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    date: dt.date
    sentences: tuple[Quote, ...]
    pinned: bool = False
    headline: Quote | None = None  # an article's title, where one fits the day's event


@dataclass(frozen=True, slots=True)
class Latest:
    """The newest day's developments, newest first. A story with no articles has no date."""

    date: dt.date | None = None
    sentences: tuple[Quote, ...] = ()


@dataclass(frozen=True, slots=True)
class Changes:
    """The dates of the entries that differ from the revision before."""

    added: tuple[dt.date, ...] = ()
    changed: tuple[dt.date, ...] = ()
    removed: tuple[dt.date, ...] = ()


@dataclass(frozen=True, slots=True)
class Timeline:
    schema: int = 1
    story: str | None = None
    revision: int = 0
    as_of: dt.date | None = None
    articles: int = 0
    entries: tuple[Entry, ...] = ()
    latest: Latest = Latest()
    upcoming: tuple[Entry, ...] = ()
    changes: Changes = Changes()

    def to_dict(self) -> dict[str, Any]:
        """The timeline as plain JSON values."""
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much was written on a day and about it: why it has an entry, or has none."""

    date: dt.date
    articles: int  # published on the day
    references: int  # articles that name it
    later_references: int  # of those, the ones published after it
    month_votes: float


def next_revision(last: Timeline, fresh: Timeline) -> Timeline | None:
    """`fresh` numbered and compared with `last`, or None if a reader would see no difference."""
    if (fresh.entries, fresh.latest, fresh.upcoming) == (last.entries, last.latest, last.upcoming):
        return None
    old = {entry.date: entry for entry in last.entries}
    new = {entry.date: entry for entry in fresh.entries}
    changes = Changes(
        added=tuple(day for day in new if day not in old),
        changed=tuple(day for day in new if day in old and new[day] != old[day]),
        removed=tuple(day for day in old if day not in new),
    )
    return replace(fresh, story=last.story, revision=last.revision + 1, changes=changes)
