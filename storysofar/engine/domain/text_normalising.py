"""Reducing a text to its words, so that quotation marks and capitals do not affect comparisons."""

import re

_WORD = re.compile(r"\w+")
# Soft hyphens and the like change how a word is set, and not which word it is.
_UNSEEN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


def wording(text: str) -> str:
    """The text's words in lower case, with one space between them."""
    return " ".join(_WORD.findall(without_invisibles(text).casefold()))


def without_invisibles(text: str) -> str:
    return _UNSEEN.sub("", text)
