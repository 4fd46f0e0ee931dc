"""The stored types that tell operators which records a story rejected, and how many."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RejectedRecord:
    at: float
    origin: str
    reason: str
    story: str | None = None
    article_id: str = ""
    sender: str = ""


@dataclass(frozen=True, slots=True)
class RejectionCounts:
    since: float
    causes: dict[str, int]
    recent: tuple[RejectedRecord, ...]  # newest first, and never empty
