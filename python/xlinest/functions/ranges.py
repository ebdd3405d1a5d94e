"""Reading LINEST's ranges: which way the data runs, and whether it has a header."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlinest.cells import ShapeError, limits
from xlinest.data.column import Source, is_number
from xlinest.data.dataset import grid_source
from xlinest.data.grid import Grid, is_blank
from xlinest.data.header import header_text
from xlinest.data.split import Split
from xlinest.language.names import name_key


class Vector(NamedTuple):
    """One variable's cells: a column or a row of a grid, or all of it."""

    grid: Grid
    places: range

    @property
    def first(self) -> object:
        return self.grid.cells[self.places[0]] if self.places else None

    def source(self, name: str, headed: bool, size: int) -> Source:
        return grid_source(name, self.grid, self.places[headed : headed + size])


def series_of(grid: Grid, by_row: bool, height: int | None = None) -> list[Vector]:
    if by_row:
        return [Vector(grid, range(row * grid.width, (row + 1) * grid.width)) for row in range(grid.height)]
    return [Vector(grid, grid.column(column, 0, height)) for column in range(grid.width)]


def whole(grid: Grid) -> Vector:
    return Vector(grid, range(len(grid.cells)))


def common_height(first: Grid, second: Grid) -> int | None:
    """Give the height that two ranges share, or None if their heights differ.

    A whole column, such as `A:A`, counts as far as the other is filled.
    """
    filled = max(first.filled_height, second.filled_height)
    is_whole = limits.ROWS in (first.height, second.height)
    if is_whole and filled <= min(first.height, second.height):
        return filled
    return first.height if first.height == second.height else None


def oriented(y: Grid, x: Grid | None) -> tuple[Vector, list[Vector], bool]:
    """Give the response, the predictors, and whether the data runs along rows."""
    height = common_height(y, x or y)
    if y.width == 1 and height is not None:
        return series_of(y, False, height)[0], series_of(x, False, height) if x else [], False
    if x is None or (y.height, y.width) == (x.height, x.width):
        return whole(y), [whole(x)] if x else [], y.height == 1
    if y.height == 1 and y.width == x.width:
        return whole(y), series_of(x, True), True
    raise ShapeError(
        f"known_y is {y.height:,} by {y.width:,} and known_x is {x.height:,} by {x.width:,}; "
        "give them the same rows, both with or both without a header."
    )


def starts_with_a_record(predictors: Sequence[Vector]) -> bool:
    """Tell whether known_x has no header: its first cells are numbers, or levels that recur below."""
    filled = [vector for vector in predictors if not is_blank(vector.first)]
    return bool(filled) and all(not isinstance(one.first, str) or _is_value(one) for one in filled)


def _is_value(vector: Vector) -> bool:
    """The text "6" heads real numbers, as from LM_DUMMIES, but is a value among numbers stored as text."""
    numbers, _, others, _ = vector.grid.split(vector.places[1:])
    return vector.first in others or numbers is None and all(map(is_number, [vector.first, *others[:1]]))


def distinct_names(series: Sequence[Vector], headed: bool, defaults: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for own, default in zip(series, defaults, strict=True):
        name = base = header_text(own.first) or default if headed else default
        copies = 1
        while name_key(name) in names:
            copies += 1
            name = f"{base} ({copies})"
        names[name_key(name)] = name
    return list(names.values())


def counting(name: str, size: int) -> Source:
    """Make the column 1, 2, 3, ... that an omitted x stands for."""
    return Source(name, lambda: Split(np.arange(1.0, size + 1), None, []), lambda row: f"position {row + 1}")
