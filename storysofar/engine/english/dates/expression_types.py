"""What a date expression says by itself, before context places it on the calendar."""

from dataclasses import dataclass
from typing import Literal

from storysofar.engine.english.dates.calendar_periods import PeriodUnit

# The word that picks one Friday, or one May, out of many.
Direction = Literal["last", "this", "next"]
# What an offset counts from: publication ("yesterday") or the narrative ("the next day").
OffsetOrigin = Literal["publication", "narrative"]


@dataclass(frozen=True, slots=True)
class DateOffset:
    """So many days, months or years from an origin."""

    amount: int
    unit: PeriodUnit
    origin: OffsetOrigin


@dataclass(frozen=True, slots=True)
class CalendarDate:
    """A month or a day of one. The year may be a number, an offset ("of last year") or unsaid."""

    month: int
    day: int | None = None
    year: int | DateOffset | None = None
    weekday: int | None = None
    pointer: Direction | None = None


@dataclass(frozen=True, slots=True)
class Weekday:
    """A day of the week, Monday being 0. `weeks` is -1 in "Friday last week"."""

    weekday: int
    pointer: Direction | None = None
    weeks: int | None = None


@dataclass(frozen=True, slots=True)
class Year:
    year: int


@dataclass(frozen=True, slots=True)
class DayOfMonth:
    """A day whose month is unsaid: "on the 14th", "Tuesday the 4th"."""

    day: int
    weekday: int | None = None


@dataclass(frozen=True, slots=True)
class CountedFromDay:
    """A day that is so far from another: "a week from Friday", "a year ago today"."""

    start: Weekday | DateOffset
    amount: int
    unit: PeriodUnit


@dataclass(frozen=True, slots=True)
class PartOfPeriod:
    """Part of the day or month under discussion: "at 6:40 p.m.", "the end of the month"."""

    unit: PeriodUnit


Meaning = CalendarDate | Weekday | DateOffset | Year | DayOfMonth | CountedFromDay | PartOfPeriod


@dataclass(frozen=True, slots=True)
class DateExpression:
    start: int
    end: int
    meaning: Meaning | None  # None if it only hides words that would be misread by themselves
