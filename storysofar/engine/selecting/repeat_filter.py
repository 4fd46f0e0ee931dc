"""The lines chosen for a timeline so far, so that it reports each thing once."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import compress

from storysofar.engine.domain.model_protocols import PairRelation
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.feature_scoring import WILSON_COSINE
from storysofar.engine.language import cosine, term_set
from storysofar.engine.similarity.thread_grouping import CONCEIVABLE, LIKELY, SURE

# Lines more days apart than this are compared only if they share much of their wording, since the
# same question mostly returns with something new.
NEAR_DAYS = 3
# Lines of one day tell one event if the cosine of their terms is this high. A day apart, they may.
SAME_EVENT_COSINE = 0.45


class ChosenLines:
    def __init__(self, redundancy: str, relation: Callable[[Quote, Quote], PairRelation]) -> None:
        self._redundancy, self._relation = redundancy, relation
        self._quotes: list[Quote] = []
        self._terms: list[frozenset[str]] = []  # of each quote
        self._by_day: dict[int, list[Quote]] = {}  # by its ordinal

    def add(self, day: date, quote: Quote) -> None:
        self._quotes.append(quote)
        self._terms.append(term_set(quote.text))
        self._by_day.setdefault(day.toordinal(), []).append(quote)

    def new_lines(self, day: date, quotes: Iterable[Quote], *, fill: bool) -> Iterator[Quote]:
        """The quotes that add to what has been chosen by the time that each is asked for.

        That is one line for each of the day's threads. To `fill` a length, the other lines follow.
        """
        held_back = []
        for quote in quotes:
            if self.repeats(day, quote):
                continue
            if self.covers(day, quote):
                held_back.append(quote)
            else:
                yield quote
        if fill:
            yield from (quote for quote in held_back if not self.repeats(day, quote))

    def repeats(self, day: date, quote: Quote) -> bool:
        """Whether the quote repeats a chosen line in much the same words."""
        text = quote.text
        if any(chosen.text == text for chosen in self._by_day.get(day.toordinal(), ())):
            return True
        if self._redundancy == "off":
            return False
        # A line that shares fewer terms than this cannot reach the cosine, however short it is.
        fewest = WILSON_COSINE**2 * len(terms := term_set(text))
        shared = map(len, map(terms.intersection, self._terms))
        near = compress(self._quotes, map(fewest.__le__, shared))
        alike = (each for each in near if cosine(text, each.text) >= WILSON_COSINE)
        if self._redundancy == "cosine":
            return any(alike)
        return any(self._relation(chosen, quote).repeats >= LIKELY for chosen in alike)

    def covers(self, day: date, quote: Quote) -> bool:
        """Whether the day has a line on the quote's subject, or a day nearby has its news."""
        if self._redundancy != "facts":
            return False
        return any(
            self._same_news(abs(step), chosen, quote)
            for step in sorted(range(-NEAR_DAYS, NEAR_DAYS + 1), key=abs)
            for chosen in self._by_day.get(day.toordinal() + step, ())
        )

    def _same_news(self, days_apart: int, chosen: Quote, quote: Quote) -> bool:
        relation = self._relation(chosen, quote)
        # The pair model misses many rewordings of real leads, which their shared words give away.
        is_alike = (
            cosine(chosen.text, quote.text) >= SAME_EVENT_COSINE and relation.conflicts < LIKELY
        )
        if days_apart == 0:
            return is_alike or relation.related >= CONCEIVABLE
        return relation.repeats >= (LIKELY if is_alike and days_apart == 1 else SURE)
