"""Pictures' captions and credits. Every repetition in these patterns is bounded."""

import re

from storysofar.engine.cleaning.datelines import CLOSE, MONTH, NAME, OPEN, WEEKDAY
from storysofar.engine.dates.tense import TENSE_WORDS

_PICTURE_AGENCY = r"(?:AP|AFP|PA|EPA|Reuters|REUTERS|Getty Images|Getty|Corbis|Alamy|Handout)\b"
_EMPLOYER = rf"(?:{_PICTURE_AGENCY}|[\w ]{{3,25}} (?:Press|Post|Times|News))"
# A credit whose end is plain, so that it can be cut from a sentence that it was run into.
CREDIT = re.compile(
    rf"{OPEN}(?:AP Photo|Photo|Image|By [A-Z]).{{0,80}}?{CLOSE} ?"
    rf"|{OPEN}(?=\w{{1,20}} [A-Z]){NAME}(?:\\?/| -{{1,2}} ){_EMPLOYER}{CLOSE} ?"
    r"|(?:Photo(?:graph)?|Picture|Image|Credit)(?: credit)? ?: "
    rf"(?:.{{0,70}}{_PICTURE_AGENCY} ?|.{{0,1500}})"
)
# With no brackets, nothing tells where the photographer's name ends.
_OPEN_CREDIT = re.compile(r"(?:AP Photo|REUTERS|Getty Images)\\?/[A-Z]")
# A tokeniser leaves a bare agency in front of the next sentence. Elsewhere it starts a name.
_BARE_CREDIT = re.compile(r"AP (?!Photo)[A-Z]")
# After a name, and so not the "(c)" of a statute.
_POINTER = re.compile(rf"(?<=[^\d)] ){OPEN}(?:left|right|cent(?:er|re)|pictured|[lrcLC]){CLOSE}")
# Wire captions end on a place and a full date. In a report, the date follows a verb or its object.
_CAPTION_DATE = re.compile(
    r"(?:,|\b(?:in|near|at|off|outside|of|along)(?: the)?"
    r"(?:(?: ?,)? [A-Z][\w.'’-]{1,20}){1,6})"
    rf"(?: {WEEKDAY})? {MONTH} \d\d? ?, \d{{4}} ?\.$"
)
_YEAR_AT_END = re.compile(r"\d{4} ?\.$")
_PAST_OR_FUTURE = re.compile(
    r"\b(?:said|was|were|will|has|have|had|due|since|until|died|begins|takes effect"
    r"|[a-z]{2,}ed (?:on|the|to|[A-Z]\w{0,20}))\b"
)
# After a name, though "left" may yet be a verb.
_LOOSE_POINTER = re.compile(r"[A-Z][\w'’-]{1,20} ?, (?:left|right|cent(?:er|re)) ?,")
_WEEKDAY = re.compile(r" (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b(?! ?['’]s)")
_PLACE = re.compile(r" (?:in|at|near|outside|of) (?:[a-z]{1,12} ){0,2}[A-Z]")
# After an article, a word in "-ed" is an adjective.
_WORD = re.compile(r"\b(?<!\b[Aa] )(?<!\b[Aa]n )(?<!\b[Tt]he )[a-z]+")
_REPORTING = TENSE_WORDS | frozenset(
    """
    is are has have be say says can could may might must hit set put cut shut quit hurt beat spread
    shook swept tore blew burst swore stood sought sat grew drove hung slid dealt felt meant heard
    taken given seen shown known chose built spent lit overran overthrew upheld undertook underwent
    rode swung sang rang stole froze woke wore bore bled dug sped slept understood
    """.split()  # noqa: SIM905
)


def is_caption(sentence: str, after: str) -> bool:
    """It points into a picture, or is in the present tense with a closing date or a credit next."""
    if any(bracket in sentence for bracket in ("(", "[", "-L")) and _POINTER.search(sentence):
        return True
    dated = _YEAR_AT_END.search(sentence[-6:]) and _CAPTION_DATE.search(sentence)
    credited = CREDIT.match(after) or _starts_with_credit(after, sentence.endswith(" ."))
    return bool(credited or dated) and not _PAST_OR_FUTURE.search(sentence)


def may_be_caption(sentence: str) -> bool:
    """Signs too weak to drop a sentence on."""
    return (
        _starts_with_credit(sentence, sentence.endswith(" ."))
        or bool(_LOOSE_POINTER.search(sentence))
        or _describes_a_scene(sentence)
    )


def _starts_with_credit(text: str, tokenised: bool) -> bool:
    return bool(_OPEN_CREDIT.match(text) or (tokenised and _BARE_CREDIT.match(text)))


def _describes_a_scene(sentence: str) -> bool:
    """A caption gives a place and a weekday in the present tense, which a report seldom does."""
    return (
        sentence.endswith(".")
        and bool(_WEEKDAY.search(sentence) and _PLACE.search(sentence))
        and not any(word in _REPORTING or word.endswith("ed") for word in _WORD.findall(sentence))
    )
