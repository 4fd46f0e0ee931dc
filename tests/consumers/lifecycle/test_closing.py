import io
from itertools import count

import pytest

from storysofar import Conflict, Stories, build
from tests.consumers.stepping import Crash, Watched, crash_at
from tests.newsroom import article, content, sample_records, texts

LATER = article("later", "2024-06-01", "Averwick opened its new flood barrier on Saturday.")


def drop_texts(stories, story="flood"):
    stories.close_story(story)
    return stories.drop_texts(story)


def test_closing_stops_only_new_articles_and_reopening_undoes_it(stories):
    records = sample_records()[:8]
    stories.ingest("flood", records)
    stories.close_story("flood")
    mended = records[0] | {"text": "The Averwick barrier held.", "updated": "2024-06-01"}
    report = stories.ingest("flood", [LATER, mended])
    assert (report.updated, ["is closed" in each.reason for each in report.rejections]) == (
        1,
        [True],
    )
    stories.configure("flood", dates=3)
    assert content(stories.publish("flood")) == content(build([*records, mended], dates=3))

    assert not stories.reopen_story("flood").closed
    stories.ingest("flood", [LATER])
    assert content(stories.publish("flood")) == content(build([*records, mended, LATER], dates=3))


def test_a_story_with_a_query_catches_up_when_it_is_reopened(stories):
    stories.follow("flood", "averwick")
    stories.close_story("flood")
    stories.route([LATER])
    assert stories.publish("flood").articles == 0
    stories.reopen_story("flood")
    assert stories.show("flood").articles == 1


def test_a_merge_neither_closes_nor_reopens_it(stories):
    stories.ingest("flood", [LATER])
    while_open = io.BytesIO(b"".join(stories.export_story("flood")))
    stories.close_story("flood")
    while_closed = io.BytesIO(b"".join(stories.export_story("flood")))
    assert stories.import_story(while_open, merge=True).closed
    stories.reopen_story("flood")
    assert not stories.import_story(while_closed, merge=True).closed


def test_only_a_closed_storys_texts_are_dropped_and_the_command_asks(cli, stories, store_url):
    def run(*arguments, **options):
        return cli("stories", *arguments, "flood", "--store", store_url, **options)

    stories.ingest("flood", [LATER])
    assert "close it before" in run("drop-texts", "--yes").stderr
    run("close")
    assert run("drop-texts", stdin="n\n").returncode == 1
    assert (run("reopen").returncode, run("close").returncode) == (0, 0)
    assert "texts dropped" in run("drop-texts", stdin="y\n").stdout
    assert "cannot be reopened" in run("reopen").stderr


@pytest.mark.parametrize("approval", [False, True])
def test_without_its_texts_it_reads_as_it_did_here_and_after_a_move(
    stories, store, other, flood, seen, approval
):
    flood(approval=approval)
    before = seen(stories)
    assert not drop_texts(stories).has_texts
    assert seen(Stories(store)) == seen(stories) == before
    assert other.import_story(io.BytesIO(b"".join(stories.export_story("flood")))).closed
    assert seen(other) == before


def test_dropping_its_texts_frees_most_of_its_space(stories, store_url, tmp_path, flood, request):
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
    drop_texts(stories)
    assert size() - empty < (full - empty) / 2


def test_without_its_texts_it_takes_no_article_or_setting(stories, flood):
    last = flood()
    drop_texts(stories)
    assert "is closed" in stories.ingest("flood", [LATER]).rejections[0].reason
    stories.route([LATER])
    with pytest.raises(Conflict, match="texts were dropped"):
        stories.configure("flood", dates=3)
    assert stories.publish("flood") == last


def test_without_its_texts_a_correction_or_ban_still_takes_lines_down(stories, flood, seen):
    corrected, banned, *_ = (entry.sentences[0] for entry in flood().entries)
    drop_texts(stories)
    [record] = {r["id"]: r for r in sample_records() if r["id"] == corrected.article_id}.values()
    stories.ingest("flood", [record | {"text": "The flood was a hoax.", "updated": "2024-06-01"}])
    stories.edit("flood", "ban-sentence", text=banned.text)
    shown = repr(seen(stories)[:3])
    assert f"article_id={corrected.article_id!r}" not in shown and repr(banned.text) not in shown


@pytest.mark.parametrize("approval", [False, True])
@pytest.mark.parametrize("named", [False, True])
def test_it_honours_retractions_on_every_page(stories, flood, seen, named, approval):
    last = flood(approval=approval)
    drop_texts(stories)
    ids = {entry.sentences[0].article_id for entry in last.entries[1:]}
    story = {"story": "flood"} if named else {}
    stories.route([{"id": id, "status": "retracted", **story} for id in ids])
    assert stories.publish("flood").revision == last.revision + 1
    shown = repr(seen(stories)[:3])
    assert [id for id in ids if f"article_id={id!r}" in shown] == []


def test_an_outlet_that_retracts_its_copy_is_no_longer_credited(stories):
    stories.ingest("flood", [LATER, LATER | {"id": "post", "source": "Post"}])
    drop_texts(stories)
    assert "Post" in repr(stories.show("flood"))
    stories.ingest("flood", [{"id": "post", "status": "retracted"}])
    assert "Post" not in repr(stories.publish("flood")) and texts(stories.show("flood"))


def test_an_approved_line_that_was_corrected_stays_down(stories):
    stories.ingest("flood", [LATER])
    stories.publish("flood")
    stories.configure("flood", approval=True)
    stories.ingest("flood", [LATER | {"text": "Averwick put off the opening of its barrier."}])
    drop_texts(stories)
    assert texts(stories.show("flood")) == []


def test_dropping_that_dies_anywhere_is_finished_by_doing_it_again(store, stories):
    for step in count(step=2):
        stories.ingest(name := str(step), sample_records()[:2])
        last = stories.publish(name)
        try:
            drop_texts(Stories(Watched(store, crash_at(step))), name)
            break
        except Crash:
            assert stories.publish(name) == last
        assert drop_texts(stories, name).closed and stories.show(name) == last
    assert step > 20
