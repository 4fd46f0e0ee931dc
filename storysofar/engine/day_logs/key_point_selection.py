"""Choosing the key points: the most important news of the story's last 24 hours."""

import heapq
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from storysofar.engine.day_logs.threaded_logs import DayLogs, LogLine, updates_of
from storysofar.engine.domain.day_digest import Corroboration, LogCandidate
from storysofar.engine.domain.timeline_types import Development, rounded
from storysofar.engine.feature_scoring import PLACES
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
    weights = _weights(logs, since, grader)

    def worth(line: LogLine) -> float:
        """Return a line's weight, reduced if it may be outdated or resembles a chosen point."""
        shared = max((cosine(line.development.text, each.text) for each in points), default=0)
        return round(weights[line] * (1 - line.overtaken) ** CAUTION * (1 - shared**2), PLACES)

    def adds(line: LogLine) -> bool:
        """Whether it is fit to print, and on a question that no unpinned point answers yet."""
        text, chosen = line.development.text, (each for each in points if not each.pinned)
        is_said = any(grader.pairs.relation(each.text, text).related >= LIKELY for each in chosen)
        is_fit = _is_fit(line, grader) or (not points and grader.is_report(line.day, line.reported))
        return is_fit and not (is_said or line.development.pinned)

    waiting = [line for line in weights if line.overtaken < POSSIBLE]
    while len(points) < MAX_KEY_POINTS:
        best = next(filter(adds, sorted(waiting, key=worth, reverse=True)), None)
        if not best:
            break
        waiting.remove(best)
        points.append(replace(best.development, importance=rounded(worth(best))))
    return tuple(points[:MAX_KEY_POINTS])


def _weights(logs: DayLogs, since: float, grader: LineGrader) -> dict[LogLine, float]:
    """Return each thread's line, weighted as its best report, so a denial ranks as its claim."""
    recent = [thread for thread in logs.threads if max(e.reported.last for e in thread) >= since]
    members = {line for thread in recent for line in thread}
    wanted = (line for line in members if grader.is_on_story(line.reported))
    grader.reader.read([(line.day, line.reported) for line in wanted])  # One batch is quicker.
    weights: dict[LogLine, float] = {}
    heirs: dict[LogLine | None, LogLine] = {}
    for thread in recent:
        echo = Corroboration(at_once=sum(line.reported.articles for line in thread) - 1)
        own = {
            line: _importance(line, echo, grader)
            for line in thread
            if grader.is_on_story(line.reported) and not line.reported.quote.edited
        }
        heirs |= dict.fromkeys(thread, point := _line_for(thread, own, grader))
        if own:
            weights[point] = max(own.values())
    # A line that another thread may have outdated passes weight to it: all, if that is likely.
    for line in filter(members.__contains__, logs.lines):
        if line in weights and line.overtaken >= CONCEIVABLE and (heir := heirs.get(line.by)):
            share = min(line.overtaken / LIKELY, 1)
            weights[heir] = max(weights.get(heir, 0), share * weights[line])
    return weights


def _importance(line: LogLine, echo: Corroboration, grader: LineGrader) -> float:
    fitness, _, importance = _grade(line, echo, grader)
    return importance + DEATHS * fitness * has_deaths(line.development.text)


def _is_fit(line: LogLine, grader: LineGrader) -> bool:
    return _grade(line, Corroboration(), grader).fitness >= FIT and grader.is_report(
        line.day, line.reported
    )


def _grade(line: LogLine, echo: Corroboration, grader: LineGrader) -> LineGrade:
    """Grade a log line. It is listed when it was published, so its date is taken as right."""
    reading = grader.read(line.day, line.reported)._replace(dated=1)
    in_its_thread = replace(line.reported, echo=echo, weight=USUAL_WEIGHT)
    return grader.grade(in_its_thread, reading, DayPositionInStory())


def _line_for(thread: list[LogLine], weights: dict[LogLine, float], grader: LineGrader) -> LogLine:
    """The line to show for a thread, which is usually its newest.

    An earlier report that is still current is shown instead if the newest is a post, is unfit to
    print, or only repeats it in passing.
    """
    newest, *earlier = updates_of(thread)
    is_fit = not newest.reported.quote.edited and _is_fit(newest, grader)

    def is_better(line: LogLine) -> bool:
        if line.overtaken >= CONCEIVABLE or line not in weights or not _is_fit(line, grader):
            return False
        is_slight = weights.get(newest, 0) < SLIGHT * weights[line]
        relation = grader.pairs.relation(line.development.text, newest.development.text)
        return not is_fit or (is_slight and relation.repeats >= LIKELY)

    return next(filter(is_better, earlier), newest)
