"""The features of each day. The default ranker scores a day by their weighted sum."""

import struct
from collections.abc import Sequence

import numpy as np

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.feature_scoring import Vector

WEEK, MONTH = 7, 30
SATURDAY = 5
# A day stands out if none within this many days of it is named more often.
NEIGHBOURHOOD = 3
# A day that follows this many busy ones needs more votes to matter than one that breaks a lull.
RUN_UP = 14

# One row of a table of floats.
Counts = bytes
_ROW = struct.Struct("11d")


def day_counts(digest: DayDigest, day_votes: float) -> Counts:
    """The part of a day's features that no other day affects, so that it can be kept."""
    day, references = digest.day, digest.references
    return _ROW.pack(
        day.toordinal(),
        day_votes,
        sum(reference.on_topic for reference in references),
        sum(r.votes for r in references if r.origin > day),
        sum(r.votes for r in references if (r.origin - day).days >= WEEK),
        digest.agreement,
        digest.reports,
        digest.published,
        sum(r.on_topic for r in references if (r.origin - day).days >= MONTH),
        day.weekday() >= SATURDAY,
        day.day == 1,
    )


def day_features(counts: Sequence[Counts], month: Vector) -> dict[str, Vector]:
    """Each feature's value for every day, from the days' counts and month votes in date order."""
    table = np.frombuffer(b"".join(counts)).reshape(len(counts), -1).T.copy()
    ordinal, votes, on_topic, later, week_later, *rest = table
    agreement, reports, published, month_later, weekend, first = rest

    stands_out = votes > 0
    for step in range(1, NEIGHBOURHOOD + 1):
        apart = ordinal[step:] - ordinal[:-step] > NEIGHBOURHOOD
        stands_out[step:] &= apart | (votes[step:] >= votes[:-step])
        stands_out[:-step] &= apart | (votes[:-step] >= votes[step:])

    so_far = np.append(0, published.cumsum())
    return {
        "day_votes": np.log1p(votes),
        "month_votes": np.log1p(month),
        "keyword_votes": np.log1p(on_topic),
        "named_afterwards": np.log1p(later),
        "named_a_week_on": np.log1p(week_later),
        "stands_out": stands_out.astype(float),
        "agreement": agreement,
        "reports": np.log1p(reports),
        "named_a_month_on": np.log1p(month_later),
        "coverage_before": np.log1p(
            so_far[:-1] - so_far[np.searchsorted(ordinal, ordinal - RUN_UP)]
        ),
        "weekend": weekend,
        "first_of_month": first,
    }
