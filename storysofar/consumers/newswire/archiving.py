"""Tagging articles into the archive, on every core."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from storysofar.consumers.process_pool import ProcessPool
from storysofar.consumers.steps.ingest import by_article
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.optimistic_writes import WriteAttempt, until_written
from storysofar.engine.domain.article import IncomingRecord, Rejection
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    Outcome,
    VersionUpdate,
    apply_items,
)
from storysofar.engine.filing import file_article
from storysofar.engine.queries.query import text_of
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive, ArchiveRow

# An article's id, its versions as they were read, and its versions now.
_Change = tuple[str, bytes, ArticleVersions]


class Archiver:
    def __init__(self, archive: Archive, processes: int | None = None) -> None:
        """With `processes` at 1, everything is done in this process; by default, on every core."""
        self._archive = archive
        self._pool = ProcessPool(processes)

    def add(self, batch: Sequence[IncomingRecord | Rejection]) -> IngestReport:
        """Take articles, corrections and retractions. It is safe to add them again."""
        counts = self.apply_updates(by_article(batch, self.stored))
        return IngestReport.of(
            counts, [record for record in batch if isinstance(record, Rejection)]
        )

    def apply_updates(self, items: Mapping[str, Sequence[VersionUpdate]]) -> Counter[Outcome]:
        """Apply and tag items whose ids are already resolved, and count their outcomes."""

        def attempt(ids: list[str]) -> WriteAttempt[_Change, list[Outcome]]:
            decisions = {}
            for id, read in zip(ids, self._archive.read(ids), strict=True):
                known = codec.versions(read)
                versions, outcomes = apply_items(known, items[id], time.time())
                decisions[id] = None if versions is known else (id, read, versions), outcomes
            return WriteAttempt(decisions, self._write)

        return Counter(chain.from_iterable(until_written(items, attempt).values()))

    def close(self) -> None:
        self._pool.close()

    def stored(self, ids: list[str]) -> list[ArticleVersions | None]:
        """The archived versions under each id, or None where there are none."""
        return [codec.versions(body) if body else None for body in self._archive.read(ids)]

    def _write(self, changes: list[_Change]) -> list[bool]:
        rows = self._pool.map(_tagged_row, [(id, versions) for id, _, versions in changes])
        return self._archive.write([(c[1], row) for c, row in zip(changes, rows, strict=True)])


def _tagged_row(change: tuple[str, ArticleVersions]) -> ArchiveRow:
    id, versions = change
    if article := versions.current:
        return ArchiveRow.of(id, versions, file_article(article), text_of(article).line)
    return ArchiveRow.of(id, versions, {}, "")
