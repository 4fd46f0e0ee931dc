"""What a timeline has said so far, so that it says each thing once."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain

from storysofar.engine.domain.timeline import Quote
from storysofar.engine.judging.subject import Subject
from storysofar.engine.text.facts import REPEAT_COSINE, Alike, changes_fact, contradicts
from storysofar.engine.text.words import cosine

# Two lines this alike tell one piece of news: on one day, on near days, and further apart, where
# the same names mostly return with something new.
SAME_DAY, NEAR_DAYS, FAR_DAYS = 0.13, 0.33, 0.55
NEAR = 3
# Someone who gives a length wants the details too, so only a close rewording has to wait.
FILLING = 0.45


class Said:
    def __init__(self, redundancy: str, subject: Subject) -> None:
        self._redundancy, self._subject = redundancy, subject
        self._by_day: dict[int, list[str]] = {}  # by ordinal
        self._alike: Alike[tuple[date, str]] = Alike()

    def add(self, day: date, quote: Quote) -> None:
        self._by_day.setdefault(day.toordinal(), []).append(quote.text)
        self._alike.add(quote.text, (day, quote.text))

    def fresh(self, day: date, quotes: Iterable[Quote], *, fill: bool) -> Iterator[Quote]:
        """Each that adds to what is said by then. To `fill` a length, the rewordings follow."""
        reworded = []
        for quote in quotes:
            if self._rewords(day, quote.text, fill):
                reworded.append(quote)
            elif not self._repeats(day, quote.text):
                yield quote
        if fill:
            yield from (quote for quote in reworded if not self._repeats(day, quote.text))

    def _repeats(self, day: date, text: str) -> bool:
        if text in self._by_day.get(day.toordinal(), ()):
            return True
        if self._redundancy == "cosine":
            return any(cosine(text, s) >= REPEAT_COSINE for s in chain(*self._by_day.values()))
        return self._redundancy == "facts" and any(
            abs((when - day).days) <= NEAR or self._subject.likeness(text, said) >= FAR_DAYS
            for when, said in self._alike.resembling(text)
            if not changes_fact(text, said)
        )

    def _rewords(self, day: date, text: str, fill: bool) -> bool:
        same_day, near_days = (FILLING, FILLING) if fill else (SAME_DAY, NEAR_DAYS)
        ordinal, likeness = day.toordinal(), self._subject.likeness
        return self._redundancy == "facts" and any(
            likeness(text, said) >= (same_day if when == ordinal else near_days)
            and not contradicts(text, said)
            for when in range(ordinal - NEAR, ordinal + NEAR + 1)
            for said in self._by_day.get(when, ())
        )
