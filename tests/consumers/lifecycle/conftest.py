import pytest

import storysofar
from tests.newsroom import sample_records


@pytest.fixture
def flood(stories):
    """A story with revisions, edits, a query's articles and, under approval, verdicts."""

    def make(*, approval=False):
        records = sample_records()
        stories.ingest("flood", records[:10], dates=12)
        stories.follow("flood", "averwick OR barrier OR flood")
        stories.route(records[10:30])
        day = stories.publish("flood").entries[0].date
        stories.edit("flood", "post", text="Our reporter is at the quay.", at=f"{day}T12:00Z")
        stories.undo("flood", stories.edit("flood", "hide", day=day).id)
        if approval:
            stories.configure("flood", approval=True)
        stories.ingest("flood", records[30:])
        stories.publish("flood")
        if approval:
            first, second, *_ = stories.pending("flood")
            stories.approve("flood", [first])
            stories.reject("flood", [second])
        return stories.show("flood")

    return make


@pytest.fixture
def other(tmp_path_factory):
    with storysofar.connect(tmp_path_factory.mktemp("other") / "other.db") as opened:
        yield opened


@pytest.fixture
def seen():
    """All that readers and editors can get of a story."""

    def of(stories, story="flood"):
        now, coverage = stories.show(story), stories.coverage(story)
        logs = [stories.day_log(story, each.date) for each in coverage if each.articles]
        views = [stories.show(story, dates=3), stories.show(story, proposed=True)]
        return now, logs, views, coverage, stories.edits(story), stories.pending(story)

    return of
