from datetime import date

from storysofar.engine.ranking.date_graph import DateGraph

SANK, SEARCHED, RAISED = date(2024, 3, 26), date(2024, 3, 27), date(2024, 4, 2)


def test_the_graph_that_is_ranked_adds_up_both_kinds_of_the_references_that_stand():
    graph = DateGraph()
    assert graph.set_references(SANK, "day", {SEARCHED: 2.0, RAISED: 1.0})
    assert graph.set_references(SANK, "day", {RAISED: 1.0})
    assert not graph.set_references(SANK, "day", {RAISED: 1.0})
    graph.set_references(SANK, "month", {RAISED: 0.25})
    merged = graph.merged([SANK, SEARCHED, RAISED])
    assert dict(merged.in_degree(weight="weight")) == {SANK: 1.25, SEARCHED: 0, RAISED: 0}
    assert (graph.in_degree(SANK, "day"), graph.size) == (1.0, 2)
