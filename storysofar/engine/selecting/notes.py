"""What an editor should know of an edit in force: why readers do not see it, or should not."""

from datetime import date, datetime

from storysofar.engine.domain.edits import Edit, wording
from storysofar.engine.domain.timeline import Timeline
from storysofar.engine.selecting.draft import Draft
from storysofar.engine.similarity.threads import LIKELY

_DOUBTS = {
    "retracted": "An article behind it has been retracted. Reword it, or undo it.",
    "corrected": "An article behind it has been corrected. Check it, then reword or undo it.",
}


def needs_attention(draft: Draft, edit: Edit) -> str:
    """Why words of the editor's that readers see may be wrong; usually empty."""
    if not (edit.at or (edit.kind != "pick" and draft.edits.is_written(edit))):
        return ""
    if doubts := draft.edits.doubts(edit).values():
        return _DOUBTS[max(doubts)]
    return _disagreement(draft, edit, edit.day) if edit.day else ""


def why_not_shown(draft: Draft, published: Timeline, edit: Edit) -> str:
    """Empty if readers see it where its editor would expect."""
    day = datetime.fromisoformat(edit.at).date() if edit.at else edit.day
    if edit.kind != "hide" and day in draft.edits.hidden:
        return "It is not shown, because its day is hidden."
    if edit.kind == "key-point":
        points = (draft.edits.original(each.text) for each in published.key_points)
        if wording(edit.text) not in map(wording, points):
            return (
                "It is not shown: no standing line of the last 24 hours reads so, or five lead it."
            )
    if edit.day and edit.kind != "hide":
        return _why_not_an_entry(draft, published, edit, edit.day)
    return ""


def _why_not_an_entry(draft: Draft, published: Timeline, edit: Edit, day: date) -> str:
    edits, settings = draft.edits, draft.settings
    if edit.kind == "pick" and not edits.quotes(edit):
        return "It is not shown, because its sentence has been retracted, corrected or banned."
    if edit.sets_entry and not edits.is_written(edit):
        return "It is not shown, because a later edit has replaced it."
    if any(entry.date == day for entry in published.entries):
        return ""
    if any(entry.date == day for entry in published.upcoming):
        return (
            f"It is shown as coming up, because the newest article is of {draft.selected.as_of}. "
            "It joins the timeline when an article of its day, or a later one, arrives."
        )
    if day in draft.entries:
        return "The day's entry waits for approval."
    if not (settings.start or day) <= day <= (settings.end or day):
        return "It is not shown, because its day is outside the story's From and To."
    if not edit.sets_entry and not draft.choices(day):
        return "It is not shown, because no report has a sentence for that day. Write its entry."
    return "It is not shown, because earlier pinned days fill the timeline. Make it longer."


def _disagreement(draft: Draft, edit: Edit, day: date) -> str:
    log = draft.log(day).developments
    speakers = {each.thread: each.text for each in reversed(log) if not each.rerun}
    for text in speakers.values():
        if (
            text not in edit.text
            and draft.judge.pairs.relation(edit.text, text).conflicts >= LIKELY
        ):
            return f"The day's log says otherwise: “{text}”"
    return ""
