"""What subscribers are told: a story's log of lines to send, and the alerts that are made of it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from storysofar.engine.domain.timeline_types import Quote

# What a destination asks for. All but "proposals", which is for editors, include "major".
When = Literal["major", "key-points", "entries", "revisions", "proposals"]
# Why a line is sent.
LineKind = Literal["major", "key-point", "entry", "latest", "correction"]
# A line is "removed" if an editor has banned, hidden, rejected or left it out, or has undone it.
WithdrawalReason = Literal["retracted", "corrected", "removed"]


@dataclass(frozen=True, slots=True)
class Withdrawal:
    number: int
    at: datetime
    reason: WithdrawalReason


@dataclass(frozen=True, slots=True)
class LoggedLine:
    number: int
    id: str
    at: datetime
    kind: LineKind
    audience: tuple[When, ...]  # empty if it came with a backfill, and is sent to no one
    is_major: bool
    day: date
    article_id: str
    outlet: str | None
    quote: Quote | None  # None once it is withdrawn
    reworded: Quote | None = None  # as it is shown, while an editor's words stand in for it
    corrects: str | None = None  # the id of the line whose place it takes
    withdrawal: Withdrawal | None = None


@dataclass(frozen=True, slots=True)
class AlertLog:
    """Its lines and their withdrawals are numbered in one series, which cursors follow."""

    lines: tuple[LoggedLine, ...] = ()
    number: int = 0  # the highest so far; every change raises it
    backfilling: bool = False  # the story was being filled when it was last published
    generation: int = 0  # of the story then, which rises with each change of settings and each edit


@dataclass(frozen=True, slots=True, kw_only=True)
class Alert:
    """One thing that a subscriber is told. Its `kind` decides which other fields are set."""

    id: str
    kind: LineKind | WithdrawalReason | Literal["revision", "proposals", "suggestion", "test"]
    story: str | None
    at: datetime
    title: str = ""  # the story's, if it has one
    day: date | None = None
    line: Quote | None = None
    about: str | None = None  # the id of the alert that it withdraws or corrects
    about_at: datetime | None = None  # when a withdrawn alert was raised
    outlets: tuple[str, ...] = ()  # of a withdrawn line, or of a suggested story
    count: int | None = None  # a revision's number, or how many proposals or articles there are
    page: str | None = None


def alert_of(story: str, line: LoggedLine) -> Alert:
    """The line as an alert or, if it is withdrawn, the notice of that, which does not quote it."""
    if gone := line.withdrawal:
        return Alert(
            id=f"{line.id}-{gone.reason}",
            kind=gone.reason,
            story=story,
            at=gone.at,
            day=line.day,
            about=line.id,
            about_at=line.at,
            outlets=(line.outlet,) if line.outlet else (),
        )
    return Alert(
        id=line.id,
        kind=line.kind,
        story=story,
        at=line.at,
        day=line.day,
        line=line.reworded or line.quote,
        about=line.corrects,
    )


def major_alerts(story: str, log: AlertLog) -> list[Alert]:
    """The log's major lines as alerts, oldest first."""
    return [alert_of(story, each) for each in log.lines if each.is_major]
