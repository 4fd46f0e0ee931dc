"""Counting the articles that tell a line's own news, among all those that tell of its day."""

from collections.abc import Sequence

import numpy as np

from storysofar.engine.domain.day_digest import Corroboration
from storysofar.engine.feature_scoring import Vector
from storysofar.engine.summarising.term_matrix import TermMatrix, starts_run

# A sentence corroborates a line if the cosine of their terms is at least this.
MIN_COSINE = 0.3
# The days after the line's own at which `at_once`, `later` and `long_after` start.
_STEPS = np.array([0, 2, 7])


def corroborations(
    places: Sequence[int], words: TermMatrix, article: Vector, lag: Vector
) -> list[Corroboration]:
    """For the sentences at these places in a pool.

    For each sentence of the pool, `article` is a number that only its neighbours from the same
    article share, and `lag` is how many days after the day that came out.
    """
    least = MIN_COSINE**2 * words.sizes[places, None] * words.sizes
    is_alike = (words.shared_with(places) ** 2 > least) & (article[places, None] != article)
    line, other = is_alike.nonzero()
    # A cell for each line, step and article, so that an article counts once.
    number = starts_run(article).cumsum()
    tells = np.zeros((len(places), len(_STEPS) + 1, number[-1] + 1), bool)
    tells[line, _STEPS.searchsorted(lag[other], "right"), number[other]] = True
    counts = tells.sum(axis=2).tolist()
    return [Corroboration(once, later, long, before) for before, once, later, long in counts]
