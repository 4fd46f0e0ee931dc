"""Warnings for editors about an edit in force: why readers do not see it, or it may be wrong."""

from datetime import date, datetime

from storysofar.engine.domain.edit_types import Bans, Edit
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.similarity.ban_matching import has_any, is_banned
from storysofar.engine.similarity.thread_grouping import LIKELY

_DOWN = {
    "retracted": "its source was retracted",
    "corrected": "the sentence behind it was corrected",
    "banned": "it has a banned sentence, or rests on one",
}
_LINE_GONE = "It has come down with its line, which was retracted, corrected or banned."
_CORRECTED = "An article behind it has been corrected. Check it, then reword or undo it."
_REPLACED = "It is not shown, because a later edit has replaced it."


class EditWarnings:
    def __init__(self, story: EditedStory, published: Timeline) -> None:
        self._story, self._published = story, published

    def note(self, edit: Edit) -> str:
        return self.warning(edit) or self.why_not_shown(edit)

    def warning(self, edit: Edit) -> str:
        """Say why the edit has been withdrawn or may be wrong. The text is usually empty."""
        story = self._story
        if self._is_replaced(edit):
            return ""
        if reason := story.withdrawals.of_edit(edit):
            subject = "Part of it" if edit.kind == "pick" and story.edits.quotes(edit) else "It"
            return f"{subject} has come down, because {_DOWN[reason]}."
        if edit.kind == "reword-line" or (edit.kind == "key-point" and edit.credits):
            return "" if (edit.replaces or edit.text) in self._available else _LINE_GONE
        if not (edit.at or (edit.is_typed and story.edits.is_written(edit))):
            return ""
        if story.withdrawals.of_sources(edit.credits):
            return _CORRECTED
        return self._disagreement(edit, edit.day) if edit.day else ""

    def why_not_shown(self, edit: Edit) -> str:
        """Say why readers do not see the edit where its editor would expect; empty if they do."""
        story = self._story
        day = datetime.fromisoformat(edit.at).date() if edit.at else edit.day
        if edit.kind not in ("hide", "note") and day in story.overrides.hidden:
            return "It is not shown, because its day is hidden."
        if edit.kind == "hide" and day not in story.overrides.hidden:
            return "A later edit has brought the day back, with its log."
        if edit.kind == "reword-line" and self._is_replaced(edit):
            return _REPLACED
        if edit.kind == "reword-line" and edit.replaces not in story.texts_shown:
            return "It is not shown, because no entry or log has its line now."
        if edit.kind == "key-point":
            points = (story.edits.original(each.text) for each in self._published.key_points)
            if wording(edit.text) not in map(wording, points):
                return (
                    "It is not shown: either no standing line of the last 24 hours has those "
                    "words, or five other pinned lines come first."
                )
        pins_its_day = edit.pins_or_hides and edit.kind != "hide"
        return self._why_no_entry(edit, edit.day) if edit.day and pins_its_day else ""

    def _why_no_entry(self, edit: Edit, day: date) -> str:
        story, settings = self._story, self._story.settings
        if edit.sets_entry and not story.edits.is_written(edit):
            is_kept = any(each.text == edit.text for each in story.overrides.entries.get(day, ()))
            return "A later edit of the entry has kept it." if is_kept else _REPLACED
        if any(entry.date == day for entry in self._published.entries):
            return ""
        if any(entry.date == day for entry in self._published.upcoming):
            as_of = story.draft.selected.as_of
            return (
                f"It is shown as coming up, because the newest article is of {as_of}. "
                "It joins the timeline when an article of its day, or a later one, arrives."
            )
        if day in story.proposed_entries:
            return "The day's entry waits for approval."
        if not (settings.start or day) <= day <= (settings.end or day):
            return "It is not shown, because its day is outside the story's From and To."
        if not edit.sets_entry and not story.lines.choices(day):
            return (
                "It is not shown, because no report has a sentence for that day. Write its entry."
            )
        if not edit.sets_entry and all(map(story.vetoes.is_rejected, story.lines.choices(day))):
            return "It is not shown, because every sentence for that day was rejected."
        return "It is not shown, because earlier pinned days fill the timeline. Make it longer."

    def _disagreement(self, edit: Edit, day: date) -> str:
        draft = self._story.draft
        log, relation = draft.log(day).developments, draft.grader.pairs.relation
        newest = {each.thread: each.text for each in reversed(log) if not each.rerun}
        for text in newest.values():
            if text not in edit.text and relation(edit.text, text).conflicts >= LIKELY:
                return f"The day's log says otherwise: “{text}”"
        return ""

    def _is_replaced(self, edit: Edit) -> bool:
        subject = edit.day if edit.sets_entry else edit.replaces
        return self._last_edits.get(subject, edit).id != edit.id

    @lazy_property
    def _last_edits(self) -> dict[date | str | None, Edit]:
        """The last edit to set each day's entry, and the last to settle each line's words."""
        last: dict[date | str | None, Edit] = {}
        for edit in self._story.edits.all:
            if edit.sets_entry:
                last[edit.day] = edit
            if edit.line_worded:
                last[edit.line_worded] = edit
        return last

    @lazy_property
    def _available(self) -> set[str]:
        return {quote.text for quote in self._story.lines}


def ban_note(story: EditedStory, edit: Edit) -> str:
    """Return a warning if the edit is a new ban that would remove no line."""
    if edit.kind not in ("ban-sentence", "ban-source"):
        return ""
    bans, lines = Bans.of([edit]), list(story.lines)
    matches = (
        any(is_banned(quote, bans) for quote in lines)
        or any(bans.bars(outlet) for quote in lines for outlet in quote.also)
        or any(has_any(each.text, bans.sentences) for each in story.edits.all if each.is_typed)
    )
    return "" if matches else "It matches no line that could be shown. It holds for any that comes."
