"""Fitting the story matcher's projection and its network."""

import numpy as np
from scipy import optimize, special

from storysofar.engine.discovery.article_sketch import unpacked

RANK, TEMPERATURE, PROJECTION_PENALTY, PROJECTION_STEPS = 48, 0.1, 0.005, 15
HIDDEN, NETWORK_PENALTY, NETWORK_STEPS = 8, 0.001, 150


def fit_projection(weighted_sets):
    """Draw each story's articles together, by a contrastive loss within each set of items."""
    sets = [(*_vectors_and_targets(items), weight) for items, weight in weighted_sets]
    width = sets[0][0].shape[1]

    def loss(flat):
        change = flat.reshape(width, width).astype(np.float32)
        total, gradient = PROJECTION_PENALTY * (change**2).sum(), 2 * PROJECTION_PENALTY * change
        for vectors, targets, weight in sets:
            turned = vectors + vectors @ change
            lengths = np.linalg.norm(turned, axis=1, keepdims=True)
            units = turned / lengths
            logits = units @ units.T / TEMPERATURE
            np.fill_diagonal(logits, -50)
            logs, counted = special.log_softmax(logits, axis=1), targets.sum(1, keepdims=True)
            scale = np.float32(weight / counted.sum())
            total -= scale * (targets * logs).sum()
            by_logit = (np.exp(logs) * counted - targets) * scale / TEMPERATURE
            by_unit = (by_logit + by_logit.T) @ units
            by_unit -= units * (by_unit * units).sum(1, keepdims=True)
            gradient += vectors.T @ (by_unit / lengths)
        return float(total), gradient.ravel().astype(float)

    change = _minimise(loss, np.zeros(width**2), PROJECTION_STEPS).reshape(width, width)
    left, strengths, right = np.linalg.svd(change)
    return {"down": left[:, :RANK] * strengths[:RANK], "up": right[:RANK]}


def fit_network(rows):
    """Each row has the measures, and the weights for and against joining."""
    measures, good, bad = (np.array(column) for column in zip(*rows, strict=True))
    mean, spread = measures.mean(0), measures.std(0) + 1e-6
    scaled, width = (measures - mean) / spread, measures.shape[1]
    good, bad = (each / (good + bad).sum() for each in (good, bad))
    names = "hidden", "hidden_bias", "output", "direct", "bias"

    def parts(flat):
        hidden, *rest = np.split(flat, np.cumsum([width * HIDDEN, HIDDEN, HIDDEN, width]))
        return hidden.reshape(width, HIDDEN), *rest

    def loss(flat):
        hidden, hidden_bias, output, direct, bias = parts(flat)
        inner = np.tanh(scaled @ hidden + hidden_bias)
        odds = inner @ output + scaled @ direct + bias
        by_odds = special.expit(odds) * (good + bad) - good
        by_inner = np.outer(by_odds, output) * (1 - inner**2)
        slopes = scaled.T @ by_inner, by_inner.sum(0), inner.T @ by_odds, scaled.T @ by_odds
        gradient = np.concatenate([*(each.ravel() for each in slopes), [by_odds.sum()]])
        total = good @ np.logaddexp(0, -odds) + bad @ np.logaddexp(0, odds)
        return total + NETWORK_PENALTY * flat @ flat, gradient + 2 * NETWORK_PENALTY * flat

    start = np.random.default_rng(0).normal(0, 0.2, (width + 2) * HIDDEN + width + 1)
    fitted = parts(_minimise(loss, start, NETWORK_STEPS))
    return {"mean": mean, "spread": spread, **dict(zip(names, fitted, strict=True))}


def _vectors_and_targets(items):
    stories = np.unique([item.stories[0] for item in items], return_inverse=True)[1]
    same = (stories[:, None] == stories).astype(np.float32)
    np.fill_diagonal(same, 0)
    vectors = np.array([unpacked(item.sketch.vector) for item in items])
    return vectors, same / np.maximum(same.sum(1, keepdims=True), 1)


def _minimise(loss, start, steps):
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
