"""Place a weekday, or a date with no year, near the day of publication."""

from datetime import date

from storysofar.engine.english.dates.calendar_periods import (
    DAYS_IN_WEEK,
    CalendarPeriod,
    PeriodUnit,
    days_from,
    first_occurrence,
    period_of,
    shift,
)
from storysofar.engine.english.dates.expression_types import CalendarDate, Weekday
from storysofar.engine.english.dates.tense import Tense

# A date with no year falls in the twelve months that start this many days from publication. News
# looks mostly back; even a future cue leaves room for "was due on 2 March".
_EARLIEST_BY_TENSE = {"past": -305, "unmarked": -270, "doubtful": -182, "future": -60}
_EARLIEST_BY_POINTER = {"last": -366, "next": 1}
# Eleven months: a weekday settles the year of any date nearer than this.
_WEEKDAY_REACH_DAYS = 335


def days_to_weekday(named: Weekday, tense: Tense, today: int, looks_back: bool) -> int:
    """`looks_back` says that a past event on tomorrow's weekday is six days old."""
    if named.weeks is not None:
        return named.weekday - today + named.weeks * DAYS_IN_WEEK
    ahead = (named.weekday - today) % DAYS_IN_WEEK
    if named.pointer == "last":
        return ahead - DAYS_IN_WEEK
    if named.pointer == "next":
        return ahead or DAYS_IN_WEEK
    if ahead == 1 and tense == "past" and looks_back:
        return ahead - DAYS_IN_WEEK
    # Otherwise tomorrow's name means tomorrow even in the past tense, because fresh copy is filed
    # for the next day's paper and across time zones.
    if ahead <= 1 or tense == "future":
        return ahead
    if named.pointer == "this" and tense != "past":
        return ahead
    return ahead - DAYS_IN_WEEK


def place_calendar_date(
    named: CalendarDate, tense: Tense, published: date
) -> CalendarPeriod | None:
    if period := _on_its_weekday(named, published):
        return period
    if named.pointer == "this":
        return period_of(published.year, named.month, named.day)
    earliest = _EARLIEST_BY_POINTER[named.pointer] if named.pointer else _EARLIEST_BY_TENSE[tense]
    return first_occurrence(named.month, named.day, published, earliest)


def place_day_of_month(day: int, tense: Tense, origin: date) -> CalendarPeriod | None:
    """The day in the month of `origin`, or in the month beside it if the tense demands."""
    months = 0
    if tense == "future" and day < origin.day:
        months = 1
    elif tense == "past" and day > origin.day + 1:
        months = -1
    month = shift(origin, months, PeriodUnit.MONTH)
    return month and period_of(month.first.year, month.first.month, day)


def _on_its_weekday(named: CalendarDate, published: date) -> CalendarPeriod | None:
    """A date falls on a given weekday in at most one of three years running."""
    for year in (published.year - 1, published.year, published.year + 1):
        period = period_of(year, named.month, named.day)
        if period and period.first.weekday() == named.weekday:
            # A weekday that fits only a year away is more likely a slip of the pen.
            return period if abs(days_from(published, period)) < _WEEKDAY_REACH_DAYS else None
    return None
