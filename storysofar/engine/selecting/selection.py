"""Choosing sentences for the best days, with redundancy removed across days.

This is WILSON's Algorithm 1, lines 15 to 21: the days take turns, so each gets its best sentence
before any gets a second. Unlike there, a day left with nothing new and fit to say gives up its
place, and by default a changed figure is not redundant.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.timeline import Entry, Quote
from storysofar.engine.text.facts import heads, resembles, retells

Said = tuple[date, str]
_REDUNDANT: dict[str, Callable[[Said, Said], bool]] = {
    "facts": lambda new, old: retells(new[1], old[1], abs((new[0] - old[0]).days)),
    "cosine": lambda new, old: resembles(new[1], old[1]),
    "off": lambda new, old: new == old,
}


@dataclass(frozen=True, slots=True)
class Contender:
    """A day, and what may fill each place in its entry, best first."""

    day: date
    first: Iterable[Quote]
    further: Iterable[Quote] = ()
    titles: Iterable[Quote] = ()
    pinned: bool = False


def select(
    ranked: Iterable[Contender], days: int, sentences: int, redundancy: str
) -> tuple[Entry, ...]:
    """Entries in date order, from days given best first."""
    said: list[Said] = []
    redundant = _REDUNDANT[redundancy]

    def take(day: date, quotes: Iterable[Quote], *, insist: bool = False) -> list[Quote]:
        for quote in quotes:
            if insist or not any(redundant((day, quote.text), old) for old in said):
                said.append((day, quote.text))
                return [quote]
        return []

    chosen: list[tuple[Contender, list[Quote]]] = []
    for each in ranked:
        if len(chosen) == days:
            break
        if first := take(each.day, each.first, insist=each.pinned):
            chosen.append((each, first))
    for _ in range(sentences - 1):
        for each, quotes in chosen:
            quotes += take(each.day, each.further)
    entries = (
        Entry(each.day, tuple(quotes), each.pinned, _headline(each.titles, quotes[0]))
        for each, quotes in chosen
    )
    return tuple(sorted(entries, key=lambda entry: entry.date))


def _headline(titles: Iterable[Quote], first: Quote) -> Quote | None:
    """A title that says what the entry opens with, unless the entry opens with a title."""
    titles = list(titles)
    fitting = [title for title in titles if heads(title.text, first.text)]
    own = (title for title in fitting if title.article_id == first.article_id)
    return None if first in titles else next(own, next(iter(fitting), None))
