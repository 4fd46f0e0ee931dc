"""How many dates a timeline needs: one for each cluster of day summaries (WILSON section 3.2.3).

The clustering is affinity propagation (Frey and Dueck, 2007). It departs from WILSON in comparing
summaries by TF-IDF cosine and not by BERT, so that it needs no model, and from Frey and Dueck in
breaking ties by position and not by random noise, so that the same days give the same length.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.language import terms
from storysofar.engine.summarising.baselines.similarity_matrices import Matrix, tfidf_cosines

# The share of a message kept from the last round. The customary 0.5 is more apt to oscillate.
DAMPING = 0.7
# The exemplars are final after this many rounds without a change; the cap bounds the time.
STEADY_ROUNDS, MAX_ROUNDS = 30, 300
# Two days that are each other's best match would tie for ever, so earlier days get this head start.
HEAD_START = 1e-4


def count_events(summaries: Sequence[str]) -> int:
    """The number of clusters among the summaries, one for each day. At least 1."""
    # Copies are one event, and enough of them would lift the median until each stood alone.
    distinct = list({frozenset(terms(text)): text for text in summaries if terms(text)}.values())
    size = len(distinct)
    if size < 2:
        return 1
    similarity = tfidf_cosines(distinct)
    # The diagonal holds each day's preference for being an exemplar. The median is the usual one.
    median = np.median(similarity[np.triu_indices(size, 1)])
    np.fill_diagonal(similarity, median + np.linspace(HEAD_START, 0, size, endpoint=False))
    return max(int(_exemplars(similarity).sum()), 1)


def _exemplars(similarity: Matrix) -> NDArray[np.bool_]:
    responsibility, availability = np.zeros_like(similarity), np.zeros_like(similarity)
    exemplars = np.zeros(len(similarity), np.bool_)
    step, steady = 1 - DAMPING, 0
    for _ in range(MAX_ROUNDS):
        responsibility += step * (_responsibility(similarity, availability) - responsibility)
        availability += step * (_availability(responsibility) - availability)
        exemplars, previous = responsibility.diagonal() + availability.diagonal() > 0, exemplars
        steady = steady + 1 if exemplars.any() and np.array_equal(exemplars, previous) else 0
        if steady == STEADY_ROUNDS:
            break
    return exemplars


def _responsibility(similarity: Matrix, availability: Matrix) -> Matrix:
    """How much better each column would serve each row as its exemplar than the best other."""
    offers = similarity + availability
    best = np.arange(len(offers)), offers.argmax(axis=1)
    margins: Matrix = similarity - offers[best][:, None]
    offers[best] = -np.inf
    margins[best] = similarity[best] - offers.max(axis=1)
    return margins


def _availability(responsibility: Matrix) -> Matrix:
    """How much support each column has as an exemplar, leaving out each row's own."""
    support = np.maximum(responsibility, 0)
    np.fill_diagonal(support, responsibility.diagonal())
    from_others = support.sum(axis=0) - support
    availability: Matrix = np.minimum(from_others, 0)
    np.fill_diagonal(availability, from_others.diagonal())
    return availability
