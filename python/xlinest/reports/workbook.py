"""A sheet as a new workbook, with a copy of the columns that it uses. `xlinest report` writes one."""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from xlinest.cells import Block, DataError, XlinestError, limits
from xlinest.cells.values import display
from xlinest.data.files.writer import write_new
from xlinest.reports import styles
from xlinest.reports.formulas import SAVED_SHEET
from xlinest.reports.report import report_sheet
from xlinest.reports.sharing import shareable
from xlinest.reports.sheet import Sheet, free_name
from xlinest.reports.study import Study
from xlinest.reports.xlsx import Mode, rendered

_REPORT = "Report"
_MEASURED_ROWS = 200


def write_report(
    data: Block,
    model: str,
    options: str,
    output: Path,
    live: bool,
    progress: Callable[[str], None],
    share: bool = False,
) -> None:
    """With `live` the report holds formulas, and with `share` the file holds no row of the data."""
    progress("Fitting the model")
    study = Study(
        replace(data, sheet=free_name(data.sheet or "Data", [_REPORT, SAVED_SHEET])), model, options
    )
    progress("Laying out the report")
    if share:
        sheets = [shareable(report_sheet(study, _REPORT, points=False))]
    else:
        study = _on_used_columns(study, live)
        sheet = report_sheet(study, _REPORT)
        progress(f"Writing {study.data.height:,} rows")
        sheets = [sheet if live else shareable(sheet, points=True), data_sheet(study.data, study.first_row)]
    write_new(output, rendered(sheets, Mode.LIVE if live else Mode.VALUES, data.date1904))


def workbook_bytes(sheet: Sheet, data: Block) -> bytes:
    """Give any button's sheet as values, with a copy of the columns that it says it uses."""
    sheets = [shareable(sheet, points=True)]
    if sheet.used_columns:
        name = free_name("Data used", [sheet.name])
        sheets.append(data_sheet(replace(_columns(data, sheet.used_columns), sheet=name)))
    return rendered(sheets, Mode.VALUES, data.date1904)


def _columns(data: Block, places: Sequence[int]) -> Block:
    """Give these columns side by side from column A on. The rows keep their numbers."""
    columns = list(itertools.zip_longest(*data.rows))
    dated = frozenset(new for new, old in enumerate(places) if old in data.date_columns)
    return replace(
        data, rows=tuple(zip(*(columns[at] for at in places), strict=True)), left=1, date_columns=dated
    )


def _on_used_columns(study: Study, live: bool) -> Study:
    """Give the same model on the same rows, in a table that has nothing but the columns that it uses."""
    header, used = study.first_row - 2, study.model.sample.positions
    table = replace(
        study.data,
        rows=study.data.rows[header : header + 1 + study.dataset.size],
        top=study.data.top + header,
    )
    table = _columns(table, study.used_columns())
    free_rows = limits.ROWS - (table.top + table.height - 1) if live else 0
    with contextlib.suppress(XlinestError):
        narrow = Study(table, study.text, study.option_text, free_rows)
        if np.array_equal(narrow.model.sample.positions, used):
            return narrow
    # A row was known as a total or a heading by a column that is not copied, so only the used rows are.
    kept, blank = {0, *(used + 1).tolist()}, (None,) * table.width
    table = replace(table, rows=[row if at in kept else blank for at, row in enumerate(table.rows)])
    options = study.option_text if study.options.totals else f"{study.option_text}; totals=keep"
    narrow = Study(table, study.text, options.lstrip("; "), free_rows)
    if narrow.model.size != len(used):  # A lag reached a row that is not used itself.
        raise DataError(
            "The used columns alone would give other rows; delete the summary rows, or use --share."
        )
    return narrow


def data_sheet(data: Block, first_row: int = 2) -> Sheet:
    """Lay out the cells at their own addresses, which are the ones that the report names."""
    sheet = Sheet(data.sheet or "Data", gridlines=True)
    header = data.top + first_row - 2
    sheet.put_rows(data.top, data.left, data.rows[: header - data.top])
    sheet.body = replace(data, rows=data.rows[header - data.top + 1 :], top=header + 1)
    sheet.frozen_rows = header if header <= 5 else 0
    for column, cells in enumerate(
        itertools.zip_longest(*data.rows[header - data.top :][:_MEASURED_ROWS]), data.left
    ):
        is_text = any(isinstance(cell, str) for cell in cells[1:2])
        sheet.put(header, column, cells[0], styles.HEADER if is_text else styles.NUMBER_HEADER)
        sheet.widths[column] = min(max(9, *(len(display(cell)) + 2 for cell in cells)), 30)
    return sheet
