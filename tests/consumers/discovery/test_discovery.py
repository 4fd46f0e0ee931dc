"""Finding stories as articles are routed, and deciding on them, on each store."""

import io
import random
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

import pytest

import storysofar
from storysofar import Conflict, Stories, StorysofarError
from storysofar.consumers.discovery import shared_finder
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.models import shipped
from storysofar.state import codec
from storysofar.state.discovery_store import KEPT_COMMITS
from storysofar.state.routing_store import ROUTING_TEXT_SECONDS
from tests.consumers.stepping import Crash, Watched, crash_at, interleave
from tests.newsroom import arrivals, article, content, texts
from tests.wire import STRIKE, THEFT, WIRE, groups, ids_in, name_of, strike_report


@pytest.fixture
def strike(stories):
    stories.route(WIRE)
    return name_of(stories, "strike-1")


def watched(store, before):
    """The store, with the calls to its wire and its candidates watched too."""
    outer = Watched(store, before)
    outer.wire, outer.discovery = Watched(store.wire, before), Watched(store.discovery, before)
    return outer


def everything_kept(store):
    candidates = store.discovery.candidates(None)
    members = [store.discovery.members_of(each.id) for each in candidates]
    assert [each.size for each in candidates] == list(map(len, members))
    return codec.encode([candidates, members]).decode().lower()


def timeline_of(*ids, more=()):
    return content(storysofar.build([*(each for each in WIRE if each["id"] in ids), *more]))


def strays(published, number=21):
    return [article(f"{published}{n}", published, f"Lot {n} was sold.") for n in range(number)]


def test_stories_are_suggested_and_nothing_becomes_public(stories, strike):
    assert groups(stories) == [STRIKE, THEFT]
    assert stories.list_stories() == []
    assert content(stories.found.preview(strike)) == timeline_of(*STRIKE)


def test_one_outlet_alone_is_not_suggested(stories):
    stories.route([each | {"source": "Gazette"} for each in WIRE])
    stories.route([strike_report(n) for n in range(12)])
    assert stories.found.suggestions() == []


def test_the_rising_story_comes_first(stories, strike):
    assert stories.found.suggestions()[0].story != strike
    stories.route([strike_report(n) for n in range(3)])
    assert stories.found.suggestions()[0].story == strike


def test_a_followed_story_has_what_was_found_and_keeps_taking_articles(stories, strike):
    assert stories.found.follow(strike, "rail").state == "followed"
    assert content(stories.show("rail")) == timeline_of(*STRIKE)
    routed = stories.route([later := strike_report("later")])
    assert (routed.unmatched, routed.stories["rail"].accepted) == (0, 1)
    assert content(stories.publish("rail")) == timeline_of(*STRIKE, more=[later])
    newest, *_, first = stories.found.articles("rail")
    assert "Dornmark" in newest.why and first.why == "It was the first to arrive."
    assert groups(stories) == [THEFT] and stories.found.get(strike).story == "rail"


def test_it_is_followed_whole_after_the_wire_has_forgotten_the_texts(stories, strike, time_machine):
    time_machine.move_to(time.time() + ROUTING_TEXT_SECONDS + 60)
    stories.route([*strays("2024-03-18", 60), {"id": "strike-2", "status": "retracted"}])
    stories.found.follow(strike)
    assert content(stories.show(strike)) == timeline_of(*{*STRIKE} - {"strike-2"})


def test_a_setting_follows_them_automatically_or_turns_it_off(store):
    Stories(store, discovery="off").route(WIRE)
    assert store.discovery.candidates(None) == []
    routed = (stories := Stories(store, discovery="follow")).route(WIRE)
    assert sorted(stories.publish(name).articles for name in routed.stories) == [4, 5]
    assert stories.found.suggestions() == []


def test_a_name_is_never_that_of_another_story(stories, store, tmp_path):
    with storysofar.connect(tmp_path / "other.db") as other:
        other.route(WIRE)
        taken = name_of(other, "strike-1")
    stories.ingest(taken, [WIRE[1]])
    Stories(store, discovery="follow").route(WIRE)
    assert (stories.publish(taken).articles, stories.publish(f"{taken}-2").articles) == (1, 5)


@pytest.mark.parametrize("followed", [False, True])
def test_corrections_retractions_and_erasure_follow_the_article(stories, store, strike, followed):
    if followed:
        stories.found.follow(strike)
    corrected = WIRE[-2] | {"title": "Drivers take pay deal", "updated": "2024-03-15T12:00Z"}
    corrected["text"] = corrected["text"].replace("5.5", "six")
    stories.route([corrected, {"id": "strike-1", "status": "retracted"}])
    stories.erase(strike, "strike-4")
    stories.route(WIRE)
    assert ids_in(stories, strike) == ["strike-2", "strike-3", "strike-5"]
    preview = stories.found.preview(strike)
    assert content(preview) == timeline_of("strike-2", "strike-3", more=[corrected])
    kept = everything_kept(store)
    assert stories.found.get(strike).latest[0].text == "Drivers take pay deal"
    assert not any(words in kept for words in ("mediat", "halts trains"))


def test_an_article_is_erased_from_a_candidate_after_the_wire_has_forgotten_it(
    stories, store, strike, time_machine
):
    time_machine.move_to(time.time() + ROUTING_TEXT_SECONDS + 60)
    stories.route(strays("2024-03-18", 60))
    stories.erase("any", "cup-1")
    assert "rovers" not in everything_kept(store)


LINKED = strike_report("linked", url="https://gazette.example/cost")


@pytest.fixture
def forgotten(stories, strike, time_machine):
    """Gives a function that lets the wire forget its texts."""
    stories.route([LINKED])

    def forget():
        time_machine.move_to(time.time() + ROUTING_TEXT_SECONDS + 60)
        stories.route(strays("2024-03-18", 60))

    return forget


@pytest.mark.parametrize("followed", [False, True])
def test_a_late_retraction_by_link_finds_it_and_a_reused_id_does_not(
    stories, strike, forgotten, followed
):
    if followed:
        stories.found.follow(strike)
    forgotten()
    other = article("strike-5", "2024-03-25", "A chef was convicted of poisoning on Monday.")
    stories.route([{"url": LINKED["url"], "status": "retracted"}, other | {"source": "Courier"}])
    assert content(stories.found.preview(strike)) == timeline_of(*STRIKE)


@pytest.mark.parametrize("also_by_name", [False, True])
def test_a_late_erasure_by_link_reaches_a_suggestion_for_good(
    stories, store, forgotten, also_by_name
):
    if also_by_name:
        stories.ingest("named", [LINKED])
    forgotten()
    stories.erase("named", LINKED["url"])
    stories.route([LINKED | {"id": LINKED["url"]}])
    assert "40 million" not in everything_kept(store)


def test_a_large_candidate_loses_an_articles_words_without_being_read_again(
    stories, store, strike, monkeypatch
):
    monkeypatch.setattr(shared_finder, "REBUILT_UP_TO", 2)
    calls = []
    assert "mediat" in everything_kept(store)
    Stories(watched(store, calls.append)).route([{"id": "strike-4", "status": "retracted"}])
    assert "members_of" not in calls and "mediat" not in everything_kept(store)


def test_an_id_may_have_any_character(stories, strike):
    for _ in range(2):
        stories.route([strike_report("a\0 b!")])
    assert ids_in(stories, strike) == ["a\0 b!", *STRIKE]


def test_what_was_removed_draws_no_news_away_and_is_never_published(stories, store, strike):
    stories.found.follow(strike)
    stories.ingest(strike, [WIRE[-2]])
    stories.found.remove(strike, ["strike-5"])
    again = [WIRE[-2] | {"id": f"again-{n}", "source": f"Outlet {n}"} for n in range(4)]
    Stories(store, discovery="follow").route(again)
    assert [each.story for each in stories.list_stories()] == [strike]
    assert stories.publish(strike).articles == len(ids_in(stories, strike)) == 8


def test_a_merge_goes_to_the_story_of_that_name_and_not_one_that_had_it(stories, strike):
    stories.found.follow(strike, "rail")
    stories.configure(strike, approval=True)
    stories.found.merge(name_of(stories, "theft-1"), strike)
    assert (stories.show("rail").articles, stories.show(strike, proposed=True).articles) == (5, 4)
    assert stories.show(strike).entries == ()


def test_a_reopened_story_catches_up(stories, strike):
    stories.close_story(stories.found.follow(strike).story)
    stories.route([strike_report("later")])
    assert stories.publish(strike).articles == 5
    stories.reopen_story(strike)
    assert stories.show(strike).articles == 6


def test_a_renamed_suggestion_keeps_its_name_and_its_old_address(stories, strike):
    stories.found.rename(strike, "Trains")
    stories.route([strike_report(n) for n in range(5)])
    assert (stories.found.get(strike).story, stories.found.get("Trains").size) == ("Trains", 10)


def test_a_dismissed_story_stays_dismissed_even_if_following_is_automatic(stories, store, strike):
    stories.found.dismiss(strike)
    reports = [strike_report(n, source=f"Outlet {n}") for n in range(6)]
    Stories(store, discovery="follow").route(reports)
    assert groups(stories) == [THEFT] and stories.list_stories() == []
    assert [each.size for each in stories.found.suggestions(dismissed=True)] == [11]
    assert stories.show(stories.found.follow(strike).story).articles == 11


def test_a_deleted_story_is_not_brought_back(stories, store, strike):
    stories.found.follow(strike)
    stories.delete(strike)
    Stories(store, discovery="follow").route([strike_report(n, source=str(n)) for n in range(6)])
    assert stories.list_stories() == [] and groups(stories) == [THEFT]
    assert stories.found.follow(strike).size == stories.show(strike).articles == 6


@pytest.mark.parametrize("into", ["suggested", "followed", "named"])
def test_a_merge_sticks(stories, strike, into):
    keeper = name_of(stories, "theft-1")
    if into == "followed":
        stories.found.follow(keeper)
    if into == "named":
        stories.ingest(keeper := "named", [each for each in WIRE if each["id"] in THEFT])
    assert stories.found.merge(strike, keeper).story == keeper
    stories.route([*WIRE, later := strike_report("later")])
    assert content(stories.found.preview(strike)) == timeline_of(*STRIKE, *THEFT, more=[later])


@pytest.mark.parametrize("followed", [False, True])
def test_a_split_sticks_and_can_be_merged_back(stories, strike, followed):
    if followed:
        stories.found.follow(strike)
    assert stories.found.split(strike, STRIKE[3:], "talks").size == 2
    stories.route([*WIRE, later := strike_report("later")])
    assert {*ids_in(stories, "talks")} - {"later"} == {*STRIKE[3:]}
    assert stories.found.preview(strike).articles == len(ids_in(stories, strike))
    assert stories.found.preview("talks").articles == len(ids_in(stories, "talks"))
    stories.found.merge("talks", strike)
    assert content(stories.found.preview(strike)) == timeline_of(*STRIKE, more=[later])


@pytest.mark.parametrize("approval", [False, True])
def test_a_removed_article_stays_out_of_the_story_and_its_export(stories, strike, approval):
    stories.found.follow(strike)
    stories.configure(strike, approval=approval)
    assert any("pay rise of 5.5" in each for each in texts(stories.show(strike)))
    stories.found.remove(strike, ["strike-5"])
    shown = [stories.show(strike)]
    stories.route([WIRE[-2], WIRE[-2] | {"title": "Strike over", "updated": "2024-03-16"}])
    stories.import_story(io.BytesIO(b"".join(stories.export_story(strike))), story="copy")
    shown += stories.publish(strike), stories.show("copy")
    assert not any("pay rise of 5.5" in each for timeline in shown for each in texts(timeline))
    assert ids_in(stories, strike) == STRIKE[:4] and groups(stories) == [THEFT]


def test_a_decision_that_cannot_be_made_says_why_and_changes_nothing(stories, store, strike):
    found, theft = stories.found, name_of(stories, "theft-1")
    found.follow(theft)
    stories.configure("closed")
    stories.close_story("closed")
    stories.follow("query", "gallery")
    before = everything_kept(store)
    for decide, cause in [
        (partial(found.follow, "nothing"), "no story named 'nothing'"),
        (partial(found.follow, strike, "closed"), "named 'closed' already"),
        (partial(found.rename, strike, theft), "already"),
        (partial(found.rename, strike, "a/b"), "cannot name a story"),
        (partial(found.rename, theft, "new"), "is followed"),
        (partial(found.dismiss, theft), "is followed"),
        (partial(found.merge, strike, strike), "itself"),
        (partial(found.merge, strike, "closed"), "is closed"),
        (partial(found.merge, strike, "query"), "its query"),
        (partial(found.split, theft, ["theft-1"], strike), "already"),
        (partial(found.remove, theft, ["theft-1", "strike-1"]), "no article 'strike-1'"),
        (partial(found.remove, theft, []), "at least one"),
    ]:
        with pytest.raises(StorysofarError, match=cause):
            decide()
    assert everything_kept(store) == before and stories.publish(theft).articles == 4


def test_a_suggestion_cannot_take_over_a_story_that_was_made_since(stories, strike):
    stories.configure(strike)
    with pytest.raises(Conflict, match="merge into it"):
        stories.found.follow(strike)
    stories.found.merge(strike, strike)
    assert stories.show(strike).articles == 5


def test_quiet_candidates_expire_by_the_wires_day_and_not_one_articles(stories, store, strike):
    stories.found.follow(strike)
    stories.route([*strays("2024-03-17"), *strays("2025-01-01", 1)])
    assert "rovers" in everything_kept(store)
    stories.route(strays("2024-05-01"))
    assert "rovers" not in everything_kept(store) and groups(stories) == [THEFT]
    assert store.discovery.members(["cup-1"]) == []
    stories.route(strays("2024-09-01"))
    assert groups(stories) == [] and ids_in(stories, strike) == STRIKE


def test_a_process_that_is_far_behind_or_new_sees_the_same(stories, store, strike):
    other = Stories(store)
    other.found.suggestions()
    for n in range(KEPT_COMMITS + 1):
        stories.found.rename(strike := stories.found.get(strike).story, f"name-{n}")
    assert other.found.suggestions() == stories.found.suggestions()
    assert Stories(store).found.suggestions() == stories.found.suggestions()


def test_without_the_encoder_queries_are_still_routed(stories, store, caplog):
    def missing(texts):
        raise StorysofarError("cannot get the sentence encoder")

    stories.follow("rail", "footplate")
    routed = NewswireRouter(store, replace(shipped(), embed=missing)).route(arrivals(WIRE))
    assert routed.stories["rail"].accepted == 5
    assert caplog.text.count("no stories will be found") == 1

    stories.route(WIRE)
    corrected = WIRE[0] | {"title": "Trains stop", "updated": "2024-03-12"}
    NewswireRouter(store, replace(shipped(), embed=missing)).route(arrivals([corrected]))
    assert stories.found.articles(name_of(stories, "strike-1"))[-1].headline.text == "Trains stop"


def test_a_kill_at_any_step_and_redelivery_change_nothing(store, tmp_path):
    def route(store):
        NewswireRouter(store, shipped(), "follow").route(arrivals(WIRE))

    clean = storysofar.connect(tmp_path / "clean.db")
    route(clean._store)
    for step in count():  # Each try gets a little further than the last.
        with suppress(Crash):
            route(watched(store, crash_at(step)))
            break
    route(store)
    stories = Stories(store)
    names = [each.story for each in clean.list_stories()]
    assert step > 20 and [each.story for each in stories.list_stories()] == names
    for name in names:
        assert stories.found.articles(name) == clean.found.articles(name)
        assert content(stories.publish(name)) == content(clean.publish(name))
    clean.close()


@pytest.mark.parametrize("seed", range(6))
def test_consumers_and_an_editor_side_by_side_lose_and_revive_nothing(stories, store, seed):
    stories.route(WIRE[:8])
    strike, later = name_of(stories, "strike-1"), [strike_report(f"later-{n}") for n in range(3)]
    gone = [{"id": id, "status": "retracted"} for id in ("later-0", "strike-2")]

    def consumer(records, pause):
        router = NewswireRouter(watched(store, pause), shipped())
        for each in arrivals(records):
            router.route([each])

    def editor(pause):
        Stories(watched(store, pause)).found.follow(strike)

    consumers = (partial(consumer, each) for each in (later, [*WIRE[8:], later[1]], gone))
    interleave([*consumers, editor], random.Random(seed))
    kept = [id for id in STRIKE if id != "strike-2"]
    assert ids_in(stories, strike) == ["later-1", "later-2", *kept]
    assert content(stories.publish(strike)) == timeline_of(*kept, more=later[1:])
    assert "commuters stranded" not in everything_kept(store)
