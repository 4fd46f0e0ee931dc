"""A crash before any store call, and so between any two numbered steps, loses nothing."""

from itertools import count

import pytest

from storysofar import build
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories import story_management as story_config
from storysofar.engine.domain.errors import StoreError
from storysofar.engine.domain.excerpt import RULES
from storysofar.models import shipped
from tests.consumers.stepping import Crash, Watched, crash_at, crash_before
from tests.newsroom import arrivals, article, content, texts

OLD = [
    article("a", "2024-03-26", "A ferry sank off Port Ellery on Monday."),
    article("b", "2024-03-27", "Saboteurs were blamed for the disaster."),
]
NEW = [
    article("a", "2024-03-26", "A ferry capsized on Sunday.", updated="2024-03-27"),
    {"id": "b", "status": "retracted"},
    article("c", "2024-04-02", "Divers found the ferry that capsized in March."),
]


def test_ingest_crashing_at_any_step_is_mended_by_redelivery(store):
    crashed_at = set()
    for step in count():
        story = f"ferry-{step}"
        ingest(store, shipped(), story, arrivals(OLD))
        publisher = Publisher(store, shipped())
        publisher.publish(story)
        try:
            ingest(Watched(store, crash_at(step)), shipped(), story, arrivals(NEW))
            break
        except Crash as crash:
            crashed_at.add(str(crash))
        ingest(store, shipped(), story, arrivals(NEW))
        assert content(publisher.publish(story)) == content(build(OLD + NEW))
    assert crashed_at >= {"articles", "file", "read_day", "store_digests"}


def test_publish_crashing_at_any_step_still_delivers_every_revision(store):
    crashed_at = set()
    for step in count():
        story, topic, before = f"ferry-{step}", [], crash_at(step)
        ingest(store, shipped(), story, arrivals(OLD))
        Publisher(store, shipped()).publish(story)
        with pytest.raises(Crash):
            ingest(Watched(store, crash_before("read_day")), shipped(), story, arrivals(NEW))

        def deliver(revisions, topic=topic, before=before):
            for revision in revisions:
                before("deliver")
                topic.append(revision)

        try:
            Publisher(Watched(store, before), shipped(), deliver).publish(story)
            break
        except Crash as crash:
            crashed_at.add(str(crash))
        Publisher(store, shipped(), topic.extend).publish(story)
        assert [timeline.revision for timeline in dict.fromkeys(topic)] == [1, 2]
        assert content(topic[-1]) == content(build(OLD + NEW))
    assert crashed_at >= {
        "store_digests",
        "snapshot",
        "record_ranking",
        "deliver",
        "mark_delivered",
    }


def test_text_withdrawn_during_a_publish_is_left_out_of_it(store):
    ingest(store, shipped(), "ferry", arrivals(OLD))

    def retract_unseen(name):
        if name == "snapshot":
            with pytest.raises(Crash, match="read_day"):
                ingest(
                    Watched(store, crash_before("read_day")), shipped(), "ferry", arrivals(NEW[1:2])
                )

    timeline = Publisher(Watched(store, retract_unseen), shipped()).publish("ferry")
    assert set(texts(timeline)) == {OLD[0]["text"]}


def test_a_story_filed_by_older_rules_is_rebuilt_from_its_articles_through_any_crash(
    store, monkeypatch
):
    for step in count():
        story = f"ferry-{step}"
        with monkeypatch.context() as older:
            older.setattr(story_config, "RULES", RULES - 1)
            older.setattr("storysofar.engine.english.dates.tag", lambda *_: [])
            ingest(store, shipped(), story, arrivals(OLD + NEW))
            before = Publisher(store, shipped()).publish(story)
        assert content(before) != content(build(OLD + NEW))
        try:
            Publisher(Watched(store, crash_at(step)), shipped()).publish(story)
            break
        except Crash:
            assert content(Publisher(store, shipped()).publish(story)) == content(build(OLD + NEW))

    monkeypatch.setattr(story_config, "RULES", RULES - 1)
    with pytest.raises(StoreError, match="newer storysofar"):
        ingest(store, shipped(), story, arrivals(OLD))
