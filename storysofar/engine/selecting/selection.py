"""Choosing sentences for the best days, with redundancy removed across days.

This is WILSON's Algorithm 1, lines 15 to 21: the days take turns, so each gets its best sentence
before any gets a second. Unlike there, a day left with nothing new and fit to say gives up its
place, and by default a changed figure is not redundant.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from storysofar.engine.domain.timeline import Entry, Quote
from storysofar.engine.selecting.lines import Contender, Line
from storysofar.engine.text.facts import resembles, retells

# A title is an entry's headline if it is this fit to print, and says what the entry says.
HEADLINE_FITNESS = 0.45

Said = tuple[date, str]
_REDUNDANT: dict[str, Callable[[Said, Said], bool]] = {
    "facts": lambda new, old: retells(new[1], old[1], abs((new[0] - old[0]).days)),
    "cosine": lambda new, old: resembles(new[1], old[1]),
    "off": lambda *_: False,
}


def select(
    ranked: Iterable[Contender], days: int, sentences: int, redundancy: str, least: float = 0.0
) -> tuple[Entry, ...]:
    """Entries in date order, from days given best first. A further line needs `least` fitness."""
    said: list[Said] = []
    redundant = _REDUNDANT[redundancy]

    def take(day: date, lines: Iterable[Line], least: float, insist: bool = False) -> list[Quote]:
        for line in lines:
            new = day, line.quote.text
            if line.fitness >= least and (insist or not any(redundant(new, old) for old in said)):
                said.append(new)
                return [line.quote]
        return []

    chosen: list[tuple[Contender, Iterator[Line], list[Quote]]] = []
    for each in ranked:
        if len(chosen) == days:
            break
        lines = iter(each.lines)
        if first := take(each.day, lines, each.least, each.pinned):
            chosen.append((each, lines, first))
    for _ in range(sentences - 1):
        for each, lines, quotes in chosen:
            quotes += take(each.day, lines, least)
    entries = (
        Entry(each.day, tuple(quotes), each.pinned, _headline(each.titles, quotes[0]))
        for each, _, quotes in chosen
    )
    return tuple(sorted(entries, key=lambda entry: entry.date))


def _headline(titles: Iterable[Line], first: Quote) -> Quote | None:
    fit = (title.quote for title in titles if title.fitness >= HEADLINE_FITNESS)
    return next((title for title in fit if resembles(title.text, first.text)), None)
