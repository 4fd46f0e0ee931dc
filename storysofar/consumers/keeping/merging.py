"""Joining an export's edits and verdicts with those that its story has been given since."""

from dataclasses import replace
from itertools import count

from storysofar.engine.domain.edits import LogEntry
from storysofar.engine.selecting.erasing import ERASED
from storysofar.state.store import History, StoredSettings


def merged(
    config: StoredSettings, theirs: History, ours: History
) -> tuple[StoredSettings, History]:
    """The export's settings and history, with the rest of the story's log done again on top."""
    exported = {_occasion(entry): entry.edit.text for entry in theirs.log}
    since = [entry for entry in ours.log if not _is_among(entry, exported)]
    taken = {entry.edit.id for entry in theirs.log}
    # A store that went back has given out some ids a second time.
    fresh = count(max(theirs.generation, ours.generation))
    ids = {e.edit.id: next(fresh) for e in since if e.action == "made" and e.edit.id in taken}
    since = [replace(e, edit=replace(e.edit, id=ids.get(e.edit.id, e.edit.id))) for e in since]

    edits, decided = {edit.id: edit for edit in config.settings.edits}, set()
    for entry in since:
        if entry.edit.kind in ("approve", "reject"):
            decided.add(entry.edit.day)  # None, if it covered several days
        elif entry.action == "made":
            edits[entry.edit.id] = entry.edit
        else:
            edits.pop(entry.edit.id, None)
    newer = (each for each in ours.approvals if each.day in decided or None in decided)
    approvals = {each.day: each for each in (*ours.approvals, *theirs.approvals, *newer)}

    settings = replace(config.settings, edits=tuple(edits.values()))
    history = replace(
        theirs, log=[*theirs.log, *since], approvals=[*approvals.values()], generation=next(fresh)
    )
    # Its articles were filed and summarised under the story's old settings.
    return replace(config, settings=settings, refiling=True), history


def _occasion(entry: LogEntry) -> object:
    return entry.at, entry.by, entry.action, entry.edit.id, entry.edit.kind, entry.edit.day


def _is_among(entry: LogEntry, texts: dict[object, str]) -> bool:
    if (text := texts.get(_occasion(entry))) is None:
        return False
    return text == entry.edit.text or ERASED in (text, entry.edit.text)
