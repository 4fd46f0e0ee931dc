"""Gathering what a story's page shows: the whole story, a view of it, or one day."""

import math
from dataclasses import dataclass, field
from datetime import date
from functools import partial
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
from storysofar.formats.exports import EXPORTS, jsonld, labels
from storysofar.state.site_types import Site
from storysofar.state.store_protocol import StoryHead
from storysofar.web.reader.embedding import COMPACT_HEIGHT, HEIGHT, snippet
from storysofar.web.reader.folded_threads import fold_threads
from storysofar.web.reader.page_sections import arrange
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
    compact: bool = False

    @property
    def template(self) -> str:
        name = "day" if self.day else "compact" if self.compact else "story"
        return f"reader/templates/{name}.html"


def parse_page_request(view: ViewOptions, day: str, page: str, settings: Settings) -> PageRequest:
    if day:
        try:  # The view is kept only for the way back.
            return PageRequest(day=parse_day(day), page=max(int(page or 1), 1), typed=view)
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
    published: PublishedStoryCache,
    head: StoryHead,
    requested: PageRequest,
    *,
    for_desk: bool = False,
) -> dict[str, Any]:
    """The values that the templates of a story's pages are rendered with."""
    timeline = published.timeline(head, requested.view, afresh=for_desk)
    coverage = published.coverage(head)
    settings = settings_of(head).with_options(**requested.view)
    values = {
        "path": f"stories/{quote(head.story, safe='')}",
        "ranked": ranking_number(head),
        "head": head,
        "settings": settings,
        "requested": requested,
        "timeline": timeline,
        "corrections": published.corrections(head),
        # Not the revision's count, which leaves out later articles that made no new revision.
        "articles": sum(day.articles for day in coverage),
        "coverage": {day.date: day for day in coverage},
        "query": urlencode({PARAMETERS[name]: value for name, value in requested.view.items()}),
        # For links that keep the view.
        "view": {PARAMETERS[n]: v for n, v in requested.typed.items() if not requested.problem},
        "snippet": partial(snippet, "{page}", "{script}", labels.title(timeline)),
        "heights": (HEIGHT, COMPACT_HEIGHT),
        "exports": {name: e for name, e in EXPORTS.items() if e.write_log or not requested.day},
    }
    if requested.day:
        return values | _day_values(published, head, requested.day, requested.page, timeline)
    logs = [published.log(head, log.date) for log in timeline.logs[:LINES_A_PAGE] if log.total]
    threads = fold_threads(line for log in logs for line in log.developments)[:LINES_A_PAGE]
    return values | {
        "logs": [log for log in logs if log.total],
        "threads": threads,
        "sections": arrange(timeline, threads, each_once=not for_desk),
        "chosen": {entry.date for entry in timeline.entries},
        "typed": requested.typed,
        "max_sentences": MAX_SENTENCES,
    }


def linked_data(timeline: Timeline, site: Site, address: str) -> str:
    """The story as JSON-LD, which is safe inside a script element."""
    page = {"url": address, "publisher": site.name and {"@type": "Organization", "name": site.name}}
    return jsonld.write(timeline, {name: value for name, value in page.items() if value})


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
        "threads": threads[(page - 1) * LINES_A_PAGE :][:LINES_A_PAGE],
        "page": page,
        "pages": pages,
        "entries": [entry] if (entry := entries_by_day(timeline).get(day)) else [],
        "nearest_entry": min(
            (e.date for e in timeline.entries), key=lambda d: abs(d - day), default=day
        ),
        "before": max((each for each in days if each < day), default=None),
        "after": min((each for each in days if each > day), default=None),
    }
