"""Tell dates from what looks like them: "Theresa May", "may march", "the Sunday Times", "2000 men".

Each test takes a match of a form in `expression_patterns.py` and looks only at the words beside it.
"""

import re

from storysofar.engine.english.dates.scannable_text import (
    LINE_START,
    NEIGHBOUR_REACH,
    ScannableText,
)
from storysofar.engine.english.dates.vocabulary import FULL_MONTHS

Match = re.Match[str]


def _before(options: str) -> re.Pattern[str]:
    """A pattern for `ScannableText.follows`: any one of these space-separated words."""
    return re.compile(rf"\b(?:{'|'.join(options.split())})[\s-]+\Z")


def _after(options: str) -> re.Pattern[str]:
    """A pattern for `ScannableText.precedes`: any one of these space-separated words."""
    return re.compile(rf"\s+(?:{'|'.join(options.split())})\b")


# A number in front of one of these is a quantity: "in March 20 people died".
_MEASURE = re.compile(
    r"[\s-]+(?:per\s?cent|pct|[bm]illion|mln|thousand|hundred|people|men|dollars|dlrs|cents"
    r"|tonnes|tons|miles|(?:kilo)?met(?:re|er)s|km|feet|hours|days|weeks|months|years)\b"
)

# Months that are also ordinary words or names count only with some sign of time beside them.
_ALSO_WORDS = frozenset({"may", "march", "august", "mar"})
_ALSO_NAMES = _ALSO_WORDS | {"april", "june"}
_TIME_WORDS = "in since until till during through throughout early late mid last next"
_TIME_WORD = _before(rf"{_TIME_WORDS} (?:end|start|beginning|middle|half|month|week|as)\s+of")
_LOOSE_TIME_WORD = _before("on from by for of to between before after around and or the its a")
_ARTICLE = _before("the a")
_MONTH_LINK = r"\s*(?:[-/,]|and|or|to|through|until)\s*"
_ANY_MONTH = rf"\b(?:{'|'.join(FULL_MONTHS)})\b"
_MONTH_BEFORE = re.compile(rf"{_ANY_MONTH}{_MONTH_LINK}\Z")
_MONTH_AFTER = re.compile(rf"{_MONTH_LINK}{_ANY_MONTH}")
_PERSON_VERB = re.compile(r"\s*'s\b|,?\s+(?:said|says|told|who|herself|himself)\b")
_PARADE = _after("for on against of to")
_VERB_AFTER_MAY = _after("be have not also still")
_CAPITALISED_BEFORE = re.compile(r"\b[A-Z][a-z]+\.?\s\Z")
_CAPITALISED_AFTER = re.compile(r"\s[A-Z][a-z]")

# Signs of whether a number beside a month is a day.
_SCORE_OR_SUM = re.compile(r"(?:[$#]|\d[-.,:/])\Z")
_ON = _before("on")
_OPENS_DATE = _before(r"on from by between before after until till since (?:on|by|of)\s+the")
_IN = _before("in during")
_OPENS_RANGE = _before("from between")
_WORD_LINK = re.compile(r"\s+[a-z]")
_CONTENT_WORD = re.compile(r"\s+(?!(?:in|at|the|and|to|for|when|of|with|as|a|but|will)\b)[a-z]")
_CODE = re.compile(r"[\w/][-/.=]\Z|/\Z")

# Signs of a habit, a title or a stretch of time, none of which is one date.
_EVERY = _before("every each")
_NO_ONE_DAY = _before(
    r"(?:every|each)(?:\s+\w+day\s+(?:and|or))? any given same "
    r" following previous preceding first second third fourth "
    r"fifth final other another the\s+next good black bloody palm ash cyber giving easter holy "
    r"maundy shrove whit pentecost trinity advent mothering remembrance holiday super super\s+bowl "
    r"fat taco ruby sheffield mail\s+on fox\s+news"
)
_DATE_AND_BRACKET = re.compile(rf"(?:\d(?:st|nd|rd|th)?|{_ANY_MONTH})\s*\((?:an?\s)?\Z")
_BRACKET = re.compile(r"\s*\)")
_IN_A_RUN = re.compile(r"\s+in\s+(?:a\s+row|as\s+many|\w+\s+[a-z]+s)\b")
_THAT = _before("that one")
_POSSESSIVE = re.compile(r" ?'s\b")
_THE_OR_A = _before(r"the\s+last the a on\s+(?:an?|one)(?:\s+[a-z]+y)")
# "The Friday before the vote", "a Sunday in May", "Monday of Easter week".
_OF_ANOTHER_WEEK = re.compile(r"\s+(?:before|after|following|prior|when)\b|\s*[.,]")
_IN_ANOTHER_WEEK = re.compile(
    rf"\s+(?:(?:back\s+)?in\s+(?:(?:early|late|mid)[\s-]+)?(?:{_ANY_MONTH}|(?:19|20)\d\d\b)"
    rf"|of\s+(?:{_ANY_MONTH}|(?:the\s+)?(?:\w+\s+){{1,3}}week(?:end)?\b|the\s+month)"
    r"|(?:before|after)\s+(?:last|next)(?!\s+(?:week|month|year|\w+day))|week\b|fortnight"
    r"|(?:last|next)\s+(?:year|month)\b(?!\ ?'))"
)
_WORKING_WEEK = re.compile(r"monday\s*(?:-|to|through)\s*friday")
_GROUP_OR_PLACE = re.compile(
    r"(?: [A-Z][\w'-]+){0,3} (?:Movement|Alliance|Coalition|Bloc|Brigades?|Front|Forces|Group"
    r"|League|Party|Organi[sz]ation|Committee|Commission|Foundation|Fund|Revolution|Memorial|Museum"
    r"|City|Bridge|Street|Road|Avenue|Square|Park|Stadium|Airport|University|Hospital)\b"
    r"(?! [A-Z])| (?:rebel )?(?:movement|rebels)\b"
)
_COUNTED = re.compile(
    r"\s+(?:(?!(?:the|an?|in|on|at|by|and|to|for|of|that|when|was|has)\b)[a-z]+\s+){0,2}?"
    r"(?:people|police|men|women|children|staff|cattle|sheep|(?!was|has|its|his|this|as|is)[a-z]+s)\b"
)
_DETERMINER = _before(r"the a an its his her their \w+'s")
_QUOTED_TITLE = re.compile(r"""["'](?:(?:[A-Z][\w']*|of|the|with|on|in)[ ]?){1,6}[,.]?["'](?!\w)""")
_FOR = _before(
    r"for lasts? lasting of within days hours times once twice \d[\d.,]*\w?(?:\s[a-z]+s)?"
)
_SET_FOR = _before(r"(?:set|scheduled|planned|slated|fixed|listed)\s+for")
_TITLE_OPENING = _before(
    "usa russia india china japan psychology christianity bbc's nbc's cbs itv's"
)
_ENDS_A_TITLE = re.compile(
    r" (?:Times|Telegraph|Mirror|Express|Herald|Independent|Mail|Post|People|School|Show|Club"
    r"|Politics|Review|Magazine|Group|Evening|Morning|Night)\b"
)
_NOWADAYS_AFTER = re.compile(
    r"\s*'s\s+(?:world|society|standards|money|dollars|prices|youth|young|children|generation)\b"
    r"|\s+(?:programme|program|show|newspaper)\b"
)
_THE_PRESENT = re.compile(r"\b(?:known|remains?|exists?|survives?|still|than|stands)\s+\Z")
_DURATION = _before("the his her their its my our your")
_THE_FUTURE = _before(r"(?:world|people|leaders|generation|technology|jobs|cars|cities)\s+of")
_HABIT_AFTER = re.compile(
    r"(?:\s+(?:and|to|through)\s+[a-z]+day)?\s+(?:morning|evening|night)s\b|-morning|\s+school\b"
    r"""|\s+(?:"?(?:talk|chat|news|political|tv|television)"?\s)?(?:shows|programs|programmes)\b"""
    r"|\s+(?:talk|chat)\s+show\b"
)
_NAME_BEFORE = re.compile(r"\b[A-Z][A-Za-z]+ \Z")
# Words that a headline in title case would not leave in lower case.
_RUNNING_TEXT = re.compile(r"\b[a-z]{5,}\b")
_VAGUE = _before(
    r"about around almost nearly some than over least roughly or to half hundred\s+and "
    "twenty thirty forty fifty sixty seventy eighty ninety"
)

# Signs that an ordinal, a clock time or "the day" says when something happened.
_OPENS_DAY = _before(r"(?:on|by|until|till|since|from|before|after|(?:night|morning)\s+of)\s+the")
_OPENS_MOMENT = _before(r"at(?:\s+(?:about|around|approximately))? around by before after as\s+of")
_OPENS_PERIOD = _before(
    r"(?:earl(?:y|ier)|later?)\s+in (?:end|clos|finish)(?:e|ed|ing)? "
    r"(?:end|start|beginning|middle|rest)\s+of"
)
_IN_THE_END = _before(r"the\s+end\s+of")
_QUALIFIED = _after("of before after that when")
_NOUN_AFTER = re.compile(
    r"-|\s+(?:(?:and|or|to)\s+\d+\w\w\s+)?"
    r"(?!(?:in|at|the|and|or|to|for|when|with|as|a|but|after|he|she|it|they|we|was)\b)\w"
)

# Signs of whether four digits are a year.
_YEAR_WORD = _before(
    rf"{_TIME_WORDS} from by for of to between before after around and or the a his her its their "
    "fiscal year spring summer autumn fall winter"
)
_HEADING_END = re.compile(r"\ ?(?::|-\s|\r?\n)")
_PLURAL = re.compile(r"\s+(?!was|has|its|his|this|as|is)[a-z]+s\b")
_OPENS_YEAR = _before("in since until during early late mid the its his her their")
# Four-digit numbers below this are far more often counts or clock times than years.
_EARLIEST_BARE_YEAR = 1600
# Before a plural, four digits are a count if they are round, or are no year that news tells of.
_ROUND_NUMBER = 50
_YEARS_OF_NEWS = range(1900, 2040)


def is_day_of_month(match: Match, prose: ScannableText) -> bool:
    """Reject "20 may be dead", "500 march 20 miles" and "$5 March futures"."""
    if match.start("day") == match.start() and prose.follows(_SCORE_OR_SUM, match.start()):
        return False
    if match["year"]:
        return True
    if _is_quantity(match, prose):
        return False
    if match["month"] not in _ALSO_WORDS:
        return True
    written = prose.cased[match.start("month") : match.end("month")]
    if written.islower():
        return prose.follows(_OPENS_DATE, match.start()) and not _is_modal(match, prose)
    return written.istitle() or not _is_modal(match, prose)


def _is_quantity(match: Match, prose: ScannableText) -> bool:
    """Whether the number counts something, as in "in March 20 people died"."""
    start, end = match.start(), match.end("day")
    if prose.follows(_ON, start) or end < match.start("month"):
        return False
    if match["day"][0].isalpha():
        return prose.follows(_IN, start) or prose.precedes(_CONTENT_WORD, end)
    return match["day"].isdigit() and prose.precedes(_MEASURE, end)


def _is_modal(match: Match, prose: ScannableText) -> bool:
    return match["month"] == "may" and prose.precedes(_VERB_AFTER_MAY, match.end("month"))


def is_range(match: Match, prose: ScannableText) -> bool:
    """Reject the second number of "died on March 3 and 12 others were hurt"."""
    end = match.end("last_day")
    if end < match.end():
        return True
    if prose.precedes(_MEASURE, end):
        return False
    return (
        prose.follows(_OPENS_RANGE, match.start())
        or not prose.precedes(_WORD_LINK, match.end("day"))
        or not prose.precedes(_CONTENT_WORD, end)
    )


def is_month(match: Match, prose: ScannableText) -> bool:
    """Whether a month's name, with no day beside it, means the month."""
    name, (start, end) = match["month"], match.span("month")
    written = prose.cased[start:end]
    if match["pointer"] and prose.follows(_DURATION, match.start()):
        return False
    if match["year"]:
        return True
    if prose.follows(_EVERY, start):
        return False
    if name in _ALSO_WORDS and (written.islower() or _is_shouted_verb(match, prose)):
        return False
    if match["pointer"] or match["noun"] or prose.follows(_TIME_WORD, start):
        return name in FULL_MONTHS or not _CAPITALISED_AFTER.match(prose.cased, end)
    if name not in FULL_MONTHS:
        return False
    if name not in _ALSO_NAMES:
        return True
    if prose.follows(_MONTH_BEFORE, start) or prose.precedes(_MONTH_AFTER, end):
        return True
    return not _is_name(match, prose)


def _is_shouted_verb(match: Match, prose: ScannableText) -> bool:
    """In capitals, "THIS MAY HURT" and "STUDENTS TO MARCH" have no case to give them away."""
    start, end = match.span("month")
    return prose.cased[start:end].isupper() and not (
        match["pointer"] in ("last", "next") or prose.follows(_TIME_WORD, start)
    )


def _is_name(match: Match, prose: ScannableText) -> bool:
    """Whether May, June, April, August or March is a person or a parade."""
    name, (start, end) = match["month"], match.span("month")
    if _CAPITALISED_AFTER.match(prose.cased, end) or prose.precedes(_PERSON_VERB, end):
        return True
    if name == "march" and prose.follows(_ARTICLE, start) and prose.precedes(_PARADE, end):
        return True
    if prose.follows(_LOOSE_TIME_WORD, start):
        return False
    reach = max(0, start - NEIGHBOUR_REACH)
    return name == "may" or bool(_CAPITALISED_BEFORE.search(prose.cased, reach, start))


def is_inside_code(match: Match, prose: ScannableText) -> bool:
    """Whether digits are part of an address, a version or a case number."""
    return prose.follows(_CODE, match.start())


def is_weekday(match: Match, prose: ScannableText) -> bool:
    """Reject "every Friday", "Friday nights", "Bloody Sunday" and "the Sunday Times"."""
    start, end = match.span()
    if prose.follows(_NO_ONE_DAY, start) or prose.precedes(_HABIT_AFTER, end):
        return False
    if prose.follows(_DATE_AND_BRACKET, start) and prose.precedes(_BRACKET, end):
        return False  # The date has named it already: "on 24 January (Friday)".
    if prose.follows(_THAT, start) and not prose.precedes(_POSSESSIVE, end):
        return False
    if match["pointer"] == "last" and prose.follows(_DURATION, start):
        return False
    is_picked_out = prose.follows(_THE_OR_A, start) and prose.precedes(_OF_ANOTHER_WEEK, end)
    if is_picked_out or prose.precedes(_IN_ANOTHER_WEEK, end):
        return False
    habit = _WORKING_WEEK.search(prose.lower, max(start - len("monday through "), 0), end + 15)
    is_habit = habit and not prose.follows(_OPENS_RANGE, habit.start())
    return not (is_habit or _is_in_a_title(*match.span("weekday"), prose))


def _is_in_a_title(start: int, end: int, prose: ScannableText) -> bool:
    """Whether the word is part of a title such as "Saturday Night Live", in running text."""
    near = max(start - NEIGHBOUR_REACH, 0), end + NEIGHBOUR_REACH
    quoted = _QUOTED_TITLE.finditer(prose.cased, *near)
    if any(title.start() < start and end < title.end() for title in quoted):
        return True
    if not (title_end := _ENDS_A_TITLE.match(prose.cased, end)):
        return False
    # A headline has capitals throughout.
    sentence = prose.sentence_start(start), prose.sentence_end(end)
    is_paper = title_end[0] not in (" Evening", " Morning", " Night")
    is_live = prose.cased.startswith(" Live", title_end.end())
    return is_paper or is_live or bool(_RUNNING_TEXT.search(prose.cased, *sentence))


def is_in_a_name(match: Match, prose: ScannableText) -> bool:
    """Whether a day of the month is part of a name such as "the March 23 Movement"."""
    is_dated = match["year"] or prose.follows(_ON, match.start())
    return not is_dated and bool(_GROUP_OR_PLACE.match(prose.cased, match.end()))


def is_count_after_date(match: Match, prose: ScannableText) -> bool:
    """Whether the four digits after a date count something, as in "on May 20, 1500 people"."""
    # A date that has its weekday is of these days, and so a name may stand before the noun.
    text = prose.lower if match.groupdict().get("weekday") else prose.cased
    if prose.follows(_DETERMINER, match.start()) or not _COUNTED.match(text, match.end()):
        return False
    number, after_comma = int(match["year"]), "," in prose.lower[: match.start("year")][-2:]
    return number % _ROUND_NUMBER == 0 or (after_comma and number not in _YEARS_OF_NEWS)


def ends_date(match: Match, prose: ScannableText) -> bool:
    """Reject "on Monday, the 4th anniversary" and "on Friday, the third of its kind"."""
    return not (prose.precedes(_NOUN_AFTER, match.end()) or prose.precedes(_IN_A_RUN, match.end()))


def is_named_day(match: Match, prose: ScannableText) -> bool:
    """Reject "today" meaning nowadays, and titles such as "USA Today"."""
    start, end = match.span("name")
    if prose.cased[start].isupper() and (
        _ends_title(start, prose) or _is_in_a_title(start, end, prose)
    ):
        return False
    if match["name"] != "today":
        return not prose.follows(_THE_FUTURE, start)
    return not (prose.follows(_THE_PRESENT, start) or prose.precedes(_NOWADAYS_AFTER, end))


def _ends_title(start: int, prose: ScannableText) -> bool:
    """Two capitalised words running make a name, except in a headline, where all have capitals."""
    if prose.follows(_TITLE_OPENING, start):
        return True
    return bool(
        _NAME_BEFORE.search(prose.cased, max(0, start - NEIGHBOUR_REACH), start)
        and _RUNNING_TEXT.search(prose.cased, prose.sentence_start(start), start)
    )


def is_day_alone(match: Match, prose: ScannableText) -> bool:
    """Reject "on the 9th floor" and "he scored in the 14th"."""
    return prose.follows(_OPENS_DAY, match.start()) and not prose.precedes(_NOUN_AFTER, match.end())


def is_moment(match: Match, prose: ScannableText) -> bool:
    """Whether a clock time dates an event, as "a 9 p.m. curfew" does not."""
    return prose.follows(_OPENS_MOMENT, match.start())


def is_current_period(match: Match, prose: ScannableText) -> bool:
    """Accept "later in the day", but not "the day of the vote" or "at the end of the day"."""
    if match["noun"] == "day" and prose.follows(_IN_THE_END, match.start()):
        return False
    qualified = prose.precedes(_QUALIFIED, match.end())
    return prose.follows(_OPENS_PERIOD, match.start()) and not qualified


def is_step(match: Match, prose: ScannableText) -> bool:
    """Reject "over the last month" and "her last night", which count from no particular day."""
    start, end = match.span()
    is_title = prose.cased[start:end].istitle() and _ends_title(start, prose)
    return not (is_title or (match.groupdict().get("step") and prose.follows(_DURATION, start)))


def is_vague(match: Match, prose: ScannableText) -> bool:
    """Whether a count is rough, as in "about ten days ago", or is the end of a longer number."""
    return prose.follows(_SCORE_OR_SUM, match.start()) or prose.follows(_VAGUE, match.start())


def is_length_of_time(match: Match, prose: ScannableText) -> bool:
    """Whether a count says how long or how often, as in "shut for a week from Friday"."""
    return prose.follows(_FOR, match.start()) and not prose.follows(_SET_FOR, match.start())


def is_year(match: Match, prose: ScannableText) -> bool:
    """Whether four digits are a year, and not a count, a sum or a time of day."""
    start, end = match.span()
    if int(match["year"]) < _EARLIEST_BARE_YEAR:
        return False
    if not prose.follows(_YEAR_WORD, start):
        return prose.follows(LINE_START, start) and prose.precedes(_HEADING_END, end)
    if prose.precedes(_MEASURE, end):
        return False
    return prose.follows(_OPENS_YEAR, start) or not prose.precedes(_PLURAL, end)
