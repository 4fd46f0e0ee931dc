"""A story's append-only log of editors' decisions, and which of them are in force.

Everything that editors have done is worked out from this log. An undo is one more decision, which
leaves an earlier one out of that work, so whatever was there before it comes back.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

from storysofar.engine.domain.edits import Bans, Edit, Kind
from storysofar.engine.domain.lazy import lazy_property
from storysofar.engine.domain.timeline import Entry, Quote, entry_id

# The name in the log for decisions that were carried over from an older release.
UPGRADE = "upgrade"

_EDIT_KINDS = frozenset(get_args(Kind))
_BYTES_A_LINE = 1_000


@dataclass(frozen=True, slots=True)
class ApprovedChange:
    """A change to a day's entry, or to one line of its log, which comes as an entry of its own."""

    kind: Literal["entry", "line"]
    day: date
    new: Entry | None = None  # in its articles' words
    removes: str = ""  # the `entry_id` of what it takes down, if nothing takes its place


@dataclass(frozen=True, slots=True)
class RejectedChange:
    sentences: tuple[str, ...] = ()
    proposal: str = ""  # the id of a proposal that had no new sentence to reject


@dataclass(frozen=True, slots=True)
class Decision:
    at: str
    by: str
    edit: Edit  # its id and kind and, for an edit, all that it does
    approved: tuple[ApprovedChange, ...] = ()
    rejected: tuple[RejectedChange, ...] = ()
    undoes: int | None = None
    part_of: int | None = None  # the approval that this rewording was made with
    erased: bool = False  # it rested on an erased article, so it has lost its words and its effect

    @property
    def id(self) -> int:
        return self.edit.id

    @property
    def approved_lines(self) -> Iterator[Quote]:
        return (quote for each in self.approved if each.new for quote in each.new.lines)


class Verdicts:
    """What is approved and what is rejected, once some decisions have been applied in order."""

    def __init__(self) -> None:
        self.entries: dict[date, Entry] = {}
        self.log_lines: dict[date, dict[str, Quote]] = {}  # each day's, by their text
        self.removed_entries: set[str] = set()  # by `entry_id`
        self.rejected_sentences: set[str] = set()
        self.rejected_proposals: set[str] = set()
        self._log_texts: dict[str, str] = {}  # by `entry_id`

    def approve(self, change: ApprovedChange) -> None:
        day, new = change.day, change.new
        self.rejected_sentences -= {quote.text for quote in new.lines} if new else set()
        if change.kind == "entry" and new:
            self.entries[day] = new
        elif change.kind == "entry":
            self.entries.pop(day, None)
            self.removed_entries.add(change.removes)
        elif new:
            [quote] = new.sentences
            self.log_lines.setdefault(day, {})[quote.text] = quote
            self._log_texts[entry_id(new)] = quote.text
        else:
            self.log_lines.get(day, {}).pop(self._log_texts.get(change.removes, ""), None)

    def reject(self, change: RejectedChange) -> None:
        self.rejected_sentences.update(change.sentences)
        self.rejected_proposals.add(change.proposal)


class DecisionLog:
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.decisions = tuple(decisions)
        self._undone: set[int | None] = set()
        for each in reversed(self.decisions):  # Newest first, since an undo may itself be undone.
            if each.undoes is not None and each.id not in self._undone:
                self._undone.add(each.undoes)
        self.in_force = tuple(filter(self._is_in_force, self.decisions))
        self.edits = tuple(each.edit for each in self.in_force if each.edit.kind in _EDIT_KINDS)
        self.bans = Bans.of(self.edits)

    def extended(self, decisions: Iterable[Decision]) -> "DecisionLog":
        return DecisionLog([*self.decisions, *decisions])

    @lazy_property
    def size(self) -> int:
        """Roughly, in bytes."""
        return _BYTES_A_LINE * sum(1 + len(each.approved) for each in self.decisions)

    @lazy_property
    def by_id(self) -> dict[int, Decision]:
        return {each.id: each for each in self.decisions}

    @lazy_property
    def standalone_edits(self) -> tuple[Edit, ...]:
        """The edits in force, less the rewordings that were made with an approval."""
        return tuple(edit for edit in self.edits if self.by_id[edit.id].part_of is None)

    @lazy_property
    def verdicts(self) -> Verdicts:
        # No editor approved the article's words for a line that they reworded as they approved it.
        # So undoing that rewording takes back the approval of its entry or log line too.
        unapproved = defaultdict(set)
        for each in self.decisions:
            if each.part_of is not None and each.id in self._undone:
                unapproved[each.part_of].add(each.edit.replaces)
        verdicts = Verdicts()
        for each in self.in_force:
            for change in each.approved:
                lines = change.new.lines if change.new else ()
                if unapproved[each.id].isdisjoint(quote.text for quote in lines):
                    verdicts.approve(change)
            for rejection in each.rejected:
                verdicts.reject(rejection)
        return verdicts

    def can_undo(self, decision: Decision) -> bool:
        """Approval is turned on and off by its setting, which takes an administrator."""
        original, _ = self.original(decision)
        is_undoable = original.edit.kind in _EDIT_KINDS
        if original.edit.kind in ("approve", "reject"):  # One from an older release has only text.
            is_undoable = bool(original.approved or original.rejected)
        return is_undoable and self._is_in_force(decision) and not original.erased

    def original(self, decision: Decision) -> tuple[Decision, Literal["made", "undone"]]:
        """The decision itself or, for an undo, the one that it takes back or brings back."""
        is_made = True
        while decision.undoes is not None:
            decision, is_made = self.by_id[decision.undoes], not is_made
        return decision, "made" if is_made else "undone"

    def _is_in_force(self, decision: Decision) -> bool:
        return not decision.erased and self._undone.isdisjoint((decision.id, decision.part_of))


def renumbered(decision: Decision, ids: dict[int, int]) -> Decision:
    """With any of these ids replaced, its own and those that it refers to."""
    undoes, part_of = (
        None if each is None else ids.get(each, each)
        for each in (decision.undoes, decision.part_of)
    )
    edit = replace(decision.edit, id=ids.get(decision.id, decision.id))
    return replace(decision, edit=edit, undoes=undoes, part_of=part_of)
