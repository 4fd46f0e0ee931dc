"""Which of a day's candidates this story would print, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple, Self

from storysofar.engine.domain.day_digest import CandidateLine, DayDigest
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.domain.timeline_types import Quote, reported_at
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.grading.line_importance import DayPositionInStory, LineGrade
from storysofar.engine.language import has_keyword
from storysofar.engine.queries.outlet_matching import was_carried_by
from storysofar.engine.selecting.entry_selection import CandidateDay, CandidateOpeningLine
from storysofar.engine.selecting.headline_choice import matching_titles
from storysofar.engine.selecting.outdated_line_filter import SameDayReports

# The reader model is slow, so at first it gets only this many of a day's sentences and titles.
READ_SENTENCES, READ_TITLES = 6, 2
# If none of those is worth an entry, it gets the rest on this many top days, or to fill a length.
READ_WHOLE = 5
# With no length to fill, this much `worth` earns an entry, or a second line in one.
ENTRY_WORTH, SECOND_LINE_WORTH = 0.55, 0.75
# A language model is asked only about lines that have this much `worth` by the built-in reader.
MIN_WORTH_TO_ASK = 0.05
# This much `fitness` is needed of a headline, and of any line at all.
HEADLINE_FITNESS, MIN_FITNESS = 0.3, 0.1
# A day's lines are put in order by their importance, and this much of their share of its wording,
# which counts for less in a line of little worth.
WORDING_WEIGHT = 2.5
# Any line has a large share of a few lines' wording, so it counts in full only among this many,
# or in a line that has one of the story's keywords.
WORDING_LINES = 5
# This share of an entry's importance is its day's, which is halved by this rank in the date graph.
# The reader is fitted to what lines tell, and the graph to the days that journalists chose.
GRAPH_SHARE, HALF_RANK = 0.5, 15
# A title is shown above a sentence where it can be, so as a first line it counts for this share.
TITLE_DISCOUNT = 0.7
# The bonus for a line from an outlet that the story prefers.
PREFERRED = 0.4


class DayLines(NamedTuple):
    """What a day has to offer, less what is withdrawn or vetoed."""

    day: date
    is_to_come: bool
    shortlist: tuple[CandidateLine, ...]
    headlines: tuple[CandidateLine, ...]
    developments: tuple[CandidateLine, ...]
    posts: Sequence[Quote]

    @classmethod
    def of(cls, digest: DayDigest, posts: Sequence[Quote], grader: LineGrader) -> Self:
        standing, day = grader.standing, digest.day
        lines = (
            standing(digest.shortlist),
            standing(digest.headlines),
            standing(digest.developments),
        )
        return cls(day, day > grader.as_of, *lines, posts)


class DayOffer:
    """The lines that a day offers to `select`. It can be kept while its `lines` are the same."""

    def __init__(self, lines: DayLines, grader: LineGrader) -> None:
        self.lines, self.grader = lines, grader
        self.sentences = [each for each in lines.shortlist if _is_of_the_day(each, lines)]
        posts = (CandidateLine(each, "") for each in lines.posts)
        reports = chain(lines.shortlist, lines.developments, posts)
        self.reports = SameDayReports(lines.day, reports, grader)
        self._ranker: _DayLineRanker | None = None

    def forget_grades(self) -> None:
        self._ranker = None

    def candidate(self, position: DayPositionInStory, *, required: bool) -> CandidateDay:
        """A `required` day offers even unfit lines."""
        day, ranker = self.lines.day, self._ranker
        if not self.grader.settings.parsed_method.grades_lines:
            quotes = [candidate.quote for candidate in self.lines.shortlist]
            return CandidateDay(day, map(CandidateOpeningLine, quotes), lambda _: quotes)
        if not ranker or (ranker.position, ranker.required) != (position, required):
            self._ranker = ranker = _DayLineRanker(self, position, required)
        return CandidateDay(
            day, ranker.first(), ranker.further, ranker.headline, self.reports.current
        )


def _is_of_the_day(line: CandidateLine, lines: DayLines) -> bool:
    """False if the line is filed under this day only for naming it in passing."""
    if line.foreseen or lines.is_to_come:
        return line.foreseen
    is_named = any(each.value == lines.day for each in line.quote.dates)
    return not is_named or reported_at(line.quote).date() == lines.day


class _DayLineRanker:
    """One day's lines at one place in the story. Each is graded only when it is asked for."""

    def __init__(self, offer: DayOffer, position: DayPositionInStory, required: bool) -> None:
        self.position, self.required = position, required
        self._grader, self._reports, self._sentences = offer.grader, offer.reports, offer.sentences
        self._day, self._is_to_come, _, self._titles, *_ = offer.lines
        self._sheet = None if self._is_to_come else offer.grader.sheet
        self._graded: dict[int, LineGrade] = {}  # by each line's `id`, since lines are slow to hash
        self._headlines: dict[Quote, Quote | None] = {}

    def first(self) -> Iterator[CandidateOpeningLine]:
        """The lines that could open the entry, best first."""
        options, rest = self._best
        yield from options
        yield from self._printable(rest)

    def further(self, fill: bool) -> list[Quote]:
        """The lines that could follow the first, best first."""
        return self._every_sentence if fill else self._sure_sentences

    def headline(self, first: Quote) -> Quote | None:
        if first not in self._headlines:
            self._headlines[first] = self._find_headline(first)
        return self._headlines[first]

    @lazy_property
    def _best(self) -> tuple[list[CandidateOpeningLine], list[CandidateLine]]:
        """The printable lines among those read first, and the lines to read if those run out."""
        titles = () if self._is_to_come else self._titles[:READ_TITLES]
        first, rest = self._sentences[:READ_SENTENCES], self._sentences[READ_SENTENCES:]
        if not (self.required or self.position.rank < READ_WHOLE):
            rest = []
        options = self._printable([*first, *titles], titles)
        if rest and not any(each.is_worthy for each in options):
            return self._printable([*first, *rest, *titles], titles), []
        return options, rest

    @lazy_property
    def _every_sentence(self) -> list[Quote]:
        return [each.quote for each in self._printable(self._sentences, required=True)]

    @lazy_property
    def _sure_sentences(self) -> list[Quote]:
        some = self._sentences[:READ_SENTENCES]
        grades = zip(some, self._grades(some), strict=True)
        sure = [each for each, grade in grades if grade.worth >= SECOND_LINE_WORTH]
        return [each.quote for each in self._printable(sure)]

    def _find_headline(self, first: Quote) -> Quote | None:
        own = [each for each in self._titles if each.quote.article_id == first.article_id]
        titles = list(dict.fromkeys((*own, *self._titles[:READ_TITLES])))
        grades = zip(titles, self._grades(titles), strict=True)
        fit = [
            e.quote for e, grade in grades if grade.fitness >= HEADLINE_FITNESS or e.quote == first
        ]
        matching = matching_titles(fit, first, self._grader.pairs)
        return next((each for each in matching if not self._reports.overtaking(each)), None)

    def _printable(
        self,
        lines: Sequence[CandidateLine],
        titles: Collection[CandidateLine] = (),
        required: bool = False,
    ) -> list[CandidateOpeningLine]:
        """Those of the lines that are fit to print, best first.

        Any that a language model has found worthy lead, so that none gives way to a line which
        awaits its answer, only to come back.
        """
        ranked, required, prefer = [], required or self.required, self._grader.settings.prefer
        if not (required or self._sheet):  # A line that is off the story is not worth reading.
            lines = [e for e in lines if self._grader.on_story(self._day, e) >= MIN_FITNESS]
        for each, (fitness, worth, importance) in zip(lines, self._grades(lines), strict=True):
            if fitness >= MIN_FITNESS or required:
                importance *= TITLE_DISCOUNT if any(each is title for title in titles) else 1
                importance += GRAPH_SHARE * (1 / (1 + self.position.rank / HALF_RANK) - importance)
                bonus = self._wording_bonus(each) + PREFERRED * was_carried_by(prefer, each.quote)
                merit = round(importance + bonus * worth**0.5, PLACES)
                option = CandidateOpeningLine(each.quote, importance, worth >= ENTRY_WORTH)
                ranked.append(((option.is_worthy and self._is_answered(each), merit), option))
        return [option for _, option in sorted(ranked, key=lambda pair: pair[0], reverse=True)]

    def _is_answered(self, line: CandidateLine) -> bool:
        return bool(self._sheet and self._sheet.about(self._day, line.quote))

    def _wording_bonus(self, line: CandidateLine) -> float:
        few = min(1, len(self._sentences) / WORDING_LINES)
        is_wanted = few < 1 and has_keyword(line.quote.text, self._grader.settings.keywords)
        return WORDING_WEIGHT * line.weight * (1 if is_wanted else few**2)

    def _grades(self, lines: Sequence[CandidateLine]) -> list[LineGrade]:
        if ungraded := [each for each in lines if id(each) not in self._graded]:
            all_scores = self._grader.read_all([(self._day, each) for each in ungraded])
            self._graded |= zip(
                map(id, ungraded), map(self._grade, ungraded, all_scores), strict=True
            )
        return [self._graded[id(each)] for each in lines]

    def _grade(self, line: CandidateLine, scores: LineScores) -> LineGrade:
        grader, day = self._grader, self._day
        if self._is_to_come:  # Then a preview is just what is wanted.
            scores = scores._replace(dated=grader.is_on_story(day, line))
        grade = grader.grade(day, line, scores, self.position)
        if scores.is_comment and not self._is_to_come:
            # Comment may vote for a day, but it is quoted only to fill a length.
            return LineGrade(*(min(each, MIN_FITNESS / 2) for each in grade))
        if self._sheet and grade.worth >= MIN_WORTH_TO_ASK:
            return self._sheet.regraded(day, line.quote, grade)
        return grade
