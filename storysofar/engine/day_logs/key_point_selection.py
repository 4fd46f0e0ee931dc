"""Choosing the key points: the most important news of the story's last 24 hours."""

import heapq
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from storysofar.engine.day_logs.threaded_logs import DayLogs, LogLine, updates_of
from storysofar.engine.domain.day_digest import Corroboration, LogCandidate
from storysofar.engine.domain.timeline_types import Development, rounded
from storysofar.engine.feature_scoring import PLACES
from storysofar.engine.grading.answer_sheet import FIT_IN_A_LOG
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.grading.line_importance import DayPositionInStory, LineGrade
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
# A log line is graded as one with this share of its day's wording, which is usual in an entry.
USUAL_WEIGHT = 0.15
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
    recent = (line.development for line in reversed(logs.lines) if line.reported.last >= since)
    pinned = (each for each in recent if each.pinned and not each.superseded)
    points = [replace(each, importance=1.0) for each in pinned]
    grades = _LogLineGrades(logs, since, grader)
    weights = _weights(logs, grades, grader)

    def worth(line: LogLine) -> float:
        """Return a line's weight, reduced if it may be outdated or resembles a chosen point."""
        shared = max((cosine(line.development.text, each.text) for each in points), default=0)
        return round(weights[line] * (1 - line.overtaken) ** CAUTION * (1 - shared**2), PLACES)

    def adds(line: LogLine) -> bool:
        """Whether it is fit to print, and on a question that no unpinned point answers yet."""
        text, chosen = line.development.text, (each for each in points if not each.pinned)
        is_said = any(logs.pairs.relation(each.text, text).related >= LIKELY for each in chosen)
        is_fit = grades.is_fit(line) or (not points and grader.is_report(line.day, line.reported))
        if not is_fit or is_said or line.development.pinned:
            return False
        return not grader.is_refused(line.day, line.reported.quote)

    waiting = [line for line in weights if line.overtaken < POSSIBLE]
    while len(points) < MAX_KEY_POINTS:
        best = next(filter(adds, sorted(waiting, key=worth, reverse=True)), None)
        if not best:
            break
        waiting.remove(best)
        points.append(replace(best.development, importance=rounded(worth(best))))
    return tuple(points[:MAX_KEY_POINTS])


class _LogLineGrades:
    """Grades the lines of the threads that have been reported since a moment."""

    def __init__(self, logs: DayLogs, since: float, grader: LineGrader) -> None:
        self._grader = grader
        self.threads = [
            each for each in logs.threads if max(e.reported.last for e in each) >= since
        ]
        members = (line for thread in self.threads for line in thread)
        wanted = [line for line in members if grader.is_on_story(line.reported)]
        grader.reader.read([(line.day, line.reported) for line in wanted])  # One batch is quicker.
        recent = [line for line in wanted if line.reported.last >= since]
        self._asked = self._worth_asking(recent) if grader.sheet else set()

    def importance(self, line: LogLine, echo: Corroboration) -> float:
        fitness, _, importance = self._grade(line, echo)
        return importance + DEATHS * fitness * has_deaths(line.development.text)

    def is_fit(self, line: LogLine) -> bool:
        is_sound = self._grade(line, Corroboration()).fitness >= FIT
        return is_sound and self._grader.is_report(line.day, line.reported)

    def _worth_asking(self, lines: list[LogLine]) -> set[LogLine]:
        importance = {
            line: self._built_in(line, Corroboration(line.reported.articles - 1)).importance
            for line in lines
            if self._grader.is_report(line.day, line.reported)
        }
        best = heapq.nlargest(ASKED, importance, key=importance.__getitem__)
        return {line for line in best if importance[line] >= MIN_IMPORTANCE_TO_ASK}

    def _grade(self, line: LogLine, echo: Corroboration) -> LineGrade:
        built_in, sheet = self._built_in(line, echo), self._grader.sheet
        if sheet and line in self._asked:
            return sheet.regraded(line.day, line.reported.quote, built_in, FIT_IN_A_LOG)
        return built_in

    def _built_in(self, line: LogLine, echo: Corroboration) -> LineGrade:
        """A log line is listed when it was published, so its date is taken as right."""
        reading = self._grader.read(line.day, line.reported)._replace(dated=1)
        in_its_thread = replace(line.reported, echo=echo, weight=USUAL_WEIGHT)
        return self._grader.grade(in_its_thread, reading, DayPositionInStory())


def _weights(logs: DayLogs, grades: _LogLineGrades, grader: LineGrader) -> dict[LogLine, float]:
    """Return each thread's line, weighted as its best report, so a denial ranks as its claim."""
    weights: dict[LogLine, float] = {}
    heirs: dict[LogLine | None, LogLine] = {}
    for thread in grades.threads:
        echo = Corroboration(at_once=sum(line.reported.articles for line in thread) - 1)
        own = {
            line: grades.importance(line, echo)
            for line in thread
            if grader.is_on_story(line.reported) and not line.reported.quote.edited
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
    newest, *earlier = updates_of(thread)
    is_fit = not newest.reported.quote.edited and grades.is_fit(newest)

    def is_better(line: LogLine) -> bool:
        if line.overtaken >= CONCEIVABLE or line not in weights or not grades.is_fit(line):
            return False
        is_slight = weights.get(newest, 0) < SLIGHT * weights[line]
        relation = logs.pairs.relation(line.development.text, newest.development.text)
        return not is_fit or (is_slight and relation.repeats >= LIKELY)

    return next(filter(is_better, earlier), newest)
