"""A process's copy of the stored candidates, and changing them one commit at a time."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TypeVar

from storysofar.engine.discovery.candidate_summary import rebuilt, with_member, without_member
from storysofar.engine.discovery.story_finder import StoryFinder
from storysofar.engine.domain.discovery_types import Candidate, Member
from storysofar.engine.domain.errors import NotFound
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.discovery_store import KEPT_COMMITS, Commit, DiscoveryStore, DiscoveryWrite

# To read more members than this would take so long that another commit would always come first.
REBUILT_UP_TO = 200

T = TypeVar("T")


class _Overtaken(Exception):
    """Another process has committed since this attempt began."""


class DiscoveryChange:
    """One attempt at a commit. It reads what it has written, and never a mix of two commits."""

    def __init__(self, store: DiscoveryStore, finder: StoryFinder, last: Commit) -> None:
        self._store, self._mark = store, last.mark
        self.finder, self.candidates = finder, finder.candidates
        self.days: tuple[date, ...] = last.days
        self.members: dict[str, Member | None] = {}
        self.must_commit = False  # even with nothing changed, so that stale writers are refused

    def put(self, candidate: Candidate) -> None:
        self.finder.put(candidate.id, candidate)

    def named(self, name: str) -> Candidate:
        """The candidate that has this name, or had it."""
        if found := self.find(name):
            return found
        raise NotFound(f"no story named {name[:200]!r} has been found in the wire")

    def find(self, name: str) -> Candidate | None:
        named = [each for each in self.candidates.values() if each.name]
        former = (each for each in named if name in each.former_names)
        return next((each for each in named if each.name == name), next(former, None))

    def read(self, ids: Sequence[str]) -> dict[str, Member]:
        found = self._with_own(self._store.members(ids))
        return {id: member for id in ids if (member := found.get(id))}

    def members_of(self, candidate: str) -> list[Member]:
        found = self._with_own(self._store.members_of(candidate)).values()
        return [each for each in found if each and each.candidate == candidate]

    def keep(self, member: Member) -> None:
        """Store it. If it holds a text that a story should have, that story is due to be filled."""
        self.members[member.headline.article_id] = member
        if member.versions and (home := self.candidates[member.candidate]).state == "followed":
            self.put(replace(home, unfilled=True))

    def exchange(self, old: Member, new: Member | None) -> None:
        """Put a member's new version in its place, or with None take it out."""
        candidate = without_member(self.candidates[old.candidate], old)
        self.put(candidate := with_member(candidate, new) if new else candidate)
        self.members[old.headline.article_id] = None
        if new:
            self.keep(new)
        is_outdated = not new or new.headline != old.headline
        if is_outdated and (candidate.size <= REBUILT_UP_TO or not candidate.typical):
            self.rebuild(candidate.id)

    def rebuild(self, id: str) -> None:
        """Summarise a candidate afresh. If it is left empty it goes, unless a story follows it."""
        candidate = rebuilt(self.candidates[id], self.members_of(id))
        self.finder.put(id, candidate if candidate.size or candidate.state == "followed" else None)

    def _with_own(self, stored: list[Member]) -> dict[str, Member | None]:
        if _last(self._store).mark != self._mark:
            raise _Overtaken
        return {each.headline.article_id: each for each in stored} | self.members


class SharedFinder:
    """Threads may share it, and other processes the store."""

    def __init__(self, store: DiscoveryStore, models: Models) -> None:
        self._store, self._models, self._lock = store, models, threading.Lock()
        self._finder, self._last = StoryFinder(models), Commit()

    def change(self, work: Callable[[DiscoveryChange], T]) -> T:
        """Run `work` on the current candidates and commit it, again if another commit is first."""
        with self._lock:
            while True:
                self._catch_up()
                try:
                    with suppress(_Overtaken):
                        result = work(
                            change := DiscoveryChange(self._store, self._finder, self._last)
                        )
                        self._commit(change)
                        return result
                finally:
                    self._finder.undo()

    def _commit(self, change: DiscoveryChange) -> None:
        finder = self._finder
        if finder.originals or change.members or change.must_commit:
            changed = {id: finder.candidates.get(id) for id in finder.originals}
            commit = Commit(secrets.token_hex(8), tuple(changed), change.days)
            if not self._store.write(
                DiscoveryWrite(self._last.mark, commit, changed, change.members)
            ):
                raise _Overtaken
            self._last = commit
            finder.originals.clear()

    def _catch_up(self) -> None:
        """A candidate may be read at a later commit than the last. Any write is then refused."""
        if _last(self._store).mark == self._last.mark:
            return
        commits = self._store.commits(KEPT_COMMITS)
        marks = [each.mark for each in commits]
        if self._last.mark in marks:
            missed = commits[: marks.index(self._last.mark)]
            ids = sorted({id for each in missed for id in each.candidates})
            found = {each.id: each for each in self._store.candidates(ids)}
            for id in ids:
                self._finder.index.put(id, found.get(id))
        else:
            self._finder = StoryFinder(self._models, self._store.candidates(None))
        self._last = commits[0] if commits else Commit()


def _last(store: DiscoveryStore) -> Commit:
    return next(iter(store.commits(1)), Commit())
