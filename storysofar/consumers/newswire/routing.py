"""An article goes to the story that it names, or else by the stories' queries and by discovery."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.discovery.decisions import followed_by
from storysofar.consumers.discovery.filling import fill_followed
from storysofar.consumers.discovery.placing import ArticlePlacer
from storysofar.consumers.discovery.shared_finder import DiscoveryChange, SharedFinder
from storysofar.consumers.newswire.retracting import head_unless_deleted, retract_in_stories
from storysofar.consumers.steps.ingest import by_article, ingest, ingest_items
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejection_counting import note_rejections
from storysofar.consumers.stories.story_management import with_checked_story
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    Outcome,
    RecordSideEffect,
    VersionUpdate,
    apply_item,
    apply_items,
)
from storysofar.engine.domain.discovery_types import Discovery
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection, Retraction
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.queries.query_language import parse_query, text_of
from storysofar.engine.queries.router import QueryRouter
from storysofar.engine.sentence_filing import FilingCache
from storysofar.state import codec
from storysofar.state.routing_store import RoutingRecord, RoutingRecordWrite, StoryEpoch
from storysofar.state.store_protocol import Store


@dataclass(frozen=True, slots=True)
class RoutingResult:
    """The reports on a routed batch: one for its records, and one for each story."""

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
        """The reports for a monitor: the records counted once, then each story's days."""
        days = (
            IngestReport(days_recomputed=report.days_recomputed) for report in self.stories.values()
        )
        return [self.records, *days]

    def to_dict(self) -> dict[str, Any]:
        stories = {story: report.to_dict() for story, report in self.stories.items()}
        counts = self.records.counts() | self.records.warnings()
        return {**counts, "unmatched": self.unmatched, "stories": stories}


class NewswireRouter:
    """Routes batches to stories, keeping a routing record of each article. It is thread-safe."""

    def __init__(self, store: Store, models: Models, discovery: Discovery = "suggest") -> None:
        self._store, self._models, self._places = store, models, discovery != "off"
        self.finder = SharedFinder(store.discovery, models)
        self._placer = ArticlePlacer(store, models, self.finder, discovery)
        self._lock = threading.Lock()
        self._router: QueryRouter[StoryEpoch] = QueryRouter({})
        self._queries: dict[StoryEpoch, str] = {}

    def route(
        self, batch: Sequence[IncomingRecord | Rejection], arrived: float | None = None
    ) -> RoutingResult:
        """Store a batch. Acknowledge it only once this returns; after a failure, repeat it."""
        arrived = arrived or time.time()
        named: dict[str | None, list[IncomingRecord | Rejection]] = defaultdict(list)
        for record in map(with_checked_story, batch):
            named[record.story if isinstance(record, IncomingRecord) else None].append(record)
        routed = self._route_unaddressed(named.get(None, []), arrived)
        into = partial(ingest, self._store, self._models)
        reports = {name: into(name, named[name], arrived) for name in named if name}
        records = sum(
            (replace(each, days_recomputed=[]) for each in reports.values()), IngestReport()
        )
        return routed + RoutingResult(records, 0, reports)

    def _route_unaddressed(
        self, batch: Sequence[IncomingRecord | Rejection], arrived: float
    ) -> RoutingResult:
        items = by_article(batch, self.stored)
        records, counts = self.apply_updates(items)  # Steps 1 and 2.
        # 3. Place each article in a candidate, and note any story that follows that.
        followers = self.place(records)
        filled = self.fill_followed() if items else {}
        if followers:
            records, _ = self._write_to_wire(items, found=followers)
        # 4. Hand each story its articles, even unchanged ones: a crash may have come before this.
        stories = self._deliver(records, arrived, FilingCache())

        rejections = [record for record in batch if isinstance(record, Rejection)]
        reports = {story: report for (story, _), report in stories.items()}
        found, elsewhere = retract_in_stories(self._store, self._models, batch, records, arrived)
        for name, each in (*filled.items(), *elsewhere.items()):
            reports[name] = reports.get(name, IngestReport()) + each

        usable = [
            (id, each)
            for id in items
            for each in items[id]
            if not isinstance(each, RecordSideEffect)
        ]
        unmatched = [
            (id, each)
            for id, each in usable
            if id not in found and stories.keys().isdisjoint(records[id].holders)
        ]
        retracted = (id for id, each in unmatched if isinstance(each, Retraction))
        not_found = [id for id in retracted if not records[id].versions.any_version]
        no_sentence = {id: why for each in reports.values() for id, why in each.no_sentence.items()}
        note_rejections(self._store, rejections)
        report = replace(
            IngestReport.of(counts, rejections), not_found=not_found, no_sentence=no_sentence
        )
        return RoutingResult(report, len(unmatched), reports)

    def apply_updates(
        self, items: Mapping[str, Sequence[VersionUpdate]]
    ) -> tuple[dict[str, RoutingRecord], Counter[Outcome]]:
        """Update the items' routing records. Returns each id's record, and outcome counts."""
        if not items:
            return {}, Counter()
        with self._lock:
            if not self._queries:
                self._reload_queries()
            # 1. Settle the versions in each routing record, and note the stories that want it.
            records, counts = self._write_to_wire(items)
            # 2. Read the queries only after that. A story that starts to follow does the same in
            #    the other order, so that at least one of us sees the other.
            while self._reload_queries():
                records, _ = self._write_to_wire(items)
        return records, counts

    def place(self, records: Mapping[str, RoutingRecord]) -> dict[str, StoryEpoch]:
        """Bring discovery up to date with these records. Returns the stories that want any."""
        versions = {id: each.versions for id, each in records.items()}
        return self._placer.take({id: v for id, v in versions.items() if v.current or v.retraction})

    def fill_followed(self) -> dict[str, IngestReport]:
        """Give newly followed stories what was found for them, and report on each."""
        reports = defaultdict[str, IngestReport](IngestReport)

        def fill(follower: StoryEpoch, articles: Mapping[str, ArticleVersions]) -> None:
            reports[follower[0]] += self.backfill(follower, articles, FilingCache())

        fill_followed(self._store, self.finder, fill)
        return reports

    def catch_up(self, story: str) -> None:
        """Give a reopened story what was found for it while it was closed, if the wire has that."""

        def found_for_it(change: DiscoveryChange) -> list[str]:
            members = change.members_of(found.id) if (found := followed_by(story, change)) else []
            return [each.headline.article_id for each in members]

        for ids in batches(self.finder.change(found_for_it), WRITE_SIZE):
            records = map(codec.routing_record, self._store.wire.read(ids))
            self._deliver(dict(zip(ids, records, strict=True)), time.time(), FilingCache())

    def backfill(
        self, follower: StoryEpoch, articles: Mapping[str, ArticleVersions], filings: FilingCache
    ) -> IngestReport:
        """Give one story past articles, with routing records so that corrections reach it."""
        records, _ = self._write_to_wire({id: [each] for id, each in articles.items()}, follower)
        return self._deliver(records, time.time(), filings).get(follower, IngestReport())

    def stored(self, ids: list[str]) -> list[ArticleVersions | None]:
        """Return the versions in each id's routing record, or None where there are none."""
        bodies = zip(ids, self._store.wire.read(ids), strict=True)
        return [self._with_text(id, codec.routing_record(b)) if b else None for id, b in bodies]

    def _with_text(self, id: str, record: RoutingRecord) -> ArticleVersions:
        """Once the wire has forgotten a found article's text, it is read from where that went."""
        versions, store = record.versions, self._store
        if (
            versions.any_version
            or versions.leads_to
            or not (found := store.discovery.members([id]))
        ):
            return versions
        held = (store.articles(story, [id])[0].versions for story, _ in record.holders)
        kept = (each for each in chain([found[0].versions], held) if each and each.any_version)
        return apply_item(next(kept, ArticleVersions()), versions)

    def _reload_queries(self) -> bool:
        """Read the stories' queries, and say whether they have changed."""
        queries = {
            (head.story, head.epoch): head.config.settings.query
            for head in self._store.heads()
            if head.config and head.config.settings.query and not head.is_closed
        }
        if changed := queries != self._queries:
            self._router = QueryRouter({story: parse_query(q) for story, q in queries.items()})
            self._queries = queries
        return changed

    def _write_to_wire(
        self,
        items: Mapping[str, Sequence[VersionUpdate]],
        follower: StoryEpoch | None = None,
        found: Mapping[str, StoryEpoch] | None = None,
    ) -> tuple[dict[str, RoutingRecord], Counter[Outcome]]:
        """Apply the items to routing records, and note their stories.

        Those are `follower`, if given, or else any that match, and any `found` for the article.
        """
        records: dict[str, RoutingRecord] = {}
        outcomes: dict[str, list[Outcome]] = {}

        def decide(id: str, stored: bytes) -> RoutingRecordWrite | None:
            known = codec.routing_record(stored)
            if follower:  # A backfilled article counts as having arrived before routed ones.
                earlier_first = [*items[id], known.versions]
                versions, outcomes[id] = apply_items(ArticleVersions(), earlier_first)
            else:
                versions, outcomes[id] = apply_items(known.versions, items[id], time.time())
            # An index record gets its article's holders, so that it is kept for as long.
            linked = [item for name in versions.leads_to for item in items.get(name, ())]
            article = apply_items(versions, linked)[0].current
            holders = {follower} if follower else self._matching_stories(article)
            holders |= {found[each] for each in (id, *versions.leads_to) if found and each in found}
            held_by, placed = (
                tuple(sorted({*known.holders, *holders})),
                known.placed or self._places,
            )
            records[id] = RoutingRecord(versions, held_by, placed)
            same = versions is known.versions and (held_by, placed) == (known.holders, known.placed)
            return None if same else RoutingRecordWrite(id, stored, records[id])

        wire, ids = self._store.wire, list(items)
        while ids and (changes := list(filter(None, map(decide, ids, wire.read(ids))))):
            applied = wire.write(changes, time.time())
            # Where another writer came first, read and decide again.
            ids = [c.article_id for c, done in zip(changes, applied, strict=True) if not done]
        return records, Counter(chain.from_iterable(outcomes.values()))

    def _matching_stories(self, article: Article | None) -> set[StoryEpoch]:
        return self._router.route(text_of(article)) if article and self._queries else set()

    def _deliver(
        self, records: Mapping[str, RoutingRecord], arrived: float, filings: FilingCache
    ) -> dict[StoryEpoch, IngestReport]:
        wanted: dict[StoryEpoch, dict[str, list[VersionUpdate]]] = defaultdict(dict)
        for id, record in records.items():
            versions = record.versions
            if versions.leads_to:  # An index record, which reports must not count.
                versions = RecordSideEffect(pointer=versions.pointer, linked=versions.linked)
            for follower in record.holders:
                wanted[follower][id] = [versions]
        store, reports = self._store, {}
        for follower, items in sorted(wanted.items()):
            head = partial(head_unless_deleted, store, *follower)
            if head():
                reports[follower] = ingest_items(store, self._models, head, items, arrived, filings)
        return reports
