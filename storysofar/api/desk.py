"""The editors' part of `Stories`: edits and approvals."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from storysofar.consumers.stories.settings import existing
from storysofar.engine.domain.approvals import Proposal, VerdictResult
from storysofar.engine.domain.edits import Edit, EditHistory, Kind
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import parse_day, required_day
from storysofar.engine.domain.timeline import Entry, Quote
from storysofar.state.store import Store

if TYPE_CHECKING:
    from storysofar.consumers.steps.publish import Publisher
    from storysofar.engine.domain.model_protocols import Models


class Desk:
    def __init__(self, store: Store, *, processes: int | None = 1) -> None:
        self._store, self._processes = store, processes
        self._open = ExitStack()
        self._open.callback(store.close)

    def edit(
        self,
        story: str,
        kind: Kind,
        *,
        day: date | str | None = None,
        text: str = "",
        article_id: str | None = None,
        at: datetime | str | None = None,
        pin: bool = False,
        replaces: str = "",
        seen: Entry | None = None,
        force: bool = False,
        by: str = "",
    ) -> Edit:
        """Make an edit of any kind, and publish. `at` and `pin` are for a post.

        `replaces` is the line that is reworded, or that a pick takes the place of. `seen` is the
        entry that the editor worked from, whose sources are credited. If either has since been
        changed, it raises `Conflict` unless `force` is given.
        """
        from storysofar.consumers.editorial.editing import EditRequest, make_edit, with_note

        if (at or pin) and kind != "post":
            raise InvalidSetting(f"only a post takes a time or a pin, and this is {kind!r}")
        where = self._of(story)
        edit = make_edit(
            *where, EditRequest(kind, day, text, article_id, at, replaces, seen, force), by
        )
        if pin:
            make_edit(*where, EditRequest("key-point", text=text), by)
        self._publisher.publish(story)
        return with_note(*where, edit)

    def undo(self, story: str, edit_id: int, *, by: str = "") -> Edit:
        """Take back an edit, and publish."""
        from storysofar.consumers.editorial.editing import undo_edit

        edit = undo_edit(*self._of(story), edit_id, by)
        self._publisher.publish(story)
        return edit

    def edits(self, story: str) -> EditHistory:
        """The edits in force, those that need an editor's attention, and the whole log."""
        from storysofar.consumers.editorial.editing import edit_history

        return edit_history(*self._of(story))

    def choices(self, story: str, day: date | str) -> list[Quote]:
        """The sentences that may be picked for a day's entry, best first."""
        existing(self._store, story)
        with self._publisher.draft(story) as (_, draft):
            return draft.choices(required_day(day))

    def thread(self, story: str, text: str) -> list[Quote]:
        """The other reports on the same question as a line, newest first. Its ban spares them."""
        from storysofar.consumers.editorial.validation import clean_text
        from storysofar.engine.editorial.related_reports import rest_of_thread

        existing(self._store, story)
        with self._publisher.draft(story) as (_, draft):
            return rest_of_thread(draft, clean_text(text))

    def pending(
        self, story: str, day: date | str | None = None, *, rejected: bool = False
    ) -> list[Proposal]:
        """What waits for approval, on one day or all; or what would, had it not been rejected."""
        from storysofar.consumers.editorial.approving import proposals

        wanted, found = parse_day(day), proposals(*self._of(story))
        return [p for p in found if p.rejected == rejected and wanted in (None, p.date)]

    def approve(
        self,
        story: str,
        proposals: Iterable[Proposal],
        *,
        reword: Mapping[str, str] | None = None,
        force: bool = False,
        by: str = "",
    ) -> VerdictResult:
        """Publish these proposals as they are given, even if the engine has since moved on.

        `reword` maps the text of a line to the editor's words for it; empty words reject that line.
        With `force`, they replace any that another editor has given it meanwhile.
        """
        from storysofar.consumers.editorial.approving import decide

        decided = decide(
            *self._of(story), "approve", list(proposals), reword or {}, by, force=force
        )
        self._publisher.publish(story)
        return decided

    def reject(self, story: str, proposals: Iterable[Proposal], *, by: str = "") -> VerdictResult:
        """Keep these proposals, and their new sentences, from being made again."""
        from storysofar.consumers.editorial.approving import decide

        decided = decide(*self._of(story), "reject", list(proposals), {}, by)
        self._publisher.publish(story)
        return decided

    def _of(self, story: str) -> tuple[Store, "Publisher", str]:
        existing(self._store, story)
        return self._store, self._publisher, story

    @cached_property
    def _publisher(self) -> "Publisher":
        from storysofar.consumers.steps.publish import Publisher

        return Publisher(self._store, self._models)

    @cached_property
    def _models(self) -> "Models":
        from storysofar.api.model_loading import models_on

        return self._open.enter_context(models_on(self._processes))
