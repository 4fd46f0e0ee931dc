"""What waits for an editor in a story under approval, and what editors have decided."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from storysofar.engine.domain.edits import Edit
from storysofar.engine.domain.timeline import Entry, Quote, identity


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change to a day's entry, or to one line of its log. A line comes as an entry of its own."""

    id: str  # made from all that it says, so it names one wording for good
    kind: Literal["entry", "line"]
    date: dt.date
    proposed: Entry | None  # None proposes to take down what is live
    live: Entry | None
    rejected: bool = False
    since: float | None = None  # when it began to wait, in epoch seconds
    note: str = ""  # why it is made, where that is not plain
    # If any line is reworded: the articles' words for each proposed line, then for each live one.
    originals: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        """What it waits for. A day's entry has waited since its first proposal, not its last."""
        return self.date.isoformat() if self.kind == "entry" else self.id

    @property
    def what(self) -> str:
        noun = "entry" if self.kind == "entry" else "log line"
        verb = "take down" if not self.proposed else "changed" if self.live else "new"
        return f"{verb} {noun}"

    def diff(self) -> Iterator[tuple[str, Quote, bool]]:
        """Its lines, "-" for those that would go and "+" for the new, and which is a headline."""
        for entry, other, sign in (
            (self.live, self.proposed, "-"),
            (self.proposed, self.live, "+"),
        ):
            both = set(map(identity, other.lines)) if other else set()
            for quote in entry.lines if entry else ():
                if sign == "+" or identity(quote) not in both:
                    headline = bool(entry and quote is entry.headline)
                    yield " " if identity(quote) in both else sign, quote, headline


@dataclass(frozen=True, slots=True)
class SkippedProposal:
    proposal: Proposal
    reason: str
    current: str = ""  # another editor's words, which only `force` would replace


@dataclass(frozen=True, slots=True)
class VerdictResult:
    done: tuple[Proposal, ...] = ()
    skipped: tuple[SkippedProposal, ...] = ()


@dataclass(frozen=True, slots=True)
class Approved:
    """All that editors have decided about one day. Lines are kept in their articles' words."""

    day: dt.date
    entry: Entry | None = None
    log: tuple[Quote, ...] = ()
    reworded: tuple[Edit, ...] = ()
    rejected: tuple[str, ...] = ()  # sentences
    declined: tuple[str, ...] = ()  # the ids of rejected proposals that had no new sentence
    taken_down: tuple[str, ...] = ()  # hashes of the entries whose removal was approved

    @property
    def lines(self) -> tuple[Quote, ...]:
        return (*self.entry.lines, *self.log) if self.entry else self.log
