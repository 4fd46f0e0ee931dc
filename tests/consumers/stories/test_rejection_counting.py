import time
from types import SimpleNamespace

import pytest
import time_machine

from storysofar.consumers.kafka.record_parsing import read_record
from storysofar.consumers.stories import rejection_counting
from storysofar.consumers.stories.rejection_counting import cause_of, note_rejections
from storysofar.engine.domain.incoming_records import Rejection
from tests.newsroom import article, read


@pytest.mark.parametrize(
    ("bodies", "cause"),
    [
        (['{"published": "soon"}', '{"published": "it\'s late"}'], "'published' is not a date"),
        (['{"text": "x"}', '{"text": "y", "published": 0}'], "no publication date"),
        (
            ['{"published": "2998-01-01"}', '{"published": "2999-05-05"}'],
            "'published' is …, more than two days in the future",
        ),
    ],
)
def test_records_with_the_same_thing_wrong_have_one_cause(bodies, cause):
    assert {cause_of(reason) for body in bodies for reason in read(body)} == {cause}


def test_each_record_in_a_kafka_value_is_counted_with_its_id(store, stories):
    value = b'{"id": "a", "text": "No date."}\n{"id": "b", "story": "flood", "text": "None."}'
    record = SimpleNamespace(topic="articles", partition=0, offset=7, key=b"ferry", value=value)
    note_rejections(store, read_record(record, keyed_by_story=True))
    assert {(r.story, r.article_id, r.sender) for r in stories.ops().rejections} == {
        ("ferry", "a", "topic articles"),
        ("flood", "b", "topic articles"),
    }


def test_junk_is_counted_in_full_and_kept_within_bounds(store, stories):
    junk = [Rejection("x", "\udc80" + "z" * n, story=f"story {n // 30}") for n in range(1, 6_000)]
    note_rejections(store, junk)
    rows = stories.ops().rejected
    assert sum(row.total for row in rows) == len(junk)
    assert len(rows) == rejection_counting.STORIES_A_BATCH + 1
    assert max(len(row.causes) for row in rows) == rejection_counting.CAUSES + 1
    assert max(len(row.recent) for row in rows) == rejection_counting.RECENT
    stories.ingest("ferry", [{}])
    note_rejections(store, [Rejection("x", "junk", story=f"more {n}") for n in range(100)])
    rejection_counting.forget_rejections(store, {"ferry"})
    assert store.rejections.all().keys() == {"", "ferry", *(f"more {n}" for n in range(100))}


def test_a_count_ends_with_its_story_or_after_a_quiet_week(stories):
    for story in ("ferry", "flood"):
        stories.ingest(story, [article("a", None, "No date.")])
    stories.delete("flood")
    assert [(row.story, row.total) for row in stories.ops().rejected] == [("ferry", 1)]
    with time_machine.travel(time.time() + rejection_counting.KEPT_SECONDS):
        assert stories.ops().rejected == []
