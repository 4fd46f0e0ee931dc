"""The days' logs: their developments and editors' posts, each in its thread."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date

from storysofar.engine.domain.digest import DayDigest, LogCandidate
from storysofar.engine.domain.edits import wording
from storysofar.engine.domain.timeline import DayLog, Development, LogSummary, moment_of, recast
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.selecting.rulings import Rulings
from storysofar.engine.similarity.threads import SURE, Threads

# A day's threads are found beside the reports of this many days on either side.
DAYS_AROUND = 1

_LAST_DAY = date.max.toordinal()


@dataclass(slots=True, eq=False)
class LogLine:
    """A line of a log, with what tells its importance."""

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
        judge: LineGrader,
        edits: Rulings,
    ) -> None:
        self._digests, self._judge, self._edits = digests, judge, edits
        lines = [line for day in around(days) for line in self._read(day)]
        lines.sort(key=lambda line: -moment_of(line.development))
        self.lines = lines[::-1]  # earliest first
        found = Threads([line.development for line in self.lines], judge.pairs, self._is_comment)
        for place in range(len(self.lines)):
            self._mark(place, found)
        # Each thread's lines, earliest first.
        self.threads = [[self.lines[n] for n in each.reports] for each in dict.fromkeys(found.of)]

    def of(self, day: date) -> DayLog:
        developments = tuple(line.development for line in reversed(self.lines) if line.day == day)
        omitted = self._digests[day].omitted if developments and day in self._digests else 0
        return DayLog(day, developments, len(developments), omitted)

    def notice(self, day: date) -> LogSummary:
        log = self.of(day).developments
        version = _hash([(d.article_id, d.published, d.text, d.superseded, d.thread) for d in log])
        overtaken = {each.article_id for each in log if each.superseded} - {""}
        return LogSummary(day, len(log), tuple(sorted(overtaken)), version)

    def _is_comment(self, place: int) -> bool:
        return self._judge.read(self.lines[place].day, self.lines[place].reported).is_comment

    def _mark(self, place: int, found: Threads) -> None:
        line, thread = self.lines[place], found.of[place]
        first = self.lines[thread.reports[0]].development
        line.overtaken, by = found.overtaken[place]
        line.by = self.lines[by]
        line.development = replace(
            line.development,
            superseded=line.overtaken >= SURE,
            thread=_hash((first.article_id, first.text)),
            rerun=place not in thread.updates,
        )

    def _read(self, day: date) -> list[LogLine]:
        """Newest first, among the posts and among the reports."""
        if day in self._edits.hidden:
            return []
        posts = [
            LogCandidate(each, "", last=moment_of(each)) for each in self._edits.posts.get(day, ())
        ]
        reports = self._digests[day].developments if day in self._digests else ()
        lines = [self._line(day, each) for each in (*posts[::-1], *self._judge.standing(reports))]
        # An editor may have put two reports in one set of words, which are then told once.
        reworded = [line for line in lines if line.development.text != line.reported.quote.text]
        first = {line.development.text: line for line in reworded}
        again = {line for line in reworded if first[line.development.text] is not line}
        return [line for line in lines if line not in again]

    def _line(self, day: date, reported: LogCandidate) -> LogLine:
        pins, shown = self._edits.key_points, self._edits.worded(reported.quote)
        pinned = bool(pins) and wording(reported.quote.text) in pins
        outlets = () if reported.quote.edited else tuple(filter(None, (shown.source, *shown.also)))
        return LogLine(day, recast(shown, Development, outlets=outlets, pinned=pinned), reported)


def around(days: Collection[date], reach: int = DAYS_AROUND) -> list[date]:
    """These and their neighbours, newest first."""
    numbers = {day.toordinal() + step for day in days for step in range(-reach, reach + 1)}
    return [date.fromordinal(n) for n in sorted(numbers, reverse=True) if 0 < n <= _LAST_DAY]


def speaker_of(thread: list[LogLine]) -> LogLine:
    return next(line for line in reversed(thread) if not line.development.rerun)


def _hash(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=6).hexdigest()
