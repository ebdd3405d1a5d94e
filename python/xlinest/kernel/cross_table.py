"""The cross table of two factors, as a matrix that multiplies a few vectors at once.

With many levels the table is mostly empty, so it is never written out. The rows of the data are sorted by
level instead, and levels with about as many rows are laid side by side. A product is then a lookup and a sum
down the columns, which numpy does five times as fast as adding each row to its level.
"""

from functools import cached_property
from typing import Any

import numpy as np

from xlinest.kernel.matrix import Floats, Ints, totals

LANES = 4
"""The number of vectors in a product. numpy looks up four numbers nearly as fast as one."""
_DENSE_CELLS_PER_ROW = 4
_ROWS_IN_CACHE = 24_000
_LEAST_FILLED = 0.8


class Levels:
    """A factor: each row's level, and the number of levels."""

    def __init__(self, codes: Ints, size: int) -> None:
        self.codes, self.size = codes, size

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=self.size)

    def totals(self, values: Floats | None) -> Floats:
        """Give the sum of the values in each level. Without values, the number of rows."""
        return self.counts.astype(float) if values is None else totals(self.codes, values, self.size)

    @cached_property
    def blocks(self) -> tuple[list[Ints], Ints]:
        """Blocks with a column of row numbers for each level, and each level's place among the columns.

        A column that is too short for its block is filled up with the number after the last row.
        """
        counts, height = self.counts, len(self.codes)
        # With each row's number below its code, a plain sort does the work of `argsort` in less time.
        bits = height.bit_length()
        rows: Any = self.codes.astype(np.uint32 if self.size << bits < 2**32 else np.uint64) << bits
        rows |= np.arange(height, dtype=rows.dtype)
        rows.sort()
        rows &= 2**bits - 1
        firsts = np.cumsum(counts) - counts
        levels = np.argsort(-counts)
        descending = -counts[levels]
        blocks, start = [], 0
        while start < self.size:
            depth = -int(descending[start])
            alike = int(descending.searchsorted(-int(_LEAST_FILLED * depth), "right"))
            chosen = levels[start : min(alike, start + 1 + _ROWS_IN_CACHE // (depth or 1))]
            steps = np.arange(depth)[:, None]
            block = rows.take(firsts[chosen] + steps, mode="clip").astype(np.intp)
            block[steps >= counts[chosen]] = height
            blocks.append(block)
            start += len(chosen)
        places = np.empty(self.size, np.intp)
        places[levels] = np.arange(self.size)
        return blocks, places


class _SparseTable:
    """A cross table with a row for each level of `own`, and a column for each of `other`."""

    def __init__(self, own: Levels, other: Levels, weights: Floats | None) -> None:
        blocks, self._places = own.blocks
        self._columns = list(map(np.append(other.codes, other.size).take, blocks))
        self._is_weighted = weights is not None
        if weights is None:
            self._weights = [np.ones(len(block)) for block in blocks]
        else:
            self._weights = [own.repeat(LANES, axis=1) for own in map(np.append(weights, 0.0).take, blocks)]

    def __matmul__(self, vectors: Floats) -> Floats:
        padded, sums = np.zeros((len(vectors) + 1, LANES)), []
        padded[:-1] = vectors
        for columns, weights in zip(self._columns, self._weights, strict=True):
            entries = padded.take(columns, axis=0).reshape(len(columns), columns.shape[1] * LANES)
            sums.append(np.einsum("ij,ij->j", weights, entries) if self._is_weighted else weights @ entries)
        return np.concatenate(sums).reshape(-1, LANES).take(self._places, axis=0)


type CrossTable = Floats | _SparseTable


def cross_tables(first: Levels, second: Levels, weights: Floats | None) -> tuple[CrossTable, CrossTable]:
    """Give the weight of each pair of levels, with the first factor's down the side, and its transpose."""
    cells = first.size * second.size
    if cells > _DENSE_CELLS_PER_ROW * len(first.codes):
        return _SparseTable(first, second, weights), _SparseTable(second, first, weights)
    table = totals(first.codes * second.size + second.codes, weights, cells).reshape(first.size, -1)
    return table, table.T
