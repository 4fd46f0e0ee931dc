"""The papers' ways of ranking the date graph (Summarize Dates First 3.3; WILSON 2.2)."""

from collections.abc import Mapping, Sequence
from datetime import date

import networkx as nx
import numpy as np
from scipy import sparse

from storysofar.engine.feature_scoring import Vector, best_first

# WILSON searches alpha in (0, 1), and does not give its grid.
ALPHAS = (0.1, 0.3, 0.5, 0.7, 0.9)
HITS_STEPS = 100


def graph_scores(graph: "nx.DiGraph[date]", ranker: str, days: Sequence[date]) -> Vector:
    if ranker == "pagerank":
        return _as_vector(nx.pagerank(graph, max_iter=1_000), days)
    if ranker == "hits":
        return _as_vector(_authorities(graph), days)
    return _as_vector(dict(graph.degree(weight="weight")), days)


def recency_scores(graph: "nx.DiGraph[date]", days: Sequence[date], length: int) -> Vector:
    """Personalised PageRank, with the bias to recent days that spaces the best most evenly.

    WILSON section 2.2.1. The walk follows edges both ways, as its Algorithm 1 builds the graph from
    co-occurrence: most references point back, so a one-way walk drains into the earliest days.
    Restarts fall only on `days`, or one stray reference to a far-off year would take them all.
    """
    ordinals = np.array([day.toordinal() for day in days])
    both_ways: nx.Graph[date] = nx.Graph()
    both_ways.add_nodes_from(graph)
    for origin, day, edge in graph.edges(data=True):
        back = graph.succ[day].get(origin, {"weight": 0})
        both_ways.add_edge(origin, day, weight=edge["weight"] + back["weight"])

    def ranked(alpha: float) -> Vector:
        restarts = dict(zip(days, alpha ** (ordinals[-1] - ordinals), strict=True))
        return _as_vector(nx.pagerank(both_ways, personalization=restarts, max_iter=1_000), days)

    def unevenness(scores: Vector) -> float:
        gaps = np.diff(np.sort(ordinals[best_first(scores)[:length]]))
        return float(gaps.std()) if len(gaps) else 0.0

    return min(map(ranked, ALPHAS), key=unevenness)


def _authorities(graph: "nx.DiGraph[date]") -> dict[date, float]:
    """Kleinberg's iteration. networkx's solver may restart at random, so its runs differ."""
    links: sparse.csr_array = nx.to_scipy_sparse_array(graph, dtype=np.dtype(float))
    authority = np.ones(len(graph))
    for _ in range(HITS_STEPS):
        authority = links.T @ (links @ authority)
        authority /= authority.sum() or 1
    return dict(zip(graph, authority.tolist(), strict=True))


def _as_vector(scores: Mapping[date, float], days: Sequence[date]) -> Vector:
    return np.array([scores[day] for day in days], float)
