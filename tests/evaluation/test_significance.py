import pytest

from storysofar.evaluation.rouge import RougeOverlap
from storysofar.evaluation.scores import Scores
from storysofar.evaluation.significance import p_values


def scores(*values):
    return [Scores({"date_f1": RougeOverlap(v, v)}, date_coverage=1, uniformity=0) for v in values]


def test_winning_all_of_four_is_as_likely_as_four_coins_landing_alike():
    found = p_values(scores(0.6, 0.7, 0.5, 0.9), scores(0.5, 0.4, 0.3, 0.8))
    assert found["date_f1"] == pytest.approx(2 / 16, abs=0.01)
    assert found["date_coverage"] == 1


def test_the_result_is_repeatable_and_the_same_either_way_round():
    first, second = scores(0.6, 0.2, 0.5), scores(0.5, 0.4, 0.1)
    assert p_values(first, second) == p_values(second, first)
