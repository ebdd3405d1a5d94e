"""Which cells Repair formulas enters again. The other side is src/excel/repair.ts."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from xlinest.actions.repair import repaired


class SentArea(TypedDict):
    """A rectangle of a sheet. Rows and columns count from 0."""

    row: int
    column: int
    formulas: list[list[object]]


class Repair(TypedDict):
    """A rectangle of cells with the same formula. It may be one array, which Office.js does not tell."""

    row: int
    column: int
    height: int
    width: int
    formula: str


def repairs(areas: Sequence[SentArea]) -> list[Repair]:
    return [repair for area in areas for repair in _in_area(area)]


def _in_area(area: SentArea) -> Iterator[Repair]:
    """Each rectangle grows to the right and then down. Its cells are cleared, so that none is taken twice."""
    rows = list(map(list, area["formulas"]))
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            if not isinstance(text, str) or not text.startswith("=") or not (formula := repaired(text)):
                continue
            width = height = 0
            while cells[column + width : column + width + 1] == [text]:
                width += 1
            while row + height < len(rows) and rows[row + height][column : column + width] == [text] * width:
                rows[row + height][column : column + width] = [None] * width
                height += 1
            top, left = area["row"] + row, area["column"] + column
            yield Repair(row=top, column=left, height=height, width=width, formula=formula)
