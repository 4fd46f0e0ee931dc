"""Counting the articles that tell a line's own news, among all those that tell of its day."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from storysofar.engine.domain.day_digest import Corroboration
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.term_matrix import TermMatrix

# A sentence corroborates a line if the cosine of their terms is at least this.
MIN_COSINE = 0.3
# The days after the line's own at which `at_once`, `later` and `long_after` start.
_STEPS = (0, 2, 7)


def corroboration_of(
    place: int, pool: Sequence[SourcedSentence], words: TermMatrix, day: date
) -> Corroboration:
    """For the sentence at `place` in the pool. `words` has the terms of the whole pool."""
    is_own = np.zeros(words.column.max(initial=0) + 1)
    is_own[words.column[words.row == place]] = 1
    shared = words.per_sentence(is_own[words.column])
    alike = np.flatnonzero(shared**2 > MIN_COSINE**2 * words.sizes * words.sizes[place])
    lags = {pool[n].excerpt.article_id: (pool[n].excerpt.day - day).days for n in alike.tolist()}
    lags.pop(pool[place].excerpt.article_id, None)
    steps = np.searchsorted(_STEPS, list(lags.values()), "right")
    before, *after = np.bincount(steps, minlength=len(_STEPS) + 1).tolist()
    at_once, later, long_after = after
    return Corroboration(at_once, later, long_after, before)
