"""A timeline's key points and latest news, and each day's log."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from storysofar.engine.day_logs.key_point_review import review_key_points
from storysofar.engine.day_logs.key_point_selection import key_points, window_start
from storysofar.engine.day_logs.threaded_logs import DayLogs, LogLine, ThreadMemory, updates_of
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.editor_overrides import EditorOverrides
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.timeline_types import (
    DayLog,
    Development,
    LatestNews,
    Timeline,
)
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.similarity.thread_grouping import LIKELY

MAX_LATEST = 5
# The key points reach back three days at most, and time zones may spread those over five dates.
LIVE_DAYS = 5


class RecentNews:
    def __init__(
        self,
        digests: Mapping[date, DayDigest],
        published: Sequence[date],
        grader: LineGrader,
        overrides: EditorOverrides,
        memory: ThreadMemory,
    ) -> None:
        """`published` has the days on which any article came out, in order."""
        self._digests, self._grader, self._overrides = digests, grader, overrides
        self._memory = memory
        newest = published[: -LIVE_DAYS - 1 : -1]
        recent = [(day, each) for day in newest for each in digests[day].developments]
        recent = [(day, each) for day, each in recent if each.quote.article_id not in grader.ahead]
        self._since = window_start(each for _, each in recent)
        live = {*newest[:1], *(day for day, each in recent if each.last >= self._since)}
        live |= {day for day in overrides.posts if day >= min(live, default=date.min)}
        self.days = sorted(live, reverse=True)

    def timeline(self) -> Timeline:
        settings, latest = self._grader.settings, self._latest()
        return Timeline(
            title=settings.title,
            standfirst=settings.standfirst,
            latest=latest if settings.log else replace(latest, sentences=self._posts(latest.date)),
            key_points=key_points(self._logs, self._since, self._grader),
            logs=tuple(map(self._logs.summary, self.days)),
        )

    def published_log(self, day: date) -> DayLog:
        """The day's log or, in a story that publishes none, only its editors' posts."""
        if self._grader.settings.log:
            return self.log(day)
        return DayLog(day, posts := self._posts(day), len(posts))

    def log(self, day: date) -> DayLog:
        """Return a day's log. The newest days are threaded together, so their thread ids agree."""
        if day in self.days:
            return self._logs.of(day)
        # A future day has a log too, of the articles that are dated ahead.
        grader = replace(self._grader, ahead=frozenset()) if [day] > self.days[:1] else self._grader
        return DayLogs({day}, self._digests, grader, self._overrides, ThreadMemory()).of(day)

    @lazy_property
    def _logs(self) -> DayLogs:
        logs = DayLogs(self.days, self._digests, self._grader, self._overrides, self._memory)
        if self._grader.sheet:
            review_key_points(logs, self._since, self._grader)
        return logs

    def _posts(self, day: date | None) -> tuple[Development, ...]:
        if day is None or day not in self._overrides.posts:
            return ()
        times = {each.published for each in self._overrides.posts[day]}
        return tuple(e for e in self.log(day).developments if e.edited and e.published in times)

    def _latest(self) -> LatestNews:
        """One line for each thread that has had a report since the newest day's first line.

        Times are compared as instants: one zone's evening may follow another's next morning.
        """
        if not self.days:
            return LatestNews()
        day, lines = self.days[0], self._logs.lines
        start = min((e.moment for e in lines if e.day == day), default=None)
        place = {line: place for place, line in enumerate(lines)}
        speakers = (
            self._newest_report(thread)
            for thread in self._logs.threads
            if start is not None and thread[-1].moment >= start
        )
        newest = heapq.nlargest(MAX_LATEST, filter(None, speakers), key=place.__getitem__)
        return LatestNews(day, tuple(line.development() for line in newest))

    def _newest_report(self, thread: list[LogLine]) -> LogLine | None:
        """The thread's newest update that is not comment or a preview, unless it is overtaken."""
        if not any(self._grader.is_on_story(line.day, line.reported) for line in thread):
            return None
        for age, line in enumerate(updates_of(thread)):
            if self._grader.is_report(line.day, line.reported):
                return line if age == 0 or line.overtaken < LIKELY else None
        return None
