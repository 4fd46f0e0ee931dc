"""The words of a sentence that carry its meaning, and how alike two sentences are."""

import math
import re
from itertools import chain, groupby

import Stemmer

from storysofar.engine.function_cache import VOCABULARY, cached_function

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


_NEGATION = re.compile(r"(?i)\b(?:no|not|never|cannot|nobody|none)\b|n['’]t\b")
_PAUSE = re.compile(r"\b\w+n['’]t\b|[,;:!?]\s|[|()“”\"–—]|\s-+\s")
_POSSESSIVE = re.compile(r"['’]s\b")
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
# Each regular ending, and what it may have replaced.
_ENDINGS = [
    ("s", [""]),
    ("es", [""]),
    ("ies", ["y"]),
    ("ied", ["y"]),
    ("ying", ["ie"]),
    ("ed", ["", "e"]),
    ("ing", ["", "e"]),
]
_DOUBLED = re.compile(r"(.)\1$")
_STEMMER = Stemmer.Stemmer("english", 0)


def terms(text: str) -> tuple[str, ...]:
    """The stems of the sentence's content words, in order. Numbers are written in digits."""
    # "One" is a figure, except in these two phrases.
    words = f" {text.lower()}".replace(" one of ", " ").replace(" no one ", " ").split()
    return tuple(chain.from_iterable(map(_terms_of_token, words)))


@cached_function(bytes_per_character=7)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def distinct_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(terms(text)))


def words_by_term(text: str) -> dict[str, str]:
    """Each term of the text, in order, with the first word that gives it."""
    found: dict[str, str] = {}
    for word in _WORD.findall(text):
        for term in _terms_of_token(word.lower()):
            found.setdefault(term, word)
    return found


def content_runs(text: str) -> list[list[str]]:
    """The text's runs of content words, which stop words and punctuation break."""
    clauses = map(_WORD.findall, _PAUSE.split(without_possessives(text)))
    runs = (groupby(words, key=lambda word: word.lower() in STOP_WORDS) for words in clauses)
    return [list(run) for each in runs for is_stop, run in each if not is_stop]


def has_keyword(text: str, keywords: tuple[str, ...]) -> bool:
    """Whether the text holds any keyword or phrase, in any inflection."""
    return bool(keywords_in(text, keywords))


def keywords_in(text: str, keywords: tuple[str, ...]) -> list[str]:
    """The keywords or phrases that the text holds, in any inflection."""
    line = _stemmed(text) if keywords else ""
    return [each for each in keywords if (phrase := _stemmed(each)).strip() and phrase in line]


def cosine(first: str, second: str) -> float:
    """How alike two sentences are by their terms, from 0 to 1."""
    ours, theirs = term_set(first), term_set(second)
    if not ours or not theirs:
        return float(first == second)
    return len(ours & theirs) / math.sqrt(len(ours) * len(theirs))


def _stemmed(text: str) -> str:
    # Stop words stay, because a keyword may be one: the WHO, the US, Theresa May.
    return f" {''.join(map(_stems_of_token, text.lower().split())) or ' '}"


@cached_function(bytes_per_character=10, most=VOCABULARY)
def _stems_of_token(token: str) -> str:
    return "".join([f"{stem(word)} " for word in _WORD.findall(token)])


@cached_function(bytes_per_character=10, most=VOCABULARY)
def _terms_of_token(token: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_term, _WORD.findall(token))))


def _term(word: str) -> str:
    return NUMBER_WORDS.get(word) or ("" if word in STOP_WORDS else stem(word.replace(",", "")))


@cached_function(bytes_per_character=10, most=VOCABULARY)
def stem(word: str) -> str:
    root: str = _STEMMER.stemWord(word)
    return root


def inflections(word: str) -> set[str]:
    """The word with each regular ending. Some are no words, which does no harm to a search."""
    bases = {word}
    for ending, before in _ENDINGS:
        if root := word.removesuffix(ending) if word.endswith(ending) else "":
            bases |= {root + each for each in before} | {root[:-1] for _ in _DOUBLED.findall(root)}
    forms = {word, f"{word}s"} | ({word[:-1]} if word.endswith("is") else set())
    for base in (each for each in bases if not each.endswith("i")):  # Or "ferries" finds Ferris.
        changed = re.sub("y$", "i", base), re.sub("ie$", "y", base), base.removesuffix("e")
        roots = base, base + base[-1:], *changed
        forms |= {base, f"{base}s", *(root + end for root in roots for end in ("es", "ed", "ing"))}
    return forms


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def without_possessives(text: str) -> str:
    return _POSSESSIVE.sub("", text)
