"""The ingest step. It reads and writes only the articles it is given and the days they touch."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any

from storysofar.consumers.steps.stories import configure, settings_of
from storysofar.consumers.steps.writing import WRITE_SIZE, Attempt, batches, until_written
from storysofar.engine.domain.article import Arrival, Rejection
from storysofar.engine.domain.excerpt import Filing, PeriodKey, is_day
from storysofar.engine.domain.identity import Read, identify
from storysofar.engine.domain.models import Models
from storysofar.engine.domain.versions import Item, Outcome, Versions, settle_all
from storysofar.engine.filing import Filings
from storysofar.engine.queries.query import parse_query, text_of
from storysofar.engine.summarising.summary import summarise
from storysofar.state.store import Change, Head, Store, StoredArticle

# How each of an article's records counted, and the periods that it touched.
_Effect = tuple[list[Outcome], list[PeriodKey]]


@dataclass(frozen=True, slots=True)
class Report:
    """What became of some records. Reports add up with `+`."""

    accepted: int = 0
    updated: int = 0
    retracted: int = 0
    duplicates: int = 0
    rejections: list[Rejection] = field(default_factory=list)
    days_recomputed: list[date] = field(default_factory=list)

    @classmethod
    def of(cls, counts: Counter[Outcome], rejections: list[Rejection]) -> "Report":
        return cls(
            counts["accepted"],
            counts["updated"],
            counts["retracted"],
            counts["duplicates"],
            rejections,
        )

    @property
    def rejected(self) -> int:
        return len(self.rejections)

    def __add__(self, other: "Report") -> "Report":
        return Report(
            self.accepted + other.accepted,
            self.updated + other.updated,
            self.retracted + other.retracted,
            self.duplicates + other.duplicates,
            self.rejections + other.rejections,
            sorted({*self.days_recomputed, *other.days_recomputed}),
        )

    def counts(self) -> dict[str, int]:
        names = ("accepted", "updated", "retracted", "duplicates", "rejected")
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        """The five counts and the days, as plain JSON values."""
        return {**self.counts(), "days_recomputed": list(map(date.isoformat, self.days_recomputed))}


def ingest(
    store: Store,
    models: Models,
    story: str,
    batch: Sequence[Arrival | Rejection],
    arrived: float | None = None,
) -> Report:
    """Store a batch. Acknowledge it only once this returns; after a failure, do it again."""

    def stored(ids: list[str]) -> list[Versions | None]:
        return [each.versions if each.stamp else None for each in store.articles(story, ids)]

    head_of, items = partial(configure, store, story), by_article(batch, stored)
    report = ingest_items(store, models, head_of, items, arrived or time.time(), Filings())
    return replace(report, rejections=[record for record in batch if isinstance(record, Rejection)])


def ingest_items(
    store: Store,
    models: Models,
    head_of: Callable[[], Head | None],
    items: Mapping[str, Sequence[Item]],
    arrived: float,
    filings: Filings,
) -> Report:
    """`head_of` reads where the story stands, or gives None if it should take nothing more."""
    head = None

    def attempt(ids: list[str]) -> Attempt[Change, _Effect] | None:
        nonlocal head
        if not (head := head_of()):
            return None
        # 1. Settle versions and tag, outside any transaction.
        stored = zip(ids, store.articles(head.story, ids), strict=True)
        decisions = {id: _decide(head, id, read, items[id], filings) for id, read in stored}
        # 2. File each article unless another writer got there first; if so, decide again.
        return Attempt(decisions, partial(store.file, head, arrived=arrived))

    effects = [
        each for ids in batches(items, WRITE_SIZE) for each in until_written(ids, attempt).values()
    ]
    counts = Counter(outcome for outcomes, _ in effects for outcome in outcomes)
    touched = {period for _, periods in effects for period in periods}

    # 3. Summarise each touched day once. A crash before this ends leaves them dirty, for publish.
    days = sorted(date.fromisoformat(period) for period in touched if is_day(period))
    if head:
        summarise_days(store, models, head.story, days)
    return replace(Report.of(counts, []), days_recomputed=days)


def by_article(batch: Iterable[Arrival | Rejection], read: Read) -> dict[str, list[Item]]:
    """The usable records under their articles' ids, in order of arrival."""
    items: dict[str, list[Item]] = defaultdict(list)
    for id, item in identify([record for record in batch if isinstance(record, Arrival)], read):
        items[id].append(item)
    return items


def summarise_days(store: Store, models: Models, story: str, days: Iterable[date]) -> None:
    """Store a fresh digest for each of these days that is still dirty."""
    for group in batches(days, WRITE_SIZE):
        head, digests = None, []
        for day in group:
            if dirty := store.read_day(story, day):
                head = head or dirty.head
                digest = summarise(day, dirty.excerpts, settings_of(dirty.head), models)
                digests.append((dirty.stamp, digest))
        if head:
            store.store_digests(head, digests)


def _decide(
    head: Head, article_id: str, read: StoredArticle, items: Sequence[Item], filings: Filings
) -> tuple[Change | None, _Effect]:
    versions, outcomes = settle_all(read.versions, items)
    routed = (read.routed or not read.stamp) and all(isinstance(item, Versions) for item in items)
    # Not `==`: one instant in two offsets compares equal, yet may be two days.
    if versions is read.versions and routed == read.routed:
        return None, (outcomes, [])
    unchanged = versions.current is read.versions.current and routed == read.routed
    excerpts = None if unchanged else excerpts_for(head, versions, routed, filings)
    change = Change(article_id, read, versions, excerpts, routed)
    return change, (outcomes, change.touched)


def excerpts_for(head: Head, versions: Versions, routed: bool, filings: Filings) -> Filing:
    article, settings = versions.current, settings_of(head)
    if article is None:
        return {}
    if routed and settings.query and not parse_query(settings.query).matches(text_of(article)):
        return {}
    return filings.of(article, settings.timezone)
