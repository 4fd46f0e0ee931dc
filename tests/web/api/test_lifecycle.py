"""Moving, erasing from and closing a story over HTTP, and outliving a lost store."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from storysofar.consumers.monitoring import process_monitor as monitoring
from storysofar.consumers.monitoring.heartbeat_writer import HeartbeatWriter
from tests.newsroom import article, texts
from tests.servers import Redis, Worker, free_port, wait_for
from tests.web.api.test_timelines import events

SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
RUMOUR = article("b", "2024-03-27", "Saboteurs were blamed for the disaster.")
RAISED = article("c", "2024-03-28", "Salvage cranes lifted the wreck from the seabed.")


def publish(stories, *records):
    for record in records:
        stories.ingest("ferry", [record])
        timeline = stories.publish("ferry")
    return timeline


def test_an_administrator_moves_erases_from_and_closes_a_story(server, stories):
    client = server()
    publish(stories, SANK, RUMOUR)
    file = client.get("/stories/ferry/export").content
    assert client.post("/stories/import", content=file).status_code == 409
    assert client.post("/stories/import?story=copy", content=file[:-9]).status_code == 400
    assert client.post("/stories/import?story=copy", content=file).json()["revision"] == 2
    assert client.get("/stories/typo/export").status_code == 404

    assert "Saboteurs" in client.get("/stories/ferry").text
    assert client.post("/stories/ferry/erase", json={"article_id": "b"}).json()["articles"] == ["b"]
    for path in ("", "?day=2024-03-27", "/timeline?revision=2", "/days/2024-03-27", "/export"):
        assert "Saboteurs" not in client.get(f"/stories/ferry{path}").text

    assert client.post("/stories/ferry/close").json()["closed"]
    page = client.get("/stories/ferry").text
    assert SANK["text"] in page and "No longer updated" in page
    assert client.post("/stories/ferry/articles", json=RAISED).status_code == 422
    assert not client.post("/stories/ferry/reopen").json()["closed"]
    assert client.post("/stories/ferry/articles", json=RAISED).is_success

    client.post("/stories/ferry/close")
    assert client.post("/stories/ferry/drop-texts", json={"confirm": "yes"}).status_code == 400
    assert not client.post("/stories/ferry/drop-texts", json={"confirm": "ferry"}).json()[
        "has_texts"
    ]


def test_an_escaped_slash_cannot_spoil_the_page_that_others_get(server, stories):
    client = server()
    publish(stories, SANK)
    assert client.get("/stories%2Fferry").status_code == 404
    assert 'href="../static/shared/site.css"' in client.get("/stories/ferry").text


@pytest.fixture
def back_up(store_url, tmp_path, request):
    """Returns a function that puts the store back as it was, under whatever has it open."""

    def copy(source, target):
        with closing(sqlite3.connect(source)) as a, closing(sqlite3.connect(target)) as b:
            a.backup(b)

    def sqlite():
        copy(store_url, tmp_path / "backup")
        return lambda: copy(tmp_path / "backup", store_url)

    def redis():
        return request.getfixturevalue("redis_server").back_up()

    return redis if store_url.startswith("redis") else sqlite


@pytest.mark.parametrize("kept", [[], [SANK]], ids=["emptied", "restored"])
def test_a_publisher_holds_nothing_that_the_store_has_lost(stories, back_up, kept):
    stories.ingest("ferry", kept)
    restore = back_up()
    publish(stories, RUMOUR)
    restore()
    stories.ingest("ferry", [RAISED, RAISED | {"id": "d"}, RAISED | {"id": "e"}])
    assert set(texts(stories.publish("ferry"))) == {each["text"] for each in (*kept, RAISED)}


def test_a_server_raises_the_alarm_and_its_streams_go_on(server, stories, back_up, monkeypatch):
    monkeypatch.setattr(monitoring, "LOST_SECONDS", 3)
    publish(stories, SANK)
    restore = back_up()
    publish(stories, RUMOUR, RUMOUR | {"id": "again", "published": "2024-03-29"})
    client = server(scheduling=True)
    wait_for(lambda: "storysofar_stories 1.0" in client.get("/metrics").text)
    with client.stream("GET", "/stories/ferry/events") as response:
        assert (
            next(old := events(response)) == 3 and "Saboteurs" in client.get("/stories/ferry").text
        )
        restore()
        wait_for(lambda: client.get("/healthz").status_code == 503)
        assert next(old) == 4
    assert "Saboteurs" not in client.get("/stories/ferry").text
    assert "storysofar_store_losses_total 1.0" in client.get("/metrics").text
    wait_for(lambda: client.get("/healthz").status_code == 200)

    ops = client.get("/ops?format=json").json()
    assert (ops["current"], [each["kind"] for each in ops["troubles"]]) == (False, ["StoreLost"])
    client.post("/ops/dismiss", json={"name": ops["troubles"][0]["dismiss"]})
    assert client.get("/ops?format=json").json()["current"]


def test_a_story_that_the_store_loses_comes_back_under_approval(server, stories, store, back_up):
    restore = back_up()
    stories.configure("ferry", approval=True)
    publish(stories, SANK)
    client = server(scheduling=True)
    wait_for(lambda: "storysofar_stories 1.0" in client.get("/metrics").text)
    restore()
    wait_for(lambda: store.under_approval.get("ferry"))
    assert texts(publish(stories, RUMOUR)) == []


def test_any_worker_notices_that_its_heartbeat_is_gone(store, back_up):
    monitor, restore = monitoring.ProcessMonitor("consume", 60), back_up()
    pulse = HeartbeatWriter(lambda: store, monitor)
    pulse.beat()
    pulse.beat()
    assert monitor.problems() == []
    restore()
    pulse.beat()
    assert monitor.problems() == ["the store was emptied or went back"]


@pytest.mark.redis
def test_an_open_page_recovers_from_an_emptied_redis(launch, page, tmp_path):
    port = free_port()
    with launch(Redis) as redis:
        command = ["serve", "--port", port, "--every", "0.1", "--store", redis.url]
        own, token = {"STORYSOFAR_TOKEN": "secret"}, {"Authorization": "Bearer secret"}
        with Worker(command, tmp_path / "serve.log", port=port, variables=own):
            address, lines = (
                f"http://127.0.0.1:{port}/stories/ferry",
                page.locator("#entries .text"),
            )
            page.request.post(f"{address}/articles", data=RUMOUR, headers=token)
            page.goto(address)
            expect(lines).to_have_text([RUMOUR["text"]])
            redis.flush()
            page.request.post(f"{address}/articles", data=RAISED, headers=token)
            expect(lines).to_have_text([RAISED["text"]])
            assert "Saboteurs" not in page.content()
