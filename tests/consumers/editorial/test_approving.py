"""Under approval the engine proposes, and the public gets only what an editor approved."""

import json
from dataclasses import replace

import pytest

from storysofar import StorysofarError, build
from storysofar.consumers.editorial import record_decisions
from tests.newsroom import article, content, sample_records, texts

DAY = "2024-03-26"
SANK = article("a", f"{DAY}T08:00", "A ferry sank off Port Ellery, killing four people.")
ELEVEN = article("b", f"{DAY}T12:00", "The Port Ellery ferry's death toll rose to eleven.")
ELEVEN["source"] = "Courier"
RAISED = article("c", "2024-03-28T10:00", "Salvage cranes lifted the wreck of the Ellery ferry.")


@pytest.fixture
def send(stories):
    stories.configure("ferry", approval=True)

    def send(*records):
        stories.ingest("ferry", records)
        stories.publish("ferry")
        return stories.pending("ferry")

    return send


def public(stories, days=(DAY, "2024-03-28")):
    logs = (each.text for day in days for each in stories.day_log("ferry", day).developments)
    views = stories.show("ferry"), stories.show("ferry", dates=50, sentences=10)
    return {*logs, *(text for view in views for text in texts(view))}


def entry(stories):
    return [quote.text for each in stories.show("ferry").entries for quote in each.sentences]


def entries(proposals):
    return [each for each in proposals if each.kind == "entry"]


def test_nothing_is_public_until_it_is_approved_and_the_proposal_is_what_build_gives(stories, send):
    waiting = send(*sample_records())
    assert (texts(stories.show("ferry")), stories.show("ferry").revision) == ([], 0)
    built = build(sample_records())
    assert content(stories.show("ferry", proposed=True)) == content(built)
    assert stories.approve("ferry", waiting).skipped == ()
    assert content(stories.show("ferry")) == content(built)
    assert stories.pending("ferry") == []


def test_turning_it_on_keeps_what_is_live_and_holds_what_has_not_been_published(stories):
    stories.ingest("ferry", sample_records())
    stories.edit("ferry", "reword-line", replaces=entry_of(stories), text="The barrier failed.")
    before = stories.publish("ferry")
    logs = [stories.day_log("ferry", each.date) for each in stories.coverage("ferry")]
    stories.configure("ferry", approval=True)
    assert (stories.show("ferry"), stories.pending("ferry")) == (before, [])
    assert [stories.day_log("ferry", log.date) for log in logs] == logs

    stories.ingest("late", [SANK])
    stories.publish("late")
    stories.ingest("late", [RAISED])
    stories.configure("late", approval=True)
    assert set(texts(stories.show("late"))) == {SANK["text"]}
    stories.configure("late", approval=False)
    assert content(stories.show("late")) == content(build([SANK, RAISED]))


def entry_of(stories):
    return stories.publish("ferry").entries[0].sentences[0].text


def test_what_is_approved_is_what_was_seen_and_it_stays_until_it_is_replaced(stories, send):
    seen = send(SANK)
    send(ELEVEN)
    stories.approve("ferry", seen)
    assert public(stories) == {SANK["text"]}
    assert not stories.day_log("ferry", DAY).developments[0].superseded

    [change] = entries(stories.pending("ferry"))
    assert [sign for sign, *_ in change.diff()] == ["-", "+"]
    stories.approve("ferry", [change])
    assert entry(stories) == [p.text for p in stories.show("ferry").key_points] == [ELEVEN["text"]]
    assert [e.superseded for e in stories.day_log("ferry", DAY).developments] == [False, True]


def test_a_day_that_the_engine_drops_stays_until_an_editor_agrees(stories, send):
    stories.approve("ferry", send(SANK, RAISED))
    stories.configure("ferry", dates=1)
    [drop] = stories.pending("ferry")
    assert (drop.proposed, len(entry(stories))) == (None, 2)
    stories.reject("ferry", [drop])
    assert stories.approve("ferry", [drop]).done == ()
    assert (stories.pending("ferry"), len(entry(stories))) == ([], 2)
    stories.approve("ferry", stories.pending("ferry", rejected=True))
    assert len(entry(stories)) == 1


def test_a_rejected_line_does_not_come_back_even_as_another_outlets_copy(stories, send):
    said = "Saboteurs cut the fuel lines of the Port Ellery ferry before it sailed from Skerry."
    stories.reject("ferry", entries(send(article("x", f"{DAY}T07:00", said))))
    assert stories.pending("ferry") == []
    copy = article("y", "2024-03-28T07:00", f"{said[:-1]}, police said.", source="Echo")
    assert send({"id": "x", "status": "retracted"}, copy) == []
    stories.approve("ferry", stories.pending("ferry", rejected=True))
    assert public(stories) == {copy["text"]}


@pytest.mark.parametrize(
    "withdraw",
    [
        {"id": "a", "status": "retracted"},
        {**SANK, "text": "No ferry sank off Port Ellery, the coastguard said."},
        {**SANK, "text": f"It is false that {SANK['text']}"},
        {**SANK, "source": "Courier"},
        {**SANK, "published": "2024-03-28T08:00"},
        {"kind": "ban-sentence", "text": SANK["text"]},
        {"kind": "ban-source", "text": "gazette"},
        {"kind": "hide", "day": DAY},
    ],
)
@pytest.mark.parametrize("words", [SANK["text"], "Four died when a ferry sank."])
def test_what_is_withdrawn_comes_down_at_once_and_cannot_be_approved(
    stories, send, withdraw, words
):
    seen = send(SANK)
    stories.approve("ferry", seen, reword={SANK["text"]: words})
    assert public(stories) == {words}
    stories.edit("ferry", **withdraw) if "kind" in withdraw else send(withdraw)
    assert public(stories) == set()
    decided = stories.approve("ferry", seen)
    assert public(stories) == set()
    assert decided.done == ()


def test_a_correction_that_keeps_the_line_leaves_it_up(stories, send):
    stories.approve("ferry", send(SANK))
    send(ELEVEN, {**SANK, "text": f"{SANK['text']} Divers are searching the hull."})
    assert entry(stories) == [SANK["text"]]


def test_an_outlet_that_retracts_its_copy_is_no_longer_named(stories, send):
    stories.approve("ferry", send(SANK, {**SANK, "id": "z", "source": "Echo"}))
    assert stories.show("ferry").entries[0].sentences[0].also == ("Echo",)
    send(ELEVEN, {"id": "z", "status": "retracted"})
    assert "Echo" not in json.dumps(stories.show("ferry").to_dict())


def test_one_editors_verdict_is_not_undone_by_anothers_on_an_older_view(stories, send):
    [old] = entries(send(SANK))
    [new] = entries(send(ELEVEN))
    stories.approve("ferry", [new], by="day desk")
    assert "another editor has changed" in stories.approve("ferry", [old]).skipped[0].reason
    assert "approved already" in stories.reject("ferry", [new]).skipped[0].reason
    assert "approved already" in stories.approve("ferry", [new]).skipped[0].reason
    [later] = entries(send(RAISED))
    stories.reject("ferry", [later], by="night desk")
    assert "has rejected it" in stories.approve("ferry", [later]).skipped[0].reason
    assert entry(stories) == [ELEVEN["text"]]
    assert [(each.by, each.edit.kind, each.edit.text) for each in stories.edits("ferry").log] == [
        ("", "approval-on", ""),
        ("day desk", "approve", ELEVEN["text"]),
        ("night desk", "reject", RAISED["text"]),
    ]


def test_the_second_of_two_editors_who_reword_a_proposal_is_shown_the_firsts_words(stories, send):
    seen = send(SANK)
    stories.approve("ferry", seen, reword={SANK["text"]: "One."})
    [skipped] = stories.approve("ferry", seen, reword={SANK["text"]: "Two."}).skipped
    assert (skipped.current, public(stories)) == ("One.", {"One."})
    stories.approve("ferry", seen, reword={SANK["text"]: "Two."}, force=True)
    assert public(stories) == {"Two."}


def test_a_pick_does_not_publish_the_other_sentence_of_a_proposal(stories, send):
    stories.configure("ferry", sentences=2)
    both = next(each for each in send(*sample_records()) if len(each.proposed.sentences) == 2)
    shown = [quote.text for quote in both.proposed.sentences]
    other = next(q.text for q in stories.choices("ferry", both.date) if q.text not in shown)
    stories.edit("ferry", "pick", day=both.date, text=other, replaces=shown[0])
    assert public(stories, [both.date]) == {other}


def test_what_waits_does_not_make_the_story_look_newer_and_says_what_came_down(stories, send):
    stories.approve("ferry", send(SANK, RAISED)[1:])
    assert str(stories.show("ferry").as_of) == DAY
    send({**SANK, "text": "A ferry sank off Port Ellery, killing five people."})
    assert "has come down" in stories.pending("ferry", DAY)[0].note


def test_a_pinned_line_lets_no_other_outlets_copy_through(stories, send):
    send(SANK)
    stories.edit("ferry", "key-point", text=SANK["text"])
    assert public(stories) == {SANK["text"]}
    send({"id": "a", "status": "retracted"}, {**SANK, "id": "z", "source": "Rumour Mill"})
    assert public(stories) == set()


def test_lines_that_are_given_the_same_words_are_still_told_apart(stories, send):
    inquiry = "Ministers ordered an inquiry into the Ellery ferry after 12 complaints."
    stories.configure("ferry", sentences=2)
    send({**SANK, "text": f"{SANK['text']} {inquiry}", "title": SANK["text"][:-1]})
    for text in (SANK["text"], inquiry):
        stories.edit("ferry", "reword-line", replaces=text, text="See our report.")
    assert stories.approve("ferry", stories.pending("ferry")).skipped == ()
    assert stories.pending("ferry") == []


def test_a_time_zone_proposes_nothing_and_an_earlier_copy_only_a_credit(stories, send):
    stories.approve("ferry", send({**SANK, "published": f"{DAY}T08:00Z"}))
    stories.configure("ferry", timezone="Europe/Oslo")
    assert stories.pending("ferry") == []
    waiting = send({**SANK, "id": "z", "published": f"{DAY}T07:00Z", "source": "Echo"})
    assert [each.what for each in waiting] == ["changed entry"]
    stories.approve("ferry", waiting)
    assert [each.source for each in stories.day_log("ferry", DAY).developments] == ["Echo"]


def test_verdicts_and_their_rewordings_are_not_edits_with_a_limit(stories, send, monkeypatch):
    monkeypatch.setattr(record_decisions, "MAX_EDITS", 1)
    for each in entries(send(*sample_records())):
        first = each.proposed.sentences[0].text
        stories.approve("ferry", [each], reword={first: f"Checked: {first}"})
    assert sum(text.startswith("Checked") for text in entry(stories)) > 5
    assert (stories.edits("ferry").in_force, entries(stories.pending("ferry"))) == ((), [])


def test_emptying_a_line_rejects_it_and_approves_the_rest(stories, send):
    stories.configure("ferry", sentences=2)
    both = next(each for each in send(*sample_records()) if len(each.proposed.sentences) == 2)
    kept, cut = (quote.text for quote in both.proposed.sentences)
    stories.approve("ferry", [both], reword={cut: ""})
    stories.approve("ferry", stories.pending("ferry"))
    shown = public(stories, [both.date])
    assert (kept in shown, cut in shown) == (True, False)


def test_an_editors_own_words_and_choices_need_no_second_approval(stories, send):
    send(SANK, ELEVEN, RAISED)
    stories.edit("ferry", "post", text="The harbour is shut.", at="2024-03-28T11:00")
    stories.edit("ferry", "write", day="2024-03-25", text="A gale was forecast.")
    stories.edit("ferry", "pick", day="2024-03-28", text=RAISED["text"])
    assert public(stories) == {"The harbour is shut.", "A gale was forecast.", RAISED["text"]}
    assert stories.edit("ferry", "pin", day=DAY).note == "The day's entry waits for approval."


def test_the_wait_is_counted_from_an_entrys_first_proposal(stories, store, send):
    first = send(SANK)
    since = store.head("ferry").pending_since
    assert [each.since for each in first] == [pytest.approx(since, abs=0.001)]
    waiting = send(ELEVEN)
    assert (store.head("ferry").pending, waiting[0].since) == (2, first[0].since)
    stories.approve("ferry", waiting)
    assert (store.head("ferry").pending, store.head("ferry").pending_since) == (0, None)


def test_deleting_a_story_forgets_its_verdicts(stories, store, send):
    stories.approve("ferry", send(SANK))
    stories.reject("ferry", send(RAISED))
    send(ELEVEN)
    stories.delete("ferry")
    assert (stories.list_stories(), store.head("ferry").pending) == ([], 0)
    stories.configure("ferry", approval=True)
    assert (len(send(SANK, RAISED)), public(stories)) == (2, set())


def test_a_proposal_that_was_tampered_with_publishes_nothing(stories, send):
    [seen] = entries(send(SANK))
    [quote] = seen.proposed.sentences

    def altered(**changes):
        return [
            replace(seen, proposed=replace(seen.proposed, sentences=(replace(quote, **changes),)))
        ]

    for changes in ({"text": "All drowned."}, {"source": "Courier"}, {"edited": True, "text": "x"}):
        assert stories.approve("ferry", altered(**changes)).done == ()
    with pytest.raises(StorysofarError, match="not an entry"):
        stories.approve("ferry", altered(updated="soon"))
    with pytest.raises(StorysofarError, match="no line to approve reads"):
        stories.approve("ferry", [seen], reword={"A ferry": "A boat"})
    assert public(stories) == set()


def test_the_command_line_lists_approves_and_rejects(cli, stories, store_url, tmp_path):
    def run(*arguments):
        return cli(*arguments, "--store", store_url)

    assert "approval=on" in run("stories", "configure", "ferry", "--approval", "on").stdout
    stories.ingest("ferry", [SANK, RAISED])
    assert f"+ {SANK['text']}  — Gazette" in run("edit", "pending", "ferry").stdout
    (seen := tmp_path / "seen.json").write_text(run("edit", "pending", "ferry", "--json").stdout)
    [old] = entries(stories.pending("ferry", DAY))
    stories.ingest("ferry", [ELEVEN])

    assert "has changed" in run("edit", "approve", "ferry", "--id", old.id).stderr
    assert run("edit", "approve", "ferry").returncode == 2
    run("edit", "approve", "ferry", DAY, "--seen", seen)
    assert public(stories) == {SANK["text"]}
    assert RAISED["text"] in run("show", "ferry", "--proposed").stdout
    run("edit", "reject", "ferry", "2024-03-28")
    run("edit", "approve", "ferry", "--all", "--reword", ELEVEN["text"], "Eleven died.")
    assert entry(stories) == ["Eleven died."]
    assert "0 proposals waiting" in run("edit", "pending", "ferry").stdout
