"""Puts an article's date expressions on the calendar, in the order that they appear.

In news, most are counted from the day of publication. In a history, which is a text that mostly
tells of earlier years, they are counted from the dates named before them.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from storysofar.engine.english.dates import nearest_date
from storysofar.engine.english.dates.calendar_periods import (
    DAYS_IN_WEEK,
    CalendarPeriod,
    PeriodUnit,
    days_from,
    first_occurrence,
    period_of,
    same_day_in,
    shift,
)
from storysofar.engine.english.dates.direction import Directions
from storysofar.engine.english.dates.expression_types import (
    CalendarDate,
    CountedFromDay,
    DateExpression,
    DateOffset,
    DayOfMonth,
    PartOfPeriod,
    Weekday,
    Year,
)
from storysofar.engine.english.dates.scannable_text import LINE_START, ScannableText
from storysofar.engine.english.dates.vocabulary import INFAMOUS_DAYS

# A history has at least this many old dates, and this many for each sign of the present.
_HISTORY_RATIO = 4
# Characters in the first two sentences or so, where a news story says when it happened.
_LEAD_LENGTH = 400
# Told in order, a history seldom steps further back than this without giving the year again.
_FLASHBACK_DAYS = 155
# In news, a date this close to publication is never taken for background.
_RECENT_DAYS = 90
# In news, a date carries over about two sentences' worth of characters.
_CARRY_REACH = 300
# A history has come back from a digression only if it goes on this near the next date it states.
_RETURN_DAYS = 365
# A story whose first weekday is at least this old was not filed against a deadline.
_STALE_DAYS = 2
# With wording of these log odds of ahead, a date is never background.
_LOOKS_AHEAD = 1

_RANGE_LINK = re.compile(r"\s*(?:--?|/|to|and|or|through|until)\s*")
# What may stand between the start of a sentence and its year: "But by the end of 1942".
_OPENING_WORDS = re.compile(
    r"\W*(?:(?:back|but|then|in|during|by|throughout|early|late|mid|the|of|end|start|beginning"
    r"|spring|summer|autumn|fall|winter)\W+)*"
)
# Words that bring a date up in passing. "On the 4th of July" is no such case.
_ASIDE = re.compile(r"\b(?:since|(?<!\bon\s)the|a|an|its|his|her|their|until)\s+\Z")
# "The July 7 bombings" keep that name for years, so this long after the day the year is a guess.
_EVENT_NAME_DAYS = 182
_BEFORE_EVENT_NAME = re.compile(r"\bthe\s+\Z")
_BEFORE_PAST_EVENT = re.compile(
    r"\b(?:since|(?:killed|died)\s+in|(?:victims|anniversary)\s+of)\s+the\s+\Z"
)
_DATES_AN_EVENT = re.compile(r"\b(?:on|by|until|for|through|due|begins|starts|opens)\s+\Z")
_PAST_VERB = re.compile(r"\s+(?:[a-z]+ed|said|told|won|lost|took|made|met|left)\b")
_LEADS_TO_DAY = re.compile(r"\s*,?\s+(?:on|in)\s+")
_AFTER_EVENT_NAME = re.compile(r"\s+[a-z]{4}")


@dataclass(frozen=True, slots=True)
class PlacedDate:
    expression: DateExpression
    period: CalendarPeriod
    margin: float | None  # the log odds by which it beat its other reading, if it had one
    in_history: bool


def place_expressions(
    expressions: list[DateExpression], prose: ScannableText, published: date, directions: Directions
) -> list[PlacedDate]:
    """Each expression that can be placed, with the period it names."""
    expressions = _share_range_years(_drop_dated_parts(expressions, prose), prose)
    expressions = _fill_in_years(expressions, prose)
    placer = _DateResolver(prose, published, _is_history(expressions, prose, published), directions)
    return list(filter(None, map(placer.place, expressions, _next_stated(expressions))))


def _drop_dated_parts(
    expressions: list[DateExpression], prose: ScannableText
) -> list[DateExpression]:
    """Drop the time of "at 6 p.m. on Monday", which would only name the same day twice."""
    dates = [found.start for found in expressions if not isinstance(found.meaning, PartOfPeriod)]

    def is_dated(part: DateExpression) -> bool:
        first = bisect_left(dates, prose.sentence_start(part.start))
        return first < len(dates) and dates[first] < prose.sentence_end(part.end)

    return [
        found
        for found in expressions
        if found.meaning != PartOfPeriod(PeriodUnit.DAY) or not is_dated(found)
    ]


def _next_stated(expressions: list[DateExpression]) -> list[CalendarPeriod | None]:
    """For each expression, the first month or day from there on that comes with its year."""
    stated: list[CalendarPeriod | None] = []
    upcoming = None
    for expression in reversed(expressions):
        match expression.meaning:
            case CalendarDate(month, day, int(year)):
                upcoming = period_of(year, month, day)
        stated.append(upcoming)
    return stated[::-1]


def _share_range_years(
    expressions: list[DateExpression], prose: ScannableText
) -> list[DateExpression]:
    """Give the year of "from 3 December to 5 January 1942" to the start of the range as well."""
    shared = expressions[-1:]
    for expression in reversed(expressions[:-1]):
        later = shared[-1]
        match expression.meaning, later.meaning:
            case CalendarDate(year=None) as start, CalendarDate(year=int(year)) as end if (
                _RANGE_LINK.fullmatch(prose.lower, expression.end, later.start)
            ):
                wraps = start.month > end.month
                shared.append(replace(expression, meaning=replace(start, year=year - wraps)))
            case _:
                shared.append(expression)
    return shared[::-1]


def _names_an_event(expression: DateExpression, prose: ScannableText) -> bool:
    """Whether a day with no year is part of an event's name: "the July 7 bombings"."""
    match expression.meaning:
        case CalendarDate(day=int(), year=None, weekday=None):
            follows_the = prose.follows(_BEFORE_EVENT_NAME, expression.start)
            return follows_the and prose.precedes(_AFTER_EVENT_NAME, expression.end)
    return False


def _fill_in_years(expressions: list[DateExpression], prose: ScannableText) -> list[DateExpression]:
    """Give a day with no year the year that the text states for the same day elsewhere.

    That must be earlier in its own sentence, unless the day is part of an event's name.
    """
    stated = {
        (named.month, named.day): (named.year, each.start)
        for each in expressions
        if isinstance(named := each.meaning, CalendarDate) and isinstance(named.year, int)
    }

    def dated(each: DateExpression) -> DateExpression:
        match each.meaning:
            case CalendarDate(month, int(day), None, None) as named if (month, day) in stated:
                year, place = stated[month, day]
                in_same_sentence = prose.sentence_start(each.start) <= place < each.start
                if in_same_sentence or _names_an_event(each, prose):
                    return replace(each, meaning=replace(named, year=year))
        return each

    return list(map(dated, expressions))


def _is_history(expressions: list[DateExpression], prose: ScannableText, published: date) -> bool:
    """Whether the text as a whole tells of years gone by, and not of this week."""
    old = present = 0
    for expression in expressions:
        in_lead = not old and expression.start < _LEAD_LENGTH
        match expression.meaning:
            case CalendarDate(year=int(year)) if year < published.year:
                old += 1
            case Year(year) if year < published.year:
                # Only a heading counts: news names old years in passing all the time.
                old += prose.follows(LINE_START, expression.start)
            case Weekday() | DateOffset(origin="publication") | CalendarDate() if in_lead:
                # It opens in the present, so it is news, however much background follows.
                return False
            case Weekday() | DateOffset(origin="publication"):
                present += not prose.is_quoted(expression.start)
    return old >= _HISTORY_RATIO * max(present, 1)


def _opens_sentence(expression: DateExpression, prose: ScannableText) -> bool:
    start = prose.sentence_start(expression.start)
    return bool(_OPENING_WORDS.fullmatch(prose.lower, start, expression.start))


class _DateResolver:
    """Places one article's expressions in turn, remembering the dates that came before.

    "That year" and "a day later" count from the latest date named. A missing year comes from the
    scene: the last date that the narrative moved to, which is never one named in passing. The
    former scene is kept in case the present one proves a digression.
    """

    def __init__(
        self, prose: ScannableText, published: date, is_history: bool, directions: Directions
    ) -> None:
        self._prose = prose
        self._directions = directions
        self._published = published
        self._is_history = is_history
        self._scene: PlacedDate | None = None
        self._former_scene: PlacedDate | None = None
        self._latest: PlacedDate | None = None
        self._first_weekday: CalendarPeriod | None = None
        self._margin: float | None = None

    def place(
        self, expression: DateExpression, upcoming: CalendarPeriod | None
    ) -> PlacedDate | None:
        """Place an expression. `upcoming` is the next date that the text gives with its year."""
        self._margin = None
        if not (period := self._place(expression, upcoming)):
            return None
        placed = PlacedDate(expression, period, self._margin, self._is_history)
        if not isinstance(expression.meaning, PartOfPeriod):
            self._latest = placed
            if isinstance(expression.meaning, Weekday):
                self._first_weekday = self._first_weekday or period
            if self._sets_scene(expression, period):
                self._former_scene, self._scene = self._scene, self._latest
        return placed

    def _place(
        self, expression: DateExpression, upcoming: CalendarPeriod | None
    ) -> CalendarPeriod | None:
        match expression.meaning:
            case Year(year):
                return period_of(year)
            case Weekday() | DateOffset(origin="publication") if (
                self._is_history and self._prose.is_quoted(expression.start)
            ):
                return None  # In a history, a quoted "today" is the speaker's and not the writer's.
            case DateOffset() as offset:
                return self._place_offset(offset, expression)
            case Weekday() as named:
                return self._place_weekday(named, expression)
            case CountedFromDay(start, amount, unit):
                first = self._place(replace(expression, meaning=start), upcoming)
                return first and same_day_in(first.first, amount, unit)
            case DayOfMonth(day, int(weekday)):
                scene = self._scene if self._is_history else None
                origin = scene.period.first if scene else self._published
                return nearest_date.place_weekday_of_month(day, weekday, origin)
            case DayOfMonth(day):
                return self._place_day_of_month(day, expression)
            case PartOfPeriod(unit):
                return self._place_part(unit, expression)
            case CalendarDate(month, day, int(year)):
                return period_of(year, month, day)
            case CalendarDate(month, day, DateOffset() as offset):
                year_named = self._place_offset(offset, expression)
                return year_named and period_of(year_named.first.year, month, day)
            case CalendarDate(month, day, pointer=None) if said := self._year_before(expression):
                return period_of(said, month, day)
            case CalendarDate(weekday=None, pointer=None) if self._is_infamous(expression):
                return None
            case CalendarDate(pointer=None) as named if self._is_history and self._scene:
                return self._place_in_history(named, expression, self._scene, upcoming)
            case CalendarDate() as named if _names_an_event(expression, self._prose):
                return self._place_event_name(named, expression)
            case CalendarDate() as named:
                return self._place_in_news(named, expression)
        return None

    def _year_before(self, expression: DateExpression) -> int | None:
        """The year that leads straight up to a date: "two years ago, on May 20"."""
        if not (latest := self._latest) or latest.period.unit is not PeriodUnit.YEAR:
            return None
        leads = _LEADS_TO_DAY.fullmatch(self._prose.lower, latest.expression.end, expression.start)
        # A wire puts the day before its verb: "Vask, jailed last year, on May 20 won an appeal".
        is_the_verbs = self._prose.precedes(_PAST_VERB, expression.end)
        is_counted = isinstance(latest.expression.meaning, DateOffset)
        return latest.period.first.year if leads and is_counted and not is_the_verbs else None

    def _is_infamous(self, expression: DateExpression) -> bool:
        """Whether it may be the "Sept. 11" of an earlier year, which needs no year said."""
        match expression.meaning:
            case CalendarDate(month, int(day)) if (month, day) in INFAMOUS_DAYS:
                is_event = not self._prose.follows(_DATES_AN_EVENT, expression.start)
                return is_event and INFAMOUS_DAYS[month, day] < self._published.year
        return False

    def _place_event_name(
        self, named: CalendarDate, expression: DateExpression
    ) -> CalendarPeriod | None:
        period = self._place_in_news(named, expression)
        days = days_from(self._published, period) if period else 0
        is_past_event = self._prose.follows(_BEFORE_PAST_EVENT, expression.start)
        years = self._prose.years_in_sentence(expression.start, expression.end)
        has_other_year = period and years and period.first.year not in years
        is_guess = days < -_EVENT_NAME_DAYS or (is_past_event and days > 0) or has_other_year
        return None if is_guess else period

    def _place_offset(
        self, offset: DateOffset, expression: DateExpression
    ) -> CalendarPeriod | None:
        if offset.origin == "publication":
            return shift(self._published, offset.amount, offset.unit)
        scene = self._within_reach(self._latest, expression)
        # "The next day" cannot be counted from a month.
        if scene is None or scene.period.unit.value < offset.unit.value:
            return None
        return shift(scene.period.first, offset.amount, offset.unit)

    def _place_weekday(self, named: Weekday, expression: DateExpression) -> CalendarPeriod | None:
        odds = self._directions.of_weekday(named, expression)
        first = self._first_weekday
        # Tomorrow's name in the past tense means tomorrow only in copy for the next day's paper.
        if first and days_from(self._published, first) <= -_STALE_DAYS:
            is_tomorrow = named.weekday == (self._published.weekday() + 1) % DAYS_IN_WEEK
            odds = min(odds, self._directions.by_wording(expression)) if is_tomorrow else odds
        self._margin = abs(odds)
        days = nearest_date.days_to_weekday(named, self._published.weekday(), odds)
        return shift(self._published, days, PeriodUnit.DAY)

    def _odds_of_ahead(self, expression: DateExpression, back: int, ahead: int) -> float:
        odds = self._directions.of_date(expression, back, ahead)
        self._margin = abs(odds)
        return odds

    def _place_day_of_month(self, day: int, expression: DateExpression) -> CalendarPeriod | None:
        """Use the month last named. In news that has named none, go by the day of publication."""
        latest = self._within_reach(self._latest, expression)
        if latest and latest.period.unit is PeriodUnit.YEAR:
            return None
        if latest and not isinstance(latest.expression.meaning, Weekday | DateOffset):
            return period_of(latest.period.first.year, latest.period.first.month, day)
        origin = latest.period.first if latest and self._is_history else self._published
        return nearest_date.place_day_of_month(
            day, origin, partial(self._odds_of_ahead, expression)
        )

    def _place_part(self, unit: PeriodUnit, expression: DateExpression) -> CalendarPeriod | None:
        """Use the day or month last named. In news that has named none, use the current one."""
        latest = self._place_offset(DateOffset(0, unit, "narrative"), expression)
        if self._is_history:
            return latest
        looks_ahead = unit is PeriodUnit.MONTH and self._directions.by_wording(expression) > 0
        if looks_ahead or self._latest is None:
            return shift(self._published, 0, unit)
        # News returns from background to this week's events without saying so.
        if (
            latest
            and unit is PeriodUnit.DAY
            and abs(days_from(self._published, latest)) > DAYS_IN_WEEK
        ):
            return None
        return latest

    def _place_in_history(
        self,
        named: CalendarDate,
        expression: DateExpression,
        scene: PlacedDate,
        upcoming: CalendarPeriod | None,
    ) -> CalendarPeriod | None:
        """Go on from the scene, unless the next stated date shows that it was a digression."""
        latest = self._latest or scene
        in_passing = self._prose.follows(_ASIDE, latest.expression.start)
        if self._share_sentence(latest, expression) and not in_passing:
            return _place_in_scene(named, latest.period)
        onward = _place_in_scene(named, scene.period)
        if onward is None or upcoming is None or _leads_to(onward, upcoming):
            return onward
        for other in (self._former_scene, latest):
            rival = other and _place_in_scene(named, other.period)
            if rival and _leads_to(rival, upcoming):
                return rival
        return onward

    def _place_in_news(
        self, named: CalendarDate, expression: DateExpression
    ) -> CalendarPeriod | None:
        odds = partial(self._odds_of_ahead, expression)
        as_news = nearest_date.place_calendar_date(named, self._published, odds)
        scene = self._within_reach(self._scene, expression)
        if scene is None or named.pointer:
            return as_news
        as_background = _place_in_scene(named, scene.period)
        if as_news is None:
            return as_background
        if as_background is None or self._directions.by_wording(expression) > _LOOKS_AHEAD:
            return as_news
        continues = self._continues(scene, expression, as_background, as_news)
        return as_background if continues else as_news

    def _continues(
        self,
        scene: PlacedDate,
        expression: DateExpression,
        as_background: CalendarPeriod,
        as_news: CalendarPeriod,
    ) -> bool:
        """Whether, in a news article, a date with no year belongs to the background before it."""
        if scene.period.first.year >= self._published.year:
            return False
        if self._prose.follows(_ASIDE, expression.start):
            return False
        if scene.period.unit is PeriodUnit.YEAR:
            opens = _opens_sentence(scene.expression, self._prose)
            return opens and self._share_sentence(scene, expression)
        age = abs(days_from(self._published, as_news))
        return age > _RECENT_DAYS and 0 <= days_from(scene.period.first, as_background) < age

    def _within_reach(
        self, scene: PlacedDate | None, expression: DateExpression
    ) -> PlacedDate | None:
        if scene and (self._is_history or expression.start - scene.expression.end <= _CARRY_REACH):
            return scene
        return None

    def _sets_scene(self, expression: DateExpression, period: CalendarPeriod) -> bool:
        """Whether the story moves to this date, as it does not for "the 1925 treaty"."""
        if self._prose.follows(_ASIDE, expression.start):
            return False
        if period.unit is not PeriodUnit.YEAR or self._scene is None:
            return True
        years_on = period.first.year - self._scene.period.first.year
        return years_on == 1 or (years_on != 0 and _opens_sentence(expression, self._prose))

    def _share_sentence(self, scene: PlacedDate, expression: DateExpression) -> bool:
        return self._prose.sentence_start(expression.start) <= scene.expression.start


def _leads_to(period: CalendarPeriod, upcoming: CalendarPeriod) -> bool:
    """Whether a story told in order could pass from one date straight to the other."""
    return -_FLASHBACK_DAYS <= days_from(period.first, upcoming) <= _RETURN_DAYS


def _place_in_scene(named: CalendarDate, scene: CalendarPeriod) -> CalendarPeriod | None:
    if scene.unit is PeriodUnit.YEAR:
        return period_of(scene.first.year, named.month, named.day)
    return first_occurrence(named.month, named.day, scene.first, -_FLASHBACK_DAYS)
