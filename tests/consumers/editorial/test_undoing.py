"""Every decision is in the log, whole, and undoing it brings back what was there before."""

import io
import random

import pytest

from storysofar import StorysofarError
from storysofar.engine.domain.proposal_types import Proposal
from tests.newsroom import article, content, sample_records, texts

DAY = "2024-03-26"
SANK = article("a", f"{DAY}T08:00", "A ferry sank off Port Ellery, killing four people.")
ELEVEN = article("b", f"{DAY}T12:00", "The Port Ellery ferry's death toll rose to eleven.")
DIVERS = article("s", f"{DAY}T09:00", "Navy divers searched the hull of the Port Ellery ferry.")
MINE = "Eleven are now known to have died."


@pytest.fixture
def send(stories):
    def send(*records, **options):
        stories.configure("ferry", sentences=1, **options)
        stories.ingest("ferry", records)
        stories.publish("ferry")
        return stories.pending("ferry")

    return send


def entry(stories):
    return [quote.text for each in stories.show("ferry").entries for quote in each.sentences]


def last(stories, kind):
    return [each for each in stories.edits("ferry").log if each.edit.kind == kind][-1]


def of_kind(proposals, kind):
    return [each for each in proposals if each.kind == kind]


@pytest.mark.parametrize(
    ("reword", "undone"),
    [({}, "approve"), ({ELEVEN["text"]: MINE}, "approve"), ({ELEVEN["text"]: MINE}, "reword-line")],
)
def test_undoing_an_approval_or_its_rewording_brings_back_what_was_live(
    stories, send, reword, undone
):
    stories.approve("ferry", send(SANK, approval=True))
    waiting, before = send(ELEVEN), stories.show("ferry")
    stories.approve("ferry", waiting, reword=reword)
    approved = stories.show("ferry")
    assert entry(stories) == [MINE if reword else ELEVEN["text"]]

    stories.undo("ferry", last(stories, undone).id)
    assert content(stories.show("ferry")) == content(before)
    assert [each.id for each in stories.pending("ferry")] == [each.id for each in waiting]

    stories.undo("ferry", stories.edits("ferry").log[-1].id)
    assert content(stories.show("ferry")) == content(approved)
    assert [each.action for each in stories.edits("ferry").log[-2:]] == ["undone", "made"]


def test_an_undo_brings_back_no_line_that_has_been_withdrawn_since(stories, send):
    stories.approve("ferry", send(SANK, approval=True))
    stories.approve("ferry", send(ELEVEN))
    send({"id": "a", "status": "retracted"})
    stories.undo("ferry", last(stories, "approve").id)
    assert texts(stories.show("ferry")) == []


@pytest.mark.parametrize("undone", ["approve", "pick"])
def test_nor_does_it_once_the_storys_texts_are_dropped(stories, send, undone):
    stories.approve("ferry", send(SANK, approval=True))
    stories.undo("ferry", stories.edit("ferry", "pick", day=DAY, text=SANK["text"]).id)
    stories.approve("ferry", send(ELEVEN))
    send(SANK | {"text": "No ferry sank off Port Ellery, the coastguard said."})
    stories.close_story("ferry")
    stories.drop_texts("ferry")
    stories.undo("ferry", last(stories, undone).id)
    assert SANK["text"] not in texts(stories.show("ferry"))


@pytest.mark.parametrize("undone", ["approve", "reword-line"])
@pytest.mark.parametrize("later", ["verdict", "switch"])
def test_no_undo_publishes_words_that_were_only_ever_seen_reworded(stories, send, undone, later):
    stories.approve("ferry", send(SANK, approval=True), reword={SANK["text"]: MINE})
    first = last(stories, undone)
    if later == "verdict":
        stories.ingest("ferry", [DIVERS], sentences=2)
        stories.approve("ferry", stories.pending("ferry"))
    else:
        stories.configure("ferry", approval=False)
        stories.configure("ferry", approval=True)
    assert MINE in entry(stories)
    stories.undo("ferry", first.id)
    assert SANK["text"] not in repr((stories.show("ferry"), stories.day_log("ferry", DAY)))


def test_no_undo_puts_back_a_line_that_was_rejected_since(stories, send):
    stories.approve("ferry", send(SANK, approval=True))
    stories.approve("ferry", send(ELEVEN))
    stories.reject("ferry", of_kind(send({"id": "b", "status": "retracted"}), "entry"))
    stories.undo("ferry", last(stories, "approve").id)
    assert entry(stories) == []


def test_an_erasure_does_not_bring_back_an_approval_that_was_undone(stories):
    stories.configure("ferry", approval=True, sentences=2)
    stories.ingest("ferry", [SANK, DIVERS])
    stories.approve("ferry", stories.pending("ferry"), reword={SANK["text"]: MINE})
    stories.undo("ferry", last(stories, "reword-line").id)
    stories.erase("ferry", "a")
    assert entry(stories) == []


def test_only_the_last_undo_of_an_edit_can_be_undone(stories, send):
    send(SANK)
    edit = stories.edit("ferry", "write", day=DAY, text=MINE)
    for _ in range(2):
        stories.undo("ferry", edit.id)
        assert [each.can_undo for each in stories.edits("ferry").log].count(True) == 1
        stories.undo("ferry", stories.edits("ferry").log[-1].id)
        assert entry(stories) == [MINE]


def test_undoing_a_pick_made_before_approval_brings_back_the_entry(stories, send):
    send(SANK, DIVERS | {"title": "Navy divers search hull of Port Ellery ferry"})
    pick = stories.edit("ferry", "pick", day=DAY, text=DIVERS["text"])
    before = stories.show("ferry")
    send(approval=True)
    assert stories.show("ferry") == before
    stories.undo("ferry", pick.id)
    assert entry(stories) == [SANK["text"]]


def test_rejecting_entries_moves_no_day_in_or_out_of_the_timeline(stories):
    stories.configure("ferry", approval=True)
    stories.ingest("ferry", sample_records())
    first = of_kind(stories.pending("ferry"), "entry")
    stories.reject("ferry", first)
    days = {each.date for each in of_kind(stories.pending("ferry"), "entry")}
    well_reported = {each.date for each in first if len(stories.choices("ferry", each.date)) > 8}
    assert len(well_reported) > 3
    assert well_reported <= days <= {each.date for each in first}


@pytest.mark.parametrize("kind", ["reword", "write"])
@pytest.mark.parametrize("times", [1, 2])
def test_undoing_words_typed_before_approval_brings_back_the_entry(stories, send, kind, times):
    send(SANK)
    edits = [stories.edit("ferry", kind, day=DAY, text=f"{MINE} {n}") for n in range(times)]
    send(ELEVEN)
    send(approval=True)
    assert entry(stories) == [edits[-1].text]
    for each in edits:
        stories.undo("ferry", each.id)
    assert entry(stories) == [SANK["text"]]


def test_picking_a_sentence_that_was_reworded_at_approval_publishes_the_sentence(stories, send):
    stories.approve("ferry", send(SANK, approval=True), reword={SANK["text"]: MINE})
    pick = stories.edit("ferry", "pick", day=DAY, text=SANK["text"], replaces=MINE)
    assert set(texts(stories.show("ferry"))) == {SANK["text"]}
    stories.undo("ferry", pick.id)
    assert entry(stories) == [MINE]


def test_a_pick_and_a_rewording_can_each_overrule_the_other_again(stories, send):
    send(SANK)
    for _ in range(2):
        stories.edit("ferry", "reword-line", replaces=SANK["text"], text=MINE)
        assert entry(stories) == [MINE]
        stories.edit("ferry", "pick", day=DAY, text=SANK["text"])
        assert entry(stories) == [SANK["text"]]


@pytest.mark.parametrize("kind", ["line", "entry"])
def test_rejecting_a_line_proposes_the_next_best_for_its_days_entry(stories, send, kind):
    [best] = of_kind(send(SANK, DIVERS, approval=True), "entry")
    as_a_log_line = Proposal("seen earlier", "line", best.date, best.proposed, None)
    stories.reject("ferry", [best if kind == "entry" else as_a_log_line])

    [next_best] = of_kind(stories.pending("ferry"), "entry")
    assert [quote.text for quote in next_best.proposed.sentences] == [DIVERS["text"]]
    [turned_down] = of_kind(stories.pending("ferry", rejected=True), "entry")
    assert turned_down.proposed == best.proposed

    stories.undo("ferry", last(stories, "reject").id)
    assert [each.proposed for each in of_kind(stories.pending("ferry"), "entry")] == [best.proposed]


def test_rejecting_an_entry_leaves_its_approved_log_line_up(stories, send):
    stories.approve("ferry", of_kind(send(SANK, DIVERS, approval=True), "line"))
    while entries := of_kind(stories.pending("ferry"), "entry"):
        assert stories.reject("ferry", entries).done
    assert [each.text for each in stories.day_log("ferry", DAY).developments] == [DIVERS["text"]]


def test_the_log_has_each_switch_of_approval_and_every_line_of_a_bulk_verdict(stories, send):
    waiting = send(*sample_records(), approval=True)
    stories.approve("ferry", waiting, by="night desk")
    stories.configure("ferry", approval=False)
    on, verdict, off = stories.edits("ferry").log
    assert (on.edit.kind, verdict.by, off.edit.kind) == (
        "approval-on",
        "night desk",
        "approval-off",
    )
    lines = [quote.text for each in waiting for quote in each.proposed.lines]
    assert len(verdict.edit.text) > 5_000
    assert [text for text in lines if text not in verdict.edit.text] == []
    with pytest.raises(StorysofarError, match="that can be undone"):
        stories.undo("ferry", on.id)


@pytest.mark.parametrize("seed", range(3))
def test_undoing_any_run_of_decisions_passes_back_through_each_timeline(stories, send, seed):
    rng, shown = random.Random(seed), []
    send(*sample_records()[:25], approval=True)
    for number in range(10):
        before, logged = content(stories.show("ferry")), len(stories.edits("ferry").log)
        waiting = stories.pending("ferry")
        chosen = rng.sample(waiting[:6], 2)
        line = (chosen[0].proposed or chosen[0].live).sentences[0].text
        match rng.choice(["approve", "approve", "reword", "reject", "hide", "write"]):
            case "approve":
                stories.approve("ferry", chosen)
            case "reword" if chosen[0].proposed:
                stories.approve("ferry", chosen, reword={line: f"Our words, number {number}."})
            case "reject":
                stories.reject("ferry", chosen)
            case "hide":
                stories.edit("ferry", "hide", day=chosen[0].date)
            case _:
                stories.edit("ferry", "write", day=chosen[0].date, text=f"Entry {number}.")
        if len(log := stories.edits("ferry").log) > logged:
            shown.append((log[-1].id, before))

    stories.import_story(io.BytesIO(b"".join(stories.export_story("ferry"))), story="moved")
    for id, before in reversed(shown):
        stories.undo("moved", id)
        assert content(stories.show("moved")) == before
