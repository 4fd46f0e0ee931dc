"""Telling names from other words, by their capitals."""

import re

from storysofar.engine.english.content_words import distinct_terms
from storysofar.engine.english.dates.vocabulary import CALENDAR_TERMS

_CAPITALISED = re.compile(r"\b[A-Z][\w'’-]+")


def name_terms(text: str) -> tuple[str, ...]:
    """The terms of the text's names, in order. A headline's capitals mark none."""
    capitalised = "" if text.isupper() or text.istitle() else " ".join(_CAPITALISED.findall(text))
    return tuple(term for term in distinct_terms(capitalised) if term not in CALENDAR_TERMS)
