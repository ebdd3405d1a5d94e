"""Cells between JavaScript and Python. The other side is src/python/packing.ts.

Numbers travel as one array of doubles, since reading them from JSON would take longer than fitting them. A
second array has 0 for each number, and for any other cell its place, from 1, in the list `others`.
"""

from collections import deque
from collections.abc import Sequence
from itertools import chain
from typing import Any, TypedDict

import numpy as np

from xlinest.cells import Cell, CellError, Value, limits
from xlinest.cells.values import ERRORS_BY_TEXT

CELLS = 5_000_000
"""The most in a range or a file. A browser gives a page far less memory than the computer has."""


class Packed(TypedDict):
    width: int
    numbers: bytes
    codes: bytes
    others: list[Any]
    """Texts, booleans, None for a blank, and `{"error": "#N/A"}`."""


_LARGE = 10_000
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
    cells: list[Any] = list(chain.from_iterable(rows))
    codes = np.zeros(len(cells), np.int32)
    others: dict[Value, int] = {}
    for place in [place for place, cell in enumerate(cells) if type(cell) is not float]:
        cell = cells[place]
        if isinstance(cell, str | bool | CellError):
            codes[place], cells[place] = others.setdefault(cell, len(others) + 1), 0.0
    return Packed(
        width=len(rows[0]),
        numbers=np.array(cells, float).tobytes(),
        codes=codes.tobytes(),
        others=[{"error": other.value} if isinstance(other, CellError) else other for other in others],
    )
