"""Checking a model on a few lines with known answers, since a weak one makes timelines worse."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from pathlib import Path

from storysofar.consumers.llm.prompts import Choice
from storysofar.engine.domain.llm_types import LineQuestion, PairQuestion, Question, StoryOutline
from storysofar.engine.domain.timeline_types import Quote

# Of the questions of each kind, a model may get this many wrong.
ALLOWED_MISTAKES = 1

Ask = Callable[[Sequence[Question], StoryOutline], list[Choice]]


@dataclass(frozen=True, slots=True)
class ModelCheck:
    model: str
    passed: bool
    questions: int
    mistakes: tuple[str, ...]

    def __str__(self) -> str:
        verdict = "passed the check" if self.passed else "is too weak for the job"
        right = self.questions - len(self.mistakes)
        return f"{self.model} {verdict}: it got {right} of {self.questions} known answers right"


def _quote(text: str, published: date) -> Quote:
    return Quote(text, "", None, None, published.isoformat())


_KNOWN = tomllib.loads(Path(__file__).with_name("known_answers.toml").read_text(encoding="utf-8"))
OUTLINE = StoryOutline(
    tuple(_KNOWN["terms"]), tuple(_quote(text, date.min) for text in _KNOWN["headlines"])
)
# Whether each line earns an entry, and whether the later of each pair overtakes the earlier.
LINES: dict[LineQuestion, bool] = {
    LineQuestion(day, _quote(text, written)): is_worthy
    for day, written, is_worthy, text in _KNOWN["lines"]
}
PAIRS: dict[PairQuestion, bool] = {
    PairQuestion(_quote(first, first_at), _quote(second, second_at)): about == also_about
    for (first_at, about, first), (second_at, also_about, second) in combinations(
        _KNOWN["reports"], 2
    )
}


def harmless(like: Question) -> Question:
    """A question of the same kind, which any working model can answer."""
    return next(iter(LINES)) if isinstance(like, LineQuestion) else next(iter(PAIRS))


def check_model(model: str, ask: Ask) -> ModelCheck:
    grades = zip(LINES.items(), ask(list(LINES), OUTLINE), strict=True)
    misgraded = [
        f"{'left out' if is_worthy else 'would print'}: {question.quote.text}"
        for (question, is_worthy), (mark, grade) in grades
        if (mark == "ok" and grade >= 2) != is_worthy
    ]
    links = zip(PAIRS.items(), ask(list(PAIRS), OUTLINE), strict=True)
    mislinked = [
        f"{'missed' if overtakes else 'imagined'} a conflict: {pair.earlier.text} {pair.later.text}"
        for (pair, overtakes), (link, _) in links
        if link not in (("overtakes",) if overtakes else ("apart", "adds"))
    ]
    passed = max(len(misgraded), len(mislinked)) <= ALLOWED_MISTAKES
    return ModelCheck(model, passed, len(LINES) + len(PAIRS), (*misgraded, *mislinked))
