"""WILSON's edge weight W4: the best BM25 relevance to the keywords among an edge's sentences.

Its idf comes from the whole story, so it cannot be kept current a day at a time.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rank_bm25 import BM25Okapi

from storysofar.engine.domain.excerpt import Excerpt, PeriodKey, earliest_first, is_day
from storysofar.engine.language import terms
from storysofar.engine.ranking.month_references import Votes


def relevance(filed: Mapping[PeriodKey, Sequence[Excerpt]], keywords: tuple[str, ...]) -> Votes:
    sentences = {
        (excerpt.article_id, sentence.position): (excerpt.day, sentence)
        for period in sorted(filter(is_day, filed))
        for excerpt in sorted(filed[period], key=earliest_first)
        for sentence in excerpt.sentences
    }.values()
    corpus = [terms(sentence.text) for _, sentence in sentences]
    weights: Votes = defaultdict(dict)
    if any(corpus):
        scores = BM25Okapi(corpus).get_scores(terms(" ".join(keywords))).tolist()
        for (origin, sentence), score in zip(sentences, scores, strict=True):
            for day in sentence.days:
                weights[day][origin] = max(weights[day].get(origin, 0.0), score)
    return weights
