"""A timeline from all of a story's articles at once, with no store."""

import math
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import partial
from itertools import islice

from storysofar.engine.domain.article import Arrival, Article, Retraction
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey, is_day
from storysofar.engine.domain.identity import identify
from storysofar.engine.domain.models import Models, Spread
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.versions import Versions, settle
from storysofar.engine.filing import Filings
from storysofar.engine.ranking.baselines.relevance import relevance
from storysofar.engine.selecting.story import Story
from storysofar.engine.summarising.summary import summarise_each

# Articles are filed this many at a time as they are read, so that reading shows the progress made.
BATCH = 1_000

Filed = dict[PeriodKey, list[Excerpt]]


def file_all(
    records: Iterable[Arrival | Article | Retraction],
    timezone: str | None = None,
    known: Filings | None = None,
    spread: Spread = map,
    now: float = math.inf,
) -> Filed:
    """The excerpts of the articles that survive, by period."""
    versions: dict[str, Versions] = {}
    filings: dict[str, dict[PeriodKey, Excerpt]] = {}
    unread = iter(records)
    while batch := list(islice(unread, BATCH)):
        changed = {}
        for record in batch:
            arrival = record if isinstance(record, Arrival) else Arrival("", record)
            for id, item in identify([arrival], partial(map, versions.get)):
                before = versions.get(id, Versions())
                versions[id] = settle(before, item, now)
                if versions[id].current is not before.current:
                    changed[id] = versions[id].current
        (ready := known or Filings()).prepare(filter(None, changed.values()), timezone, spread)
        filings |= {id: ready.of(each, timezone) if each else {} for id, each in changed.items()}
    filed: Filed = defaultdict(list)
    for filing in filings.values():
        for period, excerpt in filing.items():
            filed[period].append(excerpt)
    return filed


def summarise_all(filed: Filed, settings: Settings, models: Models) -> Story:
    w4 = settings.parsed_method.edges == "w4"
    if w4 and not settings.keywords:
        raise InvalidSetting("edges=w4 weighs relevance to the keywords; give some")
    story = Story(models, relevance(filed, settings.keywords) if w4 else None)
    days = {date.fromisoformat(period): filed[period] for period in sorted(filter(is_day, filed))}
    months = {period: excerpts for period, excerpts in filed.items() if not is_day(period)}
    story.update(summarise_each(days, settings, models), months, settings)
    return story
