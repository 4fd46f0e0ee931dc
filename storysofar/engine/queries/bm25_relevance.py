"""How well each of the articles that match a query does so, by BM25."""

import math
from collections.abc import Callable, Iterable

from rank_bm25 import BM25Okapi

from storysofar.engine.queries.query_language import Phrase, Query, wanted_phrases


def relevance(
    query: Query, lines: Iterable[str], share_with: Callable[[Phrase], float]
) -> list[float]:
    """A score for each match's `SearchableText.line`. A phrase counts as one term.

    `share_with` gives the share of all articles that have a phrase. The matches alone cannot say
    how rare one is, since every match has the phrases that are required.
    """
    phrases = {f" {' '.join(each.tokens)} ": each for each in wanted_phrases(query)}
    hits, lengths = [], []
    for line in lines:
        hits.append([term for term in phrases for _ in range(line.count(term))])
        lengths.append(line.count(" "))
    if not any(hits):
        return [0.0] * len(hits)
    # It is given only the words that are looked for, since counting the rest would take seconds.
    scorer = BM25Okapi(hits)
    scorer.doc_len, scorer.avgdl = lengths, sum(lengths) / len(lengths)
    shares = {term: share_with(phrase) for term, phrase in phrases.items()}
    scorer.idf = {term: math.log1p(1 / share) for term, share in shares.items() if share}
    scores: list[float] = scorer.get_scores(list(phrases)).tolist()
    return scores
