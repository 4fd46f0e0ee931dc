import random
from datetime import date

import pytest

import storysofar
from storysofar.engine.discovery import story_finder
from storysofar.engine.discovery.article_sketch import sketch_of
from storysofar.engine.discovery.story_finder import StoryFinder
from storysofar.models import shipped
from tests.newsroom import arrivals, article, sample_records
from tests.wire import STRIKE, THEFT, WIRE, strike_report

FLOOD = sample_records()


def sketches(records):
    return [sketch_of(each.item, shipped().embed) for each in arrivals(records)]


def test_it_finds_each_story_with_a_name_and_a_quoted_title_whatever_the_order():
    flood, strike, theft = found = storysofar.discover([*FLOOD, *WIRE])
    assert (sorted(strike.articles), sorted(theft.articles)) == (STRIKE, THEFT)
    assert flood.size == len(flood.articles) > 30 and "averwick" in flood.story
    assert "strike" in strike.story and strike.title in [each["title"] for each in WIRE]
    assert (strike.first, strike.last) == (date(2024, 3, 11), date(2024, 3, 15))
    assert strike.outlets == ("Lanternwire", "Ostrel Broadcasting", "The Daily Tallybook")
    assert storysofar.discover([*random.Random(0).sample(WIRE, len(WIRE)), *FLOOD, *WIRE]) == found


def test_a_story_is_kept_together_from_the_flood_to_the_inquiry():
    [flood] = storysofar.discover(FLOOD)
    assert (flood.first, flood.last) == (date(2024, 3, 12), date(2024, 7, 18))


def test_a_retracted_article_is_in_no_story():
    found = storysofar.discover([*WIRE, {"id": "strike-1", "status": "retracted"}])
    assert sorted(sorted(each.articles) for each in found) == [STRIKE[1:], THEFT]


def test_two_stories_with_the_same_words_get_different_names():
    years = ("2020", "2024")
    records = [strike_report(f"{y}{n}", f"{y}-03-1{n}") for y in years for n in range(2)]
    first, second = storysofar.discover(records)
    assert second.story == f"{first.story}-2"


def test_articles_with_nothing_to_compare_are_passed_over():
    odd = [
        article(n, "2024-03-11", text) for n, text in enumerate(["!!!", "It is what it is."] * 2)
    ]
    assert not any({"0", "2"} & {*each.articles} for each in storysofar.discover(odd))
    assert storysofar.discover([]) == []


def test_past_its_limit_it_drops_the_quietest_candidates(monkeypatch):
    monkeypatch.setattr(story_finder, "MAX_CANDIDATES", 4)
    monkeypatch.setattr(story_finder, "DROPPED_IF_FULL", 2)
    finder = StoryFinder(shipped())
    for each in sketches(WIRE):
        finder.place(each)
    gone = finder.expire(date(2024, 3, 16))
    assert [each.latest[0].article_id for each in gone] == ["vaccine-1", "cup-1"]
    assert len(finder.candidates) == 3


SUBJECTS = (
    "volcano lava crater ash",
    "chess grandmaster tournament gambit",
    "vineyard grapes frost harvest",
    "satellite orbit rocket launch",
    "orchestra violin symphony conductor",
)
MIXED = [
    article(
        f"{n}{m}", "2024-03-11", f"The {words} was in the news, with {words} too. " * 2 + "!" * m
    )
    for n, words in enumerate(SUBJECTS)
    for m in range(60, 65)
]


@pytest.mark.parametrize(("records", "is_mixed"), [(MIXED, True), (FLOOD, False), (WIRE, False)])
def test_build_and_ingest_say_when_their_input_is_plainly_many_stories(
    stories, caplog, records, is_mixed
):
    storysofar.build(records, method="sdf")
    stories.ingest("one", records)
    assert caplog.text.count("`storysofar discover`") == 2 * is_mixed
