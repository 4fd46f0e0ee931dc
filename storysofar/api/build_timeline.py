"""Building one timeline or one day's log from articles, with no store."""

import logging
import time
from datetime import date
from typing import TYPE_CHECKING, Unpack

from storysofar.api.discovering import warning_if_mixed
from storysofar.api.input_reading import Articles, usable_articles
from storysofar.consumers.llm.settings import LlmRequest
from storysofar.engine.domain.settings import Settings, StoryOptions, required_day
from storysofar.engine.domain.timeline_types import DayLog, Timeline

if TYPE_CHECKING:
    from storysofar.engine.selecting.draft import EngineDraft

_log = logging.getLogger("storysofar")


def build(
    articles: Articles,
    *,
    processes: int | None = 1,
    asking: LlmRequest | None = None,
    **options: Unpack[StoryOptions],
) -> Timeline:
    """One timeline from all the articles, keeping no state. Bad records are logged and skipped.

    It waits for the language model that `asking`, or else the environment, names.
    """
    return _draft(articles, Settings().with_options(**options), processes, asking).timeline()


def build_log(
    articles: Articles,
    day: date | str,
    *,
    processes: int | None = 1,
    asking: LlmRequest | None = None,
    **options: Unpack[StoryOptions],
) -> DayLog:
    """One day's log from all the articles, keeping no state."""
    settings, wanted = Settings().with_options(**options), required_day(day)
    return _draft(articles, settings, processes, asking).log(wanted)


def _draft(
    articles: Articles, settings: Settings, processes: int | None, asking: LlmRequest | None
) -> "EngineDraft":
    from storysofar.api.model_loading import models_on
    from storysofar.consumers.llm.unstored_story import draft_with_llm
    from storysofar.engine.batch_timeline import file_all, summarise_all

    asking = asking or LlmRequest()
    with models_on(processes) as models:
        models.load_for(settings.parsed_method)
        records = warning_if_mixed(usable_articles(articles), settings.keywords)
        filed = file_all(records, settings.timezone, spread=models.spread, now=time.time())
        draft, note = draft_with_llm(summarise_all(filed, settings, models), settings, asking)
    if note:
        _log.warning("%s", note)
    return draft
