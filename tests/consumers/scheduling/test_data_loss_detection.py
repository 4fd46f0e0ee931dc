"""Numbering on from a revision that subscribers hold and the store has lost."""

import time

import pytest

from storysofar.consumers.scheduling.data_loss_detection import continue_numbering_after
from storysofar.consumers.steps.publish import Publisher
from storysofar.models import shipped
from tests.consumers.stepping import Watched
from tests.newsroom import article

HELD = 5
SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
RAISED = article("b", "2024-03-28", "Salvage cranes lifted the wreck from the seabed.")


@pytest.fixture
def lost_at(stories):
    """When subscribers got their revision. The store is back at its first."""
    stories.ingest("ferry", [SANK])
    stories.publish("ferry")
    return time.time()


def once_before(method, action):
    waiting = [action]
    return lambda name: name == method and waiting and waiting.pop()()


def test_a_story_that_is_idle_since_the_loss_waits_for_its_next_change(store, stories, lost_at):
    continue_numbering_after(store, "ferry", HELD, held_since=lost_at)
    assert stories.publish("ferry").revision == 1
    stories.ingest("ferry", [RAISED])
    assert stories.publish("ferry").revision == HELD + 1


def test_a_ranking_under_way_when_the_loss_is_noticed_is_numbered_on(store, stories, lost_at):
    stories.ingest("ferry", [RAISED])
    notice = once_before(
        "record_ranking", lambda: continue_numbering_after(store, "ferry", HELD, lost_at)
    )
    Publisher(Watched(store, notice), shipped()).rank("ferry")
    assert stories.publish("ferry").revision == HELD + 1


@pytest.mark.parametrize("news", [RAISED, SANK | {"id": "copy"}], ids=["seen", "unseen"])
def test_a_ranking_that_ends_while_the_loss_is_noticed_is_numbered_on(
    store, stories, lost_at, news
):
    stories.ingest("ferry", [news])
    rank = once_before("owe", lambda: stories.publish("ferry"))
    continue_numbering_after(Watched(store, rank), "ferry", HELD, lost_at)
    assert stories.publish("ferry").revision == HELD + 1
