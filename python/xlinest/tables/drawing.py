"""How a table is drawn as a chart: which of its columns and rows make each series."""

import enum
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from xlinest.cells import CellError, Column, Role, Table, Value
from xlinest.cells.table import numbers, rows_of_columns


class ChartKind(enum.Enum):
    SCATTER = enum.auto()
    STRIPS = enum.auto()
    """A scatter whose x values, near 1, 2, 3, ..., stand for levels that `Mark.NAME` series name."""
    LEVELS = enum.auto()
    """The x column holds labels."""
    HISTOGRAM = enum.auto()
    """Touching columns over the labels in the x column."""
    BARS = enum.auto()
    """Horizontal bars beside the labels in the x column, from the top down."""


class Mark(enum.Enum):
    POINTS = enum.auto()
    LINE = enum.auto()
    JOINED = enum.auto()
    """Points with a line through them."""
    BAND = enum.auto()
    """A thin line, which is one edge of an interval."""
    GUIDE = enum.auto()
    """A thin gray line to compare with."""
    UNSEEN = enum.auto()
    """It only makes the axis reach this far, which Calc does not do for error bars."""
    NAME = enum.auto()
    """Nothing but the series' name, below the x axis at its one point, whose y is 0."""


class Trace(NamedTuple):
    """One series. Columns and rows count from 0, and rows do not count the header."""

    x: int
    y: int
    rows: range
    mark: Mark = Mark.POINTS
    group: int | None = 0
    """It chooses the color and the marker. `None` is gray."""
    named: bool = False
    """Whether the header of its y column is its entry in the legend."""
    errors: tuple[int, int] | None = None
    """The columns with the lengths of its error bars, down and up."""
    per_row: bool = False
    """Whether each point gives a row of the data away. A copy for sharing leaves such a series out."""


class Drawing(NamedTuple):
    title: str
    x_title: str
    y_title: str
    traces: Sequence[Trace]
    kind: ChartKind = ChartKind.SCATTER
    x_is_date: bool = False
    shares: str = ""
    """It holds `x` or `y` for an axis whose values are shares from 0 to 1."""


class ChartTable(NamedTuple):
    table: Table
    drawing: Drawing


class PointStack:
    """This builds a table with one x column and a column for each series, as a chart wizard wants.

    Runs of rows are added one below the other, and a series is #N/A in the runs that it has no part in.
    """

    def __init__(self, x_title: str, role: Role = Role.NUMBER) -> None:
        self._columns = [Column(x_title, role)]
        self._runs: list[dict[int, list[Value]]] = []
        self._height = 0

    def column(self, name: str) -> int:
        self._columns.append(Column(name, Role.NUMBER))
        return len(self._columns) - 1

    def add(self, x: Any, series: Mapping[int, Any]) -> range:
        """Add a run of rows, in which NaN is a gap, and give their positions."""
        run = {column: _cells(values) for column, values in series.items()}
        run[0] = list(x) if self._columns[0].role is Role.LABEL else _cells(x)
        self._runs.append(run)
        self._height += len(x)
        return range(self._height - len(x), self._height)

    def table(self) -> Table:
        rows: list[list[Value]] = []
        for run in self._runs:
            gaps: list[Value] = [CellError.NA] * len(run[0])
            rows += rows_of_columns(run.get(at, gaps) for at in range(len(self._columns)))
        return Table(self._columns, rows)


def _cells(values: Any) -> list[Value]:
    return numbers(values, ~np.isfinite(values))
