"""The address of a rectangle of cells, read from and written as A1 text."""

import re
from typing import NamedTuple

from xlinest.cells import limits
from xlinest.cells.block import Block, column_letters

LAST_COLUMN = 16_384

_CORNER = re.compile(r"([A-Z]{1,3})?([1-9][0-9]{0,6})?")
_SHAPES = {(1, 1, 1), (2, 2, 2), (2, 2, 0), (2, 0, 2)}
"""How many corners, column letters and row numbers an address can have."""


class Area(NamedTuple):
    """Rows and columns count from 1, as on the sheet. Whole columns reach the sheet's last row."""

    top: int
    left: int
    height: int = 1
    width: int = 1

    @classmethod
    def of(cls, block: Block) -> Area:
        return cls(block.top, block.left, block.height, block.width)

    @classmethod
    def parse(cls, address: str) -> Area | None:
        """Read `B2`, `$A$1:$D$25`, `A:D` or `3:20`. Anything else gives `None`."""
        matches = [_CORNER.fullmatch(part.strip()) for part in address.upper().replace("$", "").split(":")]
        columns = sorted(column_number(match[1]) for match in matches if match and match[1])
        rows = sorted(int(match[2]) for match in matches if match and match[2])
        if not all(matches) or (len(matches), len(columns), len(rows)) not in _SHAPES:
            return None
        rows, columns = rows or [1, limits.ROWS], columns or [1, LAST_COLUMN]
        if columns[-1] > LAST_COLUMN or rows[-1] > limits.ROWS:
            return None
        return cls(rows[0], columns[0], rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1)

    @property
    def bottom(self) -> int:
        return self.top + self.height - 1

    @property
    def right(self) -> int:
        return self.left + self.width - 1

    @property
    def reaches_last_row(self) -> bool:
        return self.bottom == limits.ROWS

    @property
    def reaches_last_column(self) -> bool:
        return self.right == LAST_COLUMN

    def address(self, fixed: str = "rc") -> str:
        """`fixed` holds `r` for a `$` before each row and `c` for one before each column."""
        before_row, before_column = ("$" if letter in fixed else "" for letter in "rc")
        first = f"{before_column}{column_letters(self.left)}{before_row}{self.top}"
        last = f"{before_column}{column_letters(self.right)}{before_row}{self.bottom}"
        return first if first == last else f"{first}:{last}"

    def column(self, offset: int) -> Area:
        return Area(self.top, self.left + offset, self.height)


WHOLE_SHEET = Area(1, 1, limits.ROWS, LAST_COLUMN)


def column_number(letters: str) -> int:
    """Give 1 for `A` and 27 for `AA`."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
