"""What an editor should know of an edit in force: why readers do not see it, or should not."""

from datetime import date, datetime
from functools import cached_property

from storysofar.engine.domain.edits import Edit, bans, wording
from storysofar.engine.domain.timeline import Timeline
from storysofar.engine.editorial.credits import every_line, lines_shown
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.similarity.bans import has_any, is_banned
from storysofar.engine.similarity.threads import LIKELY

_DOWN = {
    "retracted": "its source was retracted",
    "corrected": "the sentence behind it was corrected",
    "banned": "it has a banned sentence, or rests on one",
}
_LINE_GONE = "It has come down with its line, which was retracted, corrected or banned."
_CORRECTED = "An article behind it has been corrected. Check it, then reword or undo it."


class Notes:
    def __init__(self, draft: EngineDraft, published: Timeline) -> None:
        self._draft, self._published = draft, published

    def warning(self, edit: Edit) -> str:
        """Why the editor's work has come down, or may be wrong; usually empty."""
        draft, edits = self._draft, self._draft.edits
        if self._is_replaced(edit):
            return ""
        if cause := edits.why_down(edit):
            is_partly_up = edit.kind == "pick" and edits.quotes(edit)
            return (
                f"{'Part of it' if is_partly_up else 'It'} has come down, because {_DOWN[cause]}."
            )
        if edit.kind == "reword-line" or (edit.kind == "key-point" and edit.credits):
            return "" if (edit.replaces or edit.text) in self._standing else _LINE_GONE
        if not (edit.at or (edit.is_typed and edits.is_written(edit))):
            return ""
        if edits.doubts(edit):
            return _CORRECTED
        return _disagreement(draft, edit, edit.day) if edit.day else ""

    def why_not_shown(self, edit: Edit) -> str:
        """Empty if readers see it where its editor would expect."""
        draft, published = self._draft, self._published
        day = datetime.fromisoformat(edit.at).date() if edit.at else edit.day
        if edit.kind != "hide" and day in draft.edits.hidden:
            return "It is not shown, because its day is hidden."
        if edit.kind == "reword-line" and edit.replaces not in self._shown:
            return "It is not shown, because no entry or log has its line now."
        if edit.kind == "key-point":
            points = (draft.edits.original(each.text) for each in published.key_points)
            if wording(edit.text) not in map(wording, points):
                return (
                    "It is not shown: no standing line of the last 24 hours reads so, "
                    "or five lead it."
                )
        if edit.day and edit.kind != "hide":
            return _why_not_an_entry(draft, published, edit, edit.day)
        return ""

    def _is_replaced(self, edit: Edit) -> bool:
        later = (each for each in self._draft.edits.edits if each.id > edit.id)
        if edit.sets_entry:
            return any(each.sets_entry and each.day == edit.day for each in later)
        return bool(edit.replaces) and any(each.replaces == edit.replaces for each in later)

    @cached_property
    def _standing(self) -> set[str]:
        return {quote.text for quote in every_line(self._draft)}

    @cached_property
    def _shown(self) -> set[str]:
        return lines_shown(self._draft)


def ban_note(draft: EngineDraft, edit: Edit) -> str:
    """For a ban that is about to be made: whether it will take nothing down."""
    if edit.kind not in ("ban-sentence", "ban-source"):
        return ""
    banned, typed = bans((edit,)), (each for each in draft.edits.edits if each.is_typed)
    outlets = {name for quote in every_line(draft) for name in quote.also}
    matches = (
        any(is_banned(quote, banned) for quote in every_line(draft))
        or any(map(banned.bars, outlets))
        or any(has_any(each.text, banned.sentences) for each in typed)
    )
    return "" if matches else "It matches no line that could be shown. It holds for any that comes."


def _why_not_an_entry(draft: EngineDraft, published: Timeline, edit: Edit, day: date) -> str:
    edits, settings = draft.edits, draft.settings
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


def _disagreement(draft: EngineDraft, edit: Edit, day: date) -> str:
    log = draft.log(day).developments
    speakers = {each.thread: each.text for each in reversed(log) if not each.rerun}
    for text in speakers.values():
        if (
            text not in edit.text
            and draft.judge.pairs.relation(edit.text, text).conflicts >= LIKELY
        ):
            return f"The day's log says otherwise: “{text}”"
    return ""
