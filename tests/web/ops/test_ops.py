"""Each kind of trouble, caused for real. Those that need Kafka are in kafka/test_streaming.py."""

import json
import re
import threading
import time
from contextlib import closing
from dataclasses import replace

import pytest
import time_machine
from selectolax.lexbor import LexborHTMLParser

from storysofar.consumers.monitoring.heartbeat_writer import HeartbeatWriter
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.stories.story_management import amend, configure
from storysofar.engine.domain.excerpt import RULES
from storysofar.state import open_store
from storysofar.state.heartbeat_types import Heartbeat, MinuteCounts
from tests.consumers.stepping import Watched
from tests.newsroom import article, write_lines
from tests.servers import Redis, Worker, wait_for
from tests.servers.feeds import answer

NEWS = article("a", "2024-03-26", "A ferry sank off Port Ellery on Monday.")
WELL = "Readers are getting current timelines"
DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def quick_heartbeats(monkeypatch):
    monkeypatch.setattr("storysofar.consumers.monitoring.heartbeat_writer.HEARTBEAT_SECONDS", 0)


def ops(client):
    return client.get("/ops?format=json").json()


def turns(client, *kinds):
    """Wait until the JSON, the page and the alerts' metric all name just these. Gives the words."""

    def verdict():
        seen, metrics = ops(client), client.get("/metrics").text
        box = LexborHTMLParser(client.get("/ops").text).css_first("#verdict")
        views = (
            {each["kind"] for each in seen["troubles"]},
            {each.text() for each in box.css("li .facts")},
            set(re.findall(r'storysofar_trouble\{kind="(\w+)"\} [1-9]', metrics)),
        )
        if all(view == set(kinds) for view in views) and seen["headline"] in box.text():
            assert (box.attributes["class"] == "good") == (seen["headline"] == WELL) == (not kinds)
            return box.text()
        return None

    return wait_for(verdict, what=kinds or "recovery")


def test_the_figures_add_up_every_live_worker(server, store):
    now = time.time()
    earlier = (MinuteCounts(int(now // 60) - 30, articles=7, staleness=45),)
    store.put_heartbeat(Heartbeat("a:1", "consume", now + 60, lag=40, minutes=earlier))
    store.put_heartbeat(
        Heartbeat("b:1", "consume", now + 60, lag=2, problems=("consuming is stuck",))
    )
    store.put_heartbeat(Heartbeat("c:1", "consume", now - 60, lag=900, minutes=earlier))
    client = server(scheduling=True)
    client.post("/stories/ferry/articles", json=NEWS)
    wait_for(lambda: ops(client)["delay_median"] is not None)

    seen = ops(client)
    assert [row["state"] for row in seen["workers"]] == ["silent", "stuck", "working", "working"]
    assert (seen["consumer_lag"], seen["days_per_article"], seen["dirty_days"]) == (42, 2, 0)
    assert seen["stories"][0]["ranked_ago"] is not None
    points = [each for each in seen["last_hour"] if each["articles"]]
    assert len(seen["last_hour"]) == 60 and [each["articles"] for each in points] == [14, 1]
    assert "up to 45.0 s" in client.get("/ops").text
    assert 'storysofar_records_total{outcome="accepted"} 1.0' in client.get("/metrics").text


def test_a_story_that_cannot_be_published_is_named_and_heads_the_list(server, store, stories):
    for number in range(60):
        configure(store, f"quiet-{number}")
    stories.ingest("zebra", [NEWS])
    amend(store, "zebra", lambda config: replace(config, rules=RULES + 1))
    client = server(scheduling=True, reporting=True)
    assert "in 'zebra': 'zebra' was rebuilt by a newer" in turns(client, "StoriesFailing")
    assert LexborHTMLParser(client.get("/ops").text).css_first("#stories td a").text() == "zebra"
    assert (ops(client)["current"], client.get("/healthz").status_code) == (False, 200)
    amend(store, "zebra", lambda config: replace(config, rules=RULES))
    turns(client)


def test_a_feed_that_answers_500_is_named_with_its_last_success(server, publisher):
    client, url = server(scheduling=True, reporting=True), publisher.offer("/feed", answer([NEWS]))
    client.post("/stories/ferry/feeds", json={"url": f"{url}?key=hunter2", "every": 0.1})
    wait_for(lambda: ops(client)["feeds"][0]["state"] == "working")
    publisher.offer("/feed", answer(status=500))
    assert f"{url} has failed for" in turns(client, "FeedsFailing")
    [feed] = ops(client)["feeds"]
    assert feed["succeeded_ago"] > feed["failed_ago"] and "500" in feed["error"]
    assert "hunter2" not in "".join(client.get(path).text for path in ("/ops", "/stories", "/"))
    assert client.get("/healthz").status_code == 200
    publisher.offer("/feed", answer([NEWS]))
    turns(client)


def test_the_only_watch_is_missed_until_it_is_back_or_dismissed(
    server, store_url, publisher, cli, tmp_path
):
    client, url = server(scheduling=True, reporting=True), publisher.offer("/feed", answer([NEWS]))
    with Worker(
        ["watch", url, "--story", "ferry", "--store", store_url], tmp_path / "log"
    ) as watch:
        wait_for(lambda: watch.events("polled"))
        turns(client)
        watch.stop()
        assert f"Nothing polls {url}" in turns(client, "ServiceMissing")
        assert [feed["state"] for feed in ops(client)["feeds"]] == ["unwatched"]
        watch.start()
        turns(client)
        watch.stop()
    said = cli("ops", "--store", store_url)
    assert said.returncode == 1
    [name] = re.findall(r"--dismiss (\S+)\)", said.stdout)
    assert cli("ops", "--dismiss", name, "--store", store_url).stdout == f"{WELL}.\n"
    turns(client)


def test_a_killed_scheduler_is_still_missed_days_later(server, store, store_url, stories, tmp_path):
    client = server(reporting=True)
    with Worker(["schedule", "--store", store_url], tmp_path / "log"):
        wait_for(lambda: any("publishing" in beat.duties for beat in store.heartbeats()))
    stories.ingest("ferry", [NEWS])
    with time_machine.travel(time.time() + 2 * DAY):
        HeartbeatWriter(lambda: store, ProcessMonitor("serve", 60)).beat(
            stopped=True
        )  # whose first beat tidies
        words = turns(client, "ServiceMissing", "TimelinesStale")
        assert "Nothing publishes timelines" in words and "for 2 d in 'ferry'" in words
        turns(server(scheduling=True, reporting=True), "WorkerDown")
        assert ops(client)["current"]
        client.post("/ops/dismiss", json={"name": ops(client)["troubles"][0]["dismiss"]})
        turns(client)
        HeartbeatWriter(lambda: store, ProcessMonitor("serve", 60)).beat(stopped=True)
    assert ({beat.role for beat in store.heartbeats()}, store.dismissals.all()) == ({"serve"}, {})


@pytest.mark.redis
def test_a_store_that_can_be_read_but_not_written_is_trouble(server, launch):
    with launch(Redis) as redis, closing(open_store(redis.url)) as store:
        client = server(store=store, reporting=True)
        redis.call("CONFIG", "SET", "maxmemory", 1)
        assert "maxmemory" in turns(client, "StoreUnreachable")
        redis.call("CONFIG", "SET", "maxmemory", 0)
        turns(client)


def test_a_live_worker_cannot_be_dismissed(server):
    client = server(reporting=True)
    name = ops(client)["workers"][0]["worker"]
    assert client.post("/ops/dismiss", json={"name": name}).status_code == 404


def test_health_fails_while_publishing_is_stuck_and_then_recovers(server, store, stories):
    stories.ingest("ferry", [NEWS])
    freed = threading.Event()
    hanging = Watched(store, lambda name: name == "snapshot" and freed.wait(60))
    client = server(store=hanging, scheduling=True, stuck_after=0.5, reporting=True)
    assert "publishing is stuck" in turns(client, "WorkerStuck", "TimelinesStale")
    assert client.get("/healthz").text == "publishing is stuck\n"
    freed.set()
    turns(client)
    wait_for(lambda: client.get("/healthz").status_code == 200)


def test_every_rejection_is_counted_with_its_article_and_sender(
    server, stories, store_url, cli, tmp_path
):
    client = server(anonymous=True, scheduling=True, reporting=True)
    sender = {"Authorization": f"Bearer {stories.add_token('night wire', 'send')}"}
    client.headers["Authorization"] = "Bearer secret"
    bad = [article(f"bad-{n}", None if n % 2 else f"soon {n}", "Text.") for n in range(38)]
    receipt = client.post("/stories/ferry/articles", json=[NEWS, *bad], headers=sender).json()
    assert receipt["rejections"][0]["article_id"] == "bad-0"
    assert "38 of 39 records were rejected" in turns(client, "ManyRejections")

    only_bad = write_lines(tmp_path / "bad.jsonl", bad[:1])
    cli("ingest", only_bad, "--story", "flood", "--store", store_url)
    cli("route", "-", "--store", store_url, stdin="\n".join(map(json.dumps, [NEWS, *bad[:2]])))
    rows = {row["story"]: row for row in ops(client)["rejected"]}
    assert {story: row["total"] for story, row in rows.items()} == {
        "ferry": 38,
        "flood": 1,
        None: 2,
    }
    assert rows["ferry"]["causes"] == {"no publication date": 19, "'published' is not a date": 19}
    latest = [(r["recent"][0]["article_id"], r["recent"][0]["sender"][:6]) for r in rows.values()]
    assert latest == [("bad-1", "route "), ("bad-0", "ingest"), ("bad-37", "night ")]
    assert "41 of 43 records were rejected" in turns(client, "ManyRejections")
    assert "Rejections: 41" in client.get("/ops").text
    assert "bad-37" not in client.get("/ops?story=flood").text
    with time_machine.travel(time.time() + 11 * 60):
        turns(client)
