"""Giving a story a query: it is filled from the past, and the stream keeps it current."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.newswire.search import filings_of
from storysofar.consumers.stories.optimistic_writes import batches
from storysofar.consumers.stories.settings import amend, check_open, configure, settings_of
from storysofar.engine.domain.article_versions import ArticleVersions, settle
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import StoryOptions
from storysofar.engine.filing import FilingCache
from storysofar.engine.queries.query import Query, keywords_of, parse_query, text_of
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive
from storysofar.state.store import BackfillProgress, Store, StoredSettings

# Each batch is a step of progress, but summarises its days again, so there are few of them.
STEPS, SMALLEST_BATCH, BATCH = 5, 250, 1_000
# How far the clocks of the archive's and the router's machines may differ, in seconds.
CLOCK_SKEW = 300


def follow(
    store: Store,
    models: Models,
    story: str,
    query: str,
    archive: Archive | None,
    progress: Callable[[int, int], object] | None = None,
    **options: Unpack[StoryOptions],
) -> None:
    """Safe to do again. The story is marked as partial until this has run to its end."""

    def mark(filling: BackfillProgress | None) -> None:
        amend(store, story, partial(_marked, query, filling))

    parsed, old = parse_query(query), settings_of(before := store.head(story))
    # Keywords that came from the last query give way to this one's; chosen ones stay.
    inherited = old.with_options(keywords=keywords_of(parse_query(old.query)) if old.query else ())
    if old.keywords == inherited.keywords:
        options.setdefault("keywords", keywords_of(parsed))

    check_open(before, "it follows no query")

    # From here on the stream routes to the story, so only what came before needs finding.
    head = configure(store, story, query, **options)
    taker, newswire = (story, head.epoch), NewswireRouter(store, models)

    gap_starts = 0.0
    if archive:
        # The archive trails the stream. What it has yet to see is still on the wire.
        gap_starts = archive.caught_up_at() - CLOCK_SKEW
        matches = archive.find(parsed)  # Those archived together tend to share days.
        size = min(max(len(matches) // STEPS, SMALLEST_BATCH), BATCH)
        for done in range(0, len(matches), size):
            mark(BackfillProgress(time.time(), done, len(matches)))
            if progress:
                progress(done, len(matches))
            found = list(archive.fetch(matches[done : done + size]))
            newswire.backfill(taker, {each.id: each.versions for each in found}, filings_of(found))
    for recent in _on_the_wire(store, parsed, gap_starts):
        newswire.backfill(
            taker, _with_archived(recent, archive) if archive else recent, FilingCache()
        )
    # Only the archive can finish what was begun from it.
    begun = before.filling if old.query == query else None
    mark(begun if begun and begun.total and not archive else None)


def _marked(query: str, filling: BackfillProgress | None, config: StoredSettings) -> StoredSettings:
    """Not if the story has since been given another query, which has its own filling."""
    return replace(config, filling=filling) if config.settings.query == query else config


def _with_archived(
    recent: dict[str, ArticleVersions], archive: Archive
) -> dict[str, ArticleVersions]:
    """The archive may have been given a correction or retraction that the wire never saw."""
    archived = map(codec.versions, archive.read(list(recent)))
    return {id: settle(known, recent[id]) for id, known in zip(recent, archived, strict=True)}


def _on_the_wire(store: Store, query: Query, since: float) -> Iterator[dict[str, ArticleVersions]]:
    for ids in batches(store.wire.changed_since(since), BATCH):
        records = zip(ids, map(codec.wire_record, store.wire.read(ids)), strict=True)
        yield {
            id: record.versions
            for id, record in records
            if (article := record.versions.current) and query.matches(text_of(article))
        }
