"""Tagging articles into the archive, on every core."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from storysofar.consumers.process_pool import ProcessPool
from storysofar.consumers.steps.ingest import by_article
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    Outcome,
    VersionUpdate,
    apply_items,
)
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.engine.queries.query_language import text_of
from storysofar.engine.sentence_filing import file_article
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive, ArchiveRow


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
        outcomes: dict[str, list[Outcome]] = {}
        ids = list(items)
        while ids:
            reads, changed = dict(zip(ids, self._archive.read(ids), strict=True)), []
            for id in ids:
                known = codec.versions(reads[id])
                versions, outcomes[id] = apply_items(known, items[id], time.time())
                if versions is not known:
                    changed.append((id, versions))
            rows = self._pool.map(_tagged_row, changed)
            applied = self._archive.write([(reads[row.id], row) for row in rows]) if rows else []
            # Where another writer came first, read and decide again.
            ids = [row.id for row, done in zip(rows, applied, strict=True) if not done]
        return Counter(chain.from_iterable(outcomes.values()))

    def close(self) -> None:
        self._pool.close()

    def stored(self, ids: list[str]) -> list[ArticleVersions | None]:
        """The archived versions under each id, or None where there are none."""
        return [codec.versions(body) if body else None for body in self._archive.read(ids)]


def _tagged_row(change: tuple[str, ArticleVersions]) -> ArchiveRow:
    id, versions = change
    if article := versions.current:
        return ArchiveRow.of(id, versions, file_article(article), text_of(article).line)
    return ArchiveRow.of(id, versions, {}, "")
