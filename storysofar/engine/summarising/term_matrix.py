"""Sentences as rows of a sparse matrix, with a column for each term or pair of terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.feature_scoring import Vector
from storysofar.engine.similarity.sentence_analysis import TERM_BYTES

Indexes = NDArray[np.int64]

# A cell is sorted as one number, whose low bits are its row and whose high bits are its item.
_ROW_BITS = 22
# An odd number with well-mixed bits, by which two terms' hashes become one.
_MIXER = np.int64(0x2545F4914F6CDD1D)


@dataclass(frozen=True, slots=True)
class TermMatrix:
    """The `row` and `column` of each non-zero cell, by column, and the cells in each row."""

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

    def shared_with(self, rows: Sequence[int]) -> Indexes:
        """For each of these rows, how many items it shares with every row."""
        place = np.full(size := len(self.sizes), -1)
        place[rows] = np.arange(len(rows))
        own = (place[self.row] >= 0).nonzero()[0]
        # Each of their cells is paired with every cell of its column.
        heights, columns = np.bincount(self.column), self.column[own]
        counts, ends = heights[columns], heights.cumsum()[columns]
        others = np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts)
        pairs = (place[self.row[own]] * size).repeat(counts) + self.row[others]
        return np.bincount(pairs, minlength=len(rows) * size).reshape(len(rows), size)


class HashedSentences:
    """Some sentences, each given as its `hashed` terms."""

    def __init__(self, sentences: Sequence[bytes]) -> None:
        self._size = len(sentences)
        self._terms = np.frombuffer(b"".join(sentences), "<u4").astype(np.int64)
        lengths = np.fromiter(map(len, sentences), np.int64, self._size) // TERM_BYTES
        self._row = np.arange(self._size).repeat(lengths)

    def words(self) -> TermMatrix:
        return self._matrix(self._terms, self._row)

    def pairs(self) -> TermMatrix:
        """Of neighbouring terms."""
        mixed = (self._terms[:-1] * _MIXER + self._terms[1:]) * _MIXER >> _ROW_BITS
        is_inside = self._row[:-1] == self._row[1:]
        return self._matrix(mixed[is_inside], self._row[1:][is_inside])

    def _matrix(self, items: Indexes, row: Indexes) -> TermMatrix:
        cells = items << _ROW_BITS | row
        cells.sort()
        cells = cells[starts_run(cells)]
        row, column = cells & 2**_ROW_BITS - 1, starts_run(cells >> _ROW_BITS).cumsum() - 1
        return TermMatrix(np.bincount(row, minlength=self._size), row, column)


def starts_run(values: Indexes | Vector) -> NDArray[np.bool_]:
    """Whether each value differs from the one before it."""
    starts = np.empty(len(values), bool)
    starts[:1], starts[1:] = True, values[1:] != values[:-1]
    return starts
