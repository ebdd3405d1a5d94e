import datetime

import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import BASE, COLUMNS, MODEL, sheet
from xlinest import CellError, call

INTERCEPT, B, C, SLOPE = BASE.expected
LEVELS = [INTERCEPT, INTERCEPT + B, INTERCEPT + C]


def column(table, name):
    return [row[table[0].index(name)] for row in table[1:]]


@pytest.mark.parametrize(("options", "x"), [(None, 3.1), ("at=x=10", 10)])
def test_means_at_a_value_of_the_covariate(options, x):
    table = result("LM_MEANS", sheet(), MODEL, "g", options)
    assert column(table, "Mean") == approx([level + SLOPE * x for level in LEVELS])
    assert column(table, "Rows") == [4, 3, 3]


def test_an_average_over_an_empty_cell_is_not_estimated():
    table = result("LM_MEANS", sheet(h=list("uuuuuvvuvv")), "y ~ g * h", "g", "average=equal")
    assert column(table, "Mean") == [CellError.NA, approx((8 + 11.5) / 2), approx((4 + 14.5) / 2)]


def test_a_column_of_two_values_is_groups():
    rows = sheet(v=[h == "v" for h in COLUMNS["h"]])
    flags, words = (result("LM_MEANS", rows, f"y ~ x * {name}", name) for name in "vh")
    assert column(flags, "v") == ["FALSE", "TRUE"]
    assert column(flags, "Mean") == approx(column(words, "Mean"))


def test_pairs_put_the_later_level_first():
    table = result("LM_PAIRS", sheet(), MODEL, "g")
    assert column(table, "Comparison") == ["B - A", "C - A", "C - B"]
    assert column(table, "Difference") == approx([B, C, C - B])


def test_pairs_of_a_logarithm_are_ratios():
    means, pairs = (
        result(name, sheet(), "ln(y) ~ h", "h", *rest, "scale=original")
        for name, *rest in (["LM_MEANS"], ["LM_PAIRS", None])
    )
    u, v = (3 * 5 * 6 * 8 * 4) ** 0.2, (9 * 9 * 14 * 12 * 17) ** 0.2
    assert column(means, "Geometric mean") == approx([u, v])
    assert pairs[1][:2] == ["v / u", approx(v / u)]


def test_parallel_lines():
    table = result("LM_LINES", sheet(), MODEL, "x")
    assert column(table, "Intercept") == approx(LEVELS)
    assert column(table, "Slope") == approx([SLOPE] * 3)


@pytest.mark.parametrize(
    ("function", "model", "argument", "words"),
    [
        ("LM_MEANS", MODEL, "x", "not a factor"),
        ("LM_LINES", MODEL, "g", "not a numeric predictor"),
        ("LM_LINES", "y ~ g + x + x^2", "x", "curved"),
        ("LM_LINES", "y ~ g + ln(x)", "x", 'give "ln(x)"'),
        ("LM_TEST", MODEL, "g[A] = 0", "baseline"),
        ("LM_TEST", MODEL, "x = 1; 2 * x = 3", "contradict"),
    ],
)
def test_what_cannot_be_answered(function, model, argument, words):
    assert words in call(function, sheet(), model, argument)[0][1]


def test_hypotheses_agree_with_pairs_and_anova():
    table = result("LM_TEST", sheet(), MODEL, "g[B] = g[A]; g[C] = g[A]; g[C] = g[B]")
    assert column(table, "p")[:3] == approx(column(result("LM_PAIRS", sheet(), MODEL, "g", "none"), "p"))
    _, df, _, _, f, p, _ = result("LM_ANOVA", sheet(), MODEL)[1]
    assert table[-1][3:] == approx([df, f, p])


def test_hand_made_dummies_of_one_factor_are_never_both_one():
    rows = sheet(**{level: [float(g == level) for g in COLUMNS["g"]] for level in "BC"})
    lines = result("LM_LINES", rows, "y ~ x + B + C", "x")
    assert [row[:2] for row in lines[1:]] == [["0", "0"], ["1", "0"], ["0", "1"]]
    assert column(lines, "Intercept") == approx(LEVELS)


@pytest.mark.parametrize(("at", "reason"), [("x=2, X=5", "two values"), ("day=2024", "2024-07-01")])
def test_an_ambiguous_setting_is_refused(at, reason):
    rows = sheet(day=[datetime.date(2024, month, 1) for month in range(1, 11)])
    assert reason in call("LM_MEANS", rows, "y ~ x + day + g", "g", f"at={at}")[0][1]


def test_means_by_a_number_suggest_a_factor():
    assert "write factor(x)" in call("LM_MEANS", sheet(), MODEL, "g, x")[0][1]
