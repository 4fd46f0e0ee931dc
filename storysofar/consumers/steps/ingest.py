"""The ingest step. It reads and writes only the articles it is given and the days they touch."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple, TypeGuard

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.steps.summarise import summarise_days
from storysofar.consumers.stories.rejection_counting import note_rejections
from storysofar.consumers.stories.story_management import configure, settings_of
from storysofar.consumers.upgrades.upgrade_near_copy_bans import upgrade
from storysofar.engine.domain.article_identity import ReadVersions, identify
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    Outcome,
    VersionUpdate,
    apply_items,
)
from storysofar.engine.domain.excerpt import Filing, PeriodKey, is_day
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection, Retraction
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.queries.story_membership import counts_in
from storysofar.engine.sentence_filing import FilingCache, why_unquotable
from storysofar.state.store_protocol import ArticleWrite, Store, StoredArticle, StoryHead


class _ArticleIngestResult(NamedTuple):
    outcomes: list[Outcome]  # one for each of the article's records
    touched: Sequence[PeriodKey] = ()
    not_found: bool = False  # a retraction matched no article
    no_sentence: str = ""  # why the article gives no sentence


def ingest(
    store: Store,
    models: Models,
    story: str,
    batch: Sequence[IncomingRecord | Rejection],
    arrived: float | None = None,
    *,
    find_story: Callable[[Store, str], StoryHead] = configure,
) -> IngestReport:
    """Store a batch. Acknowledge it only once this returns; after a failure, repeat it.

    `find_story` returns the story's head before each write. By default it creates the story. A
    closed story rejects new articles, but takes corrections and retractions.
    """
    read = stored_in(store, story)
    refused: list[IncomingRecord] = []

    def current_head() -> StoryHead | None:
        head = find_story(store, story)
        refused[:] = (each for each in batch if head.is_closed and is_new(each, read))
        return None if refused else head

    items = by_article(batch, read)
    report = ingest_items(store, models, current_head, items, arrived or time.time(), FilingCache())
    if refused:
        reason = f"{story!r} is closed, and takes only corrections and retractions"
        rest = [r.rejected(reason) if is_new(r, read) else r for r in batch]
        return ingest(store, models, story, rest, arrived, find_story=find_story)
    rejections = [record for record in batch if isinstance(record, Rejection)]
    note_rejections(store, rejections, story)
    return replace(report, rejections=rejections)


def is_new(record: IncomingRecord | Rejection, read: ReadVersions) -> TypeGuard[IncomingRecord]:
    """Whether it is an article of which the story has no version."""
    if isinstance(record, Rejection):
        return False
    ids = [id for id, item in identify([record], read) if isinstance(item, Article)]
    return not all(known and (known.any_version or known.erased) for known in read(ids))


def stored_in(store: Store, story: str) -> ReadVersions:
    """A function that reads the story's article versions by id."""
    return lambda ids: [
        each.versions if each.stamp else None for each in store.articles(story, ids)
    ]


def ingest_items(
    store: Store,
    models: Models,
    current_head: Callable[[], StoryHead | None],
    items: Mapping[str, Sequence[VersionUpdate]],
    arrived: float,
    filings: FilingCache,
) -> IngestReport:
    """Store items whose ids are already resolved, and summarise the days that they touch.

    `current_head` is called before each write, and returns None to stop the ingest.
    """
    head = None
    # A large batch is tagged in advance, so that several processes can share the work.
    if len(items) > WRITE_SIZE and models.spread is not map and (head := current_head()):
        stored = zip(items.values(), store.articles(head.story, list(items)), strict=True)
        new = (
            apply_items(read.versions, each)[0].current for each, read in stored if not read.stamp
        )
        filings.prepare(filter(None, new), settings_of(head).timezone, models.spread)
    results: dict[str, _ArticleIngestResult] = {}
    for ids in batches(items, WRITE_SIZE):
        while ids and (head := current_head()):
            upgrade(store, head)  # If this changes the story, the write is refused and retried.
            # 1. Settle versions and tag, outside any transaction.
            reads = zip(ids, store.articles(head.story, ids), strict=True)
            decided = {id: _decide(head, id, read, items[id], filings) for id, read in reads}
            # 2. File each article unless another writer got there first; if so, decide again.
            ids = file_changes(store, head, (change for change, _ in decided.values()), arrived)
            results |= {id: result for id, (_, result) in decided.items() if id not in ids}
    counts = Counter(outcome for each in results.values() for outcome in each.outcomes)
    touched = {period for each in results.values() for period in each.touched}
    not_found = [id for id, each in results.items() if each.not_found]
    no_sentence = {id: each.no_sentence for id, each in results.items() if each.no_sentence}

    # 3. Summarise each touched day once. A crash before this ends leaves them dirty, for publish.
    days = sorted(date.fromisoformat(period) for period in touched if is_day(period))
    if head:
        summarise_days(store, models, head.story, days)
    report = IngestReport.of(counts, [])
    return replace(report, days_recomputed=days, not_found=not_found, no_sentence=no_sentence)


def file_changes(
    store: Store, head: StoryHead, changes: Iterable[ArticleWrite | None], arrived: float
) -> list[str]:
    """Write the changes. Returns the ids of those that were refused, as their reads were stale."""
    made = list(filter(None, changes))
    applied = store.file(head, made, arrived) if made else []
    return [change.article_id for change, done in zip(made, applied, strict=True) if not done]


def by_article(
    batch: Iterable[IncomingRecord | Rejection], read: ReadVersions
) -> dict[str, list[VersionUpdate]]:
    """The usable records' items, grouped by resolved id, in order of arrival."""
    items: dict[str, list[VersionUpdate]] = defaultdict(list)
    for id, item in identify(
        [record for record in batch if isinstance(record, IncomingRecord)], read
    ):
        items[id].append(item)
    return items


def _decide(
    head: StoryHead,
    article_id: str,
    read: StoredArticle,
    items: Sequence[VersionUpdate],
    filings: FilingCache,
) -> tuple[ArticleWrite | None, _ArticleIngestResult]:
    """The change that the items make to one stored article, if any, and how to report it."""
    routed = (read.routed or not read.stamp) and all(
        isinstance(item, ArticleVersions) for item in items
    )
    if head.is_closed and not read.versions.any_version and not article_id.startswith(" "):
        items, routed = list(filter(None, map(_only_withdrawal, items))), read.routed
    versions, outcomes = apply_items(read.versions, items, time.time())
    retracts = any(isinstance(item, Retraction) for item in items)
    not_found = retracts and not (versions.any_version or versions.erased)
    result = _ArticleIngestResult(outcomes, not_found=not_found)
    # Not `==`: one instant in two offsets compares equal, yet may be two days.
    if versions is read.versions and routed == read.routed:
        return None, result
    unchanged = versions.current is read.versions.current and routed == read.routed
    # Once a story's texts are dropped its days cannot be summarised, so a correction is not filed.
    unchanged = unchanged or bool(versions.current and not head.has_texts)
    excerpts = None if unchanged else excerpts_for(head, versions, routed, filings)
    if excerpts and versions.current and not any(each.sentences for each in excerpts.values()):
        result = result._replace(no_sentence=why_unquotable(versions.current))
    change = ArticleWrite(
        article_id, as_filed(head, read), versions, excerpts, routed, bool(excerpts)
    )
    return change, result._replace(touched=change.touched)


def _only_withdrawal(item: VersionUpdate) -> VersionUpdate | None:
    """The item's retraction or erasure without its text, or None if it has neither."""
    if isinstance(item, ArticleVersions):
        kept = type(item)(retraction=item.retraction, erased=item.erased, refused=item.refused)
        return kept if item.retraction or item.refused else None
    return item if isinstance(item, Retraction) else None


def as_filed(head: StoryHead, stored: StoredArticle) -> StoredArticle:
    """The stored article, without its days if the story's texts were dropped with them."""
    months = tuple(period for period in stored.periods if not is_day(period))
    return replace(stored, periods=months) if head.texts_dropped else stored


def excerpts_for(
    head: StoryHead, versions: ArticleVersions, routed: bool, filings: FilingCache
) -> Filing:
    """Return the current version's excerpts; none if it is retracted, or does not count here."""
    article, settings = versions.current, settings_of(head)
    if article is None or not counts_in(settings, article, routed=routed):
        return {}
    return filings.of(article, settings.timezone)
