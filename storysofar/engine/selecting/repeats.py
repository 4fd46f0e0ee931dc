"""What a timeline has said so far, so that it says each thing once."""

from collections.abc import Iterable, Iterator
from datetime import date

from storysofar.engine.domain.model_protocols import PairModel
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.english.words import WILSON_COSINE, cosine
from storysofar.engine.similarity.threads import CONCEIVABLE, LIKELY, SURE

# Lines more days apart than this are compared only if they share much of their wording, since the
# same question mostly returns with something new.
NEAR_DAYS = 3
# Lines of one day tell one event if the cosine of their terms is this high. A day apart, they may.
ALIKE = 0.45


class ChosenLines:
    def __init__(self, redundancy: str, pairs: PairModel) -> None:
        self._redundancy, self._pairs = redundancy, pairs
        self._lines: list[tuple[date, str]] = []

    def add(self, day: date, quote: Quote) -> None:
        self._lines.append((day, quote.text))

    def fresh(self, day: date, quotes: Iterable[Quote], *, fill: bool) -> Iterator[Quote]:
        """Each that adds to what is said by then, with one line for each of a day's threads.

        To `fill` a length, the other lines of those threads follow.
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
        """Whether it says again what has been said, in much the same words."""
        text = quote.text
        if (day, text) in self._lines:
            return True
        if self._redundancy == "off":
            return False
        alike = (said for _, said in self._lines if cosine(text, said) >= WILSON_COSINE)
        if self._redundancy == "cosine":
            return any(alike)
        return any(self._pairs.relation(said, text).repeats >= LIKELY for said in alike)

    def covers(self, day: date, quote: Quote) -> bool:
        """Whether its day has a line on its question, or a day nearby has its very news."""
        apart = ((abs((when - day).days), said) for when, said in self._lines)
        near = (each for each in apart if each[0] <= NEAR_DAYS)
        return self._redundancy == "facts" and any(self._tells(*each, quote.text) for each in near)

    def _tells(self, days_apart: int, said: str, text: str) -> bool:
        relation = self._pairs.relation(said, text)
        # The pair model misses many rewordings of real leads, which their shared words give away.
        is_alike = cosine(said, text) >= ALIKE and relation.conflicts < LIKELY
        if days_apart == 0:
            return is_alike or relation.related >= CONCEIVABLE
        return relation.repeats >= (LIKELY if is_alike and days_apart == 1 else SURE)
