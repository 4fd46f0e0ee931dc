"""Whether a weekday, or a date with no year, lies behind the day of publication or ahead of it.

The answer is the log odds of ahead. The weights were learnt from dates that give their direction
away, such as "last week" and "tomorrow", and so they hold far more wordings than a list could.
"""

import math
import re
from collections import defaultdict
from datetime import date

from storysofar.engine.english.dates.calendar_periods import DAYS_IN_WEEK
from storysofar.engine.english.dates.expression_types import DateExpression, Weekday
from storysofar.engine.english.dates.fitted_weights import Features, log_odds
from storysofar.engine.english.dates.nearby_words import nearby_words
from storysofar.engine.english.dates.scannable_text import ScannableText

# How much an article's other mentions of a weekday count, beside a mention's own sentence.
OTHER_MENTIONS = 0.5
# Wording that the news rarely has beside a telltale date, and so could not be learnt. A limit lies
# ahead even in the past tense, though after other verbs "until" tells how long something took.
_SETS_A_LIMIT = re.compile(
    r"""\b(?<!not\ )(?<!n't\ )(?: remanded|held|detained|jailed|bailed|adjourned|extended|postponed
      |delayed|deferred|suspended|closed|shut|cancell?ed|banned|barred|grounded|halted|imposed|given
      |gave|granted
    )\b [^,;]{0,60} \b(?:until|till|through) \s(?:at\sleast\s)?\Z
    | \b(?: (?:put|pushed|moved)\ back|forward|postponed|delayed|deferred|extended|adjourned
      |rescheduled) \s(?:to|for)\s\Z""",
    re.VERBOSE,
)
_LIMIT_WORD = re.compile(r"\b(?:until|till|through|least|to|for)\s\Z")
LIMIT_ODDS = 6
_ENDS_LABEL = re.compile(r"\s*(?:-+\s|:)")
# A US election's day is named for a year before it and after it, far more than that date otherwise.
ELECTION_ODDS = 5


def weekday_features(named: Weekday, published: date) -> Features:
    ahead = (named.weekday - published.weekday()) % DAYS_IN_WEEK
    return {"weekday": 1, f"weekday in days={ahead}": 1, f"weekday pointer={named.pointer}": 1}


def date_features(days_back: int, days_ahead: int) -> Features:
    """For a date whose two nearest readings are so many days from publication."""
    return {"date": 1, "date nearness": math.log((days_back + 1) / (days_ahead + 1))}


def _is_election_day(ordinal: int) -> bool:
    """In the US, it is the Tuesday after the first Monday of November, in an even year."""
    day = date.fromordinal(ordinal)
    return day.year % 2 == 0 and (day.month, day.weekday()) == (11, 1) and 2 <= day.day <= 8


class Directions:
    """The log odds that each of one article's expressions lies ahead."""

    def __init__(
        self, expressions: list[DateExpression], prose: ScannableText, published: date
    ) -> None:
        self._prose, self._published = prose, published
        # Placing a date and judging its certainty both ask for these, by where the date starts.
        self._words: dict[int, Features] = {}
        self._wording: dict[int, float] = {}
        self._weekdays: dict[int, dict[int, float]] = defaultdict(dict)
        for each in expressions:
            named = each.meaning
            if isinstance(named, Weekday) and named.weekday != published.weekday():
                self._weekdays[named.weekday][each.start] = self._own_odds(named, each)
        self._totals = {day: sum(odds.values()) for day, odds in self._weekdays.items()}

    def words_round(self, expression: DateExpression) -> Features:
        if (start := expression.start) not in self._words:
            self._words[start] = nearby_words(self._prose, start, expression.end)
        return self._words[start]

    def by_wording(self, expression: DateExpression) -> float:
        """By its sentence alone."""
        if expression.start not in self._wording:
            self._wording[expression.start] = self._odds_of_wording(expression)
        return self._wording[expression.start]

    def _odds_of_wording(self, expression: DateExpression) -> float:
        odds, start = log_odds("direction", self.words_round(expression)), expression.start
        prose = self._prose
        if prose.precedes(_ENDS_LABEL, expression.end) and start == prose.sentence_start(start):
            return min(odds, 0)  # A chronology's label says when its entry was written.
        is_limit = prose.follows(_LIMIT_WORD, start) and _SETS_A_LIMIT.search(
            prose.lower, prose.sentence_start(start), start
        )
        return max(odds, LIMIT_ODDS) if is_limit else odds

    def of_weekday(self, named: Weekday, expression: DateExpression) -> float:
        """An article seldom means two Tuesdays, so its other Tuesdays have a say."""
        mentions = self._weekdays.get(named.weekday, {})
        if (own := mentions.get(expression.start)) is None:
            return self._own_odds(named, expression)
        others = (self._totals[named.weekday] - own) / math.sqrt(max(len(mentions) - 1, 1))
        return own + OTHER_MENTIONS * others

    def of_date(self, expression: DateExpression, days_back: int, days_ahead: int) -> float:
        nearness = log_odds("direction", date_features(days_back, days_ahead))
        today = self._published.toordinal()
        elections = _is_election_day(today + days_ahead) - _is_election_day(today - days_back)
        return self.by_wording(expression) + nearness + ELECTION_ODDS * elections

    def _own_odds(self, named: Weekday, expression: DateExpression) -> float:
        if named.pointer in ("last", "next") or named.weeks is not None:
            return 0.0  # It needs no odds, and may well be another day than the plain name.
        usual = log_odds("direction", weekday_features(named, self._published))
        return self.by_wording(expression) + usual
