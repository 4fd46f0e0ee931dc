"""The words of a sentence that carry its meaning, and how alike two sentences are."""

import math
import re
from functools import lru_cache
from itertools import chain, pairwise

import Stemmer

STOP_WORDS = frozenset(
    """
    a about above according across after again against all almost along already also although
    always am among an and another any anyone anything are around as at back be became because
    become been before being below between both but by came can cannot come could d did didn do
    does doesn doing don down during each either else even ever every few for from further get
    gets getting go goes going got had has hasn have having he her here hers herself him himself
    his how however i if in including into is isn it its itself just last least less like ll lrb
    lsb m made make many may me might more most mr mrs ms much must my n near need never new next
    no nor not now of off often on once one only onto or other others our out over own per
    perhaps rather re really rrb rsb s said same say saying says see seen several shall she should
    since so some something still such t take than that the their them themselves then there these
    they thing things think this those though through thus to told too toward towards under until
    up upon us ve very via want was wasn way we well went were what when where whether which while
    who whom whose why will with within without wo would yet you your
    """.split()  # noqa: SIM905
)

# Enough sentences for the busiest days of many stories, at about 3 KB each.
CACHED_SENTENCES = 32_768
CACHED_WORDS = 65_536
# WILSON's threshold (section 2.3.1): at this `cosine`, two sentences are about the same thing.
WILSON_COSINE = 0.5

_NEGATION = re.compile(r"(?i)\b(?:no|not|never|cannot|nobody|none)\b|n['’]t\b")
_WORD = re.compile(r"\d+(?:[.,]\d+)+|(?:twen|thir|for|fif|six|seven|eigh|nine)ty-[a-z]+|[^\W_]+")
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ONE_TO_99 = (
    *_UNITS,
    *_TEENS.split(),
    *(word for ten in _TENS for word in (ten, *(f"{ten}-{unit}" for unit in _UNITS))),
)
NUMBER_WORDS = {word: str(number) for number, word in enumerate(_ONE_TO_99, start=1)}
_STEMMER = Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=CACHED_SENTENCES)
def terms(text: str) -> tuple[str, ...]:
    """The stems of the sentence's content words, in order. Numbers are written in digits."""
    # "One" is a figure, except in these two phrases.
    words = f" {text.lower()}".replace(" one of ", " ").replace(" no one ", " ").split()
    return tuple(chain.from_iterable(map(_terms_of, words)))


@lru_cache(maxsize=CACHED_SENTENCES)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=CACHED_SENTENCES)
def distinct_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(terms(text)))


@lru_cache(maxsize=CACHED_SENTENCES)
def bigrams(text: str) -> tuple[str, ...]:
    """Each distinct pair of neighbouring terms, in order."""
    return tuple(dict.fromkeys(map(" ".join, pairwise(terms(text)))))


@lru_cache(maxsize=CACHED_SENTENCES)
def has_keyword(text: str, keywords: tuple[str, ...]) -> bool:
    """Whether the text holds any keyword or phrase, in any inflection."""
    return bool(keywords_in(text, keywords))


def keywords_in(text: str, keywords: tuple[str, ...]) -> list[str]:
    line = _stemmed(text) if keywords else ""
    return [keyword for keyword, phrase in _phrases(keywords) if phrase in line]


def cosine(first: str, second: str) -> float:
    ours, theirs = term_set(first), term_set(second)
    if not ours or not theirs:
        return float(first == second)
    return len(ours & theirs) / math.sqrt(len(ours) * len(theirs))


@lru_cache(maxsize=1_024)
def _phrases(keywords: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(keyword, phrase) for keyword in keywords if (phrase := _stemmed(keyword)).strip()]


def _stemmed(text: str) -> str:
    # Stop words stay, because a keyword may be one: the WHO, the US, Theresa May.
    return f" {''.join(map(_stems_of, text.lower().split())) or ' '}"


@lru_cache(maxsize=CACHED_WORDS)
def _stems_of(unspaced: str) -> str:
    return "".join([f"{stem(word)} " for word in _WORD.findall(unspaced)])


@lru_cache(maxsize=CACHED_WORDS)
def _terms_of(unspaced: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_term, _WORD.findall(unspaced))))


def _term(word: str) -> str:
    return NUMBER_WORDS.get(word) or ("" if word in STOP_WORDS else stem(word.replace(",", "")))


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str) -> str:
    root: str = _STEMMER.stemWord(word)
    return root


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))
