"""Building one timeline or one day's log from articles, with no store."""

import time
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING, Unpack

from storysofar.api.input_reading import Input, usable_articles
from storysofar.engine.domain.settings import Settings, StoryOptions, required_day
from storysofar.engine.domain.timeline_types import DayLog, Timeline

if TYPE_CHECKING:
    from storysofar.engine.selecting.draft import EngineDraft


def build(
    articles: Iterable[Input], *, processes: int | None = 1, **options: Unpack[StoryOptions]
) -> Timeline:
    """One timeline from all the articles, keeping no state. Bad records are logged and skipped."""
    return _draft(articles, Settings().with_options(**options), processes).timeline()


def build_log(
    articles: Iterable[Input],
    day: date | str,
    *,
    processes: int | None = 1,
    **options: Unpack[StoryOptions],
) -> DayLog:
    """One day's log from all the articles, keeping no state."""
    settings, wanted = Settings().with_options(**options), required_day(day)
    return _draft(articles, settings, processes).log(wanted)


def _draft(articles: Iterable[Input], settings: Settings, processes: int | None) -> "EngineDraft":
    from storysofar.api.model_loading import models_on
    from storysofar.engine.batch_timeline import file_all, summarise_all
    from storysofar.engine.selecting.draft import EngineDraft

    with models_on(processes) as models:
        models.load_for(settings.parsed_method)
        filed = file_all(
            usable_articles(articles), settings.timezone, spread=models.spread, now=time.time()
        )
        return EngineDraft(summarise_all(filed, settings, models), settings, clock=time.time())
