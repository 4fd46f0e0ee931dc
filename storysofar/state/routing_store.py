"""Routing records: for each article that names no story, its versions and the stories given it.

Versions are settled here before routing, so that a correction or retraction finds the stories that
hold its article whatever it says, and whenever it comes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from storysofar.engine.domain.article_versions import ArticleVersions

# This long after its last change, a record expires, and loses its text.
ROUTING_TEXT_SECONDS = 7 * 24 * 60 * 60

StoryEpoch = tuple[str, int]  # a story's name and its epoch, which each deletion raises


@dataclass(frozen=True, slots=True)
class RoutingRecord:
    versions: ArticleVersions = field(default_factory=ArticleVersions)
    holders: tuple[StoryEpoch, ...] = ()  # the stories that were ever given the article
    placed: bool = False  # it was offered to discovery, so a candidate may have it

    @property
    def after_expiry(self) -> "RoutingRecord | None":
        """Return the record without its text, or None if nothing in it need outlast expiry."""
        kept = self.versions.without_text()
        is_needed = self.holders or self.placed or kept.retraction or kept.refused
        return RoutingRecord(kept, self.holders, self.placed) if is_needed else None


@dataclass(frozen=True, slots=True)
class RoutingRecordWrite:
    article_id: str
    read: bytes  # the record as it was stored; empty if there was none
    record: RoutingRecord


class RoutingStore(Protocol):
    def read(self, ids: Sequence[str]) -> list[bytes]:
        """Return each id's stored bytes, for `codec.routing_record`; empty for an unknown id."""

    def write(self, changes: Sequence[RoutingRecordWrite], at: float) -> list[bool]:
        """Apply each write whose record is unchanged, and say which. Also expire old records."""

    def changed_since(self, at: float) -> list[str]:
        """Return the ids of the unexpired records that were written at or after `at`."""
