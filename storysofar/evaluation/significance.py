"""The paired approximate randomisation test (Noreen, 1989), as in WILSON, section 3.1.4."""

import random
from collections.abc import Sequence

from storysofar.evaluation.scores import Scores, average

# Puts a p-value near 0.05 within about 0.002.
SHUFFLES = 10_000
# Differences this close are the same difference, rounded two ways.
_TOLERANCE = 1e-12


def p_values(first: Sequence[Scores], second: Sequence[Scores], seed: int = 0) -> dict[str, float]:
    """For each measure, the two-sided chance that two equally good methods differ this much.

    Both hold scores for the same references in the same order. A shuffle swaps each reference's two
    scores on the toss of a coin.
    """
    pairs = list(zip(first, second, strict=True))
    observed = _differences(pairs)
    coin = random.Random(seed)
    # The observed arrangement counts as one, so that no p-value is zero.
    as_far = dict.fromkeys(observed, 1)
    for _ in range(SHUFFLES):
        shuffled = [(a, b) if coin.random() < 0.5 else (b, a) for a, b in pairs]
        for name, difference in _differences(shuffled).items():
            as_far[name] += difference >= observed[name] - _TOLERANCE
    return {name: count / (SHUFFLES + 1) for name, count in as_far.items()}


def _differences(pairs: Sequence[tuple[Scores, Scores]]) -> dict[str, float]:
    first, second = (average(side) for side in zip(*pairs, strict=True))
    return {name: abs(first[name] - second[name]) for name in first}
