"""What is kept, for operators, of the records that a story could not use."""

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
