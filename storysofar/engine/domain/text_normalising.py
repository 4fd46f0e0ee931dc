"""Reducing a text to its words, so that quotation marks and capitals do not affect comparisons."""

import re
from hashlib import blake2b

_WORD = re.compile(r"\w+")
# Soft hyphens and the like change how a word is set, and not which word it is.
_UNSEEN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


def wording(text: str) -> str:
    """The text's words in lower case, with one space between them."""
    return " ".join(_WORD.findall(without_invisibles(text).casefold()))


def without_invisibles(text: str) -> str:
    return _UNSEEN.sub("", text)


def content_hash(text: str) -> int:
    """It has 64 bits, so that no other text can be found that has the same."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
