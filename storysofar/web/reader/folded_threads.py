"""Grouping a log's lines by thread, so that a page shows each thread's newest report."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from storysofar.engine.domain.timeline import Development, moment_of


@dataclass(frozen=True, slots=True)
class FoldedThread:
    line: Development  # the one that is shown
    others: list[Development]  # folded under it, newest first


def fold_threads(lines: Iterable[Development]) -> list[FoldedThread]:
    """One for each thread, newest first. A rerun of older news does not lead its thread."""
    threads = defaultdict(list)
    for line in sorted(lines, key=lambda line: -moment_of(line)):
        threads[line.thread].append(line)
    folded = []
    for thread in threads.values():
        shown = min(thread, key=lambda line: line.rerun)
        folded.append(FoldedThread(shown, [line for line in thread if line is not shown]))
    return sorted(folded, key=lambda each: -moment_of(each.line))
