"""The features of each sentence. The default summariser scores it by their weighted sum."""

import numpy as np

from storysofar.engine.feature_scoring import Vector
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.term_matrix import HashedSentences, TermMatrix
from storysofar.engine.summarising.textrank import rank_sentences

# Days after which a sentence about a day is a recollection, and no longer that day's news.
HINDSIGHT, LONG_AFTER = 2, 7
# A timeline's sentence seldom has more terms than this.
AMPLE_TERMS = 18
# Between a sum (0), which favours long sentences, and a mean (1), which favours short ones.
LENGTH_DAMPING = 0.7
# TextRank is one feature among many, so a few of its steps are enough.
RANK_TOLERANCE = 0.01


class Candidates:
    """Some of a day's sentences and titles, with a row of `facts` about each."""

    # Those that no other sentence affects. `lag` is how many days later its article came out.
    # A `title` is a `headline` unless it is all that its article has.
    FACTS = (
        *("article", "position", "lag", "keyword", "title", "headline"),
        *("names_the_day", "names_only_others", "names_several_days", "leads_with_deaths"),
    )

    def __init__(self, sentences: list[SourcedSentence], facts: Vector) -> None:
        self.sentences = sentences
        self.facts: dict[str, Vector] = dict(zip(self.FACTS, facts.T, strict=True))
        terms = HashedSentences([each.analysis.terms for each in sentences])
        self.words, self._pairs = terms.words(), terms.pairs()

    def features(self) -> dict[str, Vector]:
        words, pairs, facts = self.words, self._pairs, self.facts
        prominence, lag = 1 / (1 + facts["position"]), facts["lag"]
        return {
            "textrank": np.log(rank_sentences(words, RANK_TOLERANCE) * len(lag)),
            "common_words": _centrality(words, prominence),
            "on_topic_words": _centrality(words, prominence * facts["keyword"]),
            "shared_phrases": _support(pairs, prominence),
            "repeated_phrases": _support(pairs, (lag > 0).astype(float)),
            "remembered_words": _support(words, (lag > HINDSIGHT).astype(float)),
            "written_long_after": (lag > LONG_AFTER).astype(float),
            "keyword": facts["keyword"],
            "first_sentence": (facts["position"] == 0).astype(float),
            "title": facts["title"],
            "names_the_day": facts["names_the_day"],
            "names_only_others": facts["names_only_others"],
            "excess_terms": np.maximum(words.sizes - AMPLE_TERMS, 0.0),
            "names_several_days": facts["names_several_days"],
        }


def _centrality(matrix: TermMatrix, weights: Vector) -> Vector:
    """How much of the weighted sentences' common vocabulary each sentence holds."""
    use = np.log1p(matrix.per_item(weights[matrix.row]))
    scale: Vector = (use.max(initial=0) or 1) * np.maximum(matrix.sizes, 1) ** LENGTH_DAMPING
    return matrix.per_sentence(use[matrix.column]) / scale


def _support(matrix: TermMatrix, weights: Vector) -> Vector:
    """The share of the other weighted sentences that has a typical item of each sentence."""
    cells = weights[matrix.row]
    others = np.maximum(matrix.per_item(cells)[matrix.column] - cells, 0)
    mean: Vector = matrix.per_sentence(others) / np.maximum(matrix.sizes, 1)
    return np.sqrt(mean / (float(weights.sum()) + 1))
