"""Sentences as rows of a sparse matrix, with a column for each word or phrase."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.feature_scoring import Vector

Indexes = NDArray[np.int64]
T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True, slots=True)
class TermMatrix:
    """The `row` and `column` of each non-zero cell, and the number of cells in each row."""

    sizes: Indexes
    row: Indexes
    column: Indexes

    def per_item(self, cells: Vector) -> Vector:
        """The sum of the cells' values in each column."""
        return np.bincount(self.column, cells).astype(float, copy=False)

    def per_sentence(self, cells: Vector) -> Vector:
        """The sum of the cells' values in each row."""
        return np.bincount(self.row, cells, len(self.sizes)).astype(float, copy=False)

    def only(self, cells: NDArray[np.bool_]) -> "TermMatrix":
        row = self.row[cells]
        return TermMatrix(np.bincount(row, minlength=len(self.sizes)), row, self.column[cells])


class TermIndex(Generic[T]):
    """Makes a `TermMatrix` of texts, and remembers each text's row.

    Columns are numbered as their items arrive, so no result may depend on their order.
    """

    def __init__(self, items_of: Callable[[T], Iterable[Hashable]]) -> None:
        column = defaultdict[Hashable, int](count().__next__).__getitem__
        self._cells = cache(lambda text: array("q", map(column, items_of(text))).tobytes())

    def matrix(self, texts: Iterable[T]) -> TermMatrix:
        rows = list(map(self._cells, texts))
        column = np.frombuffer(b"".join(rows), np.int64)
        sizes = np.fromiter(map(len, rows), np.int64, len(rows)) // column.itemsize
        return TermMatrix(sizes, np.arange(len(rows)).repeat(sizes), column)
