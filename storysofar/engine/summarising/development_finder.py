"""Finds the lines of a day's log. A summary favours what was said most; a log keeps all news."""

from array import array
from bisect import bisect_left, insort
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from storysofar.engine.domain.day_digest import LogCandidate
from storysofar.engine.language import has_toll
from storysofar.engine.similarity.copy_detection import CopyIndex
from storysofar.engine.summarising.copy_deduplication import quoted
from storysofar.engine.summarising.period_excerpts import (
    EARLIEST_FIRST,
    ArticleSentences,
    SourcedSentence,
)

# A flooded day keeps up to `NEWEST` of its newest, and of the rest its tolls and the most reported.
MAX_DEVELOPMENTS, NEWEST = 500, 250
# It drops this many at once, since the threads of all the lines after a gap must be found again.
DROPPED_TOGETHER = 50
# An update often keeps its lead and changes what is just below it.
LEAD_SENTENCES = 3

# An item's priority is one number: for a toll, then for each copy, and then for being later.
_TOLL, _COPY = 2**60, 2**30


@dataclass(slots=True, eq=False)
class _LogItem:
    own: SourcedSentence
    order: tuple[float, date, str, int]  # among the day's items, earliest first
    # Newest first. Of one moment, a clean lead goes on top, to be its thread's current report.
    order_shown: tuple[float, bool, int]
    copies: list[SourcedSentence] = field(default_factory=list)  # earliest first
    whole: list[SourcedSentence] = field(default_factory=list)  # those that cut nothing
    line: LogCandidate | None = None  # kept until its copies change


class _ArticleEffects(NamedTuple):
    logged: list[_LogItem]
    copied: list[tuple[_LogItem, SourcedSentence]]
    passed_over: list[SourcedSentence]


class DevelopmentFinder:
    """Takes a day's own articles, as `DeduplicatedPeriod` judges them and undoes that."""

    def __init__(self) -> None:
        self._items: list[_LogItem] = []  # earliest first
        self._priorities = array("q")
        self._logged, self._passed_over = CopyIndex[_LogItem](), CopyIndex[SourcedSentence]()
        self._effects: dict[ArticleSentences, _ArticleEffects] = {}

    def add(self, article: ArticleSentences) -> None:
        """Log its lead or, if that is a copy, its next new sentence; and any toll."""
        logged, copied, passed_over = self._effects[article] = _ArticleEffects([], [], [])
        for place, sourced in enumerate(_opening(article)):
            if original := self._logged.original_of(keys := sourced.analysis.copy_keys):
                item = self._recounted(original.value, 1)
                copied.append((item, sourced))
                for copies in (item.copies, item.whole) if original.is_whole else (item.copies,):
                    insort(copies, sourced, key=EARLIEST_FIRST)
                continue
            is_toll = has_toll(sourced.sentence.text)
            if not place or is_toll or not (logged or self._passed_over.original_of(keys)):
                logged.append(self._log(sourced, logged[0].own if logged else sourced, is_toll))
            else:
                passed_over.append(sourced)
                self._passed_over.add(keys, sourced)

    def remove(self, article: ArticleSentences) -> None:
        logged, copied, passed_over = self._effects.pop(article)
        for sourced in passed_over:
            self._passed_over.remove(sourced.analysis.copy_keys, sourced)
        for item, sourced in copied:
            self._recounted(item, -1).copies.remove(sourced)
            if sourced in item.whole:
                item.whole.remove(sourced)
        for item in logged:
            self._logged.remove(item.own.analysis.copy_keys, item)
            place = self._place_of(item)
            del self._items[place], self._priorities[place]

    def log(self) -> tuple[tuple[LogCandidate, ...], int]:
        """The log, newest first, and how many lines were cut."""
        kept, excess = self._items, len(self._items) - MAX_DEVELOPMENTS
        if omitted := max(excess + -excess % DROPPED_TOGETHER, 0):
            older = omitted + MAX_DEVELOPMENTS - NEWEST
            best = np.argpartition(np.arange(older) + self._priorities[:older], omitted)[omitted:]
            kept = [kept[place] for place in sorted(best.tolist())] + kept[older:]
        shown = sorted(kept, key=attrgetter("order_shown"))
        return tuple([item.line or _line_of(item) for item in shown]), omitted

    def _log(self, sourced: SourcedSentence, lead: SourcedSentence, is_toll: bool) -> _LogItem:
        """`lead` is the first sentence that its article gave to the log."""
        shown = -lead.excerpt.moment, not lead.analysis.stands_alone, lead.sentence.position
        item = _LogItem(sourced, (*sourced.order, sourced.sentence.position), shown)
        self._items.insert(place := self._place_of(item), item)
        self._priorities.insert(place, is_toll * _TOLL)
        self._logged.add(sourced.analysis.copy_keys, item)
        return item

    def _recounted(self, item: _LogItem, more_copies: int) -> _LogItem:
        self._priorities[self._place_of(item)] += more_copies * _COPY
        item.line = None
        return item

    def _place_of(self, item: _LogItem) -> int:
        return bisect_left(self._items, item.order, key=EARLIEST_FIRST)


def _opening(article: ArticleSentences) -> list[SourcedSentence]:
    """The article's first sentences that stand alone, or else just its first."""
    opening = [s for s in article.sentences[:LEAD_SENTENCES] if not s.analysis.is_boilerplate]
    return [each for each in opening if each.analysis.stands_alone] or opening[:1]


def _line_of(item: _LogItem) -> LogCandidate:
    excerpt, last = item.own.excerpt, item.copies[-1] if item.copies else item.own
    item.line = LogCandidate(
        quoted(item.own, item.whole),
        excerpt.version,
        gist=excerpt.gist,
        articles=1 + len(item.copies),
        last=last.excerpt.moment,
    )
    return item.line
