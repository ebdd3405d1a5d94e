"""The choices that docs/methods.md states, where the grid against R cannot show them."""

import datetime
import tracemalloc

import numpy as np
import pytest

import xlinest
from tests.calls import ask
from tests.fixtures.grid import DATA
from xlinest import CellError

ROWS, NA = DATA["unbalanced"], CellError.NA


def column(data, name):
    return np.array([row[data[0].index(name)] for row in data[1:]])


def fitted(model, data=ROWS):
    return ask("LM_RESIDUALS", data, model)["Fit"]


def test_a_factor_keeps_its_levels_unless_an_earlier_term_has_the_same_numbers():
    terms = ask("LM_COEF", ROWS, "y ~ x:z + x:h")["Term"]
    assert terms == ["(Intercept)", "x:z", "x:h[u]", "x:h[v]"]
    assert fitted("y ~ x:z + x:h") == pytest.approx(fitted("y ~ x:z + x:factor(h, base='v')"))


def test_center_scale_and_poly_learn_from_the_used_rows():
    used = [ROWS[0], *(row for row, z in zip(ROWS[1:], column(ROWS, "z"), strict=True) if z < 4)]
    model = "y ~ center(z) + scale(w) + poly(x, 2)"
    filtered, cut = ask("LM_COEF", ROWS, model, "where=z<4"), ask("LM_COEF", used, model)
    assert filtered["Estimate"] == pytest.approx(cut["Estimate"], rel=1e-12)


@pytest.mark.parametrize(
    ("model", "options"),
    [("y ~ x - z", ""), ("y ~ x + y", ""), ("y ~ x + g", "where=g='A'"), ("y ~ I(x^2^3)", "")],
)
def test_what_is_likely_a_slip_fails(model, options):
    ((error, reason),) = xlinest.call("LM_COEF", ROWS, model, options)
    assert isinstance(error, CellError) and reason


def test_a_dot_leaves_out_weights_clusters_and_empty_columns():
    columns = {name: column(ROWS, name) for name in ("y", "x", "w", "site")}
    fit = xlinest.fit(columns | {"spare": [None] * len(ROWS[1:])}, "y ~ .", weights="w", cluster="site")
    assert fit.coef()["Term"] == ["(Intercept)", "x"]


def test_levels_that_are_not_named_follow():
    terms = ask("LM_COEF", ROWS, "y ~ factor(g, levels=('C', 'B')) + 0")["Term"]
    assert terms == ["g[C]", "g[B]", "g[A]", "g[D]"]


def test_the_week_starts_on_monday():
    days = [datetime.date(2024, 3, day) for day in range(1, 15)]
    terms = xlinest.fit({"day": days, "y": range(14)}, "y ~ weekday(day) + 0").coef()["Term"]
    assert (terms[0], terms[-1]) == ("weekday(day)[Mon]", "weekday(day)[Sun]")


def test_blank_as_zero_touches_numeric_predictors_only():
    columns = {
        "y": [None, 2, 3, 5, 8, 9],
        "g": ["a", None, "a", "b", "b", "a"],
        "x": [1, 1, None, 1, None, 1],
    }
    assert xlinest.fit(columns, "y ~ g + x", blank=0).value("Rows used") == 4


@pytest.mark.parametrize(("gap", "kept"), [(1e-11, True), (1e-14, False)])
def test_the_edge_of_redundancy(gap, kept):
    x, other, y = np.random.default_rng(0).normal(size=(3, 30))
    estimates = xlinest.fit({"x": x, "near": x + gap * other, "y": y}, "y ~ x + near").coef()["Estimate"]
    assert (estimates[2] is not NA) == kept


@pytest.mark.parametrize(("gap", "perfect"), [(1e-13, False), (1e-15, True)])
def test_the_edge_of_a_perfect_fit(gap, perfect):
    x, other = np.random.default_rng(0).normal(size=(2, 30))
    assert (xlinest.fit({"x": x, "y": x + gap * other}, "y ~ x").value("RSS") == 0) == perfect


def test_a_derived_deviation_goes_with_a_dropped_sibling():
    coefficients = ask("LM_COEF", ROWS, "y ~ code + factor(code)", "coding=deviation")
    assert [value is NA for value in coefficients["Estimate"]] == [False, False, False, True, True]


def test_a_term_without_df_has_no_sum_of_squares():
    assert xlinest.call("LM_ANOVA", ROWS, "y ~ x + z + total")[3][:5] == ["total", 0, 0, NA, NA]


@pytest.mark.parametrize(("levels", "tested"), [(30, True), (2002, False)])
def test_a_huge_factor_has_no_robust_test(levels, tested):
    x, y = np.random.default_rng(0).normal(size=(2, 3 * levels))
    fit = xlinest.fit({"g": np.arange(len(x)) % levels, "x": x, "y": y}, "y ~ factor(g) + x", se="HC1")
    assert [f is not NA for f in fit.anova()["F"][:2]] == [tested, True]


@pytest.mark.parametrize("options", [{"se": "HC0"}, {"se": "HC3"}, {"cluster": "site"}])
def test_a_row_of_leverage_one_gives_no_robust_error(options):
    columns = {"g": list("aaabbbc"), "y": [1, 2, 4, 3, 5, 9, 7], "site": list("pqrpqrp")}
    errors = xlinest.fit(columns, "y ~ g", **options).coef()["Std. error"]
    assert [error is NA for error in errors] == [False, False, True]


def test_only_the_first_models_response_has_a_criterion():
    compared = ask("LM_COMPARE", ROWS, "y ~ x; y ~ x + g; ln(y) ~ x; ln(y) ~ x + g")
    assert [value is NA for value in compared["AIC"]] == [False, False, True, True]
    assert [value is NA for value in compared["F"][1:]] == [False, True, False]


def test_a_baseline_is_zero_in_a_hypothesis():
    rows = xlinest.call("LM_TEST", ROWS, "y ~ g", "g[B] = g[A]; g[B] = 0")
    assert rows[1][1:] == rows[2][1:]


def test_xtrend_gives_no_number_for_a_gap_or_a_broken_tie():
    y, x = [[1], [3], [4], [8]], [[1, 2], [2, 4], [3, 6], [4, 8]]
    assert xlinest.call("XTREND", y, x, [[5, 10], [5, 11], [None, 10]]) == [[pytest.approx(9.5)], [NA], [NA]]


def test_a_constant_x_explains_nothing():
    assert xlinest.call("XLINEST", [[1], [2], [3]], [[5], [5], [5]], True, True)[2][0] == 0


@pytest.mark.parametrize("options", [{}, {"se": "HC3"}, {"cluster": "site"}])
def test_no_table_builds_a_matrix_of_rows_by_rows(options):
    size = 10_000
    x, y = np.random.default_rng(0).normal(size=(2, size))
    columns = {"x": x, "y": y, "g": np.arange(size) % 5, "site": np.arange(size) // 2}
    xlinest.fit(columns, "y ~ x").check()  # loads what is loaded lazily
    tracemalloc.start()
    try:
        fit = xlinest.fit(columns, "y ~ x * factor(g)", **options)
        for method in (fit.residuals, fit.vif, fit.vcov, fit.step, fit.check, fit.explain, fit.formula):
            method()
        fit.lines("x"), fit.means("g"), fit.pairs("g"), fit.test("x = 0")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size**2 / 2  # bytes
