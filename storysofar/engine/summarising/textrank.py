"""TextRank with BM25 edge weights (WILSON section 2.3), without building the sentence graph.

With Q the sentence-by-term counts and D their BM25 weights, the edge weights are Q·Dᵀ less its
diagonal. PageRank only ever multiplies by that matrix, so it multiplies by the two factors in turn,
and an iteration costs one pass over the words.
"""

from collections.abc import Callable, Sequence

import numpy as np

from storysofar.engine.feature_scoring import Vector
from storysofar.engine.similarity.sentence_analysis import hashed
from storysofar.engine.summarising.term_matrix import HashedSentences, Indexes, TermMatrix

# Okapi BM25's usual constants; a term in most sentences gets this share of the mean idf.
K1, B, COMMON_TERM_IDF = 1.5, 0.75, 0.25
DAMPING = 0.85
TOLERANCE = 1e-10
# DAMPING to this power is below TOLERANCE, so even the slowest graph has converged.
MAX_STEPS = 150


def textrank(sentences: Sequence[Sequence[str]]) -> Vector:
    """Each sentence's rank, given its terms, each of which counts once. The ranks sum to 1."""
    return rank_sentences(HashedSentences(list(map(hashed, sentences))).words())


def rank_sentences(matrix: TermMatrix, tolerance: float = TOLERANCE) -> Vector:
    size = len(matrix.sizes)
    if size < 3 or not matrix.sizes.any():  # Two sentences can only vote for each other.
        return np.ones(size) / max(size, 1)

    # With each term once in a sentence, D is Q scaled by each term's idf and each row's saturation.
    frequencies = np.bincount(matrix.column)
    idf = _idf(frequencies, size)
    saturation = (K1 + 1) / (1 + K1 * (1 - B + B * matrix.sizes / matrix.sizes.mean()))
    # The other terms add only to the diagonal.
    matrix = matrix.only((frequencies > 1)[matrix.column])
    cells = idf[matrix.column]

    def flow(weights: Vector) -> Vector:
        own = weights[matrix.row]
        return matrix.per_sentence(cells * (matrix.per_item(own)[matrix.column] - own))

    return pagerank(flow(saturation), lambda sent: saturation * flow(sent), tolerance)


def pagerank(
    out_weight: Vector, receive: Callable[[Vector], Vector], tolerance: float = TOLERANCE
) -> Vector:
    """Each node's rank, given the total weight of its outgoing edges.

    `receive` takes what each node sends for a unit of edge weight, and gives what each node gets.
    """
    size = len(out_weight)
    share = np.divide(DAMPING, out_weight, out=np.zeros(size), where=out_weight > 0)
    rank = np.full(size, 1 / size)
    for _ in range(MAX_STEPS):
        inflow = receive(rank * share)
        # What does not flow along an edge, damped or from an unlinked sentence, is spread evenly.
        rank, previous = inflow + (1 - inflow.sum()) / size, rank
        if np.abs(rank - previous).sum() < tolerance:
            break
    return rank


def _idf(frequencies: Indexes, size: int) -> Vector:
    idf = np.log((size + 0.5 - frequencies) / (frequencies + 0.5))
    # On a tiny day the mean is negative too, and a match would count against a sentence.
    return np.where(idf < 0, max(COMMON_TERM_IDF * idf.sum() / len(idf), 0.0), idf)
