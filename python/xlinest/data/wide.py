"""Wide data, in which each group has a column of its own: finding it, and stacking it."""

import re
from collections.abc import Sequence

import numpy as np

from xlinest.cells import ArgumentError, CellError, DataError, ModelError, Value, XlinestError, limits
from xlinest.cells.table import rows_of_columns
from xlinest.cells.values import Unreadable
from xlinest.cells.wording import listed, quoted
from xlinest.data.column import DataColumn, is_number
from xlinest.data.dataset import Dataset
from xlinest.data.extent import table_in
from xlinest.data.grid import Grid, is_blank
from xlinest.data.header import find_header, header_text
from xlinest.data.split import Bools, Ints
from xlinest.data.summaries import summaries_of
from xlinest.data.where import Filter
from xlinest.language.names import name_key
from xlinest.language.options import DEFAULTS, Options

_IDENTIFIER = re.compile(
    r"(.*[ _.])?(id|no\.?|nr\.?|#)|subject|participant|patient|person|student|case|sample|block|plot|pair"
    r"|rep|replicate|run|trial|obs|row|date|year|month|week|day"
)
_NO_COLUMNS = "Expected two or more columns of numbers below their headers; name them in columns."
_FIRST_ROWS = 50
_FEWEST_COUNTED = 5
_LIKE_SIZES = 4
"""The groups of one measurement seldom differ by a larger factor than this."""


def wide_table(
    grid: Grid, names: Sequence[str] = (), options: Options = DEFAULTS
) -> tuple[Dataset, list[DataColumn]]:
    """Find the table and the columns to stack: those of these names, or else those of numbers."""
    row = find_header(grid, names) if names else _header_over_numbers(grid)
    if names:
        dataset = table_in(grid, row, names, options)
        try:
            return dataset, [dataset.column_at(place) for place in dict.fromkeys(map(dataset.place, names))]
        except ModelError as unknown:
            raise ArgumentError(f"For columns, {unknown}") from None
    headers = [header_text(grid.row(row)[place]) for place in _over_numbers(grid, row)]
    dataset = table_in(grid, row, headers, options)
    assert dataset.layout
    columns = [dataset.column_at(place) for place in dataset.layout.columns if dataset.names[place]]
    columns = [column for column in columns if _holds_values(column)]
    while len(columns) > 2 and _IDENTIFIER.fullmatch(name_key(columns[0].name)):
        del columns[0]
    _refuse_doubtful(columns)
    return dataset, columns


def _over_numbers(grid: Grid, row: int) -> list[int]:
    """List the filled cells of a row that have a number in one of the two rows below."""
    below = [grid.row(one) for one in range(row + 1, min(row + 3, grid.height))]
    filled = [place for place, cell in enumerate(grid.row(row)) if not is_blank(cell)]
    return [place for place in filled if any(is_number(cells[place]) for cells in below)]


def _header_over_numbers(grid: Grid) -> int:
    for row in range(min(grid.filled_height, _FIRST_ROWS)):
        if len(places := _over_numbers(grid, row)) > 1:
            below = grid.row(row + 1)
            headers_below = [place for place, cell in enumerate(below) if isinstance(cell, str) and cell]
            if len(headers_below) <= len(places) or any(is_number(below[place]) for place in places):
                return row
    raise DataError(_NO_COLUMNS)


def _holds_values(column: DataColumn) -> bool:
    return not (column.is_text or column.is_date or column.is_empty)


def _refuse_doubtful(columns: list[DataColumn]) -> None:
    if len(columns) < 2:
        raise DataError(_NO_COLUMNS)
    first = columns[0]
    if first.size >= _FEWEST_COUNTED and (np.diff(first.numbers) == 1).all():
        raise DataError(
            f"Column {quoted(first.name)} may only number the rows; name those to stack in columns."
        )
    if all(_is_among_values(column) for column in columns):
        raise DataError(
            f"The first row ({first.address(-1)} on) holds numbers like those below; include the header row, "
            "or name the headers in columns."
        )


def _is_among_values(column: DataColumn) -> bool:
    """Tell whether a column's header is a number that could be one of its values."""
    try:
        header = float(column.name)
    except ValueError:
        return False
    values = column.numbers[~np.isnan(column.numbers)]
    return not len(values) or bool(abs(header - values.mean()) <= 2 * np.ptp(values))


def _differ_in_units(headers: Sequence[str]) -> bool:
    """Distance (km) and Weight (kg) do, but Score (before) and Score (after) do not."""
    parts = [found.groups() for header in headers if (found := re.fullmatch(r"(.*)\((\D+)\)", header))]
    return all(len({part[at] for part in parts}) > 1 for at in (0, 1))


def wide_columns(grid: Grid) -> list[str]:
    """Give the headers of the groups if the range looks wide: its numbers are of one size, side by side."""
    try:
        dataset, columns = wide_table(grid)
    except XlinestError:
        return []
    values = [column.numbers[~np.isnan(column.numbers)] for column in columns]
    if not all(map(len, values)) or len(list(filter(None, dataset.table_names))) > len(columns) + 2:
        return []
    if _differ_in_units([column.name for column in columns]):
        return []
    sizes = [float(np.abs(own).mean()) for own in values]
    return [column.name for column in columns] if max(sizes) <= _LIKE_SIZES * min(sizes) else []


def stacking_advice(grid: Grid) -> str:
    """Give a sentence for a failure on data that looks wide, or else nothing."""
    if groups := wide_columns(grid):
        named = listed([quoted(group, 15) for group in groups[:3]], len(groups))
        return f"If each of {named} is a group, the data is wide; make it long with LM_STACK."
    return ""


def stacked(
    grid: Grid, names: Sequence[str], headers: tuple[str, str], options: Options
) -> tuple[list[str], list[list[Value]]]:
    """Give the header and the rows: the other columns, then each value's group and the value."""
    dataset, columns = wide_table(grid, names, options)
    assert dataset.layout
    wanted = _records(dataset, columns, options)
    others = [dataset.column_at(place) for place in dataset.layout.columns]
    others = [column for column in others if column not in columns and not _is_unfilled(column)]
    header = [*(column.name or "label" for column in others), *headers]
    for name in headers:
        if list(map(name_key, header)).count(name_key(name)) > 1:
            raise ArgumentError(f"Two columns would be headed {quoted(name)}; give another as name or value.")
    limits.refuse_above(limits.ROWS - 1, int(wanted.sum()) * len(columns), "rows", "stack fewer columns")
    limits.check_result_size(int(wanted.sum()) * len(columns), len(header))

    has_value = [wanted if column.missing is None else wanted & ~column.missing for column in columns]
    records = np.flatnonzero(np.logical_or.reduce(has_value))
    labels = [_filled_down(_cells(column, records)) for column in others]
    pieces = []
    for column, filled in zip(columns, has_value, strict=True):
        for mask in (column.faults, None if column.is_text else column.words):
            if mask is not None and (mask & filled).any():
                raise column.failure(np.flatnonzero(mask & filled))
        own = np.flatnonzero(filled)
        values = _cells(column, own) if column.is_text or column.is_logical else column.numbers[own]
        pieces.append([*(cells[filled[records]] for cells in labels), values])
    *beside, values = (np.concatenate(piece).tolist() for piece in zip(*pieces, strict=True))
    groups = np.array([column.name for column in columns], object).repeat(
        [len(piece[-1]) for piece in pieces]
    )
    return header, rows_of_columns([*beside, groups.tolist(), values])


def _is_unfilled(column: DataColumn) -> bool:
    return column.is_empty and not column.name


def _records(dataset: Dataset, columns: list[DataColumn], options: Options) -> Bools:
    """Mark the rows that are neither headings nor summaries, and that the option `where` keeps."""
    assert dataset.layout
    wanted = (
        Filter(options.where, dataset).truth.holds.copy() if options.where else np.ones(dataset.size, bool)
    )
    summaries = summaries_of(dataset, columns, options)
    wanted[[*dataset.layout.headings, *summaries.certain]] = False
    if doubtful := [row for row in summaries.doubtful if wanted[row]]:
        raise summaries.failure(doubtful[0], dataset)
    return wanted


def _cells(column: DataColumn, rows: Ints) -> np.ndarray:
    """Give an array of these rows' cells, with "" for a blank."""
    others = column.split.others
    codes = np.full(len(rows), -1) if column.split.codes is None else column.split.codes[rows]
    unreadable = np.isin(codes, [code for code, cell in enumerate(others) if isinstance(cell, Unreadable)])
    if unreadable.any():
        raise column.failure(rows[unreadable])
    cells = np.fromiter(("" if is_blank(cell) else cell for cell in [*others, None]), object)[codes]
    if (typed := column.split.numbers) is not None:
        cells[codes < 0] = typed[rows[codes < 0]]
    return cells


def _filled_down(cells: np.ndarray) -> np.ndarray:
    """A label at the top of each of several equal blocks stands for its whole block."""
    tops = np.flatnonzero(cells != "")
    size = len(cells) // max(len(tops), 1)
    if (
        len(tops) < 2
        or size == 1
        or not np.array_equal(tops, np.arange(len(tops)) * size)
        or len(cells) % len(tops)
    ):
        return cells
    return cells if any(isinstance(cell, CellError) for cell in cells[tops]) else cells[tops].repeat(size)
