"""Finds the days, months and years that an English article names.

`docs/integrators/dates.md` has the rules.

`expression_patterns.py` finds each expression and says what it means by itself. A new kind of date
expression is added there. `date_resolution.py` then puts it on the calendar, from its context,
and `certainty.py` says how far to trust the result.
"""

from dataclasses import dataclass, field
from datetime import date

from storysofar.engine.english.dates.certainty import chances
from storysofar.engine.english.dates.date_resolution import place_expressions
from storysofar.engine.english.dates.direction import Directions
from storysofar.engine.english.dates.expression_patterns import find_expressions
from storysofar.engine.english.dates.scannable_text import ScannableText

# The least chance at which a day is tagged, and at which it is sure.
LIKELY, SURE = 0.75, 0.9


@dataclass(frozen=True, slots=True)
class TaggedDate:
    """A stretch of text that names a day ("2024-03-26"), a month ("2024-03") or a year ("2024")."""

    start: int
    end: int
    text: str
    value: str
    # Whether the value is safe to print beside the words, and not only to count.
    sure: bool = field(default=True, compare=False, repr=False)


def tag(text: str, published: date) -> list[TaggedDate]:
    """The dates that an article's body names, in text order and not overlapping."""
    prose = ScannableText.fold(text)
    expressions = find_expressions(prose)
    directions = Directions(expressions, prose, published)
    placed = place_expressions(expressions, prose, published, directions)
    tagged = []
    for each, chance in zip(placed, chances(placed, prose, published, directions), strict=True):
        if chance >= LIKELY:
            start, end, value = each.expression.start, each.expression.end, each.period.isoformat()
            tagged.append(TaggedDate(start, end, text[start:end], value, chance >= SURE))
    return tagged
