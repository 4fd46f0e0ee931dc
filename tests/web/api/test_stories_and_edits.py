"""Stories, approvals and conflicts over HTTP."""

import json
import re

import httpx
import pytest

from storysofar.formats.exports import EXPORTS
from tests.newsroom import article
from tests.servers import wait_for

SANK = article("a", "2024-03-26T08:00", "A ferry sank off Port Ellery, killing four people.")
RUMOUR = article("b", "2024-03-26T09:00", "Saboteurs were blamed for the Ellery ferry disaster.")


@pytest.fixture
def client(server):
    client = server(anonymous=True, scheduling=True)
    client.headers["Authorization"] = "Bearer secret"
    return client


def test_stories_are_created_listed_configured_and_deleted(client, cli, store_url):
    new = {"story": "ferry", "dates": 3, "keywords": ["ferry"], "start": "2024-01-01"}
    assert [client.post("/stories", json=new).status_code for _ in range(2)] == [201, 409]
    changed = client.patch("/stories/ferry", json={"approval": True, "start": None}).json()
    assert [changed["settings"][name] for name in ("dates", "start", "approval")] == [3, None, True]
    listed = json.loads(cli("stories", "--json", "--store", store_url).stdout)
    assert client.get("/stories").json() == listed == [changed]
    assert [client.delete("/stories/ferry").status_code for _ in range(2)] == [204, 404]
    assert client.get("/stories").json() == []


@pytest.mark.parametrize("bad", [{"dates": 0}, {"colour": 1}, {"query": "("}, {"method": "x"}])
def test_bad_settings_create_nothing(client, bad):
    assert client.post("/stories", json={"story": "x", "approval": True, **bad}).status_code == 400
    assert client.get("/stories").json() == []


def test_no_public_route_shows_what_waits_even_to_an_editor(client):
    def everything(reader):
        views = ("", "&dates=9&sentences=9")
        paths = [f"/timeline?format={name}{view}" for name in EXPORTS for view in views]
        paths += ["", "?dates=9&sentences=9", "?day=2024-03-26", "/days/2024-03-26"]
        said = [reader.get(f"/stories/ferry{path}").raise_for_status().text for path in paths]
        with reader.stream("GET", "/stories/ferry/events") as events:
            return [*said, next(line for line in events.iter_lines() if line.startswith("data"))]

    client.post("/stories", json={"story": "ferry", "approval": True})
    client.post("/stories/ferry/articles", json=SANK)
    seen = client.get("/stories/ferry/pending").json()
    client.post("/stories/ferry/articles", json=RUMOUR)
    assert client.post("/stories/ferry/approve", json={"proposals": seen}).json()["skipped"] == []
    with httpx.Client(base_url=client.base_url) as public:
        for text in everything(public) + everything(client):
            assert ("A ferry sank" in text, "Saboteurs" in text) == (True, False)
    assert "Saboteurs" in client.get("/stories/ferry/timeline?proposed=1").text
    assert client.post("/stories/ferry/reject", json={}).status_code == 400
    assert client.post("/stories/ferry/reject", json={"day": "2024-03-26"}).json()["done"]
    assert client.get("/stories/ferry/pending").json() == []


def test_the_metrics_count_what_waits_and_for_how_long(client):
    def measured():
        text = client.get("/metrics").text
        names = "pending_approvals", "oldest_approval_seconds"
        return [float(re.search(rf"(?m)^storysofar_{name} (.+)", text)[1]) for name in names]

    client.post("/stories", json={"story": "ferry", "approval": True})
    client.post("/stories/ferry/articles", json=SANK)
    wait_for(lambda: measured()[0] == 1 and measured()[1] > 0)
    client.post("/stories/ferry/approve", json={"all": True})
    wait_for(lambda: measured() == [0, 0])


def test_a_conflict_is_a_409_with_the_text_that_stands(client, stories):
    stories.ingest("ferry", [SANK])
    [seen] = stories.publish("ferry").to_dict()["entries"]
    edit = {"kind": "reword", "day": "2024-03-26", "seen": seen}
    client.post("/stories/ferry/edits", json=edit | {"text": "One."}).raise_for_status()
    answer = client.post("/stories/ferry/edits", json=edit | {"text": "Two."})
    assert (answer.status_code, answer.json()["current"]) == (409, "One.")
