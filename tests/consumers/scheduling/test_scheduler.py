import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import time_machine

from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.stories.story_management import configure
from storysofar.engine.domain.errors import StoreError, Unavailable
from storysofar.models import shipped
from tests.consumers.stepping import Crash, Watched, crash_before
from tests.newsroom import arrivals, article
from tests.servers import wait_for

NEWS = arrivals([article("a", "2024-03-26", "A ferry sank off Port Ellery.")])


def scheduler(store, deliver=None, monitor=None):
    return Scheduler(
        store, shipped(), monitor or ProcessMonitor("schedule", 60), 1, Event(), deliver
    )


def test_a_tick_over_unchanged_stories_is_one_call_to_the_store(store):
    calls = []
    ticking = scheduler(Watched(store, calls.append), lambda _: None)
    for story in "abc":
        ingest(store, shipped(), story, NEWS)
    ticking.tick()
    assert [head.delivered for head in store.heads()] == [1, 1, 1]
    calls.clear()
    ticking.tick()
    assert calls == ["heads"]


def once_before(method, act):
    pending = [act]
    return lambda name: name == method and pending and pending.pop()()


def counted(monitor):
    """The revisions and the delays that a monitor was told of."""
    value = monitor.metrics.registry.get_sample_value
    return value("storysofar_revisions_total"), value("storysofar_delay_seconds_count")


def test_an_article_that_lands_during_a_tick_has_its_delay_measured(store):
    configure(store, "ferry")
    monitor = ProcessMonitor("schedule", 60)
    landing = once_before(
        "dirty_days", lambda: ingest(store, shipped(), "ferry", NEWS, time.time() - 100)
    )
    scheduler(Watched(store, landing), monitor=monitor).tick()
    assert counted(monitor) == (1, 1)
    assert monitor.heartbeat().delays[0] >= 100


@pytest.mark.parametrize("overtaken_before", ["snapshot", "record_ranking"])
def test_a_revision_and_its_delay_count_only_for_the_scheduler_that_made_it(
    store, overtaken_before
):
    ingest(store, shipped(), "ferry", NEWS)
    slow, quick = ProcessMonitor("schedule", 60), ProcessMonitor("schedule", 60)
    overtaking = once_before(overtaken_before, scheduler(store, monitor=quick).tick)
    scheduler(Watched(store, overtaking), monitor=slow).tick()
    assert (counted(slow), counted(quick)) == ((0, 0), (1, 1))


def test_a_day_left_dirty_is_published_even_if_its_stamp_was_ranked(store):
    with pytest.raises(Crash):
        ingest(Watched(store, crash_before("read_day")), shipped(), "ferry", NEWS)
    store.record_ranking(store.head("ferry"), None, 0)
    scheduler(store).tick()
    assert store.head("ferry").revision == 1


@pytest.mark.parametrize("error", [RuntimeError, Unavailable])
def test_one_failing_story_does_not_hold_up_the_others(store, error):
    def deliver(revisions):
        if revisions[0].story == "a":
            raise error("no")

    for story in "ab":
        ingest(store, shipped(), story, NEWS)
    scheduler(store, deliver).tick()
    assert [(head.revision, head.delivered) for head in store.heads()] == [(1, 0), (1, 1)]


def test_a_deleted_story_ends_with_an_empty_revision_and_counts_on_if_it_returns(store):
    topic = []
    ticking = scheduler(store, topic.extend)
    for change in (lambda: ingest(store, shipped(), "a", NEWS), lambda: store.delete("a")) * 2:
        change()
        ticking.tick()
    assert [(t.revision, len(t.entries)) for t in topic] == [(1, 1), (2, 0), (3, 1), (4, 0)]
    assert store.revisions("a", 1, 4) == topic[-1:]


def test_a_store_that_refuses_us_stops_the_scheduler(store):
    def refuse(_):
        raise StoreError("wrong password")

    with pytest.raises(StoreError, match="wrong password"):
        scheduler(Watched(store, refuse)).run()


def test_ticks_go_on_when_the_clock_is_stepped_back(store):
    stop, ticks = Event(), []
    running = Scheduler(store, shipped(), ProcessMonitor("schedule", 60), 0.01, stop)
    with ThreadPoolExecutor(1) as pool, time_machine.travel(time.time()) as clock:
        pool.submit(running.run, [lambda: ticks.append(1)])
        try:
            wait_for(lambda: ticks)
            clock.shift(-3_600)
            ingest(store, shipped(), "ferry", NEWS)
            wait_for(lambda: store.head("ferry").revision, seconds=20)
        finally:
            stop.set()


def test_a_scheduler_leaves_alone_and_stops_reporting_a_story_that_is_not_its_own(store):
    def refuse(_revisions):
        raise Unavailable("Kafka is unavailable")

    for name in ("ferry", "flood"):
        ingest(store, shipped(), name, NEWS)
    owned, monitor = {"ferry"}, ProcessMonitor("schedule", 60)
    ticking = Scheduler(store, shipped(), monitor, 1, Event(), refuse, owned.__contains__)
    ticking.tick()
    assert [head.revision for head in store.heads()] == [1, 0]
    assert monitor.has_failed("ferry")
    owned.clear()
    ticking.tick()
    assert not monitor.has_failed("ferry")
