"""LM_CHECK tests autocorrelation in time order, and advises only what the model would accept."""

import numpy as np
import pytest

import xlinest
from xlinest.inference.least_squares import autocorrelation
from xlinest.inference.time.serial_correlation import in_time_order

RANDOM = np.random.default_rng(6)
ORDER = RANDOM.permutation(120)
WAVE = np.sin(np.arange(120) / 3) + RANDOM.normal(size=120) / 3
DAYS = np.datetime64("2024-01-01") + np.arange(120).astype("timedelta64[D]")
SORTED = {"day": DAYS, "x": RANDOM.normal(size=120), "y": WAVE, "n": RANDOM.poisson(np.exp(2 + WAVE))}
SERIES = {name: values[ORDER] for name, values in SORTED.items()}
PANEL = SERIES | {"day": DAYS[ORDER % 20], "store": ORDER // 20}


def checked(columns, model="y ~ x", **options):
    rows = xlinest.fit(columns, model, **options).check().rows
    return next((row[1:] for row in rows if row[0] == "Autocorrelation"), None)


def test_the_date_column_orders_the_rows_and_the_advice_works():
    result, detail = checked(SERIES)
    assert result == "Warning" and "se=HAC" in detail and "lag(y, 1)" in detail
    assert checked(SORTED) == [result, detail]
    assert checked(SERIES, se="HAC")[0] == "Note"
    assert checked(SERIES, "y ~ x + lag(y, 1)")[0] != "Warning"


def test_no_lag_is_advised_without_a_step_and_no_newey_west_for_random_intercepts():
    assert "lag(" not in checked(SERIES | {"t": np.sqrt(ORDER)}, time="t")[1]
    result, detail = checked(PANEL, "y ~ x + (1 | store)", panel="store")
    assert result == "Warning" and "HAC" not in detail


def test_counts_are_tested_only_where_there_is_a_time():
    assert checked(SERIES, "n ~ x", family="negbin")[0] == "Warning"
    assert checked({name: SERIES[name] for name in "nx"}, "n ~ x", family="negbin") is None


def test_repeated_times_name_panel_if_the_time_was_asked_for():
    result, detail = checked(PANEL, time="day")
    assert result == "Not tested" and "panel=" in detail
    assert "neighboring rows" in checked(PANEL)[1]
    assert checked(PANEL, panel="store", cluster="store")[0] == "Note"


@pytest.mark.parametrize("model", ["y ~ x", "y ~ x + factor(store)", "y ~ x * weekday(day)"])
def test_the_moments_within_series_are_those_of_the_eigenvalues(model):
    columns = {name: values[np.argsort(ORDER)] for name, values in PANEL.items()}
    fit = xlinest.fit(columns, model)
    design, links = np.array(fit.matrix().rows), (np.diff(columns["store"]) == 0).astype(float)
    outside = np.linalg.svd(design)[0][:, fit.model.rank :]
    values = np.linalg.svd(np.diff(outside, axis=0) * links[:, None], compute_uv=False) ** 2
    df = outside.shape[1]
    variance = 2 * (values @ values - values.sum() ** 2 / df) / (df * (df + 2))
    assert autocorrelation._moments(fit.model.solution.basis, links) == pytest.approx(
        (values.sum() / df, variance)
    )


@pytest.mark.parametrize(
    ("model", "options"), [("y ~ x + factor(store)", {}), ("n ~ x", {"family": "poisson"})]
)
def test_short_series_without_autocorrelation_are_rejected_one_time_in_twenty(model, options):
    random = np.random.default_rng(2)
    columns = {"t": np.tile(np.arange(4), 30), "store": np.repeat(np.arange(30), 4), "x": SERIES["x"]}
    draws = ({"y": random.normal(size=120), "n": random.poisson(3, 120)} for _ in range(200))
    fits = (xlinest.fit(columns | drawn, model, time="t", panel="store", **options) for drawn in draws)
    assert 0.015 < np.mean([in_time_order(fit.model).p < 0.05 for fit in fits]) < 0.09
