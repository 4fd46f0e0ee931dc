"""Folding a log's threads, each under its newest report."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from storysofar.engine.domain.timeline import Development, moment_of


@dataclass(frozen=True, slots=True)
class Fold:
    line: Development
    others: list[Development]  # newest first


def fold(lines: Iterable[Development]) -> list[Fold]:
    """Newest first. A rerun of older news does not head its thread, nor move it up."""
    threads = defaultdict(list)
    for line in sorted(lines, key=lambda line: -moment_of(line)):
        threads[line.thread].append(line)
    heads = ((min(thread, key=lambda line: line.rerun), thread) for thread in threads.values())
    folds = [Fold(head, [line for line in thread if line is not head]) for head, thread in heads]
    return sorted(folds, key=lambda each: -moment_of(each.line))
