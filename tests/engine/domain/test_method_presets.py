import random
from datetime import date
from typing import get_args

import networkx as nx
import numpy as np
import pytest

from storysofar import StorysofarError, build
from storysofar.engine.domain.day_digest import DayDigest, DayReference
from storysofar.engine.domain.method_presets import Method, parse_method
from storysofar.engine.feature_scoring import best_first
from storysofar.engine.ranking.baselines import rankers
from storysofar.engine.ranking.baselines.rankers import graph_scores, recency_scores
from storysofar.engine.ranking.date_graph import edge_weights
from storysofar.engine.ranking.month_references import (
    MonthReferringArticle,
    month_votes,
    summary_terms,
)
from storysofar.engine.similarity.sentence_analysis import analyse
from storysofar.engine.summarising.baselines import SUMMARISERS
from tests.newsroom import article


def march(day):
    return date(2024, 3, day)


def days(records, **options):
    return [entry.date.day for entry in build(records, **options).entries]


def test_a_preset_can_have_any_part_changed():
    method = parse_method("SDF, ranker=hits,cutoff=0.5")
    assert (method.edges, method.ranker, method.cutoff) == ("w1", "hits", 0.5)
    assert set(get_args(Method.__annotations__["summariser"])) == {"fitted", *SUMMARISERS}


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("sdf,ranker=luck", "choose from fitted, in-degree"),
        ("sdf,cutoff=2", "0 to 1"),
        ("sdf,speed=high", "no part 'speed'"),
        ("sdf,edges=w4", "give some"),
    ],
)
def test_a_bad_method_is_explained(method, cause):
    with pytest.raises(StorysofarError, match=cause):
        build([], method=method)


@pytest.mark.parametrize(("edges", "weight"), [("articles", 1), ("w1", 2), ("w2", 11), ("w3", 22)])
def test_edge_weights_count_sentences_and_days_as_wilson_does(edges, weight):
    digest = DayDigest(march(12), references=(DayReference(march(1), 1, 2, 1),))
    assert edge_weights(digest, edges, {}) == {march(1): weight}


def test_w4_ranks_by_relevance_to_the_keywords_and_only_in_a_build(stories):
    records = [
        article("a", "2024-03-20", "The ferry sank on March 5. Schools shut on March 9."),
        article("b", "2024-03-20", "Roads froze on March 9. Trains stopped. Shops closed early."),
    ]
    assert days(records, dates=1, keywords="ferry", method="sdf") == [9]
    assert days(records, dates=1, keywords="ferry", method="sdf,edges=w4") == [5]
    with pytest.raises(StorysofarError, match="only build"):
        stories.ingest("ferry", records, keywords="ferry", method="sdf,edges=w4")


@pytest.mark.parametrize(
    ("method", "expected"),
    [("default", [0.75, 0.25]), ("sdf", [1]), ("sdf,cutoff=0.3", [1, pytest.approx(1 / 3)])],
)
def test_a_month_reference_is_shared_out_or_scaled_and_cut(method, expected):
    voter = MonthReferringArticle(march(30), [analyse("The port director resigned angrily.").terms])
    summaries = {
        march(1): summary_terms(["The port director resigned angrily."]),
        march(2): summary_terms(["A port director sang of who resigned.", "Angrily, he left."]),
    }
    votes = month_votes([voter], summaries, parse_method(method))
    assert [sum(weights.values()) for weights in votes.values()] == expected


def test_hits_gives_the_authorities_that_networkx_does():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([(1, 2, 3), (1, 3, 1), (4, 3, 2), (4, 2, 1), (2, 1, 1)])
    expected = [nx.hits(graph)[1][node] for node in graph]
    assert graph_scores(graph, "hits", list(graph)) == pytest.approx(expected, abs=1e-6)


def test_the_recency_search_keeps_the_alpha_that_spaces_days_most_evenly(monkeypatch):
    rng, window = random.Random(1), [march(day) for day in range(1, 32)]
    graph = nx.DiGraph()
    graph.add_nodes_from(window)
    graph.add_weighted_edges_from((*rng.sample(window, 2), rng.randint(1, 9)) for _ in range(60))

    def unevenness():
        return np.diff(sorted(best_first(recency_scores(graph, window, 8))[:8])).std()

    searched, each = unevenness(), []
    for alpha in rankers.ALPHAS:
        monkeypatch.setattr(rankers, "ALPHAS", [alpha])
        each.append(unevenness())
    assert searched == min(each) < max(each)


def test_only_sdf_lets_two_days_say_the_same_thing():
    text = "Rescuers found {} bodies in the wrecked passenger ferry."
    records = [
        article(n, f"2024-03-0{n}", text.format(dead)) for n, dead in enumerate((6, 6, 9), 1)
    ]
    lengths = {method: len(days(records, method=method)) for method in ("sdf", "default", "wilson")}
    assert lengths == {"sdf": 3, "default": 2, "wilson": 1}


def test_the_automatic_length_is_the_number_of_distinct_events():
    events = [
        "A passenger ferry sank offshore {}.",
        "The harbour director resigned {}.",
        "Dock workers began striking {}.",
    ]
    texts = [event.format(how) for event in events for how in ("suddenly", "quietly", "early")]
    records = [article(n, f"2024-03-0{n}", text) for n, text in enumerate(texts, 1)]
    assert len(days(records, dates="auto", method="sdf")) == 3
