"""The live candidates, and how well an article fits those that are nearest to it."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.discovery.article_sketch import Sketch, unpacked
from storysofar.engine.discovery.candidate_summary import WEIGHT_PLACES, heaviest
from storysofar.engine.domain.discovery_types import Candidate, Profile
from storysofar.engine.domain.model_protocols import Models

ARTICLE_TERMS = 50
# This many are found by meaning, and the best of them by words and meaning are measured in full.
NEAREST, MEASURED = 24, 8
# Rarity is counted as if there were this many more candidates, since the first few say little.
PRIOR_CANDIDATES = 200
# A candidate's core terms have at least this share of the weight of its heaviest.
CORE = 0.4
# The model has seen few candidates larger than this, so any larger counts as this.
LARGEST_FITTED = 200


class FitMeasures(NamedTuple):
    """What the model is told of an article and a candidate. Its weights depend on the order."""

    words: float  # the cosine of their terms
    meaning: float  # the cosine of their vectors
    names: float  # the cosine of the article's names with the candidate's terms
    names_known: float  # the share of the article's names that the candidate has
    core_shared: float  # the share of the candidate's core terms that the article has
    unity_of_words: float  # how alike the candidate's own articles are
    unity_of_meaning: float
    size: float
    days_apart: float
    has_title: float


class Fit(NamedTuple):
    score: float  # from 0 to 1
    candidate: Candidate
    measures: FitMeasures


class CandidateIndex:
    def __init__(self, models: Models) -> None:
        self._model, self._rarity = models.story_matcher, models.rarity
        self.candidates: dict[str, Candidate] = {}
        self._having = Counter[str]()  # for each term, how many candidates have it
        self._ids: list[str] = []  # by row
        self._rows: dict[str, int] = {}
        self._vectors: NDArray[np.float32] = np.zeros((0, 0), np.float32)

    def put(self, id: str, candidate: Candidate | None) -> None:
        """Add, replace or, with None, remove a candidate."""
        old = self.candidates.pop(id, None)
        self._count(old.profile.terms if old else {}, candidate.profile.terms if candidate else {})
        if candidate:
            self.candidates[id] = candidate
        if candidate and candidate.profile.vector and candidate.state != "removed":
            self._set_row(id, self._projected(candidate.profile))
        elif id in self._rows:
            self._remove_row(id)

    def profile_of(self, sketch: Sketch) -> Profile:
        """Terms count for more the rarer they are, both in news at large and in this wire."""
        total = len(self.candidates) + PRIOR_CANDIDATES
        weights = {
            term: weight
            * math.log(total / (self._having[term] + 1))
            * (1 + self._rarity.get(term, 1))
            for term, weight in sketch.terms.items()
        }
        terms = _unit(heaviest(weights, ARTICLE_TERMS))
        return Profile({t: round(w, WEIGHT_PLACES) for t, w in terms.items()}, sketch.vector)

    def fits(self, sketch: Sketch, profile: Profile) -> list[Fit]:
        """The candidates that are most like the article, the best first."""
        if not self._ids:
            return []
        meanings = self._vectors[: len(self._ids)] @ self._projected(profile)
        rows = np.argpartition(-meanings, min(NEAREST, len(meanings)) - 1)[:NEAREST]
        near = [(self.candidates[self._ids[row]], float(meanings[row])) for row in rows]
        near.sort(
            key=lambda pair: (-pair[1] - _cosine(profile.terms, pair[0].profile.terms), pair[0].id)
        )
        measures = [_measures(sketch, profile, *pair) for pair in near[:MEASURED]]
        scores = self._model.scores(np.array(measures)).tolist()
        found = map(Fit, scores, (candidate for candidate, _ in near), measures)
        return sorted(found, key=lambda fit: -fit.score)

    def likeness(self, one: Candidate, other: Candidate) -> float:
        """The mean of their cosines in words and in meaning."""
        meaning = self._vectors[self._rows[one.id]] @ self._vectors[self._rows[other.id]]
        return (_cosine(one.profile.terms, other.profile.terms) + float(meaning)) / 2

    def _projected(self, profile: Profile) -> NDArray[np.float32]:
        return self._model.projected(unpacked(profile.vector))

    def _count(self, old: Mapping[str, float], new: Mapping[str, float]) -> None:
        self._having.update(new.keys() - old.keys())
        for term in old.keys() - new.keys():
            self._having[term] -= 1
            if not self._having[term]:
                del self._having[term]

    def _set_row(self, id: str, vector: NDArray[np.float32]) -> None:
        if id not in self._rows:
            self._rows[id] = len(self._ids)
            self._ids.append(id)
        if len(self._ids) > len(self._vectors):
            self._vectors = np.resize(self._vectors, (2 * len(self._ids), len(vector)))
        self._vectors[self._rows[id]] = vector

    def _remove_row(self, id: str) -> None:
        row, last = self._rows.pop(id), self._ids.pop()
        if last != id:
            self._ids[row], self._rows[last] = last, row
            self._vectors[row] = self._vectors[len(self._ids)]


def _measures(
    sketch: Sketch, profile: Profile, candidate: Candidate, meaning: float
) -> FitMeasures:
    known, day = candidate.profile.terms, sketch.headline.day
    names = _unit({term: weight for term, weight in profile.terms.items() if term in sketch.names})
    least = CORE * max(known.values(), default=0)
    core = _unit({term: weight for term, weight in known.items() if weight > least})
    days_apart = max((day - candidate.last).days, (candidate.first - day).days, 0)
    return FitMeasures(
        words=_cosine(profile.terms, known),
        meaning=meaning,
        names=_cosine(names, known),
        names_known=sum(weight**2 for term, weight in names.items() if term in known),
        core_shared=sum(weight**2 for term, weight in core.items() if term in sketch.terms),
        unity_of_words=math.hypot(*known.values()),
        unity_of_meaning=float(np.linalg.norm(unpacked(candidate.profile.vector))),
        size=math.log(min(candidate.size or 1, LARGEST_FITTED)),
        days_apart=math.log1p(days_apart),
        has_title=sketch.has_title,
    )


def _cosine(ours: Mapping[str, float], theirs: Mapping[str, float]) -> float:
    shared = math.fsum(ours[term] * theirs[term] for term in ours.keys() & theirs.keys())
    return shared and shared / math.hypot(*ours.values()) / math.hypot(*theirs.values())


def _unit(weights: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values()) or 1
    return {term: weight / length for term, weight in weights.items()}
