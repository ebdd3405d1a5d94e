"""What Python programs pass to `xlinest.fit`."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from tests.calls import rows_of
from xlinest import XlinestError, fit

Y = [1.0, 3.0, 10.0, 12.0, 5.0, 7.0]
SIZES = ["low", "low", "mid", "mid", "high", "high"]


def estimates(data, model="y ~ x", **options):
    table = fit(data, model, **options).coef()
    return list(zip(table["Term"][1:], np.round(table["Estimate"][1:], 9).tolist(), strict=True))


@pytest.mark.parametrize(
    ("x", "second", "third"),
    [
        (pd.Categorical([4, 4, 6, 6, 8, 8]), "6", "8"),
        (pd.Categorical([8.0, 8, 6, 6, 4, 4], [9, 8, 6, 4]), "6", "4"),
        (pd.Series(pd.Categorical(SIZES, ["low", "mid", "high"], ordered=True)), "mid", "high"),
        (pd.CategoricalIndex(SIZES, ["low", "mid", "high"]), "mid", "high"),
        (pd.cut([1, 2, 6, 7, 11, 12], [0, 5, 10, 15]), "(5, 10]", "(10, 15]"),
        (pd.Series(pd.IntervalIndex.from_breaks([0, 5, 10, 15]).repeat(2)), "(5, 10]", "(10, 15]"),
        (pd.Categorical(pd.period_range("2024Q1", periods=3, freq="Q").repeat(2)), "2024Q2", "2024Q3"),
        (pl.Series(SIZES, dtype=pl.Enum(["low", "mid", "high"])), "mid", "high"),
        (pl.Series(list("446688"), dtype=pl.Categorical), "6", "8"),
    ],
)
def test_categories_are_levels_in_their_own_order(x, second, third):
    assert estimates({"y": Y, "x": x}) == [(f"x[{second}]", 9), (f"x[{third}]", 4)]


def test_new_rows_find_their_category():
    frame = pd.DataFrame(
        {"y": Y, "x": pd.Categorical([4, 4, 6, 6, 8, 8]), "band": pd.cut(range(6), [-1, 1, 3, 5])}
    )
    assert fit(frame, "y ~ x").predict({"x": [8, 4]})["Fit"] == approx([6, 2])
    for new in (frame[2:3], {"band": [pd.Interval(1, 3)]}, {"band": ["(1, 3]"]}):
        assert fit(frame, "y ~ band").predict(new)["Fit"] == approx([11])


@pytest.mark.parametrize(
    "x",
    [
        pd.Categorical(["a", "a", "b", "b", None, "b"]),
        pd.array([0, 0, 1, 1, None, 1], "Int64"),
        pd.array([0, 0, 1, 1, None, 1], "Float64"),
        pd.array([False, False, True, True, None, True], "boolean"),
        [0, 0, 1, 1, pd.NA, 1],
        np.ma.array([0, 0, 1, 1, 9, 1], mask=[0, 0, 0, 0, 1, 0]),
        pl.Series([0, 0, 1, 1, None, 1]),
        pl.Series(["a", "a", "b", "b", None, "b"]),
        pl.Series(["a", "a", "b", "b", None, "b"], dtype=pl.Enum(["a", "b"])),
        pl.Series([date(2024, 1, 1)] * 2 + [date(2024, 1, 2)] * 2 + [None, date(2024, 1, 2)]),
    ],
)
def test_a_missing_value_drops_its_row(x):
    assert estimates({"y": Y, "x": x})[0][1] == approx(29 / 3 - 2)


HOURS = pd.date_range("2024-03-30 20:00", periods=14, freq="h", tz="Europe/Berlin")
START = datetime(2024, 3, 30, 19, tzinfo=UTC)
MOMENTS = [(START + timedelta(hours=hour)).astimezone(ZoneInfo("Europe/Berlin")) for hour in range(14)]


@pytest.mark.parametrize(
    "x",
    [
        HOURS,
        pd.Series(HOURS),
        list(HOURS),
        list(HOURS.tz_convert(None).to_numpy("datetime64[ns]")),
        MOMENTS,
        pl.Series(MOMENTS),
        pd.period_range("2024-03-30", periods=14, freq="h"),
        list(pd.period_range("2024-03-30", periods=14, freq="h")),
        (HOURS - HOURS[0]).to_numpy("timedelta64[ns]"),
        list((HOURS - HOURS[0]).to_numpy("timedelta64[ns]")),
        pl.Series([timedelta(hours=hour) for hour in range(14)]),
    ],
)
def test_a_day_has_24_hours_when_the_clocks_change(x):
    assert estimates({"y": range(14), "x": x})[0][1] == approx(24)


def test_a_polars_frame_is_fitted_and_predicted():
    frame = pl.DataFrame({"y": Y, "x": SIZES})
    assert fit(frame, "y ~ x").predict(frame[:1])["Fit"] == approx([2])
    with pytest.raises(XlinestError, match="got a LazyFrame"):
        fit(frame.lazy(), "y ~ x")


def test_a_mapping_of_mappings_is_paired_by_key():
    assert estimates(pd.DataFrame({"y": [2, 4, 8], "x": [1, 2, 4]}).to_dict()) == [("x", 2)]
    assert estimates({"y": {"a": 2, "b": 4, "c": 8, "d": 0}, "x": {"c": 4, "a": 1, "b": 2}}) == [("x", 2)]


def test_long_ids_stay_apart():
    assert len(estimates({"y": Y, "x": 2**60 + np.array([0, 0, 1, 1, 2, 2])}, "y ~ factor(x)")) == 2


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ("abcdef", "of the type str"),
        (set(range(6)), "of the type set"),
        (np.array(3), "of the type ndarray"),
        (dict(enumerate(Y)), "is a mapping, but others are not"),
        (np.ones((6, 2)), "one dimension"),
        (pd.Series(Y).sort_values(), "same index in different orders"),
        ([1, 2], "same number of values"),
    ],
)
def test_what_is_no_column_is_refused(x, message):
    with pytest.raises(XlinestError, match=message):
        fit({"y": pd.Series(Y), "x": x}, "y ~ x")


@pytest.mark.parametrize("form", ["arrays", "lists", "pandas", "polars", "rows"])
def test_compare_sees_the_data_as_they_were_fitted(form):
    columns = {"y": Y, "x": [1.0, 2, 3, 4, 5, 7], "z": [2.0, 1, 5, 3, 3, 1]}
    data = {
        "arrays": lambda: {name: np.array(values) for name, values in columns.items()},
        "lists": lambda: {name: list(values) for name, values in columns.items()},
        "pandas": lambda: pd.DataFrame(columns),
        "polars": lambda: pl.DataFrame(columns),
        "rows": lambda: rows_of(columns),
    }[form]()
    fitted = fit(data, "y ~ x")
    for place, name in enumerate(columns):
        if form == "pandas":
            data.loc[1, name] = 50.0
        elif form == "polars":
            data[1, name] = 50.0
        elif form == "rows":
            data[2][place] = 50.0
        else:
            data[name][1] = 50.0
    assert fitted.compare("y ~ x + z").rows == fit(columns, "y ~ x").compare("y ~ x + z").rows
