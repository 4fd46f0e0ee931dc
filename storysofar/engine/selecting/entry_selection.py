"""Choosing a timeline's days and their lines as one set, the most important first.

Each step takes the best line that tells something not yet told, so a shorter timeline is the start
of a longer one. As in WILSON's Algorithm 1, lines 15 to 21, each day gets its first sentence before
any gets a second. Unlike there, a day left with nothing new and fit to say gives up its place.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from heapq import heappop, heappush
from itertools import chain, count, islice
from typing import NamedTuple

from storysofar.engine.domain.timeline_types import Entry, Quote, rounded
from storysofar.engine.selecting.repeat_filter import ChosenLines

# This many of the best days compete at first, and each one chosen lets in this many more.
CONSIDERED, WIDENING = 20, 1
# What is left of the importance of a line that rewords one already chosen.
REWORDED_DISCOUNT = 0.3
# What an editor chooses is at least this important.
MIN_PINNED_IMPORTANCE = 0.5


class CandidateOpeningLine(NamedTuple):
    """A line that could open a day's entry."""

    quote: Quote
    importance: float = 0.0  # from 0 to 1
    is_worthy: bool = True  # it earns an entry even when there is no length to fill


@dataclass(frozen=True, slots=True)
class CandidateDay:
    """A day, and what may fill each place in its entry, best first."""

    day: date
    first: Iterable[CandidateOpeningLine]
    further: Callable[[bool], Iterable[Quote]] = lambda _: ()  # given whether to fill a length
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
    chosen_lines: ChosenLines,
    *,
    is_graded: bool,
) -> list[Entry]:
    """Entries, best first, from the pinned days and then the others in the date graph's order.

    If their lines are graded, days compete by those. If not, they are taken in that order.
    """
    chosen = list(
        islice(_choose_days(iter(ranked), days, chosen_lines, is_graded=is_graded), days.most)
    )
    further = [_further_lines(each, chosen_lines, fill=lines.fill) for each, *_ in chosen]
    for _ in range(lines.most - 1):
        for (each, quotes, _), more in zip(chosen, further, strict=True):
            for quote in islice(more, 1):
                chosen_lines.add(each.day, quote)
                quotes.append(quote)
    return [
        Entry(each.day, tuple(quotes), each.pinned, each.headline(quotes[0]), importance)
        for each, quotes, importance in chosen
    ]


def _further_lines(day: CandidateDay, chosen_lines: ChosenLines, *, fill: bool) -> Iterator[Quote]:
    current = filter(None, map(day.current, day.further(fill)))
    yield from chosen_lines.new_lines(day.day, current, fill=fill)


class _DayLineCursor:
    """A day that is being considered, and the best of its lines that has not been refused."""

    def __init__(self, candidate: CandidateDay) -> None:
        self.candidate, self._rest = candidate, iter(candidate.first)
        # Lines that reword others, which are kept in case a length must be filled.
        self._held_back: deque[CandidateOpeningLine] = deque()
        self.line = next(self._rest, None)
        self._is_last_resort = False

    @property
    def importance(self) -> float:
        return self.line.importance if self.line else 0

    def try_line(
        self, line: CandidateOpeningLine, chosen_lines: ChosenLines, length: LengthLimit, taken: int
    ) -> Quote | None:
        """The quote to print for `line`. If there is none, move on to the next line."""
        day, is_wanted = self.candidate.day, line.is_worthy or length.fill or taken < length.least
        quote = self.candidate.current(line.quote) if is_wanted else None
        if quote and not chosen_lines.repeats(day, quote):
            if self._is_last_resort or not chosen_lines.covers(day, quote):
                return quote
            if length.fill:
                self._held_back.append(
                    CandidateOpeningLine(quote, REWORDED_DISCOUNT * line.importance)
                )
        self.line = next(self._rest, None)
        if not self.line and self._held_back:
            self.line, self._is_last_resort = self._held_back.popleft(), True
        return None


_ChosenDay = tuple[CandidateDay, list[Quote], float | None]


def _choose_days(
    ranked: Iterator[CandidateDay],
    length: LengthLimit,
    chosen_lines: ChosenLines,
    *,
    is_graded: bool,
) -> Iterator[_ChosenDay]:
    """Each chosen day in turn, with its first lines and its importance."""
    taken = 0
    while (each := next(ranked, None)) and each.pinned:
        if opening := _choose_pinned(each, chosen_lines, is_graded=is_graded):
            taken += 1
            yield opening
    ranked, ceiling = chain(filter(None, [each]), ranked), 1.0
    # The day with the most important line is on top. Of equals, it is the one that came first.
    waiting, arrivals = list[tuple[float, int, _DayLineCursor]](), count()
    room = CONSIDERED if is_graded else 1
    while True:
        fresh, room = [_DayLineCursor(each) for each in islice(ranked, max(room, not waiting))], 0
        if not (fresh or waiting):
            return
        for cursor in fresh:
            heappush(waiting, (-cursor.importance, next(arrivals), cursor))
        _, arrival, best = heappop(waiting)
        if not best.line:
            continue
        if quote := best.try_line(best.line, chosen_lines, length, taken):
            chosen_lines.add(best.candidate.day, quote)
            # No entry counts for more than one that was chosen before it.
            taken, ceiling, room = taken + 1, min(ceiling, best.importance), WIDENING
            yield best.candidate, [quote], rounded(ceiling) if is_graded else None
        else:
            heappush(waiting, (-best.importance, arrival, best))


def _choose_pinned(
    candidate: CandidateDay, chosen_lines: ChosenLines, *, is_graded: bool
) -> _ChosenDay | None:
    lines = ((candidate.current(each.quote), each.importance) for each in candidate.first)
    quote, importance = next((each for each in lines if each[0]), (None, None))
    if not (quotes := list(candidate.given or filter(None, [quote]))):
        return None
    for each in quotes:
        chosen_lines.add(candidate.day, each)
    own = importance if quotes == [quote] else None  # An editor's words are not graded.
    return candidate, quotes, rounded(max(own or 0, MIN_PINNED_IMPORTANCE)) if is_graded else None
