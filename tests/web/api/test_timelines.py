import json
import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest

from storysofar import build, build_log, check
from storysofar.formats.exports import EXPORTS
from storysofar.formats.input_limits import MAX_ARTICLES_BODY
from storysofar.web.shared.event_streams import BUFFERED_REVISIONS
from tests.consumers.stepping import Watched
from tests.newsroom import article, sample_records
from tests.servers import wait_for

RECORDS = sample_records()
EVENTS = "/stories/ferry/events"


def revise(stories, *numbers):
    for number in numbers:
        text = f"Police said {number} people were rescued from the ferry."
        stories.ingest("ferry", [article("a", "2024-03-26", text)])
        stories.publish("ferry")


def events(response):
    """The revisions of a stream's events, checking that each one's id matches its data."""
    for line in (lines := response.iter_lines()):
        if line.startswith("id: "):
            revision = json.loads(next(lines).removeprefix("data: "))["revision"]
            assert line == f"id: {revision}"
            yield revision


def test_an_article_an_array_and_lines_are_stored_and_then_published(server, store):
    client = server(scheduling=True)
    lines = "\r\n".join(map(json.dumps, RECORDS[20:]))
    for body in (json.dumps(RECORDS[0], indent=2), json.dumps(RECORDS[1:20]), lines):
        assert client.post("/stories/flood/articles", content=body).json()["rejected"] == 0
    assert len(store.article_ids("flood")) == 40
    expected = build(RECORDS).to_dict()["entries"]
    wait_for(lambda: client.get("/stories/flood/timeline").json()["entries"] == expected)


def test_bad_records_are_listed_and_the_rest_kept(server, store):
    client = server()
    answer = client.post("/stories/flood/articles", json=[{"text": "No date."}, RECORDS[0]]).json()
    assert (answer["accepted"], answer["rejections"][0]["origin"]) == (1, "body, record 1")
    for body in (b"", b"\xff\xfe", b"[]", b"{"):
        assert client.post("/stories/other/articles", content=body).status_code == 422
    assert [head.story for head in store.heads()] == ["flood"]


@pytest.mark.parametrize("path", ["/stories/flood/articles", "/articles"])
def test_junk_gets_a_short_answer_and_a_short_log(server, caplog, path):
    answer = server().post(path, content=b"{}\n" * 200_000).json()
    assert (answer["rejected"], len(answer["rejections"]), answer["unlisted"]) == (
        10_001,
        100,
        9_901,
    )
    assert answer["rejections"][-1]["reason"].endswith("the rest was not read")
    assert "--map" not in answer["rejections"][0]["reason"]
    assert len(caplog.records) == 101


def test_check_says_how_a_body_would_be_read_and_stores_nothing(server, store):
    body = b'[{"Headline": "Ferry sinks", "date": "2024-03-26", "by\xff": "Desk"}, {}]'
    answer = server().post("/check", content=body).json()
    assert [answer] == [each.to_dict() | {"skipped": answer["skipped"]} for each in check(body)]
    assert answer["fields"] == {"title": {"Headline": 1}, "published": {"date": 1}}
    assert (answer["first"][0]["title"], answer["ignored"]) == ("Ferry sinks", ["by?"])
    assert [(each["first"], each["count"]) for each in answer["skipped"]] == [("body, record 2", 1)]
    assert store.heads() == []


def test_a_body_over_the_limit_is_refused_whether_or_not_it_declares_its_length(server):
    client = server()
    for body in (b" " * (MAX_ARTICLES_BODY + 1), (b" " * 2**20 for _ in range(33))):
        assert client.post("/stories/flood/articles", content=body).status_code == 413


def test_the_timeline_has_an_etag_views_earlier_revisions_and_every_format(server, stories):
    client, address = server(), "/stories/ferry/timeline"
    revise(stories, 1)
    tag = {"If-None-Match": f"W/{client.get(address).headers['etag']}"}
    assert client.get(address, headers=tag).status_code == 304
    revise(stories, 2)
    assert client.get(address, headers=tag).json()["revision"] == 2
    assert "1 people" in client.get(f"{address}?revision=1").text
    assert client.get(f"{address}?from=2024-03-27&to=").json()["entries"] == []
    for name, export in EXPORTS.items():
        assert client.get(address, params={"format": name}).text == export.write(
            stories.show("ferry")
        )
    refusals = {"revision=3": 404, "dates=0": 400, "from=soon": 400, "format=pdf": 400}
    assert {query: client.get(f"{address}?{query}").status_code for query in refusals} == refusals


@pytest.mark.parametrize(
    ("last", "expected"),
    [("", [3, 4]), ("1", [2, 3, 4]), ("3", [4]), ("99", [3, 4]), ("x", [3, 4])],
)
def test_a_stream_resumes_after_the_last_event_id(server, stories, last, expected):
    revise(stories, 1, 2, 3)
    with server().stream("GET", EVENTS, headers={"Last-Event-ID": last}) as response:
        assert response.headers["x-accel-buffering"] == "no"
        revise(stories, 4)
        stream = events(response)
        assert [next(stream) for _ in expected] == expected


def test_a_client_too_far_behind_gets_the_current_revision(server, stories):
    revise(stories, *range(BUFFERED_REVISIONS + 2))
    with server().stream("GET", EVENTS, headers={"Last-Event-ID": "1"}) as response:
        assert next(events(response)) == BUFFERED_REVISIONS + 2


def test_the_public_cannot_resume_into_earlier_revisions(server, stories):
    revise(stories, 1, 2, 3)
    with server(anonymous=True).stream("GET", EVENTS, headers={"Last-Event-ID": "0"}) as response:
        assert next(events(response)) == 3


def test_an_idle_stream_gets_heartbeats(server, stories, monkeypatch):
    monkeypatch.setattr("storysofar.web.api.events.PING_SECONDS", 0.05)
    revise(stories, 1)
    with server().stream("GET", EVENTS) as response:
        assert any(line.startswith(":") for line in response.iter_lines())


def test_the_store_is_read_once_for_a_revision_however_many_subscribe(server, store, stories):
    revise(stories, 1)
    calls = []
    client = server(store=Watched(store, calls.append))
    with ExitStack() as opened:
        streams = [events(opened.enter_context(client.stream("GET", EVENTS))) for _ in range(20)]
        assert {next(stream) for stream in streams} == {1}
        calls.clear()
        revise(stories, 2)
        assert {next(stream) for stream in streams} == {2}
    assert calls.count("revisions") == 1


def test_a_client_that_reads_nothing_holds_up_no_one(server, store, stories):
    revise(stories, 1)
    client = server()
    with socket.socket() as stalled, client.stream("GET", EVENTS) as response:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", client.base_url.port))
        stalled.sendall(f"GET {EVENTS} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        stream = events(response)
        assert next(stream) == 1
        for revision in range(2, 12):  # 10 MB, which no socket's buffers hold
            stories.ingest("ferry", [], dates=revision)
            bulky = replace(stories.show("ferry"), revision=revision, story="x" * 2**20)
            assert store.record_ranking(store.head("ferry"), bulky, 0)
            assert next(stream) == revision


def test_subscribers_past_the_limit_are_turned_away_until_one_leaves(server, stories):
    revise(stories, 1)
    client = server(subscribers=1)

    def status():
        with client.stream("GET", EVENTS) as response:
            return response.status_code

    with client.stream("GET", EVENTS) as first:
        stream = events(first)
        next(stream)
        assert status() == 503
    wait_for(lambda: status() == 200)


def test_a_misspelt_field_of_an_edit_is_refused(server, stories):
    stories.ingest("ferry", [article("a", "2024-03-26", "A ferry sank.")])
    edit = {"kind": "write", "day": "2024-03-26", "text": "It sank.", "article": "a"}
    answer = server().post("/stories/ferry/edits", json=edit)
    assert (answer.status_code, "`article`" in answer.text) == (400, True)


def test_a_brief_stream_tells_of_a_ranking_that_makes_no_revision(server, stories):
    revise(stories, 1)
    with server().stream("GET", f"{EVENTS}?brief=1") as response:
        stamps = (int(line[6:]) for line in response.iter_lines() if line.startswith("data: "))
        first = next(stamps)
        stories.ingest("ferry", [], keywords="ferry")
        assert stories.publish("ferry").revision == 1
        assert next(stamps) > first


def test_a_days_log_is_that_of_build_and_is_paged(server, stories):
    stories.ingest("flood", RECORDS)
    stories.publish("flood")
    client, address = server(anonymous=True), "/stories/flood/days/2024-03-12"
    whole = build_log(RECORDS, "2024-03-12").to_dict()
    assert client.get(address).json() == whole
    assert whole["total"] == len(whole["developments"]) > 3
    page = client.get(f"{address}?offset=1&limit=2").json()
    assert page == whole | {"developments": whole["developments"][1:3]}
    assert client.get("/stories/flood/days/9999-12-31").json()["developments"] == []
    for bad in ("/stories/flood/days/soon", f"{address}?limit=0", f"{address}?format=atom"):
        assert client.get(bad).status_code == 400
    assert client.get("/stories/drought/days/2024-03-12").status_code == 404


def test_the_publics_view_is_cut_from_what_is_published(server, stories):
    stories.ingest("flood", RECORDS, dates=6)
    stories.edit("flood", "pin", day="2024-03-23")
    published, client = stories.show("flood").to_dict()["entries"], server(anonymous=True)
    draft = article("draft", "2024-03-12T23:00:00+01:00", "The Averwick flood toll rose to 99.")
    stories.ingest("flood", [draft])

    def entries(query):
        return client.get(f"/stories/flood/timeline?{query}").json()["entries"]

    assert entries("dates=50&sentences=10&to=2030-01-01") == published
    assert [each["date"] for each in entries("dates=2")] == ["2024-03-12", "2024-03-23"]
    assert entries("from=2024-03-13&to=2024-03-23&sentences=1") == [
        each | {"sentences": each["sentences"][:1]}
        for each in published
        if "2024-03-13" <= each["date"] <= "2024-03-23"
    ]
    views = "?dates=50&sentences=10", "?day=2024-03-12", "/days/2024-03-12"
    assert not any("rose to 99" in client.get(f"/stories/flood{view}").text for view in views)
    stories.publish("flood")
    assert "rose to 99" in client.get("/stories/flood?day=2024-03-12").text


def test_more_public_views_of_a_ranking_read_no_digest(server, store, stories):
    stories.ingest("flood", RECORDS)
    stories.publish("flood")
    calls = []
    client = server(anonymous=True, store=Watched(store, calls.append))
    client.get("/stories/flood?dates=3")
    assert "snapshot" in calls
    calls.clear()
    for days in range(1, 9):
        client.get(f"/stories/flood?dates={days}&from=2024-03-0{days}").raise_for_status()
    assert "snapshot" not in calls


def test_a_post_over_http_joins_the_log_and_may_be_a_key_point(server, stories):
    revise(stories, 1)
    client, post = server(), {"kind": "post", "text": "The port is shut.", "pin": True}
    assert client.post("/stories/ferry/edits", json=post | {"at": "soon"}).status_code == 400
    client.post("/stories/ferry/edits", json=post | {"at": "2024-03-26T14:30Z"}).raise_for_status()
    assert client.get("/stories/ferry/days/2024-03-26").json()["developments"][0]["edited"]
    assert client.get("/stories/ferry/timeline").json()["key_points"][0]["text"] == post["text"]
