"""Working out the combined effect of the edits in force. Where two conflict, the later wins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime

from storysofar.engine.domain.edit_types import Credit, Edit
from storysofar.engine.domain.editor_overrides import EditorOverrides
from storysofar.engine.domain.text_normalising import without_invisibles, wording
from storysofar.engine.domain.timeline_types import Quote, line_id, recast
from storysofar.engine.editorial.withdrawal_checks import WithdrawalChecker

_NO_SOURCE = Credit("", "", None, None, "")


class EditEffects:
    def __init__(self, edits: Sequence[Edit], withdrawals: WithdrawalChecker) -> None:
        self.all, self._withdrawals = edits, withdrawals
        withdrawals.of_sources(credit for edit in edits for credit in edit.credits)  # Prefetch.
        day_edits = self._day_edits()
        last_on_day = {edit.day: edit for edit in day_edits if edit.day}
        hidden = frozenset(day for day, edit in last_on_day.items() if edit.kind == "hide")
        # The edit that sets each day's entry.
        self.written = {
            edit.day: edit
            for edit in day_edits
            if edit.day and edit.sets_entry and edit.day not in hidden
        }
        pins = [edit for edit in edits if edit.kind == "key-point"]
        self.pinned_lines = {line_id(credit) for edit in pins for credit in edit.credits}
        self.overrides = EditorOverrides(
            hidden=hidden,
            pinned=frozenset(last_on_day) - hidden,
            entries={day: self.quotes(edit) for day, edit in self.written.items()},
            posts=self._posts(),
            key_points=frozenset(wording(edit.text) for edit in pins),
            rewordings=self._rewordings(),
            notes=self._notes(),
        )

    def is_written(self, edit: Edit) -> bool:
        """Whether the edit is the one that sets its day's entry."""
        return edit.day is not None and self.written.get(edit.day) is edit

    def quotes(self, edit: Edit) -> tuple[Quote, ...]:
        """Return the quotes that the edit puts in an entry or a log, less any withdrawn."""
        withdrawals = self._withdrawals
        if edit.kind == "pick":
            gone = withdrawals.of_quotes(edit.credits)
            return tuple(recast(each, Quote, also=()) for each in edit.credits if each not in gone)
        if withdrawals.of_edit(edit):
            return ()
        allowed = [each for each in edit.credits if not withdrawals.bans.bars(each.source)]
        credit = next(iter(allowed), _NO_SOURCE)
        also = tuple(
            dict.fromkeys(c.source for c in allowed if c.source and c.source != credit.source)
        )
        if edit.at:
            credit = replace(credit, published=edit.at, updated=None)
        quote = recast(credit, Quote, text=edit.text, edited=True, also=also, dates=())
        return (replace(quote, source_corrected=bool(withdrawals.of_sources(edit.credits))),)

    def original(self, words: str) -> str:
        """Return the article's sentence behind these words: the same words, unless reworded."""
        return next(self.originals(words), words)

    def originals(self, words: str) -> Iterator[str]:
        """Yield the sentences that editors reworded to these words, the latest first."""
        for edit in reversed(self.all):
            for text in filter(None, (edit.replaces, *(each.text for each in edit.credits))):
                given = edit.text if edit.replaces else self.overrides.rewordings.get(text, "")
                if given and without_invisibles(given) == without_invisibles(words):
                    yield text

    def _day_edits(self) -> list[Edit]:
        """Return the edits that pin or hide a day, less withdrawn entries and those before them.

        So when an editor's entry is withdrawn, the engine's is shown, not an earlier editor's.
        """
        edits = [edit for edit in self.all if edit.pins_or_hides]
        fallen = {e.day: n for n, e in enumerate(edits) if e.sets_entry and not self.quotes(e)}
        return [e for n, e in enumerate(edits) if not e.sets_entry or n > fallen.get(e.day, -1)]

    def _posts(self) -> dict[date, list[Quote]]:
        posts: dict[date, list[Quote]] = {}
        for edit in self.all:
            if edit.at and (quotes := self.quotes(edit)):
                posts.setdefault(datetime.fromisoformat(edit.at).date(), []).extend(quotes)
        return posts

    def _notes(self) -> dict[str, dict[str, date | None]]:
        notes: dict[str, dict[str, date | None]] = {}
        for edit in (each for each in self.all if each.kind == "note"):
            earlier = notes.get(edit.text, {}) if edit.words else {}
            notes[edit.text] = earlier | {edit.words: edit.day}
        return notes

    def _rewordings(self) -> dict[str, str]:
        words: dict[str, str] = {}
        for edit in self.all:
            if edit.kind == "reword-line" and not self._withdrawals.of_edit(edit):
                words[edit.replaces] = edit.text
            elif edit.kind == "reword" and self.is_written(edit):
                words |= _one_changed_sentence(edit)
            elif edit.kind == "pick":  # Its editor chose the article's own words.
                words.pop(edit.text, None)
        return words


def _one_changed_sentence(edit: Edit) -> dict[str, str]:
    """Map the one sentence that a rewording changed to its new words, for the day's log.

    Empty if several sentences were changed, since there is no telling which words replace which.
    """
    words, changed = edit.text, []
    for text in filter(None, (credit.text for credit in edit.credits)):
        if text in words:
            words = words.replace(text, "")
        else:
            changed.append(text)
    words = " ".join(words.split())
    return {changed[0]: words} if len(changed) == 1 and wording(words) else {}
