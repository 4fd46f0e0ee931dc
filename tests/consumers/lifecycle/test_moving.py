import gzip
import io
import json
from itertools import count

import pytest

from storysofar import Conflict, Stories, StorysofarError
from storysofar.engine.domain.errors import NotFound
from tests.consumers.stepping import Crash, Watched, crash_at
from tests.newsroom import article, content, sample_records, texts

LATER = article("later", "2024-06-01", "Averwick opened its new flood barrier on Saturday.")


def exported(stories, story="flood"):
    return io.BytesIO(b"".join(stories.export_story(story)))


@pytest.mark.parametrize("approval", [False, True])
def test_a_story_moves_there_and_back_with_no_one_the_wiser(stories, other, flood, seen, approval):
    last = flood(approval=approval)
    assert other.import_story(exported(stories)) == stories.list_stories()[0]
    assert seen(other) == seen(stories)
    numbers = range(1, last.revision + 1)
    assert [other.show("flood", revision=n) for n in numbers] == [
        stories.show("flood", revision=n) for n in numbers
    ]

    for each in (stories, other):
        assert each.ingest("flood", sample_records()[30:]).duplicates == len(sample_records()[30:])
        each.route([LATER])
    edits = [each.edit("flood", "pin", day="2024-06-01") for each in (stories, other)]
    assert other.show("flood") == stories.show("flood")
    assert edits[1].id not in [entry.edit.id for entry in other.edits("flood").log[:-1]]

    stories.import_story(exported(other), story="back")
    assert content(stories.show("back")) == content(other.show("flood"))


def test_a_correction_on_the_new_stores_wire_finds_a_routed_article(stories, other):
    stories.follow("flood", "barrier")
    stories.route([LATER])
    other.import_story(exported(stories))
    other.route([LATER | {"text": "Averwick opened a museum on Saturday."}])
    assert other.publish("flood").articles == 0


def test_a_name_that_was_deleted_numbers_on(stories, flood):
    last, file = flood(), exported(stories)
    stories.delete("flood")
    assert stories.import_story(file).revision == last.revision + 2
    assert content(stories.show("flood")) == content(last)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file[: len(file) // 2], "cut short"),
        (lambda file: file[: file.rindex(b"\n", 0, -1)], "cut short"),
        (lambda file: file.replace(b"Averwick", b"Elsewick", 1), "checksum"),
        (lambda file: file + file, "checksum"),
        (lambda file: file.replace(b'"version":4', b'"version":9', 1), "upgrade storysofar"),
        (lambda _: json.dumps(LATER).encode(), "not a whole export"),
        (lambda _: b"", "cut short"),
    ],
)
def test_a_damaged_file_is_refused_and_changes_nothing(stories, store, other, damage, cause):
    other.ingest("flood", [LATER])
    other.publish("flood")
    with pytest.raises(StorysofarError, match=cause):
        stories.import_story(io.BytesIO(damage(exported(other).read())))
    assert store.heads() == []


def test_a_name_in_use_is_refused_and_changes_nothing(stories, store, other):
    other.ingest("flood", [LATER])
    stories.configure("flood")
    before = store.heads()
    with pytest.raises(Conflict, match="already"):
        stories.import_story(exported(other))
    assert store.heads() == before


def test_a_file_may_be_compressed_or_have_been_through_windows(stories, other, tmp_path):
    other.ingest("flood", [LATER])
    saved = b"\xef\xbb\xbf" + exported(other).read().replace(b"\n", b"\r\n")
    (path := tmp_path / "flood.gz").write_bytes(gzip.compress(saved))
    assert stories.import_story(path).story == "flood"
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(StorysofarError, match="cut short"):
        stories.import_story(path, story="torn")


def test_an_import_that_dies_anywhere_shows_nothing_partial_and_can_be_done_again(store, other):
    stories = Stories(store)
    for record in sample_records()[:3]:
        other.ingest("flood", [record])
        last = other.publish("flood")
    for step in count():
        name = f"flood {step}"
        try:
            Stories(Watched(store, crash_at(step))).import_story(exported(other), story=name)
            break
        except Crash:
            try:
                stories.show(name)
            except NotFound:
                assert stories._publisher.publish(name).revision == 0
                stories.import_story(exported(other), story=name)
        assert (stories.publish(name).revision, content(stories.show(name))) == (3, content(last))
    assert step > 10


@pytest.mark.parametrize("approval", [False, True])
def test_merging_gives_a_replayed_story_its_edits_back(stories, other, flood, approval):
    last = flood(approval=approval)
    other.follow("flood", "averwick OR barrier OR flood")
    other.route(sample_records()[10:30])
    since = [
        other.edit("flood", "ban-source", text=name) for name in ("One", "Two", "Three", "Four")
    ]
    for _ in range(2):
        other.import_story(exported(stories), merge=True)
        in_force = other.edits("flood").in_force
        assert content(other.show("flood")) == content(last)
        assert [e.text for e in in_force] == [
            "Our reporter is at the quay.",
            *(e.text for e in since),
        ]
        assert len({edit.id for edit in in_force}) == 5


def test_merging_an_old_export_undoes_no_withdrawal(stories, flood):
    last, file = flood(), exported(stories)
    first, second = (entry.sentences[0] for entry in last.entries[2:4])
    stories.ingest("flood", [{"id": first.article_id, "status": "retracted"}])
    stories.erase("flood", second.article_id)
    stories.undo("flood", stories.edits("flood").in_force[0].id)
    stories.import_story(file, merge=True)
    assert not {first.text, second.text} & set(texts(stories.show("flood")))
    assert stories.edits("flood").in_force == ()
    assert second.text.encode() not in exported(stories).read()


def test_merging_an_old_export_publishes_nothing_that_was_rejected_since(stories):
    stories.configure("flood")
    file = exported(stories)
    stories.configure("flood", approval=True)
    stories.ingest("flood", [LATER])
    stories.reject("flood", stories.pending("flood"))
    stories.import_story(file, merge=True)
    assert (texts(stories.show("flood")), stories.pending("flood")) == ([], [])
