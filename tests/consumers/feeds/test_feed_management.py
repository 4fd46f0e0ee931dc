"""Feeds that are kept with their story."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import pytest

from storysofar import StorysofarError
from storysofar.consumers.feeds.stored_feed_watching import watch_stored_feeds
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.stories.story_management import amend, configure
from storysofar.models import shipped
from storysofar.state.store_protocol import StoredFeed
from tests.consumers.stepping import Watched
from tests.newsroom import article
from tests.servers import wait_for
from tests.servers.feeds import answer

SANK = article("sank", "2024-03-26", "A ferry sank off Port Ellery with forty people aboard.")


@pytest.fixture
def polled(store):
    """Gives the stories whose feeds a running server has polled."""
    stop, monitor = threading.Event(), ProcessMonitor("serve", 60)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(
            watch_stored_feeds, store, shipped(), None, monitor, 0.02, stop, count()
        )
        yield lambda: {each.story for each in monitor.heartbeat().feeds if each.succeeded_at}
        stop.set()
        running.result()


def test_a_feed_moves_with_its_story_and_ends_with_it(stories, publisher, polled):
    url = publisher.offer("/feed", answer([SANK]))
    for story in ("closed", "deleted", "removed"):
        assert stories.add_feed(story, f"{url}?key=hunter2", every=0.1).accepted == 1
    stories.import_story(io.BytesIO(b"".join(stories.export_story("closed"))), story="moved")
    wait_for(lambda: polled() == {"closed", "deleted", "removed"})
    stories.add_feed("moved", f"{url}?key=hunter2", every=0.1)
    wait_for(lambda: len(polled()) == 4)

    stories.close_story("closed")
    stories.delete("deleted")
    stories.remove_feed("removed", url)
    wait_for(lambda: polled() == {"moved", "closed"})
    feeds = {each.story: each.feeds for each in stories.list_stories()}
    assert feeds == {"closed": (url,), "moved": (url,), "removed": ()}


def test_a_closed_story_takes_its_feeds_retractions_and_its_news_once_reopened(
    store, stories, publisher, polled
):
    stories.add_feed("ferry", publisher.offer("/feed", answer([SANK])), every=0.1)
    stories.close_story("ferry")
    publisher.offer("/feed", answer([SANK | {"id": "new"}, {"id": "sank", "status": "retracted"}]))
    wait_for(lambda: stories.publish("ferry").articles == 0)
    assert (store.article_ids("ferry"), stories.ops().rejected) == (["sank"], [])
    stories.reopen_story("ferry")
    wait_for(lambda: stories.publish("ferry").articles == 1)


def test_a_story_that_is_deleted_during_a_poll_stays_deleted(store, stories, publisher):
    stories.add_feed("ferry", publisher.offer("/feed", answer([])))
    publisher.offer("/feed", answer([SANK]))
    stop = threading.Event()
    deleting = Watched(store, lambda name: name == "file" and (stories.delete("ferry"), stop.set()))
    watch_stored_feeds(deleting, shipped(), None, ProcessMonitor("serve", 60), 60, stop, count())
    assert stories.list_stories() == []


def test_a_merge_keeps_the_feeds_of_both_and_a_bad_one_stops_no_other(
    store, stories, publisher, polled
):
    configure(store, "ferry")
    bad = StoredFeed(publisher.offer("/old", answer([])), every=0)
    amend(store, "ferry", lambda config: replace(config, feeds=(bad,)))
    export = io.BytesIO(b"".join(stories.export_story("ferry")))
    stories.remove_feed("ferry", bad.url)
    stories.add_feed("ferry", new := publisher.offer("/new", answer([])))
    assert stories.import_story(export, merge=True).feeds == (bad.url, new)
    wait_for(lambda: polled() == {"ferry"})


def test_a_feed_that_cannot_be_kept_is_refused_with_the_cause(stories, publisher):
    url = publisher.offer("/feed", answer([]))
    stories.add_feed("ferry", url)
    stories.close_story("ferry")
    for call, cause in (
        (lambda: stories.add_feed("ferry", url), "is closed"),
        (lambda: stories.add_feed("flood", url, every=0), "every must be"),
        (lambda: stories.add_feed("flood", "gazette.example/rss"), "must be http"),
        (lambda: stories.remove_feed("ferry", f"{url}2"), "keeps no feed"),
    ):
        with pytest.raises(StorysofarError, match=cause):
            call()


def test_feeds_that_are_shown_alike_are_removed_one_at_a_time(stories, publisher):
    url = publisher.offer("/feed", answer([]))
    for section in ("news", "sport"):
        stories.add_feed("ferry", f"{url}?section={section}")
    with pytest.raises(StorysofarError, match="say which"):
        stories.remove_feed("ferry", url)
    first, second = stories.ops().feeds
    stories.remove_feed("ferry", f"{first.feed}#{first.key}")
    assert stories.ops().feeds == [second]


def test_the_command_adds_and_removes_a_feed(cli, publisher):
    url = publisher.offer("/feed", answer([SANK]))
    added = cli("stories", "configure", "ferry", "--add-feed", f"{url}?key=hunter2")
    assert added.stdout.endswith(f"; feed {url}\n") and "first poll: 1 accepted" in added.stderr
    assert "feed" not in cli("stories", "configure", "ferry", "--remove-feed", url).stdout
