"""The date graph: an edge runs from the day an article was published to a day that it names."""

import math
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from itertools import chain
from typing import Literal

from storysofar.engine.domain.digest import Digest, Reference

Kind = Literal["day", "month"]
Edge = tuple[date, date, float]


class DateGraph:
    """Weighted day and month references, replaceable one named day at a time."""

    def __init__(self) -> None:
        self._into: dict[Kind, dict[date, Mapping[date, float]]] = {"day": {}, "month": {}}
        self.size = 0  # in edges

    def set_references(self, day: date, kind: Kind, weights: Mapping[date, float]) -> bool:
        """Replace the edges of one kind into `day`, keyed by origin. Say whether any changed."""
        old, self._into[kind][day] = self._into[kind].get(day, {}), weights
        self.size += len(weights) - len(old)
        return old != weights

    def in_degree(self, day: date, kind: Kind) -> float:
        # An exact sum does not depend on the order in which the edges came.
        return math.fsum(self._into[kind].get(day, {}).values())

    def edges(self) -> list[Edge]:
        """Both kinds together, in a canonical order."""
        weights: dict[tuple[date, date], float] = defaultdict(float)
        for day, origins in chain(*(each.items() for each in self._into.values())):
            for origin, weight in origins.items():
                weights[origin, day] += weight
        return [(*edge, weight) for edge, weight in sorted(weights.items()) if weight]


def edge_weights(
    digest: Digest, edges: str, relevance: Mapping[date, Mapping[date, float]]
) -> dict[date, float]:
    """The weight of each edge into the digest's day. W1 to W4 are WILSON's, section 2.2."""

    def weight(reference: Reference) -> float:
        distance = abs((digest.day - reference.origin).days)
        return {
            "articles": reference.votes,
            "w1": reference.sentences,
            "w2": distance,
            "w3": reference.sentences * distance,
            "w4": relevance.get(digest.day, {}).get(reference.origin, 0.0),
        }[edges]

    return {reference.origin: weight(reference) for reference in digest.references}
