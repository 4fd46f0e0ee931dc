"""Queries: words, "phrases", AND, OR, NOT and brackets, with commas between alternatives.

The archive indexes the same tokens that are matched here, so a query means the same in both.
"""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import STOP_WORDS, stem, without_possessives

MAX_QUERY = 1_000
# The archive's parser overflows on some queries two levels deeper.
MAX_DEPTH = 6
LONGEST_TOKEN = 64
# Stands between title and text, so that no phrase spans them. No word is spelled with it.
_BREAK = "¶"

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
# The comma in 1,000 separates no alternatives.
PIECE = re.compile(r'["“”][^"“”]*["“”]?|[(),]|(?:[^\s(),"“”]|(?<=\d),(?=\d{3}\b))+')


@dataclass(frozen=True, slots=True)
class SearchableText:
    """An article as queries see it."""

    line: str  # its tokens, each with a space on both sides
    tokens: frozenset[str]


@dataclass(frozen=True, slots=True)
class Phrase:
    tokens: tuple[str, ...]
    typed: str

    def matches(self, text: SearchableText) -> bool:
        present = text.tokens.issuperset(self.tokens)
        return present and (len(self.tokens) == 1 or f" {' '.join(self.tokens)} " in text.line)


@dataclass(frozen=True, slots=True)
class AllOf:
    wanted: tuple["Query", ...]
    unwanted: tuple["Query", ...] = ()

    def matches(self, text: SearchableText) -> bool:
        wanted = all(part.matches(text) for part in self.wanted)
        return wanted and not any(part.matches(text) for part in self.unwanted)


@dataclass(frozen=True, slots=True)
class AnyOf:
    wanted: tuple["Query", ...]

    def matches(self, text: SearchableText) -> bool:
        return any(part.matches(text) for part in self.wanted)


Query = Phrase | AllOf | AnyOf


def text_of(article: Article) -> SearchableText:
    return _searchable(article.text, article.title)


def wanted_phrases(query: Query) -> list[Phrase]:
    """The query's phrases, less those under NOT."""
    if isinstance(query, Phrase):
        return [query]
    return [phrase for part in query.wanted for phrase in wanted_phrases(part)]


def keywords_of(query: Query) -> list[str]:
    """The words that the query looks for. A sentence seldom repeats a whole phrase."""
    keywords = []
    for phrase in wanted_phrases(query):
        words = [word for word in phrase.typed.split() if word.lower() not in STOP_WORDS]
        keywords += words or [phrase.typed]
    return keywords


def parse_query(query: str) -> Query:
    if len(query) > MAX_QUERY or not "".join(query.split()).isprintable():
        raise InvalidSetting(f"a query is up to {MAX_QUERY:,} printable characters")
    pieces = deque(PIECE.findall(re.sub("[“”]", '"', query)))
    try:
        parsed = _alternatives(pieces, depth=0)
        if pieces:
            raise ValueError("a ')' has no '(' before it")
    except ValueError as error:
        raise InvalidSetting(f"cannot read the query {query[:80]!r}: {error}") from None
    return parsed


def _alternatives(pieces: deque[str], depth: int) -> Query:
    if depth > MAX_DEPTH:
        raise ValueError(f"brackets go more than {MAX_DEPTH} deep")
    parts = [_conditions(pieces, depth)]
    while pieces and pieces[0] in ("OR", ","):
        pieces.popleft()
        parts.append(_conditions(pieces, depth))
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))


def _conditions(pieces: deque[str], depth: int) -> Query:
    wanted: list[Query] = []
    unwanted: list[Query] = []
    while not (wanted or unwanted) or (pieces and pieces[0] not in ("OR", ",", ")")):
        if (wanted or unwanted) and pieces[0] == "AND":
            pieces.popleft()
        if negated := bool(pieces and pieces[0] == "NOT"):
            pieces.popleft()
        (unwanted if negated else wanted).append(_operand(pieces, depth))
    if not wanted:
        raise ValueError("NOT needs something to look for beside it, as in: oil NOT olive")
    return wanted[0] if len(wanted) == 1 and not unwanted else AllOf(tuple(wanted), tuple(unwanted))


def _operand(pieces: deque[str], depth: int) -> Query:
    piece = pieces.popleft() if pieces else ""
    if piece == "(":
        inside = _alternatives(pieces, depth + 1)
        if not pieces:
            raise ValueError("a '(' is never closed")
        pieces.popleft()
        return inside
    if piece in ("", "AND", "OR", "NOT", ",", ")"):
        raise ValueError(f"a word is missing {f'before {piece!r}' if piece else 'at the end'}")
    if piece.count('"') == 1:
        raise ValueError("a quotation mark is never closed")
    if piece.startswith("-") or piece.endswith("*"):
        raise ValueError(f"{piece!r}: write NOT for '-'; and words match in any form without '*'")
    if not (tokens := _tokens(piece)):
        raise ValueError(f"{piece!r} has no letter or digit to look for")
    return Phrase(tuple(tokens), piece.strip('"'))


# An article is matched by the router, and again by each story that takes it.
@cached_function(bytes_per_character=9)
def _searchable(text: str, title: str) -> SearchableText:
    tokens = [*_tokens(title), _BREAK, *_tokens(text)]
    return SearchableText(f" {' '.join(tokens)} ", frozenset(tokens))


def _tokens(text: str) -> list[str]:
    plain = _ACCENTS.sub("", without_possessives(unicodedata.normalize("NFKD", text).casefold()))
    return [stem(word[:LONGEST_TOKEN]) for word in _WORD.findall(plain)]
