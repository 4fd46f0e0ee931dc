"""Placing each article in a candidate, merging candidates that meet, and expiring quiet ones."""

import heapq
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from storysofar.engine.discovery.article_sketch import Sketch
from storysofar.engine.discovery.candidate_index import CandidateIndex, Fit
from storysofar.engine.discovery.candidate_summary import heaviest, merged, with_member
from storysofar.engine.domain.discovery_types import Candidate, Member, Reason
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.timeline_types import short_hash

# An article joins the candidate that it fits best, if it fits this well.
JOINS = 0.5
# Two candidates are merged if one article fits both this well, and they are this alike.
BRIDGES, MERGES = 0.3, 0.6
# How many days a candidate may go without news: if it is small, larger, or an editor's concern.
QUIET_DAYS, QUIET_DAYS_IF_GROWN, QUIET_DAYS_IF_EDITED = 30, 120, 365
GROWN = 3
# Past this many candidates, some of them go: the quietest, of those that are not suggested.
MAX_CANDIDATES, DROPPED_IF_FULL = 10_000, 1_000
SHARED_WORDS, FORMER_NAMES = 5, 20


class Placement(NamedTuple):
    member: Member
    absorbed: list[str]  # the candidates that were merged into the member's
    fits: list[Fit]


class StoryFinder:
    def __init__(self, models: Models, candidates: Iterable[Candidate] = ()) -> None:
        self.index = CandidateIndex(models)
        self.candidates = self.index.candidates
        # Each candidate that has changed since this was last cleared, as it was before.
        self.originals: dict[str, Candidate | None] = {}
        for each in candidates:
            self.index.put(each.id, each)

    @property
    def is_full(self) -> bool:
        return len(self.candidates) > MAX_CANDIDATES

    def put(self, id: str, candidate: Candidate | None) -> None:
        self.originals.setdefault(id, self.candidates.get(id))
        self.index.put(id, candidate)

    def undo(self) -> None:
        while self.originals:
            self.index.put(*self.originals.popitem())

    def new_candidate(self, article_id: str) -> Candidate:
        id = short_hash(article_id)
        while id in self.candidates or id in self.originals:
            id = short_hash(id)
        return Candidate(id)

    def place(self, sketch: Sketch) -> Placement:
        profile = self.index.profile_of(sketch)
        fits, absorbed = self.index.fits(sketch, profile), []
        if fits and fits[0].score >= JOINS:
            home = fits[0].candidate
            for other in (fit.candidate for fit in fits[1:3] if fit.score >= BRIDGES):
                keeper, other = sorted((home, other), key=_standing, reverse=True)
                if _may_absorb(keeper, other) and self.index.likeness(keeper, other) >= MERGES:
                    home = self.merge(keeper, other)
                    absorbed.append(other.id)
        else:
            home = self.new_candidate(sketch.headline.article_id)
        known = home.profile.terms
        shared = heaviest(
            {t: w * known[t] for t, w in profile.terms.items() if t in known}, SHARED_WORDS
        )
        words = tuple(sketch.words.get(term, term) for term in shared)
        reason: Reason = "alike" if known else "first"
        member = Member(home.id, sketch.headline, profile, sketch.version, reason, words)
        self.put(home.id, with_member(home, member))
        return Placement(member, absorbed, fits)

    def merge(self, keeper: Candidate, other: Candidate) -> Candidate:
        names = filter(None, (other.name, *other.former_names, *keeper.former_names))
        whole = replace(merged(keeper, other), former_names=tuple(names)[:FORMER_NAMES])
        self.put(other.id, None)
        self.put(whole.id, whole)
        return whole

    def expire(self, today: date) -> list[Candidate]:
        """Remove and return the candidates that have gone quiet."""
        gone = [c for c in self.candidates.values() if _has_gone_quiet(c, today)]
        if len(self.candidates) - len(gone) > MAX_CANDIDATES:
            minor = (each for each in self.candidates.values() if not (each.name or each.edited))
            gone += heapq.nsmallest(DROPPED_IF_FULL, minor, key=lambda c: (c.last, c.size, c.id))
        for each in (unique := {each.id: each for each in gone}):
            self.put(each, None)
        return list(unique.values())


def _standing(candidate: Candidate) -> tuple[bool, bool, int]:
    return _is_decided(candidate), bool(candidate.name), candidate.size


def _is_decided(candidate: Candidate) -> bool:
    return candidate.edited or candidate.state != "open"


def _may_absorb(keeper: Candidate, other: Candidate) -> bool:
    """A decision is never undone, nor stretched over a suggestion that it was not made on."""
    return not (_is_decided(other) or (_is_decided(keeper) and other.name))


def _has_gone_quiet(candidate: Candidate, today: date) -> bool:
    days = QUIET_DAYS_IF_GROWN if candidate.size >= GROWN else QUIET_DAYS
    days = QUIET_DAYS_IF_EDITED if _is_decided(candidate) else days
    return (today - candidate.last).days > days and not candidate.unfilled
