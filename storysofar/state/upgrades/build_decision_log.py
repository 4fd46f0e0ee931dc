"""Making a story's one log of decisions from what formats 1 to 4, and exports 1 and 2, kept.

They held the edits in force among the settings, a log that nothing was worked out from, and each
day's verdicts as they then stood. They also told a default length from a given one by a list.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import count
from typing import Literal

import msgspec
from msgspec import Struct

from storysofar.engine.domain.decision_log import (
    UPGRADE,
    ApprovedChange,
    Decision,
    DecisionLog,
    RejectedChange,
)
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.settings import DEFAULT_DATES, DEFAULT_SENTENCES
from storysofar.engine.domain.timeline_types import Entry, Quote, recast
from storysofar.state.store_protocol import StoryConfig

_NO_TIME = datetime.fromtimestamp(0, UTC).isoformat()


class OldLogEntry(Struct):
    at: str
    by: str
    action: Literal["made", "undone"]
    edit: Edit


class OldDayVerdicts(Struct):
    day: date
    entry: Entry | None = None
    log: tuple[Quote, ...] = ()
    reworded: tuple[Edit, ...] = ()  # each has the id of the approval that it was made with
    rejected: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()
    taken_down: tuple[str, ...] = ()


class _OldSettings(Struct):
    edits: tuple[Edit, ...] = ()
    given: tuple[str, ...] = ()


class _OldConfig(Struct):
    settings: _OldSettings


def upgraded_bodies(
    config: bytes, log: Iterable[bytes], days: Iterable[bytes], generation: int
) -> tuple[StoryConfig, list[Decision], int]:
    """Do what `upgraded` does, for the JSON that a store holds."""
    entries = [msgspec.json.decode(each, type=OldLogEntry) for each in log]
    verdicts = [msgspec.json.decode(each, type=OldDayVerdicts) for each in days]
    return upgraded(config, entries, verdicts, generation)


def upgraded(
    old_config: bytes, log: Sequence[OldLogEntry], days: Sequence[OldDayVerdicts], generation: int
) -> tuple[StoryConfig, list[Decision], int]:
    """The story's config, log and generation. The same input always gives the same log."""
    old = msgspec.json.decode(old_config, type=_OldConfig).settings
    config = msgspec.json.decode(old_config, type=StoryConfig)
    settings, ids = config.settings, count(generation)
    if settings.dates == DEFAULT_DATES and "dates" not in old.given:
        settings = replace(settings, dates=None)
    if settings.sentences == DEFAULT_SENTENCES and "sentences" not in old.given:
        settings = replace(settings, sentences=None)

    signed = log[-1].at if log else _NO_TIME, UPGRADE
    decisions = list(_logged(log, old.edits, ids))
    logged = {each.id for each in decisions}
    decisions += [Decision(*signed, edit) for edit in old.edits if edit.id not in logged]

    days = sorted(days, key=lambda each: each.day)
    approved = (*_approved(days), *_under_rewordings(old.edits, days, approval=settings.approval))
    if days or approved:
        switch = Edit(next(ids), "approval-on" if settings.approval else "approval-off")
        for edit in dict.fromkeys(edit for each in days for edit in each.reworded):
            _insert_rewording(decisions, edit, next(ids), switch.id, signed)
        rejected = tuple(_rejected(days, approval=settings.approval))
        approved = tuple(map(DecisionLog(decisions).as_seen_now, approved))
        decisions.append(Decision(*signed, switch, approved, rejected))
    config = replace(config, settings=settings).with_log(DecisionLog(decisions))
    return config, decisions, next(ids) + 1


def _logged(
    log: Sequence[OldLogEntry], in_force: Sequence[Edit], ids: Iterator[int]
) -> Iterator[Decision]:
    """Convert the old log to decisions, of which only the edits `in_force` have an effect.

    An edit that was undone cannot come back, since what it rests on may not have been kept.
    """
    edits = {edit.id: edit for edit in in_force}
    made = {each.edit.id: each.edit.kind for each in log if each.action == "made"}
    for each in log:
        edit = edits.get(id := each.edit.id, each.edit)
        if each.action == "made":
            yield Decision(each.at, each.by, edit, void=id not in edits)
        elif id not in edits:
            if made.get(id) != edit.kind:  # It was made with an approval, and logged only now.
                yield Decision(each.at, each.by, replace(edit, id=(id := next(ids))), void=True)
            yield Decision(each.at, each.by, Edit(next(ids), "undo"), undoes=id)


def _insert_rewording(
    decisions: list[Decision], edit: Edit, id: int, part_of: int, signed: tuple[str, str]
) -> None:
    """Insert a rewording just before its approval, so that later rewordings still win."""
    place = next((n for n, each in enumerate(decisions) if each.id == edit.id), len(decisions))
    at, by = (decisions[place].at, decisions[place].by) if place < len(decisions) else signed
    decisions.insert(place, Decision(at, by, replace(edit, id=id), part_of=part_of))


def _approved(days: Iterable[OldDayVerdicts]) -> Iterator[ApprovedChange]:
    for each in days:
        yield from (ApprovedChange("entry", each.day, removes=id) for id in each.taken_down)
        yield ApprovedChange("entry", each.day, each.entry)
        yield from (ApprovedChange("line", each.day, Entry(each.day, (q,))) for q in each.log)


def _under_rewordings(
    edits: Sequence[Edit], days: Iterable[OldDayVerdicts], *, approval: bool
) -> Iterator[ApprovedChange]:
    """Return the entries reworded with approval off, which an undo must bring back."""
    typed: dict[date | None, str] = {e.day: e.entry.sentences[0].text for e in days if e.entry}
    rewordings = [edit for edit in edits if edit.kind == "reword"]
    was_live = {e.day for e in rewordings if not approval or typed.get(e.day) == e.text}
    for edit in reversed(rewordings):
        sentences = tuple(recast(credit, Quote) for credit in edit.credits if credit.text)
        if edit.day and edit.day in was_live and sentences:
            yield ApprovedChange("entry", edit.day, Entry(edit.day, sentences))


def _rejected(days: Sequence[OldDayVerdicts], *, approval: bool) -> Iterator[RejectedChange]:
    """With approval off, a rejected sentence that was approved anywhere could be shown anywhere."""
    approved = (q for each in days for q in (*each.log, *(each.entry.lines if each.entry else ())))
    lifted = set() if approval else {quote.text for quote in approved}
    yield RejectedChange(tuple(t for each in days for t in each.rejected if t not in lifted))
    yield from (RejectedChange(proposal=id) for each in days for id in each.declined)
