"""Grading a line for one story: whether it may be shown, is about the story, and matters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date

from storysofar.engine.domain.day_digest import C, CandidateLine
from storysofar.engine.domain.model_protocols import (
    MIN_REPORT_CHANCE,
    LineScorer,
    LineScores,
    Models,
    PairModel,
    PairRelation,
)
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.grading.answer_sheet import AnsweredPairs, AnswerSheet
from storysofar.engine.grading.line_importance import (
    DayPositionInStory,
    LineGrade,
    NoEncoderLineScorer,
    chance,
    grade,
)
from storysofar.engine.grading.story_subject import StorySubject
from storysofar.engine.similarity.thread_grouping import CopyOnlyPairModel

# A line is taken to be of the story if the chance is at least this.
ON_STORY = 0.4
# A language model is asked about two reports only if they have this chance of being in one thread.
MIN_RELATED_TO_ASK = 0.003


@dataclass(frozen=True, slots=True)
class LineGrader:
    """Combines the reader's scores for a line with what is known of the story now."""

    subject: StorySubject
    models: Models
    settings: Settings
    allows: Callable[[CandidateLine], bool]  # false for a line that is withdrawn or vetoed
    as_of: date
    ahead: frozenset[str]  # the articles that are dated ahead of the clock
    sheet: AnswerSheet | None = None  # if a language model reads this story
    _measured: dict[tuple[str, str], float] = field(default_factory=dict)  # by article and text

    @property
    def pairs(self) -> PairModel:
        return (
            self.models.pairs if self.settings.parsed_method.finds_threads else CopyOnlyPairModel()
        )

    @property
    def reader(self) -> LineScorer:
        return (
            self.models.reader
            if self.settings.parsed_method.grades_lines
            else NoEncoderLineScorer()
        )

    def read(self, day: date, candidate: CandidateLine) -> LineScores:
        """An editor's own words are taken as they are."""
        return LineScores() if candidate.quote.edited else self.reader.read([(day, candidate)])[0]

    def on_story(self, candidate: CandidateLine) -> float:
        judged = self.settings.parsed_method.grades_lines and self.subject.is_known
        if candidate.quote.edited or not judged:
            return 1.0
        if (key := (candidate.quote.article_id, candidate.quote.text)) not in self._measured:
            measured = self.subject.measures(candidate, self.settings.keywords)
            off = chance(self.models.line_weights["off"], measured)
            self._measured[key] = round(1 - off, PLACES)
        return self._measured[key]

    def is_on_story(self, candidate: CandidateLine) -> bool:
        return self.on_story(candidate) >= ON_STORY

    def is_report(self, day: date, candidate: CandidateLine) -> bool:
        """Whether its article is neither comment nor a preview."""
        reading = self.read(day, candidate)
        return reading.report - reading.preview >= MIN_REPORT_CHANCE

    def grade(
        self, candidate: CandidateLine, reading: LineScores, standing: DayPositionInStory
    ) -> LineGrade:
        on_story, weights = self.on_story(candidate), self.models.line_weights
        return grade(candidate, reading, on_story, standing, weights)

    def might_relate(self, first: Quote, second: Quote) -> bool:
        return self.pairs.relation(first.text, second.text).related >= MIN_RELATED_TO_ASK

    def answered(self, pairs: Iterable[tuple[Quote, Quote]]) -> AnsweredPairs:
        """The language model's relations for those of the pairs that are worth asking about."""
        wanted = (pair for pair in pairs if self.might_relate(*pair))
        return self.sheet.relations(wanted) if self.sheet else {}

    def relation(self, first: Quote, second: Quote) -> PairRelation:
        """How two reports relate, by the language model if it has said, or else the pair model."""
        texts = first.text, second.text
        return self.answered([(first, second)]).get(texts) or self.pairs.relation(*texts)

    def standing(self, candidates: Iterable[C]) -> Iterable[C]:
        """The candidates that are not withdrawn, vetoed or dated ahead."""
        return (c for c in candidates if c.quote.article_id not in self.ahead and self.allows(c))
