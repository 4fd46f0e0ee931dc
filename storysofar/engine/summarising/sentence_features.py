"""The features of each sentence. The default summariser scores it by their weighted sum."""

import struct
from collections.abc import Sequence
from datetime import date
from functools import cache, partial

import numpy as np

from storysofar.engine.feature_scoring import Vector
from storysofar.engine.language import bigrams, distinct_terms, has_keyword
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.term_matrix import TermIndex, TermMatrix
from storysofar.engine.summarising.textrank import rank_sentences

# Days after which a sentence about a day is a recollection, and no longer that day's news.
HINDSIGHT, LONG_AFTER = 2, 7
# A timeline's sentence seldom has more terms than this.
AMPLE_TERMS = 18
# Between a sum (0), which favours long sentences, and a mean (1), which favours short ones.
LENGTH_DAMPING = 0.7

_STANDALONE_ROW = struct.Struct("7d")


class SentenceFeatures:
    """Computes the features of one day's sentences, each time that the day changes."""

    def __init__(self, day: date, keywords: tuple[str, ...]) -> None:
        self._words, self._pairs = TermIndex[str](distinct_terms), TermIndex[str](bigrams)
        self._standalone_features = cache(partial(_standalone_features, day, keywords))

    def words(self, pool: Sequence[SourcedSentence]) -> TermMatrix:
        return self._words.matrix([sourced.sentence.text for sourced in pool])

    def of(self, pool: Sequence[SourcedSentence]) -> dict[str, Vector]:
        words, pairs = self.words(pool), self._pairs.matrix([each.sentence.text for each in pool])
        standalone = np.frombuffer(b"".join(map(self._standalone_features, pool))).reshape(
            len(pool), -1
        )
        position, lag, on_topic, title, names_the_day, names_only_others, names_several = (
            standalone.T
        )
        prominence = 1 / (1 + position)
        return {
            "textrank": np.log(rank_sentences(words) * len(pool)),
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


def _standalone_features(day: date, keywords: tuple[str, ...], sourced: SourcedSentence) -> bytes:
    """Those that no other sentence affects, packed as a row of floats."""
    sentence = sourced.sentence
    return _STANDALONE_ROW.pack(
        sentence.position,
        (sourced.excerpt.day - day).days,
        has_keyword(sentence.text, keywords),
        sentence.is_title,
        sentence.tells_of(day),
        bool(sentence.days) and day not in sentence.days,
        len(sentence.days) > 1,
    )


def _centrality(matrix: TermMatrix, weights: Vector) -> Vector:
    """How much of the weighted sentences' common vocabulary each sentence holds."""
    use = np.log1p(matrix.per_item(weights.repeat(matrix.sizes)))
    scale: Vector = (use.max(initial=0) or 1) * np.maximum(matrix.sizes, 1) ** LENGTH_DAMPING
    return matrix.per_sentence(use[matrix.column]) / scale


def _support(matrix: TermMatrix, weights: Vector) -> Vector:
    """The share of the other weighted sentences that has a typical item of each sentence."""
    cells = weights.repeat(matrix.sizes)
    others = np.maximum(matrix.per_item(cells)[matrix.column] - cells, 0)
    mean: Vector = matrix.per_sentence(others) / np.maximum(matrix.sizes, 1)
    return np.sqrt(mean / (float(weights.sum()) + 1))
