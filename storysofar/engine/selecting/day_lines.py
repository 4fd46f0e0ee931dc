"""Which of a day's candidates this story would print, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain

from storysofar.engine.domain.digest import CandidateLine, DayDigest
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.domain.timeline import Quote, reported_at
from storysofar.engine.english.words import has_keyword
from storysofar.engine.grading.importance import DayPosition, LineGrade
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.scoring import PLACES
from storysofar.engine.selecting.headlines import heading
from storysofar.engine.selecting.overtaken import DayReports
from storysofar.engine.selecting.selection import CandidateDay, OpeningLine

# Reading is dear. So at first only this many of a day's sentences are read, and of its titles.
READ_SENTENCES, READ_TITLES = 6, 2
# If those give nothing, the rest are read on this many of the best days, or to fill a length.
READ_WHOLE = 5
# With no length to fill, this much `worth` earns an entry, or a second line in one.
WORTHY, SECOND_LINE = 0.55, 0.75
# This much `fitness` is needed of a headline, and of any line at all.
HEADLINE, HOPELESS = 0.3, 0.1
# A day's lines are put in order by their importance, and this much of their share of its wording,
# which counts for less in a line of little worth.
WORDING = 2.5
# Any line has a large share of a few lines' wording, so it counts in full only among this many,
# or in a line that has one of the story's keywords.
WORDING_LINES = 5
# This share of an entry's importance is its day's, which is halved by this rank in the date graph.
# The reader is fitted to what lines tell, and the graph to the days that journalists chose.
GRAPH, HALF_RANK = 0.5, 15
# A title is shown above a sentence where it can be, so as a first line it counts for this share.
TITLE = 0.7


def candidate_day(
    judge: LineGrader,
    digest: DayDigest,
    posts: Sequence[Quote],
    standing: DayPosition,
    *,
    required: bool,
) -> CandidateDay:
    """A `required` day offers every line that it has, however unfit."""
    if not judge.settings.parsed_method.judges_lines:
        quotes = [candidate.quote for candidate in judge.standing(digest.shortlist)]
        return CandidateDay(digest.day, map(OpeningLine, quotes), quotes)
    lines = _DayLines(judge, digest, posts, standing, required)
    return CandidateDay(
        digest.day, lines.first(), lines.further(), lines.headline, lines.reports.current
    )


class _DayLines:
    """One day's lines. None is read until it is asked for."""

    def __init__(
        self,
        judge: LineGrader,
        digest: DayDigest,
        posts: Sequence[Quote],
        standing: DayPosition,
        required: bool,
    ) -> None:
        self._judge, self._day = judge, digest.day
        self._standing, self._required = standing, required
        self._sentences = list(filter(self._is_of_the_day, judge.standing(digest.shortlist)))
        self._titles = list(judge.standing(digest.headlines))
        reported = judge.standing(chain(digest.shortlist, digest.developments))
        reports = chain(reported, (CandidateLine(each, "") for each in posts))
        self.reports = DayReports(self._day, reports, judge.pairs, partial(judge.read, self._day))

    def first(self) -> Iterator[OpeningLine]:
        titles = self._titles[:READ_TITLES] if self._day <= self._judge.as_of else []
        first, rest = self._sentences[:READ_SENTENCES], self._sentences[READ_SENTENCES:]
        if not (self._required or self._standing.rank < READ_WHOLE):
            rest = []
        options = self._options([*first, *titles], titles)
        if rest and not any(each.is_worthy for each in options):
            options, rest = self._options([*first, *rest, *titles], titles), []
        yield from options
        yield from self._options(rest)

    def further(self) -> Iterator[Quote]:
        if self._judge.settings.fills("sentences"):
            yield from (each.quote for each in self._options(self._sentences, required=True))
        else:
            some = self._sentences[:READ_SENTENCES]
            grades = zip(some, self._grades(some), strict=True)
            sure = [each for each, found in grades if found.worth >= SECOND_LINE]
            yield from (each.quote for each in self._options(sure))

    def headline(self, first: Quote) -> Quote | None:
        own = [each for each in self._titles if each.quote.article_id == first.article_id]
        titles = list(dict.fromkeys((*own, *self._titles[:READ_TITLES])))
        grades = zip(titles, self._grades(titles), strict=True)
        fit = [e.quote for e, found in grades if found.fitness >= HEADLINE or e.quote == first]
        heads = heading(fit, first, self._judge.pairs)
        return next((each for each in heads if not self.reports.overtaking(each)), None)

    def _options(
        self,
        lines: Sequence[CandidateLine],
        titles: Collection[CandidateLine] = (),
        required: bool = False,
    ) -> list[OpeningLine]:
        """Those that could be printed, best first."""
        found = []
        for each, (fitness, worth, importance) in zip(lines, self._grades(lines), strict=True):
            if fitness >= HOPELESS or required or self._required:
                importance *= TITLE if any(each is title for title in titles) else 1
                importance += GRAPH * (1 / (1 + self._standing.rank / HALF_RANK) - importance)
                merit = round(importance + self._wording(each) * worth**0.5, PLACES)
                found.append((merit, OpeningLine(each.quote, importance, worth >= WORTHY)))
        return [option for _, option in sorted(found, key=lambda pair: -pair[0])]

    def _wording(self, line: CandidateLine) -> float:
        few = min(1, len(self._sentences) / WORDING_LINES)
        is_wanted = few < 1 and has_keyword(line.quote.text, self._judge.settings.keywords)
        return WORDING * line.weight * (1 if is_wanted else few**2)

    def _grades(self, lines: Sequence[CandidateLine]) -> list[LineGrade]:
        readings = self._judge.reader.read([(self._day, each) for each in lines])
        return list(map(self._grade, lines, readings))

    def _grade(self, line: CandidateLine, reading: LineScores) -> LineGrade:
        judge = self._judge
        if self._day > judge.as_of:  # Of a day to come, a preview is just what is wanted.
            reading = reading._replace(dated=judge.is_on_story(line))
        found = judge.grade(line, reading, self._standing)
        if self._day <= judge.as_of and reading.is_comment:
            # Comment may vote for a day, but it is quoted only to fill a length.
            return LineGrade(*(min(each, HOPELESS / 2) for each in found))
        return found

    def _is_of_the_day(self, line: CandidateLine) -> bool:
        """Not if it is here only for a date in passing."""
        day, quote = self._day, line.quote
        is_named = any(each.value == day for each in quote.dates)
        is_dated_there = reported_at(quote).date() == day or not is_named
        return line.foreseen or (is_dated_there and day <= self._judge.as_of)
