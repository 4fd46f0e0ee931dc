import random
import time
from contextlib import closing
from itertools import count, permutations

import pytest
from rank_bm25 import BM25Okapi

import storysofar
from storysofar.consumers.batching import batches
from storysofar.consumers.newswire.follow_query import follow
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.engine import sentence_filing
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.queries.query_language import parse_query, text_of
from storysofar.models import shipped
from storysofar.state.routing_store import ROUTING_TEXT_SECONDS
from storysofar.state.sqlite.archive import Archive
from tests.consumers.stepping import Crash, Watched, crash_at, interleave
from tests.newsroom import arrivals, article, content, sample_records, scramble, story, texts

QUERY = 'freighter, "north channel" NOT storms'
KEYWORDS = "freighter,north,channel"
FERRY = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
BARGE = {**FERRY, "text": "A barge sank off Port Ellery.", "updated": "2024-03-27"}
RETRACTION = {"id": "a", "status": "retracted"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.archive"


@pytest.fixture
def tagged(monkeypatch):
    ids, file_article = [], sentence_filing.file_article
    monkeypatch.setattr(
        sentence_filing,
        "file_article",
        lambda a, timezone: ids.append(a.id) or file_article(a, timezone),
    )
    return ids


def expected(records, query=QUERY, keywords=KEYWORDS):
    """`build`, given the articles whose final version matches."""
    versions = {}
    for arrival in arrivals(records):
        versions[arrival.item.id] = apply_item(
            versions.get(arrival.item.id, ArticleVersions()), arrival.item
        )
    current = filter(None, (each.current for each in versions.values()))
    matching = [each for each in current if parse_query(query).matches(text_of(each))]
    return content(storysofar.build(matching, keywords=keywords))


def test_an_article_goes_to_every_story_that_matches_and_is_tagged_once(stories, tagged):
    for name in ("ferry", "ellery", "tanker"):
        stories.follow(name, name)
    routed = stories.route([FERRY, article("b", "2024-03-26", "Wheat prices rose sharply."), {}])
    assert (list(routed.stories), tagged) == (["ellery", "ferry"], ["a"])
    assert (routed.records.accepted, routed.unmatched, routed.records.rejected) == (2, 1, 1)


@pytest.mark.parametrize("retracted", [False, True])
def test_a_correction_or_retraction_follows_its_article_in_any_order(stories, retracted):
    records = [FERRY, BARGE, *[RETRACTION] * retracted]
    for number, order in enumerate(permutations(records)):
        for name in ("ferry", "barge"):
            stories.follow(f"{name}{number}", f"{name} n{number}")
        for record in order:
            stories.route([{**record, "id": number, "title": f"n{number}"}])
        assert texts(stories.publish(f"ferry{number}")) == []
        assert set(texts(stories.publish(f"barge{number}"))) == (
            set() if retracted else {BARGE["text"]}
        )


@pytest.fixture
def next_week(store, stories, monkeypatch):
    def wait():
        later = time.time() + ROUTING_TEXT_SECONDS + 1
        monkeypatch.setattr(time, "time", lambda: later)
        stories.route([article(n, "2024-03-26", "Wheat prices rose.") for n in range(200)])
        assert "a" not in store.wire.changed_since(0)

    return wait


@pytest.mark.parametrize("later", [BARGE, {**FERRY, "text": BARGE["text"]}, RETRACTION])
def test_they_still_follow_it_once_its_text_has_left_the_wire(stories, path, next_week, later):
    stories.follow("ferry", "ferry")
    stories.route([FERRY], archive=path)
    next_week()
    assert FERRY["text"] in texts(stories.follow("late", "ferry", archive=path))
    stories.route([later])
    assert texts(stories.publish("ferry")) == texts(stories.publish("late")) == []


def test_a_retraction_that_came_first_is_never_forgotten(stories, next_week):
    stories.follow("ferry", "ferry")
    stories.route([RETRACTION])
    next_week()
    stories.route([FERRY])
    assert texts(stories.publish("ferry")) == []


def test_following_leaves_out_what_only_the_archive_knows_to_be_retracted(stories, path):
    stories.route([FERRY], archive=path)
    storysofar.archive([RETRACTION], path)
    assert texts(stories.follow("ferry", "ferry", archive=path)) == []


def test_a_record_that_names_a_story_goes_to_that_story_alone(stories):
    stories.follow("ferry", "ferry")
    routed = stories.route([{**FERRY, "story": "port"}, {**FERRY, "story": "a/b"}])
    assert (list(routed.stories), routed.unmatched) == (["port"], 0)
    assert (routed.records.accepted, routed.records.rejected) == (1, 1)
    assert FERRY["text"] in texts(stories.publish("port"))


def test_an_article_sent_by_name_counts_whatever_it_says_and_a_deleted_story_stays_so(
    store, stories
):
    stories.follow("tanker", "tanker, ferry")
    stories.route([FERRY])
    stories.ingest("tanker", [FERRY])
    assert FERRY["text"] in texts(stories.follow("tanker", "tanker"))
    store.delete("tanker")
    routed = stories.route([BARGE])
    assert (routed.stories, routed.unmatched) == ({}, 1)
    assert store.head("tanker").config is None


@pytest.mark.parametrize("seed", range(5))
def test_a_story_followed_halfway_ends_as_one_that_was_there_from_the_start(stories, path, seed):
    records = story(seed, size=40)
    stream = scramble(records, random.Random(seed))
    half = len(stream) // 2
    stories.follow("early", QUERY)
    storysofar.archive(stream[: half - 10], path)  # The archive trails the stream.
    for batch in batches(stream[:half], 7):
        stories.route(batch)
    stories.follow("late", QUERY, archive=path)
    for batch in batches(stream[half - 5 :], 7):
        stories.route(batch)
    assert (
        content(stories.publish("late")) == content(stories.publish("early")) == expected(records)
    )
    assert stories.coverage("late") == stories.coverage("early")


@pytest.mark.parametrize("seed", range(8))
def test_following_while_two_routers_run_leaves_no_gap(store, stories, path, seed):
    rng, records = random.Random(seed), story(seed, size=12)
    stream = scramble(records, rng)
    storysofar.archive(stream[:6], path)

    class Paused(Watched):
        @property
        def wire(self):
            return Watched(store.wire, self._before)

    def router(pause):
        newswire = NewswireRouter(Paused(store, pause), shipped())
        for batch in batches(arrivals(stream[6:]), 3):
            newswire.route(batch)

    def follower(pause):
        with closing(Archive(path)) as archive:
            follow(Paused(store, pause), shipped(), "late", QUERY, archive)

    NewswireRouter(store, shipped()).route(arrivals(stream[:6]))
    interleave([router, router, follower], rng)
    assert content(stories.publish("late")) == expected(records)


def test_routing_that_crashes_at_any_step_is_mended_by_redelivery(store, stories):
    class Crashing(Watched):
        wire = store.wire

    for step in count():
        name, correction = f"ferry{step}", arrivals([{**BARGE, "id": step}])
        stories.follow(name, name)
        stories.route([{**FERRY, "id": step, "title": name}])
        try:
            NewswireRouter(Crashing(store, crash_at(step)), shipped()).route(correction)
            break
        except Crash:
            NewswireRouter(store, shipped()).route(correction)
        assert texts(stories.publish(name)) == []
    assert step > 3


def test_changing_the_query_refills_the_story_without_tagging_the_archive_again(
    stories, path, tagged
):
    records = sample_records()
    storysofar.archive(records, path)
    stories.follow("flood", "manslaughter", archive=path)
    assert tagged == []
    timeline = stories.follow("flood", "hinge", archive=path)
    assert content(timeline) == expected(records, "hinge", "hinge")
    assert timeline.entries


def test_a_search_is_build_of_the_matches_with_no_tagging_and_says_when_it_is_capped(path, tagged):
    records = story(seed=1, size=60)
    for batch in batches(scramble(records, random.Random(1)), 9):
        storysofar.archive(batch, path)
    found, best = (storysofar.search(QUERY, path, limit=limit) for limit in (1000, 5))
    window = storysofar.search(QUERY, path, start="2024-04-01")
    assert tagged == []
    assert (content(found.timeline), found.capped) == (expected(records), False)
    assert (best.timeline.articles, best.matched, best.capped) == (5, found.matched, True)
    assert 0 < window.matched < found.matched


def test_a_capped_search_keeps_what_rank_bm25_scores_highest(path, monkeypatch):
    lines = ["The ferry sailed.", "The ferry docked.", "Divers found the wreck.", "The ferry left."]
    storysofar.archive([article(text, "2024-03-26", text) for text in lines], path)

    def best():
        return storysofar.search("ferry OR wreck", path, limit=1).timeline.entries[0].sentences[0]

    assert best().text == "Divers found the wreck."  # Its word is the rarer.
    scores = BM25Okapi.get_scores
    monkeypatch.setattr(BM25Okapi, "get_scores", lambda *given: -scores(*given))
    assert "ferry" in best().text


def test_an_archive_tagged_by_older_rules_is_tagged_again_when_searched(path, monkeypatch, tagged):
    storysofar.archive([FERRY], path)
    monkeypatch.setattr("storysofar.state.sqlite.archive.RULES", 99)
    assert (storysofar.search("ferry", path).timeline.articles, tagged) == (1, ["a"])
