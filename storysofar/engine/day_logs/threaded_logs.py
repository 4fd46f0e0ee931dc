"""Building the days' logs from developments and editors' posts, and grouping them in threads."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date

from storysofar.engine.domain.day_digest import DayDigest, LogCandidate
from storysofar.engine.domain.editor_overrides import EditorOverrides
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import (
    DayLog,
    Development,
    LogSummary,
    moment_of,
    recast,
    short_hash,
)
from storysofar.engine.grading.answer_sheet import AnsweredPairs
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.similarity.thread_grouping import SURE, AnsweredPairModel, Threads

# A day's threads are found beside the reports of this many days on either side.
DAYS_AROUND = 1

_LAST_DAY = date.max.toordinal()


@dataclass(slots=True, eq=False)
class LogLine:
    """A line of a log as readers get it, beside the stored candidate that it was made from."""

    day: date
    development: Development
    reported: LogCandidate
    # The chance that it is false or out of date, and the line likeliest to make it so.
    overtaken: float = 0.0
    by: "LogLine | None" = None


class DayLogs:
    """Some days' logs, threaded together and with the days around them."""

    def __init__(
        self,
        days: Collection[date],
        digests: Mapping[date, DayDigest],
        grader: LineGrader,
        overrides: EditorOverrides,
    ) -> None:
        self._digests, self._grader, self._overrides = digests, grader, overrides
        lines = [line for day in around(days) for line in self._lines_of(day)]
        lines.sort(key=lambda line: -moment_of(line.development))
        self.lines = lines[::-1]  # earliest first
        # Each thread's lines, earliest first.
        self.threads: list[list[LogLine]] = []
        self.pairs = AnsweredPairModel(grader.pairs, {})
        self._thread()
        # This mark asserts something, so it is set once, and no language model has a say in it.
        for line in self.lines:
            line.development = replace(line.development, superseded=line.overtaken >= SURE)

    def rethread(self, answered: AnsweredPairs) -> bool:
        """Group the lines again, given a language model's answers. False if they are not new."""
        if answered == self.pairs.answered:
            return False
        self.pairs = replace(self.pairs, answered=answered)
        self._thread()
        return True

    def of(self, day: date) -> DayLog:
        developments = tuple(line.development for line in reversed(self.lines) if line.day == day)
        omitted = self._digests[day].omitted if developments and day in self._digests else 0
        return DayLog(day, developments, len(developments), omitted)

    def summary(self, day: date) -> LogSummary:
        log = self.of(day).developments
        version = short_hash(
            [(d.article_id, d.published, d.text, d.superseded, d.thread) for d in log]
        )
        overtaken = {each.article_id for each in log if each.superseded} - {""}
        return LogSummary(day, len(log), tuple(sorted(overtaken)), version)

    def _thread(self) -> None:
        quotes = [line.development for line in self.lines]
        found = Threads(quotes, self.pairs, self._is_comment, self.pairs.answered)
        for place in range(len(self.lines)):
            self._mark(place, found)
        self.threads = [[self.lines[n] for n in each.reports] for each in dict.fromkeys(found.of)]

    def _is_comment(self, place: int) -> bool:
        return self._grader.read(self.lines[place].day, self.lines[place].reported).is_comment

    def _mark(self, place: int, found: Threads) -> None:
        line, thread = self.lines[place], found.of[place]
        first = self.lines[thread.reports[0]].development
        if not line.development.superseded:
            line.overtaken, by = found.overtaken[place]
            line.by = self.lines[by]
        line.development = replace(
            line.development,
            thread=short_hash((first.article_id, first.text)),
            rerun=place not in thread.updates,
        )

    def _lines_of(self, day: date) -> list[LogLine]:
        """The day's posts and then its reports, each the newest first."""
        if day in self._overrides.hidden:
            return []
        posts = [
            LogCandidate(each, "", last=moment_of(each))
            for each in self._overrides.posts.get(day, ())
        ]
        reports = self._digests[day].developments if day in self._digests else ()
        lines = [self._line(day, each) for each in (*posts[::-1], *self._grader.standing(reports))]
        # If an editor has reworded two reports to the same words, they are listed once.
        reworded = [line for line in lines if line.development.text != line.reported.quote.text]
        first = {line.development.text: line for line in reworded}
        again = {line for line in reworded if first[line.development.text] is not line}
        return [line for line in lines if line not in again]

    def _line(self, day: date, reported: LogCandidate) -> LogLine:
        pins, shown = self._overrides.key_points, self._overrides.reworded(reported.quote)
        pinned = bool(pins) and wording(reported.quote.text) in pins
        outlets = () if reported.quote.edited else tuple(filter(None, (shown.source, *shown.also)))
        return LogLine(day, recast(shown, Development, outlets=outlets, pinned=pinned), reported)


def around(days: Collection[date], reach: int = DAYS_AROUND) -> list[date]:
    """The days, and those within `reach` of them, newest first."""
    numbers = {day.toordinal() + step for day in days for step in range(-reach, reach + 1)}
    return [date.fromordinal(n) for n in sorted(numbers, reverse=True) if 0 < n <= _LAST_DAY]


def updates_of(thread: list[LogLine]) -> list[LogLine]:
    """The thread's lines that do not just tell older news again, newest first."""
    return [line for line in reversed(thread) if not line.development.rerun]
