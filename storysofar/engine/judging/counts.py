"""What a sentence counts: the dead, the rescued, homes flooded, points lost."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from storysofar.engine.dates.vocabulary import FULL_MONTHS, MONTHS
from storysofar.engine.judging.fates import FATE_WORDS, LINKING, counted_noun, fate_of, unnumbered
from storysofar.engine.text.cues import Cued
from storysofar.engine.text.numbers import NUMBER, VAGUE, value_of
from storysofar.engine.text.verbs import is_past, main_verb, word_set
from storysofar.engine.text.words import CACHED_SENTENCES, STOP_WORDS, stem, term_set, terms

# A state is a count too, of 0 or 1, so that a reopening overtakes a closure as 11 overtakes 4.
_STATES = {
    verb: (state, value)
    for state, sides in {
        "open": ("closed shut suspended halted", "reopened resumed"),
        "free": ("arrested detained captured", "released freed"),
    }.items()
    for value, verbs in enumerate(sides)
    for verb in verbs.split()
}
_OF_A_STATE = re.compile(rf"\b(?:{'|'.join(_STATES)})\b")
_AT_LARGE = Cued(r"\b(?:is|are|remains?|still) (?:at large|on the run)\b", cues="at large,the run")
# These say how a figure has moved, and nothing of what it counts.
_MOVEMENT = term_set(
    "rose rise risen climbed jumped fell fall fallen dropped plunged decline reached hit stands "
    "increased raised lowered revised corrected total number toll confirmed known estimated grow "
    "grew grown spread widened expanded"
)
COUNTING = term_set(" ".join([*FATE_WORDS, *_STATES])) | _MOVEMENT

_TIME = word_set("second minute hour day night week month year decade time am pm")
# An incident has one extent, whichever verb tells of it.
EXTENTS = term_set("acres hectares magnitude")
_SAME_AS = {"%": "percent", "pct": "percent", "per": "percent"}
_SAME_AS |= {
    stem("vehicles"): "car",
    stem("houses"): "home",
    stem("households"): "home",
    stem("electricity"): "power",
}
_HEDGE = re.compile(
    r"(?:(?:at least|a total of|only|(about|approximately|around|some|nearly|almost|over"
    r"|more than|up to|as many as|an estimated)) )?[$£€]?$"
)
_A_PART = re.compile(
    r"(?:\b(?:from|another|further|including|among them|aged|no|not|of the|than the|first"
    r"|previous|tens of|hundreds of) |\(|-lrb- )$"
)
_HISTORY = Cued(
    rf"(?i)\b(?:(?:in|since|a) (?:19|20)\d\d|in (?:{'|'.join(FULL_MONTHS)})(?! \d\d?\b)"
    r"|last (?:year|month|week)|(?:this|each|every|a) year|\w+s ago)\b",
    cues=",".join([" 19, 20,last , year,s ago", *(f"in {month}" for month in FULL_MONTHS)]),
)
_MAGNITUDE = re.compile(r"magnitude\b(?:[^.,;]* (?:at|to|of|was))? $")
_WORDS = re.compile(r"[\w'’%]+|[^\w\s-]")
_COMMON_WORD = re.compile(r"\b[a-z]+")
# How far from a number, in characters, the words that tell what it counts may stand.
_REACH = 120


@dataclass(frozen=True, slots=True)
class Count:
    what: str  # a fate, such as "dead"; a unit, such as "home"; or a state, such as "open"
    number: float
    which: str = ""  # "firefight" for firefighters dead, "flood" for homes flooded
    rough: bool = False  # "about 200", "dozens"
    of_people: bool = False


@lru_cache(maxsize=CACHED_SENTENCES)
def counts(text: str) -> tuple[Count, ...]:
    """Its totals. A part, such as "two more" or "three of the dead", is none; nor is history."""
    if history := _HISTORY.search(text):
        text = text[: text.rfind(", ", 0, history.start()) + 1]
    lower = text.lower()
    found = [count for number in NUMBER.finditer(lower) if (count := _count(text, lower, number))]
    # Of "9 dead in Ellery and 2 dead in Skerry", neither is the total.
    kinds = Counter((count.what, count.which) for count in found)
    totals = [count for count in found if kinds[count.what, count.which] == 1]
    if not any(count.of_people for count in found):
        totals += (Count(*toll, of_people=True) for toll in unnumbered(lower))
    return tuple(totals) or _state(text)


def _count(text: str, lower: str, number: re.Match[str]) -> Count | None:
    start, end = number.span()
    first = max(start - _REACH, 0)
    hedge = _HEDGE.search(lower, max(start - len("approximately $"), 0), start)
    assert hedge, "every part of the pattern is optional"
    before, after = lower[first : hedge.start()], _WORDS.findall(lower, end, end + _REACH)
    vague = number[0] in VAGUE
    after = after[vague and after[:1] == ["of"] :]
    if _A_PART.search(before[-20:]) or _is_no_total(before, after):
        return None
    value, rough = value_of(number[0]), vague or bool(hedge[1])
    if fate := fate_of(before, after, value):
        return Count(fate[0], value, fate[1], rough, of_people=True)
    if unit := _unit(before, hedge[0], number[0], after):
        which = _which(text[first:start], after)
        if unit in EXTENTS:
            which = "aftershock" if "aftershock" in lower else "whole"
        return Count(_SAME_AS.get(unit, unit), value, _SAME_AS.get(which, which), rough)
    return None


def _is_no_total(before: str, after: list[str]) -> bool:
    previous, following = "".join(before.split()[-1:]), "".join(after[:1])
    dated = previous.rstrip(".") in MONTHS or following in MONTHS
    return dated or following in ("more", "of", "new") or following.removesuffix("s") in _TIME


def _unit(before: str, sign: str, number: str, after: list[str]) -> str | None:
    word = "".join(after[:1])
    if sign.endswith(("$", "£", "€")):
        return sign[-1]
    if _MAGNITUDE.search(before[-50:]) and "." in number:
        return stem("magnitude")
    if word in _SAME_AS:
        return word
    return counted_noun(after) or stem(word) if word.isalpha() and word not in STOP_WORDS else None


def _which(before: str, after: list[str]) -> str:
    """The word that governs the figure: "flood" in "flooded 9 homes" and "9 homes were flooded"."""
    verb, lacked, *_ = *(word for word in after[1:5] if word not in LINKING), "", ""
    if verb == "without" or is_past(verb):
        return stem(lacked if verb == "without" else verb)
    common = terms(" ".join(_COMMON_WORD.findall(before)))
    return next((term for term in reversed(common) if term not in _MOVEMENT and term.isalpha()), "")


def _state(text: str) -> tuple[Count, ...]:
    if _AT_LARGE.search(text):
        return (Count("free", 1),)
    if not _OF_A_STATE.search(text):
        return ()
    verb = main_verb(text)
    happened = verb.form in ("past", "perfect", "present") and " not " not in text[: verb.end]
    return (Count(*_STATES[verb.word]),) if happened and verb.word in _STATES else ()
