"""Giving a story a query, and filling it with the matching articles that have already arrived."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

from storysofar.consumers.batching import batches
from storysofar.consumers.newswire.archive_search import archived_filings
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.stories.story_management import amend, check_open, configure, settings_of
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import StoryOptions
from storysofar.engine.queries.query_language import Query, keywords_of, parse_query, text_of
from storysofar.engine.sentence_filing import FilingCache
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive
from storysofar.state.store_protocol import BackfillProgress, Store

# Progress is saved after each batch, but each summarises its days again, so aim for only STEPS.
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
    """Set the story's query, and fill it from the archive and routing records. Safe to repeat.

    The story is marked as partly filled until this has run to its end.
    """

    def save_progress(filling: BackfillProgress | None) -> None:
        """Save it, unless the story has since been given another query."""
        with_progress = partial(replace, filling=filling)
        amend(store, story, lambda old: with_progress(old) if old.settings.query == query else old)

    parsed, old = parse_query(query), settings_of(before := store.head(story))
    # Keywords that came from the old query are replaced. Those that a user chose are kept.
    inherited = old.with_options(keywords=keywords_of(parse_query(old.query)) if old.query else ())
    if old.keywords == inherited.keywords:
        options.setdefault("keywords", keywords_of(parsed))

    check_open(before, "it follows no query")

    # From here on the stream routes to the story, so only what came before needs finding.
    head = configure(store, story, query, **options)
    follower, newswire = (story, head.epoch), NewswireRouter(store, models)

    archived_until = 0.0
    if archive:
        # The archive trails the stream. What it has yet to see is still in the routing records.
        archived_until = archive.caught_up_at() - CLOCK_SKEW
        matches = archive.find(parsed)  # Those archived together tend to share days.
        size = min(max(len(matches) // STEPS, SMALLEST_BATCH), BATCH)
        for done in range(0, len(matches), size):
            save_progress(BackfillProgress(time.time(), done, len(matches)))
            if progress:
                progress(done, len(matches))
            found = list(archive.fetch(matches[done : done + size]))
            versions = {each.id: each.versions for each in found}
            newswire.backfill(follower, versions, archived_filings(found))
    for recent in _matches_on_wire(store, parsed, archived_until):
        versions = _merged_with_archive(recent, archive) if archive else recent
        newswire.backfill(follower, versions, FilingCache())
    # An unfinished fill from the archive stays marked, if there was no archive to finish it from.
    earlier_fill = before.filling if old.query == query else None
    save_progress(earlier_fill if earlier_fill and earlier_fill.total and not archive else None)


def _merged_with_archive(
    recent: dict[str, ArticleVersions], archive: Archive
) -> dict[str, ArticleVersions]:
    """Return the routed versions, plus any correction or retraction that only the archive has."""
    archived = map(codec.versions, archive.read(list(recent)))
    return {id: apply_item(known, recent[id]) for id, known in zip(recent, archived, strict=True)}


def _matches_on_wire(
    store: Store, query: Query, since: float
) -> Iterator[dict[str, ArticleVersions]]:
    for ids in batches(store.wire.changed_since(since), BATCH):
        records = zip(ids, map(codec.routing_record, store.wire.read(ids)), strict=True)
        yield {
            id: record.versions
            for id, record in records
            if (article := record.versions.current) and query.matches(text_of(article))
        }
