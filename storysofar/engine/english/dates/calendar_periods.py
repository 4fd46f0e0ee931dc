"""Days, months and years, and arithmetic on them that gives None off the edge of the calendar."""

from dataclasses import dataclass
from datetime import date
from enum import Enum

DAYS_IN_WEEK = 7
MONTHS_IN_YEAR = 12


class PeriodUnit(Enum):
    """How precise a period is. The value is the length of its ISO 8601 form."""

    DAY = len("YYYY-MM-DD")
    MONTH = len("YYYY-MM")
    YEAR = len("YYYY")


@dataclass(frozen=True, slots=True)
class CalendarPeriod:
    """The day, month or year that starts on `first`."""

    first: date
    unit: PeriodUnit

    def isoformat(self) -> str:
        return self.first.isoformat()[: self.unit.value]


def period_of(year: int, month: int | None = None, day: int | None = None) -> CalendarPeriod | None:
    """The period with these parts, or None if there is no such thing (30 February, year 0)."""
    unit = PeriodUnit.YEAR if month is None else PeriodUnit.MONTH if day is None else PeriodUnit.DAY
    try:
        return CalendarPeriod(date(year, month or 1, day or 1), unit)
    except ValueError:
        return None


def shift(origin: date, amount: int, unit: PeriodUnit) -> CalendarPeriod | None:
    """The day, month or year that lies `amount` of them after the one holding `origin`."""
    match unit:
        case PeriodUnit.DAY:
            ordinal = origin.toordinal() + amount
            exists = 1 <= ordinal <= date.max.toordinal()
            return CalendarPeriod(date.fromordinal(ordinal), unit) if exists else None
        case PeriodUnit.MONTH:
            years, month = divmod(origin.month - 1 + amount, MONTHS_IN_YEAR)
            return period_of(origin.year + years, month + 1)
        case PeriodUnit.YEAR:
            return period_of(origin.year + amount)


def days_from(origin: date, period: CalendarPeriod) -> int:
    """Days from `origin` to `period`. Months are compared by their first days."""
    return (
        period.first - (origin if period.unit is PeriodUnit.DAY else origin.replace(day=1))
    ).days


def first_occurrence(
    month: int, day: int | None, origin: date, earliest: int
) -> CalendarPeriod | None:
    """The first such month or day that lies at least `earliest` days from `origin`."""
    for year in (origin.year - 1, origin.year, origin.year + 1):
        period = period_of(year, month, day)
        if period and days_from(origin, period) >= earliest:
            return period
    return None


def same_day_in(origin: date, amount: int, unit: PeriodUnit) -> CalendarPeriod | None:
    """The day that lies exactly `amount` days, months or years after `origin`."""
    period = shift(origin, amount, unit)
    if period is None or unit is PeriodUnit.DAY:
        return period
    month = origin.month if unit is PeriodUnit.YEAR else period.first.month
    return period_of(period.first.year, month, origin.day)
