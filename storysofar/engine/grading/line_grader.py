"""What this story makes of a line: whether it still stands, is news of the story, and matters."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date

from storysofar.engine.domain.digest import C, CandidateLine
from storysofar.engine.domain.model_protocols import (
    REPORT,
    LineReader,
    LineScores,
    Models,
    PairModel,
)
from storysofar.engine.domain.settings import Settings
from storysofar.engine.grading.importance import (
    DayPosition,
    LineGrade,
    NoEncoderReader,
    chance,
    grade,
)
from storysofar.engine.grading.story_subject import StorySubject
from storysofar.engine.scoring import PLACES
from storysofar.engine.selecting.vetoes import Vetoes
from storysofar.engine.similarity.threads import NoPairModel

# A line is taken to be of the story if the chance is at least this.
ON_STORY = 0.4


@dataclass(frozen=True, slots=True)
class LineGrader:
    """Has the reader read lines, and grades them for this story as it stands."""

    subject: StorySubject
    models: Models
    settings: Settings
    withdrawn: Collection[CandidateLine]
    as_of: date
    ahead: frozenset[str]  # the articles that are dated ahead of the clock
    vetoes: Vetoes
    _measured: dict[tuple[str, str], float] = field(default_factory=dict)  # by article and text

    @property
    def pairs(self) -> PairModel:
        return self.models.pairs if self.settings.parsed_method.finds_threads else NoPairModel()

    @property
    def reader(self) -> LineReader:
        return self.models.reader if self.settings.parsed_method.judges_lines else NoEncoderReader()

    def read(self, day: date, candidate: CandidateLine) -> LineScores:
        """An editor's own words are taken as they are."""
        return LineScores() if candidate.quote.edited else self.reader.read([(day, candidate)])[0]

    def on_story(self, candidate: CandidateLine) -> float:
        judged = self.settings.parsed_method.judges_lines and self.subject.is_known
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
        return reading.report - reading.preview >= REPORT

    def grade(
        self, candidate: CandidateLine, reading: LineScores, standing: DayPosition
    ) -> LineGrade:
        on_story, weights = self.on_story(candidate), self.models.line_weights
        return grade(candidate, reading, on_story, standing, weights)

    def standing(self, candidates: Iterable[C]) -> Iterable[C]:
        """Those that are not withdrawn, vetoed or dated ahead."""
        current = (each for each in candidates if each.quote.article_id not in self.ahead)
        if self.vetoes:
            current = (each for each in current if not self.vetoes.cover(each.quote))
        # A candidate is slow to hash, and seldom is any withdrawn.
        return (c for c in current if c not in self.withdrawn) if self.withdrawn else current
