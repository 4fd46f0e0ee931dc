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
    """What was decided about some articles, on one reading of them."""

    # By id: the change to make, if any, and the result that holds once it is made.
    decisions: Mapping[str, tuple[W | None, T]]
    # Makes each change whose article is still as it was read, and says which.
    write: Callable[[list[W]], Sequence[bool]]


def until_written(
    ids: Iterable[str], attempt: Callable[[list[str]], WriteAttempt[W, T] | None]
) -> dict[str, T]:
    """Each article's result. `attempt` may give up with None, which leaves the rest without one."""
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
