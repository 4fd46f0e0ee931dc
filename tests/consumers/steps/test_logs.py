"""The days' logs and editors' posts in a stored story, and what subscribers are told of them."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest

from storysofar import StorysofarError, build_log, sample
from storysofar.consumers.editorial import record_decisions
from storysofar.engine.domain.timeline_types import ListChanges
from storysofar.formats.input_reading import read_file
from tests.newsroom import FIRST_DAY, article, sample_records, scramble, story

DAY = date(2024, 3, 26)
ARREST = article("c", "2024-03-26T09:00:00-04:00", "Police arrested the Ellery ferry's captain.")
POST = "Relatives can ring the harbour office."


def toll(id, time, dead):
    text = f"At least {dead} people are dead after a ferry sank off Port Ellery, police said."
    return article(id, f"2024-03-26T{time}:00-04:00", text)


def logged(stories, day=DAY):
    return [each.text for each in stories.day_log("ferry", day).developments]


@pytest.fixture
def ferry(stories):
    stories.ingest("ferry", [toll("a", "08:00", "four"), ARREST])
    return stories.publish("ferry")


@pytest.mark.parametrize("seed", range(3))
def test_every_streamed_log_is_that_of_build(stories, seed):
    records = story(seed, size=40, days=4)
    for record in scramble(records, random.Random(seed)):
        stories.ingest("ferry", [record])
    stories.publish("ferry")
    days = [FIRST_DAY + timedelta(n) for n in range(4)]
    logs = [stories.day_log("ferry", day) for day in days]
    assert logs == [build_log(records, day) for day in days]
    assert all(log.total for log in logs)


def test_a_breaking_day_in_any_order_has_the_same_marks(stories):
    records = [*sample_records()[:6], *read_file(sample.FIRST_DAY)]
    stories.ingest("flood", random.Random(1).sample(records, len(records)), batch_size=1)
    stories.publish("flood")
    assert stories.day_log("flood", sample.BROKE_ON) == build_log(records, sample.BROKE_ON)


def test_changes_tell_of_a_new_key_point_and_what_it_superseded(stories, ferry):
    assert stories.ingest("ferry", [toll("b", "12:00", "eleven")]).days_recomputed == [DAY]
    changes = stories.publish("ferry").changes
    assert changes.key_points == ListChanges(added=(0,), removed=(0,))
    assert (changes.latest, changes.logs, changes.superseded) == (
        ListChanges((0,), (1,)),
        (DAY,),
        ("a",),
    )

    stories.edit("ferry", "post", text=POST, at="2024-03-26T13:00")
    changes = stories.show("ferry").changes
    assert (changes.key_points, changes.logs, changes.superseded) == (ListChanges(), (DAY,), ())


def test_a_line_far_down_the_newest_log_makes_a_revision_when_it_is_retracted(stories):
    stories.ingest("ferry", [toll(f"t{hour}", f"{hour}:00", hour) for hour in range(10, 20)])
    before = stories.publish("ferry")
    stories.ingest("ferry", [{"id": "t11", "status": "retracted"}])
    after = stories.publish("ferry")
    assert (after.latest, after.key_points) == (before.latest, before.key_points)
    assert (after.revision, after.changes.logs) == (before.revision + 1, (DAY,))


def test_a_log_waits_for_an_article_to_be_published_but_not_for_its_retraction(stories, ferry):
    stories.ingest("ferry", [toll("b", "12:00", "eleven"), {"id": "c", "status": "retracted"}])
    [line] = stories.day_log("ferry", DAY).developments
    assert (line.article_id, line.superseded) == ("a", False)


@pytest.mark.parametrize(
    "edit",
    [
        {"kind": "hide", "day": DAY},
        {"kind": "ban-sentence", "text": ARREST["text"]},
        {"kind": "ban-source", "text": "Gazette"},
    ],
)
def test_what_an_editor_withdraws_leaves_the_log_and_the_key_points(stories, ferry, edit):
    assert ARREST["text"] in logged(stories)
    stories.edit("ferry", **edit)
    assert "captain" not in f"{logged(stories)} {stories.show('ferry').to_dict()}"


def test_a_post_takes_its_place_in_the_log_by_the_reports_clock_until_undone(stories, ferry):
    post = stories.edit("ferry", "post", text=POST, at="2024-03-26 08:30")
    assert (post.at, logged(stories)[1]) == ("2024-03-26T08:30:00-04:00", POST)
    timeline = stories.show("ferry")
    assert timeline.latest.sentences[1].edited
    assert (timeline.entries, timeline.key_points) == (ferry.entries, ferry.key_points)
    stories.undo("ferry", post.id)
    assert POST not in logged(stories)


def test_a_pinned_post_leads_the_key_points_and_can_be_unpinned(stories, ferry):
    stories.edit("ferry", "post", text=POST, at="2024-03-26T08:30", pin=True)
    stories.ingest("ferry", [toll("b", "12:00", "eleven")])
    first, second, *_ = stories.publish("ferry").key_points
    assert (first.text, first.pinned, second.article_id) == (POST, True, "b")
    stories.undo("ferry", stories.edits("ferry").in_force[-1].id)
    assert stories.show("ferry").key_points[0] == second
    assert POST in logged(stories)


def test_a_post_that_overtakes_a_toll_takes_its_place(stories, ferry):
    text = "The ferry's death toll has risen to nine."
    stories.edit("ferry", "post", text=text, at="2024-03-26T10:00")
    timeline = stories.show("ferry")
    assert [each.text for each in timeline.key_points] == [text, ARREST["text"]]
    first = timeline.entries[0].sentences[0]
    assert (first.text, first.edited, "four" in str(timeline.entries)) == (text, True, False)


def test_a_post_with_no_time_is_of_now_and_leaves_the_reports_key_points(stories, ferry):
    before = datetime.now(UTC).replace(microsecond=0)
    at = datetime.fromisoformat(stories.edit("ferry", "post", text=POST, pin=True).at)
    assert (before <= at <= datetime.now(UTC), at.utcoffset()) == (True, timedelta(hours=-4))
    timeline = stories.show("ferry")
    assert (timeline.as_of, logged(stories, at.date())) == (DAY, [POST])
    assert timeline.key_points[1:] == ferry.key_points


def test_a_story_can_open_with_a_post(stories):
    stories.ingest("ferry", [])
    stories.edit("ferry", "post", text=POST, at="14:30", pin=True)
    timeline = stories.show("ferry")
    assert timeline.latest.sentences == timeline.key_points
    assert timeline.key_points[0].published.endswith("T14:30:00+00:00")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"kind": "post", "text": POST, "at": "teatime"}, "not a time"),
        ({"kind": "post", "text": POST, "at": "2024-03-26"}, "not a time"),
        ({"kind": "post", "text": POST, "at": "2999-01-01T00:00"}, "still to come"),
        ({"kind": "post", "text": " "}, "takes a text"),
        ({"kind": "pin", "day": DAY, "at": "14:30"}, "only a post"),
    ],
)
def test_a_bad_post_is_refused_with_its_cause(stories, ferry, edit, message):
    with pytest.raises(StorysofarError, match=message):
        stories.edit("ferry", **edit)
    assert stories.edits("ferry").log == ()


def test_posts_never_use_up_the_room_for_a_ban(stories, ferry, monkeypatch):
    monkeypatch.setattr(record_decisions, "MAX_EDITS", 2)
    for time in ("08:00", "09:00"):
        stories.edit("ferry", "post", text=POST, at=f"2024-03-26T{time}", pin=True)
    with pytest.raises(StorysofarError, match="2 posts"):
        stories.edit("ferry", "post", text=POST)
    assert stories.edit("ferry", "ban-source", text="Gazette").kind == "ban-source"
