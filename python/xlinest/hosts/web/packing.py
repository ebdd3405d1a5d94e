"""Cells between JavaScript and Python. The other side is src/python/packing.ts.

Numbers travel as one array of doubles, since reading them from JSON would take longer than fitting them. A
second array has 0 for each number, and for any other cell its place, from 1, in the list `others`.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from xlinest.cells import Block, Cell, CellError, Value, limits
from xlinest.cells.values import ERRORS_BY_TEXT
from xlinest.data.grid import Grid
from xlinest.data.split import Other

CELLS = 5_000_000
"""The most in a range or a file. A browser gives a page far less memory than the computer has."""


class Packed(TypedDict):
    width: int
    numbers: bytes
    codes: bytes
    others: list[Any]
    """Texts, booleans, None for a blank, and `{"error": "#N/A"}`."""


_TALL = 200
"""A result of fewer rows is packed in one go, and not column by column."""
_LARGE = 10_000
"""A range of fewer cells is unpacked anew for each formula."""
type Rows = tuple[tuple[Cell, ...], ...]
_recent: deque[tuple[Packed, Cell, Rows]] = deque(maxlen=2)


def check_size(cells: int) -> None:
    limits.refuse_above(CELLS, cells, "cells in a browser", "use fewer rows or columns")


def unpacked(packed: Packed, zero: Cell = 0.0) -> Rows:
    """`zero` takes the place of every 0. The formulas that pass the same large range share its rows."""
    for known, its_zero, rows in _recent:
        if its_zero == zero and known == packed:
            return rows
    numbers, codes = np.frombuffer(packed["numbers"]), np.frombuffer(packed["codes"], np.int32)
    others = np.fromiter([zero, *map(_decoded, packed["others"])], object)
    width = packed["width"]
    rows = tuple(
        zip(*(_column(numbers[at::width], codes[at::width], others) for at in range(width)), strict=True)
    )
    if len(numbers) >= _LARGE:
        _recent.append((packed, zero, rows))
    return rows


def _column(numbers: np.ndarray, codes: np.ndarray, others: np.ndarray) -> list[Cell]:
    """Every cell that is no number has 0 among the numbers. Most columns have few of one or the other."""
    if 2 * np.count_nonzero(numbers) > len(numbers):
        cells: list[Cell] = numbers.tolist()
        rest = np.flatnonzero(numbers == 0)
        values = others[codes[rest]]
    else:
        cells = others[codes].tolist()
        rest = np.flatnonzero(numbers)
        values = numbers[rest]
    for place, value in zip(rest.tolist(), values.tolist(), strict=True):
        cells[place] = value
    return cells


def _decoded(other: Any) -> Any:
    return ERRORS_BY_TEXT.get(other["error"], CellError.UNKNOWN) if isinstance(other, dict) else other


def packed(rows: Sequence[Sequence[Value]]) -> Packed:
    grid = Grid(Block(rows))
    numbers, codes = np.zeros(len(grid.cells)), np.zeros(len(grid.cells), np.int32)
    others: dict[Other, int] = {}
    for places in _runs_of_one_kind(grid):
        split, where = grid.split(places), slice(places.start, places.stop, places.step)
        if split.numbers is not None:
            numbers[where] = split.numbers
        if split.codes is not None:
            own = [others.setdefault(other, len(others) + 1) for other in split.others]
            codes[where] = np.array([*own, 0])[split.codes]  # A number's code of -1 finds the 0.
    numbers[codes > 0] = 0.0
    return Packed(
        width=grid.width,
        numbers=numbers.tobytes(),
        codes=codes.tobytes(),
        others=[{"error": other.value} if isinstance(other, CellError) else other for other in others],
    )


def _runs_of_one_kind(grid: Grid) -> list[range]:
    """Below its header a column is mostly all numbers or all text, and either is split quickly."""
    if grid.height < _TALL:
        return [range(len(grid.cells))]
    return [range(grid.width), *(grid.column(column, 1) for column in range(grid.width))]
