import io
import json
from contextlib import closing

import kafka
import pytest

from scripts.chaos import read_topic
from storysofar import Stories
from storysofar.consumers.kafka.revision_delivery import RevisionDelivery
from storysofar.consumers.kafka.scheduler_group import (
    PartitionShare,
)
from storysofar.consumers.steps.publish import Publisher
from storysofar.models import shipped
from storysofar.state import open_store
from tests.consumers.kafka.topics import GOOD, create
from tests.newsroom import article, sample_records, story
from tests.servers import wait_for

pytestmark = [pytest.mark.kafka, pytest.mark.xdist_group("kafka")]


def published(settings):
    return [json.loads(r.value)["revision"] for r in read_topic(settings, settings.timelines_topic)]


def test_an_old_revision_left_last_on_the_topic_is_followed_by_the_newest(settings, store, stories):
    with closing(RevisionDelivery(store, settings)) as topic:
        for record in story(seed=1)[:1] + sample_records()[:1]:
            stories.ingest("flood", [record])
            Publisher(store, shipped(), topic.deliver).publish("flood")
        topic.repair()
        assert published(settings) == [1, 2]
        topic.deliver(store.revisions("flood", 1, 1))  # As a slow scheduler would.
        topic.repair()
        topic.repair()
    assert published(settings) == [1, 2, 1, 2]


def test_a_revision_too_large_for_the_topic_is_set_aside_and_blocks_no_later_one(
    settings, store, stories, admin
):
    create(admin, settings.timelines_topic, 10_000)
    with closing(RevisionDelivery(store, settings)) as topic:
        for length in (20, 1):
            stories.ingest("flood", sample_records(), dates=length)
            Publisher(store, shipped(), topic.deliver).publish("flood")
            topic.repair()
    assert published(settings) == [2]
    [note] = read_topic(settings, settings.rejected_topic)
    assert json.loads(note.value)["origin"] == "revision 1 of flood"


@pytest.mark.parametrize("revisions_since", [0, 1, 3])
def test_a_new_store_numbers_on_from_the_topic(settings, tmp_path, admin, revisions_since):
    def revise(store, topic, *tolls):
        for toll in tolls:
            Stories(store).ingest("ferry", [{**GOOD, "text": f"A ferry sank with {toll} aboard."}])
            Publisher(store, shipped(), topic.deliver).publish("ferry")

    with (
        closing(open_store(str(tmp_path / "a"))) as old,
        closing(RevisionDelivery(old, settings)) as t,
    ):
        revise(old, t, 1, 2, 3)
    signs = []
    with (
        closing(open_store(str(tmp_path / "b"))) as new,
        closing(RevisionDelivery(new, settings, signs.append)) as topic,
    ):
        revise(new, topic, *range(10, 10 + revisions_since))
        wait_for(lambda: topic.repair() or signs)
        assert published(settings)[3:] == list(range(1, revisions_since + 1))
        revise(new, topic, 40)
        topic.repair()
    assert (published(settings)[-1], len(signs)) == (4, 1)
    resource = kafka.admin.ConfigResource("TOPIC", settings.timelines_topic)
    configs = admin.describe_configs([resource])["topic"][settings.timelines_topic]
    assert configs["max.compaction.lag.ms"]["value"] == "86400000"


def test_the_old_copy_of_a_moved_story_does_not_outbid_the_new(settings, store, stories, tmp_path):
    with (
        closing(RevisionDelivery(store, settings)) as old_topic,
        closing(open_store(str(tmp_path / "new"))) as new,
        closing(RevisionDelivery(new, settings)) as new_topic,
    ):
        stories.ingest("ferry", [GOOD])
        (old_publisher := Publisher(store, shipped(), old_topic.deliver)).publish("ferry")
        Stories(new).import_story(io.BytesIO(b"".join(stories.export_story("ferry"))))
        Stories(new).ingest("ferry", [{"id": "good", "status": "retracted"}])
        Publisher(new, shipped(), new_topic.deliver).publish("ferry")
        wait_for(lambda: old_topic.repair() or store.head("ferry").revision_floor)
        old_publisher.publish("ferry")
    assert published(settings) == [1, 2]


def erase_after_delivery(stories, store, topic, name="ferry"):
    publisher = Publisher(store, shipped(), topic.deliver)
    stories.ingest(name, [GOOD, article("libel", "2024-03-27", "Police arrested Zorblatt.")])
    publisher.publish(name)
    yield
    stories.erase(name, "libel")
    publisher.publish(name)


def quoting_the_erased(settings):
    return [r for r in read_topic(settings, settings.timelines_topic) if b"Zorblatt" in r.value]


def create_quickly_compacted(admin, topic):
    """As an earlier release made it: with no limit on how long compaction may be put off."""
    configs = {"cleanup.policy": "compact", "segment.ms": 1_000, "min.cleanable.dirty.ratio": 0}
    layout = {"num_partitions": 1, "configs": {name: str(v) for name, v in configs.items()}}
    admin.create_topics({topic: layout}, wait_for_metadata=True)


def test_erased_text_leaves_a_quiet_partition(settings, store, stories, admin):
    create_quickly_compacted(admin, settings.timelines_topic)
    with closing(RevisionDelivery(store, settings)) as topic:
        list(erase_after_delivery(stories, store, topic))
        wait_for(lambda: topic.repair() or not quoting_the_erased(settings), 40)
        sent = len(published(settings))
        topic.repair()
    assert (published(settings)[-1], len(published(settings)) <= sent) == (2, True)
    resource = kafka.admin.ConfigResource("TOPIC", settings.timelines_topic)
    configs = admin.describe_configs([resource])["topic"][settings.timelines_topic]
    assert configs["max.compaction.lag.ms"]["value"] == "86400000"


def test_erased_text_leaves_the_partition_that_its_story_has_left(settings, store, stories, admin):
    name = next(n for n in map(str, range(9)) if n in PartitionShare(frozenset({1}), 2))
    create_quickly_compacted(admin, settings.timelines_topic)
    with closing(RevisionDelivery(store, settings)) as topic:
        next(steps := erase_after_delivery(stories, store, topic, name))
        topic.close()
        admin.create_partitions({settings.timelines_topic: 2})
        wait_for(
            lambda: len(admin.describe_topics([settings.timelines_topic])[0]["partitions"]) == 2
        )
        list(steps)
        wait_for(lambda: topic.repair() or not quoting_the_erased(settings), 40)
    last = {
        r.partition: json.loads(r.value) for r in read_topic(settings, settings.timelines_topic)
    }
    assert [(last[n]["revision"], len(last[n]["entries"])) for n in (0, 1)] == [(0, 0), (2, 1)]
