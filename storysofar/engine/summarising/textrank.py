"""TextRank with BM25 edge weights (WILSON section 2.3), without building the sentence graph.

With Q the sentence-by-term counts and D their BM25 weights, the edge weights are Q·Dᵀ less its
diagonal. PageRank only ever multiplies by that matrix, so it multiplies by the two factors in turn,
and an iteration costs one pass over the words.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.scoring import Vector

# Okapi BM25's usual constants; a term in most sentences gets this share of the mean idf.
K1, B, COMMON_TERM_IDF = 1.5, 0.75, 0.25
DAMPING = 0.85
TOLERANCE = 1e-10
# DAMPING to this power is below TOLERANCE, so even the slowest graph has converged.
MAX_STEPS = 150


def textrank(sentences: Sequence[Sequence[str]]) -> Vector:
    """Each sentence's rank, given its terms. The ranks sum to 1."""
    size = len(sentences)
    lengths = np.array([len(sentence) for sentence in sentences], dtype=np.intp)
    if size < 3 or not lengths.any():  # Two sentences can only vote for each other.
        return np.ones(size) / max(size, 1)

    # Q and D have their non-zero cells in the same places: (row, column).
    words = list(chain.from_iterable(sentences))
    vocabulary = {term: column for column, term in enumerate(dict.fromkeys(words))}
    width = len(vocabulary)
    columns = np.fromiter(map(vocabulary.__getitem__, words), np.intp, len(words))
    cells, q = np.unique(np.arange(size).repeat(lengths) * width + columns, return_counts=True)
    row, column = np.divmod(cells, width)
    saturation = q * (K1 + 1) / (q + K1 * (1 - B + B * lengths[row] / lengths.mean()))
    d = _idf(np.bincount(column), size)[column] * saturation

    diagonal = np.bincount(row, q * d, size)
    out_weight = np.bincount(row, q * (np.bincount(column, d)[column] - d), size)
    linked = out_weight > 0
    share = np.divide(DAMPING, out_weight, out=np.zeros(size), where=linked)

    rank = np.full(size, 1 / size)
    for _ in range(MAX_STEPS):
        y = rank * share
        inflow = np.bincount(row, d * np.bincount(column, q * y[row])[column], size) - diagonal * y
        # What does not flow along an edge, damped or from an unlinked sentence, is spread evenly.
        rank, previous = inflow + (1 - inflow.sum()) / size, rank
        if np.abs(rank - previous).sum() < TOLERANCE:
            break
    return rank


def _idf(frequencies: NDArray[np.intp], size: int) -> Vector:
    idf = np.log(size - frequencies + 0.5) - np.log(frequencies + 0.5)
    # On a tiny day the mean is negative too, and a match would count against a sentence.
    return np.where(idf < 0, max(COMMON_TERM_IDF * idf.mean(), 0.0), idf)
