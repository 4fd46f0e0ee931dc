"""A timeline from all of a story's articles at once, with no store."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from itertools import islice

from storysofar.engine.domain.article_identity import identify
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey, is_day
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Retraction
from storysofar.engine.domain.model_protocols import Models, ParallelMap
from storysofar.engine.domain.settings import Settings
from storysofar.engine.queries.outlet_matching import is_from
from storysofar.engine.ranking.baselines.keyword_edge_weights import relevance
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.engine.sentence_filing import FilingCache
from storysofar.engine.summarising.day_summary import summarise_each

# Articles are filed this many at a time as they are read, so that reading shows the progress made.
BATCH = 1_000

Filed = dict[PeriodKey, list[Excerpt]]


def file_all(
    records: Iterable[IncomingRecord | Article | Retraction],
    timezone: str | None = None,
    known: FilingCache | None = None,
    spread: ParallelMap = map,
    now: float = math.inf,
) -> Filed:
    """The excerpts of the articles that survive, by period."""
    versions: dict[str, ArticleVersions] = {}
    filings: dict[str, dict[PeriodKey, Excerpt]] = {}
    unread = iter(records)
    while batch := list(islice(unread, BATCH)):
        changed: dict[str, Article | None] = {}
        for record in batch:
            arrival = record if isinstance(record, IncomingRecord) else IncomingRecord("", record)
            changed |= dict(take_in(versions, arrival, now))
        (ready := known or FilingCache()).prepare(filter(None, changed.values()), timezone, spread)
        filings |= {id: ready.of(each, timezone) if each else {} for id, each in changed.items()}
    filed: Filed = defaultdict(list)
    for filing in filings.values():
        for period, excerpt in filing.items():
            filed[period].append(excerpt)
    return filed


def take_in(
    versions: dict[str, ArticleVersions], record: IncomingRecord, now: float
) -> Iterator[tuple[str, Article | None]]:
    """Apply the record to the versions, and yield each id whose current version it changes."""
    for id, item in identify([record], partial(map, versions.get)):
        before = versions.get(id, ArticleVersions())
        versions[id] = apply_item(before, item, now)
        if versions[id].current is not before.current:
            yield id, versions[id].current


def summarise_all(filed: Filed, settings: Settings, models: Models) -> LoadedStory:
    w4 = settings.parsed_method.edges == "w4"
    if w4 and not settings.keywords:
        raise InvalidSetting("edges=w4 weighs relevance to the keywords; give some")
    if names := settings.exclude:
        kept = {p: [e for e in filed[p] if not is_from(names, e.source, e.url)] for p in filed}
        filed = {period: excerpts for period, excerpts in kept.items() if excerpts}
    story = LoadedStory(models, relevance(filed, settings.keywords) if w4 else None)
    days = {date.fromisoformat(period): filed[period] for period in sorted(filter(is_day, filed))}
    months = {period: excerpts for period, excerpts in filed.items() if not is_day(period)}
    story.update(summarise_each(days, settings, models), months, settings)
    return story
