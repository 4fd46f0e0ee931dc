from itertools import permutations

import pytest

from storysofar.engine.ranking.baselines.automatic_length import count_events

COLLAPSE = [
    "A container ship struck the bridge, which collapsed.",
    "The bridge collapsed seconds after the container ship lost power.",
    "Video shows the ship hitting the bridge before it collapsed.",
]
SEARCH = [
    "Divers searched the river for six missing workers.",
    "Divers found two of the missing workers in a truck.",
    "Bad weather halted the divers' search for the workers.",
]
LAWSUIT = [
    "The city sued the owner for negligence in federal court.",
    "The owner asked a federal court to limit its liability.",
    "A federal court set a date for the owner's negligence trial.",
]


@pytest.mark.parametrize("events", list(permutations([COLLAPSE, SEARCH, LAWSUIT])))
def test_days_that_tell_of_one_event_count_once(events):
    assert count_events([day for event in events for day in event]) == 3


def test_two_days_that_match_only_each_other_are_one_event():
    assert count_events(COLLAPSE[:2] + SEARCH[:2] + LAWSUIT[:2]) == 3


def test_unrelated_days_are_an_event_each():
    assert count_events([COLLAPSE[0], SEARCH[0], LAWSUIT[0]]) == 3


def test_copies_and_empty_days_add_no_events():
    assert count_events(COLLAPSE * 20 + SEARCH + LAWSUIT + ["", "It was."]) == 3


@pytest.mark.parametrize("summaries", [[], [""], ["It is.", "So it was."], COLLAPSE[:1] * 5])
def test_there_is_always_one_event(summaries):
    assert count_events(summaries) == 1
