"""What the pair model is told about two sentences beside their vectors.

An encoder hardly tells 4 from 11, Austria from Australia, or "A sued B" from "B sued A". These
measures show such differences, and the fit decides what each is worth.
"""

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


def differences(text: str, other: str) -> list[float]:
    """Measures of a pair of sentences, each from 0 to 1 and the same in either order."""
    ours, theirs = term_set(text), term_set(other)
    our_names, their_names = name_terms(text), name_terms(other)
    our_start, their_start = (set(distinct_terms(each)[:OPENING_TERMS]) for each in (text, other))
    numbers = bool(figures(text) - figures(other)), bool(figures(other) - figures(text))
    names = not theirs.issuperset(our_names), not ours.issuperset(their_names)
    shared = [name for name in our_names if name in their_names]
    is_reordered = shared != [name for name in their_names if name in shared]
    overlap = cosine(text, other)
    opening_shared = sorted((len(our_start & theirs), len(their_start & ours)))
    changes = [all(numbers), all(names), is_reordered, is_negated(text) != is_negated(other)]
    return [
        overlap,
        1 / (1 + len(ours ^ theirs)),
        bool(figures(text) & figures(other)),
        bool(figures(text)) and figures(text) == figures(other),
        any(numbers),
        any(names),
        *(count / OPENING_TERMS for count in (*opening_shared, len(our_start & their_start))),
        *changes,
        # A change says more where little else has changed.
        *(change * overlap**2 for change in changes),
    ]
