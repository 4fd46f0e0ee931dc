"""An article that is accepted but cannot be quoted says why."""

import json

import pytest

import storysofar
from tests.newsroom import article

SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"text": "hello"}, "its text has fewer than 3 words, and it has no title"),
        ({"text": "", "title": "Ferry"}, "it has no text, and its title is one word"),
        ({"text": "The harbour master said that the ferry..."}, "its text is cut off"),
        ({"text": "Subscribe to our newsletter for more."}, "a site's notice"),
        ({"text": "Ferry news " * 60 + "came.\n\nYes."}, "longest sentence of its text has over"),
    ],
)
def test_the_report_and_the_check_say_why(fields, why, tmp_path):
    records = [SANK, SANK | {"id": "mute"} | fields]
    with storysofar.connect(tmp_path / "news.db") as stories:
        report = stories.ingest("ferry", records)
    assert (report.accepted, list(report.no_sentence)) == (2, ["mute"])
    assert why in report.to_dict()["no_sentence"]["mute"]
    [checked] = storysofar.check(json.dumps(records).encode())
    assert any(why in note for note in checked.notes)


def test_routing_says_why_too(stories, store_url, cli):
    stories.follow("ferry", "ferry")
    routed = cli("route", "-", "--store", store_url, stdin=json.dumps(SANK | {"text": "ferry"}))
    assert "'a' gives no sentence, because its text has fewer than 3 words" in routed.stderr


def test_only_articles_and_corrections_are_news(store, stories):
    stories.ingest("ferry", [SANK, SANK | {"id": "b"}])
    first = store.head("ferry").news_at
    stories.ingest("ferry", [SANK, {"id": "b", "status": "retracted"}], timezone="Asia/Tokyo")
    stories.edit("ferry", "pin", day="2024-03-26")
    assert store.head("ferry").news_at == first
    stories.ingest("ferry", [SANK | {"text": "A ferry capsized off Port Ellery."}])
    assert store.head("ferry").news_at > first
    stories.delete("ferry")
    assert store.head("ferry").news_at is None
