"""ROUGE that heeds dates: agreement and align+ m:1 (Martschat and Markert, 2017)."""

import string
from collections import Counter
from collections.abc import Mapping
from datetime import date

from storysofar.evaluation.reference_readers import SentencesByDay
from storysofar.evaluation.rouge import NgramCounts, RougeOverlap, share

# For each day of one timeline, the day of the other that it is compared with.
DayPartners = dict[date, date]


def align(days: SentencesByDay, others: SentencesByDay) -> DayPartners:
    """For each day, the other timeline's day that is best by nearness and shared words.

    A tie goes to the earliest, and several days may have the same partner.
    """
    if not others:
        return {}
    candidates = {other: _tokens(others[other]) for other in sorted(others)}
    return {day: _partner(day, _tokens(days[day]), candidates) for day in days}


def matched_share(
    own: Mapping[date, NgramCounts], others: Mapping[date, NgramCounts], partners: DayPartners
) -> float:
    """The share of a timeline's n-grams that its days' partners hold, discounted by distance."""
    found = sum(
        _nearness(day, partner) * (own[day] & others[partner]).total()
        for day, partner in sorted(partners.items())
    )
    return share(found, sum(counts.total() for counts in own.values()))


def _partner(day: date, tokens: Counter[str], candidates: Mapping[date, Counter[str]]) -> date:
    def cost(other: date) -> float:
        theirs = candidates[other]
        likeness = RougeOverlap.of((tokens & theirs).total(), tokens.total(), theirs.total()).f1
        return (1 - _nearness(day, other)) * (1 - likeness)

    return day if day in candidates else min(candidates, key=cost)


def _nearness(day: date, other: date) -> float:
    return 1 / (1 + abs(day - other).days)


def _tokens(sentences: list[str]) -> Counter[str]:
    # Not stems: the published figures come from tilse, which aligns on words as they are written.
    return Counter(
        token for token in " ".join(sentences).split() if token not in string.punctuation
    )
