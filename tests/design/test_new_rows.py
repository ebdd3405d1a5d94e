"""New rows are read as the fitted ones were."""

import numpy as np
import pytest

import xlinest
from xlinest import CellError

X, NOISE = np.random.default_rng(0).normal(size=(2, 36))
STORE = np.arange(36) // 4
COLUMNS = {"y": X + 3 * STORE + NOISE, "x": X, "store": STORE, "t": np.arange(36) % 4}


@pytest.mark.parametrize("groups", ["(1 | store)", "absorb(store)"])
def test_blank_as_zero_does_not_put_a_row_without_a_group_into_group_0(groups):
    fit = xlinest.fit(COLUMNS, f"y ~ x + {groups}", blank=0)
    blank, unknown, zero = fit.predict({"x": [None, 0, 0], "store": [None, 99, 0]})["Fit"]
    assert blank == unknown != zero


def test_blank_as_zero_does_not_give_a_row_without_a_series_the_lags_of_series_0():
    fit = xlinest.fit(COLUMNS, "y ~ lag(x, 1)", blank=0, time="t", panel="store")
    blank, zero = fit.predict({"t": [2, 2], "store": [None, 0]})["Fit"]
    assert (blank, zero) == (CellError.NA, pytest.approx(fit.residuals()["Fit"][2]))


def test_blank_as_zero_fills_no_column_that_the_response_is_made_from():
    fit = xlinest.fit(COLUMNS, "y - x ~ x + t", blank=0)
    assert fit.predict({"x": [None], "t": [1]})["Fit"] == [CellError.NA]
