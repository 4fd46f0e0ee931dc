"""The fitted judge of whether an article belongs in a story. See `scripts/fit_discovery.py`."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storysofar.models.encoder_network import Array
from storysofar.models.sentence_encoder import CHANCE_PLACES, read_weights

WEIGHTS = Path(__file__).with_name("stories.npz")

Weights = Mapping[str, NDArray[np.float64]]


class FittedStoryMatcher:
    """A low-rank change to the encoder's vectors, and a network with one small hidden layer."""

    def __init__(self, load: Callable[[], Weights] = lambda: read_weights(WEIGHTS)) -> None:
        self._load = load

    @cached_property
    def _weights(self) -> Weights:
        return self._load()

    def projected(self, vector: Array) -> Array:
        turned = vector + vector @ self._weights["down"] @ self._weights["up"]
        return np.asarray(turned / np.linalg.norm(turned), np.float32)

    def scores(self, measures: NDArray[np.float64]) -> NDArray[np.float64]:
        weights = self._weights
        scaled = (measures - weights["mean"]) / weights["spread"]
        hidden = np.tanh(scaled @ weights["hidden"] + weights["hidden_bias"])
        odds = hidden @ weights["output"] + scaled @ weights["direct"] + weights["bias"]
        return np.asarray((1 + np.tanh(odds / 2)) / 2).round(CHANCE_PLACES)
