"""A story's days, best first. Only the days and months that have changed are worked out again."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date

import numpy as np

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey, month_of
from storysofar.engine.domain.method_presets import Method
from storysofar.engine.feature_scoring import PLACES, Vector, best_first, weighted_sum
from storysofar.engine.ranking.date_graph import DateGraph, edge_weights
from storysofar.engine.ranking.day_features import Counts, day_counts, day_features
from storysofar.engine.ranking.month_references import (
    SUMMARY_SENTENCES,
    MonthVoters,
    Votes,
    month_votes,
    summary_terms,
)

# A day gains up to this much for being far from every better day, and gains it all at a month.
# Late news has few articles after it to name it, and would otherwise lose to the early rush.
SPACING_BONUS, SPACING_DAYS = 0.06, 30
# Only this many of the best days are spaced out; the rest follow by score.
SPACED_PLACES = 60


class DayRanking:
    """Ranks a story's days by its date graph, under one method and one set of bans."""

    def __init__(self, method: Method, bans: Bans, relevance: Votes | None = None) -> None:
        self.method, self.bans = method, bans
        self.graph = DateGraph()
        self._relevance = relevance or {}
        self._days: list[date] = []  # those with a shortlist, in order
        self._counts: list[Counts] = []  # and their counts
        self._month_votes: dict[date, float] = {}
        self.voters: dict[PeriodKey, MonthVoters] = defaultdict(lambda: MonthVoters(bans))
        self._summaries: dict[PeriodKey, dict[date, bytes]] = defaultdict(dict)

    def update(
        self,
        digests: Iterable[DayDigest],
        months: Mapping[PeriodKey, Iterable[Excerpt]],
        of: Collection[str] | None = None,
    ) -> None:
        """Take in new digests, and months' excerpts: those `of` these articles, or else all."""
        changed_months = set(months)
        for digest in sorted(digests, key=lambda each: each.day):
            day, month = digest.day, month_of(digest.day)
            self._recount(digest)
            summary = summary_terms(e.quote.text for e in digest.shortlist[:SUMMARY_SENTENCES])
            if summary != self._summaries[month].get(day):
                self._summaries[month][day] = summary
                changed_months.add(month)
        for month, excerpts in months.items():
            self.voters[month].update(excerpts, of)
        for month in changed_months & self.voters.keys() if self.method.months != "off" else ():
            self._share_out(month)

    def _share_out(self, month: PeriodKey) -> None:
        summaries = self._summaries[month]
        votes = month_votes(self.voters[month].in_order(), summaries, self.method)
        for day in summaries:
            if self.graph.set_references(day, "month", votes.get(day, {})):
                self._month_votes[day] = self.graph.in_degree(day, "month")

    def _recount(self, digest: DayDigest) -> None:
        day = digest.day
        self.graph.set_references(
            day, "day", edge_weights(digest, self.method.edges, self._relevance)
        )
        place = slice(bisect_left(self._days, day), bisect_right(self._days, day))
        counts = day_counts(digest, self.graph.in_degree(day, "day"))
        self._days[place], self._counts[place] = ([day], [counts]) if digest.shortlist else ([], [])

    def days(self, start: date, end: date) -> list[date]:
        """The days from `start` to `end` that have a line to print, in order."""
        return self._days[bisect_left(self._days, start) : bisect_right(self._days, end)]

    def features(self, days: Sequence[date]) -> dict[str, Vector]:
        """The default ranker's features for a window's days, as `days` returns them."""
        first = bisect_left(self._days, days[0])
        month = np.array([self._month_votes.get(day, 0.0) for day in days])
        return day_features(self._counts[first : first + len(days)], month)

    def ranked(
        self, days: Sequence[date], length: int, weights: Mapping[str, float]
    ) -> Iterator[date]:
        """A window's `days`, best first. `length` is how many the timeline wants."""
        if days and self.method.ranker == "fitted":
            yield from _spaced_out(days, weighted_sum(self.features(days), weights))
        elif days:
            yield from (days[index] for index in best_first(self._papers_scores(days, length)))

    def _papers_scores(self, days: Sequence[date], length: int) -> Vector:
        graph, ranker = self.graph, self.method.ranker
        if ranker == "in-degree":
            return np.array([graph.in_degree(d, "day") + graph.in_degree(d, "month") for d in days])
        # It needs scipy, which is slow to load.
        from storysofar.engine.ranking.baselines.rankers import graph_scores, recency_scores

        if ranker == "recency":
            return recency_scores(graph.merged(days), days, length)
        return graph_scores(graph.merged(days), ranker, days)


def _spaced_out(days: Sequence[date], scores: Vector) -> Iterator[date]:
    """The days by falling score, with a bonus for being far from those already taken."""
    ordinals, left = np.fromiter(map(date.toordinal, days), int), scores.copy()
    distance = np.full(len(days), SPACING_DAYS)
    for _ in range(min(SPACED_PLACES, len(days))):
        best = (left + SPACING_BONUS * distance / SPACING_DAYS).round(PLACES).argmax()
        yield days[best]
        left[best] = -np.inf
        np.minimum(distance, np.abs(ordinals - ordinals[best]), out=distance)
    yield from (days[index] for index in best_first(left)[:-SPACED_PLACES])
