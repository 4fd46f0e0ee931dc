"""A story's append-only log of editors' decisions, and which of them are in force.

Everything that editors have done is worked out from this log. An undo is one more decision, which
leaves an earlier one out of that work, so whatever was there before it comes back.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

from storysofar.engine.domain.edit_types import Bans, Edit, Kind
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.timeline_types import Entry, Quote, entry_id, without_lines

# The name in the log for decisions that were carried over from an older release.
UPGRADE = "upgrade"

Place = Literal["entry", "line"]

_EDIT_KINDS = frozenset(get_args(Kind))
_BYTES_A_LINE = 1_000


@dataclass(frozen=True, slots=True)
class ApprovedChange:
    """A change to a day's entry, or to one line of its log, which comes as an entry of its own."""

    kind: Place
    day: date
    new: Entry | None = None  # in its articles' words; None leaves the day with no entry
    removes: str = ""  # the `entry_id` of what it takes down, if nothing takes its place
    # The edits through which its editor saw it. It stops counting if one of them is undone.
    depends_on: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class RejectedChange:
    sentences: tuple[str, ...] = ()
    proposal: str = ""  # the id of a proposal that had no new sentence to reject
    place: tuple[Place, date] | None = None  # where the sentences were proposed


@dataclass(frozen=True, slots=True)
class Decision:
    at: str
    by: str
    edit: Edit  # its id and kind and, for an edit, all that it does
    # Those of a verdict, of turning approval on, or of the live entry that an edit replaces.
    approved: tuple[ApprovedChange, ...] = ()
    rejected: tuple[RejectedChange, ...] = ()
    undoes: int | None = None
    part_of: int | None = None  # the approval that this rewording was made with
    void: bool = False  # it has no effect and no undo restores it, as after an erasure

    @property
    def id(self) -> int:
        return self.edit.id

    @property
    def approved_lines(self) -> Iterator[Quote]:
        return (quote for each in self.approved if each.new for quote in each.new.lines)


class ApprovalState:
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
            self.removed_entries.update(filter(None, [change.removes]))
        elif new:
            [quote] = new.sentences
            self.log_lines.setdefault(day, {})[quote.text] = quote
            self._log_texts[entry_id(new)] = quote.text
        else:
            self.log_lines.get(day, {}).pop(self._log_texts.get(change.removes, ""), None)

    def reject(self, change: RejectedChange) -> None:
        self.rejected_sentences.update(change.sentences)
        self.rejected_proposals.update(filter(None, [change.proposal]))
        # They were not live there when they were rejected, so an undo must not put them back.
        match change.place:
            case "entry", day if day in self.entries:
                entry = self.entries.pop(day)
                if rest := without_lines(entry, lambda quote: quote.text in change.sentences):
                    self.entries[day] = rest
            case "line", day:
                for text in change.sentences:
                    self.log_lines.get(day, {}).pop(text, None)


class DecisionLog:
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.decisions = tuple(decisions)
        self.by_id = {each.id: each for each in self.decisions}
        # For each decision that was ever undone, the last undo to take it back or bring it back.
        self._last_undo = {
            self.original(d)[0].id: d for d in self.decisions if d.undoes is not None
        }
        undone = {id for id, undo in self._last_undo.items() if self.original(undo)[1] == "undone"}
        self._undone = undone | {each.id for each in self.decisions if each.part_of in undone}
        self.in_force = tuple(d for d in self.decisions if not (d.void or d.id in self._undone))
        self.edits = tuple(each.edit for each in self.in_force if each.edit.kind in _EDIT_KINDS)
        self.bans = Bans.of(self.edits)

    def extended(self, decisions: Iterable[Decision]) -> "DecisionLog":
        return DecisionLog([*self.decisions, *decisions])

    @lazy_property
    def size(self) -> int:
        """Return the log's rough size in bytes."""
        return _BYTES_A_LINE * sum(1 + len(each.approved) for each in self.decisions)

    @lazy_property
    def standalone_edits(self) -> tuple[Edit, ...]:
        """The edits in force, less the rewordings that were made with an approval."""
        return tuple(edit for edit in self.edits if self.by_id[edit.id].part_of is None)

    @lazy_property
    def verdicts(self) -> ApprovalState:
        verdicts = ApprovalState()
        for each in self.in_force:
            for change in each.approved:
                if self._undone.isdisjoint(change.depends_on):
                    verdicts.approve(change)
            for rejection in each.rejected:
                verdicts.reject(rejection)
        return verdicts

    @lazy_property
    def unapproved(self) -> set[str]:
        """The lines whose every approval has been undone."""
        changes = (change for each in self.in_force for change in each.approved)
        standing = (each.new for each in changes if self._undone.isdisjoint(each.depends_on))
        ever = {quote.text for each in self.decisions for quote in each.approved_lines}
        return ever - {quote.text for entry in standing if entry for quote in entry.lines}

    def as_seen_now(self, change: ApprovedChange) -> ApprovedChange:
        """Return the change, made to depend on any rewording of its lines made with an approval.

        No editor has approved such a line in its article's words, so undoing the rewording must
        not publish those.
        """
        texts = (quote.text for quote in change.new.lines) if change.new else ()
        ids = (self._rewordings[text] for text in texts if text in self._rewordings)
        own = (id for id in ids if self.by_id[id].part_of is not None)
        return replace(change, depends_on=(*change.depends_on, *own))

    def can_undo(self, decision: Decision) -> bool:
        """Whether it can be undone. Switching approval cannot, as that takes an administrator."""
        original, _ = self.original(decision)
        is_switch = original.edit.kind in ("approval-on", "approval-off")
        if is_switch or original.void or original.part_of in self._undone:
            return False
        if decision is original:
            return original.id not in self._undone
        return decision is self._last_undo[original.id]

    def original(self, decision: Decision) -> tuple[Decision, Literal["made", "undone"]]:
        """The decision itself or, for an undo, the one that it takes back or brings back."""
        is_made = True
        while decision.undoes is not None:
            decision, is_made = self.by_id[decision.undoes], not is_made
        return decision, "made" if is_made else "undone"

    @lazy_property
    def _rewordings(self) -> dict[str, int]:
        """Map each reworded line to the id of the last edit that reworded it."""
        return {edit.line_worded: edit.id for edit in self.edits if edit.line_worded}


def renumbered(decision: Decision, ids: dict[int, int]) -> Decision:
    """Return the decision with these ids replaced, both its own and those that it refers to."""
    undoes, part_of = (
        None if each is None else ids.get(each, each)
        for each in (decision.undoes, decision.part_of)
    )
    edit = replace(decision.edit, id=ids.get(decision.id, decision.id))
    approved = tuple(
        replace(each, depends_on=tuple(ids.get(id, id) for id in each.depends_on))
        for each in decision.approved
    )
    return replace(decision, edit=edit, approved=approved, undoes=undoes, part_of=part_of)
