"""Turning features into an order that is the same on every machine."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


# Scores that agree to this many places are tied; the rest is rounding, which varies by processor.
PLACES = 9
# WILSON's threshold (section 2.3.1): at this cosine, two sentences are about the same thing.
WILSON_COSINE = 0.5


def weighted_sum(features: Mapping[str, Vector], weights: Mapping[str, float]) -> Vector:
    total: Vector = np.sum([weights[name] * values for name, values in features.items()], axis=0)
    return total


def best_first(scores: Vector) -> list[int]:
    """Indexes by falling score. Ties keep the order given."""
    order: list[int] = np.argsort(-scores.round(PLACES), kind="stable").tolist()
    return order


def greedily(size: int, limit: int, worth: Callable[[list[int]], Vector]) -> list[int]:
    """Pick one at a time. `worth` scores all `size` sentences, given those picked so far."""
    picked: list[int] = []
    for _ in range(min(limit, size)):
        scores = worth(picked).round(PLACES)
        scores[picked] = -np.inf
        picked.append(int(scores.argmax()))
    return picked
