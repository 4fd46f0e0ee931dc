import io
from itertools import count

import pytest

from storysofar import Conflict, Stories
from tests.consumers.stepping import Crash, Watched, crash_at
from tests.newsroom import article, sample_records, texts

LATER = article("later", "2024-06-01", "Averwick opened its new flood barrier on Saturday.")


@pytest.mark.parametrize("approval", [False, True])
def test_a_closed_story_reads_as_it_did_here_and_after_a_move(
    stories, store, other, flood, seen, approval
):
    flood(approval=approval)
    before = seen(stories)
    assert stories.close_story("flood").closed
    assert seen(Stories(store)) == seen(stories) == before
    assert other.import_story(io.BytesIO(b"".join(stories.export_story("flood")))).closed
    assert seen(other) == before


def test_it_frees_most_of_its_space(stories, store_url, tmp_path, flood, request):
    def size():
        if not store_url.startswith("redis"):
            return (tmp_path / "news.db").stat().st_size
        server = request.getfixturevalue("redis_server")
        return sum(
            server.call("MEMORY USAGE", key, "SAMPLES", 0) for key in server.call("KEYS", "*flood*")
        )

    stories._store.purge()
    empty = size()
    flood()
    stories._store.purge()
    full = size()
    stories.close_story("flood")
    assert size() - empty < (full - empty) / 2


def test_it_takes_no_article_correction_setting_or_ban(stories, flood):
    last = flood()
    stories.close_story("flood")
    correction = sample_records()[12] | {"text": "The flood was a hoax.", "updated": "2024-06-01"}
    report = stories.ingest("flood", [LATER, correction])
    assert [each.reason for each in report.rejections] == [
        "'flood' is closed, and takes only retractions"
    ] * 2
    stories.route([LATER, correction])
    for change in (
        lambda: stories.configure("flood", dates=3),
        lambda: stories.edit("flood", "ban-source", text="Post"),
    ):
        with pytest.raises(Conflict, match="is closed"):
            change()
    assert stories.publish("flood") == last


@pytest.mark.parametrize("approval", [False, True])
@pytest.mark.parametrize("named", [False, True])
def test_it_honours_retractions_on_every_page(stories, flood, seen, named, approval):
    last = flood(approval=approval)
    stories.close_story("flood")
    ids = {entry.sentences[0].article_id for entry in last.entries[1:]}
    story = {"story": "flood"} if named else {}
    stories.route([{"id": id, "status": "retracted", **story} for id in ids])
    assert stories.publish("flood").revision == last.revision + 1
    shown = repr(seen(stories)[:3])
    assert [id for id in ids if f"article_id={id!r}" in shown] == []


def test_an_outlet_that_retracts_its_copy_is_no_longer_credited(stories):
    stories.ingest("flood", [LATER, LATER | {"id": "post", "source": "Post"}])
    stories.close_story("flood")
    assert "Post" in repr(stories.show("flood"))
    stories.ingest("flood", [{"id": "post", "status": "retracted"}])
    assert "Post" not in repr(stories.publish("flood")) and texts(stories.show("flood"))


def test_an_approved_line_that_was_corrected_stays_down(stories):
    stories.ingest("flood", [LATER])
    stories.publish("flood")
    stories.configure("flood", approval=True)
    stories.ingest("flood", [LATER | {"text": "Averwick put off the opening of its barrier."}])
    stories.close_story("flood")
    assert texts(stories.show("flood")) == []


def test_closing_that_dies_anywhere_is_finished_by_doing_it_again(store, stories):
    for step in count(step=2):
        stories.ingest(name := str(step), sample_records()[:2])
        last = stories.publish(name)
        try:
            Stories(Watched(store, crash_at(step))).close_story(name)
            break
        except Crash:
            assert stories.publish(name) == last
        assert stories.close_story(name).closed and stories.show(name) == last
    assert step > 20
