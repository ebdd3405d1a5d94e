"""A predictor that the response is made from too, against the response as a column of its own."""

import numpy as np
import pytest

import xlinest

BEFORE, NOISE = np.random.default_rng(0).normal(size=(2, 30))
CHANGE = 2 * BEFORE + NOISE
COLUMNS = {"t": np.arange(30), "before": BEFORE, "after": BEFORE + CHANGE, "change": CHANGE}


def fitted(response, terms="before"):
    return xlinest.fit(COLUMNS, f"{response} ~ {terms}", time="t")


@pytest.mark.parametrize("new", [{"before": [1, 3]}, {"t": [30, 31], "before": [1, 3]}])
def test_a_forecast_takes_its_values_from_the_new_data(new):
    computed, stored = (fitted(response).forecast(2, new) for response in ("after - before", "change"))
    assert computed["Forecast"] == pytest.approx(stored["Forecast"])


def test_a_forecast_asks_for_them():
    with pytest.raises(xlinest.XlinestError, match='future values of "before"'):
        fitted("after - before").forecast(2)


@pytest.mark.parametrize("terms", ["before", "before + lag(before)"])
def test_a_back_test_takes_them_from_the_rows_held_back(terms):
    computed, stored = (fitted(response, terms).validate(5) for response in ("after - before", "change"))
    assert computed["RMSE"] == pytest.approx(stored["RMSE"])
