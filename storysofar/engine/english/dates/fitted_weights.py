"""The weights of the tagger's two logistic regressions. `scripts/fit_dates.py` makes them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

Features = dict[str, float]
Question = Literal["direction", "certainty"]


def path_of(question: Question) -> Path:
    return Path(__file__).with_name(f"{question}.tsv")


@cache
def weights_for(question: Question) -> Mapping[str, float]:
    rows = (line.split("\t") for line in path_of(question).read_text("ascii").splitlines())
    return {feature: float(weight) for feature, weight in rows}


def log_odds(question: Question, features: Features) -> float:
    weights = weights_for(question)
    return sum([weights[name] * value for name, value in features.items() if name in weights])
