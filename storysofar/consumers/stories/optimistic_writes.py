"""Writing without locks: read, decide, write, and decide again where another writer came first."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

# Articles or digests per transaction: enough to share a disk sync, few enough to block no one.
WRITE_SIZE = 100

T = TypeVar("T")
W = TypeVar("W")


@dataclass(frozen=True, slots=True)
class WriteAttempt(Generic[W, T]):
    """The decisions made from one read of some articles, and the function that writes them."""

    # By id: the change to make, if any, and the result that holds once it is made.
    decisions: Mapping[str, tuple[W | None, T]]
    # Applies each change whose article is still as it was read, and returns which were applied.
    write: Callable[[list[W]], Sequence[bool]]


def until_written(
    ids: Iterable[str], attempt: Callable[[list[str]], WriteAttempt[W, T] | None]
) -> dict[str, T]:
    """Call `attempt` until every id's change is written, and return each id's result.

    If `attempt` returns None this gives up, and the unwritten ids get no result.
    """
    waiting = list(ids)
    results: dict[str, T] = {}
    while waiting and (tried := attempt(waiting)):
        changes = {id: change for id, (change, _) in tried.decisions.items() if change}
        applied = tried.write(list(changes.values())) if changes else []
        refused = {id for id, done in zip(changes, applied, strict=True) if not done}
        results |= {id: result for id, (_, result) in tried.decisions.items() if id not in refused}
        waiting = [id for id in waiting if id in refused]
    return results


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, min(size, sys.maxsize))):
        yield batch
