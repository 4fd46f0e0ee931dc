import io
import re
import zlib
from contextlib import suppress
from itertools import count

import pytest

import storysofar
from storysofar import Stories
from storysofar.engine.domain.errors import NotFound
from tests.consumers.stepping import Crash, Watched, crash_at
from tests.newsroom import article, content, texts
from tests.servers import Redis

SANK = article("sank", "2024-03-26", "A ferry sank off Port Ellery with forty people aboard.")
FIRST = "Police arrested Captain Zorblatt at Port Ellery on Wednesday."
SECOND = "Zorblatt had been drinking at the wheel, a deckhand said in February."
LIBEL = article("libel", "2024-03-27", f"{FIRST} {SECOND}", title="Zorblatt held over ferry wreck")
LIBEL["url"] = "https://gazette.example/captain"


@pytest.fixture
def traces(store_url, tmp_path, request):
    """How often the name is in the store and the archive, compressed or not."""

    def stored():
        yield from (path.read_bytes() for path in tmp_path.iterdir() if path.is_file())
        if store_url.startswith("redis"):
            server = request.getfixturevalue("redis_server")
            server.call("CONFIG", "SET", "rdbcompression", "no")
            yield from (server.call("DUMP", key) for key in server.call("KEYS", "*"))

    def unpacked(data):
        yield data
        for start in re.finditer(rb"\x78[\x01\x9c]", data):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(data[start.start() : start.start() + 9_000])

    return lambda: sum(each.lower().count(b"zorblatt") for d in stored() for each in unpacked(d))


def edit_in_every_way(stories, story):
    day = "2024-03-27"
    stories.edit(story, "key-point", text=FIRST)
    stories.edit(
        story, "reword-line", replaces=FIRST, text="Zorblatt, the captain, is under arrest."
    )
    stories.undo(story, stories.edit(story, "pick", day=day, text=SECOND).id)
    stories.edit(story, "reword", day=day, text="Zorblatt was held.")
    stories.edit(
        story, "post", text="Zorblatt is in a cell.", article_id="libel", at=f"{day}T12:00Z"
    )
    stories.edit(story, "ban-sentence", text=SECOND)
    stories.edit(story, "pin", day="2024-03-26")


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("retracted", [False, True])
def test_no_word_of_it_is_left_anywhere_and_none_comes_back(
    stories, tmp_path, traces, closed, retracted
):
    archive = tmp_path / "archive"
    for name in ("ferry", "port"):
        stories.follow(name, "ellery")
    stories.configure("port", approval=True)
    stories.route(
        [SANK, LIBEL | {"text": "Zorblatt fled Port Ellery in a stolen van."}], archive=archive
    )
    stories.approve("port", stories.pending("port"))
    stories.publish("ferry")
    stories.route([LIBEL], archive=archive)
    stories.reject("port", stories.pending("port")[:1])
    stories.approve("port", stories.pending("port"), reword={})
    edit_in_every_way(stories, "ferry")
    if retracted:
        stories.route([{"id": "libel", "status": "retracted"}], archive=archive)
    if closed:
        stories.close_story("ferry")
        stories.drop_texts("ferry")
    assert traces() > 10

    erased = stories.erase("ferry", LIBEL["url"], archive=archive)
    assert (erased.articles, erased.stories, erased.edits) == (["libel"], ["ferry", "port"], 5)
    assert traces() == 0
    assert [edit.kind for edit in stories.edits("ferry").in_force] == ["pin"]

    again = LIBEL | {"updated": "2024-04-01T09:00Z"}
    stories.route([LIBEL, again, again | {"story": "ferry"}], archive=archive)
    assert [set(texts(stories.publish(name))) for name in ("ferry", "port")] == [{SANK["text"]}] * 2
    assert storysofar.search("ellery", archive).matched == 1
    assert traces() == 0


def test_what_is_left_is_as_if_it_had_never_come(stories):
    stories.ingest("ferry", [SANK, LIBEL])
    stories.publish("ferry")
    stories.erase("ferry", "libel")
    assert content(stories.show("ferry")) == content(storysofar.build([SANK]))
    assert set(texts(stories.show("ferry", revision=1))) == {SANK["text"]}


def test_a_copy_is_pointed_out_and_its_ban_is_kept(stories):
    stories.ingest("ferry", [SANK, LIBEL, article("copy", "2024-03-27", FIRST, source="Post")])
    stories.publish("ferry")
    stories.edit("ferry", "ban-sentence", text=FIRST)
    assert stories.erase("ferry", "libel").copies == ["copy"]
    assert FIRST not in texts(stories.show("ferry"))


def test_another_article_under_the_same_id_is_left_alone(stories):
    stories.follow("wire", "ellery")
    stories.route([SANK | {"id": "libel"}])
    stories.ingest("named", [SANK | {"id": "libel"}])
    stories.ingest("ferry", [LIBEL])
    assert [stories.erase("ferry", "libel").stories for _ in range(2)] == [["ferry"]] * 2
    assert [stories.publish(name).articles for name in ("wire", "named")] == [1, 1]


def test_the_wire_refuses_it_later_by_id_or_link_but_takes_another_under_its_id(stories):
    stories.ingest("ferry", [LIBEL])
    stories.erase("ferry", "libel")
    stories.follow("wire", "ellery")
    without_id = LIBEL | {"id": None}
    stories.route([LIBEL, without_id, without_id | {"story": "ferry"}, SANK | {"id": "libel"}])
    assert [set(texts(stories.publish(name))) for name in ("ferry", "wire")] == [
        set(),
        {SANK["text"]},
    ]


def test_an_article_whose_story_is_gone_is_erased_from_the_wire_and_archive(
    stories, tmp_path, traces
):
    stories.route([LIBEL], archive=tmp_path / "archive")
    assert stories.erase("ferry", "libel", archive=tmp_path / "archive").stories == []
    assert traces() == 0


@pytest.mark.parametrize("use", ["route", "follow"])
def test_it_leaves_an_archive_that_the_story_has_used_without_being_told(
    stories, tmp_path, traces, use
):
    storysofar.archive([LIBEL], archive := tmp_path / "archive")
    stories.follow("ferry", "ellery", archive=archive if use == "follow" else None)
    stories.route([LIBEL] * (use == "route"), archive=archive)
    stories.erase("ferry", "libel")
    assert traces() == 0


def test_a_short_line_in_a_verdict_and_a_ban_in_a_closed_story_go_too(stories, traces):
    stories.configure("ferry", approval=True)
    stories.ingest(
        "ferry", [SANK, article("libel", "2024-03-27", f"Police arrested Zorblatt. {SECOND}")]
    )
    stories.edit("ferry", "ban-sentence", text=SECOND)
    stories.approve("ferry", stories.pending("ferry"))
    stories.close_story("ferry")
    stories.drop_texts("ferry")
    stories.erase("ferry", "libel")
    assert traces() == 0


def test_merging_carries_an_erasure_to_the_wire_and_revives_no_edit(stories, other, traces):
    for each in (stories, other):
        each.follow("ferry", "ellery")
        each.route([SANK, LIBEL])
    before = io.BytesIO(b"".join(other.export_story("ferry")))
    other.edit("ferry", "post", text="He is in a cell.", article_id="libel", at="2024-03-27T12:00Z")
    other.erase("ferry", "libel")
    other.import_story(before, merge=True)
    stories.import_story(io.BytesIO(b"".join(other.export_story("ferry"))), merge=True)
    assert (other.edits("ferry").in_force, stories.edits("ferry").in_force) == ((), ())
    assert (stories.follow("new", "ellery").articles, traces()) == (1, 0)


def test_an_id_that_never_came_is_refused(stories):
    stories.ingest("ferry", [SANK])
    with pytest.raises(NotFound, match="has no article 'libel'"):
        stories.erase("ferry", "libel")


def test_an_erasure_that_dies_anywhere_is_finished_by_doing_it_again(store, stories):
    for step in count(step=3):
        name, id = str(step), f"libel {step}"
        stories.ingest(name, [SANK, LIBEL | {"id": id}])
        stories.edit(name, "ban-sentence", text=SECOND)
        try:
            Stories(Watched(store, crash_at(step))).erase(name, id)
            break
        except Crash:
            stories.erase(name, id)
        assert b"orblatt" not in b"".join(stories.export_story(name))
    assert step > 30


def test_a_saved_proposal_does_not_bring_its_words_back(stories, traces):
    stories.configure("ferry", approval=True)
    stories.ingest("ferry", [SANK, LIBEL])
    saved = stories.pending("ferry", "2024-03-27")
    stories.erase("ferry", "libel")
    assert stories.reject("ferry", saved).done == stories.approve("ferry", saved).done == ()
    assert traces() == 0


@pytest.mark.parametrize("text", ["The captain is under arrest.", f"{FIRST[:-1]}, we hear."])
def test_nor_does_a_forced_rewording_of_an_entry_that_was_seen_before(stories, traces, text):
    stories.ingest("ferry", [SANK, LIBEL])
    seen = stories.publish("ferry").entries[1]
    stories.erase("ferry", "libel")
    with suppress(storysofar.StorysofarError):
        stories.edit("ferry", "reword", day=seen.date, text=text, seen=seen, force=True)
    assert traces() == 0
    assert (text in texts(stories.show("ferry"))) == ("Zorblatt" not in text)


def test_erasing_again_removes_a_rejection_that_an_older_release_let_in(
    stories, traces, monkeypatch
):
    stories.configure("ferry", approval=True)
    stories.ingest("ferry", [SANK, LIBEL])
    saved = stories.pending("ferry", "2024-03-27")
    stories.erase("ferry", "libel")
    with monkeypatch.context() as older:
        older.setattr("storysofar.consumers.steps.publish.source_changes", lambda *_: {})
        stories.reject("ferry", saved)
    assert traces()
    stories.erase("ferry", "libel")
    assert traces() == 0


@pytest.mark.redis
def test_it_leaves_redis_s_own_files_too(launch):
    with launch(Redis) as server, storysofar.connect(server.url) as stories:
        server.call("CONFIG", "SET", "rdbcompression", "no")
        stories.ingest("ferry", [SANK, LIBEL])
        stories.publish("ferry")
        server.call("SAVE")

        def files():
            found = (path for path in server.log.parent.rglob("*") if path.is_file())
            return {path.suffix for path in found if b"Zorblatt" in path.read_bytes()}

        assert files() == {".aof", ".rdb"}
        stories.erase("ferry", "libel")
        assert files() == set()
