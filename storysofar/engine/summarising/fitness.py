"""Judging a day's statements, as far as that can be done without the rest of the story."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from storysofar.engine.domain.digest import Candidate
from storysofar.engine.domain.models import Models
from storysofar.engine.judging.clues import placing_clues, step, wording_clues
from storysofar.engine.judging.faults import free_of
from storysofar.engine.scoring import PLACES, Vector
from storysofar.engine.summarising.syndication import Statement

CHANCE_PLACES = 4
_SUPPORT = {"shared_phrases": (0.03, 0.07, 0.12, 0.2), "repeated_phrases": (0.03, 0.1, 0.2)}


def support_clues(features: Mapping[str, Vector]) -> Iterator[list[str]]:
    """For each of a day's statements, how far the others say the like."""
    for row in zip(*(features[name].round(PLACES).tolist() for name in _SUPPORT), strict=True):
        yield [
            f"{name}:{step(v, steps)}"
            for (name, steps), v in zip(_SUPPORT.items(), row, strict=True)
        ]


def line_clues(day: date, statement: Statement, support: Sequence[str]) -> list[str]:
    sentence = statement.sentence
    placing = dict.fromkeys(placing_clues(day, statement.excerpt, sentence))
    return [*wording_clues(sentence.text, sentence.is_title), *placing, *support]


def judged(
    day: date, statement: Statement, models: Models, support: Sequence[str] = (), weight: float = 0
) -> Candidate:
    clues, excerpt = line_clues(day, statement, support), statement.excerpt
    whole, dated, alone, news = (
        free_of(models.fault_weights[fault], clues) for fault in ("junk", "date", "lean", "thin")
    )
    tells = statement.sentence.tells_of(day)
    if day in statement.sentence.days and not tells and excerpt.day != day:
        dated = 0  # It is here only for a date in passing.
    return Candidate(
        statement.quote(),
        excerpt.version,
        weight=weight,
        sound=round(whole * alone * news, CHANCE_PLACES),
        dated=round(dated, CHANCE_PLACES),
        foreseen=tells,
        gist=excerpt.gist,
    )
