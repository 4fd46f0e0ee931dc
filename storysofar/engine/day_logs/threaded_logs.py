"""Building the days' logs from developments and editors' posts, and grouping them in threads."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date
from operator import attrgetter

from storysofar.engine.domain.day_digest import DayDigest, LogCandidate
from storysofar.engine.domain.editor_overrides import EditorOverrides
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import (
    DayLog,
    Development,
    LogSummary,
    Quote,
    moment_of,
    recast,
    short_hash,
)
from storysofar.engine.grading.answer_sheet import AnsweredPairs
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.grading.line_memory import KnownLine
from storysofar.engine.similarity.thread_grouping import SURE, AnsweredPairModel, Placement, Threads

# A day's threads are found beside the reports of this many days on either side.
DAYS_AROUND = 1

_LAST_DAY = date.max.toordinal()


@dataclass(slots=True, eq=False)
class LogLine:
    """A line of a log as readers get it, beside the stored candidate that it was made from."""

    day: date
    reported: LogCandidate
    shown: Quote
    moment: float
    pinned: bool
    superseded: bool = False
    thread: str = ""
    rerun: bool = False
    # The chance that it is false or out of date, and the line likeliest to make it so.
    overtaken: float = 0.0
    by: "LogLine | None" = None

    def development(self, importance: float | None = None) -> Development:
        shown = self.shown
        outlets = () if self.reported.quote.edited else filter(None, (shown.source, *shown.also))
        marks = {name: getattr(self, name) for name in ("superseded", "pinned", "thread", "rerun")}
        return recast(shown, Development, outlets=tuple(outlets), importance=importance, **marks)


class ThreadMemory:
    """How the lines were threaded last time. That still holds up to the first that has changed."""

    def __init__(self) -> None:
        self._lines: list[tuple[KnownLine, str]] = []
        self._placements: list[Placement] = []

    def settled(self, lines: list[tuple[KnownLine, str]]) -> list[Placement]:
        pairs = enumerate(zip(self._lines, lines, strict=False))
        first_change = next((n for n, (old, new) in pairs if old != new), len(lines))
        return self._placements[:first_change]

    def keep(self, lines: list[tuple[KnownLine, str]], placements: list[Placement]) -> None:
        self._lines, self._placements = lines, placements


class DayLogs:
    """Some days' logs, threaded together and with the days around them."""

    def __init__(
        self,
        days: Collection[date],
        digests: Mapping[date, DayDigest],
        grader: LineGrader,
        overrides: EditorOverrides,
        memory: ThreadMemory,
    ) -> None:
        self._digests, self._grader, self._overrides = digests, grader, overrides
        self.lines = [line for day in around(days) for line in self._lines_of(day)][::-1]
        self.lines.sort(key=attrgetter("moment"))  # earliest first
        # Each thread's lines, earliest first.
        self.threads: list[list[LogLine]] = []
        self.pairs = AnsweredPairModel(grader.pairs, {})
        known = [(grader.memory.of(e.day, e.reported), e.shown.text) for e in self.lines]
        memory.keep(known, self._thread(memory.settled(known)))
        # This mark asserts something, so it is set once, and no language model has a say in it.
        for line in self.lines:
            line.superseded = line.overtaken >= SURE

    def rethread(self, answered: AnsweredPairs) -> bool:
        """Group the lines again, given a language model's answers. False if they are not new."""
        if answered == self.pairs.answered:
            return False
        self.pairs = replace(self.pairs, answered=answered)
        self._thread([])
        return True

    def of(self, day: date) -> DayLog:
        developments = tuple(line.development() for line in self._newest_first(day))
        omitted = self._digests[day].omitted if developments and day in self._digests else 0
        return DayLog(day, developments, len(developments), omitted)

    def summary(self, day: date) -> LogSummary:
        log = [(each.shown, each) for each in self._newest_first(day)]
        version = short_hash(
            [(q.article_id, q.published, q.text, line.superseded, line.thread) for q, line in log]
        )
        overtaken = {quote.article_id for quote, line in log if line.superseded} - {""}
        return LogSummary(day, len(log), tuple(sorted(overtaken)), version)

    def _newest_first(self, day: date) -> list[LogLine]:
        return [line for line in reversed(self.lines) if line.day == day]

    def _thread(self, settled: list[Placement]) -> list[Placement]:
        lines, quotes = self.lines, [line.shown for line in self.lines]
        found = Threads(quotes, self.pairs, self._is_comment, self.pairs.answered, settled)
        self.threads = [[lines[n] for n in each.reports] for each in dict.fromkeys(found.of)]
        for thread in self.threads:
            id = short_hash((thread[0].shown.article_id, thread[0].shown.text))
            for line in thread:
                line.thread = id
        for line, placed, (chance, by) in zip(
            lines, found.placements, found.overtaken, strict=True
        ):
            line.rerun = not placed.is_update
            if not line.superseded:
                line.overtaken, line.by = chance, lines[by]
        return found.placements

    def _is_comment(self, place: int) -> bool:
        return self._grader.read(self.lines[place].day, self.lines[place].reported).is_comment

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
        reworded = [line for line in lines if line.shown.text != line.reported.quote.text]
        first = {line.shown.text: line for line in reworded}
        again = {line for line in reworded if first[line.shown.text] is not line}
        return [line for line in lines if line not in again]

    def _line(self, day: date, reported: LogCandidate) -> LogLine:
        pins, shown = self._overrides.key_points, self._overrides.reworded(reported.quote)
        pinned = bool(pins) and wording(reported.quote.text) in pins
        return LogLine(day, reported, shown, moment_of(shown), pinned)


def around(days: Collection[date], reach: int = DAYS_AROUND) -> list[date]:
    """The days, and those within `reach` of them, newest first."""
    numbers = {day.toordinal() + step for day in days for step in range(-reach, reach + 1)}
    return [date.fromordinal(n) for n in sorted(numbers, reverse=True) if 0 < n <= _LAST_DAY]


def updates_of(thread: list[LogLine]) -> list[LogLine]:
    """The thread's lines that do not just tell older news again, newest first."""
    return [line for line in reversed(thread) if not line.rerun]
