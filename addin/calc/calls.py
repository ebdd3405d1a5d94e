"""This finds the formulas of a sheet that may call us."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from . import link, ranges
from .history import OnRedo
from .ranges import Corners, Uno

_MENTION = re.compile("|".join(link.SETTINGS["functions"]), re.IGNORECASE)


class CellFormula(NamedTuple):
    sheet: Uno
    area: Corners
    text: str
    is_array: bool

    @property
    def cells(self) -> Uno:
        return ranges.at(self.sheet, self.area)

    @property
    def place(self) -> str:
        return ranges.place(self.cells)

    def enter(self, document: Uno) -> None:
        self._write()
        if self.is_array:  # Calc's own Redo turns an array formula with LET into #NAME?.
            document.UndoManager.addUndoAction(OnRedo(self._write))

    def _write(self) -> None:
        if self.is_array:
            self.cells.ArrayFormula = self.text
        else:
            self.cells.getCellByPosition(0, 0).Formula = self.text


def find(sheet: Uno, depth: int = sys.maxsize) -> list[CellFormula]:
    """Give the formulas in reading order, each once, though an array formula shows in all its cells."""
    return sorted(every(sheet, _MENTION, depth), key=lambda formula: formula.area)


def every(sheet: Uno, pattern: re.Pattern[str], depth: int = sys.maxsize) -> Iterator[CellFormula]:
    """Yield the formulas that match, among the first `depth` rows of each unbroken block of formulas.

    It reads ever longer pieces of a column, and jumps over arrays.
    """
    array_bottoms: dict[tuple[int, int], int] = {}
    for top, left, end, right in ranges.formula_areas(sheet):
        bottom = min(end, top + depth - 1)
        for column in range(left, right + 1):
            row, length = top, 1
            while row <= bottom:
                if (row, column) in array_bottoms:
                    row, length = array_bottoms[row, column] + 1, 1
                    continue
                piece = ranges.at(sheet, (row, column, min(row + length - 1, bottom), column))
                for (text,) in piece.getFormulaArray():
                    if text.startswith("{"):
                        area = array_around(sheet, row, column)
                        is_new = (area[0], area[1]) not in array_bottoms
                        array_bottoms |= {(area[0], at): area[2] for at in range(area[1], area[3] + 1)}
                        row, length = max(row, area[2]) + 1, 1
                        if is_new and pattern.search(text):
                            yield CellFormula(sheet, area, text[1:-1], True)
                        break
                    if pattern.search(text):
                        yield CellFormula(sheet, (row, column, row, column), text, False)
                    row += 1
                else:
                    length *= 8


def array_around(sheet: Uno, row: int, column: int) -> Corners:
    whole = sheet.createCursorByRange(sheet.getCellByPosition(column, row))
    whole.collapseToCurrentArray()
    return ranges.corners(whole.RangeAddress)
