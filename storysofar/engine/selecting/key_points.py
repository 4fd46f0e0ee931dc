"""What a reader who arrives now must know. It goes by the reports' times, never by their days."""

import heapq
from collections.abc import Iterable
from datetime import timedelta

from storysofar.engine.domain.digest import Reported
from storysofar.engine.domain.models import PairModel
from storysofar.engine.domain.timeline import Development
from storysofar.engine.judging.importance import echoes, importance
from storysofar.engine.scoring import PLACES
from storysofar.engine.selecting.lines import ON_STORY, PLAUSIBLE, Judge
from storysofar.engine.selecting.logs import Line, Logs
from storysofar.engine.similarity.threads import CONCEIVABLE, LIKELY, POSSIBLE
from storysofar.engine.text.words import cosine

MAX_KEY_POINTS = 5
WINDOW = timedelta(hours=24).total_seconds()
# Only a gap this long before the newest report is taken for a silence in the story.
SILENCE = timedelta(days=2).total_seconds()
# A stale key point is worse than a minor one, so being current counts this many times over.
CAUTION = 6
# A report that repeats another with less than this share of its weight is comment on it.
SLIGHT = 0.6


def window_start(recent: Iterable[Reported]) -> float:
    """A day before the newest report but one, so that no one report can empty the key points."""
    by_article = {each.quote.article_id: each.last for each in sorted(recent, key=lambda r: r.last)}
    newest, *before = heapq.nlargest(2, by_article.values()) or [0.0]
    return next((each for each in before if newest - each < SILENCE), newest) - WINDOW


def key_points(logs: Logs, since: float, judge: Judge) -> tuple[Development, ...]:
    """Those pinned, then a line for each of the weightiest threads that were reported since."""
    recent = (line.development for line in reversed(logs.lines) if line.reported.last >= since)
    points = [each for each in recent if each.pinned and not each.superseded]
    weights = _weights(logs, since, judge)

    def worth(line: Line) -> float:
        """Less for sharing the wording of a point above, as one reaction from many people does."""
        shared = max((cosine(line.development.text, each.text) for each in points), default=0)
        return round(weights[line] * (1 - line.overtaken) ** CAUTION * (1 - shared**2), PLACES)

    def adds(line: Line) -> bool:
        """Two threads may be on one question after all. A pinned line holds back no newer one."""
        text, chosen = line.development.text, (each for each in points if not each.pinned)
        is_said = any(judge.pairs.relation(each.text, text).related >= LIKELY for each in chosen)
        is_fit = line.reported.sound >= PLAUSIBLE or not points
        return is_fit and not (is_said or line.development.pinned)

    waiting = [line for line in weights if line.overtaken < POSSIBLE]
    while len(points) < MAX_KEY_POINTS:
        best = next(filter(adds, sorted(waiting, key=worth, reverse=True)), None)
        if not best:
            break
        waiting.remove(best)
        points.append(best.development)
    return tuple(points[:MAX_KEY_POINTS])


def _weights(logs: Logs, since: float, judge: Judge) -> dict[Line, float]:
    """For each thread's line. A thread weighs as its best report, so a denial has the claim's."""
    recent = [thread for thread in logs.threads if max(e.reported.last for e in thread) >= since]
    members = {line for thread in recent for line in thread}
    lines = [line for line in logs.lines if line in members]
    echo = dict(zip(lines, echoes([line.development.text for line in lines]), strict=True))
    later = {line: number for number, line in enumerate(reversed(lines))}

    weights: dict[Line, float] = {}
    heirs: dict[Line | None, Line] = {}
    for thread in recent:
        outlets = len({outlet for line in thread for outlet in line.development.outlets})
        articles = sum(line.reported.articles for line in thread)
        own = {
            line: importance(line.development.text, outlets, articles, echo[line], later[line])
            * line.reported.sound
            * on_story**2
            for line in thread
            if (on_story := judge.on_story(line.reported)) >= ON_STORY
            and not line.reported.quote.edited
        }
        heirs |= dict.fromkeys(thread, point := _line_for(thread, own, judge.pairs))
        if own:
            weights[point] = max(own.values())
    # A line that another thread may have overtaken hands on its weight: all of it, if likely.
    for line in lines:
        if line in weights and line.overtaken >= CONCEIVABLE and (heir := heirs.get(line.by)):
            share = min(line.overtaken / LIKELY, 1)
            weights[heir] = max(weights.get(heir, 0), share * weights[line])
    return weights


def _line_for(thread: list[Line], weights: dict[Line, float], pairs: PairModel) -> Line:
    """Its newest report, unless that only mentions news that an earlier one tells.

    A post or an unfit line likewise gives way, to a report that it has not put in doubt.
    """
    newest, *earlier = (line for line in reversed(thread) if not line.development.rerun)
    is_fit = not newest.reported.quote.edited and newest.reported.sound >= PLAUSIBLE

    def is_better(line: Line) -> bool:
        if line.overtaken >= CONCEIVABLE or line not in weights or line.reported.sound < PLAUSIBLE:
            return False
        is_slight = weights.get(newest, 0) < SLIGHT * weights[line]
        repeats = pairs.relation(line.development.text, newest.development.text).repeats >= LIKELY
        return not is_fit or (is_slight and repeats)

    return next(filter(is_better, earlier), newest)
