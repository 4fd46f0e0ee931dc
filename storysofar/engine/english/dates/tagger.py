"""The tagger's steps, in order: fold the text, find expressions, place them on the calendar."""

from dataclasses import dataclass
from datetime import date

from storysofar.engine.english.dates.grammar import find_expressions
from storysofar.engine.english.dates.resolving import place_expressions
from storysofar.engine.english.dates.scannable_text import ScannableText


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of text that names a day ("2024-03-26"), a month ("2024-03") or a year ("2024")."""

    start: int
    end: int
    text: str
    value: str


def tag(text: str, published: date) -> list[Mention]:
    """Return the dates that an article's body names, in text order and not overlapping."""
    prose = ScannableText.fold(text)
    return [
        Mention(found.start, found.end, text[found.start : found.end], period.isoformat())
        for found, period in place_expressions(find_expressions(prose), prose, published)
    ]
