"""Choosing sentences for the best days, with redundancy removed across days.

This is WILSON's Algorithm 1, lines 15 to 21: the days take turns, so each gets its best sentence
before any gets a second. Unlike there, a day left with nothing new to say gives up its place, and
by default a changed figure is not redundant.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.timeline import Entry, Quote
from storysofar.engine.text.facts import repeats, resembles

_REDUNDANT: dict[str, Callable[[str, str], bool]] = {
    "facts": repeats,
    "cosine": resembles,
    "off": lambda *_: False,
}


@dataclass(frozen=True, slots=True)
class Contender:
    day: date
    shortlist: Iterator[Quote]  # best first
    pinned: bool = False


def select(
    ranked: Iterable[Contender], days: int, sentences: int, redundancy: str
) -> tuple[Entry, ...]:
    """Entries in date order, from days given best first."""
    said: list[str] = []
    redundant = _REDUNDANT[redundancy]

    def take(shortlist: Iterator[Quote], *, insist: bool = False) -> list[Quote]:
        for quote in shortlist:
            if insist or not any(redundant(quote.text, text) for text in said):
                said.append(quote.text)
                return [quote]
        return []

    chosen: list[tuple[Contender, list[Quote]]] = []
    for contender in ranked:
        if len(chosen) == days:
            break
        if first := take(contender.shortlist, insist=contender.pinned):
            chosen.append((contender, first))
    for _ in range(sentences - 1):
        for contender, quotes in chosen:
            quotes += take(contender.shortlist)
    entries = (
        Entry(contender.day, tuple(quotes), contender.pinned) for contender, quotes in chosen
    )
    return tuple(sorted(entries, key=lambda entry: entry.date))
