"""Which of many queries an article matches, at a cost that hardly grows with their number."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

from storysofar.engine.language import STOP_WORDS
from storysofar.engine.queries.query_language import BREAK, AnyOf, Condition, Query, SearchableText

K = TypeVar("K", bound=Hashable)
Clause = frozenset[str]


class QueryRouter(Generic[K]):
    """Indexes each clause by its rarest token, and tries a query only if a clause is met."""

    def __init__(self, queries: Mapping[K, Query]) -> None:
        self._by_token: dict[str, list[tuple[Clause, K, Query]]] = defaultdict(list)
        for key, query in queries.items():
            for clause in _clauses(query):
                self._by_token[max(clause, key=_rarity)].append((clause, key, query))
        self._tokens = frozenset(self._by_token)

    def route(self, text: SearchableText) -> set[K]:
        tokens = text.tokens
        tried = {
            key: query
            for token in self._tokens & tokens
            for clause, key, query in self._by_token[token]
            if clause <= tokens
        }
        return {key for key, query in tried.items() if query.matches(text)}


def _clauses(query: Query) -> list[Clause]:
    """Sets of tokens, of which every matching text holds at least one whole."""
    if isinstance(query, Condition):
        return [frozenset(query.tokens)]
    parts = [_clauses(part) for part in query.wanted]
    if isinstance(query, AnyOf):
        return [clause for part in parts for clause in part]
    always = Clause().union(*(part[0] for part in parts if len(part) == 1))
    # Multiplying out several lists of alternatives is exponential, so only the shortest is used.
    alternatives = min((part for part in parts if len(part) > 1), key=len, default=[Clause()])
    return [always | clause for clause in alternatives]


def _rarity(token: str) -> int:
    """A guess from its spelling: longer words are rarer."""
    return -1 if token == BREAK else 0 if token in STOP_WORDS else len(token)
