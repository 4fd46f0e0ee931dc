"""Choosing sentences for the best days, with redundancy removed across days.

This is WILSON's Algorithm 1, lines 15 to 21: the days take turns, so each gets its best sentence
before any gets a second. Unlike there, a day left with nothing new and fit to say gives up its
place, and by default a changed figure is not redundant.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.models import PairModel
from storysofar.engine.domain.timeline import Entry, Quote
from storysofar.engine.selecting.repeats import Said
from storysofar.engine.similarity.threads import LIKELY, SURE
from storysofar.engine.text.numbers import figures
from storysofar.engine.text.words import is_negated


@dataclass(frozen=True, slots=True)
class Contender:
    """A day, and what may fill each place in its entry, best first."""

    day: date
    first: Iterable[Quote]
    further: Iterable[Quote] = ()
    titles: Iterable[Quote] = ()
    pinned: bool = False
    given: Sequence[Quote] = ()  # an editor's, which are the whole entry whatever the length


@dataclass(frozen=True, slots=True)
class Length:
    most: int
    fill: bool  # whether to reach it even with lines that reword others


def select(
    ranked: Iterable[Contender], days: Length, lines: Length, redundancy: str, pairs: PairModel
) -> tuple[Entry, ...]:
    """Entries in date order, from days given best first."""
    said = Said(redundancy, pairs)

    def take(day: date, quotes: Iterable[Quote]) -> list[Quote]:
        for quote in quotes:
            said.add(day, quote)
            return [quote]
        return []

    chosen: list[tuple[Contender, list[Quote], Iterator[Quote]]] = []
    for each in ranked:
        if len(chosen) == days.most:
            break
        opening = each.first if each.pinned else said.fresh(each.day, each.first, fill=days.fill)
        given = [quote for one in each.given for quote in take(each.day, [one])]
        if first := given or take(each.day, opening):
            chosen.append((each, first, said.fresh(each.day, each.further, fill=lines.fill)))
    for _ in range(lines.most - 1):
        for each, quotes, further in chosen:
            quotes += take(each.day, further)
    entries = (
        Entry(each.day, tuple(quotes), each.pinned, _headline(each.titles, quotes[0], pairs))
        for each, quotes, _ in chosen
    )
    return tuple(sorted(entries, key=lambda entry: entry.date))


def _headline(titles: Iterable[Quote], first: Quote, pairs: PairModel) -> Quote | None:
    """A title that says what the entry opens with, unless the entry opens with a title."""

    def heads(title: Quote) -> bool:
        relation = pairs.relation(title.text, first.text)
        if title.article_id != first.article_id:
            return relation.related - relation.conflicts >= SURE
        # An own title can disagree only by a figure or a denial that is out of date.
        may_be_stale = bool(figures(title.text) - figures(first.text))
        may_be_stale |= is_negated(title.text) != is_negated(first.text)
        return relation.related - relation.conflicts * may_be_stale >= LIKELY

    own_first = sorted(titles, key=lambda title: title.article_id != first.article_id)
    return None if first in own_first else next(filter(heads, own_first), None)
