"""Grades a line: how fit it is to print, and how much it matters in its story.

The reader model tells an event from a remark, but not a big event from a small one. So logistic
regressions weigh its scores together with how widely the news was reported, and the day's rank.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, Self

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.language import has_deaths, has_toll, stands_alone

# The name of a regression's intercept among its weights.
INTERCEPT = "always"
# A story opens, and ends, with this share of its articles.
OPENING_SHARE = 0.1
# The share of a line's importance that is for being a turning point, and not just a development.
TURNING_POINT_SHARE = 0.5
# A line that tells no development still has this much importance, so that fit lines come first.
BASE_IMPORTANCE = 0.05
# Most flaws are too rare in the labels to be learnt, so any one caps a line's `sound` at this.
MAX_SOUND_IF_FLAWED = 0.2

Weights = Mapping[str, Mapping[str, float]]


class DayPositionInStory(NamedTuple):
    """Where a day stands in its story."""

    rank: int = 0  # by the date graph, from 0
    stage: Literal["before", "opening", "middle", "ending"] = "middle"

    @classmethod
    def of(cls, rank: int, progress: float) -> Self:
        """`progress` is the share of the story's articles that were out by the day's end."""
        if progress < OPENING_SHARE:
            return cls(rank, "opening" if progress else "before")
        return cls(rank, "ending" if progress > 1 - OPENING_SHARE else "middle")


class LineGrade(NamedTuple):
    fitness: float  # the chance that an editor would print it as it is
    worth: float  # and that it tells a real development of this story too
    importance: float


def measures(
    line: CandidateLine, scores: LineScores, on_story: float, position: DayPositionInStory
) -> dict[str, float]:
    """The inputs of the regressions, by the names that their weights have."""
    corroboration = line.echo
    return {
        "reads as a development": _log_odds(scores.development),
        "reads as a turning point": _log_odds(scores.turning_point),
        "on the story": math.log(on_story + 0.01),
        "told at once": math.log1p(corroboration.at_once),
        "told later": math.log1p(corroboration.later),
        "told long after": math.log1p(corroboration.long_after),
        "told before": math.log1p(corroboration.before),
        "share of the day's wording": line.weight,
        "day's rank": math.log1p(position.rank),
        "before the story": position.stage == "before",
        "opens the story": position.stage == "opening",
        "ends the story": position.stage == "ending",
    }


def grade(
    line: CandidateLine,
    scores: LineScores,
    on_story: float,
    position: DayPositionInStory,
    weights: Weights,
) -> LineGrade:
    measured = measures(line, scores, on_story, position)
    development, turning = (chance(weights[name], measured) for name in ("development", "turning"))
    sound = min(scores.sound, 1 if stands_alone(line.quote.text) else MAX_SOUND_IF_FLAWED)
    printable = sound * scores.dated
    matters = (1 - TURNING_POINT_SHARE) * development + TURNING_POINT_SHARE * turning
    importance = printable * ((1 - BASE_IMPORTANCE) * matters + BASE_IMPORTANCE * on_story)
    chances = printable * on_story, printable * development, importance
    return LineGrade(*(round(each, PLACES) for each in chances))


def chance(weights: Mapping[str, float], measured: Mapping[str, float]) -> float:
    """The probability that a logistic regression gives."""
    odds = math.fsum([weights.get(name, 0) * value for name, value in measured.items()])
    return 1 / (1 + math.exp(-odds - weights[INTERCEPT]))


@dataclass(frozen=True, slots=True)
class NoEncoderLineScorer:
    """Stands in for the reader model in the papers' methods. It recognises only casualties."""

    def read(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]:
        return [
            LineScores(
                development=0.9 if has_toll(text) else 0.5,
                turning_point=0.9 if has_deaths(text) else 0.1,
            )
            for text in (line.quote.text for _, line in lines)
        ]


def _log_odds(chance: float) -> float:
    """Smoothed, since a score is rounded to three places and so may be 0 or 1."""
    return math.log((chance + 0.002) / (1.002 - chance))
