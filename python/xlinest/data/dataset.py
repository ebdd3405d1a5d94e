"""Named columns of one length, whatever they were read from."""

import copy
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from xlinest.cells import ModelError
from xlinest.cells.wording import NAMED, listed, quoted, suggestion
from xlinest.data.column import DataColumn, Source
from xlinest.data.grid import Grid, is_blank
from xlinest.data.spelling import read_numbers
from xlinest.data.split import Ints
from xlinest.language.names import name_key


class Layout(NamedTuple):
    """Where a table lies in its grid."""

    grid: Grid
    header_row: int
    footnotes: int
    """How many rows follow the last row of data, down to the last filled one."""
    columns: range
    """The table's own columns. Other tables and remarks may stand beside it."""
    number_columns: frozenset[int] = frozenset()
    """Those of its columns whose first rows hold numbers."""
    headings: tuple[int, ...] = ()
    """The rows that hold units, further headings or the header again."""

    def cells(self, row: int) -> list[Any]:
        """Give the table's own cells in a row, which counts from the first below the header."""
        return self.grid.row(self.header_row + 1 + row)[self.columns.start : self.columns.stop]

    def is_blank(self, row: int) -> bool:
        return all(map(is_blank, self.cells(row)))

    def row_number(self, row: int) -> int:
        return self.grid.origin.top + self.header_row + 1 + row


class Dataset:
    """Columns are read when they are first asked for, so an unused one costs nothing and stops nothing."""

    def __init__(
        self,
        sources: Sequence[Source],
        size: int,
        missing: frozenset[str] = frozenset(),
        layout: Layout | None = None,
        from_cells: bool = True,
        case: str = "",
    ) -> None:
        self.from_cells = from_cells
        """A sheet may have blank rows, which are not data. Columns of values have none."""
        self.sources, self.size, self.layout = sources, size, layout
        self.names = [source.name for source in sources]
        self.table_names = self.names[layout.columns.start : layout.columns.stop] if layout else self.names
        """The headers that `.` stands for, which leave out whatever is beside the table."""
        self._missing, self._case = missing, case
        self._columns: dict[int, DataColumn] = {}
        self._places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            self._places.setdefault(name_key(name), []).append(place)

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._places

    def place(self, name: str) -> int:
        places = self._places.get(name_key(name)) if name else None
        if not places:
            raise ModelError(f"there is no column {quoted(name)}; {suggestion(name, self.names)}")
        if len(places) > 1:
            where = listed([self.sources[place].address(-1) for place in places])
            cure = "rename all but one, or narrow the range"
            raise ModelError(f"{len(places)} columns are headed {quoted(name)} ({where}); {cure}.")
        return places[0]

    def header(self, name: str) -> str:
        return self.names[self.place(name)]

    def column(self, header: str) -> DataColumn:
        return self.column_at(self.place(header))

    def column_at(self, place: int) -> DataColumn:
        if place not in self._columns:
            self._columns[place] = DataColumn(self.sources[place], self._missing, case=self._case)
        return self._columns[place]

    def with_column(self, column: DataColumn) -> Dataset:
        """Make a copy with one more column, which hides any other of its name and is no part of the table."""
        extended, place = copy.copy(self), len(self.sources)
        extended.sources, extended.names = [*self.sources, column.source], [*self.names, column.name]
        extended._columns = self._columns | {place: column}
        extended._places = self._places | {name_key(column.name): [place]}
        return extended

    @property
    def date1904(self) -> bool:
        return any(source.date1904 for source in self.sources[:1])

    def number_in(self, text: str) -> float | None:
        return next(iter(read_numbers([text], self.date1904, ".", expected=True).numbers.values()), None)

    def is_date(self, header: str) -> bool:
        return self.column(header).is_date

    def is_logical(self, header: str) -> bool:
        return self.column(header).is_logical

    def is_text(self, header: str) -> bool:
        return self.column(header).is_text

    def is_empty(self, header: str) -> bool:
        return self.column(header).is_empty

    def row_number(self, row: int) -> int:
        """Number a row as the user does: as the sheet's row, or else from 1."""
        return self.layout.row_number(row) if self.layout else row + 1

    def rows_named(self, rows: Ints | Sequence[int]) -> str:
        """Name rows of the data as in `rows 4, 9 and 12`."""
        numbers = [str(self.row_number(int(row))) for row in rows[:NAMED]]
        return f"{'rows' if len(rows) > 1 else 'row'} {listed(numbers, len(rows))}"

    def filled_cells(self, row: int) -> list[Any] | None:
        """Give what a row of the table holds, if it came from a sheet."""
        return [cell for cell in self.layout.cells(row) if not is_blank(cell)] if self.layout else None


def grid_source(name: str, grid: Grid, places: range) -> Source:
    def address(row: int) -> str:
        return grid.address(places.start + row * places.step)

    return Source(name, partial(grid.split, places), address, grid.origin.date1904, grid.origin.decimal_mark)
