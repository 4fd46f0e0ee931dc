"""Edits, verdicts and logs that a release stored come through the upgrade whole."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from storysofar import StorysofarError, build, connect
from tests.newsroom import article, texts
from tests.released.record_decisions import ARTICLES, RAISED, REWORDED, RUMOUR, SANK, STORIES, shown
from tests.servers import Redis

FOLDERS = sorted(Path(__file__).parent.glob("decisions-*"))
SOURCES = [
    pytest.param(
        (folder, kind), id=f"{folder.name}-{kind}", marks=[pytest.mark.redis] * (kind == "redis")
    )
    for folder in FOLDERS
    for kind in ("sqlite", "redis", "export", "merge")
    if kind in ("sqlite", "redis") or (folder / "open.jsonl").exists()
]


@pytest.fixture(params=SOURCES)
def source(request):
    return request.param


@pytest.fixture
def stories(source, tmp_path):
    folder, kind = source
    with ExitStack() as running:
        url = tmp_path / "store.sqlite"
        if kind == "redis":
            shutil.copy(folder / "dump.rdb", tmp_path)
            url = f"{running.enter_context(Redis(tmp_path, options=[])).url}?accept_data_loss=yes"
        elif kind != "export":
            shutil.copy(folder / "store.sqlite", url)
        with ThreadPoolExecutor(3) as workers:  # As when a deployment starts.
            opened, *_ = map(running.enter_context, workers.map(connect, [url] * 3))
        for story in STORIES * (kind in ("export", "merge")):
            opened.import_story(folder / f"{story}.jsonl", merge=True)
        yield opened


def test_readers_and_editors_have_what_they_had(source, stories):
    for story, then in json.loads((source[0] / "shown.json").read_text()).items():
        now = shown(stories, story)
        old_log, log = then.pop("log"), now.pop("log")
        for lines in (then["entries"], then["logs"]):  # A rejection now outlasts approval.
            lines[:] = [text for text in lines if text != RUMOUR]
        if source[0].name == "decisions-2":  # It named proposals otherwise, and made more of them.
            assert bool(now.pop("waiting")) == bool(then.pop("waiting"))
        assert now == then
        assert [each for each in log if each in old_log] == old_log
        assert sorted(each[0] for each in log if each not in old_log) == ["night desk", "upgrade"]


def test_a_number_of_dates_that_was_asked_for_is_still_filled(stories):
    thin = article("thin", "2024-04-20", "He said that it was too early to say.")
    assert thin["text"] not in texts(build([*ARTICLES, thin]))
    stories.ingest("open", [thin])
    assert thin["text"] in texts(stories.publish("open"))


def test_old_decisions_can_be_undone_or_say_that_they_cannot(stories):
    log = {each.edit.kind: each for each in stories.edits("checked").log}
    for kind in ("reword", "reword-line"):
        stories.undo("checked", log[kind].id)
    public = texts(stories.show("checked"))
    assert SANK in public and {RAISED, REWORDED}.isdisjoint(public)
    with pytest.raises(StorysofarError, match="can be undone"):
        stories.undo("checked", log["reject"].id)
    stories.approve("checked", stories.pending("checked", rejected=True))
    assert RUMOUR in texts(stories.show("checked"))
