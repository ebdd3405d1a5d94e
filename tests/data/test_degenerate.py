"""Data with too little, or at the ends of what a float can hold."""

import math

import pytest
from pytest import approx

from tests.calls import result, rows_of
from tests.data.sheets import COLUMNS, MODEL, coefficients, edited, estimates, failure, sheet, stats
from xlinest import CellError


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "empty"),
        ([[None, ""]] * 3, "empty"),
        (sheet()[:1], "no rows below the header"),
        (sheet(y=[None] * 10), '"y" has no values'),
        (sheet(x=[1, None] * 4 + [2, None], y=[None, 1] * 5), "each has a gap"),
    ],
)
def test_no_rows(rows, message):
    assert message in failure(rows)


def test_one_row():
    assert result("LM_COEF", sheet()[:2], "y ~ 1")[1][1:3] == [3, CellError.NUM]
    assert estimates(sheet()[:2], "y ~ x") == [3, CellError.NA]


def test_one_level():
    assert '"g"' in failure(sheet(g=["A"] * 10))


def test_a_constant_response():
    rows = sheet(y=[5.0] * 10)
    assert estimates(rows) == approx([5, 0, 0, 0], abs=1e-14)
    found = stats(rows)
    assert (found["RSS"], found["R-squared"], found["F"], found["AIC"]) == (0, *[CellError.NUM] * 3)


def test_a_perfect_fit():
    rows = sheet(y=[0.1 + 0.7 * x for x in COLUMNS["x"]])
    assert result("LM_COEF", rows, "y ~ x")[2][1:5] == [approx(0.7), 0, CellError.NUM, CellError.NUM]


def test_more_columns_than_rows():
    rows = rows_of({"y": [1, 4, 9], "a": [1, 2, 3], "b": [0, 0, 1], "c": [5, 3, 8], "d": [2, 7, 1]})
    assert estimates(rows, "y ~ .") == [approx(-2), approx(3), approx(2), CellError.NA, CellError.NA]
    assert stats(rows, "y ~ .")["Residual df"] == 0


def test_a_level_that_loses_all_its_rows():
    rows = edited(D2=None, D3=None, D4=None, D5=None)
    assert coefficients(rows, "y ~ g") == {"(Intercept)": approx(31 / 3), "g[C]": approx(2 / 3)}
    assert result("LM_PREDICT", rows, "y ~ g", [["g"], ["A"]])[1][0] is CellError.NA


@pytest.mark.parametrize(
    ("model", "cell"), [("ln(y) ~ x", "D4"), ("y ~ log10(x)", "C4"), ("y ~ I(1/x)", "C4")]
)
def test_the_log_of_zero_names_the_cell(model, cell):
    assert cell in failure(edited(C4=0, D4=0), model)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e300, 1e300), (1e-300, 1e-300), (1, 1e300), (1e-300, 1)])
def test_the_ends_of_the_range_of_floats(x_unit, y_unit):
    rows = sheet(x=[x * x_unit for x in COLUMNS["x"]], y=[y * y_unit for y in COLUMNS["y"]])
    slope, usual = (result("LM_COEF", data, MODEL)[4] for data in (rows, sheet()))
    unit = y_unit / x_unit
    assert slope[1:5] == approx([usual[1] * unit, usual[2] * unit, *usual[3:5]], rel=1e-12, abs=0)
    found = stats(rows)
    assert found["R-squared"] == approx(0.9806372807)
    assert found["Residual SE"] == approx(stats(sheet())["Residual SE"] * y_unit, rel=1e-12, abs=0)
    assert all(math.isfinite(value) for value in found.values() if isinstance(value, float))
