"""Noticing a query that may not mean what its writer meant."""

import re
from contextlib import suppress
from dataclasses import dataclass

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.queries.query_language import PIECE, parse_query

_OPERATORS = ("AND", "OR", "NOT")
_AND_SIGN = re.compile(r"&&|^&|&$|(?<=[a-z]{3})&(?=[a-z]{3})")
_OR_SIGN = re.compile(r"\|+")


@dataclass(frozen=True, slots=True)
class QueryHint:
    message: str
    mended: str | None  # None if the query makes no sense with those words as operators

    def __str__(self) -> str:
        return f"{self.message}; did you mean: {self.mended}" if self.mended else self.message


def hint_for(query: str | None) -> QueryHint | None:
    """A hint if the query has what other search engines take for an operator."""
    pieces = PIECE.findall(query or "")
    words = dict.fromkeys(filter(_looks_like_operator, pieces))
    has_signs = any(_with_words_for_signs(piece) != piece for piece in pieces)
    if not query or not (words or has_signs):
        return None
    what = "is a word" if len(words) == 1 else "are words"
    named = " and ".join(f'"{word}"' for word in words)
    causes = (
        words and f"{named} {what} that every match must contain, since operators are in capitals",
        has_signs and '"&" and "|" are not operators, which are written AND and OR',
    )
    message = ", and ".join(map(str, filter(None, causes)))
    mended = PIECE.sub(
        lambda p: p[0].upper() if p[0] in words else _with_words_for_signs(p[0]), query
    )
    with suppress(InvalidSetting):
        parse_query(mended)
        return QueryHint(message, mended)
    return QueryHint(message, None)


def _looks_like_operator(piece: str) -> bool:
    return piece.upper() in _OPERATORS and piece not in _OPERATORS


def _with_words_for_signs(piece: str) -> str:
    """A phrase keeps its signs, as does a name such as AT&T or R&D."""
    if piece[0] in '"“”':
        return piece
    return _OR_SIGN.sub(" OR ", _AND_SIGN.sub(" AND ", piece)).strip()
