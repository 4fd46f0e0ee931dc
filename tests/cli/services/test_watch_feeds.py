"""`watch`, and `serve` with feeds, against a web server on loopback."""

import json
import subprocess
import sys
import uuid

import httpx
import pytest

from scripts.chaos import read_topic
from storysofar import connect
from storysofar.consumers.kafka import clients
from storysofar.consumers.kafka.settings import KafkaSettings
from tests.newsroom import article, texts
from tests.servers import Redis, Worker, free_port, wait_for
from tests.servers.feeds import answer, endless

SANK = article("sank", "2024-03-26", "A ferry sank off Port Ellery with forty people aboard.")
RAISED = article("raised", "2024-04-02", "Salvage crews raised the ferry from the harbour floor.")
UNDATED = {"id": "undated", "text": "Divers searched the wreck."}
RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Gazette</title>
<item><link>{link}</link><enclosure url="{link}" type="audio/mpeg" length="1"/>
<pubDate>Tue, 26 Mar 2024 23:30:00 PST</pubDate><description>{text}</description></item>
</channel></rss>"""


def with_secrets(url):
    return url.replace("//", "//desk:hunter2@") + "?key=hunter3"


def settings_file(folder, *urls):
    path = folder / "site.toml"
    tables = (f'[[feeds]]\nurl = "{url}"\nstory = "ferry"\nevery = 0.1\n' for url in urls)
    path.write_text("every = 0.1\n" + "".join(tables))
    return path


def published(store_url):
    with connect(str(store_url)) as stories:
        return set(texts(stories.show("ferry")))


def page(port, path):
    return httpx.get(f"http://127.0.0.1:{port}{path}", headers={"Authorization": "Bearer secret"})


def test_once_publishes_a_feed_and_follows_none_of_its_links(cli, publisher, tmp_path):
    body = RSS.format(link=publisher.offer("/article", answer()), text=SANK["text"])
    url = publisher.offer("/feed", answer(body.encode()))
    result = cli("watch", url, "--story", "ferry", "--once")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith(f"ferry: {url}: 1 accepted")
    assert published(tmp_path / "storysofar.db") == {SANK["text"]}
    assert list(publisher.requests) == ["/feed"]


def test_once_stores_the_sound_feeds_and_names_the_dead_without_secrets(cli, publisher, tmp_path):
    dead, sound = (
        publisher.offer("/a", answer(status=403)),
        publisher.offer("/b", answer([SANK, UNDATED])),
    )
    result = cli("watch", with_secrets(dead), with_secrets(sound), "--story", "ferry", "--once")
    assert result.returncode == 1
    assert f"error: {dead}: the server answered 403 Forbidden" in result.stderr
    assert f"skipped {sound}" in result.stderr
    assert "hunter" not in result.stdout + result.stderr
    assert published(tmp_path / "storysofar.db") == {SANK["text"]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no feed is named"),
        ("http://{publisher}/feed", "--story"),
        ("--story ferry", "--story"),
        ("http://{publisher}/feed --story a/b", "cannot name a story"),
        ("http://{publisher}/feed --story ferry --every 0", "every"),
        ("http://{publisher}/feed --story ferry --store a.db --kafka {publisher}", "not both"),
        ("ftp://desk:hunter2@{publisher}/feed --story ferry", "https://HOST"),
        ("{publisher}/feed?key=hunter3 --story ferry", "https://HOST"),
    ],
)
def test_wrong_usage_is_named(cli, publisher, arguments, cause):
    result = cli("watch", *arguments.format(publisher=publisher.address).split())
    assert result.returncode == 2
    assert cause in result.stderr
    assert "hunter" not in result.stderr


@pytest.mark.parametrize(
    ("line", "cause"), [("evry = 5", "`evry`"), ('encoding = "klingon"', "unknown encoding")]
)
def test_a_bad_setting_of_a_feed_is_named(cli, publisher, tmp_path, line, cause):
    config = settings_file(tmp_path, publisher.offer("/feed", answer([SANK])))
    config.write_text(config.read_text() + line)
    result = cli("watch", "--config", config)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "feeds[0]" in result.stderr


def test_watch_keeps_publishing_beside_a_dead_feed_and_a_stalled_one(publisher, tmp_path):
    stalled = publisher.offer("/stalled", endless(b"HTTP/1.0 200 OK\r\n\r\n"))
    dead, sound = (
        publisher.offer("/dead", answer(status=500)),
        publisher.offer("/feed", answer([SANK])),
    )
    port, config = free_port(), settings_file(tmp_path, stalled, with_secrets(dead), sound)
    with Worker(["watch", "--config", config, "--metrics-port", port], tmp_path / "log") as worker:
        wait_for(lambda: worker.events("published") and worker.events("feed failed"))
        publisher.offer("/feed", answer([RAISED, SANK]))
        wait_for(lambda: len(worker.events("published")) == 2)
        assert page(port, "/healthz").status_code == 200
        assert "storysofar_failing_feeds 0" not in page(port, "/metrics").text
        assert worker.stop() == 0
    assert worker.events("feed failed")[0]["feed"] == dead
    assert "hunter" not in worker.log.read_text()
    assert published(tmp_path / "storysofar.db") == {SANK["text"], RAISED["text"]}


def test_serve_polls_its_feeds_and_shows_their_trouble(publisher, tmp_path):
    dead, sound = (
        publisher.offer("/a", answer(status=404)),
        publisher.offer("/b", answer([SANK, UNDATED])),
    )
    port, config = free_port(), settings_file(tmp_path, with_secrets(dead), with_secrets(sound))
    command, own = ["serve", "--config", config, "--port", port], {"STORYSOFAR_TOKEN": "secret"}
    with Worker(command, tmp_path / "log", port=port, variables=own) as web:
        wait_for(lambda: SANK["text"] in page(port, "/stories/ferry/timeline").text)
        wait_for(lambda: min(len(publisher.requests["/a"]), len(publisher.requests["/b"])) > 2)
        ops = page(port, "/ops?format=json")
        assert sorted(r["origin"][: len(dead)] for r in ops.json()["rejections"]) == [dead, sound]
        assert "hunter" not in ops.text
        assert web.stop() == 0


@pytest.mark.redis
def test_an_outage_of_the_store_fails_the_health_check_and_loses_nothing(
    publisher, launch, tmp_path
):
    port, config = free_port(), settings_file(tmp_path, publisher.offer("/feed", answer([SANK])))
    with launch(Redis) as redis:
        arguments = ["watch", "--config", config, "--store", redis.url, "--metrics-port", port]
        variables = {"STORYSOFAR_STUCK_AFTER": "0.5"}
        with Worker(arguments, tmp_path / "log", variables=variables) as worker:
            wait_for(lambda: worker.events("published"))
            redis.stop()
            publisher.offer("/feed", answer([RAISED]))
            wait_for(lambda: "storing feed 1 is stuck" in page(port, "/healthz").text)
            publisher.offer("/feed", answer([]))
            redis.start()
            wait_for(lambda: len(worker.events("published")) == 2)
        assert published(redis.url) == {SANK["text"], RAISED["text"]}


@pytest.mark.kafka
@pytest.mark.xdist_group("kafka")
def test_watch_sends_each_item_to_kafka_once_and_waits_out_an_outage(publisher, broker, tmp_path):
    settings = KafkaSettings(kafka=broker.address, articles_topic=uuid.uuid4().hex, partitions=1)
    clients.create_topics(settings, settings.articles_topic)
    url = publisher.offer("/feed", answer([SANK | {"story": "other"}, UNDATED]))
    arguments = ["watch", url, "--story", "ferry", "--kafka", broker.address, "--every", 0.1]
    variables = {"STORYSOFAR_ARTICLES_TOPIC": settings.articles_topic}
    with Worker(arguments, tmp_path / "log", variables=variables) as worker:
        wait_for(lambda: len(publisher.requests["/feed"]) > 3)
        broker.stop()
        try:
            publisher.offer("/feed", answer([RAISED, UNDATED]))
            wait_for(lambda: worker.events("outage"))
        finally:
            broker.start()
        wait_for(lambda: len(worker.events("polled")) == 2)
        assert worker.stop() == 0
    sent = [json.loads(record.value) for record in read_topic(settings, settings.articles_topic)]
    assert [(each["story"], each["id"]) for each in sent] == [
        ("ferry", "sank"),
        ("ferry", "raised"),
    ]
    assert len(worker.events("rejected")) == 1
    assert not list(tmp_path.glob("*.db"))


def test_help_loads_neither_httpx_nor_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "storysofar", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {"httpx", "numpy"} & set(imports.split())


def test_check_reads_a_url_as_watch_would_and_shows_no_secret(cli, publisher, tmp_path):
    url = publisher.offer(
        "/news/feed", answer(RSS.format(link="ferry", text=SANK["text"]).encode())
    )
    moved = publisher.offer("/old", answer(status=301, Location="/news/feed?key=hunter3"))
    result = cli("check", with_secrets(moved), "--json", STORYSOFAR_PRIVATE_NETWORKS="127.0.0.1")
    checked = json.loads(result.stdout)
    assert (checked["format"], checked["fields"]["text"]) == ("RSS", {"description": 1})
    assert checked["first"][0]["url"] == url.replace("/feed", "/ferry")
    assert "hunter" not in result.stdout and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("command", [["check"], ["watch", "--story", "ferry", "--once"]])
def test_a_services_error_is_passed_on_without_the_key(cli, publisher, command, status):
    reply = json.dumps({"status": "error", "message": "The key hunter3 has expired."}).encode()
    url = publisher.offer("/feed", answer(reply, status=status, Content_Type="application/json"))
    result = cli(*command, with_secrets(url))
    assert result.returncode == 1 and "The key … has expired." in result.stdout + result.stderr


def test_watch_takes_the_reading_options(cli, publisher, tmp_path):
    url = publisher.offer("/feed", answer(f"On,Copy\n03/04/2024,{SANK['text']}".encode()))
    how = ["--map", "published=On", "--map", "text=Copy", "--day-first"]
    assert cli("watch", url, "--story", "ferry", "--once", *how).returncode == 0
    assert published(tmp_path / "storysofar.db") == {SANK["text"]}
