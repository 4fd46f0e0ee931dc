"""What editors decide about the stories that are found. Each function is one commit's work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from storysofar.consumers.discovery.placing import is_name_taken
from storysofar.consumers.discovery.shared_finder import DiscoveryChange
from storysofar.consumers.stories.story_management import (
    check_name,
    check_open,
    existing,
    settings_of,
)
from storysofar.engine.discovery.candidate_summary import rebuilt
from storysofar.engine.discovery.story_finder import FORMER_NAMES
from storysofar.engine.discovery.suggestions import name_for
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.discovery_types import Candidate, Member
from storysofar.engine.domain.errors import Conflict, InvalidSetting, NotFound
from storysofar.state.store_protocol import Store, StoryHead


def follow(store: Store, name: str, new_name: str | None, change: DiscoveryChange) -> Candidate:
    candidate = change.named(name)
    if candidate.state == "followed" and new_name in (None, candidate.name):
        return candidate
    candidate = rename(store, name, new_name or candidate.name, change)
    return _followed(candidate, store.head(candidate.name).epoch, change)


def rename(store: Store, name: str, new_name: str, change: DiscoveryChange) -> Candidate:
    candidate = _unfollowed(change, name, "renamed")
    if change.find(check_name(new_name)) not in (None, candidate) or store.head(new_name).config:
        raise Conflict(f"there is a story named {new_name!r} already; merge into it, or rename")
    change.put(renamed := _renamed(candidate, new_name))
    return renamed


def merge(store: Store, name: str, into: str, change: DiscoveryChange) -> Candidate:
    """`into` may be a stored story, which from then on takes the articles that are found."""
    other = _unfollowed(change, name, "merged into another")
    is_stored = bool(store.head(check_name(into)).config)
    keeper = followed_by(into, change) if is_stored else change.named(into)
    if keeper is None or keeper.state == "followed":
        _check_it_can_take(existing(store, keeper.name if keeper else into))
    if keeper is None:
        if (namesake := change.find(into)) and namesake.name == into and namesake is not other:
            raise Conflict(f"{into!r} names both a story and a suggestion; rename the suggestion")
        return _followed(_renamed(other, into), store.head(into).epoch, change)
    if keeper is other:
        raise InvalidSetting("a story cannot be merged into itself")
    members = change.members_of(other.id)
    whole = change.finder.merge(replace(keeper, edited=True), other)
    for member in members:
        change.keep(replace(member, candidate=whole.id, reason="editor"))
    return change.candidates[whole.id]


def dismiss(name: str, change: DiscoveryChange) -> Candidate:
    """It goes on taking articles out of sight, so that they are not suggested anew."""
    change.put(dismissed := replace(_unfollowed(change, name, "dismissed"), state="dismissed"))
    return dismissed


def unfollow(story: str, change: DiscoveryChange) -> None:
    """For a story that is deleted. Its articles go, and what it was about stays, as dismissed."""
    if found := followed_by(story, change):
        change.members |= {each.headline.article_id: None for each in change.members_of(found.id)}
        emptied = replace(rebuilt(found, []), profile=found.profile)
        change.put(replace(emptied, state="dismissed", unfilled=False))


def followed_by(story: str, change: DiscoveryChange) -> Candidate | None:
    found = change.find(story)
    return found if found and (found.name, found.state) == (story, "followed") else None


def check_split(
    store: Store, name: str, ids: Sequence[str], new_name: str | None, change: DiscoveryChange
) -> Candidate:
    """Returns the candidate, if the articles can be split from it under that name."""
    home, members = change.named(name), change.read(ids)
    if not ids:
        raise InvalidSetting("name at least one article")
    for id in ids:
        if id not in members or members[id].candidate != home.id:
            raise NotFound(f"no article {id[:200]!r} was found for {name!r}")
    if new_name and is_name_taken(store, change, check_name(new_name)):
        raise Conflict(f"there is a story named {new_name!r} already")
    return home


def split(
    store: Store, seen: Candidate, ids: Sequence[str], new_name: str | None, change: DiscoveryChange
) -> Candidate:
    """Move the articles to a new suggestion, with their texts."""
    check_split(store, seen.name, ids, new_name, change)
    texts = dict(zip(ids, store.articles(seen.name, ids), strict=True))
    new = _moved_out(seen, ids, lambda id, old: old.versions or texts[id].versions, change)
    name = new_name or name_for(new, partial(is_name_taken, store, change))
    change.put(new := replace(new, name=name))
    return new


def remove(store: Store, seen: Candidate, ids: Sequence[str], change: DiscoveryChange) -> None:
    """The articles keep a place, where nothing joins them, so that they are not placed again."""
    check_split(store, seen.name, ids, None, change)
    change.put(replace(_moved_out(seen, ids, lambda *_: None, change), state="removed"))


def _moved_out(
    seen: Candidate,
    ids: Sequence[str],
    text_of: Callable[[str, Member], ArticleVersions | None],
    change: DiscoveryChange,
) -> Candidate:
    if (old := change.named(seen.name)).state != seen.state:
        raise Conflict(f"{old.name!r} was {old.state} meanwhile; try again")
    change.put(replace(old, edited=True))
    change.put(new := replace(change.finder.new_candidate(ids[0]), edited=True))
    for id, member in change.read(ids).items():
        change.exchange(member, None)
        change.keep(
            replace(member, candidate=new.id, reason="editor", versions=text_of(id, member))
        )
    change.rebuild(new.id)
    return change.candidates[new.id]


def _check_it_can_take(head: StoryHead) -> None:
    check_open(head, "nothing can be merged into it")
    if settings_of(head).query:
        raise Conflict(f"{head.story!r} takes only what its query matches; widen that instead")


def _unfollowed(change: DiscoveryChange, name: str, done: str) -> Candidate:
    if (candidate := change.named(name)).state == "followed":
        raise Conflict(
            f"{candidate.name!r} is followed and has a public page, so it cannot be {done}"
        )
    return candidate


def _renamed(candidate: Candidate, name: str) -> Candidate:
    former = [each for each in (candidate.name, *candidate.former_names) if each != name]
    return replace(candidate, name=name, former_names=tuple(former[:FORMER_NAMES]), edited=True)


def _followed(candidate: Candidate, epoch: int, change: DiscoveryChange) -> Candidate:
    change.put(followed := replace(candidate, state="followed", epoch=epoch, unfilled=True))
    return followed
