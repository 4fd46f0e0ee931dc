"""Queries: words, "phrases", fields, AND, OR, NOT and brackets, with commas between alternatives.

The archive indexes the same tokens that are matched here, so a query means the same in both.
"""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import (
    STOP_WORDS,
    inflections,
    is_labelled_comment,
    stem,
    without_possessives,
)
from storysofar.engine.queries.outlet_matching import is_from

MAX_QUERY = 1_000
# The archive's parser overflows on some queries two levels deeper.
MAX_DEPTH = 6
LONGEST_TOKEN = 64
# Stands between title and text, so that no phrase spans them. No word is spelled with it.
BREAK = "¶"

_WORD = re.compile(r"[^\W_]+")
_FIELD = re.compile(r"(?i)(source|title):([^\W_].*)?")
_ACCENTS = re.compile("[\u0300-\u036f]")
# The comma in 1,000 separates no alternatives.
PIECE = re.compile(r'["“”][^"“”]*["“”]?|[(),]|(?:[^\s(),"“”]|(?<=\d),(?=\d{3}\b))+')


@dataclass(frozen=True, slots=True)
class SearchableText:
    """An article as queries see it."""

    line: str  # its tokens, each with a space on both sides
    tokens: frozenset[str]
    article: Article

    @classmethod
    def of(cls, line: str, article: Article) -> "SearchableText":
        return cls(line, frozenset(line.split()), article)


@dataclass(frozen=True, slots=True)
class Phrase:
    tokens: tuple[str, ...]
    typed: str
    in_title: bool = False
    # If it is quoted, its words with their regular endings: "ferry" and Ferris have the same token.
    spelling: re.Pattern[str] | None = None

    @property
    def needs_only_tokens(self) -> bool:
        return not (self.in_title or self.spelling)

    def matches(self, text: SearchableText) -> bool:
        if not text.tokens.issuperset(self.tokens):
            return False
        line = text.line.partition(BREAK)[0] if self.in_title else text.line
        parts = (text.article.title,) if self.in_title else (text.article.title, text.article.text)
        return f" {' '.join(self.tokens)} " in line and (
            not self.spelling or any(map(self.spelling.search, map(_plain, parts)))
        )


@dataclass(frozen=True, slots=True)
class FromOutlet:
    name: str
    tokens = (BREAK,)  # Every article has it.
    needs_only_tokens = False

    def matches(self, text: SearchableText) -> bool:
        return is_from([self.name], text.article.source, text.article.url)


@dataclass(frozen=True, slots=True)
class IsComment:
    tokens = (BREAK,)
    needs_only_tokens = False

    def matches(self, text: SearchableText) -> bool:
        return is_labelled_comment(text.article.title, text.article.url)


@dataclass(frozen=True, slots=True)
class AllOf:
    wanted: tuple["Query", ...]
    unwanted: tuple["Query", ...] = ()

    @property
    def needs_only_tokens(self) -> bool:
        return all(part.needs_only_tokens for part in (*self.wanted, *self.unwanted))

    def matches(self, text: SearchableText) -> bool:
        wanted = all(part.matches(text) for part in self.wanted)
        return wanted and not any(part.matches(text) for part in self.unwanted)


@dataclass(frozen=True, slots=True)
class AnyOf:
    wanted: tuple["Query", ...]

    @property
    def needs_only_tokens(self) -> bool:
        return all(part.needs_only_tokens for part in self.wanted)

    def matches(self, text: SearchableText) -> bool:
        return any(part.matches(text) for part in self.wanted)


Condition = Phrase | FromOutlet | IsComment
Query = Condition | AllOf | AnyOf


def text_of(article: Article) -> SearchableText:
    return SearchableText(*_searchable(article.text, article.title), article)


def wanted_phrases(query: Query) -> list[Phrase]:
    """The query's phrases, less those under NOT."""
    if isinstance(query, Condition):
        return [query] if isinstance(query, Phrase) else []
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
        parsed = _alternatives(pieces, depth=0, field="")
        if pieces:
            raise ValueError("a ')' has no '(' before it")
    except ValueError as error:
        raise InvalidSetting(f"cannot read the query {query[:80]!r}: {error}") from None
    return parsed


def _alternatives(pieces: deque[str], depth: int, field: str) -> Query:
    if depth > MAX_DEPTH:
        raise ValueError(f"brackets go more than {MAX_DEPTH} deep")
    parts = [_conditions(pieces, depth, field)]
    while pieces and pieces[0] in ("OR", ","):
        pieces.popleft()
        parts.append(_conditions(pieces, depth, field))
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))


def _conditions(pieces: deque[str], depth: int, field: str) -> Query:
    wanted: list[Query] = []
    unwanted: list[Query] = []
    while not (wanted or unwanted) or (pieces and pieces[0] not in ("OR", ",", ")")):
        if (wanted or unwanted) and pieces[0] == "AND":
            pieces.popleft()
        if negated := bool(pieces and pieces[0] == "NOT"):
            pieces.popleft()
        (unwanted if negated else wanted).append(_operand(pieces, depth, field))
    if not wanted:
        raise ValueError("NOT needs something to look for beside it, as in: oil NOT olive")
    return wanted[0] if len(wanted) == 1 and not unwanted else AllOf(tuple(wanted), tuple(unwanted))


def _operand(pieces: deque[str], depth: int, field: str) -> Query:
    piece = pieces.popleft() if pieces else ""
    if piece.lower() == "is:comment":
        return IsComment()
    if named := _FIELD.fullmatch(piece):  # With nothing that it could cover, it is a plain word.
        if named[2]:
            return _condition(named[2], named[1].lower())
        if pieces and pieces[0][0] in '("':
            field, piece = named[1].lower(), pieces.popleft()
    if piece == "(":
        inside = _alternatives(pieces, depth + 1, field)
        if not pieces:
            raise ValueError("a '(' is never closed")
        pieces.popleft()
        return inside
    if piece in ("", "AND", "OR", "NOT", ",", ")"):
        raise ValueError(f"a word is missing {f'before {piece!r}' if piece else 'at the end'}")
    if not piece.strip("&|"):
        raise ValueError(f"write {'AND' if '&' in piece else 'OR'} for {piece!r}")
    if piece.count('"') == 1:
        raise ValueError("a quotation mark is never closed")
    if piece.startswith("-") or piece.endswith("*"):
        raise ValueError(f"{piece!r}: write NOT for '-'; and words match in any form without '*'")
    return _condition(piece, field)


def _condition(piece: str, field: str) -> Condition:
    if not (tokens := _tokens(piece)):
        raise ValueError(f"{piece!r} has no letter or digit to look for")
    typed = piece.strip('"')
    if field == "source":
        return FromOutlet(typed)
    return Phrase(
        tuple(tokens), typed, field == "title", _spelling(typed) if piece != typed else None
    )


def _spelling(phrase: str) -> re.Pattern[str]:
    words = (f"(?:{'|'.join(sorted(inflections(each)))})" for each in _WORD.findall(_plain(phrase)))
    return re.compile(r"(?<![^\W_])" + r"[\W_]+".join(words) + r"(?![^\W_])")


# An article is matched by the router, and again by each story that takes it.
@cached_function(bytes_per_character=9)
def _searchable(text: str, title: str) -> tuple[str, frozenset[str]]:
    tokens = [*_tokens(title), BREAK, *_tokens(text)]
    return f" {' '.join(tokens)} ", frozenset(tokens)


def _tokens(text: str) -> list[str]:
    return [stem(word[:LONGEST_TOKEN]) for word in _WORD.findall(_plain(text))]


def _plain(text: str) -> str:
    return _ACCENTS.sub("", without_possessives(unicodedata.normalize("NFKD", text).casefold()))
