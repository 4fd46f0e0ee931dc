"""Month references (Summarize Dates First, section 3): which day does "in April" mean?

A sentence that names a month votes for that month's days by its ROUGE-2 precision against each
day's summary. The paper scales these weights to [0, 1] without saying how; `scaled` divides by the
sentence's best day. `shared` gives each article one vote to share out, and needs no cut-off.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.method_presets import Method
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.language import terms
from storysofar.engine.similarity.sentence_analysis import hashed
from storysofar.engine.summarising.copy_deduplication import DeduplicatedPeriod
from storysofar.engine.summarising.period_excerpts import ArticleSentences
from storysofar.engine.summarising.term_matrix import HashedSentences

# A reference is compared with what a reader would see of a day, not with its whole shortlist.
SUMMARY_SENTENCES = 3

Votes = dict[date, dict[date, float]]  # day voted for -> publication day of the voters -> weight


@dataclass(frozen=True, slots=True)
class MonthReferringArticle:
    """An article that names the month: its publication day, and each such sentence's terms."""

    origin: date
    sentences: list[bytes]


class MonthVoters:
    """The articles that name a month, less copies, which have no vote."""

    def __init__(self, bans: Bans) -> None:
        self.period = DeduplicatedPeriod(bans)
        self._voters: dict[ArticleSentences, MonthReferringArticle] = {}

    def update(self, excerpts: Iterable[Excerpt], of: Collection[str] | None = None) -> None:
        """As `DeduplicatedPeriod.update`."""
        undone, judged = self.period.update(excerpts, of)
        for each in undone:
            self._voters.pop(each.article, None)
        for each in judged:
            if sentences := [sourced.analysis.terms for sourced in each.voting or ()]:
                self._voters[each.article] = MonthReferringArticle(
                    each.article.excerpt.day, sentences
                )

    def in_order(self) -> list[MonthReferringArticle]:
        return list(filter(None, map(self._voters.get, self.period.articles)))


def summary_terms(sentences: Iterable[str]) -> bytes:
    """An empty term ends each sentence, so that no pair of terms runs into the next."""
    return b"".join([hashed([*terms(text), ""]) for text in sentences])


def month_votes(
    voters: Sequence[MonthReferringArticle], summaries: Mapping[date, bytes], method: Method
) -> Votes:
    """The weight that each of a month's days gets from the voters, by its `summary_terms`."""
    if not (voters and summaries):
        return {}
    days, sentences = sorted(summaries), [each for voter in voters for each in voter.sentences]
    pairs = HashedSentences([*map(summaries.__getitem__, days), *sentences]).pairs()
    precision = pairs.shared_with(range(len(days))) / np.maximum(pairs.sizes, 1)
    shares = precision[:, len(days) :]  # a row for each day, and a column for each ballot
    counts = np.array([len(voter.sentences) for voter in voters])
    cast_on = np.array([voter.origin.toordinal() for voter in voters])
    if method.months == "shared":
        shares = np.add.reduceat(shares, counts.cumsum() - counts, axis=1)
        shares /= np.where(shares.any(axis=0), shares.sum(axis=0), 1)
    else:
        shares /= np.where(shares.any(axis=0), shares.max(axis=0), 1)
        shares[shares.round(PLACES) < method.cutoff] = 0
        cast_on = cast_on.repeat(counts)
    if method.ranker in ("fitted", "in-degree"):  # They need only the sum, so one edge has it.
        sums = zip(days, shares.sum(axis=1).tolist(), strict=True)
        return {day: {day.replace(day=1): total} for day, total in sums if total}
    ordinals, origin_of = np.unique(cast_on, return_inverse=True)
    origins = list(map(date.fromordinal, ordinals.tolist()))
    totals = (zip(origins, np.bincount(origin_of, row).tolist(), strict=True) for row in shares)
    votes = ({origin: weight for origin, weight in each if weight} for each in totals)
    return {day: weights for day, weights in zip(days, votes, strict=True) if weights}
