"""Looking up a language model's answers while a timeline is drafted, and noting those it lacks.

The engine looks up only what it would ask. So an answer that is left over from an earlier state
of the story has no effect, and a streamed story ends as a batch does. Where an answer is missing,
the built-in reader's stands.
"""

from collections.abc import Container, Iterable, Mapping
from datetime import date

from storysofar.engine.domain.llm_types import (
    Answer,
    LineQuestion,
    PairQuestion,
    Question,
    in_time_order,
)
from storysofar.engine.domain.model_protocols import PairModel, PairRelation
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.grading.line_importance import LineGrade
from storysofar.engine.similarity.thread_grouping import SURE

# The range of each grade's importance. The built-in reader places a line within it.
IMPORTANCE = {1: (0.05, 0.25), 2: (0.5, 0.75), 3: (0.8, 1.0)}
# Likewise for its worth. Grade 3 always earns an entry. Models give grade 2 too freely, so that
# earns one only if the built-in reader puts the line's worth at a third or more.
WORTH = {1: (0.05, 0.3), 2: (0.4, 0.85), 3: (0.6, 1.0)}
# An unfit line keeps this share of its grade, so the best of them is taken if a day must have one.
UNFIT_SHARE = 0.05
# A log lists a line on the day that it was published, so it need not tell that day's news.
FIT_IN_A_LOG = "ok", "date"

_RELATIONS = {
    "apart": PairRelation(answered=True),
    "adds": PairRelation(related=1, answered=True),
    "repeats": PairRelation(related=1, repeats=1, answered=True),
    "overtakes": PairRelation(related=1, conflicts=1, newer=1, answered=True),
    "stale": PairRelation(related=1, conflicts=1, newer=0, answered=True),
}

# The relations that the model has given, by the two texts, in both orders.
AnsweredPairs = Mapping[tuple[str, str], PairRelation]


class AnswerSheet:
    def __init__(self, answers: Mapping[str, Answer], keywords: tuple[str, ...]) -> None:
        """`answers` are one model's, by their questions' keys."""
        self._answers, self._keywords = answers, keywords
        self.missing: dict[str, Question] = {}
        self.unanswerable: dict[str, Question] = {}  # The model gave no valid answer to these.

    def about(self, day: date, quote: Quote) -> Answer | None:
        return self._look_up(LineQuestion(day, quote, self._keywords))

    def regraded(
        self,
        day: date,
        quote: Quote,
        built_in: LineGrade,
        fit: Container[str | None] = ("ok",),
    ) -> LineGrade:
        """The line's grade by the model, which must have given it one of the `fit` marks."""
        if not (answer := self.about(day, quote)):
            return built_in
        if not answer.grade or answer.choice not in fit:
            return LineGrade(*(round(UNFIT_SHARE * each, PLACES) for each in built_in))
        worth = _within(*WORTH[answer.grade], built_in.worth)
        return LineGrade(1.0, worth, _within(*IMPORTANCE[answer.grade], built_in.importance))

    def relations(self, pairs: Iterable[tuple[Quote, Quote]], built_in: PairModel) -> AnsweredPairs:
        """The model may not deny a sure conflict, since the log marks that as superseded."""
        found = {}
        for pair in pairs:
            earlier, later = sorted(pair, key=in_time_order)
            texts = earlier.text, later.text
            if texts[0] != texts[1] and (answer := self._look_up(PairQuestion(earlier, later))):
                relation = _RELATIONS.get(answer.choice or "", _RELATIONS["apart"])
                if relation.conflicts or built_in.relation(*texts).conflicts < SURE:
                    found[texts] = relation
                    found[texts[::-1]] = relation._replace(newer=1 - relation.newer)
        return found

    def _look_up(self, question: Question) -> Answer | None:
        if any(each.edited for each in question.quotes):  # An editor's words are never sent.
            return None
        if (answer := self._answers.get(key := question.key)) is None:
            self.missing[key] = question
        elif not answer.choice:
            self.unanswerable[key] = question
        return answer if answer and answer.choice else None


def _within(least: float, most: float, share: float) -> float:
    return round(least + (most - least) * share, PLACES)
