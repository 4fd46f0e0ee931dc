"""Grading a line for one story: whether it may be shown, is about the story, and matters."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from storysofar.engine.domain.day_digest import C, CandidateLine, Corroboration
from storysofar.engine.domain.model_protocols import (
    MIN_REPORT_CHANCE,
    LineScorer,
    LineScores,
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
    Weights,
    chance,
    grade,
)
from storysofar.engine.grading.line_memory import KnownLine, LineMemory
from storysofar.engine.grading.remembered_models import RememberedModels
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
# A log line is graded as one with this share of its day's wording, which is usual in an entry.
USUAL_WEIGHT = 0.15


@dataclass(frozen=True, slots=True)
class LineGrader:
    """Combines the reader's scores for a line with what is known of the story now."""

    subject: StorySubject
    memory: LineMemory
    models: RememberedModels
    weights: Weights
    settings: Settings
    allows: Callable[[CandidateLine], bool] | None  # false for a line that is withdrawn or vetoed
    as_of: date
    ahead: frozenset[str]  # the articles that are dated ahead of the clock
    sheet: AnswerSheet | None = None  # if a language model reads this story

    @property
    def pairs(self) -> PairModel:
        return self.models if self.settings.parsed_method.finds_threads else CopyOnlyPairModel()

    @property
    def reader(self) -> LineScorer:
        return self.models if self.settings.parsed_method.grades_lines else NoEncoderLineScorer()

    def read(self, day: date, line: CandidateLine) -> LineScores:
        return self.memory.of(day, line).scores or self.read_all([(day, line)])[0]

    def read_all(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]:
        """The reader may take them side by side. An editor's own words are taken as they are."""
        known = [(day, self.memory.of(day, line)) for day, line in lines]
        if unread := [(day, e) for day, e in known if not (e.scores or e.line.quote.edited)]:
            found = self.reader.read([(day, each.line) for day, each in unread])
            for (_, each), scores in zip(unread, found, strict=True):
                each.scores = scores
        return [each.scores or LineScores() for _, each in known]

    def on_story(self, day: date, line: CandidateLine) -> float:
        known = self.memory.of(day, line)
        if known.on_story is None:
            known.on_story = self._measure(day, known)
        return known.on_story

    def _measure(self, day: date, known: KnownLine) -> float:
        judged = self.settings.parsed_method.grades_lines and self.subject.is_known
        if known.line.quote.edited or not judged:
            return 1.0
        terms = known.terms or self.subject.terms_measured(known.line, self.settings.keywords)
        self.memory.note_terms(day, known, terms)
        measured = self.subject.measures(known.line, self.settings.keywords)
        return round(1 - chance(self.weights["off"], measured), PLACES)

    def is_on_story(self, day: date, line: CandidateLine) -> bool:
        return self.on_story(day, line) >= ON_STORY

    def is_report(self, day: date, line: CandidateLine) -> bool:
        """Whether its article is neither comment nor a preview."""
        reading = self.read(day, line)
        return reading.report - reading.preview >= MIN_REPORT_CHANCE

    def grade(
        self, day: date, line: CandidateLine, reading: LineScores, position: DayPositionInStory
    ) -> LineGrade:
        return grade(line, reading, self.on_story(day, line), position, self.weights)

    def grade_in_log(self, day: date, line: CandidateLine, other_reports: int) -> LineGrade:
        """A log line is listed when it was published, so its date is taken as right."""
        grades = self.memory.of(day, line).in_log
        if other_reports not in grades:
            reading, on_story = self.read(day, line)._replace(dated=1), self.on_story(day, line)
            echoed = replace(line, echo=Corroboration(other_reports), weight=USUAL_WEIGHT)
            grades[other_reports] = grade(
                echoed, reading, on_story, DayPositionInStory(), self.weights
            )
        return grades[other_reports]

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

    def standing(self, lines: tuple[C, ...]) -> tuple[C, ...]:
        """The lines that are not withdrawn, vetoed or dated ahead."""
        if self.ahead:
            lines = tuple([each for each in lines if each.quote.article_id not in self.ahead])
        return tuple(filter(self.allows, lines)) if self.allows else lines
