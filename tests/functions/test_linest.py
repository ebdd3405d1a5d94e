"""What XLINEST and XTREND add to LINEST and TREND. test_excel_values.py has what they share."""

import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import BASE, COLUMNS, MODEL, sheet, stats
from xlinest import CellError, call
from xlinest.cells import limits

NA = CellError.NA


def ranges(*names, rows=None, headed=True):
    rows = rows or sheet()
    places = [rows[0].index(name) for name in names]
    return [[row[place] for place in places] for row in rows[not headed :]]


def flipped(rows):
    return list(map(list, zip(*rows, strict=True)))


def test_a_text_column_becomes_dummies_in_its_place():
    block = result("XLINEST", ranges("y"), ranges("g", "x"), True, True)
    assert block[0][-2::-1] == BASE
    assert block[11] == ["x", "g[C]", "g[B]", "(Intercept)", "Term"]
    assert [row[-2::-1] for row in block[5:9]] == flipped(result("LM_COEF", sheet(), MODEL)[1:])[3:]
    assert block[9][:4] == [stats(sheet())["Adjusted R-squared"], stats(sheet())["p"], NA, NA]
    assert block[10][:4] == [10, 0, NA, NA]


def test_without_stats_there_is_one_row_and_no_names():
    (row,) = result("XLINEST", ranges("y", headed=False), ranges("g", "x", headed=False))
    assert row[::-1] == BASE


def test_data_may_run_along_rows():
    y, x = ranges("y"), ranges("g", "x")
    assert call("XLINEST", flipped(y), flipped(x), True, True) == result("XLINEST", y, x, True, True)


def test_without_const_the_first_text_column_keeps_all_levels():
    block = result("XLINEST", ranges("y"), ranges("g", "h"), False, True)
    assert block[11][:5] == ["h[v]", "g[C]", "g[B]", "g[A]", "(Intercept)"]
    assert [block[0][4], block[1][4]] == [0, NA]
    assert block[2][-1].startswith("Uncentered")


def test_an_omitted_x_is_numbered_before_gaps_are_dropped():
    block = result("XLINEST", [[3.0], [None], [7.0], [NA], [11.0]], None, True, True)
    assert block[0][:2] == [2, 1]
    assert block[10][:2] == [3, 2]


def test_the_later_of_collinear_columns_shows_zeros():
    rows = sheet(twice=[2 * x for x in COLUMNS["x"]])
    block = result("XLINEST", ranges("y"), ranges("g", "x", "twice", rows=rows), True, True)
    assert [block[row][0] for row in (0, 1, 5, 6, 7, 8)] == [0, 0, NA, NA, NA, NA]
    assert block[0][-2:0:-1] == BASE


def test_a_total_row_is_kept_as_linest_keeps_it():
    rows = [*sheet(), ["Total", None, sum(COLUMNS["x"]), sum(COLUMNS["y"])]]
    assert result("XLINEST", ranges("y", rows=rows), ranges("x", rows=rows), True, True)[10][0] == 11


def test_whole_columns():
    tail = limits.ROWS - len(sheet())
    (row,) = result("XLINEST", ranges("y") + [[None]] * tail, ranges("g", "x") + [[None, None]] * tail)
    assert row[::-1] == BASE


def test_shapes_that_differ():
    ((error, message),) = call("XLINEST", ranges("y"), ranges("x", headed=False))
    assert error is CellError.REF
    assert "11 by 1" in message and "10 by 1" in message


@pytest.mark.parametrize(
    ("new", "heading"),
    [
        ([["B", 2.0], ["Z", 2.0], ["A", None]], []),
        ([["g", "x"], ["B", 2.0], ["Z", 2.0], ["A", None]], [["Fit"]]),
        ([["X", "G"], [2.0, "b "], [2.0, "Z"], [None, "A"]], [["Fit"]]),
    ],
)
def test_trend_keeps_every_position(new, heading):
    intercept, b, _, slope = BASE.expected
    expected = [*heading, [approx(intercept + b + 2 * slope)], [NA], [NA]]
    assert call("XTREND", ranges("y"), ranges("g", "x"), new) == expected


def test_trend_predicts_a_row_whose_y_is_missing():
    assert call("XTREND", [[2.0], [None], [6.0], [8.0]]) == [[2], [4], [6], [8]]


def test_trend_needs_the_same_predictors():
    assert call("XTREND", ranges("y"), ranges("g", "x"), [["A", 1.0, 2.0]])[0][0] is CellError.REF


DECAY = [100, 83, 66, 57, 44]


def test_xlogest_and_xgrowth_fit_an_exponential_curve():
    block = call("XLOGEST", DECAY, [0, 1, 2, 3, 4], True, True)
    assert block[0][:2] == approx([0.8172788, 100.6582762], rel=1e-7)
    assert block[7][0] < block[0][0] < block[8][0]
    assert call("XGROWTH", DECAY, [0, 1, 2, 3, 4], 5) == [[approx(36.70291, rel=1e-6)]]


def test_an_exponential_curve_needs_positive_values():
    ((error, reason),) = call("XLOGEST", [*DECAY, 0])
    assert error is CellError.NUM and "A6" in reason


def test_a_family_is_never_passed_over_for_least_squares():
    assert "LM_COEF" in call("XLINEST", DECAY, None, True, False, "family=poisson")[0][1]
