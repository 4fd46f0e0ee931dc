import pytest

from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.steps.publish import Publisher
from storysofar.models import shipped
from storysofar.state import codec
from tests.newsroom import story


@pytest.fixture
def set_budget(encodings_spared):
    """Sets the megabytes for days and stories, which are half of the whole budget."""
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
