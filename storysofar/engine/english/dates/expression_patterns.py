"""Every form of date expression that is recognised, and the scan that finds them.

A form is a `_read_…` function under `@_form(pattern)`. It turns a match into one of the types in
`expression_types.py`, or returns nothing if `false_date_checks.py` says that it is no date.
Forms are tried only where `_OPENING` matches, in the order of this file, and the first that reads
wins. Patterns see lower-case ASCII, and must span a bounded number of words.

To add an expression, follow `docs/contributors/changing.md`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from storysofar.engine.english.dates import false_date_checks
from storysofar.engine.english.dates import vocabulary as words
from storysofar.engine.english.dates.calendar_periods import (
    DAYS_IN_WEEK,
    MONTHS_IN_YEAR,
    PeriodUnit,
)
from storysofar.engine.english.dates.expression_types import (
    CalendarDate,
    CountedFromDay,
    DateExpression,
    DateOffset,
    DayOfMonth,
    Meaning,
    OffsetOrigin,
    PartOfPeriod,
    Weekday,
    Year,
)
from storysofar.engine.english.dates.scannable_text import ScannableText

Match = re.Match[str]
ReadMatch = Callable[[Match, ScannableText], list[DateExpression]]


def _any_of(options: Iterable[str]) -> str:
    """A pattern for any of the words, grouped by first letter so that few are tried at a time."""
    rests = defaultdict(list)
    for option in options:
        rests[option[0]].append(option[1:])
    groups = (f"{first}(?:{'|'.join(each)})" for first, each in rests.items())
    return rf"(?:{'|'.join(groups)})\b"


# Spaces with at most one line break: wrapped copy has one, and a paragraph break has two.
_ = r"(?=\s)[ \t\r]*+\n?+[ \t]*+"
_PAD = rf"(?:{_})?+"
_COMMA = rf"(?:{_PAD},{_PAD}|{_})"
_APPOSITION = rf"(?:{_PAD}(?:[(\[]|-lrb-|--?){_PAD}|{_COMMA})"
# Not the head of "5,000", "5.2", "5:30" or "5%".
_WHOLE = r"\b(?![.,:]\d|\ ?%)"
_DAY = rf"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?{_WHOLE}"
_YEAR_DIGITS = r"(?:1\d|20)\d\d"
_ZONE = r"(?:gmt|utc|bst|cest|cet|[ecmp][sd]t|et|hrs|local\s+time)\b"
# In "19 January, 1815 GMT" the four digits are a time.
_YEAR = rf"{_YEAR_DIGITS}{_WHOLE}(?!\ ?{_ZONE})"
_ORDINAL = _any_of(word.replace("-", r"[-\s]") for word in words.ORDINALS)
_SMALL_COUNT = _any_of(word for word in words.SPELLED_DAYS if word in words.COUNTS)
_MONTH = rf"(?:{_any_of(words.FULL_MONTHS)}|{_any_of(words.SHORT_MONTHS)}(?:\ ?\.(?={_PAD}\d))?)"
_THROUGH = rf"(?:{_PAD}(?:--?|/|&){_PAD}|{_}(?:to|and|or|through|until|till){_})"
_PART_OF_DAY = _any_of(words.PARTS_OF_DAY)
_COUNT = rf"(?:\d{{1,3}}|{_any_of(words.COUNTS)})"
_SPAN = _any_of(f"{noun}s?" for noun in words.SPANS)
_FULL_WEEKDAY = _any_of(words.FULL_WEEKDAYS)

# Parts that several forms share.
_POINTER = rf"(?:(?:this{_}(?=past|coming))?(?P<pointer>{_any_of(words.POINTERS)}){_})?"
_NARRATIVE_STEP = rf"(?P<narrative>{_any_of(words.NARRATIVE_STEPS)})"
_WEEKDAY_FIRST = rf"""(?:
    (?P<weekday>{_any_of(words.WEEKDAYS)})\.? (?:{_}{_PART_OF_DAY})? {_APPOSITION} (?:the{_})?
)?"""
_BEFORE_A_DAY = rf"(?:the{_}|{_FULL_WEEKDAY}{_})?"
_MORE_DAYS = rf"""(?P<listed>(?:{_PAD},{_PAD}{_BEFORE_A_DAY}{_DAY}){{0,6}}) (?:{_PAD},(?={_}and))?
    {_THROUGH} {_BEFORE_A_DAY} (?P<last_day>{_DAY})"""
_YEAR_LAST = rf"""(?:
    (?:{_}of{_}|{_COMMA}) (?P<year>{_YEAR})
  | (?:{_}of{_}|{_COMMA}) (?:(?P<step>last|this|next)|that|the{_}{_NARRATIVE_STEP})
    {_} (?P<noun>year)\b (?!\ ?')
  | (?:{_}(?:of|in){_}|{_COMMA}) (?:(?:exactly|some){_})? (?P<years>{_COUNT}|the) {_}
    (?P<span>year|decade)s?{_} (?P<way>ago|back|hence|from{_}now|earlier|later|previously
        |before{_}last|after{_}next|(?:before|after)(?=\ ?[,.]))\b
)?"""

_NUMBER = re.compile(r"\d+[a-z]*")


_FORMS: list[tuple[re.Pattern[str], ReadMatch]] = []


def _form(*patterns: str) -> Callable[[ReadMatch], ReadMatch]:
    """Add forms to those that are tried, with the decorated function to read their matches."""

    def register(read: ReadMatch) -> ReadMatch:
        _FORMS.extend((re.compile(pattern, re.VERBOSE), read) for pattern in patterns)
        return read

    return register


def _whole(match: Match, meaning: Meaning | None) -> list[DateExpression]:
    return [DateExpression(match.start(), match.end(), meaning)]


def _step(parts: dict[str, str]) -> DateOffset:
    """Read "last month", "that night" or "the following year"."""
    unit, _size = words.SPANS[parts["noun"]]
    if parts.get("step"):
        return DateOffset(words.PUBLICATION_STEPS[parts["step"]], unit, "publication")
    return DateOffset(words.NARRATIVE_STEPS[parts["narrative"] or "same"], unit, "narrative")


def _counted(count: str, noun: str, way: str) -> DateOffset:
    """Read "three days ago", "a month later" or "the year before last"."""
    unit, size = words.SPANS[noun]
    first, last = way.split()[0], way.split()[-1]
    amount = int(count) if count.isdigit() else words.COUNTS.get(count, 1)
    amount += last in ("last", "next")
    sign = 1 if first in ("later", "after", "from", "hence", "on") else -1
    is_from_now = last in ("ago", "back", "hence", "now", "last", "next")
    origin: OffsetOrigin = "publication" if is_from_now else "narrative"
    return DateOffset(sign * amount * size, unit, origin)


def _without_count(match: Match, prose: ScannableText) -> Match:
    """The match without its year, if that is the count of "on May 20, 1500 people fled"."""
    if match["year"] and false_date_checks.is_count_after_date(match, prose):
        return match.re.match(prose.lower, match.start(), match.start("year")) or match
    return match


def _day_number(day: str) -> int:
    return words.SPELLED_DAYS.get("-".join(day.split())) or int(day.rstrip("stndrh"))


def _year(parts: dict[str, str]) -> int | DateOffset | None:
    if parts["year"]:
        return int(parts["year"])
    if parts["years"]:
        return _counted(parts["years"], parts["span"], parts["way"])
    return _step(parts) if parts["noun"] else None


def _calendar_date(parts: dict[str, str], day: int | None) -> CalendarDate:
    return CalendarDate(
        month=words.MONTHS[parts["month"].rstrip(" .")],
        day=day,
        year=_year(parts),
        weekday=words.WEEKDAYS.get(parts.get("weekday", "")),
        pointer=words.POINTERS.get(parts.get("pointer", "")),
    )


@_form(
    # "Friday, May 3, 2024", "May 3-5", "May 3, 4 and 5"
    rf"""{_POINTER}{_WEEKDAY_FIRST}
        (?P<month>{_MONTH}) (?:{_}the(?={_}\d+[a-z]))? (?:{_}|(?<=\.))
        (?P<day>{_DAY}|{_ORDINAL}|{_SMALL_COUNT}(?!-))
        (?:{_MORE_DAYS} (?!{_}(?:of{_})?{_MONTH}))?
        {_YEAR_LAST}""",
    # "Friday, 3rd of May last year", "3-5 May"
    rf"""{_POINTER}{_WEEKDAY_FIRST}
        (?P<day>{_DAY}|{_ORDINAL}(?={_}of))
        (?:{_MORE_DAYS})?
        (?:{_}of)?{_} (?P<month>{_MONTH}) (?!{_}{_DAY}{_COMMA}{_YEAR}) {_YEAR_LAST}""",
    # "26-Mar-2024"
    rf"(?P<day>{_DAY})-(?P<month>{_MONTH})-(?P<year>{_YEAR})",
)
def _read_days(match: Match, prose: ScannableText) -> list[DateExpression]:
    """Read one day, or a list of days or the two ends of a range within a month."""
    match = _without_count(match, prose)
    if not false_date_checks.is_day_of_month(match, prose):
        return []
    if false_date_checks.is_in_a_name(match, prose):
        return _whole(match, None)
    parts = match.groupdict()
    day = _day_number(parts["day"])
    first = _calendar_date(parts, day)
    if not parts.get("last_day"):
        return _whole(match, first)
    opening = DateExpression(match.start(), match.end("day"), first)
    found, days = [opening], [day]
    for number in _NUMBER.finditer(prose.lower, match.start("listed"), match.end("last_day")):
        days.append(later := _day_number(number[0]))
        weekday = None if first.weekday is None else (first.weekday + later - day) % DAYS_IN_WEEK
        found.append(DateExpression(*number.span(), replace(first, day=later, weekday=weekday)))
    if days == sorted(set(days)) and false_date_checks.is_range(match, prose):
        return [*found[:-1], replace(found[-1], end=match.end())]
    # No range, so only the number beside the month can be a day. If that is the second, the scan
    # comes to it next.
    return [opening] if match.start("month") < match.start("day") else []


# "last May", "May of 2024"
@_form(rf"{_POINTER}(?P<month>{_MONTH})(?:\.(?={_}{_YEAR}))?{_YEAR_LAST}")
def _read_month(match: Match, prose: ScannableText) -> list[DateExpression]:
    if not false_date_checks.is_month(match := _without_count(match, prose), prose):
        return []
    return _whole(match, _calendar_date(match.groupdict(), None))


@_form(
    # "Christmas Eve 1979"
    rf"""(?P<name>christmas(?:{_}(?:eve|day|night)|(?={_}{_YEAR}))
        | boxing{_}day | new{_}year\ ?'s{_}(?:eve|day))\b {_YEAR_LAST}""",
)
def _read_holiday(match: Match, _prose: ScannableText) -> list[DateExpression]:
    month, day = words.HOLIDAYS[" ".join(match["name"].replace(" '", "'").split())]
    return _whole(match, CalendarDate(month, day, _year(match.groupdict())))


# "2024-03-26"
@_form(rf"(?P<year>{_YEAR_DIGITS})([-/.])(?P<month>\d\d)\2(?P<day>\d\d)(?!-?\d)")
def _read_year_first(match: Match, prose: ScannableText) -> list[DateExpression]:
    return _read_digits(match, prose, int(match["month"]), int(match["day"]))


# "26/03/2024", "03/26/2024"
@_form(rf"(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2(?P<year>{_YEAR})(?![-/]\d)")
def _read_numeric(match: Match, prose: ScannableText) -> list[DateExpression]:
    numbers = _month_and_day(match)
    return _read_digits(match, prose, *numbers) if numbers else []


def _month_and_day(match: Match) -> tuple[int, int] | None:
    """From two numbers in either order. A date such as 03/04 is ambiguous, and gives None."""
    month, day = sorted((int(match["first"]), int(match["second"])))
    return None if month != day <= MONTHS_IN_YEAR else (month, day)


def _read_digits(match: Match, prose: ScannableText, month: int, day: int) -> list[DateExpression]:
    if not month or not day or false_date_checks.is_inside_code(match, prose):
        return []
    return _whole(match, CalendarDate(month, day, int(match["year"])))


@_form(
    # "Monday (7/15)"
    rf"""{_POINTER} (?P<weekday>{_FULL_WEEKDAY}) (?:{_}{_PART_OF_DAY})? {_APPOSITION}
        (?P<first>\d\d?)/(?P<second>\d\d?) (?:/\d\d)? \b(?!/|{_}of\b)""",
)
def _read_weekday_and_digits(match: Match, _prose: ScannableText) -> list[DateExpression]:
    numbers, weekday = _month_and_day(match), words.WEEKDAYS[match["weekday"]]
    return _whole(match, CalendarDate(*numbers, weekday=weekday) if numbers else None)


@_form(
    # "Tuesday the 4th", "Monday (3rd)"
    rf"""{_POINTER} (?P<weekday>{_FULL_WEEKDAY}) (?:{_}{_PART_OF_DAY})? {_APPOSITION}
        (?:the{_})? (?=\d\d?[a-z]|[a-z]) (?P<day>{_DAY}|(?<=the\s){_ORDINAL})""",
)
def _read_weekday_and_day(match: Match, prose: ScannableText) -> list[DateExpression]:
    if not false_date_checks.ends_date(match, prose):
        return []
    return _whole(match, DayOfMonth(_day_number(match["day"]), words.WEEKDAYS[match["weekday"]]))


@_form(
    # "a week from Friday", "a year ago today"
    rf"""(?P<count>{_COUNT}){_}(?P<noun>day|week|fortnight|month|year|decade)s?{_}
        (?P<way>ago|from|(?<=week\s)on
        |(?<=weeks\s)on|(?<=week\s)(?=last|next|to))
        (?:{_}on)? {_PAD} {_POINTER} (?P<start>{_FULL_WEEKDAY}|{_any_of(words.NAMED_DAYS)}
        |(?<=last\s)night|(?<=this\s){_PART_OF_DAY})
        (?!\ ?'s|{_APPOSITION}(?:the{_})?(?:{_DAY}|{_MONTH}{_}\d))""",
    # "Tuesday two weeks ago"
    rf"""{_POINTER} (?P<start>{_FULL_WEEKDAY}|{_any_of(words.NAMED_DAYS)}) (?:{_}{_PART_OF_DAY})?
        {_} (?P<count>{_COUNT}){_}(?P<noun>week|fortnight|month|year|decade)s?{_}(?P<way>ago)\b""",
)
def _read_counted_from_day(match: Match, prose: ScannableText) -> list[DateExpression]:
    way, start = match["way"] or "from", match["start"]
    if way != "ago" and false_date_checks.is_length_of_time(match, prose):
        return []
    offset = _counted(match["count"], match["noun"], way)
    is_weekday = start in words.FULL_WEEKDAYS
    # "A week ago Monday" is counted from either Monday, as the writer pleases.
    is_unclear = is_weekday and (way == "ago" or match["pointer"] in ("last", "past"))
    if is_unclear or false_date_checks.is_vague(match, prose):
        return _whole(match, None)
    days = words.NAMED_DAYS.get(start, -(start == "night"))
    day = (
        Weekday(words.WEEKDAYS[start], "next")
        if is_weekday
        else DateOffset(days, PeriodUnit.DAY, "publication")
    )
    return _whole(match, CountedFromDay(day, offset.amount, offset.unit))


@_form(
    # "next Friday night", "Friday last week"
    rf"""{_POINTER} (?P<weekday>{_FULL_WEEKDAY}) (?:{_}{_PART_OF_DAY})?
        (?:(?:{_}of)?{_}(?P<step>last|this|next){_}week\b)?""",
    # "last week on Monday"
    rf"""(?P<step>last|this|next){_}week{_COMMA}on{_}
        {_POINTER} (?P<weekday>{_FULL_WEEKDAY}) (?!{_COMMA}(?:{_DAY}|{_MONTH}))""",
)
def _read_weekday(match: Match, prose: ScannableText) -> list[DateExpression]:
    if not false_date_checks.is_weekday(match, prose):
        return []
    pointer = words.POINTERS.get(match["pointer"])
    weeks = words.PUBLICATION_STEPS.get(match["step"])
    return _whole(match, Weekday(words.WEEKDAYS[match["weekday"]], pointer, weeks))


@_form(
    # "tomorrow morning", "the day before yesterday"
    rf"""(?:(?P<further>the{_}day{_}(?:before(?={_}yest)|after(?={_}tom))){_})?
        (?P<name>{_any_of(words.NAMED_DAYS)}) (?:{_}{_PART_OF_DAY})?""",
)
def _read_named_day(match: Match, prose: ScannableText) -> list[DateExpression]:
    if not false_date_checks.is_named_day(match, prose):
        return []
    days = words.NAMED_DAYS[match["name"]] * (2 if match["further"] else 1)
    return _whole(match, DateOffset(days, PeriodUnit.DAY, "publication"))


@_form(
    # "three days ago", "a month later"
    rf"""(?P<count>{_COUNT}|the(?={_}day|{_}year{_}\w+{_}(?:last|next))){_}
        (?P<noun>day|week|month|year|(?<=\s)decade(?=s?{_}\w+,?{_}on{_}))s?{_}
        (?P<way>ago|later|earlier|from{_}now(?=,?{_}on{_})|(?:before{_}last|after{_}next)(?!{_}{_SPAN})
        |(?:before|after)(?=\ ?[,.]))\b (?!{_}than\b)""",
)
def _read_counted(match: Match, prose: ScannableText) -> list[DateExpression]:
    # "Two weeks ago" is seldom fourteen days.
    if match["noun"] == "week" or false_date_checks.is_vague(match, prose):
        return []
    return _whole(match, _counted(match["count"], match["noun"], match["way"]))


@_form(
    # "last month", "this evening"
    rf"""(?P<step>last|this|next){_}
        (?P<noun>month|year|(?<!next\s)night|(?<=this\s){_PART_OF_DAY})\b""",
    # "the following day", "that year"
    rf"""(?:(?:the|that){_}(?:very{_})?{_NARRATIVE_STEP}|that){_}
        (?P<noun>day|month|year|{_PART_OF_DAY})\b (?!-|{_}(?:as|that|of|last)\b)""",
)
def _read_step(match: Match, prose: ScannableText) -> list[DateExpression]:
    return (
        _whole(match, _step(match.groupdict())) if false_date_checks.is_step(match, prose) else []
    )


@_form(
    # "6:40 p.m.", "16:08 UTC"
    rf"""\d\d?(?:[:.]\d\d)?{_PAD}[ap](?:m\b|\.m\b\.?)
        | \d\d?[:.]?\d\d{_}(?:{_ZONE}|[cp]t\b)""",
)
def _read_clock(match: Match, prose: ScannableText) -> list[DateExpression]:
    return (
        _whole(match, PartOfPeriod(PeriodUnit.DAY))
        if false_date_checks.is_moment(match, prose)
        else []
    )


# "1987"
@_form(rf"(?P<year>{_YEAR})")
def _read_year(match: Match, prose: ScannableText) -> list[DateExpression]:
    return (
        _whole(match, Year(int(match["year"]))) if false_date_checks.is_year(match, prose) else []
    )


# "14th", "28th of that month"
@_form(rf"(?=\d\d?[a-z])(?P<day>{_DAY})(?:{_}of{_}(?:the|that|this){_}month\b)?")
def _read_day_alone(match: Match, prose: ScannableText) -> list[DateExpression]:
    if not false_date_checks.is_day_alone(match, prose):
        return []
    return _whole(match, DayOfMonth(_day_number(match["day"])))


# "the month", as in "the end of the month"
@_form(rf"the{_}(?P<noun>day|month)\b(?!-)")
def _read_the_period(match: Match, prose: ScannableText) -> list[DateExpression]:
    unit, _size = words.SPANS[match["noun"]]
    return (
        _whole(match, PartOfPeriod(unit))
        if false_date_checks.is_current_period(match, prose)
        else []
    )


_NAMES = _any_of([*words.MONTHS, *words.WEEKDAYS, *words.NAMED_DAYS, *words.PUBLICATION_STEPS])
# Numbers and these words are common, so the scan peeks at what follows before it stops for them.
_DIGITS = rf"""[012]\d{{3}}\b
    | \d{{1,3}} (?=[a-z]|[.:]\d|\ ?,\ \d|{_THROUGH}|{_}(?:of\b|[ap]\.?m\b|{_MONTH}|{_SPAN}))"""
_PHRASES = rf"""(?:{_any_of(["the", "that", *words.COUNTS])}|{_ORDINAL})
    (?={_}(?:{_any_of(["of", "very", *words.NARRATIVE_STEPS])}|{_SPAN}))"""
# Matches the first word of every form.
_OPENING = re.compile(
    rf"\b(?=\w)(?: {_DIGITS} | {_NAMES} | {_PHRASES} | christmas | boxing | new{_}year )",
    re.VERBOSE | re.ASCII,
)


def find_expressions(prose: ScannableText) -> list[DateExpression]:
    """Every date expression in the text, in order and not overlapping."""
    found: list[DateExpression] = []
    for opening in _OPENING.finditer(prose.lower):
        if not found or opening.start() >= found[-1].end:
            found += _read_at(opening.start(), prose)
    return [each for each in found if each.meaning]


def _read_at(start: int, prose: ScannableText) -> list[DateExpression]:
    for pattern, read in _FORMS:
        if (match := pattern.match(prose.lower, start)) and (expressions := read(match, prose)):
            return expressions
    return []
