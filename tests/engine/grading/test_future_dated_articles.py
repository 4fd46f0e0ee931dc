"""One article that is dated ahead of the clock waits for its time."""

from datetime import UTC, date, datetime, timedelta
from threading import Event

import pytest
import time_machine

from storysofar import build
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.models import shipped
from tests.newsroom import article, content, texts

NOW = datetime(2024, 3, 26, 12, tzinfo=UTC)
SANK = "At least eleven people are dead after a ferry sank off Port Ellery, police said."
ARREST = "Police arrested the captain of the Port Ellery ferry."
TOLL = "The death toll from the Port Ellery ferry sinking has risen to 19."


def report(id, hours, text):
    return article(id, (NOW + timedelta(hours=hours)).isoformat(), text)


SO_FAR = [report("sank", -3, SANK), report("arrest", -1, ARREST)]


@pytest.fixture
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.mark.parametrize("hours", [5, 24, 47])
def test_it_is_not_the_latest_nor_the_storys_date_and_overtakes_nothing(clock, hours):
    timeline = build([*SO_FAR, report("ahead", hours, TOLL)])
    assert timeline.as_of == timeline.latest.date == NOW.date()
    assert [each.text for each in timeline.latest.sentences] == [ARREST, SANK]
    assert SANK in [each.text for each in timeline.key_points]
    assert TOLL not in texts(timeline)


def test_two_that_are_days_ahead_both_wait_and_banning_one_brings_no_day_forward(clock, stories):
    divers = "Divers reached the wreck of the Port Ellery ferry."
    stories.ingest("ferry", [*SO_FAR, report("a", 26, divers), report("b", 44, TOLL)])
    before = stories.publish("ferry")
    stories.edit("ferry", "ban-sentence", text=TOLL)
    assert content(stories.show("ferry")) == content(before)
    assert (before.as_of, before.latest) == (NOW.date(), build(SO_FAR).latest)


def test_the_scheduler_publishes_it_when_its_time_comes_as_build_would(clock, store, stories):
    records = [*SO_FAR, report("ahead", 24, TOLL)]
    stories.ingest("ferry", records)
    scheduler = Scheduler(store, shipped(), ProcessMonitor("schedule", 60), 1, Event())
    for hours, revision, day in [(0, 1, 26), (22, 1, 26), (2, 2, 27), (1, 2, 27)]:
        clock.shift(timedelta(hours=hours))
        scheduler.tick()
        timeline = stories.show("ferry")
        assert (timeline.revision, timeline.as_of.day) == (revision, day)
        assert content(timeline) == content(build(records))
        assert stories.day_log("ferry", "2024-03-27").developments[0].text == TOLL
    assert not store.head("ferry").needs_ranking(float("inf"))


@pytest.mark.parametrize(
    "published",
    [
        ["2024-03-26T12:40:00Z"],
        ["2024-03-27T01:00:00+13:00"],
        ["2024-03-27T01:00:00"],
        ["2024-03-27"],
        ["2024-03-26T20:30:00Z", "2024-03-26T21:00:00Z"],
    ],
    ids=["a fast clock", "an eastern zone", "no offset", "no time", "a feed in the wrong zone"],
)
def test_what_may_well_be_out_already_does_not_wait(clock, published):
    said = [TOLL, "Divers reached the wreck of the Port Ellery ferry."]
    records = [article(f"n{n}", time, said[n]) for n, time in enumerate(published)]
    timeline = build([*SO_FAR, *records])
    assert timeline.latest.sentences[0].text == records[-1]["text"]
    assert timeline.as_of == date.fromisoformat(published[-1][:10])


def test_the_latest_goes_by_the_instant_across_time_zones():
    tokyo = article("tokyo", "2024-03-27T08:00:00+09:00", SANK)
    lima = article("lima", "2024-03-26T20:00:00-05:00", ARREST)
    assert [each.text for each in build([tokyo, lima]).latest.sentences] == [ARREST, SANK]
