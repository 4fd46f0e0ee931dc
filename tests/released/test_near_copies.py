"""What a ban or rejection kept down as a near copy stays down after an upgrade."""

import shutil
from pathlib import Path

import pytest

from storysofar import connect
from tests.newsroom import article, texts
from tests.released.record_near_copies import ARTICLES, CLAIM, DAY, NEAR_COPIES, OTHERS
from tests.servers import Redis

FOLDER = Path(__file__).with_name("near-copies")
DENIAL = "The captain of the Port Ellery ferry denied drinking heavily on the bridge, police said."


@pytest.fixture(
    params=["sqlite", pytest.param("redis", marks=pytest.mark.redis), "export", "merge"]
)
def stories(request, tmp_path):
    if request.param == "redis":
        shutil.copy(FOLDER / "dump.rdb", tmp_path)
        with (
            Redis(tmp_path, options=[]) as server,
            connect(f"{server.url}?accept_data_loss=yes") as opened,
        ):
            yield opened
        return
    if request.param == "sqlite":
        shutil.copy(FOLDER / "store.sqlite", tmp_path)
    with connect(tmp_path / "store.sqlite") as opened:
        if request.param == "merge":
            opened.ingest("banned", ARTICLES)
        for name in ("banned", "rejected") * (request.param != "sqlite"):
            opened.import_story(FOLDER / f"{name}.jsonl", merge=True)
        yield opened


def logged(stories, story="banned"):
    return {each.text for each in stories.day_log(story, DAY).developments}


@pytest.mark.parametrize("first", ["publish", "ingest", "read"])
def test_a_bans_near_copies_stay_down_whatever_is_done_first(stories, first):
    if first == "ingest":
        stories.ingest("banned", [{"id": "r4", "status": "retracted"}])
    if first != "publish":
        assert logged(stories).isdisjoint([CLAIM, *NEAR_COPIES])
    shown = {*texts(stories.publish("banned")), *logged(stories)}
    assert shown == set(OTHERS[: 1 if first == "ingest" else 2])


def test_each_has_a_ban_of_its_own_that_can_be_lifted_and_new_reports_are_spared(stories):
    stories.ingest("banned", [article("denial", f"{DAY}T20:00:00Z", DENIAL)])
    stories.publish("banned")
    history = stories.edits("banned")
    assert sorted(edit.text for edit in history.in_force) == sorted([CLAIM, *NEAR_COPIES])
    assert [entry.by for entry in history.log] == ["desk", "upgrade", "upgrade"]
    stories.undo("banned", (last := history.in_force[-1]).id)
    assert logged(stories) == {*OTHERS, DENIAL, last.text}


def test_a_rejections_near_copies_are_not_proposed(stories):
    stories.publish("rejected")
    stories.approve("rejected", stories.pending("rejected"))
    assert logged(stories, "rejected") == set(OTHERS)
    rejected = stories.pending("rejected", rejected=True)
    assert {quote.text for each in rejected for quote in each.proposed.sentences} >= set(
        NEAR_COPIES
    )
