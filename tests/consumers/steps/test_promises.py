"""Streamed equals batch; an article costs only its days; revisions only go forward."""

import random
from datetime import date
from itertools import pairwise

import pytest

from storysofar import build
from storysofar.consumers.steps import ingest
from storysofar.engine.english import dates
from storysofar.engine.summarising.day_summary import DaySummariser
from storysofar.models import shipped
from tests.newsroom import arrivals, article, content, scramble, story, texts, weighed

OPTIONS = {"dates": 6, "keywords": "bridge"}


@pytest.fixture
def summarised(monkeypatch):
    """The days that have been summarised, in order."""
    days, summarise = [], DaySummariser.digest

    def counting(day):
        days.append((digest := summarise(day)).day)
        return digest

    monkeypatch.setattr(DaySummariser, "digest", counting)
    return days


def days_of(record):
    published = date.fromisoformat(record["published"][:10])
    named = (mention.value for mention in dates.tag(record["text"], published))
    return {published, *(date.fromisoformat(value) for value in named if len(value) == 10)}


METHODS = [
    *(("default", seed) for seed in range(12)),
    *((preset, seed) for preset in ("sdf", "wilson") for seed in range(4)),
    *((f"sdf,ranker={ranker}", 0) for ranker in ("degree", "pagerank", "hits")),
    ("default,summariser=lexrank,edges=w2,months=scaled,cutoff=0.5", 0),
]


@pytest.mark.parametrize(("method", "seed"), METHODS)
def test_streamed_equals_batch_whatever_the_order_batching_and_redelivery(stories, method, seed):
    rng, records = random.Random(seed), story(seed)
    options = OPTIONS | {"method": method} | ({"dates": "auto"} if seed == 3 else {})
    expected = build(records, **options)
    assert len(expected.entries) > 1
    delivery = scramble(records, rng)
    assert build(delivery, **options) == expected

    for batch in ingest.batches(delivery, rng.choice([1, 2, 7, 1000])):
        stories.ingest("bridge", batch, **options)
        if rng.random() < 0.5:
            stories.publish("bridge")
    assert content(stories.publish("bridge")) == content(expected)


@pytest.mark.parametrize("seed", range(4))
def test_an_article_added_and_then_retracted_leaves_no_trace(stories, seed):
    stories.ingest("bridge", story(seed), **OPTIONS)
    before = stories.publish("bridge")
    rumour = "Saboteurs mined the collapsed bridge on March 21. Police suspected them in March."
    stories.ingest("bridge", [article("rumour", "2024-05-01", rumour)])
    assert any("Saboteurs" in text for text in texts(stories.publish("bridge")))
    assert stories.ingest("bridge", [{"id": "rumour", "status": "retracted"}]).retracted == 1
    assert content(stories.publish("bridge")) == content(before)


@pytest.mark.parametrize("seed", range(6))
def test_an_article_recomputes_the_days_it_enters_or_leaves_and_no_other(
    store, stories, summarised, seed
):
    held = {}
    for record in scramble(story(seed), random.Random(seed)):
        [before] = store.articles("bridge", [record["id"]])
        report = stories.ingest("bridge", [record])
        stories.publish("bridge")
        current = store.articles("bridge", [record["id"]])[0].versions.current
        expected = set()
        if repr(current) != repr(before.versions.current):  # repr shows the offsets too
            fields = current and {"published": current.published.isoformat(), "text": current.text}
            left, held[record["id"]] = (
                held.get(record["id"], set()),
                days_of(fields) if fields else set(),
            )
            expected = left | held[record["id"]]
        assert summarised == report.days_recomputed == sorted(expected)
        summarised.clear()


def test_a_batch_recomputes_each_touched_day_once(stories, summarised):
    records = list({r["id"]: r for r in story(seed=0, size=250) if "text" in r}.values())
    assert len(records) > 2 * ingest.WRITE_SIZE
    stories.ingest("bridge", records)
    assert summarised == sorted(set().union(*map(days_of, records)))


def test_a_month_reference_recomputes_no_summary(stories, summarised):
    stories.ingest("bridge", story(seed=0))
    summarised.clear()
    stories.ingest("bridge", [article("m", "2024-06-10", "Crews searched the bridge in March.")])
    stories.publish("bridge")
    assert summarised == [date(2024, 6, 10)]


def test_another_length_or_window_summarises_nothing_but_new_keywords_do(stories, summarised):
    records = story(seed=3)
    stories.ingest("bridge", records)
    revision = stories.publish("bridge").revision
    view = {"dates": 3, "sentences": 5, "start": "2024-03-25", "end": "2024-04-20"}
    expected = content(build(records, **view))
    summarised.clear()
    assert content(stories.show("bridge", **view)) == expected
    assert stories.show("bridge").revision == revision
    stories.ingest("bridge", [], **view)
    assert content(stories.publish("bridge")) == expected
    assert summarised == []
    stories.ingest("bridge", [], keywords="freighter")
    expected = build(records, **view, keywords="freighter")
    assert (
        content(stories.publish("bridge")) == content(expected) != content(build(records, **view))
    )


def test_revisions_count_up_by_one_and_list_their_changes(stories):
    seen = []
    for record in story(seed=5):
        stories.ingest("bridge", [record], **OPTIONS)
        seen.append(stories.publish("bridge"))
    for old, new in pairwise(seen):
        assert new.revision - old.revision == (weighed(new) != weighed(old))
        if new.revision > old.revision:
            was, now = ({e.date: e for e in timeline.entries} for timeline in (old, new))
            assert set(new.changes.added) == now.keys() - was.keys()
            assert set(new.changes.removed) == was.keys() - now.keys()
            assert set(new.changes.changed) == {d for d in now if was.get(d, now[d]) != now[d]}
        assert stories.show("bridge", revision=new.revision) == new
    assert any(timeline.changes.removed for timeline in seen)


def test_each_record_is_counted_once(store):
    first = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
    second = {**first, "text": "A ferry sank off Port Ellery on Monday."}
    gone = {"id": "b", "status": "retracted"}
    records = [first, first, second, first, gone, gone, {**first, "id": "b"}, {"id": "c"}]
    assert ingest.ingest(store, shipped(), "ferry", arrivals(records)).to_dict() == {
        "accepted": 1,
        "updated": 1,
        "retracted": 1,
        "duplicates": 4,
        "rejected": 1,
        "days_recomputed": ["2024-03-25", "2024-03-26"],
        "stale": 1,
    }


@pytest.mark.parametrize("order", [1, -1])
def test_versions_that_differ_only_in_their_offset_settle_as_in_build(stories, order):
    times = ["2024-03-26T23:00-04:00", "2024-03-27T03:00Z"][::order]
    records = [article("a", time, "A ferry sank.", updated="2024-03-27T09:00Z") for time in times]
    stories.ingest("ferry", records, batch_size=1)
    assert content(stories.publish("ferry")) == content(build(records))


def test_a_new_time_zone_refiles_the_articles_stamped_in_utc(stories):
    records = [
        article("a", "2024-03-27T03:30Z", "A ferry sank off Port Ellery."),
        article("b", "2024-03-29T01:00+09:00", "Salvage cranes lifted the wreck."),
    ]
    for zone, days in [("UTC", [27, 29]), ("America/Los_Angeles", [26, 29]), ("UTC", [27, 29])]:
        stories.ingest("ferry", records, timezone=zone)
        timeline = stories.publish("ferry")
        assert [entry.date.day for entry in timeline.entries] == days
        assert content(timeline) == content(build(records, timezone=zone))


def test_a_story_can_change_its_method_back_and_forth(stories):
    records = story(seed=2)
    stories.ingest("bridge", records)
    for method in ("wilson", "sdf", "default,months=off", "default"):
        stories.ingest("bridge", [], method=method)
        assert content(stories.publish("bridge")) == content(build(records, method=method))
