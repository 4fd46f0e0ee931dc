"""Splitting work into batches, and the size of a write."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

# Articles or digests per transaction: enough to share a disk sync, few enough to block no one.
WRITE_SIZE = 100

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, min(size, sys.maxsize))):
        yield batch
