"""The report that ingesting records returns."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import Any

from storysofar.engine.domain.article_versions import Outcome
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.input_limits import LISTED_REJECTIONS


@dataclass(frozen=True, slots=True)
class IngestReport:
    """How many records had each outcome, and any warnings. Reports add up with `+`."""

    accepted: int = 0
    updated: int = 0
    retracted: int = 0
    duplicates: int = 0
    rejections: list[Rejection] = field(default_factory=list)
    days_recomputed: list[date] = field(default_factory=list)
    stale: int = 0  # the duplicates that are new versions, but lose to stored ones
    not_found: list[str] = field(default_factory=list)  # retractions' ids that match no article yet
    # By article id, why the article gave no sentence.
    no_sentence: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, counts: Counter[Outcome], rejections: list[Rejection]) -> "IngestReport":
        return cls(
            counts["accepted"],
            counts["updated"],
            counts["retracted"],
            counts["duplicates"] + counts["stale"],
            rejections,
            stale=counts["stale"],
        )

    @property
    def rejected(self) -> int:
        return len(self.rejections)

    def __add__(self, other: "IngestReport") -> "IngestReport":
        return IngestReport(
            self.accepted + other.accepted,
            self.updated + other.updated,
            self.retracted + other.retracted,
            self.duplicates + other.duplicates,
            self.rejections + other.rejections,
            sorted({*self.days_recomputed, *other.days_recomputed}),
            self.stale + other.stale,
            self.not_found + other.not_found,
            self.no_sentence | other.no_sentence,
        )

    def counts(self) -> dict[str, int]:
        names = ("accepted", "updated", "retracted", "duplicates", "rejected")
        return {name: getattr(self, name) for name in names}

    def warnings(self) -> dict[str, Any]:
        """Return the warnings about records that had no effect, leaving out empty kinds."""
        found = {
            "stale": self.stale,
            "not_found": self.not_found[:LISTED_REJECTIONS],
            "no_sentence": dict(islice(self.no_sentence.items(), LISTED_REJECTIONS)),
        }
        return {name: value for name, value in found.items() if value}

    def to_dict(self) -> dict[str, Any]:
        """The five counts, the days and any warnings, as plain JSON values."""
        days = list(map(date.isoformat, self.days_recomputed))
        return {**self.counts(), "days_recomputed": days, **self.warnings()}
