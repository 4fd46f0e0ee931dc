"""The English words that dates are made of, in lower case."""

from storysofar.engine.english.content_words import term_set
from storysofar.engine.english.dates.calendar_periods import DAYS_IN_WEEK, PeriodUnit
from storysofar.engine.english.dates.expression_types import Direction


def _numbered(words: str, first: int) -> dict[str, int]:
    """Number words in order. Spellings joined by a slash share a number."""
    return {
        spelling: number
        for number, spellings in enumerate(words.split(), first)
        for spelling in spellings.split("/")
    }


FULL_MONTHS = _numbered(
    "january february march april may june july august september october november december", 1
)
SHORT_MONTHS = _numbered("jan feb mar apr may jun jul aug sep/sept oct nov dec", 1)
MONTHS = FULL_MONTHS | SHORT_MONTHS

FULL_WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday", 0)
# "Sat", "Sun" and "Wed" are ordinary words, so short forms count only in front of a date.
WEEKDAYS = FULL_WEEKDAYS | _numbered("mon tue/tues wed thu/thur/thurs fri sat sun", 0)

COUNTS = _numbered(
    "a/one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
    1,
)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first "
    "twenty-second twenty-third twenty-fourth twenty-fifth twenty-sixth twenty-seventh "
    "twenty-eighth twenty-ninth thirtieth thirty-first",
    1,
)
# Wire style spells out small days: "payable April one".
SPELLED_DAYS = ORDINALS | {word: count for word, count in COUNTS.items() if word != "a"}

HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas night": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
}
# Days that have become the names of what happened on them, each with its year.
INFAMOUS_DAYS = {(9, 11): 2001, (7, 7): 2005, (1, 6): 2021, (10, 7): 2023}

POINTERS: dict[str, Direction] = {
    "last": "last",
    "past": "last",
    "this": "this",
    "next": "next",
    "coming": "next",
}
# Steps from publication ("last month") and from the date last named ("the following month").
PUBLICATION_STEPS = {"last": -1, "this": 0, "next": 1}
NARRATIVE_STEPS = {"previous": -1, "preceding": -1, "same": 0, "next": 1, "following": 1}

NAMED_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")

# Each noun's unit, and how many of that unit it spans.
SPANS = {
    "day": (PeriodUnit.DAY, 1),
    "week": (PeriodUnit.DAY, DAYS_IN_WEEK),
    "fortnight": (PeriodUnit.DAY, 2 * DAYS_IN_WEEK),
    "month": (PeriodUnit.MONTH, 1),
    "year": (PeriodUnit.YEAR, 1),
    "decade": (PeriodUnit.YEAR, 10),
} | dict.fromkeys(PARTS_OF_DAY, (PeriodUnit.DAY, 1))

# The terms for months and days, which two reports may share without being on one subject.
CALENDAR_TERMS = term_set(" ".join([*FULL_MONTHS, *FULL_WEEKDAYS, *NAMED_DAYS]))
