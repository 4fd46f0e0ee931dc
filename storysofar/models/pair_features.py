"""What the pair model is told about two sentences beside their vectors.

An encoder hardly tells 4 from 11, Austria from Australia, or "A sued B" from "B sued A". These
measures show such differences, and the fit decides what each is worth.
"""

from typing import NamedTuple

from storysofar.engine.language import (
    cosine,
    distinct_terms,
    figures,
    is_negated,
    name_terms,
    term_set,
)

# A report leads with its own news. A reaction restates the event only after saying whose it is.
OPENING_TERMS = 4


class _SentenceFacts(NamedTuple):
    terms: frozenset[str]
    names: tuple[str, ...]  # in order
    opening: frozenset[str]
    is_negated: bool


def differences(text: str, other: str) -> list[float]:
    """Measures of a pair of sentences, each from 0 to 1 and the same in either order."""
    ours, theirs = _facts_of(text), _facts_of(other)
    numbers = bool(figures(text) - figures(other)), bool(figures(other) - figures(text))
    names = not theirs.terms.issuperset(ours.names), not ours.terms.issuperset(theirs.names)
    shared = [name for name in ours.names if name in theirs.names]
    is_reordered = shared != [name for name in theirs.names if name in shared]
    overlap = cosine(text, other)
    opening_shared = len(ours.opening & theirs.terms), len(theirs.opening & ours.terms)
    changes = [all(numbers), all(names), is_reordered, ours.is_negated != theirs.is_negated]
    return [
        overlap,
        1 / (1 + len(ours.terms ^ theirs.terms)),
        bool(figures(text) & figures(other)),
        bool(figures(text)) and figures(text) == figures(other),
        any(numbers),
        any(names),
        *(
            count / OPENING_TERMS
            for count in (*sorted(opening_shared), len(ours.opening & theirs.opening))
        ),
        *changes,
        # A change says more where little else has changed.
        *(change * overlap**2 for change in changes),
    ]


def _facts_of(text: str) -> _SentenceFacts:
    opening = frozenset(distinct_terms(text)[:OPENING_TERMS])
    return _SentenceFacts(term_set(text), name_terms(text), opening, is_negated(text))
