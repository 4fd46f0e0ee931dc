import pytest

from storysofar.engine.queries.query_warnings import hint_for


@pytest.mark.parametrize(
    ("query", "mended"),
    [
        ("ferry or wreck", "ferry OR wreck"),
        ("oil Not olive", "oil NOT olive"),
        ('(a or b) and "this or that"', '(a OR b) AND "this or that"'),
        ("“sink or swim” or ferry", "“sink or swim” OR ferry"),
        ("oil or not olive", None),
        ("not", None),
    ],
)
def test_a_small_operator_is_pointed_out(query, mended):
    assert hint_for(query).mended == mended


@pytest.mark.parametrize("query", ["ferry OR wreck", '"not guilty"', "oregon knot", "", None])
def test_other_queries_get_no_hint(query):
    assert hint_for(query) is None
