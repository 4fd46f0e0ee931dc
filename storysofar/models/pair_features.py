"""What the pair model is told about two sentences beside their vectors.

An encoder hardly tells 4 from 11, Austria from Australia, or "A sued B" from "B sued A". These
measures show such differences, and the fit decides what each is worth.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from storysofar.engine.english.dates.vocabulary import CALENDAR_TERMS
from storysofar.engine.english.numbers import NUMBER, figures
from storysofar.engine.english.words import (
    CACHED_SENTENCES,
    cosine,
    distinct_terms,
    is_negated,
    term_set,
)

# A report leads with its own news. A reaction restates the event only after saying whose it is.
OPENING_TERMS = 4

_CAPITALISED = re.compile(r"\b[A-Z][\w'’-]+")
_FIGURE = re.compile(rf"(?i)(?:\b(?:at least|about|some|over|nearly|more than) )?{NUMBER.pattern}")
# "Route 9", "March 12", "12 March" and "1987" count nothing.
_LABEL = re.compile(r"\b(?!Some|About|Over|Nearly)[A-Z]\w+ \d+|\d+(?= [A-Z])|\b(?:19|20)\d\d\b")


class _Wording(NamedTuple):
    terms: frozenset[str]
    names: tuple[str, ...]  # in order
    opening: frozenset[str]
    is_negated: bool


def differences(text: str, other: str) -> list[float]:
    """Each is from 0 to 1, and the same whichever sentence comes first."""
    ours, theirs = _wording(text), _wording(other)
    numbers = bool(figures(text) - figures(other)), bool(figures(other) - figures(text))
    names = not theirs.terms.issuperset(ours.names), not ours.terms.issuperset(theirs.names)
    shared = [name for name in ours.names if name in theirs.names]
    is_reordered = shared != [name for name in theirs.names if name in shared]
    overlap = cosine(text, other)
    echoed = len(ours.opening & theirs.terms), len(theirs.opening & ours.terms)
    changes = [all(numbers), all(names), is_reordered, ours.is_negated != theirs.is_negated]
    return [
        overlap,
        1 / (1 + len(ours.terms ^ theirs.terms)),
        bool(figures(text) & figures(other)),
        bool(figures(text)) and figures(text) == figures(other),
        any(numbers),
        any(names),
        *(count / OPENING_TERMS for count in (*sorted(echoed), len(ours.opening & theirs.opening))),
        *changes,
        # A change says more where little else has changed.
        *(change * overlap**2 for change in changes),
    ]


@lru_cache(maxsize=CACHED_SENTENCES)
def without_figures(text: str) -> str:
    """With one mark in place of each number that counts something."""
    labels = {label.end() for label in _LABEL.finditer(text)}
    return _FIGURE.sub(lambda figure: figure[0] if figure.end() in labels else "#", text)


@lru_cache(maxsize=CACHED_SENTENCES)
def _wording(text: str) -> _Wording:
    capitalised = "" if text.isupper() or text.istitle() else " ".join(_CAPITALISED.findall(text))
    names = tuple(term for term in distinct_terms(capitalised) if term not in CALENDAR_TERMS)
    opening = frozenset(distinct_terms(text)[:OPENING_TERMS])
    return _Wording(term_set(text), names, opening, is_negated(text))
