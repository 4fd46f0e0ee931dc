"""What the line model sees of a sentence, its article and its day.

A clue is a name, such as "verb:jailed". The model has weights for those that proved telling.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache

from storysofar.engine.domain.excerpt import DayMention, Excerpt, Sentence
from storysofar.engine.judging.signs import signs
from storysofar.engine.text.cues import Cued
from storysofar.engine.text.stops import is_finished
from storysofar.engine.text.verbs import ATTRIBUTION, main_verb, word_set
from storysofar.engine.text.words import CACHED_SENTENCES, STOP_WORDS, stem, term_set, terms

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\d[\d.,]*")
# "The move", but not "the move to close the port" or "the port authority".
_BARE_NOUN = re.compile(
    r"\b(?:[Tt]he|[Tt]his|[Tt]hese|[Tt]hose) (?:new |latest |two )?([a-z]+)\b"
    r"(?= ?[,.]| (?:was|were|is|are|has|have|had|will|would|came|comes|follows|[a-z]+ed|said|on)\b)"
)
_ANOTHER_TIME = re.compile(
    r"\b(?:last|this|next) (?:week(?:end)?|month|year)\b|\b(?:ago|recently|previously|earlier)\b"
    r"|\b(?:in|last|since) (?:January|February|March|April|May|June|July|August|\w+ber|\d{4})\b"
)
_AHEAD = re.compile(
    r"\b(?:will|(?:is|are|due|set|expected|scheduled) (?:to|for)|ahead of|later to\w+)\b"
)
_HEDGE = Cued(
    r"(?i)\b(?:could|may|might|(?:un)?likely|seen|seems?|appears?|looks?|faces?)\b",
    cues="could,may,might,likely,see,appear,look,face",
)
_COMMENT = Cued(
    r"(?i)\b(?:analysts?|traders|dealers|brokers|economists?|experts|observers)\b",
    cues="analyst,traders,dealers,brokers,economist,experts,observers",
)
_TELLING_OF_A_LEAD = (
    "comment",
    "hedged",
    "form:",
    "said:",
    "another time:",
    "looks ahead",
    "a sign",
)
# A first sentence has nothing to lean on, so it may be short and name nobody.
_TELLING_WHEN_FIRST = (
    "words:",
    "names:",
    "unnamed",
    "opens:bare",
    "form:",
    "tokenised",
    "sign:run",
)
_OPENING_WORDS = 8
_FILLERS = word_set("a an the of in to and s lrb rrb")


def step(value: float, steps: Sequence[float]) -> int:
    """How many of the rising steps the value has reached."""
    return bisect_right(steps, value)


@lru_cache(maxsize=CACHED_SENTENCES)
def wording_clues(text: str, is_title: bool) -> tuple[str, ...]:
    """Those that the sentence gives wherever it stands."""
    return tuple(dict.fromkeys(_title_clues(text) if is_title else _sentence_clues(text)))


def _title_clues(text: str) -> Iterator[str]:
    words = _WORD.findall(text.lower())
    yield "title"
    yield f"title words:{step(len(words), (4, 6, 8, 12))}"
    yield from (f"sign:{sign}" for sign in signs(text))
    yield from (f"title has:{mark}" for mark in ":,'‘<" if mark in text)
    yield from (f"title has:{word}" for word in words if word in STOP_WORDS)
    yield from (f"word:{stem(word)}" for word in words if word not in STOP_WORDS)
    if _HEDGE.search(text):
        yield "hedged"
    if "to" in words[1:4]:
        yield "title looks ahead"
    if words[:1] and words[0] in STOP_WORDS:
        yield "title opens with a small word"
    if text.isupper():
        yield "title in capitals"
    if any(word.endswith(("s", "ed")) and word not in STOP_WORDS for word in words[1:5]):
        yield "title verb"


def _sentence_clues(text: str) -> Iterator[str]:
    words, verb = _WORD.findall(text) or [""], main_verb(text)
    subject = _WORD.findall(text[: verb.end])[:-1]
    first = words[0].lower()
    yield f"words:{step(len(words), (8, 12, 16, 22, 30, 40, 50))}"
    yield f"names:{step(sum(word.istitle() for word in words[1:]), (1, 2, 3, 5, 8))}"
    yield f"subject words:{step(len(subject), (2, 3, 5, 9, 15))}"
    yield f"subject names:{step(sum(word[0].isupper() for word in subject[1:]), (1, 2, 3))}"
    yield f"form:{verb.form}"
    yield f"verb:{verb.word}"
    yield from (f"sign:{sign}" for sign in signs(text))
    if set(signs(text)) - {"leans"}:
        yield "a sign"
    if first in STOP_WORDS:
        second = "".join(words[1:2])
        yield f"opens:{first}"
        yield f"opens:{first} {'Name' if second[:1].isupper() else 'word'}"
    elif first.endswith(("ing", "ly")):
        yield f"opens:-{first[-2:]}"
    if first == "the" and all(word.islower() for word in subject[1:]):
        yield "unnamed subject"
    yield from (f"early:{word}" for word in words[1:_OPENING_WORDS] if word in STOP_WORDS)
    yield from (f"word:{stem(word)}" for word in words if word.islower() and word not in _FILLERS)
    for noun in _BARE_NOUN.finditer(text):
        yield "bare noun" if noun.start() else "opens:bare noun"
        yield f"the:{noun[1]}"
    yield from (f"has:{mark}" for mark in (":", ";", " - ", "--", "!") if mark in text)
    if any(word[:1].isdigit() for word in words):
        yield "a figure"
    if any(mark in text for mark in ('"', "“", "``")):
        yield "a quotation"
    if said := ATTRIBUTION.search(text):
        yield "said:first" if said.end() <= verb.end else "said:later"
    if other := _ANOTHER_TIME.search(text):
        yield "another time:near" if other.start() < verb.end + 40 else "another time:far"
    if _AHEAD.search(text):
        yield "looks ahead"
    if _HEDGE.search(text):
        yield "hedged"
    if _COMMENT.search(text):
        yield "comment"
    if verb.word in ("said", "says") and len(words) - len(subject) < _OPENING_WORDS // 2:
        yield "nothing said"
    if not is_finished(text):
        yield "unfinished"
    if text.endswith(" ."):
        yield f"tokenised, terms repeated:{step(len(terms(text)) - len(term_set(text)), (1, 2, 3))}"


def lead_clues(lead: str) -> tuple[str, ...]:
    """What an article's first sentence says of its title and its other sentences."""
    telling = (clue for clue in wording_clues(lead, False) if clue.startswith(_TELLING_OF_A_LEAD))
    return tuple(f"lead {clue}" for clue in telling)


def placing_clues(day: date, excerpt: Excerpt, sentence: Sentence) -> Iterator[str]:
    """Those from where it stands in its article, and how both are dated."""
    lag = step((excerpt.day - day).days, (0, 1, 2, 7, 60))
    named = next((each for each in sentence.mentions if each.day == day), None)
    role = named.role if named else "none"
    form = "title" if sentence.is_title else main_verb(sentence.text).form
    news = "undated" if not excerpt.news_day else "this day" if excerpt.news_day == day else "other"
    yield from (f"lag:{lag}", f"role:{role}", f"role:{role} lag:{lag}", f"role:{role} form:{form}")
    yield f"news:{news} {'named' if named else 'unnamed'}"
    if not sentence.is_title:
        yield f"position:{step(sentence.position, (1, 2, 3, 6, 12))}"
        yield f"lead:{sentence.position == 0} role:{role}"
        if sentence.position == 0:
            wording = wording_clues(sentence.text, False)
            yield from (f"first {clue}" for clue in wording if clue.startswith(_TELLING_WHEN_FIRST))
    if excerpt.gist.brief:
        yield f"brief:{'title' if sentence.is_title else 'body' if sentence.position else 'lead'}"
    if sentence.position or sentence.is_title:
        yield from (f"{'title' if sentence.is_title else 'body'} {clue}" for clue in excerpt.lead)
    if sentence.position:
        shared = term_set(sentence.text) & term_set(excerpt.gist.opening)
        yield f"shares gist:{step(len(shared), (1, 3, 5))}"
    for other in sentence.mentions:
        if other.day != day:
            yield f"another day:{other.role} {'earlier' if other.day < day else 'later'}"
    if named:
        yield from _mention_clues(sentence.text, named)


def _mention_clues(text: str, named: DayMention) -> Iterator[str]:
    before, verb = _WORD.findall(text[: named.start].lower()), main_verb(text)
    written = text[named.start : named.end].lower()
    yield f"before date:{before[-1] if before else ''}"
    yield f"date in digits:{any(map(str.isdigit, written))}"
    yield f"date from verb:{step(named.start - verb.end, (-40, 0, 12, 40, 80))}"
    if _AHEAD.search(text, max(named.start - 80, 0), named.end + 20):
        yield "date looks ahead"
    if ATTRIBUTION.search(text, max(named.start - 14, 0), named.end + 8):
        yield "said on the day"
    elif ATTRIBUTION.search(text, 0, named.start):
        yield "date in what was said"
