"""The pair model: the sentence encoder with our own adapters, and a small network on top.

`scripts/fit_threads.py` writes its weights. Each sentence is encoded once. Any two reports of a
story share its names and nouns, so the network looks at the tokens that a pair does not share apart
from those that it does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.model_protocols import PairRelation
from storysofar.engine.feature_scoring import Vector
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import rise, without_figures
from storysofar.models import sentence_encoder
from storysofar.models.encoder_network import Array
from storysofar.models.pair_features import differences

WEIGHTS = Path(__file__).with_name("pairs.npz")


@dataclass(frozen=True, slots=True)
class FittedPairModel:
    """See `PairModel`. What it loads and remembers is shared by the whole process."""

    threads: int = field(default=1, compare=False)  # that may encode side by side

    def topics(self, texts: Sequence[str]) -> Vector:
        _encoder()  # Even for no text, so that a missing encoder is found out early.
        return np.array(
            [e.topic for e in sentence_encoder.side_by_side(_encoded, texts, self.threads)]
        )

    def relation(self, first: str, second: str) -> PairRelation:
        return _relation(first, second)


class _EncodedSentence(NamedTuple):
    ids: NDArray[np.int64]
    tokens: Array
    topic: Vector
    lateness: float  # how late in its thread it sounds


class _SharedAndUniqueTokens(NamedTuple):
    """One sentence's tokens, split into those that the other of its pair has and lacks."""

    own: Vector  # the mean of the tokens that the other lacks
    shared: Vector  # the mean of the rest
    units: Vector  # a row of unit length for each token that the other lacks


def _relation(first: str, second: str) -> PairRelation:
    rising = _weights()["rise"] * rise(first, second)
    if rising and without_figures(first) == without_figures(second):
        # The commonest update of all. With only numbers to go by, the network is unsteady on it.
        return PairRelation(1, 0, 1, round(_sigmoid(rising), sentence_encoder.CHANCE_PLACES))
    weights, one, other = _weights(), _encoded(first), _encoded(second)
    ours, theirs = _split_tokens(one, other), _split_tokens(other, one)
    matches = ours.units @ theirs.units.T
    matched = matches.max(axis=0, initial=0).sum() + matches.max(axis=1, initial=0).sum()
    plain = [
        one.topic @ other.topic,
        _unit(ours.own) @ _unit(theirs.own),
        matched / (sum(matches.shape) + 2),
        *differences(first, second),
    ]
    compared = abs(ours.own - theirs.own), ours.own * theirs.own, ours.shared + theirs.shared
    hidden = _times(weights["hidden"], np.concatenate([*compared, plain])) + weights["hidden_bias"]
    odds = weights["output"] @ np.concatenate([hidden.clip(0), plain]) + weights["output_bias"]
    apart, repeats, _, conflicts = np.exp(odds - np.logaddexp.reduce(odds))
    chances = 1 - apart, repeats, conflicts, _sigmoid(other.lateness - one.lateness + rising)
    rounded = (round(float(each), sentence_encoder.CHANCE_PLACES) for each in chances)
    return PairRelation._make([*rounded, False])


def _split_tokens(sentence: _EncodedSentence, other: _EncodedSentence) -> _SharedAndUniqueTokens:
    tokens = sentence.tokens.astype(np.float64)
    # Never all false, since every sentence has the tokens that mark its two ends.
    is_shared = (sentence.ids[:, None] == other.ids).any(1)
    own = tokens[~is_shared]
    return _SharedAndUniqueTokens(
        own.sum(axis=0) / (len(own) + 1), tokens[is_shared].mean(axis=0), _unit(own)
    )


@cached_function(bytes_per_character=95)
def _encoded(text: str) -> _EncodedSentence:
    weights, (ids, states) = _weights(), _encoder()(text)
    mean, tokens = states.mean(axis=0), _times(weights["token"].astype(np.float32), states)
    return _EncodedSentence(
        ids, tokens, _unit(_times(weights["topic"], mean)), weights["lateness"][0] @ mean
    )


def _times(matrix: NDArray[Any], vectors: NDArray[Any]) -> NDArray[Any]:
    """Not with `@`, which would wake BLAS's threads. They then spin, and double the CPU time."""
    product: NDArray[Any] = np.einsum("ij,...j->...i", matrix, vectors)
    return product


def _sigmoid(log_odds: Vector | float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))


def _unit(rows: Vector) -> Vector:
    lengths: Vector = np.sqrt((rows * rows).sum(axis=-1, keepdims=True))
    return rows / np.maximum(lengths, 1e-8)


@sentence_encoder.load_once
def _encoder() -> sentence_encoder.Encode:
    return sentence_encoder.adapted(_weights())


@cache
def _weights() -> dict[str, Vector]:
    return sentence_encoder.read_weights(WEIGHTS)
