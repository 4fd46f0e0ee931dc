"""The line model: a logistic regression for each fault that an editor finds in a line."""

import math
from collections.abc import Mapping
from itertools import repeat
from operator import mul

from storysofar.engine.scoring import PLACES

# In the order that an editor looks for them. A line is marked with the first that it has:
# it is no whole sentence, is off the story, is under the wrong date, leans on other words, or
# tells no development.
FAULTS = ("junk", "off", "date", "lean", "thin")
# Every line has this clue, so its weight is the regression's intercept.
ALWAYS = "always"
# What being fit to print adds to a line's weight. More than this costs ROUGE and gains little.
FITNESS_WORTH = 0.04


def free_of(weights: Mapping[str, float], measures: Mapping[str, float]) -> float:
    """The chance that a line does not have the fault. A clue is a measure that is 1 if present."""
    weighed = map(mul, map(weights.get, measures, repeat(0.0)), measures.values())
    return chance(weights.get(ALWAYS, 0.0) + sum(weighed))


def chance(odds: float) -> float:
    """That a line does not have a fault, from the log-odds that it does."""
    return 1 / (1 + math.exp(odds))


def merit(weight: float, fitness: float) -> float:
    """What orders a day's lines: how much news each holds, and how fit it is to print."""
    return round(weight + FITNESS_WORTH * fitness, PLACES)
