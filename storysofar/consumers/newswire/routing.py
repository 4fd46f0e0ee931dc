"""An article goes to the story that it names, or else to every story whose query it matches."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from typing import Any

from storysofar.consumers.newswire.retracting import retract_in_stories
from storysofar.consumers.steps.ingest import by_article, ingest, ingest_items
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.optimistic_writes import WriteAttempt, until_written
from storysofar.consumers.stories.rejections import note_rejections
from storysofar.consumers.stories.settings import up_to_date, with_checked_story
from storysofar.engine.domain.article import Article, IncomingRecord, Rejection, Retraction
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    ImpliedUpdate,
    Item,
    Outcome,
    settle_all,
)
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.filing import FilingCache
from storysofar.engine.queries.query import parse_query, text_of
from storysofar.engine.queries.router import QueryRouter
from storysofar.state import codec
from storysofar.state.newswire import StoryEpoch, WireChange, WireRecord
from storysofar.state.store import Store, StoryHead

_Settled = tuple[WireRecord, list[Outcome]]


@dataclass(frozen=True, slots=True)
class RoutingResult:
    """What became of a batch."""

    records: IngestReport  # counted once each, however many stories they went to
    unmatched: int  # of the usable records, those that no story wanted
    stories: dict[str, IngestReport]

    def __add__(self, other: "RoutingResult") -> "RoutingResult":
        names = sorted(self.stories | other.stories)
        stories = {
            n: self.stories.get(n, IngestReport()) + other.stories.get(n, IngestReport())
            for n in names
        }
        return RoutingResult(
            self.records + other.records, self.unmatched + other.unmatched, stories
        )

    def reports(self) -> list[IngestReport]:
        """The records counted once, then each story's days: as a monitor takes a batch."""
        days = (
            IngestReport(days_recomputed=report.days_recomputed) for report in self.stories.values()
        )
        return [self.records, *days]

    def to_dict(self) -> dict[str, Any]:
        stories = {story: report.to_dict() for story, report in self.stories.items()}
        counts = self.records.counts() | self.records.warnings()
        return {**counts, "unmatched": self.unmatched, "stories": stories}


class NewswireRouter:
    """Threads may share it; they take turns."""

    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models = store, models
        self._lock = threading.Lock()
        self._router: QueryRouter[StoryEpoch] = QueryRouter({})
        self._queries: dict[StoryEpoch, str] = {}

    def route(
        self, batch: Sequence[IncomingRecord | Rejection], arrived: float | None = None
    ) -> RoutingResult:
        """Acknowledge the batch only once this returns; after a failure, do it again."""
        arrived, named = arrived or time.time(), _by_story(batch)
        routed = self._route(named.get(None, []), arrived)
        into = partial(ingest, self._store, self._models)
        reports = {name: into(name, named[name], arrived) for name in named if name}
        records = sum(
            (replace(each, days_recomputed=[]) for each in reports.values()), IngestReport()
        )
        return routed + RoutingResult(records, 0, reports)

    def _route(self, batch: Sequence[IncomingRecord | Rejection], arrived: float) -> RoutingResult:
        items = by_article(batch, self.stored)
        records, counts = self.settle(items)
        # 3. Hand each story its articles, even unchanged ones: a crash may have come before this.
        stories = self._hand_over(records, arrived, FilingCache())

        rejections = [record for record in batch if isinstance(record, Rejection)]
        reports = {story: report for (story, _), report in stories.items()}
        found, elsewhere = retract_in_stories(self._store, self._models, batch, records, arrived)
        reports |= {
            name: reports.get(name, IngestReport()) + each for name, each in elsewhere.items()
        }

        usable = [
            (id, each) for id in items for each in items[id] if not isinstance(each, ImpliedUpdate)
        ]
        unheld = [
            (id, each)
            for id, each in usable
            if id not in found and stories.keys().isdisjoint(records[id].holders)
        ]
        retracted = (id for id, each in unheld if isinstance(each, Retraction))
        not_found = [id for id in retracted if not records[id].versions.any_version]
        mute = {id: why for each in reports.values() for id, why in each.no_sentence.items()}
        note_rejections(self._store, rejections)
        report = replace(IngestReport.of(counts, rejections), not_found=not_found, no_sentence=mute)
        return RoutingResult(report, len(unheld), reports)

    def settle(
        self, items: Mapping[str, Sequence[Item]]
    ) -> tuple[dict[str, WireRecord], Counter[Outcome]]:
        if not items:
            return {}, Counter()
        with self._lock:
            if not self._queries:
                self._refresh()
            # 1. Settle each article's versions on the wire, and note the stories that now want it.
            records, counts = self._settle(items)
            # 2. Read the queries only after that. A story that starts to follow does the same in
            #    the other order, so that at least one of us sees the other.
            while self._refresh():
                records, _ = self._settle(items)
        return records, counts

    def backfill(
        self, taker: StoryEpoch, articles: Mapping[str, ArticleVersions], filings: FilingCache
    ) -> IngestReport:
        """Give one story articles from the past, by way of the wire so that corrections follow."""
        records, _ = self._settle({id: [each] for id, each in articles.items()}, taker)
        return self._hand_over(records, time.time(), filings).get(taker, IngestReport())

    def stored(self, ids: list[str]) -> list[ArticleVersions | None]:
        bodies = self._store.wire.read(ids)
        return [codec.wire_record(body).versions if body else None for body in bodies]

    def _refresh(self) -> bool:
        """Read the stories' queries, and say whether they have changed."""
        queries = {
            (head.story, head.epoch): head.config.settings.query
            for head in self._store.heads()
            if head.config and head.config.settings.query and not head.is_closed
        }
        if changed := queries != self._queries:
            self._router = QueryRouter({taker: parse_query(q) for taker, q in queries.items()})
            self._queries = queries
        return changed

    def _settle(
        self, items: Mapping[str, Sequence[Item]], taker: StoryEpoch | None = None
    ) -> tuple[dict[str, WireRecord], Counter[Outcome]]:
        wire, wanted_by = self._store.wire, cache(self._wanting)

        def decide(id: str, stored: bytes) -> tuple[WireChange | None, _Settled]:
            known = codec.wire_record(stored)
            if taker:  # What fills a story is the past, so it counts as having arrived first.
                versions, outcomes = settle_all(ArticleVersions(), [*items[id], known.versions])
            else:
                versions, outcomes = settle_all(known.versions, items[id], time.time())
            # A record that leads to an article has its holders, so that it is kept for as long.
            meant = [item for name in versions.leads_to for item in items.get(name, ())]
            wanting = [taker] if taker else wanted_by(settle_all(versions, meant)[0].current)
            record = WireRecord(versions, tuple(sorted({*known.holders, *wanting})))
            same = versions is known.versions and record.holders == known.holders
            return None if same else WireChange(id, stored, record), (record, outcomes)

        def attempt(ids: list[str]) -> WriteAttempt[WireChange, _Settled]:
            decisions = dict(zip(ids, map(decide, ids, wire.read(ids)), strict=True))
            return WriteAttempt(decisions, partial(wire.write, at=time.time()))

        settled = until_written(items, attempt)
        counts = Counter(chain.from_iterable(outcomes for _, outcomes in settled.values()))
        return {id: record for id, (record, _) in settled.items()}, counts

    def _wanting(self, article: Article | None) -> set[StoryEpoch]:
        return self._router.route(text_of(article)) if article else set()

    def _hand_over(
        self, records: Mapping[str, WireRecord], arrived: float, filings: FilingCache
    ) -> dict[StoryEpoch, IngestReport]:
        wanted: dict[StoryEpoch, dict[str, list[Item]]] = defaultdict(dict)
        for id, record in records.items():
            versions = record.versions
            name = versions.leads_to and ImpliedUpdate(
                pointer=versions.pointer, linked=versions.linked
            )
            for taker in record.holders:
                wanted[taker][id] = [name or versions]
        into = partial(ingest_items, self._store, self._models)
        return {
            taker: into(partial(self._head_of, taker), items, arrived, filings)
            for taker, items in sorted(wanted.items())
            if self._head_of(taker)
        }

    def _head_of(self, taker: StoryEpoch) -> StoryHead | None:
        """None once the story has been deleted: routing never brings one back."""
        head = self._store.head(taker[0])
        up_to_date(head)  # Refuses a story that a newer release has rebuilt.
        return head if head.epoch == taker[1] else None


def _by_story(
    batch: Sequence[IncomingRecord | Rejection],
) -> dict[str | None, list[IncomingRecord | Rejection]]:
    """Rejections go with the articles that name no story."""
    stories: dict[str | None, list[IncomingRecord | Rejection]] = defaultdict(list)
    for record in map(with_checked_story, batch):
        stories[record.story if isinstance(record, IncomingRecord) else None].append(record)
    return stories
