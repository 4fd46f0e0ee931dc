from functools import reduce
from itertools import permutations

import pytest

from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from tests.newsroom import arrivals, article

FIRST = article("a", "2024-03-26T08:00Z", "Six are dead.")
SECOND = article("a", "2024-03-26T08:00Z", "Eight are dead.")
NOON = article("a", "2024-03-26T08:00Z", "Ten are dead.", updated="2024-03-26T12:00Z")
EVENING = article("a", "2024-03-26T08:00Z", "Forty are dead.", updated="2024-03-26T11:00-08:00")
MISDATED = article("a", "2024-03-27T08:00Z", "Two are dead.")
THAT_DAY = article("a", "2024-03-26T08:00Z", "Nine are dead.", updated="2024-03-26")
FINAL = {"id": "a", "status": "retracted"}
AFTERNOON = {**FINAL, "updated": "2024-03-26T15:00Z"}


def standing(*records):
    current = reduce(apply_item, (a.item for a in arrivals(records)), ArticleVersions()).current
    return current and current.text


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([FIRST, NOON, EVENING], "Forty are dead."),
        ([FIRST, NOON, AFTERNOON], None),
        ([NOON, AFTERNOON, EVENING], "Forty are dead."),
        ([EVENING, AFTERNOON, FINAL], None),
        ([NOON, {**FINAL, "updated": NOON["updated"]}], None),
        ([MISDATED, NOON], "Ten are dead."),
        ([MISDATED, {**NOON, "published": MISDATED["published"]}], "Ten are dead."),
        ([MISDATED, AFTERNOON], None),
        ([{**MISDATED, "published": "2024-04-09"}, NOON], "Two are dead."),
        ([{**FIRST, "updated": FIRST["published"]}, MISDATED], "Two are dead."),
        ([FIRST, THAT_DAY], "Nine are dead."),
        ([{**FIRST, "updated": FIRST["published"]}, THAT_DAY], "Nine are dead."),
        ([FIRST, THAT_DAY, NOON], "Ten are dead."),
        ([FIRST, EVENING, {**FINAL, "updated": "2024-03-26"}], None),
        ([THAT_DAY, {**FINAL, "updated": "2024-03-25"}], "Nine are dead."),
    ],
)
def test_the_same_version_stands_in_any_order(records, expected):
    assert {standing(*order) for order in permutations(records)} == {expected}


def test_equal_update_times_break_on_content():
    rival = {**NOON, "text": "Eleven are dead."}
    assert standing(NOON, rival) == standing(rival, NOON)


def test_without_update_times_the_later_arrival_wins_and_redelivery_undoes_nothing():
    assert standing(SECOND, FIRST) == "Six are dead."
    assert standing(FIRST, SECOND, FIRST) == "Eight are dead."


def test_a_dated_version_may_arrive_anywhere_among_undated_ones():
    late = {**FIRST, "published": "2024-03-30T20:00Z"}
    orders = [(NOON, late, SECOND), (late, NOON, SECOND), (late, SECOND, NOON)]
    assert {standing(*order) for order in orders} == {"Ten are dead."}
