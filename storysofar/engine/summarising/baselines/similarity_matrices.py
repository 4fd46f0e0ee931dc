"""How alike each pair of sentences is, as a square matrix."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.language import terms

Matrix = NDArray[np.float64]


def shared_terms(sentences: Sequence[str]) -> Matrix:
    return _dot_products([dict.fromkeys(terms(text), 1.0) for text in sentences])


def tfidf_cosines(sentences: Sequence[str]) -> Matrix:
    """A sentence without terms is like no sentence, not even itself."""
    counts = [Counter(terms(text)) for text in sentences]
    holders = Counter(term for bag in counts for term in bag)
    # The 1 leaves some weight on a term that is in every sentence, as it often is on a quiet day.
    idf = {term: math.log((len(sentences) + 1) / held) for term, held in holders.items()}
    return _dot_products([_unit({term: bag[term] * idf[term] for term in bag}) for bag in counts])


def embedded(sentences: Sequence[str], embed: Embed) -> Matrix:
    """The embeddings in double precision: sums of singles are not good to nine places."""
    return embed(sentences).astype(np.float64) if sentences else np.zeros((0, 0))


def positive_cosines(vectors: Matrix) -> Matrix:
    """Opposed sentences count as unrelated, because neither votes nor coverage can be negative."""
    return np.maximum(vectors @ vectors.T, 0.0)


def _unit(weights: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


def _dot_products(vectors: Sequence[Mapping[str, float]]) -> Matrix:
    # Term by term, because the sentence-by-term matrix is far larger and nearly all zeros.
    columns: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for row, vector in enumerate(vectors):
        for term, weight in vector.items():
            columns[term][row] = weight
    products = np.zeros((len(vectors), len(vectors)))
    for column in columns.values():
        rows, weights = np.array(list(column)), np.array(list(column.values()))
        products[rows[:, None], rows] += weights[:, None] * weights
    return products
