"""However many read, an answer is rendered once for each change, and others' work goes on."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from storysofar.web.api import timelines
from tests.newsroom import article
from tests.servers import wait_for

LOG = "/stories/ferry/days/2024-03-26?format=markdown"
SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
DIVERS = article("b", "2024-03-26", "Navy divers searched the hull.")


@pytest.fixture
def rendering(stories, monkeypatch):
    """Lists what has begun to be rendered. Each waits for as long as `go` is clear."""
    stories.ingest("ferry", [SANK])
    stories.publish("ferry")
    begun, go, export = [], threading.Event(), timelines.export

    def held(result, format):
        begun.append(format)
        go.wait(60)
        return export(result, format)

    monkeypatch.setattr(timelines, "export", held)
    yield begun, go
    go.set()


def test_an_answer_is_rendered_once_for_each_change(server, stories, rendering):
    (begun, go), client = rendering, server(anonymous=True)
    go.set()
    with ThreadPoolExecutor(20) as readers:
        assert len(set(readers.map(lambda _: client.get(LOG).text, range(40)))) == len(begun) == 1
        stories.ingest("ferry", [DIVERS])
        stories.publish("ferry")
        assert all(readers.map(lambda _: "divers" in client.get(LOG).text, range(40)))
    assert len(begun) == 2


def test_readers_who_wait_for_their_answers_hold_up_no_article_or_revision(
    server, store, rendering
):
    (begun, go), client = rendering, server(anonymous=True, scheduling=True)
    with ThreadPoolExecutor(80) as readers:
        try:
            answers = [readers.submit(client.get, f"{LOG}&limit={n + 1}") for n in range(80)]
            wait_for(lambda: begun)
            token = {"Authorization": "Bearer secret"}
            client.post("/stories/flood/articles", json=SANK, headers=token).raise_for_status()
            wait_for(lambda: store.head("flood").revision)
            assert len(begun) == 1
        finally:
            go.set()
    assert {each.result().status_code for each in answers} == {200}
