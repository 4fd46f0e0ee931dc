"""The pair model: the sentence encoder with our own adapters, and a small network on top.

`scripts/fit_threads.py` writes its weights. Each sentence is encoded once. Any two reports of a
story share its names and nouns, so the network looks at the tokens that a pair does not share apart
from those that it does.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.model_protocols import PairRelation
from storysofar.engine.english.numbers import rise
from storysofar.engine.scoring import Vector
from storysofar.models import encoder
from storysofar.models.pair_features import differences, without_figures

WEIGHTS = Path(__file__).with_name("pairs.npz")
# The encoder's last digits vary by processor, so a chance is good to no more places than this.
CHANCE_PLACES = 3
# At about 13 KB a sentence, and 300 bytes a pair.
CACHED_SENTENCES, CACHED_PAIRS = 8_192, 131_072

_LOADING = threading.Lock()


@dataclass(frozen=True, slots=True)
class FittedPairModel:
    """See `PairModel`. What it loads and remembers is shared by the whole process."""

    def topics(self, texts: Sequence[str]) -> Vector:
        _encoder()  # Even for no text, so that asking tells whether it can be had.
        return np.array([_read(text).topic for text in texts])

    def relation(self, first: str, second: str) -> PairRelation:
        return _relation(first, second)


class _Sentence(NamedTuple):
    ids: NDArray[np.int64]
    tokens: encoder.Array
    topic: Vector
    lateness: float  # how late in its thread it sounds


class _Side(NamedTuple):
    """One sentence of a pair."""

    own: Vector  # the mean of the tokens that the other lacks
    shared: Vector  # and of the rest
    units: Vector  # a row of unit length for each token that the other lacks


@lru_cache(maxsize=CACHED_PAIRS)
def _relation(first: str, second: str) -> PairRelation:
    rising = _weights()["rise"] * rise(first, second)
    if rising and without_figures(first) == without_figures(second):
        # The commonest update of all. With only numbers to go by, the network is unsteady on it.
        return PairRelation(1, 0, 1, round(_chance(rising), CHANCE_PLACES))
    weights, one, other = _weights(), _read(first), _read(second)
    ours, theirs = _side(one, other), _side(other, one)
    matches = ours.units @ theirs.units.T
    matched = matches.max(axis=0, initial=0).sum() + matches.max(axis=1, initial=0).sum()
    plain = [
        one.topic @ other.topic,
        _unit(ours.own) @ _unit(theirs.own),
        matched / (sum(matches.shape) + 2),
        *differences(first, second),
    ]
    compared = abs(ours.own - theirs.own), ours.own * theirs.own, ours.shared + theirs.shared
    hidden = weights["hidden"] @ np.concatenate([*compared, plain]) + weights["hidden_bias"]
    odds = weights["output"] @ np.concatenate([hidden.clip(0), plain]) + weights["output_bias"]
    apart, repeats, _, conflicts = np.exp(odds - np.logaddexp.reduce(odds))
    chances = 1 - apart, repeats, conflicts, _chance(other.lateness - one.lateness + rising)
    return PairRelation(*(round(float(each), CHANCE_PLACES) for each in chances))


def _side(sentence: _Sentence, other: _Sentence) -> _Side:
    """Every two sentences share the tokens that mark their ends."""
    tokens, is_shared = (
        sentence.tokens.astype(np.float64),
        (sentence.ids[:, None] == other.ids).any(1),
    )
    own = tokens[~is_shared]
    return _Side(own.sum(axis=0) / (len(own) + 1), tokens[is_shared].mean(axis=0), _unit(own))


@lru_cache(maxsize=CACHED_SENTENCES)
def _read(text: str) -> _Sentence:
    weights, (ids, states) = _weights(), _encoder()(text)
    mean, tokens = states.mean(axis=0), (states @ weights["token"].T).astype(np.float32)
    return _Sentence(ids, tokens, _unit(weights["topic"] @ mean), weights["lateness"][0] @ mean)


def _chance(log_odds: Vector | float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))


def _unit(rows: Vector) -> Vector:
    lengths: Vector = np.sqrt((rows * rows).sum(axis=-1, keepdims=True))
    return rows / np.maximum(lengths, 1e-8)


def _encoder() -> encoder.Encode:
    with _LOADING:
        return _adapted()


@cache
def _adapted() -> encoder.Encode:
    return encoder.adapted(_weights())


@cache
def _weights() -> dict[str, Vector]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float64) for name in stored}
