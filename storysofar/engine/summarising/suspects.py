"""Which sentences may be copies of one another. Most are not, and need never be compared."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import chain

from storysofar.engine.judging.copies import COPY_OVERLAP, overlaps
from storysofar.engine.text.words import distinct_terms

# A term that this many sentences have is common, and lists no more, which keeps a flood linear.
COMMON = 200


class Suspects:
    """Holds every sentence that overlaps another as a copy does, in whatever order they came.

    Two such either share a term that is not common, which finds the one from the other, or else
    are both mostly of common terms.
    """

    def __init__(self) -> None:
        self._read: set[str] = set()
        self._suspects: set[str] = set()
        self._by_term: dict[str, list[str]] = defaultdict(list)
        self._common: set[str] = set()

    def among(self, texts: Collection[str]) -> set[str]:
        for text in [text for text in texts if text not in self._read]:
            self._add(text)
        return self._suspects.intersection(texts)

    def _add(self, text: str) -> None:
        terms = distinct_terms(text)
        listed = {term: self._by_term[term] for term in terms if term not in self._common}
        # A copy lacks at most `spare` of the terms, so of any two more than that it has two.
        spare = len(terms) - math.ceil(COPY_OVERLAP * len(terms))
        rarest = sorted(listed.values(), key=len)[: spare + 2]
        if len(rarest) <= spare:
            self._suspects.add(text)
        if any(rarest):
            shared, fewest = Counter(chain.from_iterable(rarest)), len(rarest) - spare
            if like := [each for each, n in shared.items() if n >= fewest and overlaps(text, each)]:
                self._suspects.update(like, [text])

        self._read.add(text)
        for term, holders in listed.items():
            holders.append(text)
            if len(holders) == COMMON:
                self._common.add(term)
                self._suspects.update(filter(self._is_mostly_common, self._by_term.pop(term)))

    def _is_mostly_common(self, text: str) -> bool:
        terms = distinct_terms(text)
        return len(self._common.intersection(terms)) >= COPY_OVERLAP * len(terms)
