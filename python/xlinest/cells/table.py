"""Results: tables whose columns know their role, and how they become cells."""

import enum
import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

import numpy as np

from xlinest.cells import limits
from xlinest.cells.array_rows import ArrayRows, errors_among, floats_of
from xlinest.cells.values import CellError, Value, date_text
from xlinest.garbage import uncollected


class Role(enum.Enum):
    """What a column holds, so that whoever shows it can choose a format."""

    LABEL = enum.auto()
    PROSE = enum.auto()
    COUNT = enum.auto()
    NUMBER = enum.auto()
    STATISTIC = enum.auto()
    P = enum.auto()
    DATE = enum.auto()
    """Serial numbers, as a sheet stores dates."""


class Column(NamedTuple):
    name: str
    role: Role


class _Rows:
    """The field `Table.rows`. Given `ArrayRows`, it turns them into lists when it is first read."""

    def __set__(self, table: Table, rows: list[list[Value]] | ArrayRows) -> None:
        vars(table)["_body"] = rows

    def __get__(self, table: Table | None, _: type) -> list[list[Value]]:
        if table is None:
            raise AttributeError("rows")  # this tells `dataclass` that the field has no default
        if isinstance(rows := table._body, ArrayRows):
            self.__set__(table, rows := rows.rows())
        return rows


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: _Rows = _Rows()
    title: str = ""
    headed: bool = True
    lined_up: bool = False
    """Each row stands beside a row of the input, so none may be added."""
    margin: tuple[int, int] = (0, 0)
    """The blank rows that stand beside the input's titles and footnotes."""
    date1904: bool = False
    """Whether its dates count from 1904, as those of its data did."""

    @property
    def _body(self) -> list[list[Value]] | ArrayRows:
        return cast(list[list[Value]] | ArrayRows, vars(self)["_body"])

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> list[Value]:
        """Give the values of the column with this header."""
        return self._column(self._place(name))

    def array(self, name: str) -> np.ndarray:
        """Give the column with this header as floats, with NaN for each cell that is no number."""
        body, place = self._body, self._place(name)
        return body.floats(place) if isinstance(body, ArrayRows) else floats_of(self._column(place))

    def _place(self, name: str) -> int:
        if name not in self.header:
            raise KeyError(f"{name!r} is not among the columns {self.header}")
        return self.header.index(name)

    def _column(self, place: int) -> list[Value]:
        body = self._body
        return body.column(place) if isinstance(body, ArrayRows) else [row[place] for row in body]

    def bare_columns(self, places: Sequence[int]) -> Table:
        """Give only these columns, without the header."""
        body = self._body
        rows = (
            body.with_columns(places)
            if isinstance(body, ArrayRows)
            else [[row[at] for at in places] for row in body]
        )
        return replace(self, columns=[self.columns[at] for at in places], rows=rows, headed=False)

    def with_dates_as_text(self) -> Table:
        """Give the table for a reader who has no sheet to format its dates."""
        is_date = [column.role is Role.DATE for column in self.columns]
        if not any(is_date):
            return self
        rows = [
            [
                date_text(cell, self.date1904) if dated and isinstance(cell, float) else cell
                for cell, dated in zip(row, is_date, strict=True)
            ]
            for row in self.rows
        ]
        return replace(self, rows=rows)

    def cells(self) -> list[list[Value]]:
        """Give what the sheet gets. Long prose goes on in the next row, or is cut where rows must line up."""
        prose = [place for place, column in enumerate(self.columns) if column.role is Role.PROSE]
        too_long = [place for place in prose if any(map(_is_long, set(self._column(place))))]
        rows = self.rows
        for place in too_long:
            rows = [line for row in rows for line in self._wrapped(row, place)]
        blank: list[Value] = [""] * len(self.columns)
        above, below = ([blank.copy() for _ in range(count)] for count in self.margin)
        return [*above, [*self.header], *rows, *below] if self.headed else [*rows, *below]

    def _wrapped(self, row: list[Value], position: int) -> list[list[Value]]:
        text = row[position]
        if not _is_long(text):
            return [row]
        first, *rest = textwrap.wrap(str(text), limits.TEXT_IN_ARRAY, max_lines=1 if self.lined_up else None)
        blank: list[Value] = [""] * len(row)
        return [
            [*around[:position], line, *around[position + 1 :]]
            for around, line in [(row, first), *((blank, line) for line in rest)]
        ]


def _is_long(cell: Value) -> bool:
    return isinstance(cell, str) and len(cell) > limits.TEXT_IN_ARRAY


@dataclass(frozen=True)
class Sections:
    """Titled tables, one below the other."""

    tables: list[Table] = field(default_factory=list)

    def cells(self) -> list[list[Value]]:
        rows: list[list[Value]] = []
        for table in self.tables:
            rows += [[], [table.title], *table.cells()]
        width = max(map(len, rows))
        return [row + [""] * (width - len(row)) for row in rows[1:]]


def rows_of_columns(columns: Iterable[Iterable[Value]]) -> list[list[Value]]:
    with uncollected():
        return list(map(list, zip(*columns, strict=True)))


def numbers(values: Iterable[float] | np.ndarray, unavailable: Any = False) -> list[Value]:
    """Turn floats into cells: `#N/A` where `unavailable` is true, and `#NUM!` for what is not finite."""
    array = np.asarray(values, dtype=float) + 0.0
    is_finite = np.isfinite(array)
    if np.count_nonzero(is_finite) < array.size or np.count_nonzero(unavailable):
        array = array.astype(object)
        for error, where in errors_among(is_finite, unavailable):
            array[where] = error
    cells: list[Value] = array.tolist()
    return cells


def number(value: float, unavailable: bool = False) -> Value:
    return CellError.NA if unavailable else float(value) + 0.0 if math.isfinite(value) else CellError.NUM


def from_columns(
    *columns: tuple[str, Role, Sequence[Value]], title: str = "", lined_up: bool = False
) -> Table:
    """Make a table from each column's name, role and values."""
    rows = rows_of_columns(values for _, _, values in columns)
    return Table([Column(name, role) for name, role, _ in columns], rows, title, lined_up=lined_up)
