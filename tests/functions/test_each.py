import numpy as np
import pytest
from pytest import approx

import xlinest
from tests.calls import rows_of
from tests.fixtures.business import DATA, on_the_grid
from xlinest import CellError, call
from xlinest.functions import evaluate
from xlinest.inference import each

STORES = [
    ["store", "price", "units", "sales"],
    *(["a", 1, 9, 5], ["a", 2, 7, 6], ["a", 3, 6, 9], ["a", 4, 2, 9]),
    *(["b", 1, 5, 1], ["b", 2, 4, 4], ["b", 4, 1, 4], ["b", 5, 1, 8]),
]


@on_the_grid
def test_agrees_with_r(case):
    table = evaluate("LM_EACH", DATA[case["data"]], case["model"], "store", None, case["options"])
    assert set(table["store"]) == {"s1", "s2", "s3", "s4"}
    if case["each"]:
        assert np.array([row[3:11] for row in table.rows]) == approx(
            np.array(case["each"]), rel=1e-6, abs=1e-11
        )


def test_each_response_is_fitted_on_its_own_rows():
    table = evaluate("LM_EACH", DATA[0], "y, ln(units) ~ b", None, "b")
    assert table["Response"] == ["y", "ln(units)"]
    assert table["Rows"] == [198, 200]
    assert table["Estimate"][1] == call("LM_VALUE", DATA[0], "ln(units) ~ b", "Estimate", "b")[0][0]


def test_the_dot_leaves_out_the_groups_and_every_response():
    assert set(evaluate("LM_EACH", STORES, "units, sales ~ .", "store")["Term"]) == {"(Intercept)", "price"}


@pytest.mark.parametrize(("cell", "reason"), [(0, "undefined"), ("n.d.", "C3"), (CellError.DIV0, "C3")])
def test_a_group_fails_alone(cell, reason):
    rows = [list(row) for row in STORES]
    rows[2][2] = cell
    failed, fitted = evaluate("LM_EACH", rows, "ln(units) ~ price", "store", "price").rows
    assert isinstance(failed[3], CellError) and reason in failed[-1]
    assert fitted[3] == approx(np.polyfit([1, 2, 4, 5], np.log([5, 4, 1, 1]), 1)[0])


def test_a_group_without_the_usual_baseline_says_so():
    columns = {"store": list("aaaaaabbbb"), "g": list("ppqqrrqqrr"), "y": [1, 2, 4, 3, 9, 7, 5, 6, 1, 3]}
    table = xlinest.fit(columns, "y ~ g").each("store", "g[r]")
    assert table["Estimate"] == approx([6.5, -3.5])
    assert table["Note"] == ["", 'In this group the baseline of "g" is "q".']


def test_a_total_is_no_group():
    rows = [*STORES, ["Total", 22, 35, 46]]
    assert set(evaluate("LM_EACH", rows, "units ~ price", "store")["store"]) == {"a", "b"}


@pytest.mark.parametrize(
    ("model", "options"),
    [("units, sales ~ price", None), ("units ~ price", "by=store")],
    ids=["responses", "by"],
)
def test_other_functions_name_it(model, options):
    assert "LM_EACH" in call("LM_COEF", STORES, model, options)[0][1]


def test_a_sum_of_responses_is_fitted_as_a_sum_and_says_so():
    assert "LM_EACH" in str(call("LM_SUMMARY", STORES, "units + sales ~ price"))
    assert call("LM_VALUE", STORES, "units + sales ~ 1", "Estimate", "Intercept") == [[approx(81 / 8)]]


@pytest.mark.parametrize("coding", ["baseline", "deviation"])
@pytest.mark.parametrize("model", ["y ~ x * g", "y ~ day + day^2", "y ~ x + twin", "exact ~ x", "y ~ g:x"])
def test_stacked_and_separate_fits_agree(model, coding, monkeypatch):
    random = np.random.default_rng(1)
    store = random.geometric(0.08, 600)
    x, w, y = random.normal(size=600), random.uniform(0.1, 3, 600), random.normal(1e4, 1, 600)
    columns = {"store": store, "x": x, "y": y, "w": w, "g": random.choice(list("pqr"), 600), "exact": 3 * x}
    columns |= {"day": 45_000.0 + 20 * store + random.integers(0, 9, 600), "twin": np.where(store < 4, x, y)}
    fit = xlinest.fit(columns, model, weights="w", coding=coding)
    stacked = fit.each("store").rows
    monkeypatch.setattr(each, "_STACKED_COLUMNS", 0)
    for ours, alone in zip(stacked, fit.each("store").rows, strict=True):
        assert ours == [
            approx(cell, rel=1e-7, abs=1e-9) if isinstance(cell, float) else cell for cell in alone
        ]


def test_a_lag_stays_within_groups_of_two_columns():
    x, noise = np.random.default_rng(1).normal(size=(2, 40))
    store, item = np.repeat(list("ab"), 20), np.tile(np.repeat(list("pq"), 10), 2)
    columns = {"store": store, "item": item, "t": np.tile(np.arange(10), 4), "x": x, "y": noise}
    table = evaluate(
        "LM_EACH",
        rows_of(columns),
        "y ~ lag(x)",
        "store, item",
        "lag(x, 1)",
        "time=t",
    )
    slopes = [np.polyfit(x[at : at + 9], noise[at + 1 : at + 10], 1)[0] for at in range(0, 40, 10)]
    assert list(table["Estimate"]) == approx(slopes)
