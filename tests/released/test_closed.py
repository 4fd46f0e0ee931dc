"""A story that an earlier release closed opens, and is held to today's rules."""

import shutil
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from storysofar import Conflict, Stories
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.models import shipped
from storysofar.state import open_store
from tests.newsroom import texts
from tests.released.record_closed import ARTICLES, REWORDED
from tests.servers import Redis

FOLDER = Path(__file__).with_name("closed")
SANK, _, RAISED, FINED = ARTICLES


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.redis), "export"])
def store(request, tmp_path):
    with ExitStack() as running:
        url = str(tmp_path / "store.sqlite")
        if request.param == "sqlite":
            shutil.copy(FOLDER / "store.sqlite", url)
        elif request.param == "redis":
            shutil.copy(FOLDER / "dump.rdb", tmp_path)
            url = f"{running.enter_context(Redis(tmp_path, options=[])).url}?accept_data_loss=yes"
        opened = running.enter_context(closing(open_store(url)))
        if request.param == "export":
            Stories(opened).import_story(FOLDER / "ferry.jsonl")
        yield opened


def test_a_scheduler_takes_down_words_whose_source_was_retracted(store, stories):
    Scheduler(store, shipped(), ProcessMonitor("schedule", 60), 1, threading.Event()).tick()
    assert set(texts(stories.show("ferry"))) == {each["text"] for each in (SANK, RAISED, FINED)}
    assert [each.text for each in stories.edits("ferry").in_force] == [REWORDED]


def test_it_takes_a_correction_and_a_ban_but_cannot_be_reopened(stories):
    assert stories.ingest("ferry", [FINED | {"text": "A court cleared the owner."}]).updated == 1
    stories.edit("ferry", "ban-sentence", text=RAISED["text"])
    assert set(texts(stories.show("ferry"))) == {SANK["text"]}
    with pytest.raises(Conflict, match="cannot be reopened"):
        stories.reopen_story("ferry")
