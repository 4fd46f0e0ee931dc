"""Timestamps as people and feeds write them. The offset that was written is kept."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import instant

# The longest real spelling, JavaScript's, has about 70 characters.
LONGEST_TIMESTAMP = 100
# As in POSIX: 69 is 1969 and 68 is 2068. It does not slide with the clock.
CENTURY_PIVOT = 69
EARLIEST_YEAR = 1000
# Epoch time 0, converted to a local time, is at most this many seconds from 1970.
WIDEST_OFFSET = 14 * 60 * 60

# Hours east of UTC: the names in RFC 822, and others that mean one thing in English-language news.
# Any other name, such as IST, keeps its day and time as written, with no offset.
_ZONES = {
    **{"UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8},
    **{"PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "BST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "MSK": 3, "SAST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10},
    **{"AEDT": 11, "NZST": 12, "NZDT": 13},
}
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6})")
_EPOCH = re.compile(r"(?P<seconds>\d{9,10}(?:\.\d+)?)|(?P<milliseconds>\d{12,13})(?:\.0|\d{3})?")
# The zeros of C, MySQL, Go, .NET, Excel, WordPress and SQL Server, and words to the same effect.
_PLACEHOLDER = re.compile(
    r"-?[01](?:\.0+)?\Z|0000-00-00|0001-01-01|1899-12-30|0?0[-/.]0?0[-/.]"
    r"|.* -0001 |(?:\w+, )?(?:0?1 Jan 1900|1900-01-01)[ T]00:00:00|(?i:none|null|nil|-+)\Z"
)
# A weekday in any language, Go's zone name after its offset, and a place such as Europe/Paris.
_REDUNDANT = re.compile(
    r"^[^\W\d]{2,12}\.?,? (?=\d\d? [A-Za-z]{3,9}\.? \d\d)"
    r"|(?<=[+-]\d{4}) (?:[A-Z]{2,5}|[+-]\d{2,4})(?: m=\S+)?\Z|\[[\w/+-]+\]\Z"
    r"| [A-Z][a-z]+/[A-Z][\w/]+\Z"
)
# Drupal's "06/11/2024 - 10:00", whose time would be taken for an offset.
_DASH_BEFORE_TIME = re.compile(r"(?<=\d{4}) [-–|] (?=\d\d?:\d\d)")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_UNAMBIGUOUS_ORDER = re.compile(
    r"(?<!\d)\d{4}[-/.]\d\d?[-/.]\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE
)
# dateutil reads "GMT+2" as POSIX does, two hours west; and it stumbles on "(Eastern Time)".
_ZONE_NOISE = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\([A-Za-z ]{6,}\)$")
# A time of day. A spreadsheet may put its own day zero in front.
_CLOCK = re.compile(
    r"(?:(?:1899-12-3[01]|1900-01-01)[T ]|0 days )?(?P<hour>\d\d?)"
    r"(?:(?:[:.h]|(?=\d\d\b))(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)?|(?= ?[ap]\.?m))"
    r"(?P<rest>(?:[ +-]|[apz]).{0,20})?",
    re.IGNORECASE,
)
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}


class AmbiguousDate(UnusableInput):
    """A date that may have its day or its month first."""


class PlaceholderDate(UnusableInput):
    """A value such as 0 or 0000-00-00, which programs write when they have no date."""


def parse_timestamp(value: object, day_first: bool | None = None) -> datetime:
    text = str(value).strip()
    if _PLACEHOLDER.match(text):
        raise _placeholder_error(text)
    try:
        moment = _parse(text, day_first) if len(text) <= LONGEST_TIMESTAMP else None
        offset = moment.utcoffset() if moment else None
    except UnusableInput:
        raise
    except (ValueError, ArithmeticError):
        moment = offset = None
    if not moment or moment.year < EARLIEST_YEAR or (offset and offset % timedelta(minutes=1)):
        raise UnusableInput(
            f"is not a date: {text[:60]!r}; write it as 2024-03-26 or 2024-03-26T09:00:00-04:00"
        )
    seconds = instant(moment)
    if seconds == -1 or (abs(seconds) <= WIDEST_OFFSET and seconds % (30 * 60) == 0):
        raise _placeholder_error(text)
    return moment


def at_time_of_day(day: date, value: object) -> datetime | None:
    """The day at a time such as "14:30" or "2.30pm", or None if the value is no time on it."""
    text = " ".join(str(value)[:LONGEST_TIMESTAMP].split())
    if clock := _CLOCK.fullmatch(_NAMED_TIMES.get(text.lower(), text)):
        hour, minute, second, rest = clock.groups("")
        text = f"{day} {hour:0>2}:{minute or '00'}{second}{rest}"
    with suppress(UnusableInput):
        if (moment := parse_timestamp(text)).date() == day:
            return moment
    return None


def _placeholder_error(text: str) -> PlaceholderDate:
    return PlaceholderDate(f"is {text[:60]!r}, which is how programs write no date")


def possible_orders(value: object) -> set[bool]:
    """The values of `day_first` that make a date like 26/03/2024 valid; empty if it is moot."""
    found = _NUMERIC.search(value, 0, LONGEST_TIMESTAMP) if isinstance(value, str) else None
    if not found or int(found[1]) == int(found[3]):
        return set()
    months = {True: int(found[3]), False: int(found[1])}
    return {day_first for day_first, month in months.items() if month <= 12}


def _parse(text: str, day_first: bool | None) -> datetime | None:
    if found := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{found[1]}T{found[2]}")
    if found := _EPOCH.fullmatch(text):
        seconds = float(found["seconds"] or int(found["milliseconds"]) / 1000)
        return datetime.fromtimestamp(seconds, UTC)
    if text.isdigit() and len(text) != len("20240326"):
        return None
    text = _year_first(_DASH_BEFORE_TIME.sub(" ", _REDUNDANT.sub("", text)), day_first)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _parse_with_dateutil(text) if _UNAMBIGUOUS_ORDER.search(text) else None


def _year_first(text: str, day_first: bool | None) -> str:
    """The text with any date like 26/03/2024 rewritten as 2024-03-26."""
    if not (found := _NUMERIC.search(text)):
        return text
    orders = possible_orders(text)
    if day_first is None and len(orders) > 1:
        raise AmbiguousDate(
            f"is ambiguous: {text!r} may have its day or its month first; write it as 2024-03-26"
        )
    if day_first is not None and orders == {not day_first}:
        raise UnusableInput(f"is {text!r}, whose {'day' if day_first else 'month'} is not first")
    if day_first is None:
        day_first = True in orders
    day, month = (found[1], found[3]) if day_first else (found[3], found[1])
    year = _full_year(int(found[4]))
    return f"{text[: found.start()]}{year}-{month:0>2}-{day:0>2}{text[found.end() :]}"


def _parse_with_dateutil(text: str) -> datetime | None:
    from dateutil import parser

    class FixedCentury(parser.parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified else _full_year(year)

    # dateutil fills what is missing from a default, so two defaults show whether anything is.
    read = parser.parser(FixedCentury()).parse
    first, second = (
        read(_ZONE_NOISE.sub(" ", text), default=default, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
    )
    return first if first == second else None


def _zone(name: str | None, seconds: int | None) -> timezone | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    return timezone(timedelta(hours=_ZONES[name])) if name in _ZONES else None


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year >= CENTURY_PIVOT else 2000)
