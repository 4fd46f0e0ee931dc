"""What a timeline has said so far, so that it says each thing once."""

from collections.abc import Iterable, Iterator
from datetime import date

from storysofar.engine.domain.models import PairModel
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.similarity.threads import LIKELY, POSSIBLE, SURE
from storysofar.engine.text.words import WILSON_COSINE, cosine

# Lines more days apart than this are compared only if they share much of their wording, since the
# same question mostly returns with something new.
NEAR_DAYS = 3


class Said:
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
            if self._repeats(day, quote.text):
                continue
            if self._is_covered(day, quote.text):
                held_back.append(quote)
            else:
                yield quote
        if fill:
            yield from (quote for quote in held_back if not self._repeats(day, quote.text))

    def _repeats(self, day: date, text: str) -> bool:
        if (day, text) in self._lines:
            return True
        if self._redundancy == "off":
            return False
        alike = (said for _, said in self._lines if cosine(text, said) >= WILSON_COSINE)
        if self._redundancy == "cosine":
            return any(alike)
        return any(self._pairs.relation(said, text).repeats >= LIKELY for said in alike)

    def _is_covered(self, day: date, text: str) -> bool:
        relation = self._pairs.relation
        return self._redundancy == "facts" and any(
            relation(said, text).related >= POSSIBLE
            if when == day
            else relation(said, text).repeats >= SURE
            for when, said in self._lines
            if abs((when - day).days) <= NEAR_DAYS
        )
