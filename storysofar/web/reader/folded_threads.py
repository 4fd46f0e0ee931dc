"""Grouping a log's lines by thread, so that a page shows each thread's newest report."""

from collections import defaultdict
from collections.abc import Iterable

from storysofar.engine.domain.timeline_types import Development, moment_of


def fold_threads(lines: Iterable[Development]) -> list[list[Development]]:
    """Each thread's lines, all newest first, except that a rerun of older news does not lead."""
    threads = defaultdict(list)
    for line in sorted(lines, key=lambda line: -moment_of(line)):
        threads[line.thread].append(line)
    for thread in threads.values():
        shown = min(thread, key=lambda line: line.rerun)
        thread.sort(key=lambda line: line is not shown)
    return sorted(threads.values(), key=lambda thread: -moment_of(thread[0]))
