"""What the default summariser knows about each of a day's sentences. It weighs and adds them."""

import struct
from collections.abc import Sequence
from datetime import date
from functools import cache, partial

import numpy as np

from storysofar.engine.english.words import bigrams, distinct_terms, has_keyword
from storysofar.engine.scoring import Vector
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.term_matrix import TermIndex, TermMatrix
from storysofar.engine.summarising.textrank import rank_bags

# Days after which a sentence about a day is a recollection, and no longer that day's news.
HINDSIGHT, LONG_AFTER = 2, 7
# A timeline's sentence seldom has more terms than this.
AMPLE_TERMS = 18
# Between a sum (0), which favours long sentences, and a mean (1), which favours short ones.
LENGTH_DAMPING = 0.7

_OWN = struct.Struct("7d")


class SentenceFeatures:
    """For one day. What a sentence has by itself is worked out once."""

    def __init__(self, day: date, keywords: tuple[str, ...]) -> None:
        self._words, self._pairs = TermIndex[str](distinct_terms), TermIndex[str](bigrams)
        self._own = cache(partial(_own, day, keywords))

    def words(self, pool: Sequence[SourcedSentence]) -> TermMatrix:
        return self._words.bags([statement.sentence.text for statement in pool])

    def of(self, pool: Sequence[SourcedSentence]) -> dict[str, Vector]:
        words, pairs = self.words(pool), self._pairs.bags([each.sentence.text for each in pool])
        own = np.frombuffer(b"".join(map(self._own, pool))).reshape(len(pool), -1)
        position, lag, on_topic, title, names_the_day, names_only_others, names_several = own.T
        prominence = 1 / (1 + position)
        return {
            "textrank": np.log(rank_bags(words) * len(pool)),
            "common_words": _centrality(words, prominence),
            "on_topic_words": _centrality(words, prominence * on_topic),
            "shared_phrases": _support(pairs, prominence),
            "repeated_phrases": _support(pairs, (lag > 0).astype(float)),
            "remembered_words": _support(words, (lag > HINDSIGHT).astype(float)),
            "written_long_after": (lag > LONG_AFTER).astype(float),
            "keyword": on_topic,
            "first_sentence": (position == 0).astype(float),
            "title": title,
            "names_the_day": names_the_day,
            "names_only_others": names_only_others,
            "excess_terms": np.maximum(words.sizes - AMPLE_TERMS, 0.0),
            "names_several_days": names_several,
        }


def _own(day: date, keywords: tuple[str, ...], statement: SourcedSentence) -> bytes:
    sentence = statement.sentence
    return _OWN.pack(
        sentence.position,
        (statement.excerpt.day - day).days,
        has_keyword(sentence.text, keywords),
        sentence.is_title,
        sentence.tells_of(day),
        bool(sentence.days) and day not in sentence.days,
        len(sentence.days) > 1,
    )


def _centrality(bags: TermMatrix, weights: Vector) -> Vector:
    """How much of the weighted sentences' common vocabulary each sentence holds."""
    use = np.log1p(bags.per_item(weights.repeat(bags.sizes)))
    scale: Vector = (use.max(initial=0) or 1) * np.maximum(bags.sizes, 1) ** LENGTH_DAMPING
    return bags.per_sentence(use[bags.column]) / scale


def _support(bags: TermMatrix, weights: Vector) -> Vector:
    """The share of the other weighted sentences that has a typical item of each sentence."""
    cells = weights.repeat(bags.sizes)
    others = np.maximum(bags.per_item(cells)[bags.column] - cells, 0)
    mean: Vector = bags.per_sentence(others) / np.maximum(bags.sizes, 1)
    return np.sqrt(mean / (float(weights.sum()) + 1))
