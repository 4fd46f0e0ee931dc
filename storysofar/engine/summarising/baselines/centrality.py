"""The summarisers that run PageRank over a graph of sentences. They differ in its edges."""

from collections.abc import Sequence

import numpy as np

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.feature_scoring import PLACES, Vector, best_first
from storysofar.engine.language import terms
from storysofar.engine.summarising.baselines.similarity_matrices import (
    Matrix,
    embedded,
    positive_cosines,
    shared_terms,
    tfidf_cosines,
)
from storysofar.engine.summarising.textrank import pagerank, textrank

# The cosine above which LexRank links two sentences: the best of the thresholds its authors tried.
LEXRANK_THRESHOLD = 0.1


def textrank_bm25(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    """Barrios et al. (2016): an edge is one sentence's BM25 score with the other as the query.

    Departs in counting a term once per sentence, so that repeating a word earns nothing.
    """
    return best_first(textrank(list(map(terms, sentences))))


def textrank_overlap(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    """Mihalcea and Tarau (2004): an edge is the shared words over the sum of the log lengths.

    Departs in taking a sentence to have at least two terms, as the log of one would divide by zero.
    """
    log_lengths = np.log([max(len(terms(text)), 2) for text in sentences])
    edges = shared_terms(sentences) / np.add.outer(log_lengths, log_lengths)
    np.fill_diagonal(edges, 0)
    return best_first(_pagerank(edges))


def lexrank(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    """Erkan and Radev (2004): unweighted edges where the TF-IDF cosine passes a threshold.

    As there, a sentence links to itself. Departs in taking idf from the day, not from a background
    corpus, and in ranking by centrality alone, without MEAD's position feature and reranker.
    """
    linked = tfidf_cosines(sentences).round(PLACES) > LEXRANK_THRESHOLD
    return best_first(_pagerank(linked.astype(np.float64)))


def embeddingrank(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    """PageRank (Page et al., 1999) where an edge is the cosine of two sentences' embeddings.

    Summarize Dates First gives no details. Here a negative cosine is no edge, and nor is a loop.
    """
    edges = positive_cosines(embedded(sentences, embed))
    np.fill_diagonal(edges, 0)
    return best_first(_pagerank(edges))


def _pagerank(edges: Matrix) -> Vector:
    return pagerank(edges.sum(axis=1), lambda sent: sent @ edges) if len(edges) else np.zeros(0)
