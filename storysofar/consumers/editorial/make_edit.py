"""Making an edit: checking it against the story as it now stands, and adding it to the log."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta

from storysofar.consumers.editorial.edit_requests import EditRequest, signed
from storysofar.consumers.editorial.erased_sentence_guard import check_not_erased
from storysofar.consumers.editorial.post_times import time_of_post
from storysofar.consumers.editorial.record_decisions import record
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.story_management import last_revision
from storysofar.engine.domain.decision_log import ApprovedChange, Decision
from storysofar.engine.domain.edit_types import Credit, Edit, EditHistory
from storysofar.engine.domain.errors import Conflict, NotFound
from storysofar.engine.domain.incoming_records import fingerprint, iso
from storysofar.engine.domain.timeline_types import Entry, recast
from storysofar.engine.editorial import edit_sources
from storysofar.engine.editorial.approve_or_reject import engines_entry
from storysofar.engine.editorial.edit_history import history_of
from storysofar.engine.editorial.edit_warnings import EditWarnings, ban_note
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.state.store_protocol import Store, StoryHead

# An identical post within this time is taken for a duplicate request.
TWICE = timedelta(seconds=10)
_SAME_IN_A_TWIN = "kind", "day", "text", "words"


def make_edit(store: Store, publisher: Publisher, story: str, asked: EditRequest, by: str) -> Edit:
    """Check and record an edit. If the same edit is already in force, return that instead."""
    checked = asked.checked()
    while True:
        with publisher.edited(story) as (head, edited):
            check_not_erased(store, story, edited, [checked.text])
            request = _EditResolver(store, head, edited, asked)
            edit = request.resolved(checked)
            if twin := request.twin_of(edit):
                return twin
            numbered = enumerate(request.credited(edit), start=head.generation)
            edits = [replace(each, id=id) for id, each in numbered]
            decisions = [Decision(*signed(by), each, request.entry_under(each)) for each in edits]
            note = ban_note(edited, edit)
        if record(store, head, edited.log, decisions):
            return replace(edits[-1], note=note)


def with_note(store: Store, publisher: Publisher, story: str, edit: Edit) -> Edit:
    """Return the edit with any warning for its editor, given the story as now published."""
    with publisher.edited(story) as (head, edited):
        held = next((each for each in edited.log.edits if each.id == edit.id), None)
        if edit.note or not held:
            return edit
        return replace(held, note=EditWarnings(edited, last_revision(store, head)).note(held))


def edit_history(
    store: Store, publisher: Publisher, story: str, last: int | None = None
) -> EditHistory:
    with publisher.edited(story) as (head, edited):
        return history_of(edited, last_revision(store, head), last)


class _EditResolver:
    """Turns one request into edits, using one snapshot of the story."""

    def __init__(
        self, store: Store, head: StoryHead, story: EditedStory, asked: EditRequest
    ) -> None:
        self._store, self._name, self._story, self._asked = store, head.story, story, asked
        self._published = last_revision(store, head)

    def resolved(self, edit: Edit) -> Edit:
        """Return the edit with a post's time filled in, and any line in its article's words."""
        story, asked = self._story, self._asked
        if edit.kind == "post":
            return replace(edit, at=time_of_post(asked.at, story.settings, self._published))
        if edit.kind in ("ban-sentence", "key-point") and (line := story.lines.find(edit.text)):
            pins_a_report = edit.kind == "key-point" and not line.edited
            return replace(edit, text=line.text, credits=(recast(line, Credit),) * pins_a_report)
        if edit.kind == "note":
            return replace(
                edit, text=edit_sources.line_with_note(story, edit.text, edit.words).text
            )
        if edit.kind == "pick" and edit.day:
            line = edit_sources.chosen_line(story, edit.text, asked.article_id, edit.day)
            return replace(edit, text=line.text)
        return edit

    def twin_of(self, edit: Edit) -> Edit | None:
        """Return an identical edit in force, unless it is overruled or its sources changed."""
        story, asked = self._story, self._asked
        line = edit.text if edit.kind == "pick" else story.edits.original(edit.replaces)

        def is_rival(other: Edit) -> bool:
            if "note" in (edit.kind, other.kind):
                return (other.kind, other.text) == (edit.kind, edit.text)
            if line and other.line_worded == line:
                return True
            if edit.day:
                return other.day == edit.day and other.pins_or_hides == edit.pins_or_hides
            return not line and (other.kind, other.text) == (edit.kind, edit.text)

        last = next(filter(is_rival, reversed(story.edits.all)), None)
        if not last or any(getattr(last, each) != getattr(edit, each) for each in _SAME_IN_A_TWIN):
            return None
        if story.withdrawals.of_sources(last.credits) or self._lost_entry(edit):
            return None
        if last.at and edit.at:
            apart = abs(datetime.fromisoformat(edit.at) - datetime.fromisoformat(last.at))
            if apart > (timedelta() if asked.at else TWICE):
                return None
        credited = [each.article_id for each in last.credits]
        if asked.article_id:
            return last if asked.article_id in credited else None
        return None if credited and edit.kind in ("write", "post") else last

    def credited(self, edit: Edit) -> list[Edit]:
        """Return the edit with its sources, preceded by any edit that it depends on.

        Raises `Conflict` if the story is no longer as its editor saw it.
        """
        if edit.kind == "reword-line":
            return self._line_rewording(edit)
        sources = list(edit.credits)
        if edit.sets_entry and edit.day:
            sources = self._entry_sources(edit, edit.day)
        if self._asked.article_id and edit.is_typed:
            sources = [Credit("", self._asked.article_id, None, None, "")]
        return [self._with_credits(edit, sources)]

    def entry_under(self, edit: Edit) -> tuple[ApprovedChange, ...]:
        """The live entry that the edit replaces, which must come back if the edit is undone.

        With approval off, no verdict holds it, and approval may be turned on before the undo.
        """
        if self._story.settings.approval or not (edit.sets_entry and edit.day):
            return ()
        return (engines_entry(self._story, self._published, edit.day),)

    def _entry_sources(self, edit: Edit, day: date) -> list[Credit]:
        story, asked, sources = self._story, self._asked, []
        shown = edit_sources.entries_shown(story, self._published, day)
        if asked.seen and not asked.force:
            edit_sources.check_unchanged(story, edit, asked.seen, shown)
        seen = asked.seen or next(iter(shown), Entry(day, ()))
        if edit.kind == "pick":
            chosen = edit_sources.chosen_line(story, edit.text, asked.article_id, day)
            entry = edit_sources.with_pick(story, seen, chosen, edit.replaces)
            sources = edit_sources.pick_credits(story, entry, chosen.text)
        elif edit.kind == "reword" and not asked.article_id:
            if not seen.sentences:
                raise NotFound(
                    f"{self._name!r} has no entry for {day} to reword; write one instead"
                )
            sources = edit_sources.rewording_credits(story, seen, edit.text)
        return edit_sources.without_withdrawn(story, edit, sources, force=asked.force)

    def _line_rewording(self, edit: Edit) -> list[Edit]:
        """Return the edits that reword a line. If it left its entry, `force` picks that first."""
        story, force = self._story, self._asked.force
        if (entry := self._lost_entry(edit)) and not force:
            now = edit_sources.entries_shown(story, story.draft.timeline(), entry.date)
            text = edit_sources.text_of(now[-1]) if now else ""
            raise Conflict(f"the entry for {entry.date} does not have that line now", text)
        line = edit_sources.line_to_reword(story, edit.replaces, force=force)
        rewording = replace(edit, replaces=line.text)
        if not entry:
            return [rewording]
        pick = Edit(0, "pick", entry.date, line.text)
        sources = edit_sources.pick_credits(story, entry, line.text)
        sources = edit_sources.without_withdrawn(story, pick, sources, force=True)
        return [self._with_credits(pick, sources), rewording]

    def _lost_entry(self, edit: Edit) -> Entry | None:
        line = self._story.lines.find(edit.replaces) if edit.kind == "reword-line" else None
        return edit_sources.lost_entry(self._story, line, self._asked.seen) if line else None

    def _with_credits(self, edit: Edit, sources: Iterable[Credit]) -> Edit:
        return replace(edit, credits=tuple(map(self._with_version, sources)), replaces="")

    def _with_version(self, credit: Credit) -> Credit:
        """Return the credit with its article's version, if the article still matches it."""
        article = self._store.articles(self._name, [credit.article_id])[0].versions.current
        if article is None and not credit.published:
            raise NotFound(f"{self._name!r} has no article {credit.article_id!r} to credit")
        has_changed = credit.text and self._story.withdrawals.of_sources([credit])
        if article is None or credit.version or has_changed:
            return credit
        if not credit.text:
            credit = Credit("", article.id, article.source, article.url, iso(article.published))
        return replace(credit, version=fingerprint(article))
