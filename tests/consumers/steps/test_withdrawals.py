"""A retraction or correction takes effect, or its sender is told that it did not."""

from itertools import permutations

import pytest

from tests.newsroom import article, texts, write_lines

URL = "https://gazette.example/ferry"
SANK = article("a", "2024-03-26T10:00Z", "A ferry sank off Port Ellery.", url=f"{URL}?utm_source=x")
UPDATE = article("b", "2024-03-27", "Divers reached the wreck at Port Ellery.", url=URL)
RAISED = article("c", "2024-04-02", "Cranes raised the ferry at Port Ellery.", url=f"{URL}-raised")


@pytest.mark.parametrize("url", [URL, "http://www.gazette.example/ferry/"])
def test_a_retraction_by_link_takes_the_articles_that_have_ids_in_any_order(stories, url):
    for name, order in enumerate(permutations([SANK, UPDATE, {"url": url, "status": "retracted"}])):
        reports = [stories.ingest(str(name), [each]) for each in (*order, RAISED)]
        assert set(texts(stories.publish(str(name)))) == {RAISED["text"]}
        assert [sum(report.counts().values()) for report in reports] == [1, 1, 1, 1]
        assert any(report.not_found for report in reports) == ("status" in order[0])


@pytest.mark.parametrize("identity", [{"id": "a"}, {"url": URL}])
def test_a_retraction_that_names_no_story_finds_every_story_with_its_article(stories, identity):
    stories.follow("routed", "ellery")
    stories.route([SANK, SANK | {"story": "named"}, RAISED | {"story": "other"}])
    routed = stories.route([identity | {"status": "retracted"}])
    assert {name: report.retracted for name, report in routed.stories.items()} == {
        "named": 1,
        "routed": 1,
    }
    assert [stories.publish(name).articles for name in ("named", "routed", "other")] == [0, 0, 1]


@pytest.mark.parametrize("on_the_wire", [False, True])
def test_it_spares_a_story_where_the_id_means_another_article(stories, on_the_wire):
    stories.route([SANK] * on_the_wire + [RAISED | {"id": "a", "story": "other"}])
    stories.route([{"id": "a", "status": "retracted", "url": None if on_the_wire else URL}])
    assert stories.publish("other").articles == 1


def test_a_routed_article_is_found_by_its_link_in_its_story(stories):
    stories.follow("ferry", "ellery")
    assert stories.route([SANK]).stories["ferry"].counts()["duplicates"] == 0
    assert stories.ingest("ferry", [{"url": URL, "status": "retracted"}]).not_found == []
    assert stories.publish("ferry").articles == 0


def test_a_retraction_on_the_wire_says_whether_it_matched(stories):
    stories.ingest("named", [SANK])
    answer = stories.route([{"id": id, "status": "retracted"} for id in ("a", "typo")]).to_dict()
    assert (answer["not_found"], answer["unmatched"]) == (["typo"], 1)


def test_a_version_that_loses_is_told_apart_from_one_that_has_come_before(stories):
    first, second, third = (
        SANK | {"updated": f"2024-03-26T{h}:00Z", "title": h} for h in ("11", "12", "13")
    )
    reports = [
        stories.ingest("ferry", [each]) for each in (first, third, second, first, second, third)
    ]
    assert [(r.duplicates, r.stale) for r in reports[2:]] == [(1, 1), (1, 0), (1, 0), (1, 0)]


def test_the_command_says_what_had_no_effect(cli, tmp_path):
    newer = SANK | {"updated": "2024-03-26T12:00Z", "title": "Later"}
    path = write_lines(tmp_path / "a.jsonl", [newer, SANK, {"id": "typo", "status": "retracted"}])
    result = cli("ingest", path, "--story", "ferry")
    assert "1 accepted, 1 retracted, 1 stale" in result.stdout
    assert "the retraction of 'typo' matched no article" in result.stderr
