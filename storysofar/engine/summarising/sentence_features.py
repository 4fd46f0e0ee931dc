"""What the default summariser knows about each of a day's sentences. It weighs and adds them."""

from collections.abc import Hashable, Sequence
from datetime import date
from itertools import chain

import numpy as np

from storysofar.engine.scoring import Vector
from storysofar.engine.summarising.syndication import Statement
from storysofar.engine.summarising.textrank import textrank
from storysofar.engine.text.words import bigrams, distinct_terms, has_keyword

# Days after which a sentence about a day is a recollection, and no longer that day's news.
HINDSIGHT, LONG_AFTER = 2, 7
# A timeline's sentence seldom has more terms than this.
AMPLE_TERMS = 18
# Between a sum (0), which favours long sentences, and a mean (1), which favours short ones.
LENGTH_DAMPING = 0.7


def sentence_features(
    day: date, pool: Sequence[Statement], keywords: tuple[str, ...]
) -> dict[str, Vector]:
    texts = [statement.sentence.text for statement in pool]
    distinct = list(map(distinct_terms, texts))
    words, pairs = _Bags(distinct), _Bags([bigrams(text) for text in texts])
    position = np.array([statement.sentence.position for statement in pool], float)
    lag = np.array([(statement.excerpt.day - day).days for statement in pool], float)
    prominence = 1 / (1 + position)
    on_topic = np.array([has_keyword(text, keywords) for text in texts], float)
    return {
        "textrank": np.log(textrank(distinct) * len(pool)),
        "common_words": words.centrality(prominence),
        "on_topic_words": words.centrality(prominence * on_topic),
        "shared_phrases": pairs.support(prominence),
        "repeated_phrases": pairs.support((lag > 0).astype(float)),
        "remembered_words": words.support((lag > HINDSIGHT).astype(float)),
        "written_long_after": (lag > LONG_AFTER).astype(float),
        "keyword": on_topic,
        "first_sentence": (position == 0).astype(float),
        "title": np.array([s.sentence.is_title for s in pool], float),
        "names_the_day": np.array([s.sentence.tells_of(day) for s in pool], float),
        "names_only_others": np.array(
            [bool(s.sentence.days) and day not in s.sentence.days for s in pool], float
        ),
        "excess_terms": np.maximum(words.sizes - AMPLE_TERMS, 0),
        "names_several_days": np.array([len(s.sentence.days) > 1 for s in pool], float),
    }


class _Bags:
    """Each sentence's distinct words or phrases, as the cells of a sparse matrix."""

    def __init__(self, bags: Sequence[Sequence[Hashable]]) -> None:
        items = list(chain.from_iterable(bags))
        numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
        sizes = [len(bag) for bag in bags]
        self.sizes = np.array(sizes, float)
        self._row = np.arange(len(bags)).repeat(sizes)
        self._column = np.fromiter(map(numbers.__getitem__, items), np.intp, len(items))

    def centrality(self, weights: Vector) -> Vector:
        """How much of the weighted sentences' common vocabulary each sentence holds."""
        use = np.log1p(self._use(weights))
        scale: Vector = (use.max(initial=0) or 1) * np.maximum(self.sizes, 1) ** LENGTH_DAMPING
        return self._per_sentence(use) / scale

    def support(self, weights: Vector) -> Vector:
        """The share of the other weighted sentences that has a typical item of each sentence."""
        others = np.maximum(self._use(weights) - weights[self._row], 0)
        mean: Vector = self._per_sentence(others) / np.maximum(self.sizes, 1)
        return np.sqrt(mean / (float(weights.sum()) + 1))

    def _use(self, weights: Vector) -> Vector:
        """For each cell, the total weight of the sentences that hold its item."""
        return np.bincount(self._column, weights[self._row])[self._column].astype(float)

    def _per_sentence(self, cells: Vector) -> Vector:
        return np.bincount(self._row, cells, len(self.sizes)).astype(float)
