"""Where the candidates that are found in the wire are kept, with each article's place in them.

They change by one commit at a time, each of which names the commit that its writer had read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from storysofar.engine.domain.discovery_types import Candidate, Member

# A process that is more than this many commits behind reads every candidate again.
KEPT_COMMITS = 128


@dataclass(frozen=True, slots=True)
class Commit:
    mark: str = ""  # random, since a store that is restored would count the same numbers again
    candidates: tuple[str, ...] = ()  # those that it changed or deleted
    days: tuple[date, ...] = ()  # on which the articles that came last were published


@dataclass(frozen=True, slots=True)
class DiscoveryWrite:
    """Candidates and members by id. None deletes one."""

    after: str  # the mark of the last commit that its writer read
    commit: Commit
    candidates: Mapping[str, Candidate | None]
    members: Mapping[str, Member | None]


class DiscoveryStore(Protocol):
    def commits(self, most: int) -> list[Commit]:
        """The last commits, newest first."""

    def candidates(self, ids: Sequence[str] | None) -> list[Candidate]:
        """Those of the candidates that exist; for None, all."""

    def members(self, ids: Sequence[str]) -> list[Member]:
        """Those of the articles that have a place."""

    def members_of(self, candidate: str) -> list[Member]: ...

    def write(self, change: DiscoveryWrite) -> bool:
        """Apply all of it if no other commit has come first, and say whether it was applied."""
