"""The timeline and the days' logs that users get."""

import datetime as dt
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

import msgspec

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.incoming_records import instant, time_of_report
from storysofar.engine.function_cache import cached_function


@dataclass(frozen=True, slots=True)
class NamedDay:
    """Words of a quote, such as "yesterday", with their offsets and the day that they mean."""

    start: int
    end: int
    text: str
    value: dt.date
    sure: bool = True  # If not, the day is likely, but no note tells it to readers.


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
    source_retracted: bool = False  # an article that the editor wrote from has been retracted
    dates: tuple[NamedDay, ...] = ()
    source_corrected: bool = False  # such an article has changed in the part that was used


# A line's text, article, outlet, link and time. It is the same in every revision and store.
LineId = tuple[str, str, str | None, str | None, float]
Q = TypeVar("Q", bound=Quote)

_QUOTED = [each.name for each in fields(Quote)]


def line_id(quote: Quote) -> LineId:
    return quote.text, quote.article_id, quote.source, quote.url, _instant(quote.published)


def _instant(published: str) -> float:
    """Normalise a time, so that a line's id does not depend on the story's time zone."""
    return instant(dt.datetime.fromisoformat(published)) if published else 0.0


def recast(quote: Quote, kind: type[Q], **changes: Any) -> Q:
    """Copy the quote's fields, with these changes, into an object of another class."""
    return kind(**{name: getattr(quote, name) for name in _QUOTED} | changes)


@dataclass(frozen=True, slots=True)
class Development(Quote):
    """A sentence of a day's log: a report that copies no earlier one, or an editor's post."""

    outlets: tuple[str, ...] = ()  # all that carried its words, earliest first
    superseded: bool = False  # a later report has overtaken it
    pinned: bool = False  # an editor has made it a key point
    thread: str = ""  # an id, shared by the reports on one question
    rerun: bool = False  # it repeats older news, so it is not shown as its thread's latest
    # Its importance as a key point, from 0 to 1.
    importance: float | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Entry:
    date: dt.date
    sentences: tuple[Quote, ...]
    pinned: bool = False
    headline: Quote | None = None  # an article's title, where one fits the day's event
    # From 0 to 1. It moves as other days do, which is no change to this entry.
    importance: float | None = field(default=None, compare=False, repr=False)

    @property
    def lines(self) -> tuple[Quote, ...]:
        return (self.headline, *self.sentences) if self.headline else self.sentences


def line_ids(entry: Entry | None) -> list[LineId]:
    return [line_id(quote) for quote in entry.lines] if entry else []


def has_other_lines(entry: Entry | None, *than: Entry | None) -> bool:
    """Whether the entry has a line that none of the others has."""
    return bool(set(line_ids(entry)).difference(*map(line_ids, than)))


def entry_id(entry: Entry) -> str:
    """Return an id for the entry's lines that holds none of their words, which may be erased."""
    return short_hash(line_ids(entry))


def short_hash(value: object) -> str:
    """Stored ids are made with it, so it must not change."""
    return hashlib.blake2b(ascii(value).encode(), digest_size=6).hexdigest()


def without_lines(entry: Entry, is_gone: Callable[[Quote], bool]) -> Entry | None:
    """Remove these lines; None if no sentence is left. The headline goes with the first one."""
    sentences = tuple(quote for quote in entry.sentences if not is_gone(quote))
    headline = None if any(map(is_gone, entry.lines[:2])) else entry.headline
    return replace(entry, sentences=sentences, headline=headline) if sentences else None


@dataclass(frozen=True, slots=True)
class LatestNews:
    """The newest report of each thread of the newest day. A story with no articles has no date."""

    date: dt.date | None = None
    sentences: tuple[Development, ...] = ()


@dataclass(frozen=True, slots=True)
class DayLog:
    """Every development of a day, newest first, or a page of them."""

    date: dt.date
    developments: tuple[Development, ...] = ()
    total: int = 0  # on all its pages
    omitted: int = 0  # the number of minor developments left out because the log was full

    def page(self, offset: int, limit: int | None) -> "DayLog":
        if offset < 0 or (limit is not None and limit < 1):
            raise InvalidSetting("a log's offset must be 0 or more, and its limit 1 or more")
        return replace(self, developments=self.developments[offset:][:limit])

    def to_dict(self) -> dict[str, Any]:
        """The log as plain JSON values."""
        return _plain(self)

    def rows(self) -> list[dict[str, Any]]:
        """As `Timeline.rows`."""
        from storysofar.formats.exports import csv

        return csv.log_rows(self)


@dataclass(frozen=True, slots=True)
class LogSummary:
    """Enough of a day's log to tell that it has changed, with none of its text."""

    date: dt.date
    total: int
    superseded: tuple[str, ...]  # the ids of the articles with an overtaken line
    version: str


@dataclass(frozen=True, slots=True)
class ListChanges:
    """The indexes of the sentences added to a list, and the old indexes of those removed."""

    added: tuple[int, ...] = ()
    removed: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class RevisionChanges:
    """What differs from the revision before. It holds no text, which may have been withdrawn."""

    added: tuple[dt.date, ...] = ()  # these three are the dates of entries
    changed: tuple[dt.date, ...] = ()
    removed: tuple[dt.date, ...] = ()
    key_points: ListChanges = ListChanges()
    latest: ListChanges = ListChanges()
    logs: tuple[dt.date, ...] = ()
    superseded: tuple[str, ...] = ()  # the ids of the articles with a newly overtaken line


@dataclass(frozen=True, slots=True)
class Timeline:
    schema: int = 1
    story: str | None = None
    revision: int = 0
    as_of: dt.date | None = None
    articles: int = 0
    entries: tuple[Entry, ...] = ()
    latest: LatestNews = LatestNews()
    upcoming: tuple[Entry, ...] = ()
    changes: RevisionChanges = RevisionChanges()
    key_points: tuple[Development, ...] = ()  # most important first
    logs: tuple[LogSummary, ...] = ()  # of the days behind the key points, newest first
    title: str = ""
    standfirst: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The timeline as plain JSON values."""
        return _plain(self)

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each sentence, with the columns of the CSV export, to make a DataFrame of."""
        from storysofar.formats.exports import csv

        return csv.rows(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from storysofar.formats.exports import html

        return html.framed(self)


@dataclass(frozen=True, slots=True)
class DayCoverage:
    """How much was written on a day and about it: why it has an entry, or has none."""

    date: dt.date
    articles: int  # published on the day
    references: int  # articles that name it
    later_references: int  # of those, the ones published after it
    month_votes: float


def entries_by_day(timeline: Timeline) -> dict[dt.date, Entry]:
    """The timeline's entries and its upcoming ones. No day is in both."""
    return {entry.date: entry for entry in timeline.entries + timeline.upcoming}


def reported_at(quote: Quote) -> dt.datetime:
    """When on its publication day the quote's article last changed. It must have an article."""
    return _reported_at(quote.published, quote.updated)


def moment_of(quote: Quote) -> float:
    """The instant of `reported_at`, in epoch seconds. Reports are put in order by this."""
    return _moment(quote.published, quote.updated)


@cached_function(bytes_per_character=2)
def _moment(published: str, updated: str | None) -> float:
    return instant(_reported_at(published, updated))


def _reported_at(published: str, updated: str | None) -> dt.datetime:
    read = dt.datetime.fromisoformat
    return time_of_report(read(published), read(updated) if updated else None)


def _plain(value: object) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return plain


def rounded(importance: float) -> float:
    """Round an importance to one decimal place, since each change of it makes a revision."""
    return round(min(importance, 1.0), 1)
