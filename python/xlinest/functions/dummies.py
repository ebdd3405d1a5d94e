"""LM_DUMMIES and LM_INTERACT: the columns that analysts otherwise build with IF and products."""

import numpy as np

from xlinest.cells import ArgumentError, Block, Column, DataError, Role, ShapeError, Table, Value, limits
from xlinest.cells.array_rows import ArrayColumn, ArrayRows
from xlinest.cells.table import numbers
from xlinest.cells.values import display
from xlinest.cells.wording import quoted, suggestion
from xlinest.data import column as typed
from xlinest.data.grid import Grid
from xlinest.data.header import header_text
from xlinest.data.levels import column_factor
from xlinest.data.split import Floats
from xlinest.functions.ranges import Vector, common_height, series_of
from xlinest.language.names import level_key, position_of
from xlinest.language.options import Options


def _column(series: Vector, name: str, headed: bool, options: Options) -> typed.DataColumn:
    column = typed.DataColumn(
        series.source(name, headed, len(series.places) - headed), options.missing, case=options.case
    )
    if (faults := column.faults) is not None:
        raise column.failure(np.flatnonzero(faults))
    return column.with_blanks_as_zero() if options.blank_is_zero else column


def _recurs(series: Vector) -> bool:
    """Tell whether the first cell is found again below."""
    numbers, _, others, _ = series.grid.split(series.places[1:])
    key = level_key(header_text(series.first))
    if numbers is not None and isinstance(series.first, int | float) and (numbers == series.first).any():
        return True
    return any(level_key(header_text(cell)) == key for cell in others) and bool(key)


def _indicators(column: typed.DataColumn) -> tuple[list[str], Floats]:
    """Give the levels, and a row of 0s and 1s for each, with NaN for a gap."""
    rows = np.arange(column.size) if column.missing is None else np.flatnonzero(~column.missing)
    if not len(rows):
        raise DataError(f"Column {quoted(column.name)} has no values; point it at the data, with its header.")
    codes, levels, _ = column_factor(column, rows)
    limits.check_result_size(column.size, len(levels))
    table = np.zeros((len(levels), column.size))
    table[codes, rows] = 1.0
    if column.missing is not None:
        table[:, column.missing] = np.nan
    return levels, table


def _table(labels: list[str], columns: Floats, headed: bool, role: Role) -> Table:
    """Make the table of these columns, in which NaN is a blank."""
    height, gaps = columns.shape[1], np.isnan(columns)
    gappy = np.flatnonzero(gaps.any(axis=0))
    cells = np.array(numbers(columns[:, gappy]), object)
    cells[gaps[:, gappy]] = ""
    with_gaps = dict(zip(gappy.tolist(), cells.T.tolist(), strict=True))
    rows = ArrayRows(list(map(ArrayColumn, columns)), np.arange(height), height, with_gaps)
    return Table([Column(label, role) for label in labels], rows, headed=headed, lined_up=True)


def dummies(block: Block, baseline: Value | None, options: Options) -> Table:
    grid = Grid(block)
    if grid.width != 1:
        raise ShapeError(f"Expected one column, but got {grid.width:,}; make the dummies of each on its own.")
    (series,) = series_of(grid, False, common_height(grid, grid))
    headed = not _recurs(series)
    column = _column(series, header_text(series.first) if headed else "column", headed, options)
    levels, table = _indicators(column)
    if baseline is not None and baseline is not False:
        left_out = 0 if baseline is True else position_of(display(baseline), levels)
        if left_out is None:
            raise ArgumentError(
                f"There is no level {quoted(display(baseline))}; {suggestion(display(baseline), levels)}"
            )
        if len(levels) == 1:
            raise DataError(f"The only level is {quoted(levels[0])}, so no dummy is left; omit the baseline.")
        levels, table = levels[:left_out] + levels[left_out + 1 :], np.delete(table, left_out, axis=0)
    return _table(levels, table, headed, Role.COUNT)


def interact(a: Block, b: Block, options: Options) -> Table:
    grids = Grid(a), Grid(b)
    height = common_height(*grids)
    if height is None:
        raise ShapeError(
            f"a has {grids[0].height:,} rows and b has {grids[1].height:,}; give them the same rows."
        )
    if not height or not all(grid.width for grid in grids):
        raise DataError("A range is empty; point it at the data.")
    sides = [series_of(grid, False, height) for grid in grids]
    limits.check_result_size(height, len(sides[0]) * len(sides[1]))
    headed = _is_headed([*sides[0], *sides[1]], options)
    (left_labels, left), (right_labels, right) = (
        _expanded(side, letter, headed, options) for side, letter in zip(sides, "ab", strict=True)
    )
    limits.check_result_size(height, len(left_labels) * len(right_labels))
    labels = [f"{first}:{second}" for second in right_labels for first in left_labels]
    return _table(labels, (right[:, None] * left).reshape(len(labels), left.shape[1]), headed, Role.NUMBER)


def _is_headed(series: list[Vector], options: Options) -> bool:
    """Over numbers, text is a header and a number is not. Over text, text is one unless it recurs."""
    below = [typed.DataColumn(one.source("", True, len(one.places)), options.missing) for one in series]
    over_numbers = [
        (one.first, column) for one, column in zip(series, below, strict=True) if not column.is_text
    ]
    if over_numbers:
        # LM_DUMMIES heads the columns of numeric levels with text such as "6".
        return any(
            typed.is_word(first)
            or isinstance(first, str)
            and first.strip()
            and not column.text_numbers.numbers
            and level_key(first) not in typed.MARKERS
            for first, column in over_numbers
        )
    return not any(map(_recurs, series))


def _expanded(side: list[Vector], letter: str, headed: bool, options: Options) -> tuple[list[str], Floats]:
    labels: list[str] = []
    tables = []
    for place, series in enumerate(side):
        name = (header_text(series.first) if headed else "") or f"{letter}{place + 1}"
        column = _column(series, name, headed, options)
        if column.is_text:
            levels, table = _indicators(column)
            labels += [f"{name}[{level}]" for level in levels]
        elif (words := column.words) is not None:
            raise column.failure(np.flatnonzero(words))
        else:
            labels.append(name)
            table = column.numbers
        tables.append(table)
    return labels, np.vstack(tables)
