"""How likely it is that a placed day is the one meant, since a wrong day is worse than none.

The rules cannot tell "today" from nowadays, a speaker's "tonight" from the writer's, or this year's
"November 22" from one in some background. Fitted weights judge that, from the words round the
expression and from the article's other dates.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

from storysofar.engine.english.dates.calendar_periods import PeriodUnit, days_from
from storysofar.engine.english.dates.date_resolution import PlacedDate
from storysofar.engine.english.dates.direction import Directions
from storysofar.engine.english.dates.expression_types import (
    CalendarDate,
    DateExpression,
    DateOffset,
    DayOfMonth,
    PartOfPeriod,
    Weekday,
)
from storysofar.engine.english.dates.fitted_weights import Features, log_odds
from storysofar.engine.english.dates.scannable_text import ScannableText
from storysofar.engine.english.dates.vocabulary import INFAMOUS_DAYS

# Characters within which another date, or a picture's caption, bears on a day.
REACH = 400
# Beyond these log odds, a direction is no surer for being higher.
SUREST_MARGIN = 5

_REGISTER = {
    "reporting": (" said", " told "),
    "musing": (" we ", " our ", " you ", " i ", "?"),
    "present tense": (" is ", " are "),
    "past tense": (" was ", " were "),
    "last century": (" 19",),
}
_CAPTION = re.compile(r"(?:hide|toggle) caption|photos:")
_QUOTE_CLOSES = re.compile(r"""[^"`\n]{0,300}(?:[^\s(\[-]"|'')""")


def chances(
    placed: list[PlacedDate], prose: ScannableText, published: date, directions: Directions
) -> Iterator[float]:
    """For each date, the probability that it is right. Only days are doubted."""
    for features in certainty_features(placed, prose, published, directions):
        yield 1 / (1 + math.exp(-log_odds("certainty", features))) if features else 1.0


def certainty_features(
    placed: list[PlacedDate], prose: ScannableText, published: date, directions: Directions
) -> Iterator[Features]:
    """For each date, what its chance is judged by; nothing if it is not in doubt."""
    days = [each for each in placed if each.period.unit is PeriodUnit.DAY]
    named = Counter((each.period, _kind(each.expression, prose)) for each in days)
    repeats = Counter(each.period for each in days)
    weekdays = [each for each in days if isinstance(each.expression.meaning, Weekday)]
    first_weekday = _age(weekdays[0], published) if weekdays else "none"
    thousands = 1 + len(prose.lower) / 1000
    # Comment says "today" for nowadays, and a report seldom does.
    register = {
        name: math.log1p(sum(map(prose.lower.count, cues)) / thousands)
        for name, cues in _REGISTER.items()
    }
    has_captions = " caption" in prose.lower or "photos:" in prose.lower
    for index, each in enumerate(placed):
        expression, period = each.expression, each.period
        kind = _kind(expression, prose)
        if period.unit is not PeriodUnit.DAY or kind == "full date":
            yield {}
            continue
        start, end = expression.start, expression.end
        earlier = placed[index - 1] if index else None
        later = placed[index + 1] if index + 1 < len(placed) else None
        is_quoted = prose.is_quoted(start) or prose.precedes(_QUOTE_CLOSES, end)
        facts = {
            "": True,
            "age": _age(each, published),
            "quoted": is_quoted,
            "opening": prose.sentence_start(start) < REACH / 4,
            "history": each.in_history,
            "other year": bool(prose.years_in_sentence(start, end) - {period.first.year}),
            "suspect": _is_suspect(each),
            "caption": has_captions
            and bool(_CAPTION.search(prose.lower, max(start - REACH, 0), end + REACH)),
            "named otherwise": repeats[period] > named[period, kind],
            "named again": named[period, kind] > 1,
            f"first weekday, quoted {is_quoted}": first_weekday,
            "date before": _age(earlier, published) if _is_near(earlier, each) else "none",
            "date after": _age(later, published) if _is_near(later, each) else "none",
        }
        wording = directions.by_wording(expression) / SUREST_MARGIN
        direction = (period.first > published) - (period.first < published)
        amounts = register | {
            "worded otherwise": min(max(-wording * direction, 0), 1),
            "worded as past": min(max(-wording, 0), 1),
            "worded as future": min(max(wording, 0), 1),
            "distance": math.log1p(abs(days_from(published, period))) / 3,
            "depth": math.log1p(start / REACH),
            "length": math.log1p(len(prose.lower) / (10 * REACH)),
            "doubt": 1 - min(each.margin or SUREST_MARGIN, SUREST_MARGIN) / SUREST_MARGIN,
        }
        features = {f"{name}={value}": 1.0 for name, value in facts.items()} | amounts
        features |= directions.words_round(expression)
        # Each kind has its own weights, on top of those that all share.
        group = "today" if kind == "today" else "other"
        if each.in_history and kind in ("date", "anchored date", "step", "time"):
            kind = group = "history"
        yield {
            f"{group if ':' in name else kind} {name}": value for name, value in features.items()
        } | {f"any {name}": value for name, value in features.items() if ":" not in name}


def _kind(expression: DateExpression, prose: ScannableText) -> str:
    match expression.meaning:
        case CalendarDate(year=int()):
            return "full date"
        case CalendarDate(year=None, weekday=None) | DayOfMonth(weekday=None):
            return "date"
        case CalendarDate() | DayOfMonth():
            return "anchored date"
        case Weekday():
            return "weekday"
        case PartOfPeriod():
            return "time"
        case DateOffset(origin="narrative"):
            return "step"
    word = prose.lower[expression.start : expression.end]
    return word if word in ("today", "tonight") else "named day"


def _is_suspect(placed: PlacedDate) -> bool:
    """Whether it is not on the weekday given with it, or is a day that needs no year said."""
    match placed.expression.meaning:
        case CalendarDate(weekday=int(weekday)):
            return weekday != placed.period.first.weekday()
        case CalendarDate(month, int(day)):
            return (month, day) in INFAMOUS_DAYS
    return False


def _is_near(other: PlacedDate | None, placed: PlacedDate) -> bool:
    return other is not None and abs(other.expression.start - placed.expression.start) <= REACH


def _age(placed: PlacedDate | None, published: date) -> str:
    """How far from publication a date lies, in steps that grow with the distance."""
    if placed is None:
        return "none"
    if placed.period.first.year < published.year - (placed.period.unit is not PeriodUnit.YEAR):
        return "an earlier year"
    if placed.period.unit is not PeriodUnit.DAY:
        return placed.period.unit.name.lower()
    days = days_from(published, placed.period)
    step = next((each for each in (0, 1, 2, 4, 7, 45, 120, 240) if abs(days) <= each), 366)
    return f"{-step if days < 0 else step}"
