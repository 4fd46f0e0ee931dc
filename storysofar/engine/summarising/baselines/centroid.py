"""The summarisers that look for the day's centroid, the sum of its sentences' vectors.

Both sources use TF-IDF vectors. These use embeddings, as Summarize Dates First does.
"""

from collections.abc import Sequence

import numpy as np

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.feature_scoring import Vector, best_first, greedily
from storysofar.engine.summarising.baselines.similarity_matrices import Matrix, embedded


def centroid_rank(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    """Radev et al. (2004): rank each sentence by its own cosine with the centroid.

    Departs in leaving out MEAD's position and first-sentence features and its redundancy penalty.
    """
    vectors = embedded(sentences, embed)
    return best_first(_cosines(vectors, vectors.sum(axis=0)))


def centroid_opt(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    """Gholipour Ghalandari (2017): add the sentence that brings the whole summary closest.

    Departs in considering every sentence, with no preselection from each article, and in having no
    filter for near-duplicates.
    """
    vectors = embedded(sentences, embed)
    centroid = vectors.sum(axis=0)

    def closeness(picked: list[int]) -> Vector:
        return _cosines(vectors[picked].sum(axis=0) + vectors, centroid)

    return greedily(len(sentences), limit, closeness)


def _cosines(vectors: Matrix, target: Vector) -> Vector:
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(target)
    cosines: Vector = (vectors @ target) / np.where(lengths > 0, lengths, 1)
    return cosines
