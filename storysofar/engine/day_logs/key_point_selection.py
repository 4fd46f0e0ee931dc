"""Choosing the key points: the most important news of the story's last 24 hours."""

import heapq
from collections.abc import Iterable
from datetime import timedelta

from storysofar.engine.day_logs.threaded_logs import DayLogs, LogLine, updates_of
from storysofar.engine.domain.day_digest import LogCandidate
from storysofar.engine.domain.timeline_types import Development, rounded
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.grading.answer_sheet import FIT_IN_A_LOG
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.grading.line_importance import LineGrade
from storysofar.engine.language import cosine, has_deaths
from storysofar.engine.similarity.thread_grouping import CONCEIVABLE, LIKELY, POSSIBLE

MAX_KEY_POINTS = 5
WINDOW = timedelta(hours=24).total_seconds()
# Only a gap this long before the newest report is taken for a silence in the story.
SILENCE = timedelta(days=2).total_seconds()
# A stale key point is worse than a minor one, so being current counts this many times over.
CAUTION = 6
# A report that repeats another, with less than this share of its weight, counts as comment.
SLIGHT = 0.6
# The lowest fitness to print that a key point may have.
FIT = 0.25
# A death toll gains this much, so that one outlet's outweighs an arrest that many have reported.
DEATHS = 0.5
# A language model grades this many of the window's lines: the best by the built-in reader, and
# only those that it gives this much importance.
ASKED, MIN_IMPORTANCE_TO_ASK = 20, 0.05


def window_start(recent: Iterable[LogCandidate]) -> float:
    """Return a day before the second-newest report, so one report cannot empty the key points."""
    by_article = {each.quote.article_id: each.last for each in sorted(recent, key=lambda r: r.last)}
    newest, *before = heapq.nlargest(2, by_article.values()) or [0.0]
    return next((each for each in before if newest - each < SILENCE), newest) - WINDOW


def key_points(logs: DayLogs, since: float, grader: LineGrader) -> tuple[Development, ...]:
    """The pinned lines, then one for each of the most important threads reported after `since`."""
    recent = (line for line in reversed(logs.lines) if line.reported.last >= since)
    points = [each.development(1.0) for each in recent if each.pinned and not each.superseded]
    grades = _LogLineGrades(logs, since, grader)
    weights = _weights(logs, grades)

    def worth(line: LogLine) -> float:
        """Return a line's weight, reduced if it may be outdated or resembles a chosen point."""
        shared = max([cosine(line.shown.text, each.text) for each in points], default=0)
        return round(weights[line] * (1 - line.overtaken) ** CAUTION * (1 - shared**2), PLACES)

    def adds(line: LogLine) -> bool:
        """Whether it is fit to print, and on a question that no unpinned point answers yet."""
        is_fit = grades.is_fit(line) or (not points and grader.is_report(line.day, line.reported))
        text, chosen = line.shown.text, (each.text for each in points if not each.pinned)
        if not is_fit or any(logs.pairs.relation(e, text).related >= LIKELY for e in chosen):
            return False
        return not grader.is_refused(line.day, line.reported.quote)

    # Each point can only lower a line's worth, so just the best line need be weighed again.
    open_lines = (line for line in weights if line.overtaken < POSSIBLE and not line.pinned)
    waiting = sorted((-weights[line], place, line) for place, line in enumerate(open_lines))
    while waiting and len(points) < MAX_KEY_POINTS:
        before, place, best = heapq.heappop(waiting)
        if (now := worth(best)) != -before:
            heapq.heappush(waiting, (-now, place, best))
        elif adds(best):
            points.append(best.development(rounded(now)))
    return tuple(points[:MAX_KEY_POINTS])


class _LogLineGrades:
    """Grades the lines of the threads that have been reported since a moment."""

    def __init__(self, logs: DayLogs, since: float, grader: LineGrader) -> None:
        self._grader = grader
        self.threads = [e for e in logs.threads if max([n.reported.last for n in e]) >= since]
        members = (line for thread in self.threads for line in thread)
        wanted = [line for line in members if grader.is_on_story(line.day, line.reported)]
        self.on_story = set(wanted)
        grader.read_all([(line.day, line.reported) for line in wanted])
        recent = [line for line in wanted if line.reported.last >= since]
        self._asked = self._worth_asking(recent) if grader.sheet else set()

    def importance(self, line: LogLine, other_reports: int) -> float:
        fitness, _, importance = self._grade(line, other_reports)
        return importance + DEATHS * fitness * has_deaths(line.shown.text)

    def is_fit(self, line: LogLine) -> bool:
        return self._grade(line, 0).fitness >= FIT and self._grader.is_report(
            line.day, line.reported
        )

    def _worth_asking(self, lines: list[LogLine]) -> set[LogLine]:
        grade = self._grader.grade_in_log
        importance = {
            line: grade(line.day, line.reported, line.reported.articles - 1).importance
            for line in lines
            if self._grader.is_report(line.day, line.reported)
        }
        best = heapq.nlargest(ASKED, importance, key=importance.__getitem__)
        return {line for line in best if importance[line] >= MIN_IMPORTANCE_TO_ASK}

    def _grade(self, line: LogLine, other_reports: int) -> LineGrade:
        built_in = self._grader.grade_in_log(line.day, line.reported, other_reports)
        if (sheet := self._grader.sheet) and line in self._asked:
            return sheet.regraded(line.day, line.reported.quote, built_in, FIT_IN_A_LOG)
        return built_in


def _weights(logs: DayLogs, grades: _LogLineGrades) -> dict[LogLine, float]:
    """Return each thread's line, weighted as its best report, so a denial ranks as its claim."""
    weights: dict[LogLine, float] = {}
    heirs: dict[LogLine | None, LogLine] = {}
    for thread in grades.threads:
        other_reports = sum([line.reported.articles for line in thread]) - 1
        own = {
            line: grades.importance(line, other_reports)
            for line in thread
            if line in grades.on_story and not line.reported.quote.edited
        }
        heirs |= dict.fromkeys(thread, point := _line_for(thread, own, logs, grades))
        if own:
            weights[point] = max(own.values())
    # A line that another thread may have outdated passes weight to it: all, if that is likely.
    for line in logs.lines:
        if line in weights and line.overtaken >= CONCEIVABLE and (heir := heirs.get(line.by)):
            share = min(line.overtaken / LIKELY, 1)
            weights[heir] = max(weights.get(heir, 0), share * weights[line])
    return weights


def _line_for(
    thread: list[LogLine], weights: dict[LogLine, float], logs: DayLogs, grades: _LogLineGrades
) -> LogLine:
    """The line to show for a thread, which is usually its newest.

    An earlier report that is still current is shown instead if the newest is a post, is unfit to
    print, or only repeats it in passing.
    """
    if len(thread) == 1:
        return thread[0]
    newest, *earlier = updates_of(thread)

    def is_better(line: LogLine) -> bool:
        if line.overtaken >= CONCEIVABLE or line not in weights or not grades.is_fit(line):
            return False
        if newest.reported.quote.edited or not grades.is_fit(newest):
            return True
        is_slight = weights.get(newest, 0) < SLIGHT * weights[line]
        return (
            is_slight and logs.pairs.relation(line.shown.text, newest.shown.text).repeats >= LIKELY
        )

    return next(filter(is_better, earlier), newest)
