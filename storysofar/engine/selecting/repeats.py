"""What a timeline has said so far, so that it says each thing once."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from storysofar.engine.domain.timeline import Quote
from storysofar.engine.judging.subject import Subject
from storysofar.engine.text.facts import contradicts, repeats, resembles

# Two lines this alike tell one piece of news in other words: on one day, and on days this near.
# Someone who asks for a number of lines wants the details too, and gets the looser test throughout.
SAME_DAY, NEAR_DAYS, NEAR = 0.13, 0.33, 3

_REDUNDANT: dict[str, Callable[[str, str], bool]] = {
    "facts": repeats,
    "cosine": resembles,
    "off": lambda *_: False,
}


class Said:
    def __init__(self, redundancy: str, subject: Subject) -> None:
        self._lines: list[tuple[date, str]] = []
        self._redundant = _REDUNDANT[redundancy]
        self._subject = subject if redundancy == "facts" else None

    def add(self, day: date, quote: Quote) -> None:
        self._lines.append((day, quote.text))

    def fresh(self, day: date, quotes: Iterable[Quote], *, fill: bool) -> Iterator[Quote]:
        """Each that adds to what is said by then. To `fill` a length, the rewordings follow."""
        reworded = []
        for quote in quotes:
            if self._rewords(day, quote.text, NEAR_DAYS if fill else SAME_DAY):
                reworded.append(quote)
            elif not self._repeats(day, quote.text):
                yield quote
        if fill:
            yield from (quote for quote in reworded if not self._repeats(day, quote.text))

    def _repeats(self, day: date, text: str) -> bool:
        lines = self._lines
        return (day, text) in lines or any(self._redundant(text, said) for _, said in lines)

    def _rewords(self, day: date, text: str, same_day: float) -> bool:
        return self._subject is not None and any(
            self._subject.likeness(text, said) >= (same_day if when == day else NEAR_DAYS)
            and not contradicts(text, said)
            for when, said in self._lines
            if abs((when - day).days) <= NEAR
        )
