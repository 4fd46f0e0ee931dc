"""Threads that share one cache neither wait for one another nor keep reading a story whole."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

from storysofar import Stories
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.consumers.sized_cache import MAX_COPIES, SizedCache
from storysofar.consumers.steps.publish import Publisher, StoryCache
from storysofar.models import shipped
from tests.newsroom import article, texts

SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
RAISED = article("b", "2024-03-28", "Salvage cranes lifted the wreck from the seabed.")


@pytest.fixture
def whole_reads(store, stories, monkeypatch):
    """Lists each story that is read from scratch. "ferry" and "flood" are there to be read."""
    for name in ("ferry", "flood"):
        stories.ingest(name, [SANK])
    reads, snapshot = [], store.snapshot

    def listing(head):
        if not head.counter:
            reads.append(head.story)
        return snapshot(head)

    monkeypatch.setattr(store, "snapshot", listing)
    return reads


def scheduler(store, cache):
    return Scheduler(store, shipped(), ProcessMonitor("serve", 60), 1, Event(), cache=cache)


def test_the_scheduler_the_api_and_the_pages_load_a_story_once_between_them(store, whole_reads):
    cache = StoryCache()
    scheduler(store, cache).tick()
    Stories(store, cache=cache).edit("ferry", "pin", day="2024-03-26")
    Publisher(store, shipped(), cache=cache).coverage("ferry")
    assert sorted(whole_reads) == ["ferry", "flood"]


def test_a_slow_view_holds_up_no_revision_and_costs_one_more_load(store, stories, whole_reads):
    cache = StoryCache()
    ticking, pages = scheduler(store, cache), Publisher(store, shipped(), cache=cache)
    ticking.tick()
    with ThreadPoolExecutor(1) as thread:
        for number in range(2, 6):
            text = f"Police said {number} people were rescued from the ferry."
            stories.ingest("ferry", [article("a", "2024-03-26", text)])
            with pages.edited("ferry"):
                thread.submit(ticking.tick).result(timeout=120)
                assert set(texts(stories.show("ferry"))) == {text}
    assert whole_reads.count("ferry") == 2


def test_a_spare_copy_catches_up_with_what_it_missed(store, stories, whole_reads):
    pages = Publisher(store, shipped())
    with pages.edited("ferry"), pages.edited("ferry"):
        pass
    stories.ingest("ferry", [RAISED, {"id": "a", "status": "retracted"}])
    pages.publish("ferry")
    with pages.edited("ferry") as (_, first), pages.edited("ferry") as (_, spare):
        assert spare.timeline() == first.timeline()
        assert set(texts(spare.timeline())) == {RAISED["text"]}
    assert whole_reads == ["ferry"] * 2


def test_a_crowd_leaves_a_limited_number_of_copies(store, whole_reads):
    pages, crowd = Publisher(store, shipped()), MAX_COPIES + 3
    for _ in range(2):
        with ExitStack() as views:
            for _ in range(crowd):
                views.enter_context(pages.edited("ferry"))
    assert len(whole_reads) == crowd + 3


@pytest.mark.usefixtures("encodings_spared")
def test_one_budget_covers_every_publisher(store, whole_reads):
    SizedCache.resize(0.001)  # So small that it has room for only two of anything.
    first, *others = (Publisher(store, shipped()) for _ in range(3))
    first.coverage("ferry")
    for each in others:
        each.coverage("flood")
    first.coverage("ferry")
    assert whole_reads == ["ferry", "flood", "flood", "ferry"]
