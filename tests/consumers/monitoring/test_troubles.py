"""Which workers are missed, from their heartbeats alone. tests/web/test_ops.py has real ones."""

import pytest

from storysofar.consumers.monitoring.roll import call_roll
from storysofar.consumers.monitoring.troubles import find_troubles
from storysofar.state.heartbeat import Backlog, FeedState, Heartbeat
from storysofar.state.store import Head

NOW = 1_000_000.0


def beat(worker, role="consume", *, ago=0, age=9_000, duties=("consuming",), **fields):
    return Heartbeat(worker, role, NOW - ago, NOW - age, duties=duties, **fields)


def watching(worker, key, failing_since=None, **fields):
    feed = FeedState(key, "https://wire.example/", "ferry", False, failing_since=failing_since)
    return beat(worker, "watch", duties=(), feeds=(feed,), **fields)


def found(*beats, dismissed=None, heads=()):
    troubles = find_troubles(call_roll(beats, dismissed or {}, NOW), heads)
    return [(each.kind, each.dismiss) for each in troubles]


@pytest.mark.parametrize(
    ("beats", "expected"),
    [
        ([beat("a", ago=60, stopped=True), beat("b")], []),
        ([beat("a", ago=60), beat("b")], [("WorkerDown", "a")]),
        ([beat("a", ago=60), beat("b", age=50)], []),
        ([beat("a", ago=90), beat("b", ago=60, age=80)], [("ServiceMissing", "b")]),
        ([watching("a", "x", ago=60), watching("b", "y", age=50)], [("ServiceMissing", "a")]),
        ([watching("a", "x", failing_since=5), watching("b", "x")], []),
        ([beat("a"), beat("b", "schedule", duties=(), backlog=Backlog(9, since=5))], []),
    ],
    ids=[
        *("scaled down", "killed", "killed and replaced", "crashing again and again"),
        *("replaced by the watcher of another feed", "a feed that fails for only one"),
        "a scheduler that was not told the group's name",
    ],
)
def test_a_worker_is_missed_if_it_died_unreplaced_or_left_work_undone(beats, expected):
    assert found(*beats) == expected


def test_dismissing_the_last_to_do_some_work_does_not_bring_back_those_before_it():
    beats = beat("a", ago=90, stopped=True), beat("b", ago=60, stopped=True)
    assert found(*beats, dismissed={"b": NOW - 60}) == []


def test_a_dismissal_does_not_cover_a_later_death_under_the_same_name():
    assert found(beat("a", ago=60), dismissed={"a": NOW - 600}) == [("ServiceMissing", "a")]


def test_old_cursors_are_no_trouble_once_the_last_deliverer_has_been_dismissed():
    heads = [Head("ferry", revision=5, delivered=2, ranked_at=NOW - 600)]
    gone = beat("a", "schedule", ago=900, duties=("delivering",))
    assert found(gone, heads=heads) == [("ServiceMissing", "a"), ("RevisionsUndelivered", None)]
    assert found(gone, heads=heads, dismissed={"a": gone.at}) == []
