"""Which changes to a story reach a subscriber."""

import io
from datetime import UTC, datetime

import pytest
import time_machine

from storysofar.consumers.delivery.outbox import REMINDER_SECONDS
from storysofar.consumers.stories.story_management import configure
from tests.ferry_news import (
    ARREST,
    DENIAL,
    INQUIRY,
    RESIGNED,
    SANK,
    SANK_AGAIN,
    TOLL,
    TRIVIA,
    FerryNews,
)
from tests.newsroom import article, sample_records
from tests.wire import WIRE, name_of, strike_report


@pytest.fixture
def told(stories, receiver):
    """Send what is due, and return what a path has been told since it was last asked."""

    def told(path="/hook"):
        stories.configure_site(url="https://live.example/news/")
        stories.alerts.send()
        found = receiver.told(path)
        receiver.calls[:] = [call for call in receiver.calls if call.path != path]
        return found

    return told


@pytest.fixture
def subscribed(stories, receiver):
    return stories.alerts.add("ferry", receiver.url())


def test_each_development_is_sent_once_and_no_rewrite_or_trivia(news, subscribed, told):
    sent = []
    for text in (SANK, SANK_AGAIN, TRIVIA, TOLL, ARREST, DENIAL):
        news.report(text)
        sent += told()
    assert sent == [SANK, TOLL, ARREST, DENIAL]


def test_a_new_subscriber_gets_only_what_comes_next(stories, news, receiver, told):
    news.report(SANK, ARREST)
    stories.alerts.add("ferry", receiver.url())
    assert told() == []
    news.report(SANK_AGAIN, RESIGNED)
    assert told() == [RESIGNED]


def test_a_rewording_a_rerank_and_a_late_old_report_send_nothing(stories, news, subscribed, told):
    news.report(SANK, ARREST)
    assert told() == [SANK, ARREST]
    stories.edit("ferry", "reword-line", text="Four died as a ferry sank.", replaces=SANK)
    stories.configure("ferry", dates=1, sentences=3)
    stories.configure("ferry", dates=9)
    old = "A court fined the Port Ellery ferry's owner two million crowns on Monday."
    news.report(old, published="2024-03-11T09:00Z")
    assert old in [each.sentences[0].text for each in stories.show("ferry").entries]
    assert told() == []


def test_a_story_that_is_loaded_or_imported_sends_nothing_of_its_past(stories, receiver, told):
    stories.alerts.add(None, receiver.url())
    stories.ingest("flood", sample_records())
    stories.publish("flood")
    stories.import_story(io.BytesIO(b"".join(stories.export_story("flood"))), story="copy")
    assert told() == []
    assert len(stories.alerts.major("flood")) == len(stories.alerts.major("copy")) > 5


def test_a_story_that_is_filled_from_an_archive_sends_nothing(stories, receiver, told, tmp_path):
    stories.alerts.add(None, receiver.url())
    stories.route(sample_records()[:12], archive=(archive := tmp_path / "news.archive"))
    told()
    stories.follow(
        "flood", "Averwick", archive=archive, progress=lambda *_: stories.publish("flood")
    )
    assert stories.show("flood").entries
    assert told() == []


def test_the_other_levels_give_more_and_no_line_twice(stories, news, receiver, told):
    for when in (levels := ("major", "key-points", "entries", "revisions")):
        stories.alerts.add("ferry", receiver.url(f"/{when}"), when=when)
    minor = "Port Ellery ferry services will be run by buses this week, the operator said."
    for text in (SANK, minor, SANK_AGAIN, ARREST):
        news.report(text)
        stories.alerts.send()
    news.report(old := INQUIRY.replace("Tuesday", "Monday"), published="2024-03-11T09:00Z")
    major, points, entries, revisions = (told(f"/{when}") for when in levels)
    assert major == [SANK, ARREST]
    assert {*major, minor} <= set(points) and old not in points
    assert {*major, old} <= set(entries) and minor not in entries
    assert {*points, *entries, SANK_AGAIN} <= set(revisions)
    assert revisions.count("revision") == stories.show("ferry").revision
    for lines in (points, entries, [each for each in revisions if each != "revision"]):
        assert len(lines) == len(set(lines))


def test_a_key_point_that_an_editor_pins_is_major(stories, news, subscribed, told):
    news.report(SANK)
    told()
    stories.edit("ferry", "post", text="Our reporter is at the quay.", at="2024-03-26T09:00Z")
    assert told() == []
    stories.edit("ferry", "post", text="The port is shut.", at="2024-03-26T09:05Z", pin=True)
    assert told() == ["The port is shut."]


WITHDRAWALS = {
    "retracted": lambda news: news.retract(ARREST),
    "corrected": lambda news: news.correct(ARREST, "Weather will delay the salvage work."),
    "banned": lambda news: news.stories.edit("ferry", "ban-sentence", text=ARREST),
    "outlet banned": lambda news: news.stories.edit("ferry", "ban-source", text="Outlet 1"),
    "erased": lambda news: news.stories.erase("ferry", "r1"),
}
NOTICES = {"banned": "removed", "outlet banned": "removed", "erased": "retracted"}


@pytest.mark.parametrize("how", WITHDRAWALS)
def test_only_those_who_got_a_line_are_told_of_its_withdrawal(
    stories, store, news, subscribed, receiver, told, how
):
    news.report(SANK, ARREST)
    stories.alerts.send()
    [_, sent] = receiver.calls.pop().alerts
    stories.alerts.add("ferry", receiver.url("/later"))
    WITHDRAWALS[how](news)
    stories.alerts.send()
    [call] = receiver.calls
    [notice] = call.alerts
    assert (call.path, notice["kind"]) == ("/hook", NOTICES.get(how, how))
    assert (notice["about"], notice["outlets"]) == (sent["id"], ["Outlet 1"])
    assert "captain" not in f"{call.body} {store.alert_log('ferry')} {store.deliveries.all()}"
    told()
    news.report(TRIVIA)
    assert told() == []


def test_a_correction_brings_the_new_words_and_those_can_be_withdrawn_too(news, subscribed, told):
    news.report(SANK)
    told()
    news.correct(SANK, mended := SANK.replace("four", "three"))
    assert told() == ["corrected", mended]
    news.retract(SANK)
    assert told() == ["retracted"]


def test_a_change_elsewhere_in_the_article_is_no_correction(news, subscribed, told):
    news.report(SANK)
    told()
    news.correct(SANK, f"{SANK} It was built in 1981.")
    assert told() == []


def test_hiding_a_day_or_undoing_a_post_is_told(stories, news, subscribed, told):
    news.report(SANK)
    post = stories.edit("ferry", "post", text="The port is shut.", at="2024-03-26T09:05Z", pin=True)
    assert len(told()) == 2
    stories.undo("ferry", post.id)
    assert told() == ["removed"]
    stories.edit("ferry", "hide", day="2024-03-26")
    assert told() == ["removed"]


@pytest.mark.parametrize("publish", [True, False])
def test_a_line_withdrawn_before_it_goes_is_never_mentioned(news, subscribed, told, publish):
    news.report(SANK, ARREST)
    news.retract(ARREST, publish=publish)
    assert told() == [SANK]
    news.report(RESIGNED)
    assert told() == [RESIGNED]


def test_a_line_that_is_reworded_before_it_goes_has_the_editors_words(
    stories, news, subscribed, told
):
    news.report(SANK)
    stories.edit("ferry", "reword-line", text="Four died as a ferry sank.", replaces=SANK)
    assert told() == ["Four died as a ferry sank."]


def test_under_approval_a_line_goes_when_it_is_approved(stories, news, subscribed, told):
    stories.configure("ferry", approval=True)
    news.report(SANK)
    assert told() == []
    stories.approve("ferry", stories.pending("ferry"))
    assert told() == [SANK]
    news.report(ARREST)
    stories.approve("ferry", stories.pending("ferry"))
    stories.undo("ferry", stories.edits("ferry").log[-1].id)
    assert told() == []
    news.correct(SANK, SANK.replace("four", "three"))
    assert told() == ["corrected"]


def test_editors_hear_that_proposals_wait_but_not_of_each_one(stories, news, receiver, told):
    stories.configure("ferry", approval=True)
    stories.alerts.add("ferry", receiver.url(), when="proposals")
    news.report(SANK)
    stories.configure_site(url="https://live.example/news/")
    stories.alerts.send()
    [alert] = receiver.calls.pop().alerts
    assert (alert["count"], alert["line"]) == (len(stories.pending("ferry")), None)
    assert alert["page"] == "https://live.example/news/stories/ferry/edit"
    news.report(TRIVIA)
    assert told() == []
    with time_machine.travel(datetime.now(UTC).timestamp() + REMINDER_SECONDS + 1):
        assert (told(), told()) == (["proposals"], [])
        stories.approve("ferry", stories.pending("ferry"))
        assert told() == []
        news.report(ARREST)
        assert told() == ["proposals"]


def test_all_stories_includes_later_ones_and_each_new_suggestion_once(stories, receiver, told):
    stories.route([each for each in WIRE if not each["id"].startswith("strike")])
    stories.alerts.add(None, receiver.url())
    stories.route(WIRE)
    stories.alerts.send()
    [alert] = receiver.calls.pop().alerts
    assert (alert["kind"], alert["story"]) == ("suggestion", name_of(stories, "strike-1"))
    stories.found.rename(alert["story"], "trains")
    stories.route([strike_report("strike-9")])
    FerryNews(stories, "another").report(SANK)
    assert told() == [SANK]


def test_a_digest_holds_what_is_new_at_its_local_time_and_is_never_empty(
    stories, news, receiver, told
):
    with time_machine.travel("2024-03-29T15:00Z", tick=False) as clock:
        stories.alerts.add(
            "ferry", receiver.url(), digest="daily", at="07:30", timezone="Europe/London"
        )

        def told_at(moment):
            clock.move_to(moment)
            return told()

        news.report(SANK, ARREST)
        assert told_at("2024-03-30T07:29Z") == []
        assert told_at("2024-03-30T07:30Z") == [SANK, ARREST]
        assert told_at("2024-03-31T06:30Z") == []  # The clocks have gone forward.
        news.report(RESIGNED)
        assert told_at("2024-03-31T23:00Z") == []
        assert told_at("2024-04-01T06:30Z") == [RESIGNED]
    assert receiver.calls == []


def test_deleting_a_story_forgets_its_destinations_but_not_those_of_all(
    stories, store, news, subscribed, receiver, told
):
    stories.alerts.add(None, receiver.url("/all"))
    news.report(SANK)
    told("/all")
    stories.delete("ferry")
    assert (len(store.deliveries.all()), store.alert_log("ferry")) == (1, None)
    stories.ingest("ferry", [article("new", "2024-03-26", RESIGNED)])
    stories.publish("ferry")
    assert told("/all") == [RESIGNED]


def test_months_of_old_reports_that_follow_a_first_few_send_nothing(stories, receiver, told):
    stories.ingest("flood", sample_records()[:3])
    stories.publish("flood")
    stories.alerts.add("flood", receiver.url())
    stories.ingest("flood", sample_records())
    stories.publish("flood")
    assert told() == []


def test_todays_news_is_sent_even_while_the_story_is_filled(stories, store, news, subscribed, told):
    with time_machine.travel("2024-03-26T12:00Z"):
        configure(store, "ferry", "ferry")
        news.report(SANK)
        assert store.head("ferry").filling and told() == [SANK]


def test_a_story_that_is_deleted_and_imported_is_not_sent_again(stories, news, receiver, told):
    stories.alerts.add(None, receiver.url())
    news.report(SANK, ARREST)
    told()
    export = io.BytesIO(b"".join(stories.export_story("ferry")))
    stories.delete("ferry")
    stories.import_story(export)
    assert told() == []


def test_what_waited_days_for_approval_is_sent_and_so_is_its_approved_correction(
    stories, news, subscribed, told
):
    stories.configure("ferry", approval=True)
    news.report(SANK)
    news.report(later := RESIGNED.replace("Tuesday", "Friday"), published="2024-03-29T09:00Z")
    for day in ("2024-03-29", "2024-03-26"):
        stories.approve("ferry", stories.pending("ferry", day))
    assert told() == [later, SANK]
    news.correct(SANK, mended := SANK.replace("four", "three"))
    assert told() == ["corrected"]
    stories.approve("ferry", stories.pending("ferry"))
    assert told() == [mended]


def test_undoing_a_rewording_is_not_told_but_banning_its_words_is(stories, news, subscribed, told):
    stories.configure("ferry", approval=True)
    news.report(SANK, ARREST)
    words = {SANK: "Four died as a ferry sank.", ARREST: "The captain was held."}
    edit = stories.edit("ferry", "reword-line", text=words[SANK], replaces=SANK)
    stories.approve("ferry", stories.pending("ferry"), reword={ARREST: words[ARREST]})
    assert sorted(told()) == sorted(words.values())
    stories.undo("ferry", edit.id)
    assert told() == []
    stories.edit("ferry", "ban-sentence", text=words[ARREST])
    assert told() == ["removed"]


def test_a_correction_is_one_only_to_those_who_had_the_line(stories, news, subscribed, receiver):
    news.report(SANK)
    stories.alerts.add("ferry", receiver.url("/later"))
    news.correct(SANK, mended := SANK.replace("four", "three"), publish=False)
    stories.alerts.send()
    [call] = receiver.calls
    assert [(a["kind"], a["about"], a["line"]["text"]) for a in call.alerts] == [
        ("major", None, mended)
    ]


def test_letting_an_outlet_back_in_is_no_news(stories, news, subscribed, told):
    news.report(SANK, ARREST)
    stories.configure("ferry", exclude="Outlet 1")
    told()
    stories.configure("ferry", exclude="")
    assert told() == []


def test_leaving_an_outlet_out_is_not_told_as_its_correction(stories, news, subscribed):
    news.report(SANK, ARREST)
    stories.configure("ferry", exclude="Outlet 1")
    assert [each.kind for each in stories.alerts.major("ferry")] == ["removed", "major"]


def test_an_export_keeps_the_major_developments_and_their_corrections(
    stories, news, receiver, told
):
    news.report(SANK, ARREST)
    news.retract(ARREST)
    before, export = stories.alerts.major("ferry"), b"".join(stories.export_story("ferry"))
    stories.delete("ferry")
    stories.alerts.add(None, receiver.url())
    stories.import_story(io.BytesIO(export))
    assert stories.alerts.major("ferry") == before and before[0].kind == "retracted"
    assert told() == []
    news.report(TOLL)
    assert len(told()) == 1
