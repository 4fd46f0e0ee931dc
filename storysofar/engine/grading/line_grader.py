"""Grading a line for one story: whether it may be shown, is about the story, and matters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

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
from storysofar.engine.domain.timeline_types import Quote, moment_of
from storysofar.engine.feature_scoring import PLACES, best_first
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
# The pair model misses some updates altogether, so reports this close in time are always compared.
CLOSE_IN_TIME = timedelta(hours=12).total_seconds()
# A line that is to be shown is compared with no more than this many reports.
RIVALS = 14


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

    def relation(self, first: Quote, second: Quote) -> PairRelation:
        """How two reports relate, by the language model if it has said, or else the pair model."""
        built_in = self.pairs.relation(*(texts := (first.text, second.text)))
        if not self.sheet or built_in.related < MIN_RELATED_TO_ASK:
            return built_in
        return self.sheet.relations([(first, second)], self.pairs).get(texts, built_in)

    def is_refused(self, day: date, quote: Quote) -> bool:
        """Whether a language model finds no news of the story in it."""
        answer = self.sheet.about(day, quote) if self.sheet else None
        return answer is not None and (not answer.grade or answer.choice in ("junk", "off"))

    def compared(self, quote: Quote, reports: Iterable[Quote]) -> AnsweredPairs:
        """The language model's relations between a quote and the reports that are most like it."""
        if not self.sheet:
            return {}

        def is_worth_asking(other: Quote) -> bool:
            is_close = 0 < abs(moment_of(other) - moment_of(quote)) < CLOSE_IN_TIME
            related = self.pairs.relation(quote.text, other.text).related
            return is_close or related >= MIN_RELATED_TO_ASK

        others = [each for each in reports if each.text != quote.text]
        topics = self.pairs.topics([each.text for each in (quote, *others)])
        nearest = (others[place] for place in best_first(topics[1:] @ topics[0])[:RIVALS])
        asked = ((quote, each) for each in nearest if is_worth_asking(each))
        return self.sheet.relations(asked, self.pairs)

    def standing(self, candidates: Iterable[C]) -> Iterable[C]:
        """The candidates that are not withdrawn, vetoed or dated ahead."""
        return (c for c in candidates if c.quote.article_id not in self.ahead and self.allows(c))
