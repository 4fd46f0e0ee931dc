"""Giving a newly followed story the articles that its candidate has been holding."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from storysofar.consumers.discovery.shared_finder import DiscoveryChange, SharedFinder
from storysofar.consumers.stories.story_management import configure
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.discovery_types import Candidate
from storysofar.state.routing_store import StoryEpoch
from storysofar.state.store_protocol import Store

Texts = Mapping[str, ArticleVersions]


def fill_followed(
    store: Store, finder: SharedFinder, backfill: Callable[[StoryEpoch, Texts], object]
) -> None:
    """Fill every story that is due, whichever process began it."""
    while due := finder.change(_next_due):
        candidate, texts = due
        head = store.head(candidate.name)
        if head.epoch == candidate.epoch:
            if not head.config:
                configure(store, candidate.name)
            backfill((candidate.name, candidate.epoch), texts)
        finder.change(partial(_let_go, candidate.id, texts))


def _next_due(change: DiscoveryChange) -> tuple[Candidate, Texts] | None:
    due = next((each for each in change.candidates.values() if each.unfilled), None)
    return (due, _held_texts(change, due.id)) if due else None


def _held_texts(change: DiscoveryChange, id: str) -> Texts:
    return {m.headline.article_id: m.versions for m in change.members_of(id) if m.versions}


def _let_go(id: str, given: Texts, change: DiscoveryChange) -> None:
    """Drop the texts that the story now has. Any that came or changed meanwhile are still due."""
    if (candidate := change.candidates.get(id)) and candidate.unfilled:
        change.put(replace(candidate, unfilled=False))
        for member in (each for each in change.members_of(id) if each.versions):
            is_given = given.get(member.headline.article_id) == member.versions
            change.keep(replace(member, versions=None) if is_given else member)
