"""The log of decisions as editors are shown it, with the edits that need their attention."""

from collections.abc import Iterator
from dataclasses import replace

from storysofar.engine.domain.decision_log import Decision, DecisionLog
from storysofar.engine.domain.edit_types import EditHistory, HistoryEntry
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.editorial.edit_warnings import EditWarnings
from storysofar.engine.editorial.edited_story import EditedStory


def history_of(story: EditedStory, published: Timeline, last: int | None = None) -> EditHistory:
    """Return the story's edit history, with the whole log or only its `last` decisions."""
    log, notes = story.log, EditWarnings(story, published)
    warnings = {edit.id: warning for edit in log.edits if (warning := notes.warning(edit))}
    # A rewording that was made with an approval is listed only when it needs attention.
    listed = {*warnings, *(edit.id for edit in log.standalone_edits)}
    edits = [edit for edit in log.edits if edit.id in listed]
    typed = (edit for edit in edits if edit.is_typed)
    return EditHistory(
        in_force=tuple(
            replace(e, note=warnings.get(e.id) or notes.why_not_shown(e)) for e in edits
        ),
        flagged=tuple(edit.id for edit in typed if story.withdrawals.of_edit(edit) == "retracted"),
        log=tuple(history_entry(log, each) for each in log.decisions[-(last or 0) :]),
        attention=tuple(warnings),
    )


def history_entry(log: DecisionLog, decision: Decision) -> HistoryEntry:
    """Return a decision as it is listed. A verdict's text has every line that it decided."""
    original, action = log.original(decision)
    edit = original.edit
    if edit.kind in ("approve", "reject") and not edit.text:
        edit = replace(edit, text=" | ".join(dict.fromkeys(_lines_decided(original))))
    return HistoryEntry(decision.at, decision.by, action, edit, decision.id, log.can_undo(decision))


def _lines_decided(verdict: Decision) -> Iterator[str]:
    for change in verdict.approved:
        if change.new:
            yield from (quote.text for quote in change.new.lines)
        elif change.removes:
            what = "the entry" if change.kind == "entry" else "a line"
            yield f"(taking down {what} of {change.day:%d %b %Y})"
    prefix = "(rejected) " if verdict.edit.kind == "approve" else ""
    for rejection in verdict.rejected:
        yield from (prefix + text for text in rejection.sentences)
        if rejection.proposal:
            yield "(keeping what is live)"
