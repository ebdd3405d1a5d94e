"""This enters a formula anew over as many cells as its result needs."""

from . import calls, ranges
from .ranges import Corners, Uno


def _needed_area(formula: calls.CellFormula) -> Corners:
    """Empty the formula's range, and grow it to hold the result. Only another formula is told its size."""
    top, left, bottom, right = formula.area
    expression, columns = formula.text[1:], formula.sheet.Columns.Count + 1
    formula.cells.ArrayFormula = f"=ROWS({expression})*{columns}+COLUMNS({expression})"
    height, width = divmod(int(formula.cells.getCellByPosition(0, 0).Value), columns)
    formula.cells.ArrayFormula = ""
    return top, left, max(bottom, top + height - 1), max(right, left + width - 1)


def _with_spare_rows(document: Uno, formula: calls.CellFormula) -> calls.CellFormula:
    """Give an array back the spare rows that Calc has taken from it.

    Whenever a name is defined, Calc shrinks each array that uses a name to the size of its result. The spare
    rows stay behind: as parts of no array, and after saving as plain #N/A.
    """
    sheet, (top, left, bottom, right) = formula.sheet, formula.area
    last = bottom
    while formula.is_array and last + 1 < sheet.Rows.Count:
        (texts,) = ranges.at(sheet, (last + 1, left, last + 1, right)).getFormulaArray()
        is_left_behind = (
            texts[0].startswith("{") and calls.array_around(sheet, last + 1, left) == formula.area
        )
        if len(set(texts)) > 1 or not (is_left_behind or texts[0].lstrip("='") == "#N/A" and right > left):
            break
        last += 1
    if last > bottom:
        formula = formula._replace(area=(top, left, last, right))
        formula.cells.clearContents(ranges.CONTENTS)
        formula.enter(document)
    return formula


def enlarge(document: Uno, formula: calls.CellFormula) -> tuple[Corners, bool]:
    """Enter the formula over the area that its result needs. It gives that area, and whether it was free."""
    formula = _with_spare_rows(document, formula)
    sheet, needed = formula.sheet, _needed_area(formula)
    is_free = needed == formula.area or (
        needed[2] < sheet.Rows.Count
        and needed[3] < sheet.Columns.Count
        and ranges.is_free(ranges.at(sheet, needed))
    )
    if is_free and needed != formula.area:
        formula = formula._replace(area=needed, is_array=True)
    formula.enter(document)
    return needed, is_free
