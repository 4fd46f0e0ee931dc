"""Finds the days, months and years that an English article names.

`docs/integrators/dates.md` has the rules.

`expression_patterns.py` finds each expression and says what it means by itself. A new kind of date
expression is added there. `date_resolution.py` then puts it on the calendar, from its context.
"""

from dataclasses import dataclass
from datetime import date

from storysofar.engine.english.dates.date_resolution import place_expressions
from storysofar.engine.english.dates.expression_patterns import find_expressions
from storysofar.engine.english.dates.scannable_text import ScannableText


@dataclass(frozen=True, slots=True)
class TaggedDate:
    """A stretch of text that names a day ("2024-03-26"), a month ("2024-03") or a year ("2024")."""

    start: int
    end: int
    text: str
    value: str


def tag(text: str, published: date) -> list[TaggedDate]:
    """The dates that an article's body names, in text order and not overlapping."""
    prose = ScannableText.fold(text)
    return [
        TaggedDate(found.start, found.end, text[found.start : found.end], period.isoformat())
        for found, period in place_expressions(find_expressions(prose), prose, published)
    ]
