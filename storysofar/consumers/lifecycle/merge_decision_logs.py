"""Joining an export's log of decisions with those that its story has been given since."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from storysofar.consumers.editorial.edit_requests import signed
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.decision_log import UPGRADE, Decision, renumbered
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.editorial.text_erasure import ERASED, TextErasure, sentences_of
from storysofar.formats.url_cleaning import as_exported
from storysofar.state.store_protocol import DecisionsAndRevisions, StoryConfig


def merged(
    config: StoryConfig,
    theirs: DecisionsAndRevisions,
    held: StoryConfig,
    ours: DecisionsAndRevisions,
    erased: Mapping[str, ArticleVersions],
) -> tuple[StoryConfig, DecisionsAndRevisions]:
    """The export's settings and history, followed by the decisions that only the story has."""
    fresh = count(max(theirs.generation, ours.generation))
    decisions = _joined(theirs.decisions, ours.decisions, fresh)
    if config.settings.approval and not held.settings.approval:
        decisions.append(Decision(*signed(""), Edit(next(fresh), "approval-on")))

    # Now, so that no revision can show them. A ban or a rejection shows nothing, so it can wait.
    for id, versions in erased.items():
        article = versions.any_version
        erasure = TextErasure(id, frozenset(sentences_of(article) if article else ()))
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


def _joined(
    theirs: Sequence[Decision], ours: Sequence[Decision], fresh: Iterator[int]
) -> list[Decision]:
    """Return the export's decisions, then those only the store has, renumbering reused ids."""
    joined, unmatched = {each.id: each for each in theirs}, defaultdict(list)
    for each in theirs:
        unmatched[_occasion(each)].append(each)
    ids, twins, since = {}, [], []
    for each in ours:
        same = unmatched[_occasion(each)]
        if twin := next((other for other in same if _has_same_text(each, other)), None):
            same.remove(twin)
            twins.append((twin, each))
            ids[each.id] = twin.id
        else:
            since.append(each)
            ids[each.id] = next(fresh) if each.id in joined else each.id

    # An upgrade put all earlier verdicts in one decision, and each side may know of more of them.
    ours_knows_more = any(map(_is_old_verdict, since))
    theirs_knows_more = any(_is_old_verdict(each) for rest in unmatched.values() for each in rest)
    for twin, each in twins:
        own = renumbered(each, ids)
        if own.by == UPGRADE and ours_knows_more and theirs_knows_more:
            approved, rejected = twin.approved + own.approved, twin.rejected + own.rejected
            joined[twin.id] = replace(own, approved=approved, rejected=rejected)
        elif own.void or (own.by == UPGRADE and ours_knows_more):
            joined[twin.id] = own
    return [*joined.values(), *(renumbered(each, ids) for each in since)]


def _occasion(decision: Decision) -> object:
    """Return a key that matches a decision across logs, where an upgrade may change its id."""
    edit = decision.edit
    if decision.by == UPGRADE and decision.undoes is None:
        return edit.kind.removesuffix("-on").removesuffix("-off")
    id = edit.id if decision.undoes is None and decision.part_of is None else None
    return decision.at, decision.by, edit.kind, edit.day, id, decision.undoes


def _has_same_text(one: Decision, other: Decision) -> bool:
    return one.edit.text == other.edit.text or ERASED in (one.edit.text, other.edit.text)


def _is_old_verdict(decision: Decision) -> bool:
    return decision.void and decision.edit.kind in ("approve", "reject")
