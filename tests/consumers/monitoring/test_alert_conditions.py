"""Which workers are missed, from their heartbeats alone. tests/web/ops has real ones."""

from dataclasses import replace

import pytest

from storysofar.consumers.monitoring.alert_conditions import find_troubles
from storysofar.consumers.monitoring.worker_liveness import find_presence
from storysofar.engine.domain.excerpt import RULES
from storysofar.engine.domain.settings import Settings
from storysofar.state.heartbeat_types import FeedState, Heartbeat, KafkaBacklog
from storysofar.state.store_protocol import StoredFeed, StoryConfig, StoryHead

NOW = 1_000_000.0


def beat(worker, role="consume", *, ago=0, age=9_000, duties=("consuming",), **fields):
    return Heartbeat(worker, role, NOW - ago, NOW - age, duties=duties, **fields)


def watching(worker, key, failing_since=None, **fields):
    feed = FeedState(key, "https://wire.example/", "ferry", False, failing_since=failing_since)
    return beat(worker, "watch", duties=(), feeds=(feed,), **fields)


def found(*beats, dismissed=None, heads=()):
    troubles = find_troubles(find_presence(beats, dismissed or {}, NOW), heads, [])
    return [(each.kind, each.dismiss) for each in troubles]


@pytest.mark.parametrize(
    ("beats", "expected"),
    [
        ([beat("a", ago=60, stopped=True), beat("b")], []),
        ([beat("a", ago=60), beat("b")], [("WorkerDown", "a")]),
        ([beat("a", ago=60), beat("b", age=50)], []),
        ([beat("a", ago=90), beat("b", ago=60, age=80)], [("ServiceMissing", "b")]),
        ([watching("a", "x", ago=60, stopped=True), watching("b", "y")], [("ServiceMissing", "a")]),
        ([watching("a", "x", failing_since=5), watching("b", "x")], []),
        ([watching("a", "x", ago=60), watching("b", "y", age=50)], []),
    ],
    ids=[
        *("scaled down", "killed", "killed and replaced", "crashing again and again"),
        *("another query at the same address", "a feed that fails for only one"),
        "restarted with a new key",
    ],
)
def test_a_worker_is_missed_if_it_died_unreplaced_or_left_work_undone(beats, expected):
    assert found(*beats) == expected


@pytest.mark.parametrize(
    ("consumers", "schedulers", "is_behind"),
    [
        (KafkaBacklog(9, 2, "news"), KafkaBacklog(9, 600, "news"), True),
        (KafkaBacklog(0, 0, "news"), KafkaBacklog(9, 600, "default"), False),
        (None, None, True),
    ],
    ids=["a consumer that keeps dying", "a scheduler not told the group", "only a count is known"],
)
def test_lag_is_judged_by_the_longest_wait_seen_in_the_consumers_group(
    consumers, schedulers, is_behind
):
    beats = beat("a", backlog=consumers, lag=5_000), beat("b", duties=(), backlog=schedulers)
    assert found(*beats) == [("ConsumersBehind", None)] * is_behind


def test_an_import_is_not_stale_and_a_kept_feed_needs_a_server():
    config = StoryConfig(Settings(), RULES)
    assert not found(
        heads=[StoryHead("ferry", config=replace(config, importing="1f"), waiting_since=5)]
    )
    fed = [
        StoryHead("ferry", config=replace(config, feeds=(StoredFeed("https://wire.example/", 60),)))
    ]
    assert found(heads=fed) == [("ServiceMissing", None)]
    assert not found(beat("a", "serve", duties=("serving",)), heads=fed)


def test_silence_during_an_outage_of_the_store_is_not_held_against_a_worker():
    witness = beat("c", outage=(NOW - 100, NOW - 5))
    assert found(beat("a", ago=103), beat("b", ago=500), witness) == [("WorkerDown", "b")]


def test_dismissing_the_last_to_do_some_work_does_not_bring_back_those_before_it():
    beats = beat("a", ago=90, stopped=True), beat("b", ago=60, stopped=True)
    assert found(*beats, dismissed={"b": NOW - 60}) == []


def test_a_dismissal_does_not_cover_a_later_death_under_the_same_name():
    assert found(beat("a", ago=60), dismissed={"a": NOW - 600}) == [("ServiceMissing", "a")]


def test_old_cursors_are_no_trouble_once_the_last_deliverer_has_been_dismissed():
    heads = [StoryHead("ferry", revision=5, delivered=2, ranked_at=NOW - 600)]
    gone = beat("a", "schedule", ago=900, duties=("delivering",))
    assert found(gone, heads=heads) == [("ServiceMissing", "a"), ("RevisionsUndelivered", None)]
    assert found(gone, heads=heads, dismissed={"a": gone.at}) == []
