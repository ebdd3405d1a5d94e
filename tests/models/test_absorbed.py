import numpy as np
import pytest
from pytest import approx

import xlinest
from tests.calls import rows_of
from tests.fixtures.stored import stored
from xlinest import CellError, call
from xlinest.functions import FUNCTIONS, Kind, evaluate

SETS = stored("absorbed")
CROSSED, APART, _ = (one["data"] for one in SETS)
ABSORBED, DUMMIES = "y ~ x * g + absorb(a, b)", "y ~ x * g + factor(a) + factor(b)"


@pytest.mark.parametrize(
    ("data", "case"),
    [
        pytest.param(one["data"], case, id=f"{one['shape']} | {case['model']} | {case['options']}")
        for one in SETS
        for case in one["cases"]
    ],
)
def test_agrees_with_dummies_in_r(data, case):
    arguments, tolerance = (rows_of(data), case["model"]), 1e-6 if "poisson" in case["options"] else 1e-8
    table, stats = (evaluate(name, *arguments, case["options"]) for name in ("LM_COEF", "LM_STATS"))
    assert table["Estimate"] == approx(case["estimates"], rel=tolerance)
    # Two-way clusters can give a negative variance, whose root is NaN in R.
    assert table["Std. error"] == [
        CellError.NA if one == "NaN" else approx(one, rel=tolerance) for one in case["errors"]
    ]
    assert dict(stats.rows)["Residual df"] == case["df"]
    assert dict(stats.rows)["AIC"] == approx(case["aic"], rel=tolerance)
    assert evaluate("LM_RESIDUALS", *arguments, case["options"])["Fit"][:5] == approx(
        case["fitted"], abs=1e-6
    )


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"se": "HC0", "where": "a > 12"}], ids=str)
def test_means_pairs_and_tests_are_those_with_dummies(options):
    absorbed, dummies = (xlinest.fit(CROSSED, model, **options) for model in (ABSORBED, DUMMIES))
    for method, argument, columns in (("means", "g", 3), ("pairs", "g", 5), ("test", "x = 0.3", 6)):
        for ours, theirs in zip(
            *(getattr(fit, method)(argument).rows for fit in (absorbed, dummies)), strict=True
        ):
            assert ours[:columns] == [
                cell if isinstance(cell, str) else approx(cell, rel=1e-7) for cell in theirs[:columns]
            ]
    assert absorbed.anova()["F"] == approx([dummies.value("F", term) for term in ("x", "g", "x:g")])
    assert absorbed.value("R-squared") == approx(dummies.value("R-squared"))
    assert absorbed.effects()["Effect"] == approx(dummies.effects()["Effect"][:3])


@pytest.mark.parametrize("family", ["normal", "poisson"])
def test_predictions_need_levels_that_the_rows_connect(family):
    new = {"x": [1.0] * 3, "g": ["q"] * 3, "a": [30, 30, 99], "b": [1, 5, 1]}
    absorbed, dummies = (
        xlinest.fit(APART, model.replace("y", "count"), family=family).predict(new)["Fit"]
        for model in (ABSORBED, DUMMIES)
    )
    assert absorbed == [approx(dummies[0]), CellError.NA, CellError.NA] and dummies[1] is CellError.NA


@pytest.mark.parametrize("term", ["region", "age", "I(x + age)"])
def test_what_the_absorbed_factors_reproduce_has_no_coefficient(term):
    fit = xlinest.fit(CROSSED, f"y ~ x + {term} + absorb(a, b)")
    assert fit.coef()["Estimate"] == [
        approx(xlinest.fit(CROSSED, "y ~ x + absorb(a, b)").value("Estimate", "x")),
        CellError.NA,
    ]


def test_a_level_of_only_zeros_that_is_not_absorbed_fails():
    columns = CROSSED | {"count": np.where(np.array(CROSSED["g"]) == "p", 0, CROSSED["count"])}
    with pytest.raises(xlinest.XlinestError, match="no finite value"):
        xlinest.fit(columns, "count ~ x + g + absorb(a, b)", family="poisson")


def test_more_levels_than_a_factor_may_have():
    random = np.random.default_rng(0)
    person, x = np.arange(60_000) // 2, random.normal(size=60_000)
    y = 2 * x + person % 11 + random.normal(size=60_000)
    differences = [np.diff(values.reshape(-1, 2)).ravel() for values in (x, y)]
    fit = xlinest.fit({"y": y, "x": x, "person": person}, "y ~ x + absorb(person)")
    assert fit.value("Estimate", "x") == approx(
        differences[0] @ differences[1] / (differences[0] @ differences[0])
    )
    assert fit.value("Residual df") == 29_999


def test_too_many_columns_are_told_of_it():
    rows = [["y", "a", "b"], *([row % 7, f"a{row % 2500}", f"b{row // 2}"] for row in range(5000))]
    assert "absorb()" in call("LM_COEF", rows, "y ~ a + b")[0][1]


@pytest.mark.parametrize(
    "name", [name for name, one in FUNCTIONS.items() if one.parameters[1].kind is Kind.MODEL]
)
@pytest.mark.parametrize("response", ["y", "count"])
def test_every_function_answers_or_says_why_not(name, response):
    given = {"statistic": "AIC", "x": "x", "factors": "g", "factor": "g", "hypotheses": "x = 0", "periods": 2}
    given |= {"new_data": rows_of(CROSSED)[:3], "readings": 1, "chart": "residuals"}
    given["options"] = "family=poisson" if response == "count" else None
    own = [given.get(parameter.name) for parameter in FUNCTIONS[name].parameters[2:]]
    first, *_ = call(name, rows_of(CROSSED), ABSORBED.replace("y", response), *own)
    assert not isinstance(first[0], CellError) or "absorb()" in first[1], first


def test_counts_that_vanish_at_unlike_rates_give_no_coefficient():
    """The factors have nearly a level for each row. Some means pass 1e-100 before others are 1e-16."""
    random = np.random.default_rng(0)
    for count, levels in ((3, 20), (4, 50)):  # the second draw is the hard one
        columns = {"y": random.poisson(3, 200), "x": random.normal(size=200)}
        columns |= {name: random.integers(0, levels, 200) for name in "abcd"[:count]}
    dummies = xlinest.fit(columns, "y ~ x + factor(a) + factor(b) + factor(c) + factor(d)", family="poisson")
    assert dummies.value("Estimate", "x") is CellError.NA
    # Rounding decides whether the solver reaches its limit of steps first. Either way no number is given.
    with pytest.raises(xlinest.XlinestError, match="no finite value|loosely connected"):
        xlinest.fit(columns, "y ~ x + absorb(a, b, c, d)", family="poisson")
