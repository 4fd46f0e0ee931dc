"""A change that waits for an editor in a story under approval, and the result of a verdict."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from storysofar.engine.domain.timeline_types import Entry, Quote, line_id

# The entries and key points, or the other lines of the logs.
QueuePart = Literal["main", "log"]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change to a day's entry, or to one line of its log. A line comes as an entry of its own."""

    id: str  # a hash of its words and sources, so it changes if any of them does
    kind: Literal["entry", "line"]
    date: dt.date
    proposed: Entry | None  # None proposes to take down what is live
    live: Entry | None
    rejected: bool = False
    since: float | None = None  # when it began to wait, in epoch seconds
    note: str = ""  # why it is made, where that is not plain
    # If any line is reworded: the articles' words for each proposed line, then for each live one.
    originals: tuple[str, ...] = ()
    key_point: bool = False  # the engine would make this line one
    thread: str = ""  # shared by the waiting lines on one question

    @property
    def is_main(self) -> bool:
        """Whether it is for the timeline or the key points, and not only for a log."""
        return self.kind == "entry" or self.key_point

    @property
    def place(self) -> str:
        """The key under which its waiting time is kept. All proposals for one entry share it."""
        return self.date.isoformat() if self.kind == "entry" else self.id

    @property
    def what(self) -> str:
        noun = "entry" if self.kind == "entry" else "key point" if self.key_point else "log line"
        verb = "take down" if not self.proposed else "changed" if self.live else "new"
        return f"{verb} {noun}"

    def diff(self) -> Iterator[tuple[str, Quote, bool]]:
        """Each line's sign ("-" goes, "+" is new, " " stays), quote, and if it is a headline."""
        for entry, other, sign in (
            (self.live, self.proposed, "-"),
            (self.proposed, self.live, "+"),
        ):
            both = set(map(line_id, other.lines)) if other else set()
            for quote in entry.lines if entry else ():
                if sign == "+" or line_id(quote) not in both:
                    headline = bool(entry and quote is entry.headline)
                    yield " " if line_id(quote) in both else sign, quote, headline


@dataclass(frozen=True, slots=True)
class SkippedProposal:
    proposal: Proposal
    reason: str
    current: str = ""  # another editor's words, which only `force` would replace


@dataclass(frozen=True, slots=True)
class VerdictResult:
    done: tuple[Proposal, ...] = ()
    skipped: tuple[SkippedProposal, ...] = ()


def in_part(proposals: list[Proposal], part: QueuePart | None) -> list[Proposal]:
    """Those in one part of the queue, or with None, all of them."""
    return [each for each in proposals if part is None or each.is_main == (part == "main")]
