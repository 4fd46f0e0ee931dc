"""Place a weekday, or a date with no year, near the day of publication."""

from collections.abc import Callable, Iterable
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

# Given how many days back and ahead a date's two nearest readings lie, the log odds of ahead.
OddsOfAhead = Callable[[int, int], float]

# A date this near to publication is meant whatever the wording: "was due on 2 June".
NEAR_DAYS = 30
# A date falls in the twelve months that start this many days from publication.
_EARLIEST_BY_POINTER = {"last": -366, "next": 1}
# Eleven months: a weekday settles the year of any date nearer than this.
_WEEKDAY_REACH_DAYS = 335


def days_to_weekday(named: Weekday, today: int, odds_of_ahead: float) -> int:
    if named.weeks is not None:
        return named.weekday - today + named.weeks * DAYS_IN_WEEK
    ahead = (named.weekday - today) % DAYS_IN_WEEK
    if named.pointer == "next":
        return ahead or DAYS_IN_WEEK
    is_ahead = named.pointer != "last" and (not ahead or odds_of_ahead > 0)
    return ahead if is_ahead else ahead - DAYS_IN_WEEK


def place_calendar_date(
    named: CalendarDate, published: date, odds: OddsOfAhead
) -> CalendarPeriod | None:
    if period := _on_its_weekday(named, published):
        return period
    if named.pointer == "this":
        return period_of(published.year, named.month, named.day)
    if named.pointer:
        earliest = _EARLIEST_BY_POINTER[named.pointer]
        return first_occurrence(named.month, named.day, published, earliest)
    years = (period_of(published.year + step, named.month, named.day) for step in (-1, 0, 1))
    return _likelier(years, published, odds, NEAR_DAYS)


def place_day_of_month(day: int, origin: date, odds: OddsOfAhead) -> CalendarPeriod | None:
    """The day in the month of `origin`, or in the month beside it if the wording demands."""
    return _likelier(_in_months_round(day, origin), origin, odds, 1)


def _likelier(
    readings: Iterable[CalendarPeriod | None], origin: date, odds: OddsOfAhead, near: int
) -> CalendarPeriod | None:
    """The last reading before `origin` or the first after it. One within `near` days wins."""
    by_days = {days_from(origin, period): period for period in readings if period}
    if not by_days:
        return None
    back = max((days for days in by_days if days <= 0), default=None)
    ahead = min((days for days in by_days if days > 0), default=None)
    if back is None or ahead is None or min(-back, ahead) <= near:
        return by_days[min(by_days, key=abs)]
    return by_days[ahead if odds(-back, ahead) > 0 else back]


def _in_months_round(day: int, origin: date) -> Iterable[CalendarPeriod]:
    months = filter(None, (shift(origin, step, PeriodUnit.MONTH) for step in (0, -1, 1)))
    return filter(None, (period_of(month.first.year, month.first.month, day) for month in months))


def place_weekday_of_month(day: int, weekday: int, origin: date) -> CalendarPeriod | None:
    """The day that is this weekday, in the month of `origin` or one beside it."""
    days = _in_months_round(day, origin)
    return next((each for each in days if each.first.weekday() == weekday), None)


def _on_its_weekday(named: CalendarDate, published: date) -> CalendarPeriod | None:
    """A date falls on a given weekday in at most one of three years running."""
    for year in (published.year - 1, published.year, published.year + 1):
        period = period_of(year, named.month, named.day)
        if period and period.first.weekday() == named.weekday:
            # A weekday that fits only a year away is more likely a slip of the pen.
            return period if abs(days_from(published, period)) < _WEEKDAY_REACH_DAYS else None
    return None
