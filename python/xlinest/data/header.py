"""Finding the header row of a range."""

from collections.abc import Collection
from typing import Any

from xlinest.cells import DataError
from xlinest.cells.values import Unreadable, display
from xlinest.data.grid import Grid, is_blank
from xlinest.language.names import name_key, tidy

_ROWS_SEARCHED = 500  # filled ones; a typing mistake should not send the search through a million rows
_MOST_TITLES = 8


def header_text(cell: Any) -> str:
    return "" if isinstance(cell, Unreadable) else tidy(display(cell))


def find_header(grid: Grid, names: Collection[str]) -> int:
    """Find the first row that holds all the names, or else the likeliest, for a message to suggest from."""
    wanted = set(map(name_key, names))
    best, best_score, searched = None, (-1, 0), 0
    for row in range(grid.filled_height):
        cells = [cell for cell in grid.row(row) if not is_blank(cell)]
        if not cells:
            continue
        found = len(wanted.intersection(name_key(header_text(cell)) for cell in cells))
        if wanted and found == len(wanted):
            return _below_titles(grid, row, wanted)
        score = (found, sum(isinstance(cell, str) for cell in cells))
        if score > best_score:
            best, best_score = row, score
        searched += 1
        if searched == _ROWS_SEARCHED or best_score == (len(wanted), grid.width):
            break
    if best is None:
        raise DataError("The range is empty; point it at the data, with its header row.")
    return best


def _below_titles(grid: Grid, row: int, wanted: set[str]) -> int:
    """A title "Sales" over a table with a column "Sales" holds all the names of `sales ~ .`."""
    width = sum(not is_blank(cell) for cell in grid.row(row))
    if width == grid.width:
        return row
    for below in range(row + 1, min(row + _MOST_TITLES, grid.filled_height)):
        cells = [cell for cell in grid.row(below) if not is_blank(cell)]
        if len(cells) > width and wanted <= {name_key(header_text(cell)) for cell in cells}:
            return below
    return row
