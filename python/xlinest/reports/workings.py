"""The folded columns to the right of a page, where its formulas stand side by side and can grow."""

from collections.abc import Sequence
from typing import NamedTuple

from xlinest.cells import Value
from xlinest.cells.area import Area
from xlinest.reports.formulas import cell
from xlinest.reports.sheet import Array, Sheet
from xlinest.reports.styles import HEADER

_TOP = 2
_GAP = 3
"""Free columns after an array, which may widen when its model is edited."""
_NO_ADD_IN = "These formulas need the xlinest add-in; if you have it, click Repair formulas."


class CellColumn(NamedTuple):
    """A column of cells and the values that they hold now."""

    area: Area
    values: Sequence[Value]

    def at(self, index: int = 0) -> str:
        return cell(self.area.top + index, self.area.left, "rc")

    @property
    def all(self) -> str:
        return self.area.address()

    def part(self, start: int, count: int = 1) -> CellColumn:
        """`start` may be -1, for the title above the column."""
        area = Area(self.area.top + start, self.area.left, count)
        return CellColumn(area, self.values[max(start, 0) : start + count])


def spanned(columns: Sequence[CellColumn]) -> Area:
    return columns[0].area._replace(width=len(columns))


def is_spare(columns: Sequence[CellColumn], index: int) -> str:
    """Give a test of a row for lying below an array's result.

    It is empty in Excel. In Calc it holds #N/A all across, or in a reopened .ods that error's text.
    """
    first, last = columns[0].at(index), columns[-1].at(index)
    return f'IFERROR(EXACT({first},{last})*((LEFT({first},1)="#")+(LEN({first})=0)),1*ISERROR({first}))'


def padding(columns: Sequence[CellColumn], count: int) -> tuple[str, str]:
    """Give the same test for the first rows at once: as it applies to texts, and to errors."""
    first, second, last = (columns[at].part(0, count).all for at in (0, 1, -1))
    return f'(LEFT({first},1)="#")*ISTEXT({second})*ISTEXT({last})', f"ISERROR({first})"


def has_failed(columns: Sequence[CellColumn]) -> str:
    return f"ISERROR({columns[0].at()})"


def failure(columns: Sequence[CellColumn]) -> str:
    """Give the formula for the sentence that a failed array has to the right of its error."""
    return f'IFERROR({columns[1].at()}&"","{_NO_ADD_IN}")'


def differs(live: Area, kept: Area) -> str:
    """Give a test, for an array formula, of whether two ranges of one size differ in any text."""
    return f'IFERROR(SUM(1-EXACT({live.address()}&"",{kept.address()}&"")),1)>0'


class Workings:
    def __init__(self, sheet: Sheet, left: int) -> None:
        self.sheet = sheet
        self._left = self._next = left

    def _take(self, title: str, width: int) -> int:
        left, self._next = self._next, self._next + width
        self.sheet.folded = range(self._left, self._next)
        self.sheet.put(_TOP - 1, left, title, HEADER)
        return left

    def column(self, title: str, values: Sequence[Value]) -> CellColumn:
        area = Area(_TOP, self._take(title, 1), len(values))
        self.sheet.put_rows(area.top, area.left, ([value] for value in values))
        return CellColumn(area, values)

    def row(self, title: str, values: Sequence[Value]) -> Area:
        area = Area(_TOP, self._take(title, len(values)), 1, len(values))
        self.sheet.put_rows(area.top, area.left, [values])
        return area

    def formula(self, title: str, value: Value, formula: str) -> Area:
        """Add one cell with a native formula, which may work on arrays, and which gives `value` now."""
        return self.native(title, formula, [[value]])

    def native(self, title: str, formula: str, rows: Sequence[Sequence[Value]]) -> Area:
        """Add an array formula that calls no add-in, and which gives these rows now."""
        area = Area(_TOP, self._take(title, len(rows[0])), len(rows), len(rows[0]))
        self.sheet.mirrors.append(Array(area, f"={formula}", rows))
        return area

    def array(
        self, title: str, call: str, rows: Sequence[Sequence[Value]], spare: int = 0
    ) -> list[CellColumn]:
        """Add a call, and give its result's columns. Spare rows hold #N/A in Calc and nothing in Excel."""
        left = self._take(title, len(rows[0]) + _GAP)
        area = self.sheet.put_array(_TOP, left, f"={call}", rows, len(rows) + spare)
        return [
            CellColumn(area.column(offset), [row[offset] for row in rows]) for offset in range(area.width)
        ]
