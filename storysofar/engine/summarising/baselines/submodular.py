"""Lin and Bilmes (2011): greedily maximise coverage of the day plus a reward for diversity.

    F(S) = Σᵢ min(Σⱼ∈S wᵢⱼ, α Σⱼ wᵢⱼ) + λ Σₖ √(Σⱼ∈S∩Pₖ meanᵢ wᵢⱼ)

The Pₖ are clusters of sentences. As in Summarize Dates First, w is the cosine of embeddings and not
of TF-IDF vectors. Other departures: the budget counts sentences, so a gain is not scaled by length,
and k-means starts from the farthest points and not from random ones, so that a run can be repeated.
"""  # noqa: RUF002

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.feature_scoring import PLACES, Vector, greedily
from storysofar.engine.summarising.baselines.similarity_matrices import (
    Matrix,
    embedded,
    positive_cosines,
)

# The usual settings, as in news-tls. A sentence is fully covered by this many of average likeness.
SATURATION = 5
DIVERSITY_WEIGHT = 6
SENTENCES_PER_CLUSTER = 5
# Clusters this small settle in a few rounds; the cap only bounds the time.
MAX_ROUNDS = 20


def submodular(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    if not sentences:
        return []
    vectors = embedded(sentences, embed)
    likeness = positive_cosines(vectors)
    typicality = likeness.mean(axis=0)
    cluster = _k_means(vectors, max(round(len(sentences) / SENTENCES_PER_CLUSTER), 1))

    def gains(picked: list[int]) -> Vector:
        room = SATURATION * typicality - likeness[picked].sum(axis=0)
        coverage: Vector = np.minimum(likeness[room > 0], room[room > 0, None]).sum(axis=0)
        earned = np.bincount(cluster[picked], typicality[picked], len(sentences))[cluster]
        diversity: Vector = np.sqrt(earned + typicality) - np.sqrt(earned)
        return coverage + DIVERSITY_WEIGHT * diversity

    return greedily(len(sentences), limit, gains)


def _k_means(vectors: Matrix, clusters: int) -> NDArray[np.intp]:
    """Each vector's cluster, by cosine."""
    centres = vectors[_far_apart(vectors, clusters)]
    cluster = np.full(len(vectors), -1)
    for _ in range(MAX_ROUNDS):
        cluster, previous = (vectors @ centres.T).round(PLACES).argmax(axis=1), cluster
        if np.array_equal(cluster, previous):
            break
        sums = np.zeros_like(centres)
        np.add.at(sums, cluster, vectors)
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        np.divide(sums, lengths, out=centres, where=lengths > 0)  # An empty cluster stays put.
    return cluster


def _far_apart(vectors: Matrix, count: int) -> list[int]:
    """The first vector, then again and again the one least like any before it."""
    seeds = [0]
    nearest = np.full(len(vectors), -np.inf)
    while len(seeds) < count:
        nearest = np.maximum(nearest, vectors @ vectors[seeds[-1]])
        seeds.append(int(nearest.round(PLACES).argmin()))
    return seeds
