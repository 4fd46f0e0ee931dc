"""Joining an export's log of decisions with those that its story has been given since."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.decisions import Decision, renumbered
from storysofar.engine.editorial.erasure import Erasure, sentences_of
from storysofar.formats.links import as_exported
from storysofar.state.store import StoredSettings, StoryHistory


def merged(
    config: StoredSettings,
    theirs: StoryHistory,
    held: StoredSettings,
    ours: StoryHistory,
    erased: Mapping[str, ArticleVersions],
) -> tuple[StoredSettings, StoryHistory]:
    """The export's settings and history, followed by the decisions that only the story has."""
    exported, since = {each.id: each for each in theirs.decisions}, []
    for each in ours.decisions:
        if each.id not in exported or not _is_same(each, exported[each.id]):
            since.append(each)
        elif each.erased:
            exported[each.id] = each
    # A store that went back has given out some ids a second time.
    fresh = count(max(theirs.generation, ours.generation))
    ids = {each.id: next(fresh) for each in since if each.id in exported}
    decisions = [*exported.values(), *(renumbered(each, ids) for each in since)]

    # Now, so that no revision can show them. A ban or a rejection shows nothing, so it can wait.
    for id, versions in erased.items():
        article = versions.any_version
        erasure = Erasure(id, frozenset(sentences_of(article) if article else ()))
        decisions = [
            each
            if each.edit.kind == "ban-sentence" or each.rejected
            else erasure.from_decision(each)
            for each in decisions
        ]

    settings = replace(config.settings, approval=config.settings.approval or held.settings.approval)
    own = {url for each in held.feeds for url in (each.url, as_exported(each.url))}
    feeds = (*(each for each in config.feeds if each.url not in own), *held.feeds)
    # Its articles were filed and summarised under the story's old settings.
    config = replace(config, settings=settings, feeds=feeds, closed=held.closed, refiling=True)
    return config, replace(theirs, decisions=decisions, generation=next(fresh))


def _is_same(one: Decision, other: Decision) -> bool:
    ours, theirs = ((d.at, d.by, d.edit.kind, d.edit.day, d.undoes) for d in (one, other))
    return ours == theirs and (one.edit.text == other.edit.text or one.erased or other.erased)
