"""Which of a day's candidates this story would print, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from storysofar.engine.domain.day_digest import CandidateLine, DayDigest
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


def candidate_day(
    grader: LineGrader,
    digest: DayDigest,
    posts: Sequence[Quote],
    position: DayPositionInStory,
    *,
    required: bool,
) -> CandidateDay:
    """The lines that a day offers to `select`. A `required` day offers even unfit ones."""
    if not grader.settings.parsed_method.grades_lines:
        quotes = [candidate.quote for candidate in grader.standing(digest.shortlist)]
        return CandidateDay(digest.day, map(CandidateOpeningLine, quotes), quotes)
    lines = _DayLineRanker(grader, digest, posts, position, required)
    return CandidateDay(
        digest.day, lines.first(), lines.further(), lines.headline, lines.reports.current
    )


class _DayLineRanker:
    """One day's lines, each of which is graded only when it is asked for."""

    def __init__(
        self,
        grader: LineGrader,
        digest: DayDigest,
        posts: Sequence[Quote],
        position: DayPositionInStory,
        required: bool,
    ) -> None:
        self._grader, self._day = grader, digest.day
        self._position, self._required = position, required
        self._sheet = grader.sheet if self._day <= grader.as_of else None
        self._sentences = list(filter(self._is_of_the_day, grader.standing(digest.shortlist)))
        self._titles = list(grader.standing(digest.headlines))
        reported = grader.standing(chain(digest.shortlist, digest.developments))
        reports = chain(reported, (CandidateLine(each, "") for each in posts))
        self.reports = SameDayReports(self._day, reports, grader)

    def first(self) -> Iterator[CandidateOpeningLine]:
        """The lines that could open the entry, best first."""
        titles = self._titles[:READ_TITLES] if self._day <= self._grader.as_of else []
        first, rest = self._sentences[:READ_SENTENCES], self._sentences[READ_SENTENCES:]
        if not (self._required or self._position.rank < READ_WHOLE):
            rest = []
        options = self._printable([*first, *titles], titles)
        if rest and not any(each.is_worthy for each in options):
            options, rest = self._printable([*first, *rest, *titles], titles), []
        yield from options
        yield from self._printable(rest)

    def further(self) -> Iterator[Quote]:
        """The lines that could follow the first, best first."""
        if self._grader.settings.fills("sentences"):
            yield from (each.quote for each in self._printable(self._sentences, required=True))
        else:
            some = self._sentences[:READ_SENTENCES]
            grades = zip(some, self._grades(some), strict=True)
            sure = [each for each, grade in grades if grade.worth >= SECOND_LINE_WORTH]
            yield from (each.quote for each in self._printable(sure))

    def headline(self, first: Quote) -> Quote | None:
        own = [each for each in self._titles if each.quote.article_id == first.article_id]
        titles = list(dict.fromkeys((*own, *self._titles[:READ_TITLES])))
        grades = zip(titles, self._grades(titles), strict=True)
        fit = [
            e.quote for e, grade in grades if grade.fitness >= HEADLINE_FITNESS or e.quote == first
        ]
        matching = matching_titles(fit, first, self._grader.pairs)
        return next((each for each in matching if not self.reports.overtaking(each)), None)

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
        ranked = []
        for each, (fitness, worth, importance) in zip(lines, self._grades(lines), strict=True):
            if fitness >= MIN_FITNESS or required or self._required:
                importance *= TITLE_DISCOUNT if any(each is title for title in titles) else 1
                importance += GRAPH_SHARE * (1 / (1 + self._position.rank / HALF_RANK) - importance)
                bonus = self._wording_bonus(each)
                bonus += PREFERRED * was_carried_by(self._grader.settings.prefer, each.quote)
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
        all_scores = self._grader.reader.read([(self._day, each) for each in lines])
        return list(map(self._grade, lines, all_scores))

    def _grade(self, line: CandidateLine, scores: LineScores) -> LineGrade:
        grader = self._grader
        if self._day > grader.as_of:  # Of a day to come, a preview is just what is wanted.
            scores = scores._replace(dated=grader.is_on_story(line))
        grade = grader.grade(line, scores, self._position)
        if self._day <= grader.as_of and scores.is_comment:
            # Comment may vote for a day, but it is quoted only to fill a length.
            return LineGrade(*(min(each, MIN_FITNESS / 2) for each in grade))
        if self._sheet and grade.worth >= MIN_WORTH_TO_ASK:
            return self._sheet.regraded(self._day, line.quote, grade)
        return grade

    def _is_of_the_day(self, line: CandidateLine) -> bool:
        """False if the line is filed under this day only for naming it in passing."""
        day, quote = self._day, line.quote
        is_named = any(each.value == day for each in quote.dates)
        is_dated_there = reported_at(quote).date() == day or not is_named
        return line.foreseen or (is_dated_there and day <= self._grader.as_of)
