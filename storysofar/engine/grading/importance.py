"""From what the reader makes of a line's words to how much the line matters in its story.

Words tell an event from a remark, but not a big event from a small one. So logistic regressions
weigh the reading together with how widely the line's news was told, and its day's standing.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from storysofar.engine.domain.digest import CandidateLine
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.english.casualties import has_deaths, has_toll
from storysofar.engine.english.line_flaws import stands_alone
from storysofar.engine.scoring import PLACES

# Every line has this measure, so its weight is a regression's intercept.
ALWAYS = "always"
# A story opens, and ends, with this share of its articles.
EDGE = 0.1
# The share of a line's importance that is for being a turning point, and not just a development.
TURNING = 0.5
# A line that tells no development still has this much importance, so that fit lines come first.
FOR_FITNESS = 0.05
# Most signs of a fault are too rare in the labels to be learnt, so any holds a line down to this.
WITH_A_SIGN = 0.2

Weights = Mapping[str, Mapping[str, float]]


class DayPosition(NamedTuple):
    """Where a day stands in its story."""

    rank: int = 0  # by the date graph, from 0
    progress: float = 0.5  # the share of the story's articles that were out by its end


class LineGrade(NamedTuple):
    fitness: float  # the chance that an editor would print it as it is
    worth: float  # and that it tells a real development of this story too
    importance: float


def measures(
    line: CandidateLine, reading: LineScores, on_story: float, standing: DayPosition
) -> dict[str, float]:
    echo = line.echo
    return {
        "reads as a development": _odds(reading.development),
        "reads as a turning point": _odds(reading.turning_point),
        "on the story": math.log(on_story + 0.01),
        "told at once": math.log1p(echo.at_once),
        "told later": math.log1p(echo.later),
        "told long after": math.log1p(echo.long_after),
        "told before": math.log1p(echo.before),
        "share of the day's wording": line.weight,
        "day's rank": math.log1p(standing.rank),
        "before the story": standing.progress == 0,
        "opens the story": 0 < standing.progress < EDGE,
        "ends the story": standing.progress > 1 - EDGE,
    }


def grade(
    line: CandidateLine,
    reading: LineScores,
    on_story: float,
    standing: DayPosition,
    weights: Weights,
) -> LineGrade:
    measured = measures(line, reading, on_story, standing)
    development, turning = (chance(weights[name], measured) for name in ("development", "turning"))
    sound = min(reading.sound, 1 if stands_alone(line.quote.text) else WITH_A_SIGN)
    printable = sound * reading.dated
    matters = (1 - TURNING) * development + TURNING * turning
    importance = printable * ((1 - FOR_FITNESS) * matters + FOR_FITNESS * on_story)
    chances = printable * on_story, printable * development, importance
    return LineGrade(*(round(each, PLACES) for each in chances))


def chance(weights: Mapping[str, float], measured: Mapping[str, float]) -> float:
    odds = math.fsum(weights.get(name, 0) * value for name, value in measured.items())
    return 1 / (1 + math.exp(-odds - weights[ALWAYS]))


@dataclass(frozen=True, slots=True)
class NoEncoderReader:
    """For the papers' methods, which use no encoder. It knows only tolls."""

    def read(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]:
        return [
            LineScores(
                development=0.9 if has_toll(text) else 0.5,
                turning_point=0.9 if has_deaths(text) else 0.1,
            )
            for text in (line.quote.text for _, line in lines)
        ]


def _odds(chance: float) -> float:
    """Its logarithm, which is bounded since a reading has only three places."""
    return math.log((chance + 0.002) / (1.002 - chance))
