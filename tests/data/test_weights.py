"""Weights that are computed from columns. The values are R's."""

from pytest import approx

from tests.calls import result
from tests.data.sheets import coefficients, failure, sample, sheet
from xlinest import CellError

OPTION = "weights=1/sd^2"


def test_weights_from_error_bars():
    assert result("LM_COEF", sample("errorbars"), "y ~ x", OPTION)[2][1:3] == approx([1.9804292, 0.1230242])
    assert list(coefficients(sample("errorbars"), "y ~ .", OPTION)) == ["(Intercept)", "x"]


def test_new_rows_get_their_weights_in_the_same_way():
    header, *rows = sample("errorbars").rows
    stored = [[*header, "w"], *([*row, row[2] ** -2] for row in rows)]
    expected = result("LM_PREDICT", stored, "y ~ x", [["x", "w"], [6, 4]], "weights=w")[1]
    assert result("LM_PREDICT", stored, "y ~ x", [["x", "sd"], [6, 0.5]], OPTION)[1] == approx(expected)
    without = result("LM_PREDICT", stored, "y ~ x", [["x"], [6]], OPTION)[1]
    assert without[4] is CellError.NA
    assert '"sd"' in without[-1]


def test_an_undefined_weight_is_named():
    assert "undefined" in (message := failure(sheet(sd=[0] + [1] * 9), options=OPTION))
    assert "E2 (0)" in message


def test_a_header_is_taken_as_it_stands():
    weights = [1, 2, 1, 3, 1, 1, 2, 1, 1, 4]
    assert coefficients(sheet(**{"1/x": weights}), "y ~ x", "weights=1/x")["x"] == approx(2.7146282974)
