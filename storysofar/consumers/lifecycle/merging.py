"""Joining an export's edits and verdicts with those that its story has been given since."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from storysofar.engine.domain.approvals import Approved
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.edits import LogEntry
from storysofar.engine.editorial.erasure import ERASED, Erasure, sentences_of
from storysofar.formats.links import as_exported
from storysofar.state.store import StoredSettings, StoryHistory


def merged(
    config: StoredSettings,
    theirs: StoryHistory,
    held: StoredSettings,
    ours: StoryHistory,
    erased: Mapping[str, ArticleVersions],
) -> tuple[StoredSettings, StoryHistory]:
    """The export's settings and history, with the rest of the story's log done again on top."""
    exported = {_occasion(entry): entry.edit.text for entry in theirs.log}
    since = [entry for entry in ours.log if not _is_among(entry, exported)]
    taken = {entry.edit.id for entry in theirs.log}
    # A store that went back has given out some ids a second time.
    fresh = count(max(theirs.generation, ours.generation))
    ids = {e.edit.id: next(fresh) for e in since if e.action == "made" and e.edit.id in taken}
    since = [replace(e, edit=replace(e.edit, id=ids.get(e.edit.id, e.edit.id))) for e in since]

    edits, approved = {edit.id: edit for edit in config.settings.edits}, set()
    for entry in since:
        if entry.edit.kind == "approve":
            approved.add(entry.edit.day)  # None, if it covered several days
        elif entry.action == "undone":
            edits.pop(entry.edit.id, None)
        elif entry.edit.kind != "reject" and entry.edit.text != ERASED:
            edits[entry.edit.id] = entry.edit
    approvals = {each.day: each for each in theirs.approvals}
    for each in ours.approvals:
        is_newer = each.day in approved or None in approved
        approvals[each.day] = _joined(approvals.get(each.day, each), each, is_newer=is_newer)

    # Now, so that no revision can show them. A ban shows nothing, and may still be needed.
    erasures = [_erasure(id, versions) for id, versions in erased.items()]
    shown = (
        e
        for e in edits.values()
        if e.kind == "ban-sentence" or not any(x.reaches(e) for x in erasures)
    )
    approval = config.settings.approval or held.settings.approval
    settings = replace(config.settings, edits=tuple(shown), approval=approval)
    history = replace(
        theirs, log=[*theirs.log, *since], approvals=[*approvals.values()], generation=next(fresh)
    )
    own = {url for each in held.feeds for url in (each.url, as_exported(each.url))}
    feeds = (*(each for each in config.feeds if each.url not in own), *held.feeds)
    # Its articles were filed and summarised under the story's old settings.
    config = replace(config, settings=settings, feeds=feeds, closed=held.closed, refiling=True)
    return config, history


def _occasion(entry: LogEntry) -> object:
    return entry.at, entry.by, entry.action, entry.edit.id, entry.edit.kind, entry.edit.day


def _is_among(entry: LogEntry, texts: dict[object, str]) -> bool:
    if (text := texts.get(_occasion(entry))) is None:
        return False
    return text == entry.edit.text or ERASED in (text, entry.edit.text)


def _joined(theirs: Approved, ours: Approved, *, is_newer: bool) -> Approved:
    rejected = tuple(dict.fromkeys(theirs.rejected + ours.rejected))
    log = (quote for quote in theirs.log if quote.text not in ours.rejected)
    return Approved(
        ours.day,
        ours.entry if is_newer else theirs.entry,
        tuple(dict.fromkeys((*log, *ours.log) if is_newer else log)),
        tuple(dict.fromkeys(theirs.reworded + ours.reworded * is_newer)),
        rejected,
        tuple(dict.fromkeys(theirs.declined + ours.declined)),
        tuple(dict.fromkeys(theirs.taken_down + ours.taken_down)),
    )


def _erasure(id: str, versions: ArticleVersions) -> Erasure:
    article = versions.any_version
    return Erasure(id, frozenset(sentences_of(article) if article else ()))
