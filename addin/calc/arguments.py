"""Ranges that Calc passes as bare values, in which FALSE is 0 and a Table's totals row is a row like any."""

import itertools
from collections.abc import Sequence
from typing import Any

from com.sun.star.sheet.CellFlags import FORMULA, VALUE

from . import link, ranges, reading
from .callers import Callers
from .ranges import Rows, Uno

_WHOLE_COLUMN = 1_000_000
"""Taller than this, a range was meant as "all that there is", as in A:A or A2:A1048576."""
_CURE = 'put "" or NA() in its place, as in IF(condition, value, "").'


def checked(document: Uno, callers: Callers, name: str, given: Sequence[Any]) -> list[Any]:
    """Give the arguments without empty tails and totals rows. FALSE among numbers is a `Failure`."""
    arrays = {at: (len(rows), len(rows[0])) for at, rows in enumerate(given) if isinstance(rows, tuple)}
    sizes = {at: size for at, size in arrays.items() if size != (1, 1)}
    arguments = _without_empty_tails(given)
    binary = [at for at in sizes if _holds(arguments[at], 0.0) or _holds(arguments[at], 1.0)]
    if not binary and not (sizes and any(table.TotalsRow for table in document.DatabaseRanges)):
        return arguments
    for place, written in callers.of(document, name, sizes):
        for at, size in sizes.items():
            if written[at].makes_false and _holds(arguments[at], 0.0):
                raise link.Failure(
                    f"The formula in {place} calculates FALSE among numbers, which Calc turns into 0; {_CURE}"
                )
            if written[at].rearranged and _mixes_zeros_with_numbers(arguments[at]):
                for cells in written[at].rearranged:
                    _refuse_possible_booleans(document, cells)
            for cells in written[at].sources:
                if ranges.size(cells) == size:
                    arguments[at] = _without_totals(document, cells, arguments[at])
                    if at in binary:
                        _refuse_booleans(document, cells, arguments[at])
    return arguments


def _holds(rows: Rows, number: float) -> bool:
    return number in itertools.chain.from_iterable(rows)


def _mixes_zeros_with_numbers(rows: Rows) -> bool:
    columns = map(set, zip(*rows, strict=False))
    return any(0.0 in column and any(isinstance(one, float) for one in column - {0, 1}) for column in columns)


def _without_totals(document: Uno, cells: Uno, rows: Rows) -> Rows:
    top, left, _, _ = ranges.corners(cells.RangeAddress)
    for area in ranges.totals_rows(document, cells):
        row, start, end = area[0] - top, area[1] - left, area[3] - left + 1
        if row < len(rows) and rows[row][start:end] == ranges.at(cells.Spreadsheet, area).getDataArray()[0]:
            blanked = rows[row][:start] + ("",) * (end - start) + rows[row][end:]
            rows = (*rows[:row], blanked, *rows[row + 1 :])
    return rows


def _refuse_booleans(document: Uno, cells: Uno, rows: Rows) -> None:
    """A column of nothing but TRUE and FALSE is fitted as 1 and 0 in every host, so that may pass."""
    sheet, (top, left, _, right) = cells.Spreadsheet, ranges.corners(cells.RangeAddress)
    cells = ranges.at(sheet, (top, left, top + len(rows) - 1, right))
    certain, doubtful = reading.booleans(document, cells, rows, ranges.formula_areas(cells))
    by_column: dict[int, set[int]] = {}
    for row, column in ranges.positions(certain + doubtful):
        by_column.setdefault(column, set()).add(row)
    for column, marked in by_column.items():
        values = (row[column - left] for row in rows)
        numbers = {row: value for row, value in enumerate(values, top) if isinstance(value, float)}
        booleans = {row for row in marked if numbers.get(row) in (0, 1)}
        is_this_range = all(numbers.get(row, 0) in (0, 1) for row in marked)
        if booleans and is_this_range and len(booleans) < len(numbers):
            raise _boolean_among_numbers(sheet.getCellByPosition(column, min(booleans)))


def _refuse_possible_booleans(document: Uno, cells: Uno) -> None:
    """The values no longer line up with these cells, so any of the cells may be the one that gave a 0."""
    height, width = ranges.size(cells)
    zeros = ((0.0,) * width,) * height
    certain, doubtful = reading.booleans(document, cells, zeros, ranges.formula_areas(cells))
    if doubtful:
        row, column, _, _ = doubtful[0]
        place = ranges.place(cells.Spreadsheet.getCellByPosition(column, row))
        raise link.Failure(f"The formula in {place} can give FALSE, which Calc turns into 0; {_CURE}")
    if booleans := ranges.positions(certain):
        areas = cells.queryContentCells(VALUE | FORMULA).RangeAddresses
        filled = ranges.positions([ranges.corners(area) for area in areas])
        with_numbers = {column for _, column in filled - booleans}
        for row, column in sorted(booleans & filled):
            if column in with_numbers:
                raise _boolean_among_numbers(cells.Spreadsheet.getCellByPosition(column, row))


def _boolean_among_numbers(cell: Uno) -> link.Failure:
    place = ranges.place(cell)
    return link.Failure(f"{place} is FALSE or TRUE among numbers, which Calc turns into 0 or 1; {_CURE}")


def _without_empty_tails(arguments: Sequence[Any]) -> list[Any]:
    """Calc hands over whole columns whole. They are all cut at one row, so that they still line up."""
    tall = [rows for rows in arguments if isinstance(rows, tuple) and len(rows) > _WHOLE_COLUMN]
    spare = min(map(_empty_tail, tall), default=0)
    return [rows[: len(rows) - spare] if any(rows is one for one in tall) else rows for rows in arguments]


def _empty_tail(rows: Rows) -> int:
    empty_row = ("",) * len(rows[0])
    end, step = len(rows), 1 << 16
    while step:
        if step < end and rows[end - step : end].count(empty_row) == step:
            end -= step
        else:
            step //= 2
    return len(rows) - end
