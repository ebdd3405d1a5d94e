"""Factors that are computed from dates."""

import datetime

import pytest

import xlinest

MONTHS = {
    "date": [datetime.date(2020 + month // 12, month % 12 + 1, 1) for month in range(36)],
    "number": [month % 12 + 1 for month in range(36)],
    "y": [month * month % 7 for month in range(36)],
}


def test_a_filter_may_leave_out_a_named_level_but_a_level_that_no_row_has_fails():
    model, where = "y ~ factor(year(date), levels=(2022, 2021))", "year(date) <> 2021"
    assert xlinest.fit(MONTHS, model, where=where).coef()["Term"] == ["(Intercept)", "year(date)[2020]"]
    with pytest.raises(xlinest.XlinestError, match='no level "2012"'):
        xlinest.fit(MONTHS, model.replace("2021", "2012"), where=where)


@pytest.mark.parametrize("function", ["month", "quarter", "year"])
def test_the_numbers_of_months_are_no_dates(function):
    with pytest.raises(xlinest.XlinestError, match=r"write factor\(number\)"):
        xlinest.fit(MONTHS, f"y ~ {function}(number)")


def test_years_may_name_the_groups():
    absorbed, dummies = (
        xlinest.fit(MONTHS, f"y ~ number + {function}(year(date))") for function in ("absorb", "factor")
    )
    assert absorbed.value("p", "number") == pytest.approx(dummies.value("p", "number"))
