"""Days and stories that a process keeps, and work that it hands to other cores."""

import multiprocessing
import os
import signal
import time
from contextlib import closing

import pytest

import storysofar
from storysofar.consumers import process_pool
from storysofar.consumers.process_pool import ProcessPool
from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.steps.summarise import kept_days
from storysofar.engine import function_cache
from storysofar.models import shipped
from storysofar.state import codec
from tests.newsroom import article, content, story

LINES = [
    "A ferry sank off Port Ellery.",
    "Divers searched the wreck for survivors.",
    "The coastguard closed the channel to shipping.",
    "Prosecutors questioned the captain for six hours.",
]
NEWS = [article(f"a{n}", f"2024-03-26T0{n}:00:00Z", text) for n, text in enumerate(LINES)]


@pytest.fixture
def decoded(monkeypatch):
    """The articles whose excerpts have been read from the store."""
    ids, decode = [], codec.excerpt
    monkeypatch.setattr(codec, "excerpt", lambda b: ids.append((e := decode(b)).article_id) or e)
    return ids


def test_one_more_article_reads_no_other_of_its_day(stories, decoded):
    stories.ingest("ferry", NEWS[:3])
    decoded.clear()
    stories.ingest("ferry", NEWS[3:])
    assert decoded == ["a3"]


def test_a_kept_day_takes_in_what_another_process_wrote(stories):
    stories.ingest("ferry", NEWS[:2])
    key = "ferry", storysofar.build(NEWS).as_of
    ours = kept_days.take(key)
    others = [NEWS[2], {"id": "a0", "status": "retracted"}, NEWS[1] | {"text": "Divers gave up."}]
    stories.ingest("ferry", others)
    kept_days.keep(key, ours, 1)
    stories.ingest("ferry", NEWS[3:])
    assert content(stories.publish("ferry")) == content(storysofar.build(NEWS + others))


def test_a_kept_day_is_not_mistaken_for_another_stores(stories, tmp_path):
    with storysofar.connect(tmp_path / "other.db") as other:
        other.ingest("ferry", NEWS[:2])
    stories.ingest("ferry", NEWS[2:3])
    stories.ingest("ferry", NEWS[3:])
    assert content(stories.publish("ferry")) == content(storysofar.build(NEWS[2:]))


@pytest.fixture
def set_budget(monkeypatch):
    """Sets the megabytes for days and stories, but spares the encoded sentences of other tests."""
    monkeypatch.setattr(function_cache, "set_limit", lambda _: None)
    return lambda megabytes: SizedCache.resize(2 * megabytes)


def test_all_caches_share_one_budget_and_the_least_recently_used_value_goes(set_budget):
    set_budget(1)
    days, stories = SizedCache(), SizedCache()
    days.keep("a", "first day", 400_000)
    stories.keep("a", "story", 400_000)
    days.keep("b", "second day", 400_000)
    assert [days.take("a"), stories.take("a"), days.take("b")] == [None, "story", "second day"]


def test_a_huge_day_and_its_huge_story_both_stay_and_push_out_the_rest(set_budget):
    set_budget(1)
    cache = SizedCache()
    for name, size in {"small": 1, "day": 5_000_000, "story": 5_000_000}.items():
        cache.keep(name, name, size)
    assert [cache.take(name) for name in ("small", "day", "story")] == [None, "day", "story"]


@pytest.mark.parametrize(("megabytes", "reads_again"), [(50, False), (0.2, True)])
def test_a_publisher_keeps_as_many_stories_as_fit(
    store, stories, monkeypatch, set_budget, megabytes, reads_again
):
    set_budget(megabytes)
    publisher, read, decode = Publisher(store, shipped()), [], codec.digest
    for name in "abc":
        stories.ingest(name, story(seed=1, size=30))
        publisher.publish(name)
    monkeypatch.setattr(codec, "digest", lambda body: read.append(body) or decode(body))
    publisher.coverage("a")
    assert bool(read) == reads_again


def slowly(number):
    time.sleep(0.01)
    if number < 0:
        raise storysofar.StorysofarError("negative")
    return number, os.getpid()


@pytest.fixture
def at_once(monkeypatch):
    """Other processes start after the first few items, and this one waits for them to."""
    count = ProcessPool._count

    def start(self, _seconds, function):
        count(self, 2 * process_pool.WORTH_SECONDS, function)
        self._started.result()

    monkeypatch.setattr(ProcessPool, "_count", start)


def test_work_is_shared_and_comes_back_in_order_with_its_errors(at_once):
    two = ProcessPool(2)
    numbers, workers = zip(*two.map(slowly, range(200)), strict=True)
    assert (numbers, len(set(workers))) == (tuple(range(200)), 2)
    with pytest.raises(storysofar.StorysofarError, match="negative"):
        two.map(slowly, [*range(50), -1])
    two.close()


def dying(number):
    if number >= 100 and multiprocessing.parent_process():
        os.kill(os.getpid(), signal.SIGKILL)
    return slowly(number)[0]


def test_the_work_of_a_process_that_dies_is_done_here(at_once):
    with closing(ProcessPool(3)) as three:
        assert three.map(dying, range(152)) == list(range(152))
        assert {worker for _, worker in three.map(slowly, range(9))} == {os.getpid()}


def test_a_small_job_starts_no_process():
    assert {worker for _, worker in ProcessPool(2).map(slowly, range(3))} == {os.getpid()}


def test_other_cores_give_the_same_timelines(at_once, store_url, tmp_path):
    records = story(seed=3, size=130)
    expected = storysofar.build(records)
    assert storysofar.build(records, processes=2) == expected
    with storysofar.connect(store_url, processes=2) as stories:
        stories.ingest("bridge", records)
        assert content(stories.publish("bridge")) == content(expected)


def test_a_negative_number_of_processes_is_refused():
    with pytest.raises(storysofar.StorysofarError, match="processes must be 1 or more"):
        storysofar.build(NEWS, processes=-1)
