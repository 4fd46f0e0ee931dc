"""Judging a day's statements, as far as that can be done without the rest of the story."""

import math
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache, partial
from operator import add

import numpy as np

from storysofar.engine.domain.models import Models
from storysofar.engine.judging.clues import placing_clues, wording_clues
from storysofar.engine.judging.faults import ALWAYS, chance
from storysofar.engine.judging.signs import stands_alone
from storysofar.engine.scoring import PLACES, Vector
from storysofar.engine.summarising.period import Statement

CHANCE_PLACES = 4
# Some signs of a fault are too rare for the fit to weigh, so any sign holds a line down to this.
SUSPECT = 0.2
_SUPPORT = {"shared_phrases": (0.03, 0.07, 0.12, 0.2), "repeated_phrases": (0.03, 0.1, 0.2)}
_SUPPORT_CLUES = {
    name: np.array([f"{name}:{step}" for step in range(len(steps) + 1)], object)
    for name, steps in _SUPPORT.items()
}

Clues = tuple[str, ...]
# The chances that a line is whole, stands alone and tells a development; and that it is of the day.
Chances = tuple[float, float]


def support_clues(features: Mapping[str, Vector]) -> list[Clues]:
    """For each of a day's statements, how far the others say the like of it."""
    clues = (
        _SUPPORT_CLUES[name][np.searchsorted(steps, features[name].round(PLACES), "right")].tolist()
        for name, steps in _SUPPORT.items()
    )
    return list(zip(*clues, strict=True))


def line_clues(day: date, statement: Statement) -> Clues:
    sentence = statement.sentence
    placing = dict.fromkeys(placing_clues(day, statement.excerpt, sentence))
    return *wording_clues(sentence.text, sentence.is_title), *placing


class Fitness:
    """Judges the statements of one day, and reads each only once."""

    def __init__(self, day: date, models: Models) -> None:
        self._day, self._odds = day, partial(_odds, models)
        self._own_odds = cache(lambda each: _odds(models, (ALWAYS, *line_clues(day, each))))
        self._known: dict[tuple[Statement, Clues], Chances] = {}

    def of(self, statement: Statement, support: Clues = ()) -> Chances:
        if (key := (statement, support)) not in self._known:
            self._known[key] = self._judge(statement, support)
        return self._known[key]

    def _judge(self, statement: Statement, support: Clues) -> Chances:
        odds = map(add, self._own_odds(statement), self._odds(support))
        not_junk, dated, not_leaning, not_thin = map(chance, odds)
        day, sentence = self._day, statement.sentence
        if day in sentence.days and statement.excerpt.day != day and not sentence.tells_of(day):
            dated = 0  # It is here only for a date in passing.
        most = 1 if stands_alone(sentence.text) else SUSPECT
        sound = min(not_junk * not_leaning * not_thin, most)
        return round(sound, CHANCE_PLACES), round(dated, CHANCE_PLACES)


def _odds(models: Models, clues: Iterable[str]) -> tuple[float, ...]:
    """Of each fault that a line shows by itself."""
    rows = filter(None, map(models.clue_weights.get, clues))
    return tuple(map(math.fsum, zip((0, 0, 0, 0), *rows, strict=True)))
