"""A private copy of a block's cells, with what has been worked out from them."""

import operator
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, cast

from xlinest.cells import ArgumentError, Block
from xlinest.data.split import Ints, Split, has_booleans, lookalikes, split_cells

_CACHED_RESULTS = 32
_CACHED_RESULT_ROWS = 2_000_000

CACHE_LOCK = threading.RLock()
"""It guards the caches. Models are fitted outside it, so two threads may both fit the same one."""


def is_blank(cell: object) -> bool:
    return cell is None or isinstance(cell, str) and not cell.strip()


class Grid:
    """The cells in one list, row after row, so that a column or a row is a `range` of it."""

    def __init__(self, block: Block) -> None:
        rows = block.rows
        try:
            widths = list(map(len, rows))
        except TypeError:
            raise ArgumentError(
                "Expected a range as rows of cells, but got a mix of rows and single values."
            ) from None
        is_ragged = bool(widths) and widths.count(widths[0]) < len(widths)
        self.height, self.width = len(rows), max(widths if is_ragged else widths[:1], default=0)
        if is_ragged or self.height and not isinstance(rows[0], list | tuple):
            rows = [[*row, *[None] * (self.width - len(row))] for row in rows]
        self.cells: list[Any] = reduce(operator.iadd, rows, [])
        self.origin = replace(block, rows=())
        self._splits: dict[range, Split] = {}
        self._lookalikes: dict[range, Ints] = {}
        self._results: dict[Hashable, Any] = {}

    def row(self, row: int) -> list[Any]:
        return self.cells[row * self.width : (row + 1) * self.width]

    def column(self, column: int, start: int = 0, stop: int | None = None) -> range:
        return range(
            start * self.width + column, (self.height if stop is None else stop) * self.width, self.width
        )

    def take(self, places: range) -> list[Any]:
        return self.cells[places.start : places.stop : places.step]

    def address(self, place: int) -> str:
        return self.origin.address(*divmod(place, self.width))

    def split(self, places: range) -> Split:
        if places not in self._splits:
            split = split_cells(self.cells, self.origin.date1904, places)
            is_dated = places.step == self.width and places.start % self.width in self.origin.date_columns
            self._splits[places] = (
                split._replace(dates=True) if is_dated and split.numbers is not None else split
            )
        return self._splits[places]

    @cached_property
    def filled_height(self) -> int:
        """The number of rows down to the last filled one. A whole column has a million blank ones below."""
        end, step = len(self.cells), 1
        while end:
            tail = self.cells[max(0, end - step) : end]
            if _all_blank(tail):
                end, step = end - len(tail), step * 2
            elif step == 1:
                break
            else:
                step //= 2
        return -(-end // self.width) if end else 0

    def cached[Result](self, key: Hashable, make: Callable[[], Result]) -> Result:
        """Give what `make` gives, kept for as long as these cells are."""
        capacity = min(_CACHED_RESULTS, max(1, _CACHED_RESULT_ROWS // max(1, self.height, self.width)))
        with CACHE_LOCK:
            if key in self._results:
                self._results[key] = self._results.pop(key)  # the latest used comes last
                return cast(Result, self._results[key])
            while len(self._results) >= capacity:
                del self._results[next(iter(self._results))]
        result = make()
        with CACHE_LOCK:
            self._results[key] = result
        return result

    def forget_results(self) -> None:
        """They refer back to the grid, and the garbage collector does not hurry for a few large arrays."""
        self._results.clear()

    def matches(self, other: Grid) -> bool:
        """Tell whether the cells are equal. In the columns that were read, TRUE is not 1 nor FALSE 0."""
        try:
            if self.cells != other.cells:
                return False
        except TypeError, ValueError:  # a cell that is no cell, and cannot even be compared
            return False
        for places, split in self._splits.copy().items():
            if any(isinstance(cell, bool) for cell in split.others):
                if not have_same_types(self.take(places), other.take(places)):
                    return False
            elif split.numbers is not None:
                if places not in self._lookalikes:
                    self._lookalikes[places] = lookalikes(split.numbers)
                if has_booleans(other.cells, places, self._lookalikes[places]):
                    return False
        return True


def _all_blank(cells: list[Any]) -> bool:
    try:
        return is_blank(cells[0]) and (cells.count(None) == len(cells) or all(map(is_blank, set(cells))))
    except TypeError, ValueError:
        return False


def have_same_types(ours: Sequence[Any], theirs: Sequence[Any]) -> bool:
    return all(map(operator.is_, map(type, ours), map(type, theirs), strict=False))
