"""Whatever the cells hold, the only outcomes are a table of proper cells and a clear failure."""

import math
import random
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import pytest

from tests.data.sheets import sheet
from tests.fuzzing import ARGUMENTS, EFFORT, check
from xlinest import CellError
from xlinest.cells.values import Unreadable
from xlinest.functions import FUNCTIONS, Kind

CELLS = [
    *[None, "", " ", "A", "B", "x", "y", "Total", "NA", "-"],
    *["1,234", "03/04/2024", "5%", "=1+1", "é" * 300, "\0"],
    *[0.0, -0.0, 1.0, -1.0, 2, 0.5, 1e300, -1e308, 1e-300, 5e-324, 10**400, math.nan, math.inf, True, False],
    *[CellError.NA, CellError.DIV0, Unreadable("no value."), date(2024, 1, 5), datetime(1, 1, 1), time(6)],
    *[Decimal("1.5"), np.float32(2), np.True_, b"a", 1j, [1], {}],
]
OWN_ARGUMENTS = {
    "LM_PLOT": {"chart": ["residuals", "lines", "means"]},
    "LM_CLASSIFY": {"model": ["h ~ x", "h ~ g + y"], "options": ["family=logistic; event=u"]},
    "LM_FORECAST": {"model": ["y ~ x"], "options": ["time=x"], "periods": [1, 3], "new_data": [None]},
    "LM_INVERSE": {"model": ["y ~ x", "y ~ x + x^2"], "readings": [[[7.0]], [[7.0], ["a"]]]},
}
"""What a function needs to give any result at all."""


def series():
    """The sheet's rows at times 1 to 10."""
    header, *rows = sheet()
    return [header, *([g, h, float(x), y] for x, (g, h, _, y) in enumerate(rows, 1))]


def spoiled(generator, clean=sheet):
    rows = clean()[: generator.choice([1, 2, 3, 5, 11, 11, 11, 11])]
    for _ in range(generator.choice([0, 1, 1, 2, 6])):
        generator.choice(rows[generator.random() < 0.9 :] or rows)[generator.randrange(4)] = generator.choice(
            CELLS
        )
    if generator.random() < 0.25:
        place, choices = generator.randrange(4), generator.sample(CELLS, generator.randint(1, 3))
        for row in rows[1:]:
            row[place] = generator.choice(choices)
    return rows


def argument(generator, function, parameter, rows):
    if generator.random() < 0.04:
        return generator.choice([*CELLS, [], [[]], [[1], 2], [[1, 2], [3]]])
    if own := OWN_ARGUMENTS.get(function, {}).get(parameter.name):
        return generator.choice(own)
    if parameter.name in ARGUMENTS:
        return generator.choice(ARGUMENTS[parameter.name])
    if not parameter.kind.holds_cells:
        return None
    rows = spoiled(generator) if parameter.name.startswith("new") else rows
    columns = {"known_y": slice(3, 4), "column": slice(1), "a": slice(1), "b": slice(1, 3)}
    return [row[columns.get(parameter.name, slice(4 if parameter.kind is Kind.DATA else 3))] for row in rows]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_arbitrary_cells(name):
    generator = random.Random(name)
    results = 0
    for _ in range(150 * EFFORT):
        rows = spoiled(generator, series if name == "LM_FORECAST" else sheet)
        results += check(
            name, *(argument(generator, name, item, rows) for item in FUNCTIONS[name].parameters)
        )
    assert results >= 5 * EFFORT
