"""The desk's two lists of proposals, in which the lines of a thread are one item."""

from collections.abc import Sequence
from typing import NamedTuple

from storysofar.engine.domain.proposal_types import Proposal


class Queue(NamedTuple):
    """Each item is the proposal that leads it, and then the rest of its thread."""

    main: list[list[Proposal]]
    log: list[list[Proposal]]
    total: int


def queue_of(waiting: Sequence[Proposal]) -> Queue:
    """`waiting` has entries and key points first, so a thread goes with its key point."""
    items: list[list[Proposal]] = []
    by_thread: dict[str, list[Proposal]] = {}
    for each in waiting:
        if each.is_main or each.thread not in by_thread:
            items.append(item := list[Proposal]())
            by_thread.setdefault(each.thread or each.id, item)
        else:
            item = by_thread[each.thread]
        item.append(each)
    main, log = ([item for item in items if item[0].is_main == side] for side in (True, False))
    return Queue(main, log, len(waiting))
