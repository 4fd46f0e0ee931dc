"""What was rejected, hidden, banned or withdrawn stays down, and no editor's work is lost."""

import io

import pytest

from storysofar import Conflict
from tests.newsroom import article, texts

DAY, NEXT_DAY = "2024-03-26", "2024-03-27"
SANK = article("a", f"{DAY}T08:00", "A ferry sank off Port Ellery, killing four people.")
ELEVEN = article("b", f"{DAY}T12:00", "The Port Ellery ferry's death toll rose to eleven.")
RUMOUR = article("r", f"{NEXT_DAY}T09:00", "Saboteurs were blamed for the Ellery ferry disaster.")
MINE = "Four died when the Ellery ferry went down."


@pytest.fixture
def public(stories):
    """Sends the records, and gives every line that a reader can then get."""

    def after(*records):
        stories.ingest("ferry", records)
        logs = stories.publish("ferry") and (stories.day_log("ferry", d) for d in (DAY, NEXT_DAY))
        views = stories.show("ferry"), stories.show("ferry", dates=50, sentences=10)
        logged = {each.text for log in logs for each in log.developments}
        return logged.union(*map(texts, views))

    return after


def test_a_rejected_line_and_its_copies_stay_down_when_approval_is_turned_off(stories, public):
    stories.configure("ferry", approval=True)
    public(SANK, RUMOUR)
    stories.reject("ferry", stories.pending("ferry", NEXT_DAY))
    stories.configure("ferry", approval=False)
    assert public() == public(RUMOUR | {"id": "copy", "source": "Echo"}) == {SANK["text"]}

    stories.configure("ferry", approval=True)
    stories.approve("ferry", stories.pending("ferry", rejected=True))
    stories.configure("ferry", approval=False)
    assert RUMOUR["text"] in public()


@pytest.mark.parametrize("way", ["sent", "routed", "imported"])
def test_a_deleted_story_comes_back_under_approval(stories, public, way):
    public(SANK)
    file = io.BytesIO(b"".join(stories.export_story("ferry")))
    stories.configure("ferry", approval=True)
    stories.delete("ferry")
    if way == "routed":
        stories.route([RUMOUR | {"story": "ferry"}])
    elif way == "imported":
        stories.import_story(file)
    assert RUMOUR["text"] not in public(RUMOUR)
    assert stories.pending("ferry")

    stories.configure("ferry", approval=False)
    stories.delete("ferry")
    assert public(RUMOUR) == {RUMOUR["text"]}


def test_an_approval_of_what_another_editor_has_since_taken_down_is_skipped(stories, public):
    stories.configure("ferry", approval=True)
    public(SANK, RUMOUR)
    stories.approve("ferry", seen := stories.pending("ferry"))
    stories.configure("ferry", dates=1)
    stories.approve("ferry", stories.pending("ferry"))
    assert stories.approve("ferry", seen).done == ()
    assert len(stories.show("ferry").entries) == 1


def test_a_lines_new_words_are_not_lost_when_its_entry_has_changed(stories, public):
    stories.configure("ferry", sentences=1)
    public(SANK)
    seen, edit = stories.show("ferry").entries[0], {"replaces": SANK["text"], "text": MINE}
    public(ELEVEN)
    with pytest.raises(Conflict) as conflict:
        stories.edit("ferry", "reword-line", **edit, seen=seen)
    assert (conflict.value.current, stories.edits("ferry").log) == (ELEVEN["text"], ())
    stories.edit("ferry", "reword-line", **edit, seen=seen, force=True)
    [quote] = stories.show("ferry").entries[0].sentences
    assert (quote.text, quote.article_id) == (MINE, "a")


WORK = {
    "reword": {"day": DAY, "text": MINE},
    "write": {"day": DAY, "text": MINE, "article_id": "a"},
    "post": {"at": f"{DAY}T10:00", "text": MINE, "article_id": "a"},
    "reword-line": {"replaces": SANK["text"], "text": MINE},
}


@pytest.mark.parametrize("kind", WORK)
@pytest.mark.parametrize("approval", [False, True])
def test_work_comes_down_with_its_source_and_is_kept_with_a_notice(stories, public, kind, approval):
    public(SANK)
    stories.configure("ferry", approval=approval)
    edit = stories.edit("ferry", kind, **WORK[kind])
    assert MINE in public()
    assert public({"id": "a", "status": "retracted"}) == set()
    history = stories.edits("ferry")
    [kept] = history.in_force
    assert (kept.text, "come down" in kept.note, history.attention) == (MINE, True, (edit.id,))


def test_words_given_with_an_approval_are_kept_until_they_are_discarded(stories, public):
    stories.configure("ferry", approval=True)
    public(SANK)
    stories.approve("ferry", stories.pending("ferry"), reword={SANK["text"]: MINE})
    assert public({"id": "a", "status": "retracted"}) == set()
    [kept] = stories.edits("ferry").in_force
    assert (kept.text, "come down" in kept.note) == (MINE, True)
    stories.undo("ferry", kept.id)
    assert stories.edits("ferry").in_force == ()


@pytest.mark.parametrize("approval", [False, True])
def test_a_hidden_days_line_is_down_on_the_day_that_it_was_reported_too(stories, public, approval):
    late = article("late", f"{NEXT_DAY}T18:00", "Police arrested the ferry's captain on Tuesday.")
    assert late["text"] in public(late, RUMOUR)
    stories.configure("ferry", approval=approval)
    hide = stories.edit("ferry", "hide", day=DAY)
    assert public() == {RUMOUR["text"]}
    stories.undo("ferry", hide.id)
    assert late["text"] in public()


@pytest.mark.parametrize("post", [MINE, f"The harbour is shut. {MINE}"])
def test_a_ban_reaches_an_editors_post(stories, public, post):
    public(RUMOUR)
    stories.edit("ferry", "post", text=post, at=f"{NEXT_DAY}T10:00", pin=True)
    assert stories.edit("ferry", "ban-sentence", text=MINE).note == ""
    assert public() == {RUMOUR["text"]}
    assert "banned sentence" in stories.edits("ferry").in_force[0].note


@pytest.mark.parametrize("kind", ["ban-sentence", "ban-source"])
def test_a_ban_that_matches_nothing_says_so(stories, public, kind):
    public(SANK)
    assert "matches no line" in stories.edit("ferry", kind, text="Nothing of the sort").note


def test_forcing_one_lines_words_publishes_no_other_line_of_its_old_entry(stories, public):
    stories.configure("ferry", approval=True, sentences=2)
    public(SANK, RUMOUR | {"published": f"{DAY}T09:00"})
    [seen] = stories.show("ferry", proposed=True).entries
    assert len(seen.sentences) == 2
    stories.configure("ferry", sentences=1)
    public(ELEVEN)
    stories.edit("ferry", "reword-line", replaces=SANK["text"], text=MINE, seen=seen, force=True)
    assert public() == {MINE}
