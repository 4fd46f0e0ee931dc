"""The date graph: an edge runs from the day an article was published to a day that it names."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Literal

import networkx as nx

from storysofar.engine.domain.day_digest import DayDigest, DayReference

EdgeKind = Literal["day", "month"]


class DateGraph:
    """Weighted day and month references, replaceable one named day at a time."""

    def __init__(self) -> None:
        self._graphs: dict[EdgeKind, nx.DiGraph[date]] = {
            "day": nx.DiGraph(),
            "month": nx.DiGraph(),
        }
        self.size = 0  # in edges

    def set_references(self, day: date, kind: EdgeKind, weights: Mapping[date, float]) -> bool:
        """Replace the edges of one kind into `day`, keyed by origin. Say whether any changed."""
        graph, old = self._graphs[kind], self._edges_into(day, kind)
        if old == weights:
            return False
        for origin in old.keys() - weights.keys():
            graph.remove_edge(origin, day)
        for origin, weight in weights.items() - old.items():
            graph.add_edge(origin, day, weight=weight)
        self.size += len(weights) - len(old)
        return True

    def in_degree(self, day: date, kind: EdgeKind) -> float:
        # Unlike networkx's own sum, an exact one does not depend on the order of the edges.
        return math.fsum(self._edges_into(day, kind).values())

    def merged(self, days: Iterable[date]) -> "nx.DiGraph[date]":
        """These days, and both kinds of edge added together, in a canonical order."""
        weights: dict[tuple[date, date], float] = defaultdict(float)
        for graph in self._graphs.values():
            for origin, day, edge in graph.edges(data=True):
                weights[origin, day] += edge["weight"]
        merged: nx.DiGraph[date] = nx.DiGraph()
        merged.add_nodes_from(days)
        merged.add_weighted_edges_from((*edge, w) for edge, w in sorted(weights.items()) if w)
        return merged

    def _edges_into(self, day: date, kind: EdgeKind) -> dict[date, float]:
        edges = self._graphs[kind].pred.get(day, {})
        return {origin: edge["weight"] for origin, edge in edges.items()}


def edge_weights(
    digest: DayDigest, edges: str, relevance: Mapping[date, Mapping[date, float]]
) -> dict[date, float]:
    """The weight of each edge into the digest's day. W1 to W4 are WILSON's, section 2.2."""

    day, references = digest.day, digest.references
    if edges == "articles":
        return {each.origin: each.votes for each in references}

    def weight(reference: DayReference) -> float:
        distance = abs((day - reference.origin).days)
        return {
            "w1": reference.sentences,
            "w2": distance,
            "w3": reference.sentences * distance,
            "w4": relevance.get(day, {}).get(reference.origin, 0.0),
        }[edges]

    return {reference.origin: weight(reference) for reference in references}
