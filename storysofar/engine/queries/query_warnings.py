"""Noticing a query that may not mean what its writer meant."""

from contextlib import suppress
from dataclasses import dataclass

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.queries.query_language import PIECE, parse_query

_OPERATORS = ("AND", "OR", "NOT")


@dataclass(frozen=True, slots=True)
class QueryHint:
    message: str
    mended: str | None  # None if the query makes no sense with those words as operators

    def __str__(self) -> str:
        return f"{self.message}; did you mean: {self.mended}" if self.mended else self.message


def hint_for(query: str | None) -> QueryHint | None:
    """A hint if the query has "and", "or" or "not" in lower case, where each is only a word."""
    words = dict.fromkeys(filter(_looks_like_operator, PIECE.findall(query or "")))
    if not query or not words:
        return None
    what = "is a word" if len(words) == 1 else "are words"
    named = " and ".join(f'"{word}"' for word in words)
    message = f"{named} {what} that every match must contain, since operators are in capitals"
    mended = PIECE.sub(lambda each: each[0].upper() if each[0] in words else each[0], query)
    with suppress(InvalidSetting):
        parse_query(mended)
        return QueryHint(message, mended)
    return QueryHint(message, None)


def _looks_like_operator(piece: str) -> bool:
    return piece.upper() in _OPERATORS and piece not in _OPERATORS
