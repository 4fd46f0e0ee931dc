"""The kinds of decision that editors make, and the history of them that users are shown.

To add a kind of edit, start at `Kind` and follow `docs/contributors/changing.md`.
"""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from storysofar.engine.domain.timeline_types import Quote

Kind = Literal[
    "pin",
    "hide",
    "write",
    "reword",
    "pick",
    "reword-line",
    "ban-sentence",
    "ban-source",
    "post",
    "key-point",
    "note",
]
# The other decisions in a story's log, which `Stories.edit` does not make.
OtherKind = Literal["approve", "reject", "approval-on", "approval-off", "undo"]


@dataclass(frozen=True, slots=True)
class Credit(Quote):
    """A source of an edit: the sentence that its editor saw or, with no text, a whole article."""

    version: str = ""  # the article's version when the edit was made


@dataclass(frozen=True, slots=True)
class Edit:
    id: int
    kind: Kind | OtherKind
    day: dt.date | None = None
    text: str = ""  # the editor's words, or the sentence or source that is banned or pinned
    credits: tuple[Credit, ...] = ()  # the sources that the editor wrote from
    at: str | None = None  # a post's time
    replaces: str = ""  # the sentence that is reworded, as its article has it
    # What its editor should know, such as why readers do not see it. It is never stored.
    note: str = field(default="", compare=False)
    words: str = ""  # for a date note, the line's words for a day, such as "Tuesday"; empty for all

    @property
    def sets_entry(self) -> bool:
        return self.kind in ("write", "reword", "pick")

    @property
    def pins_or_hides(self) -> bool:
        """Whether it decides if its day is in the timeline. Setting a day's entry pins the day."""
        return self.kind in ("pin", "hide") or self.sets_entry

    @property
    def line_worded(self) -> str:
        """The line whose words it decides, if any. A pick chooses the article's own words."""
        return self.text if self.kind == "pick" else self.replaces

    @property
    def is_typed(self) -> bool:
        """Whether its text is an entry or a post in the editor's own words."""
        return self.kind in ("write", "reword", "post")


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    """One decision, as `storysofar edit log` lists it."""

    at: str
    by: str
    action: Literal["made", "undone"]
    edit: Edit
    id: int  # the number that undoes this decision, which for an undo is not its edit's
    can_undo: bool


@dataclass(frozen=True, slots=True)
class EditHistory:
    in_force: tuple[Edit, ...]
    flagged: tuple[int, ...]  # the ids of the edits whose source article is retracted
    log: tuple[HistoryEntry, ...]
    # The ids of edits that are withdrawn or may be wrong; see their notes.
    attention: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Bans:
    sentences: frozenset[str] = frozenset()
    sources: frozenset[str] = frozenset()

    @classmethod
    def of(cls, edits: Iterable[Edit]) -> "Bans":
        edits = list(edits)
        return cls(
            frozenset(edit.text for edit in edits if edit.kind == "ban-sentence"),
            frozenset(edit.text.casefold() for edit in edits if edit.kind == "ban-source"),
        )

    def bars(self, source: str | None) -> bool:
        return (source or "").casefold() in self.sources


NO_BANS = Bans()
