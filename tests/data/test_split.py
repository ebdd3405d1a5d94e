import math
import random

import pytest

from xlinest.cells import CellError
from xlinest.data.split import split_cells

ODD_CELLS = [None, True, False, "", "12", "word", 0, 1.0, math.nan, math.inf, CellError.DIV0]
AS_ERRORS = {"nan": CellError.NA, "inf": CellError.NUM}


def cell_at(split, row):
    code = -1 if split.codes is None else split.codes[row]
    return float(split.numbers[row]) if code < 0 else split.others[code]


@pytest.mark.parametrize("seed", range(120))
def test_every_cell_can_be_read_back(seed):
    """A column of numbers or of texts has a few odd cells. Long ones are read in several runs."""
    draw = random.Random(seed)
    size, levels = draw.choice([1, 2, 9, 2_049, 4_500]), draw.choice([0, 0, 3, 256, 257, 900])
    column = [f"level {row % levels}" if levels else draw.uniform(2, 9) for row in range(size)]
    for odd in [None] * (seed % 2) + draw.sample(ODD_CELLS, draw.randrange(3)):
        for _ in range(draw.choice([1, 40])):
            column[draw.randrange(size)] = odd
    cells = [cell for own in column for cell in ("beside", own, None)]

    split = split_cells(cells, places=range(1, len(cells), 3))
    expected = [AS_ERRORS.get(repr(cell), float(cell) if type(cell) is int else cell) for cell in column]
    assert [repr(cell_at(split, row)) for row in range(size)] == list(map(repr, expected))
