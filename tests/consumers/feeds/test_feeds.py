"""Fetching, polling and watching, against a web server on loopback."""

import gzip
import json
import time
from email.utils import formatdate
from threading import Event

import pytest

from storysofar.consumers.feeds import poller as polling
from storysofar.consumers.feeds.fetch import (
    MAX_BODY,
    MAX_REDIRECTS,
    fetch,
)
from storysofar.consumers.feeds.poll_scheduling import LONGEST_WAIT, FeedPollJob
from storysofar.consumers.feeds.poller import FeedPoller
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import MAX_RETRY_AFTER, RequestFailed
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.errors import ShutdownRequested, Unavailable
from storysofar.engine.domain.incoming_records import IncomingRecord
from tests.newsroom import article
from tests.servers.feeds import FeedServer, answer, endless

SANK = article("sank", "2024-03-26", "A ferry sank off Port Ellery.")
RAISED = article("raised", "2024-04-02", "Salvage crews raised the ferry.")
UNDATED = {"id": "undated", "text": "Divers searched the wreck."}
OK = b"HTTP/1.0 200 OK\r\n"


class Inbox:
    """A destination that raises each of `failures` in turn, and then works."""

    def __init__(self, *failures):
        self.failures, self.batches = list(failures), []

    def __call__(self, story, records):
        if self.failures:
            raise self.failures.pop(0)
        self.batches.append(
            [r.item.id if isinstance(r, IncomingRecord) else "bad" for r in records]
        )
        return IngestReport()


def get(url, **options):
    return fetch(Feed(url, "ferry", private_networks="127.0.0.1", **options), (), Event())


def poller(url, inbox, **options):
    return FeedPoller(Feed(url, "ferry", **options), inbox, Event())


def watcher(url, inbox=None, stuck_after=60, **options):
    monitor = ProcessMonitor("watch", stuck_after)
    return FeedPollJob(
        1, Feed(url, "ferry", **options), inbox or Inbox(), monitor, Event()
    ), monitor


def failing_feeds(monitor):
    return monitor.metrics.registry.get_sample_value("storysofar_failing_feeds")


def test_a_gzipped_feed_is_unpacked(publisher):
    url = publisher.offer("/feed", answer(gzip.compress(b"[]"), Content_Encoding="gzip"))
    assert get(url).body == b"[]"


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (answer(status=500), "500 Internal Server Error"),
        (answer(status=304), "304 Not Modified"),
        (answer(b"[]", Content_Length="100"), "broke down"),
        (answer(b"[]", Content_Encoding="br"), "only gzip"),
        (answer(gzip.compress(b"[]")[:-4], Content_Encoding="gzip"), "cut short"),
        (answer(gzip.compress(bytes(MAX_BODY + 1)), Content_Encoding="gzip"), "16 MiB"),
        (endless(OK + b"\r\n", bytes(2**20), pause=0), "16 MiB"),
        (answer(status=302, Location="/feed"), f"more than {MAX_REDIRECTS} times"),
    ],
)
def test_a_bad_answer_fails_with_its_cause(publisher, respond, cause):
    with pytest.raises(RequestFailed, match=cause):
        get(publisher.offer("/feed", respond))


@pytest.mark.parametrize("start", [OK + b"X-Slow: ", OK + b"\r\n"], ids=["headers", "body"])
def test_a_server_that_drips_cannot_hold_a_fetch(publisher, start):
    with pytest.raises(RequestFailed, match="no complete answer"):
        get(publisher.offer("/feed", endless(start)), timeout=0.3)


def test_stopping_abandons_a_fetch(publisher):
    stop = Event()

    def stall(handler):
        stop.set()
        publisher.closing.wait()

    with pytest.raises(ShutdownRequested):
        fetch(Feed(publisher.offer("/feed", stall), "ferry"), (), stop)


def test_a_redirect_is_followed_without_reading_its_body(publisher):
    publisher.offer("/new", answer(b"[]"))
    moved = endless(b"HTTP/1.0 301 Moved\r\nLocation: /new\r\n\r\n")
    assert get(publisher.offer("/old", moved)).body == b"[]"


def test_a_redirect_must_be_to_the_web(publisher):
    url = publisher.offer("/feed", answer(status=302, Location=f"ftp://{publisher.address}/feed"))
    with pytest.raises(RequestFailed, match="not an http or https address"):
        get(url)


def test_a_password_follows_a_redirect_only_on_its_own_server(publisher):
    with FeedServer() as other:
        publisher.offer("/old", answer(status=302, Location=f"http://{publisher.address}/new"))
        publisher.offer("/new", answer(status=302, Location=other.offer("/feed", answer(b"[]"))))
        get(f"http://desk:hunter2@{publisher.address}/old")
    assert publisher.requests["/new"][0]["Authorization"] == "Basic ZGVzazpodW50ZXIy"
    assert "Authorization" not in other.requests["/feed"][0]


def test_validators_go_back_as_they_came(publisher):
    modified = "Tue, 26 Mar 2024 10:00:00 GMT"
    url = publisher.offer("/feed", answer([SANK], ETag='W/"é"', Last_Modified=modified))
    feed = poller(url, Inbox())
    assert (feed.poll(), feed.poll(), feed.poll()) == (IngestReport(), None, None)
    last = publisher.requests["/feed"][-1]
    assert (last["If-None-Match"], last["If-Modified-Since"]) == ('W/"é"', modified)


def test_nothing_is_remembered_until_it_is_stored(publisher):
    inbox = Inbox(Unavailable("the store is down"))
    feed = poller(publisher.offer("/feed", answer([SANK], ETag='"1"')), inbox)
    with pytest.raises(Unavailable):
        feed.poll()
    feed.poll()
    assert inbox.batches == [["sank"]]


def test_only_what_is_new_or_changed_is_passed_on(publisher):
    inbox = Inbox()
    feed = poller(publisher.offer("/feed", None), inbox)
    corrected = SANK | {"text": "A ferry capsized off Port Ellery."}
    for records in (
        [SANK, UNDATED],
        [RAISED, SANK, UNDATED],
        [SANK, UNDATED],
        [RAISED, corrected, UNDATED | {"id": "another"}, UNDATED],
    ):
        publisher.offer("/feed", answer(records))
        feed.poll()
    assert inbox.batches == [["sank", "bad"], ["raised"], ["sank", "bad"]]


def test_memory_is_bounded_yet_holds_the_whole_present_feed(publisher, monkeypatch):
    monkeypatch.setattr(polling, "REMEMBERED_ITEMS", 1)
    inbox = Inbox()
    feed = poller(publisher.offer("/feed", None), inbox)
    for ids in ("abc", "abc", "d", "abc"):
        publisher.offer("/feed", answer([SANK | {"id": id} for id in ids]))
        feed.poll()
    assert inbox.batches == [["a", "b", "c"], ["d"], ["b", "c"]]


@pytest.mark.parametrize(("records", "asked"), [([SANK], '"1"'), ([SANK, UNDATED], None)])
def test_only_a_feed_with_a_rejected_item_is_read_afresh(publisher, monkeypatch, records, asked):
    monkeypatch.setattr(polling, "REREAD_SECONDS", 0)
    feed = poller(publisher.offer("/feed", answer(records, ETag='"1"')), Inbox())
    feed.poll()
    assert feed.poll() is None
    assert publisher.requests["/feed"][-1]["If-None-Match"] == asked


def test_a_sign_in_page_is_a_failure_and_an_empty_feed_is_not(publisher):
    empty = b'<rss version="2.0"><channel><title>Gazette</title></channel></rss>'
    assert poller(publisher.offer("/empty", answer(empty)), Inbox()).poll() is None
    page = b"<!doctype html><html><body><p>Please sign in.</p></body></html>"
    with pytest.raises(RequestFailed, match="nothing in it is usable"):
        poller(publisher.offer("/page", answer(page)), Inbox()).poll()


def test_a_feeds_read_options_are_used(publisher):
    record = {"id": "sank", "published": "03/04/2024", "story_body": "The café ferry sank."}
    url = publisher.offer(
        "/feed", answer(json.dumps([record], ensure_ascii=False).encode("cp1252"))
    )
    got = []
    options = {"map": ("text=story_body",), "encoding": "cp1252", "day_first": True}
    poller(url, lambda _, records: got.extend(records), **options).poll()
    assert [(r.item.published.month, r.item.text) for r in got] == [(4, "The café ferry sank.")]


def test_a_dead_feed_backs_off_and_is_visible_but_leaves_the_process_healthy(publisher):
    feed, monitor = watcher(publisher.offer("/feed", answer(status=500)), stuck_after=0, every=60)
    waits = [feed.tick() for _ in range(8)]
    assert 60 <= waits[0] <= 120 <= waits[1] <= LONGEST_WAIT / 2 <= waits[-1] <= LONGEST_WAIT
    assert (failing_feeds(monitor), monitor.problems()) == (1, [])
    assert [each.error for each in monitor.heartbeat().feeds] == [
        "the server answered 500 Internal Server Error"
    ]

    publisher.offer("/feed", answer([SANK]))
    assert (feed.tick(), failing_feeds(monitor)) == (60, 0)


@pytest.mark.parametrize(
    ("header", "least", "most"),
    [
        ("900", 900, 900),
        ("9" * 400, MAX_RETRY_AFTER, MAX_RETRY_AFTER),
        (formatdate(time.time() + 3 * MAX_RETRY_AFTER, usegmt=True), 900, MAX_RETRY_AFTER),
        ("Tue, 26 Mar 2024 10:00:00 GMT", 1, 2),
        ("Tue, 26 Mar 99999999999 10:00:00 GMT", 1, 2),
        ("soon", 1, 2),
    ],
    ids=["seconds", "huge", "date", "past", "absurd", "words"],
)
def test_retry_after_is_obeyed_within_reason(publisher, header, least, most):
    feed, _ = watcher(publisher.offer("/feed", answer(status=429, Retry_After=header)), every=1)
    assert least <= feed.tick() <= most


def test_an_outage_is_waited_out_without_asking_the_feed_again(publisher):
    inbox = Inbox(Unavailable("the store is down"), Unavailable("it still is"))
    feed, monitor = watcher(publisher.offer("/feed", answer([SANK])), inbox)
    feed.tick()
    assert (inbox.batches, len(publisher.requests["/feed"])) == ([["sank"]], 1)
    assert failing_feeds(monitor) == 0


def test_a_fault_that_one_feed_provokes_fails_only_that_poll(publisher):
    inbox = Inbox(ZeroDivisionError())
    feed, monitor = watcher(publisher.offer("/feed", answer([SANK])), inbox)
    feed.tick()
    assert failing_feeds(monitor) == 1
    feed.tick()
    assert inbox.batches == [["sank"]]
