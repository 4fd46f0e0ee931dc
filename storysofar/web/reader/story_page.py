"""Gathering what a story's page shows: the whole story, a view of it, or one day."""

import math
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import Query

from storysofar.consumers.stories.story_management import settings_of
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import (
    MAX_DATES,
    MAX_SENTENCES,
    Settings,
    ViewOptions,
    checked,
    parse_day,
)
from storysofar.engine.domain.timeline_types import Timeline, entries_by_day
from storysofar.formats.exports import EXPORTS
from storysofar.state.store_protocol import StoryHead
from storysofar.web.reader.folded_threads import fold_threads
from storysofar.web.shared.event_streams import ranking_number
from storysofar.web.shared.published_story_cache import PublishedStoryCache
from storysofar.web.shared.view_parameters import PARAMETERS

LINES_A_PAGE = 50

DayParameter = Annotated[str, Query(description="One day, with its log.")]
PageParameter = Annotated[str, Query(description="Which page of that log.")]

# Error messages that use the form's labels.
_PROBLEMS = {
    "dates": f"Days must be a whole number from 1 to {MAX_DATES:,}.",
    "sentences": f"Sentences must be a whole number from 1 to {MAX_SENTENCES}.",
    "start": "From must be a date, such as 2024-03-26.",
    "end": "To must be a date, such as 2024-03-26.",
}


@dataclass(frozen=True, slots=True)
class PageRequest:
    """What a page's query string asks for. If it is invalid, the whole story is shown."""

    view: ViewOptions = field(default_factory=ViewOptions)
    day: date | None = None
    page: int = 1
    problem: str = ""  # why it is invalid
    typed: ViewOptions = field(default_factory=ViewOptions)  # for the form, valid or not

    @property
    def template(self) -> str:
        return "reader/templates/day.html" if self.day else "reader/templates/story.html"


def parse_page_request(view: ViewOptions, day: str, page: str, settings: Settings) -> PageRequest:
    if day:
        try:
            return PageRequest(day=parse_day(day), page=max(int(page or 1), 1))
        except (InvalidSetting, ValueError):
            return PageRequest(problem="That link names no day, so this is the whole story.")
    for name, value in view.items():
        try:
            checked({name: value})
        except InvalidSetting:
            return PageRequest(problem=_PROBLEMS[name], typed=view)
    try:
        settings.with_options(**view)
    except InvalidSetting:
        return PageRequest(problem="From must not be later than To.", typed=view)
    return PageRequest(view, typed=view)


def page_values(
    published: PublishedStoryCache, head: StoryHead, requested: PageRequest, *, is_editor: bool
) -> dict[str, Any]:
    """The values that `story.html` and `day.html` are rendered with."""
    timeline = published.timeline(head, requested.view, is_editor=is_editor)
    coverage = published.coverage(head)
    settings = settings_of(head).with_options(**requested.view)
    values = {
        "path": f"stories/{quote(head.story, safe='')}",
        "ranked": ranking_number(head),
        "is_editor": is_editor,
        "head": head,
        "settings": settings,
        "requested": requested,
        "timeline": timeline,
        # Not the revision's count, which leaves out later articles that made no new revision.
        "articles": sum(day.articles for day in coverage),
        "coverage": {day.date: day for day in coverage},
        "query": urlencode({PARAMETERS[name]: value for name, value in requested.view.items()}),
        "exports": {name: e for name, e in EXPORTS.items() if e.write_log or not requested.day},
    }
    if requested.day:
        return values | _day_values(published, head, requested.day, requested.page, timeline)
    newest = timeline.latest.date
    if "end" in requested.view and settings.end and newest and settings.end < newest:
        timeline = replace(timeline, key_points=(), logs=(), upcoming=())
    logs = [published.log(head, log.date) for log in timeline.logs[:LINES_A_PAGE] if log.total]
    return values | {
        "timeline": timeline,
        "logs": logs,
        "lines": fold_threads(line for log in logs for line in log.developments)[:LINES_A_PAGE],
        "chosen": {entry.date for entry in timeline.entries},
        "typed": requested.typed,
        "max_sentences": MAX_SENTENCES,
    }


def _day_values(
    published: PublishedStoryCache, head: StoryHead, day: date, page: int, timeline: Timeline
) -> dict[str, Any]:
    log = published.log(head, day)
    threads = fold_threads(log.developments)
    pages = max(math.ceil(len(threads) / LINES_A_PAGE), 1)
    page = min(page, pages)
    days = {each.date for each in published.coverage(head) if each.articles}
    days |= {each.date for each in timeline.entries} | {each.date for each in timeline.logs}
    return {
        "log": log,
        "lines": threads[(page - 1) * LINES_A_PAGE :][:LINES_A_PAGE],
        "page": page,
        "pages": pages,
        "entries": [entry] if (entry := entries_by_day(timeline).get(day)) else [],
        "before": max((each for each in days if each < day), default=None),
        "after": min((each for each in days if each > day), default=None),
    }
