"""Noticing, at almost no cost, that articles which are meant as one story are plainly many."""

import heapq
import math
import zlib
from collections.abc import Mapping
from itertools import combinations
from statistics import median

from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.language import CALENDAR_TERMS, has_keyword, term_set

FEWEST, SAMPLED, READ_CHARACTERS = 20, 50, 600
# Two flashes on one story often share no word, so shorter articles are not sampled.
SHORTEST = 150
# In one story the middle pair of articles has a cosine of .015 to .4; in a wire, up to .01.
UNRELATED = 0.011


class InputSample:
    """The same sample whatever the order, in bounded memory."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, str]] = []

    def add(self, article: Article) -> None:
        if len(text := f"{article.title} {article.text[:READ_CHARACTERS]}") >= SHORTEST:
            keep = heapq.heappush if len(self._heap) < SAMPLED else heapq.heappushpop
            keep(self._heap, (zlib.crc32(text.encode(errors="replace")), text))

    def is_many_stories(self, rarity: Mapping[str, float], keywords: tuple[str, ...]) -> bool:
        texts = {text for _, text in self._heap}
        if len(texts) < FEWEST or 2 * sum(has_keyword(t, keywords) for t in texts) > len(texts):
            return False
        vectors = [_unit_vector(text, rarity) for text in texts]
        pairs = combinations(vectors, 2)
        return median(sum(a[t] * b[t] for t in a.keys() & b.keys()) for a, b in pairs) < UNRELATED


def _unit_vector(text: str, rarity: Mapping[str, float]) -> dict[str, float]:
    terms = (each for each in term_set(text) if not (each in CALENDAR_TERMS or each.isdigit()))
    weights = {term: rarity.get(term, 1) for term in terms}
    length = math.hypot(*weights.values()) or 1
    return {term: weight / length for term, weight in weights.items()}
