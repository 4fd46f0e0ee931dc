"""A story's days, best first. Only the days and months that have changed are worked out again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

import numpy as np

from storysofar.engine.domain.digest import Digest
from storysofar.engine.domain.edits import Bans
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey, month_of
from storysofar.engine.domain.methods import Method
from storysofar.engine.ranking.baselines.rankers import graph_scores, recency_scores
from storysofar.engine.ranking.day_features import Counts, day_counts, day_features
from storysofar.engine.ranking.graph import DateGraph, edge_weights
from storysofar.engine.ranking.months import SUMMARY_SENTENCES, Voter, Votes, month_votes, voters
from storysofar.engine.scoring import Vector, weighted_sum


class DayRanking:
    """The date graph under one method and one set of bans."""

    def __init__(self, method: Method, bans: Bans, relevance: Votes | None = None) -> None:
        self.method, self.bans = method, bans
        self.graph = DateGraph()
        self._relevance = relevance or {}
        self._digests: dict[date, Digest] = {}
        self._counts: dict[date, Counts] = {}
        self._voters: dict[PeriodKey, list[Voter]] = {}
        self._summaries: dict[PeriodKey, dict[date, list[str]]] = defaultdict(dict)

    def update(
        self, digests: Iterable[Digest], months: Mapping[PeriodKey, Sequence[Excerpt]]
    ) -> None:
        changed_days, changed_months = set(), set(months)
        for digest in digests:
            day, month = digest.day, month_of(digest.day)
            self._digests[day] = digest
            changed_days.add(day)
            weights = edge_weights(digest, self.method.edges, self._relevance)
            self.graph.set_references(day, "day", weights)
            summary = [candidate.quote.text for candidate in digest.shortlist[:SUMMARY_SENTENCES]]
            if summary != self._summaries[month].get(day):
                self._summaries[month][day] = summary
                changed_months.add(month)

        if self.method.months != "off":
            self._voters |= {month: voters(self.bans.apply(months[month])) for month in months}
            for month in changed_months:
                summaries = self._summaries[month]
                votes = month_votes(self._voters.get(month, ()), summaries, self.method)
                for day in summaries:
                    if self.graph.set_references(day, "month", votes.get(day, {})):
                        changed_days.add(day)

        for day in changed_days:
            degrees = self.graph.in_degree(day, "day"), self.graph.in_degree(day, "month")
            self._counts[day] = day_counts(self._digests[day], *degrees)

    def features(self, days: Sequence[date]) -> dict[str, Vector]:
        return day_features([self._counts[day] for day in days])

    def scores(self, days: Sequence[date], length: int, weights: Mapping[str, float]) -> Vector:
        """For days in date order, of which the best `length` are wanted."""
        graph, ranker = self.graph, self.method.ranker
        if ranker == "fitted":
            return weighted_sum(self.features(days), weights)
        if ranker == "in-degree":
            return np.array([graph.in_degree(d, "day") + graph.in_degree(d, "month") for d in days])
        if ranker == "recency":
            return recency_scores(graph.merged(days), days, length)
        return graph_scores(graph.merged(days), ranker, days)
