"""What a publisher keeps or stores between rankings saves work, and never changes a timeline."""

import random
from dataclasses import replace

import pytest

from storysofar import Stories, build
from storysofar.consumers.steps import publish
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.text_normalising import content_hash
from storysofar.engine.grading import line_grader
from storysofar.engine.selecting.loaded_story import SPARE_READINGS
from storysofar.engine.summarising import development_finder
from storysofar.models import line_scoring_model, sentence_pair_model, shipped
from storysofar.state import codec
from tests.newsroom import article, sample_records, scramble, story, weighed

FLOOD = [record for record in sample_records() if "text" in record]


@pytest.fixture
def encoded(monkeypatch):
    """The texts that either model has been asked about."""
    texts = []
    for module, name in ((line_scoring_model, "_scores"), (sentence_pair_model, "_encoded")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda t, *a, real=real: texts.append(t) or real(t, *a))
    return texts


@pytest.mark.parametrize(("seed", "days"), [(0, 20), (1, 2), (2, 1)])
def test_every_revision_is_what_a_build_gives(stories, monkeypatch, seed, days):
    for name, value in {"MAX_DEVELOPMENTS": 12, "NEWEST": 6, "DROPPED_TOGETHER": 3}.items():
        monkeypatch.setattr(development_finder, name, value)
    delivery = scramble(story(seed, days=days), random.Random(seed))
    for number, record in enumerate(delivery, 1):
        stories.ingest("bridge", [record], keywords="bridge")
        assert weighed(stories.publish("bridge")) == weighed(
            build(delivery[:number], keywords="bridge")
        )


def test_a_kept_story_ranks_as_a_new_one_through_articles_and_edits(store, stories):
    rng = random.Random(0)
    for number, record in enumerate(rng.sample(FLOOD, len(FLOOD))):
        stories.ingest("flood", [record])
        if number % 7 == 6:
            day = rng.choice(stories.publish("flood").entries).date
            stories.edit("flood", rng.choice(["pin", "hide"]), day=day)
        with Publisher(store, shipped()).edited("flood") as (_, anew):
            assert weighed(stories.publish("flood")) == weighed(anew.timeline())


def test_an_article_for_a_minor_day_has_no_other_day_graded_again(stories, monkeypatch):
    old = article("old", "2019-06-04", "Beekeepers auctioned their honey.")
    stories.ingest("flood", [*FLOOD, old], dates=10)
    stories.publish("flood")
    graded, grade = [], line_grader.grade
    monkeypatch.setattr(line_grader, "grade", lambda e, *a: graded.append(e.quote) or grade(e, *a))
    stories.ingest("flood", [old | {"text": "Beekeepers auctioned their wax."}])
    stories.publish("flood")
    assert {quote.article_id for quote in graded} == {"old"}


def test_a_new_process_takes_the_models_readings_from_the_store(store, stories, encoded):
    stories.ingest("flood", FLOOD)
    published = stories.publish("flood")
    assert len(encoded) > publish.UNSAVED_READINGS
    encoded.clear()
    assert weighed(Publisher(store, shipped()).preview("flood")) == weighed(published)
    assert encoded == []

    assert weighed(Publisher(store, replace(shipped(), version="next")).preview("flood"))
    assert len(encoded) > publish.UNSAVED_READINGS


def test_the_readings_hold_no_words_and_lose_an_erased_line(store, monkeypatch):
    monkeypatch.setattr(publish, "UNSAVED_READINGS", 1)
    stories = Stories(store)
    stories.ingest("flood", FLOOD)
    line = "The Averwick barrier's chief engineer was arrested at his home."
    stories.ingest("flood", [article("new", stories.publish("flood").as_of.isoformat(), line)])
    stories.publish("flood")
    key = content_hash(line)
    assert key in {each.key for each in store.readings("flood").texts}
    assert b"Averwick" not in codec.encode(store.readings("flood"))
    stories.erase("flood", "new")
    assert str(key).encode() not in codec.encode(store.readings("flood"))


def test_readings_in_another_form_are_passed_over():
    assert codec.readings(codec.pack({"models": 9, "lines": []})) is None


def test_a_story_that_is_only_viewed_forgets_the_lines_that_have_gone(store, stories):
    pages = Publisher(store, shipped())
    for number in range(40):
        stories.ingest(
            "ferry", [article("a", "2024-03-26", f"The ferry had {number} cars on board.")]
        )
        pages.preview("ferry")
    with pages.edited("ferry") as (_, edited):
        assert len(edited.draft.story.remembered) <= SPARE_READINGS + 5 < 40


def test_an_approved_line_stands_though_it_lies_too_deep_to_be_filed(stories):
    line = "The harbour master resigned over the ferry disaster."
    stories.configure("ferry", approval=True)
    stories.ingest("ferry", [article("a", "2024-03-26", line)])
    stories.publish("ferry")
    stories.approve("ferry", stories.pending("ferry"))
    above = [f"Rescue boat number {n} returned to the quay." for n in range(11, 22)]
    stories.ingest("ferry", [article("a", "2024-03-26", " ".join([*above, line]))])
    assert [quote.text for quote in stories.publish("ferry").entries[0].sentences] == [line]
