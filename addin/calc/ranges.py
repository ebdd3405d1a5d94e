"""Areas of a sheet, and what Calc can tell about them without calculating."""

from collections.abc import Iterator
from typing import Any

from com.sun.star.sheet import CellFlags
from com.sun.star.sheet.FormulaResult import ERROR

Uno = Any
"""An object of Calc's programming interface."""
Corners = tuple[int, int, int, int]
"""An area: top, left, bottom and right, counting from 0."""
Size = tuple[int, int]
"""A height and a width."""
Rows = tuple[tuple[Any, ...], ...]

CONTENTS = CellFlags.VALUE | CellFlags.DATETIME | CellFlags.STRING | CellFlags.FORMULA


def corners(address: Uno) -> Corners:
    return address.StartRow, address.StartColumn, address.EndRow, address.EndColumn


def at(sheet: Uno, area: Corners) -> Uno:
    top, left, bottom, right = area
    return sheet.getCellRangeByPosition(left, top, right, bottom)


def size(cells: Uno) -> Size:
    top, left, bottom, right = corners(cells.RangeAddress)
    return bottom - top + 1, right - left + 1


def positions(areas: list[Corners]) -> set[tuple[int, int]]:
    """Give the row and column of every cell in the areas."""
    return {
        (row, column)
        for top, left, bottom, right in areas
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }


def place(cells: Uno) -> str:
    """Give the address as the user is told it."""
    return f"{cells.Spreadsheet.Name}.{cells.AbsoluteName.rpartition('.')[2].replace('$', '')}"


def sheet_prefix(sheet: Uno) -> str:
    """Give what stands before an address on this sheet, such as `$'My data'.`."""
    return str(sheet.getCellByPosition(0, 0).AbsoluteName).removesuffix("$A$1")


def named(owner: Uno, name: str) -> Uno:
    """Give the cells of one of a sheet's or a workbook's own names, or None."""
    names = owner.NamedRanges
    return names.getByName(name).ReferredCells if names.hasByName(name) else None


def is_free(cells: Uno) -> bool:
    """Tell whether a formula can go there without replacing or hiding anything."""
    merged = cells.Spreadsheet.createCursorByRange(cells)
    merged.collapseToMergedArea()
    return not (
        cells.queryContentCells(CONTENTS).Count
        or cells.getIsMerged()
        or merged.RangeAddress != cells.RangeAddress
    )


def used_area(sheet: Uno) -> Uno:
    cursor = sheet.createCursor()
    cursor.gotoEndOfUsedArea(False)
    return cursor.RangeAddress


def used_part(sheet: Uno, area: Corners) -> Corners:
    """Cut the area off below and to the right of the sheet's last used cell."""
    top, left, bottom, right = area
    end = used_area(sheet)
    return top, left, max(top, min(bottom, end.EndRow)), max(left, min(right, end.EndColumn))


def formula_areas(cells: Uno) -> list[Corners]:
    return list(map(corners, cells.queryContentCells(CellFlags.FORMULA).RangeAddresses))


def formatted_as(document: Uno, cells: Uno, kind: int) -> list[Corners]:
    """Give the areas whose number format is of this kind. To Calc, dates and TRUE are just numbers."""
    formats = document.NumberFormats
    return [
        corners(area)
        for alike in cells.getUniqueCellFormatRanges()
        if formats.getByKey(alike.NumberFormat).Type & kind
        for area in alike.RangeAddresses
    ]


def tables(document: Uno, sheet_number: int) -> Iterator[Corners]:
    """Yield the sheet's named tables, with their header and without their totals row."""
    for table in document.DatabaseRanges:
        if table.DataArea.Sheet == sheet_number and table.ContainsHeader:
            top, left, bottom, right = corners(table.DataArea)
            yield top, left, bottom - table.TotalsRow, right


def totals_rows(document: Uno, cells: Uno) -> list[Corners]:
    """Give the parts of named tables' totals rows that lie within the cells, below their first row."""
    top, left, bottom, right = corners(cells.RangeAddress)
    found = []
    for table in document.DatabaseRanges:
        _, first, row, last = corners(table.DataArea)
        is_inside = top < row <= bottom and first <= right and left <= last
        if table.TotalsRow and table.DataArea.Sheet == cells.RangeAddress.Sheet and is_inside:
            found.append((row, max(first, left), row, min(last, right)))
    return found


def errors(cells: Uno) -> list[tuple[int, int, int]]:
    """Give the row, column and code of each error cell. Its value reads as None."""
    cell_at = cells.Spreadsheet.getCellByPosition
    areas = list(map(corners, cells.queryFormulaCells(ERROR).RangeAddresses))
    return [(row, column, cell_at(column, row).getError()) for row, column in sorted(positions(areas))]
