"""The newswire: one record for each article that names no story, outside any story.

Versions are settled here before routing, so that a correction or retraction finds the stories that
hold its article whatever it says, and whenever it comes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from storysofar.engine.domain.article_versions import ArticleVersions

# This long after its last change, a record expires, and loses its text.
WIRE_SECONDS = 7 * 24 * 60 * 60

StoryEpoch = tuple[str, int]  # a story's name, and which life of it: deletion ends one


@dataclass(frozen=True, slots=True)
class WireRecord:
    versions: ArticleVersions = field(default_factory=ArticleVersions)
    holders: tuple[StoryEpoch, ...] = ()  # the stories that were ever given the article

    @property
    def after_expiry(self) -> "WireRecord | None":
        """What is kept for good, if anything: no text, but the names, holders and retraction."""
        kept = self.versions.without_text()
        return (
            WireRecord(kept, self.holders)
            if self.holders or kept.retraction or kept.refused
            else None
        )


@dataclass(frozen=True, slots=True)
class WireChange:
    article_id: str
    read: bytes  # the record as it was stored; empty if there was none
    record: WireRecord


class WireStore(Protocol):
    def read(self, ids: Sequence[str]) -> list[bytes]:
        """Each record as stored, for `codec.wire_record`; empty for an unknown id."""

    def write(self, changes: Sequence[WireChange], at: float) -> list[bool]:
        """Apply each change whose record is as it was read, and expire some old ones."""

    def changed_since(self, at: float) -> list[str]:
        """The ids of those records, of the ones not yet expired."""
