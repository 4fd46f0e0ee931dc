"""Choosing a timeline's days and their lines as one set, the most important first.

Each step takes the best line that tells something not yet told, so a shorter timeline is the start
of a longer one. As in WILSON's Algorithm 1, lines 15 to 21, each day gets its first sentence before
any gets a second. Unlike there, a day left with nothing new and fit to say gives up its place.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from storysofar.engine.domain.timeline import Entry, Quote
from storysofar.engine.selecting.repeats import ChosenLines

# This many of the best days compete at first, and each one chosen lets in this many more.
CONSIDERED, WIDENING = 20, 1
# What is left of the importance of a line that rewords one already chosen.
REWORDED = 0.3
# What an editor chooses is at least this important.
PINNED = 0.5


class OpeningLine(NamedTuple):
    """A line that could open a day's entry."""

    quote: Quote
    importance: float = 0.0  # from 0 to 1
    is_worthy: bool = True  # it earns an entry even when there is no length to fill


@dataclass(frozen=True, slots=True)
class CandidateDay:
    """A day, and what may fill each place in its entry, best first."""

    day: date
    first: Iterable[OpeningLine]
    further: Iterable[Quote] = ()
    headline: Callable[[Quote], Quote | None] = lambda _: None  # for an entry's first line
    # The line itself, or the report that overtook it, or None if that one cannot be printed.
    current: Callable[[Quote], Quote | None] = lambda quote: quote
    pinned: bool = False
    given: Sequence[Quote] = ()  # an editor's, which are the whole entry whatever the length


@dataclass(frozen=True, slots=True)
class LengthLimit:
    most: int
    fill: bool  # whether to reach it even with lines that are slight, or that reword others
    least: int = 0  # this many may be slight in any case


def select(
    ranked: Iterable[CandidateDay],
    days: LengthLimit,
    lines: LengthLimit,
    said: ChosenLines,
    *,
    is_graded: bool,
) -> list[Entry]:
    """Entries, best first, from the pinned days and then the others in the date graph's order.

    If their lines are graded, days compete by those. If not, they are taken in that order.
    """
    chosen = list(islice(_openings(iter(ranked), days, said, is_graded=is_graded), days.most))
    further = [
        said.fresh(e.day, filter(None, map(e.current, e.further)), fill=lines.fill)
        for e, *_ in chosen
    ]
    for _ in range(lines.most - 1):
        for (each, quotes, _), more in zip(chosen, further, strict=True):
            for quote in islice(more, 1):
                said.add(each.day, quote)
                quotes.append(quote)
    return [
        Entry(each.day, tuple(quotes), each.pinned, each.headline(quotes[0]), importance)
        for each, quotes, importance in chosen
    ]


class _Waiting:
    """A day that is being considered, at the best of its lines that has not been passed over."""

    def __init__(self, contender: CandidateDay) -> None:
        self.contender, self._rest = contender, iter(contender.first)
        self._held_back: deque[OpeningLine] = (
            deque()
        )  # lines that reword others, kept to fill a length
        self.option = next(self._rest, None)
        self._is_last_resort = False

    @property
    def importance(self) -> float:
        return self.option.importance if self.option else 0

    def try_line(
        self, option: OpeningLine, said: ChosenLines, length: LengthLimit, taken: int
    ) -> Quote | None:
        """The line to print for its `option`, if there is one. If not, it moves on to its next."""
        day, is_wanted = self.contender.day, option.is_worthy or length.fill or taken < length.least
        quote = self.contender.current(option.quote) if is_wanted else None
        if quote and not said.repeats(day, quote):
            if self._is_last_resort or not said.covers(day, quote):
                return quote
            if length.fill:
                self._held_back.append(OpeningLine(quote, REWORDED * option.importance))
        self.option = next(self._rest, None)
        if not self.option and self._held_back:
            self.option, self._is_last_resort = self._held_back.popleft(), True
        return None


_Opening = tuple[CandidateDay, list[Quote], float | None]


def _openings(
    ranked: Iterator[CandidateDay], length: LengthLimit, said: ChosenLines, *, is_graded: bool
) -> Iterator[_Opening]:
    """Each chosen day in turn, with its first lines and its importance."""
    taken = 0
    while (each := next(ranked, None)) and each.pinned:
        if opening := _pinned(each, said, is_graded=is_graded):
            taken += 1
            yield opening
    ranked, waiting, ceiling = chain(filter(None, [each]), ranked), list[_Waiting](), 1.0
    room = CONSIDERED if is_graded else 1
    while True:
        fresh = [_Waiting(each) for each in islice(ranked, max(room, not waiting))]
        if not (fresh or waiting):
            return
        waiting, room = [each for each in waiting + fresh if each.option], 0
        best = max(waiting, key=lambda each: each.importance, default=None)
        if not (best and (option := best.option)):
            continue
        if quote := best.try_line(option, said, length, taken):
            said.add(best.contender.day, quote)
            waiting.remove(best)
            # No entry counts for more than one that was chosen before it.
            taken, ceiling, room = taken + 1, min(ceiling, best.importance), WIDENING
            yield best.contender, [quote], rounded(ceiling) if is_graded else None


def _pinned(contender: CandidateDay, said: ChosenLines, *, is_graded: bool) -> _Opening | None:
    options = ((contender.current(each.quote), each.importance) for each in contender.first)
    quote, importance = next((each for each in options if each[0]), (None, None))
    if not (quotes := list(contender.given or filter(None, [quote]))):
        return None
    for each in quotes:
        said.add(contender.day, each)
    own = importance if quotes == [quote] else None  # An editor's words are not graded.
    return contender, quotes, rounded(max(own or 0, PINNED)) if is_graded else None


def rounded(importance: float) -> float:
    """Coarsely, since each change of an importance is a new revision."""
    return round(min(importance, 1.0), 1)
