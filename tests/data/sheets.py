"""A small sheet whose fit is known from R, and ways to ask about it."""

from pathlib import Path

import pytest

from tests.calls import refusal, result, rows_of
from xlinest.data.files import read_block

COLUMNS = {
    "g": list("AAAABBBCCC"),
    "h": list("uuuvuvvuvv"),
    "x": [1.0, 2.0, 3.0, 4.0, 2.0, 3.0, 5.0, 1.0, 4.0, 6.0],
    "y": [3.0, 5.0, 6.0, 9.0, 8.0, 9.0, 14.0, 4.0, 12.0, 17.0],
}
MODEL = "y ~ g + x"
BASE = pytest.approx([-0.0895522388, 2.6368159204, 2.5248756219, 2.3358208955], abs=1e-9)


def sheet(**changed):
    """Columns A to D, with some replaced or added."""
    return rows_of(COLUMNS | changed)


def edited(**cells):
    """The sheet with single cells replaced, as in `edited(D4=None)`."""
    rows = sheet()
    for address, value in cells.items():
        rows[int(address[1:]) - 1][ord(address[0]) - ord("A")] = value
    return rows


def coefficients(rows, model=MODEL, options=None):
    return {row[0]: row[1] for row in result("LM_COEF", rows, model, options)[1:]}


def estimates(rows, model=MODEL, options=None):
    return list(coefficients(rows, model, options).values())


def stats(rows, model=MODEL, options=None):
    return dict(result("LM_STATS", rows, model, options)[1:])


def summary_text(rows, model=MODEL, options=None):
    cells = result("LM_SUMMARY", rows, model, options)
    return " ".join(cell for row in cells for cell in row if isinstance(cell, str) and cell)


def failure(rows, model=MODEL, options=None):
    return refusal("LM_COEF", rows, model, options)


def sample(name):
    """A small file as people save them."""
    return read_block(Path(__file__).parent / "samples" / f"{name}.csv")
