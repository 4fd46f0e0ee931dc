"""Gathering what a story's page shows: the whole story, a view of it, or one day."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, cast
from urllib.parse import quote, urlencode

from storysofar.consumers.stories.settings import settings_of
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import (
    MAX_DATES,
    MAX_SENTENCES,
    Settings,
    ViewOptions,
    checked,
    parse_day,
)
from storysofar.engine.domain.timeline import Timeline, entries_by_day
from storysofar.formats.exports import EXPORTS
from storysofar.state.store import StoryHead
from storysofar.web.chart import chart
from storysofar.web.editions import Editions
from storysofar.web.folding import fold
from storysofar.web.hub import ranking_of
from storysofar.web.views import PARAMETERS

LINES_A_PAGE = 50

# In the form's own words.
_PROBLEMS = {
    "dates": f"Days must be a whole number from 1 to {MAX_DATES:,}.",
    "sentences": f"Sentences must be a whole number from 1 to {MAX_SENTENCES}.",
    "start": "From must be a date, such as 2024-03-26.",
    "end": "To must be a date, such as 2024-03-26.",
}


@dataclass(frozen=True, slots=True)
class Asked:
    """What a page's address asks for. With a `problem`, the whole story is shown beside it."""

    view: ViewOptions = field(default_factory=ViewOptions)
    day: date | None = None
    page: int = 1
    problem: str = ""
    typed: ViewOptions = field(default_factory=ViewOptions)


def read_address(view: ViewOptions, day: str, page: str, settings: Settings) -> Asked:
    if day:
        try:
            return Asked(day=parse_day(day), page=max(int(page or 1), 1))
        except (InvalidSetting, ValueError):
            return Asked(problem="That link names no day, so this is the whole story.")
    for name, value in view.items():
        try:
            checked({name: value})
        except InvalidSetting:
            return Asked(problem=_PROBLEMS[name], typed=view)
    try:
        settings.with_options(**view)
    except InvalidSetting:
        return Asked(problem="From must not be later than To.", typed=view)
    return Asked(view, typed=view)


def contents(editions: Editions, head: StoryHead, asked: Asked, *, insider: bool) -> dict[str, Any]:
    """The values that `story.html` and `day.html` are rendered with."""
    timeline = editions.timeline(head, asked.view, insider=insider)
    coverage = editions.coverage(head)
    values = {
        "path": f"stories/{quote(head.story, safe='')}",
        "ranked": ranking_of(head),
        "insider": insider,
        "closed": head.is_closed,
        "partial": bool(head.filling),
        "asked": asked,
        "timeline": timeline,
        # A revision's own count stands still while articles change nothing in it.
        "articles": sum(day.articles for day in coverage),
        "coverage": {day.date: day for day in coverage},
        "query": urlencode({PARAMETERS[name]: value for name, value in asked.view.items()}),
        "exports": {name: e for name, e in EXPORTS.items() if e.write_log or not asked.day},
    }
    if asked.day:
        return values | _day(editions, head, asked.day, asked.page, timeline)
    settings = settings_of(head).with_options(**asked.view)
    newest = timeline.latest.date
    if "end" in asked.view and settings.end and newest and settings.end < newest:
        timeline = replace(timeline, key_points=(), logs=(), upcoming=())
    logs = [editions.log(head, log.date) for log in timeline.logs[:LINES_A_PAGE] if log.total]
    return values | {
        "timeline": timeline,
        "logs": logs,
        "lines": fold(line for log in logs for line in log.developments)[:LINES_A_PAGE],
        "chart": chart(coverage, {entry.date for entry in timeline.entries}),
        "settings": settings,
        "typed": cast(dict[str, str], asked.typed),
        "max_sentences": MAX_SENTENCES,
    }


def _day(
    editions: Editions, head: StoryHead, day: date, page: int, timeline: Timeline
) -> dict[str, Any]:
    log = editions.log(head, day)
    folds = fold(log.developments)
    pages = max(-(-len(folds) // LINES_A_PAGE), 1)
    page = min(page, pages)
    days = {each.date for each in editions.coverage(head) if each.articles}
    days |= {each.date for each in timeline.entries} | {each.date for each in timeline.logs}
    return {
        "log": log,
        "lines": folds[(page - 1) * LINES_A_PAGE :][:LINES_A_PAGE],
        "page": page,
        "pages": pages,
        "entries": [entry] if (entry := entries_by_day(timeline).get(day)) else [],
        "before": max((each for each in days if each < day), default=None),
        "after": min((each for each in days if each > day), default=None),
    }
