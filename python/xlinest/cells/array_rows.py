"""The rows of a tall result, kept as arrays until someone asks for cells, which take far longer to make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from xlinest.cells.values import CellError, Value
from xlinest.garbage import uncollected

_COMMON = (None, "", 0.0, 1.0, CellError.NUM, CellError.NA)
"""These cells share one object each, which makes dummies quick. None stands for any other cell."""


class ArrayColumn(NamedTuple):
    values: np.ndarray
    """Floats, or cells in an array of objects."""
    unavailable: Any = False
    """It is true where a float is to show as `#N/A`."""


@dataclass(frozen=True, eq=False)
class ArrayRows:
    """There are `height` rows. Those that are neither among `positions` nor among `others` are blank."""

    columns: Sequence[ArrayColumn]
    positions: np.ndarray
    """The row of each of a column's values."""
    height: int
    others: Mapping[int, Sequence[Value]] = field(default_factory=dict)
    """Further rows, as cells, by their position."""

    def rows(self) -> list[list[Value]]:
        table = self._cells()
        with uncollected():
            rows: list[list[Value]] = table.tolist()
        return rows

    def column(self, place: int) -> list[Value]:
        cells: list[Value] = self.with_columns([place])._cells()[:, 0].tolist()
        return cells

    def _cells(self) -> np.ndarray:
        codes = np.full((len(self.columns), self.height), _COMMON.index(""), np.uint8)
        for own, column in zip(codes, self.columns, strict=True):
            own[self.positions] = _codes(column)
        table = np.array(_COMMON, object).take(codes.T)
        for cells, own, (values, _) in zip(table.T, codes, self.columns, strict=True):
            rest = np.flatnonzero(own.take(self.positions) == _COMMON.index(None))
            cells[self.positions[rest]] = values[rest]
        if self.others:
            table[list(self.others)] = np.array(list(self.others.values()), object)
        return table

    def floats(self, place: int) -> np.ndarray:
        """Give one column as floats, with NaN for each cell that is no number."""
        values, unavailable = self.columns[place]
        if values.dtype == object:
            return floats_of(self.column(place))
        floats = np.full(self.height, np.nan)
        floats[self.positions] = np.where(unavailable | np.isinf(values), np.nan, values)
        floats[list(self.others)] = floats_of([row[place] for row in self.others.values()])
        return floats

    def with_columns(self, places: Sequence[int]) -> Self:
        others = {position: [row[at] for at in places] for position, row in self.others.items()}
        return replace(self, columns=[self.columns[at] for at in places], others=others)


def floats_of(cells: Sequence[Value]) -> np.ndarray:
    return np.array([cell if isinstance(cell, float) else np.nan for cell in cells], float)


def errors_among(is_finite: np.ndarray, unavailable: Any) -> list[tuple[CellError, np.ndarray]]:
    """Give the errors that stand in for floats, each with its places. The later one prevails."""
    return [
        (CellError.NUM, ~is_finite),
        (CellError.NA, np.broadcast_to(unavailable, is_finite.shape).astype(bool)),
    ]


def _codes(column: ArrayColumn) -> np.ndarray:
    """Give the place in `_COMMON` of each value's cell."""
    values, unavailable = column
    codes = np.zeros(len(values), np.uint8)
    if values.dtype != object:
        errors = errors_among(np.isfinite(values), unavailable)
        for cell, where in ((0.0, values == 0), (1.0, values == 1), *errors):
            np.putmask(codes, where, _COMMON.index(cell))
    return codes
