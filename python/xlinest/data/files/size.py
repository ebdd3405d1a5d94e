"""How large a file may be, and the shape of the block that is read from it."""

from collections.abc import Callable, Sequence

from xlinest.cells import Cell, limits
from xlinest.cells.area import Area

FILE_BYTES = 1_000_000_000
"""Also for a workbook once it is unpacked."""
FILE_CELLS = 50_000_000

type Progress = Callable[[float], None]
"""It is told, from 0 to 1, how much of a sheet or a text file has been read."""


def check_size(rows: int, columns: int) -> None:
    limits.refuse_above(limits.ROWS, rows, "rows in a file", "name a smaller range")
    limits.refuse_above(FILE_CELLS, rows * columns, "cells in a file's range", "name the range of the data")


def as_rows(columns: list[Sequence[Cell]], height: int, area: Area) -> list[Sequence[Cell]]:
    """Give columns of `height` cells as rows. As in a sheet, blanks fill them up to the area's ends."""
    width = len(columns) if area.reaches_last_column else area.width
    wanted = height if area.reaches_last_row else area.height
    check_size(wanted, width)
    rows: list[Sequence[Cell]] = list(zip(*columns, *[[None] * height] * (width - len(columns)), strict=True))
    return rows + [(None,) * width] * (wanted - len(rows))
