"""What lasts between requests: the file that the page has open, and the state of the dialog."""

import gc
import io
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from xlinest import actions
from xlinest.actions import Plan, Selection, State, Verb
from xlinest.actions.fields import Preview
from xlinest.actions.new_sheet import add_sheet
from xlinest.actions.repair import repaired
from xlinest.cells import Block, Cell, XlinestError
from xlinest.cells.area import Area
from xlinest.cells.values import Unreadable, display
from xlinest.data.files import read_block
from xlinest.hosts.web.formulas import block_of
from xlinest.hosts.web.packing import check_size
from xlinest.hosts.web.screen import Json, parts_of
from xlinest.reports.sheet import Sheet
from xlinest.reports.workbook import data_sheet, workbook_bytes
from xlinest.reports.xlsx import Mode, rendered

FILE_BYTES = 50_000_000
"""The page refuses a larger file before it reads it."""
_SHOWN_ROWS = 8
_SHOWN_COLUMNS = 50


class Session:
    """Each public method is one request."""

    def __init__(self) -> None:
        self._sheets: dict[str, Block] = {}
        self._state: State | None = None
        self._result: Sheet | None = None

    def open_file(self, name: str, content: bytes) -> list[Json]:
        """Give the name and the first rows of each visible sheet that has data."""
        self._sheets = {}
        self._replace_dialog(None)
        self._sheets = {block.sheet or "": block for block in _sheets_of(name, content)}
        return [{"name": name, "cells": asdict(_first_rows(block))} for name, block in self._sheets.items()]

    def start(self, action: str, source: Json | str) -> Json | None:
        """`source` is Excel's selection, or a sheet of the open file. It gives any dialog that opens."""
        if isinstance(source, str):
            data = self._sheets[source]
            check_size(data.height * data.width)
            selection = Selection(source, (source,), data)
        else:
            selection = _selection(**source)
        self._replace_dialog(state := actions.start(action, selection))
        return asdict(actions.view(state)) if state.asks else None

    def edit(self, field: str, value: Any) -> Json:
        self._state = actions.edit(self._open, field, value)
        return asdict(actions.view(self._state))

    def preview(self) -> Json:
        return asdict(actions.preview(self._open))

    def plan(self, takes_charts: bool) -> Plan | None:
        """Give the plan, or None where the result has to be shown and downloaded instead."""
        plan = actions.commit(self._open)
        if takes_charts or plan[0].verb is not Verb.IMPORT or not _has_charts(plan[0].second):
            return plan
        if self._open.action == "selftest":  # Its checks mean something only in this workbook.
            return add_sheet(replace(actions.sheet(self._open), charts=[]))
        # A sheet that comes without formulas to enter, as Freeze's does, is a finished workbook.
        return [plan[0]._replace(verb=Verb.OPEN)] if len(plan) == 1 else None

    def report(self) -> list[Json] | None:
        """Give the result's parts, or None if it is new data, such as Stack's, which the page opens."""
        self._result = actions.sheet(self._open)
        return parts_of(self._result) if self._result.print_area else None

    def workbook(self) -> Json:
        sheet = self._result or actions.sheet(self._open)
        return {"name": f"{sheet.name}.xlsx", "content": _workbook(sheet, self._open.task.workspace.data)}

    def _replace_dialog(self, state: State | None) -> None:
        """A dialog holds its data in cycles, and the worker's collector would seldom get to them."""
        was_open = self._state is not None
        self._state, self._result = state, None
        if was_open:
            gc.collect()

    @property
    def _open(self) -> State:
        if self._state is None:
            raise XlinestError("Python was restarted meanwhile; click the button again.")
        return self._state


def _selection(sheet_names: list[str], data: Any = None, reports: Any = (), **fields: Any) -> Selection:
    others = tuple(_selection(**report) for report in reports)
    return Selection(sheet_names=tuple(sheet_names), data=data and block_of(data), reports=others, **fields)


def _sheets_of(name: str, content: bytes) -> list[Block]:
    found: list[Block] = []

    def is_first(block: Block) -> bool:
        """The reader shows this every sheet that has data, if there are several."""
        found.append(block)
        return len(found) == 1

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        first = read_block(path, suits=is_first)
    return found or [replace(first, sheet=first.sheet or "Data")]


def _first_rows(block: Block) -> Preview:
    def text(cell: Cell) -> str:
        return "?" if isinstance(cell, Unreadable) else display(cell).removesuffix(" 00:00:00")

    header, *rows = [list(map(text, row[:_SHOWN_COLUMNS])) for row in block.rows[: _SHOWN_ROWS + 1]]
    numeric = [isinstance(cell, float) for cell in block.rows[len(rows)][:_SHOWN_COLUMNS]]
    return Preview(f"The first rows of {Area.of(block).address('')}", False, header, numeric, rows)


def _workbook(sheet: Sheet, data: Block) -> bytes:
    """Give the result as values, unless its formulas need no add-in."""
    formulas = [array.formula for array in sheet.arrays] + [fill.template for fill in sheet.fills]
    if not any(map(repaired, formulas)):
        cells = data_sheet(_used_in_place(data, sheet.used_columns))
        return rendered([sheet, cells], Mode.LIVE, data.date1904)
    return workbook_bytes(replace(sheet, print_area=sheet.print_area or sheet.arrays[0].area), data)


def _used_in_place(data: Block, used: Sequence[int]) -> Block:
    """Blank the other columns. The used ones stay where the formulas expect them."""
    kept = set(used or range(data.width))
    return replace(
        data, rows=[[cell if at in kept else None for at, cell in enumerate(row)] for row in data.rows]
    )


def _has_charts(workbook: Any) -> bool:
    return any(name.startswith("xl/charts/") for name in zipfile.ZipFile(io.BytesIO(workbook)).namelist())
