"""Tagging articles into the archive, on every core."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain

from storysofar.consumers.steps.ingest import by_article
from storysofar.consumers.steps.report import Report
from storysofar.consumers.steps.writing import Attempt, until_written
from storysofar.engine.domain.article import Arrival, Rejection
from storysofar.engine.domain.versions import Item, Outcome, Versions, settle_all
from storysofar.engine.filing import file_article
from storysofar.engine.queries.query import text_of
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive, Tagged

# Articles in one hand-over to another process. Fewer than two such are not worth starting one for.
CHUNK = 50

# An article's id, its versions as they were read, and its versions now.
_Change = tuple[str, bytes, Versions]


class Archiver:
    def __init__(self, archive: Archive, processes: int | None = None) -> None:
        """With `processes` at 1, everything is done in this process; by default, on every core."""
        self._archive = archive
        self._processes = processes or os.cpu_count() or 1
        self._pool: ProcessPoolExecutor | None = None

    def add(self, batch: Sequence[Arrival | Rejection]) -> Report:
        """Take articles, corrections and retractions. It is safe to add them again."""
        counts = self.settle(by_article(batch, self.stored))
        return Report.of(counts, [record for record in batch if isinstance(record, Rejection)])

    def settle(self, items: Mapping[str, Sequence[Item]]) -> Counter[Outcome]:
        def attempt(ids: list[str]) -> Attempt[_Change, list[Outcome]]:
            decisions = {}
            for id, read in zip(ids, self._archive.read(ids), strict=True):
                known = codec.versions(read)
                versions, outcomes = settle_all(known, items[id])
                decisions[id] = None if versions is known else (id, read, versions), outcomes
            return Attempt(decisions, self._write)

        return Counter(chain.from_iterable(until_written(items, attempt).values()))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def stored(self, ids: list[str]) -> list[Versions | None]:
        return [codec.versions(body) if body else None for body in self._archive.read(ids)]

    def _write(self, changes: list[_Change]) -> list[bool]:
        rows = self._tag_all({id: versions for id, _, versions in changes})
        return self._archive.write([(c[1], row) for c, row in zip(changes, rows, strict=True)])

    def _tag_all(self, articles: dict[str, Versions]) -> list[Tagged]:
        if self._processes == 1 or len(articles) < 2 * CHUNK:
            return list(map(_tag, articles, articles.values()))
        if not self._pool:
            # Not forked: this process may have Kafka's threads running.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, _follow_parent)
        return list(self._pool.map(_tag, articles, articles.values(), chunksize=CHUNK))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _tag(id: str, versions: Versions) -> Tagged:
    if article := versions.current:
        return Tagged.of(id, versions, file_article(article), text_of(article).line)
    return Tagged.of(id, versions, {}, "")
