"""The data that a button works on: the selection, or the part of it that the range field names."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

from xlinest.actions.selection import Selection
from xlinest.cells import ArgumentError, Block, DataError, XlinestError
from xlinest.cells.area import Area
from xlinest.cells.wording import quoted
from xlinest.data.dataset import Dataset
from xlinest.data.extent import table_in
from xlinest.data.grid import Grid
from xlinest.data.header import find_header
from xlinest.language.formula import names_in
from xlinest.language.names import name_key
from xlinest.language.options import Options
from xlinest.language.tokens import split_list
from xlinest.reports.sheet import free_name

_NO_DATA = "Click a cell inside your data, which needs a header row and rows below it, and try again."


class Workspace:
    """The data is read when it is first asked for, so a button that needs none works anywhere."""

    def __init__(self, selection: Selection, part: Area | None = None) -> None:
        self.selection, self._part = selection, part
        self.models = split_list(selection.model, ";")
        """Those of the active sheet: one on a report, several on a comparison, and none elsewhere."""

    @cached_property
    def data(self) -> Block:
        whole = self.selection.data
        if whole is None or whole.height < 2:
            raise DataError(_NO_DATA)
        if self._part is None:
            return whole
        top, left = self._part.top - whole.top, self._part.left - whole.left
        rows = [row[left : left + self._part.width] for row in whole.rows[top : top + self._part.height]]
        dates = frozenset(column - left for column in whole.date_columns if column >= left)
        return replace(whole, rows=rows, top=self._part.top, left=self._part.left, date_columns=dates)

    @cached_property
    def dataset(self) -> Dataset:
        """It has a grid of its own, since a dialog reads it while another thread fits the preview."""
        grid = Grid(self.data)
        if not grid.filled_height:
            raise DataError(_NO_DATA)
        try:
            names = names_in("".join(self.models[-1:]))
        except XlinestError:
            names = []
        header_row = find_header(grid, names)
        try:
            return table_in(grid, header_row)
        except DataError:
            # The dialog must open, since the cure may be an option. Its preview shows the failure.
            return table_in(grid, header_row, options=Options(totals="keep"))

    @cached_property
    def headers(self) -> list[str]:
        """Those that a model can name: not blank, not shared by two columns, and with values below."""
        names = self.dataset.names
        keys = [name_key(name) for name in names]
        unique = [name for name, key in zip(names, keys, strict=True) if key and keys.count(key) == 1]
        usable = [name for name in unique if not self.dataset.is_empty(name)]
        if not usable:
            raise DataError(_NO_DATA)
        return usable

    @cached_property
    def numeric(self) -> list[str]:
        return [header for header in self.headers if not self.dataset.is_text(header)]

    @property
    def free_column(self) -> int:
        """Where new columns start. The blank one before it keeps them out of a Table and of the data."""
        return max(self.selection.last_column, Area.of(self.selection.data or self.data).right) + 2

    @property
    def free_rows(self) -> int:
        """How many empty rows are known to lie directly below the data."""
        whole = self.selection.data
        reaches_down = whole is not None and Area.of(self.data).bottom == Area.of(whole).bottom
        return self.selection.free_rows if reaches_down else 0

    def active_header(self, suitable: list[str]) -> str:
        """Give the header of the active cell's column if it is suitable, or else the first that is."""
        active = self.selection.active_column - self.data.left
        return next((header for header in suitable if self.dataset.place(header) == active), suitable[0])

    @cached_property
    def origin(self) -> tuple[str, dict[str, Any]]:
        """The button that made the active sheet, if that can be told, and the entries that it kept."""
        try:
            kept = json.loads(self.selection.chart)
        except ValueError:
            kept = None
        if isinstance(kept, dict):
            return str(kept.pop("button", "")), kept
        if kept is not None:  # A report keeps the list of its chart's columns.
            return "fit", {}
        return ("compare" if len(self.models) > 1 else ""), {}

    def sheet_name(self, wanted: str) -> str:
        return free_name(wanted, self.selection.sheet_names)

    def narrowed(self, area: Area) -> Workspace | None:
        """Give the workspace of this range, or None if the host has not read all of its cells."""
        whole = Area.of(self.selection.data or self.data)
        if min(area.top - whole.top, area.left - whole.left) < 0:
            return None
        if min(whole.bottom - area.bottom, whole.right - area.right) < 0:
            return None
        return Workspace(self.selection, None if area == whole else area)


def typed_area(text: str) -> Area:
    area = Area.parse(text.strip())
    if area is None or area.height < 2:
        raise ArgumentError(
            f"Expected a range such as A1:D25, with a header row and rows below it, but got {quoted(text)}."
        )
    return area
