from collections import Counter
from datetime import date
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storysofar.evaluation.date_aligned_rouge import align
from storysofar.evaluation.rouge import RougeOverlap, RougeStemmer, rouge_s
from storysofar.evaluation.scores import Scores, average, date_coverage, score, uniformity

STEMS = RougeStemmer({"the", "a"})


def march(day):
    return date(2024, 3, day)


# Stems: ferri hit wall | crane rais wreck | port reopen
REFERENCE = {
    march(4): ["A ferry hits the wall."],
    march(8): ["Cranes raise the wreck."],
    march(20): ["The port reopens."],
}
# Stems: ferri hit rock | crane rais wreck slowli
PREDICTED = {march(4): ["The ferry hit a rock."], march(9): ["A crane raised the wreck slowly."]}


@pytest.mark.parametrize(
    ("measure", "precision", "recall"),
    [
        ("date_f1", 1 / 2, 1 / 3),
        ("concat_r1", 5 / 7, 5 / 8),
        ("concat_r2", 3 / 6, 3 / 7),
        ("concat_rs", 10 / 21, 10 / 28),  # The five shared stems stand in the same order.
        ("agree_r1", 2 / 7, 2 / 8),
        ("agree_r2", 1 / 5, 1 / 5),
        ("align_r1", (2 + 3 / 2) / 7, (2 + 3 / 2) / 8),  # A day late counts half.
        ("align_r2", (1 + 2 / 2) / 5, (1 + 2 / 2) / 5),
    ],
)
def test_measures_match_values_worked_out_step_by_step(measure, precision, recall):
    assert score(PREDICTED, REFERENCE, STEMS).overlaps[measure] == pytest.approx(
        (precision, recall)
    )


def test_the_reference_scores_one_and_an_empty_timeline_zero():
    assert set(score(REFERENCE, REFERENCE, STEMS).overlaps.values()) == {(1, 1)}
    assert set(average([score({}, REFERENCE, STEMS)]).values()) == {0}


def test_stems_spare_short_words_and_follow_irregular_forms():
    stems = RougeStemmer({"the"}, {"sank": "sink"})
    assert stems("The gas tanker's engines SANK.") == ("gas", "tanker", "s", "engin", "sink")


def test_alignment_prefers_shared_words_to_nearness_and_then_the_earlier_day():
    others = {march(6): ["Divers search"], march(4): ["Port closes"], march(9): ["Wreck raised"]}
    assert align({march(5): ["Wreck raised ."]}, others) == {march(5): march(9)}
    assert align({march(5): ["Mayor resigns"]}, others) == {march(5): march(4)}


@given(*[st.lists(st.sampled_from(["ferry", "wall", "crane", "port"]), max_size=12)] * 2)
def test_rouge_s_equals_counting_every_pair(predicted, reference):
    ours, theirs = Counter(combinations(predicted, 2)), Counter(combinations(reference, 2))
    expected = RougeOverlap.of((ours & theirs).total(), ours.total(), theirs.total())
    assert rouge_s(predicted, reference) == expected


def test_coverage_reaches_three_days_either_way():
    assert date_coverage([march(10)], [march(6), march(7), march(13), march(14)]) == 0.5


def test_uniformity_is_the_deviation_of_the_gaps():
    assert uniformity([march(9), march(1), march(3)]) == 2  # Gaps of 2 and 6.
    assert uniformity([march(1)]) == 0


def test_precision_and_recall_are_averaged_before_f1():
    scores = [
        Scores({"date_f1": RougeOverlap(1, 0.2)}, date_coverage=1, uniformity=2),
        Scores({"date_f1": RougeOverlap(0.2, 1)}, date_coverage=0, uniformity=4),
    ]
    assert average(scores) == pytest.approx({"date_f1": 0.6, "date_coverage": 0.5, "uniformity": 3})
