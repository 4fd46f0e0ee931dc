"""Finding the stories in a set of articles, and warning of a set that is plainly mixed."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from storysofar.api.input_reading import Articles, usable_articles
from storysofar.engine.domain.discovery_types import FoundStory
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection

if TYPE_CHECKING:
    from storysofar.engine.domain.article_versions import ArticleVersions

R = TypeVar("R", bound=IncomingRecord | Rejection)


def discover(
    articles: Articles,
    *,
    processes: int | None = 1,
    progress: Callable[[int, int], object] | None = None,
) -> list[FoundStory]:
    """The stories in a mixed set, biggest first, keeping no state. Each has two articles or more.

    `progress` is told how many articles have been placed, and how many there are.
    """
    from storysofar.api.model_loading import models_on
    from storysofar.engine.discovery.batch_discovery import find_stories

    current = current_versions(articles).values()
    with models_on(processes) as models:
        models.embed([])
        return find_stories(current, models, progress or (lambda done, total: None))


def current_versions(articles: Articles) -> dict[str, Article]:
    """By id, the articles that survive their corrections and retractions."""
    from storysofar.engine.batch_timeline import take_in

    versions: dict[str, ArticleVersions] = {}
    records = usable_articles(articles)
    last = dict(change for each in records for change in take_in(versions, each, time.time()))
    return {id: article for id, article in last.items() if article}


def warning_if_mixed(records: Iterable[R], keywords: tuple[str, ...]) -> Iterator[R]:
    """Pass the records on, and at their end log a warning if they are plainly many stories."""
    from storysofar.engine.discovery.mixed_input import InputSample
    from storysofar.models import shipped

    sample = InputSample()
    for record in records:
        if isinstance(record, IncomingRecord) and isinstance(record.item, Article):
            sample.add(record.item)
        yield record
    if sample.is_many_stories(shipped().rarity, keywords):
        logging.getLogger("storysofar").warning(
            "these articles seem to be about many different stories, so one timeline of them will "
            "make little sense; `storysofar discover` finds the stories in them"
        )
