"""`lag()` and conditions in `I()`, each against the same column made by hand."""

import datetime

import numpy as np
import pytest

import xlinest
from tests.calls import rows_of
from xlinest.cells import CellError, XlinestError
from xlinest.functions import evaluate

RANDOM = np.random.default_rng(4)
X, Y = RANDOM.normal(size=(2, 24)).round(2)
G = RANDOM.choice(["north", "south", "west"], 24)
DATES = [datetime.date(2020 + month // 12, month % 12 + 1, 1) for month in range(24)]
SERIES = {"date": DATES, "x": X, "y": Y, "g": G}
PANEL = SERIES | {"date": DATES[:12] * 2, "store": ["a"] * 12 + ["b"] * 12}


def shifted(values, steps=1):
    return [None] * steps + list(values[:-steps])


def estimates(columns, model, **options):
    return xlinest.fit(columns, model, **options).coef()["Estimate"]


def failure(columns, model, **options):
    with pytest.raises(XlinestError) as caught:
        xlinest.fit(columns, model, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("term", "column"),
    [
        ("lag(x)", shifted(X)),
        ("lag(x, n = 2)", shifted(X, 2)),
        ("lag(lag(x, 1), 2)", shifted(X, 3)),
        ("lag(exp(x), 1)", shifted(np.exp(X))),
        ("lag(x * y, 1)", shifted(X * Y)),
        ("I(x - lag(x, 1))", [None, *np.diff(X)]),
        ("lag(g, 1)", shifted(G)),
        ("lag(I(g = west), 2)", shifted(1.0 * (G == "west"), 2)),
        ("I(date >= 2021-03-01)", np.arange(24) >= 14),
        ("I(2021-03-01 > date)", np.arange(24) < 14),
        ("I(x = 0.5 or not g = 'north')", (X == 0.5) | (G != "north")),
        (
            "I(g <> north and (x > 0 or lag(x, 1) > 0))",
            [None, *((G != "north") & ((X > 0) | (np.roll(X, 1) > 0)))[1:]],
        ),
        ("I(g = lag(g, 1))", [None, *(G[1:] == G[:-1])]),
        ("I((x > 0.3) * (x - 0.3))", np.maximum(X - 0.3, 0)),
        ("I(x * (g = 'west'))", X * (G == "west")),
    ],
)
def test_a_term_is_the_column_made_by_hand_and_its_text_reads_back(term, column):
    fit = xlinest.fit(SERIES, f"y ~ {term}")
    assert fit.coef()["Estimate"] == pytest.approx(estimates({"y": Y, "z": column}, "y ~ z"))
    assert xlinest.fit(SERIES, fit.model.formula.text).coef().rows == fit.coef().rows
    assert fit.predict(SERIES)["Fit"][3:] == pytest.approx(fit.residuals()["Fit"][3:])
    for table in (fit.explain, fit.check, fit.formula, fit.summary, fit.vif, fit.step):
        assert table().cells()


def test_a_condition_is_the_same_in_where():
    condition = "g <> north and not (x > 1 or date < 2020-03-01)"
    ones = xlinest.fit(SERIES, f"y ~ 0 + I({condition})").matrix().rows
    assert xlinest.fit(SERIES, "y ~ x", where=condition).model.size == sum(row[0] for row in ones)


def test_and_is_part_of_a_header_where_nothing_is_compared():
    assert len(estimates({"y": Y, "R and D": X}, "y ~ R and D + I(R and D^2 / 2)")) == 3


def test_means_follow_a_condition_to_where_they_are_taken():
    means = [xlinest.fit(SERIES, "y ~ g + I(x > 0)", at=f"x={x}").means("g")["Mean"][0] for x in (-1, 1)]
    assert means[1] - means[0] == pytest.approx(estimates(SERIES, "y ~ g + I(x > 0)")[-1])


def test_means_by_a_factor_follow_a_condition_on_it():
    fit = xlinest.fit(SERIES, "y ~ g + x:I(g = west)", at="x=2")
    predicted = fit.predict({"g": ["north", "south", "west"], "x": [2, 2, 2]})["Fit"]
    assert fit.means("g")["Mean"] == pytest.approx(predicted)


def test_a_lag_stays_within_its_series_and_a_gap_gives_no_value():
    kept = [row for row in RANDOM.permutation(24) if row != 5]
    shuffled = {name: [values[row] for row in kept] for name, values in PANEL.items()}
    by_hand = shifted(X[:12]) + shifted(X[12:])
    by_hand[5:7] = None, None
    assert estimates(shuffled, "y ~ lag(x, 1)", panel="store") == pytest.approx(
        estimates({"y": Y, "z": by_hand}, "y ~ z")
    )


def test_a_lag_reaches_rows_that_where_leaves_out_unless_they_are_another_series():
    assert xlinest.fit(SERIES, "y ~ lag(x, 2)", where="date >= 2021-01-01").model.size == 12
    assert xlinest.fit(PANEL, "y ~ lag(x, 2)", where="store = b").model.size == 10


def test_a_total_below_the_series_is_no_time():
    rows = rows_of({"year": np.arange(2001.0, 2025), "x": X + 10, "y": Y + 20})
    total = ["Total", float((X + 10).sum()), float((Y + 20).sum())]
    with_total, without = (
        evaluate("LM_COEF", data, "y ~ lag(x, 1)", "time=year") for data in ([*rows, total], rows)
    )
    assert with_total.rows == without.rows


def test_blank_as_zero_fills_a_predictor_but_neither_a_gap_nor_a_response():
    rows = rows_of(SERIES)
    rows[5][1] = rows[9][2] = None
    used = [evaluate("LM_STATS", rows, f"y ~ lag({name}, 1)", "blank=0").rows[0][1] for name in "xy"]
    assert used == [22, 21]


def test_new_rows_find_their_lags_in_the_data_and_in_each_other():
    fit = xlinest.fit(SERIES, "y ~ lag(x, 1)")
    intercept, slope = fit.coef()["Estimate"]
    dates = [datetime.date(2022, month, 1) for month in (2, 1, 6)]
    found = fit.predict({"date": dates, "x": [1.0, 7.0, 3.0]})["Fit"]
    assert found == [
        pytest.approx(intercept + 7 * slope),
        pytest.approx(intercept + X[-1] * slope),
        CellError.NA,
    ]
    assert fit.predict({"lag(x, 1)": [7.0]})["Fit"] == found[:1]


@pytest.mark.parametrize(
    ("columns", "model", "options", "words"),
    [
        (PANEL, "y ~ lag(x, 1)", {}, ["same time", "row 1 (2020-01-01) and row 13", "panel="]),
        (PANEL, "y ~ x", {"se": "HAC"}, ["same time", "panel="]),
        (PANEL, "y ~ lag(x, 1)", {"panel": "g"}, ["same time", 'within one "g"', "panel="]),
        ({"x": X, "y": Y}, "y ~ lag(x, 1)", {}, ["no column holds dates", "time="]),
        (SERIES | {"paid": DATES}, "y ~ lag(x, 1)", {}, ['"date" and "paid"', "time="]),
        (SERIES, "y ~ lag(x, 1)", {"time": "g"}, ['"g" must be numbers']),
        (SERIES | {"t": np.sqrt(np.arange(24))}, "y ~ lag(x, 1)", {"time": "t"}, ["no regular step"]),
        (
            SERIES | {"t": [100 * day.year + day.month for day in DATES]},
            "y ~ lag(x)",
            {"time": "t"},
            ["202001", "DATE()"],
        ),
        (SERIES | {"date": ["tbd", *DATES[1:]]}, "y ~ lag(x, 1)", {}, ['"date"', '"tbd"']),
        ({"Year": range(2001, 2025), "y": Y}, "y ~ Year", {"se": "HAC"}, ["time=Year"]),
        (SERIES, "y ~ lag(x, -1)", {}, ["whole number of steps back"]),
        (SERIES, "y ~ lag(x, 1.5)", {}, ["whole number of steps back"]),
        (SERIES, "y ~ lag(xx, 1)", {}, ['no column "xx"']),
        (SERIES, "y ~ lag(x, 24)", {}, ["lag(x, 24)", "has no values"]),
        (SERIES, "y ~ x", {"where": "lag(x, 1) > 0"}, ["only in the model"]),
        (SERIES, "y ~ I(date >= 2021)", {}, ["whole date"]),
        (SERIES, "y ~ I(g = nort)", {}, ['did you mean "north"']),
        (SERIES, "y ~ I(g > 'a')", {}, ["= or <>"]),
        (SERIES | {"g": [CellError.REF, *G[1:]]}, "y ~ I(g = north)", {}, ["#REF!"]),
        (SERIES, "y ~ x", {"lags": 2}, ["se=HAC"]),
        (SERIES, "y ~ x", {"se": "HAC", "lags": 24}, ["24 rows", "fewer lags"]),
        (SERIES, "y ~ x", {"cluster": "g, x, date"}, ["one or two columns"]),
        (PANEL, "y ~ x + (1 | store)", {"se": "HAC", "panel": "store"}, ["Random intercepts", "se="]),
    ],
)
def test_failures_name_the_cause(columns, model, options, words):
    message = failure(columns, model, **options)
    assert [word for word in words if word not in message] == [], message


def test_newey_west_needs_an_order_but_no_step():
    uneven = SERIES | {"t": np.sqrt(np.arange(24))}
    errors = [
        xlinest.fit(uneven, "y ~ x", se="HAC", time=name).coef()["Std. error"] for name in ("t", "date")
    ]
    assert errors[0] == errors[1]


def test_newey_west_without_lags_is_hc1():
    hac, hc1 = (
        xlinest.fit(SERIES, "y ~ g * x", **options).coef()
        for options in ({"se": "HAC", "lags": 0}, {"se": "HC1"})
    )
    assert hac["Std. error"] == pytest.approx(hc1["Std. error"])


def test_the_dot_leaves_out_the_time_and_the_panel():
    assert xlinest.fit(PANEL, "y ~ .", time="date", panel="store").model.formula.text == "y ~ x + g"
