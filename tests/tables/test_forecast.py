"""LM_FORECAST and LM_VALIDATE as users meet them. Their figures are compared with R's elsewhere."""

import datetime

import numpy as np
import pytest

import xlinest
from benchmarks.forecast_coverage import coverage, simulated
from xlinest.cells import CellError, XlinestError
from xlinest.cells.values import serial
from xlinest.functions import evaluate

RANDOM = np.random.default_rng(8)
T = np.arange(1.0, 41)
PRICE = RANDOM.uniform(5, 9, 40).round(2)
Y = (simulated(RANDOM, 40, 0.6) - PRICE).round(2)
SERIES = {"t": T, "price": PRICE, "y": Y, "n": RANDOM.poisson(6, 40), "won": RANDOM.integers(0, 2, 40)}
PANEL = SERIES | {"t": T % 10, "store": np.repeat(list("abcd"), 10), "size": np.repeat([3, 1, 4, 2], 10)}
PANEL["y"] = Y + 10 * PANEL["size"]
FIGURES = ("Forecast", "Prediction lower", "Prediction upper")


def forecast(columns, model, periods=3, new=None, **options):
    return xlinest.fit(columns, model, time="t", **options).forecast(periods, new)


def _nearly(cell):
    return pytest.approx(cell) if isinstance(cell, float) else cell


def figures(table):
    return np.array([table[name] for name in FIGURES], float)


@pytest.mark.parametrize(("length", "rho"), [(60, 0.0), (60, 0.8), (120, 0.5)])
def test_intervals_cover(length, rho):
    assert 0.91 <= coverage(length, rho, 150).mean() <= 0.97


def test_intervals_of_a_carried_lag_and_of_counts_cover():
    random, held = np.random.default_rng(5), []
    for _ in range(60):
        y = simulated(random, 66, 0.6) - 4 * np.sin(np.arange(66) * np.pi / 6)
        counts = random.poisson(random.gamma(4, 10, 66))
        for values, model, family in ((y, "y ~ t + lag(y, 1)", "normal"), (counts, "y ~ t", "poisson")):
            _, lower, upper = figures(
                forecast({"t": np.arange(60), "y": values[:60]}, model, 6, family=family)
            )
            held.append(np.mean((lower <= values[60:]) & (values[60:] <= upper)))
    assert 0.91 <= np.mean(held[::2]) <= 0.98
    assert 0.91 <= np.mean(held[1::2]) <= 0.98


def test_simulated_intervals_agree_with_exact_ones_where_both_apply():
    exact, drawn = (figures(forecast(SERIES, "y ~ t + lag(y, 3)", periods)) for periods in (3, 4))
    assert drawn[0, :3] == pytest.approx(exact[0], rel=1e-12)
    assert drawn[2, :3] - drawn[1, :3] == pytest.approx(exact[2] - exact[1], rel=0.05)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("y ~ t + store", {}),
        ("ln(y) ~ store + lag(y, 1)", {}),
        ("y ~ t + (1 | store)", {}),
        ("n ~ t + ln(lag(n, 1) + 1)", {"family": "negbin"}),
        ("won ~ t + size", {"family": "logistic"}),
    ],
)
def test_rows_in_any_order_give_the_same_answer(model, options):
    order = RANDOM.permutation(40)
    fits = [
        xlinest.fit(columns, model, time="t", panel="store", **options)
        for columns in (PANEL, {name: values[order] for name, values in PANEL.items()})
    ]
    for table in (lambda fit: fit.forecast(3), lambda fit: fit.validate(2), lambda fit: fit.validate()):
        first, second = (table(fit).rows for fit in fits)
        assert [[_nearly(cell) for cell in row] for row in first] == second
    first, second = ({row[0]: row[1:] for row in fit.check().rows}["Autocorrelation"] for fit in fits)
    assert first == second and 'neighbors in "t" within a "store"' in first[1]


def test_each_series_of_a_panel_goes_on_from_its_own_end():
    table = forecast(PANEL, "y ~ t + size", 2, panel="store", where="t < 9 or store = b")
    assert table.header[:3] == ["store", "t", "Forecast"]
    assert [row[:2] for row in table.rows[:4]] == [["a", 9], ["a", 10], ["b", 10], ["b", 11]]


def test_other_predictors_come_from_new_data_or_from_later_rows_of_the_data():
    prices = [6.0, 7.0, 8.0]
    expected = forecast(SERIES, "y ~ t + price", new={"price": prices}).rows
    assert (
        forecast(SERIES, "y ~ t + price", new={"t": [43, 41, 42, 50], "price": [8, 6, 7, 1]}).rows == expected
    )
    planned = {"t": [*T, 41, 42, 43], "price": [*PRICE, *prices], "y": [*Y, None, None, None]}
    assert forecast(planned, "y ~ t + price").rows == expected
    assert forecast(planned, "y ~ t + price", 4).rows[3] == [44, *[CellError.NA] * 3, '"price" has no value.']
    assert forecast(SERIES, "y ~ t + price", new={"price": [7.0]}).rows[1] == expected[1]


def test_a_lagged_predictor_needs_no_new_data_while_it_is_known():
    assert [isinstance(value, float) for value in forecast(SERIES, "y ~ lag(price, 2)")["Forecast"]] == [
        True,
        True,
        False,
    ]


def test_a_back_test_never_sees_the_later_responses():
    changed = SERIES | {"y": np.where(T > 35, 0, Y)}
    tables = [forecast(columns, "y ~ price + lag(y, 1)", 5, where="t <= 35") for columns in (SERIES, changed)]
    assert tables[0].rows == tables[1].rows
    errors = Y[35:] - tables[0]["Forecast"]
    scores = xlinest.fit(SERIES, "y ~ price + lag(y, 1)", time="t").validate(5)
    assert scores["RMSE"][0] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_the_response_has_its_own_units_unless_the_models_are_asked_for():
    own, logged = (figures(forecast(SERIES, "ln(y) ~ t", scale=scale)) for scale in ("", "model"))
    assert own == pytest.approx(np.exp(logged))


def test_units_and_weights_scale_the_forecast():
    plain = figures(forecast(SERIES, "y ~ t + lag(y, 1)"))
    assert figures(forecast(SERIES | {"y": Y * 1e200}, "y ~ t + lag(y, 1)")) / 1e200 == pytest.approx(
        plain, rel=1e-5
    )
    weighted = SERIES | {"w": np.full(40, 50.0)}
    same, rougher = (figures(forecast(weighted, "y ~ t", new={"w": [w]}, weights="w")) for w in (50, 5))
    assert same == pytest.approx(figures(forecast(SERIES, "y ~ t")))
    assert (rougher[2] - rougher[1] > 2 * (same[2] - same[1])).all()


def test_dates_go_on_as_serial_numbers_from_the_one_date_column():
    rows = [["Month", "sales"], *([datetime.date(2023, month, 1), float(Y[month])] for month in range(1, 13))]
    table = evaluate("LM_FORECAST", rows, "sales ~ 1", 2)
    assert table["Month"] == [serial(datetime.date(2024, month, 1)) for month in (1, 2)]
    assert table.with_dates_as_text()["Month"] == ["2024-01-01", "2024-02-01"]
    assert table["Note"][0].startswith("Each step is 1 month.")


def test_short_and_exact_series():
    assert figures(forecast({"t": [1, 2, 3, 4], "y": [3, 5, 7, 9]}, "y ~ t", 1)).ravel() == pytest.approx(
        [11] * 3
    )
    assert forecast({"t": [1, 2], "y": [3, 6]}, "y ~ t", 1).rows[0][:4] == [3, 9, CellError.NA, CellError.NA]
    short = {"t": [1, 2, 3, 4], "y": [3, 6, 7, 9]}
    predicted = xlinest.fit(short, "y ~ t").predict({"t": [5]})
    assert figures(forecast(short, "y ~ t", 1))[1:, 0] == pytest.approx(
        [predicted[name][0] for name in FIGURES[1:]]
    )


def test_counts_have_whole_intervals_and_a_chance_has_none():
    counts = figures(forecast(SERIES, "n ~ t", new={"price": [7]}, family="poisson", exposure="price"))
    assert (counts[1:] % 1 == 0).all() and (counts[1] < counts[0]).all() and (counts[0] < counts[2]).all()
    chance = forecast(SERIES, "won ~ t", family="logistic")
    assert chance["Prediction lower"] == [CellError.NA] * 3 and "no interval" in chance["Note"][0]
    tried = SERIES | {"tries": 20 + PRICE // 1}
    shares = figures(forecast(tried, "n ~ t", new={"tries": [25]}, family="logistic", trials="tries"))
    assert shares[1:] * 25 == pytest.approx((shares[1:] * 25).round()) and (shares[2] < 1).all()
    assert 'need "tries"' in forecast(tried, "n ~ t", family="logistic", trials="tries")["Note"][0]


@pytest.mark.parametrize(
    ("columns", "model", "periods", "new", "options", "words"),
    [
        (SERIES, "y ~ price", 3, None, {}, ['future values of "price"', "new_data"]),
        (SERIES, "y ~ price", 3, {"cost": [1]}, {}, ["none of the model's", '"price"']),
        (SERIES, "y ~ price", 3, {"price": [1, 2]}, {}, ["2 rows for 3 periods"]),
        (SERIES, "y ~ price", 3, {"t": [1], "price": [1]}, {}, ["from 41 on"]),
        (SERIES, "y ~ price", 3, {"t": [41, 41], "price": [1, 2]}, {}, ["twice"]),
        (SERIES, "y ~ t", 3, None, {"weights": "price"}, ['future values of "price"']),
        (SERIES, "y ~ t", 3, "level=0.8", {}, ["two commas"]),
        (SERIES, "y ~ t", 0, None, {}, ["whole number", "periods"]),
        (SERIES, "y ~ t", 2.5, None, {}, ["whole number", "periods"]),
        (SERIES, "y ~ t", 1e300, None, {}, ["The limit is 100,000"]),
        (SERIES, "y ~ lag(y, 1)", 5000, None, {}, ["The limit is 2,000"]),
        (PANEL, "y ~ t", 3, None, {}, ["same time", "panel="]),
        (SERIES, "abs(y) ~ lag(y, 2)", 3, None, {}, ["lag(y, 2) cannot be carried", "further than 2"]),
        (SERIES, "won ~ lag(won, 1)", 3, None, {"family": "logistic"}, ["lag(won, 1) cannot be carried"]),
        (SERIES, "n ~ factor(lag(n, 1))", 3, None, {}, ["lag(n, 1) cannot be carried", "category"]),
    ],
)
def test_failures_name_the_cause(columns, model, periods, new, options, words):
    with pytest.raises(XlinestError) as caught:
        forecast(columns, model, periods, new, **options)
    assert [word for word in words if word not in str(caught.value)] == [], str(caught.value)


def test_validation_scores_all_models_on_the_rows_that_all_can_predict():
    columns = SERIES | {"g": ["alone"] + ["a", "b", "c"] * 13}
    table = xlinest.fit(columns, "y ~ price").validate(others="ln(y) ~ g")
    assert table["Model"] == ["y ~ price", "ln(y) ~ g", "Naive: the mean of the other rows"]
    assert table["Rows"] == [39] * 3


def test_a_logistic_model_scores_worse_on_rows_that_it_has_not_seen():
    random = np.random.default_rng(1)
    columns = {f"x{number}": random.normal(size=300) for number in range(12)}
    columns["y"] = random.random(300) < 1 / (1 + np.exp(-2 * columns["x0"]))
    fit = xlinest.fit(columns, "y ~ .", family="logistic")
    table, share = fit.validate(), columns["y"].mean()
    assert table.header == ["Model", "Rows", "AUC", "Log loss"]
    assert 0.75 < table["AUC"][0] < fit.value("AUC") and table["AUC"][1] == 0.5
    assert table["Log loss"][1] == pytest.approx(-share * np.log(share) - (1 - share) * np.log(1 - share))
    assert fit.value("Deviance") / 600 < table["Log loss"][0] < table["Log loss"][1]


@pytest.mark.parametrize(
    ("model", "holdout", "others", "words"),
    [
        ("y ~ t", 39, (), "leaves too little"),
        ("y ~ t", -1, (), "whole number"),
        ("y ~ t", None, "price ~ t", "not the same thing"),
        ("y ~ I(t > 35)", 5, (), "Not estimable"),
        ("y ~ factor(t)", None, (), "No row can be predicted"),
    ],
)
def test_failures_of_validation(model, holdout, others, words):
    with pytest.raises(XlinestError, match=words):
        xlinest.fit(SERIES, model, time="t").validate(holdout, others)


def test_a_blank_that_means_zero_means_it_in_the_future_too():
    offer = (T % 3 == 0) * 1.0
    zeros, blanks = SERIES | {"offer": offer}, SERIES | {"offer": [one or None for one in offer.tolist()]}
    model = "y ~ price + offer + lag(offer)"
    typed, left = xlinest.fit(zeros, model, time="t"), xlinest.fit(blanks, model, time="t", blank=0)
    assert left.validate(6).rows == typed.validate(6).rows
    assert left.validate(6)["Rows"][0] == 6
    assert (
        left.forecast(2, {"price": [7, 7], "offer": [None, 1]}).rows
        == typed.forecast(2, {"price": [7, 7], "offer": [0, 1]}).rows
    )
    with pytest.raises(XlinestError, match='future values of "price"'):
        left.forecast(2, {"price": [None, None], "offer": [0, 1]})


def test_weights_made_from_the_response_are_refused():
    with pytest.raises(XlinestError, match="come from the response"):
        forecast(SERIES, "y ~ t", weights="1/y^2")
