"""Which responses each family takes, and what it says of the others."""

import math

import pytest
from pytest import approx

import xlinest
from tests.calls import rows_of
from xlinest import CellError

X = [1, 2, 3, 4, 5, 6]
PATTERN = [0, 1, 0, 0, 1, 1]


def sheet(y, **others):
    return rows_of({"y": y, "x": X, **others})


def slope(data, options, model="y ~ x"):
    return xlinest.call("LM_COEF", data, model, options)[-1][1]


@pytest.mark.parametrize(
    ("no", "yes", "options"),
    [
        (False, True, ""),
        ("No", "Yes", ""),
        ("no", "YES ", ""),
        ("N", "Y", ""),
        ("false", "true", ""),
        ("0", "1", ""),
        ("stayed", "left", "; event=Left"),
        ("kept on", "let go", '; event="let go"'),
        ("Yes", "No", "; event=No"),
        (1, 2, "; event=2"),
        (1, 0, "; event=0"),
        (True, False, "; event=FALSE"),
    ],
)
def test_ways_to_write_yes_and_no(no, yes, options):
    written = sheet([(no, yes)[value] for value in PATTERN])
    assert slope(written, "family=logistic" + options) == slope(sheet(PATTERN), "family=binomial") > 0


@pytest.mark.parametrize(
    ("y", "options", "said"),
    [
        ([0, 1, 2, 0, 1, 1], "family=logistic", "A4 (2)"),
        ([0, 1, 0.5, 0, 1, 1], "family=logistic", "trials="),
        (["No", "Yes", "Yse", "No", "Yes", "No"], "family=logistic", 'A4 ("Yse")'),
        (["a", "b"] * 3, "family=logistic", "event=b"),
        (["No", "Yes"] * 3, "family=logistic; event=Yess", 'did you mean "Yes"?'),
        (["Yes"] * 6, "family=logistic", '"Yes" in every row'),
        ([1, None, 1, None, 1, 1], "family=logistic", "if a blank means no"),
        (["No", "Yes"] * 3, "", "family=logistic"),
        ([0, 0, 0, 1, 1, 1], "family=logistic", "separate the values"),
        ([0, 1, 4, 0, 1, 1], "family=logistic; trials=x", "A4 (4)"),
        ([0, 1, 0.5, 0, 1, 1], "family=logistic; trials=x", "not their share"),
        (X, "family=logistic; trials=x", "Every trial is an event"),
        ([0, 1, -1, 0, 1, 1], "family=poisson", "A4 (-1)"),
        ([0, 1, 1.5, 0, 1, 1], "family=negbin", "A4 (1.5)"),
        ([0] * 6, "family=poisson", "0 in every row"),
        ([1, 1, 0, 2, 1, 1], "family=gamma", "A4 (0)"),
        ([1, 1, 1, 2, 1, 1], "family=poisson; exposure=x-1", "B2 (1)"),
        (PATTERN, "trials=x", "needs family=logistic"),
        (PATTERN, "family=logistic; exposure=x", "use trials="),
        (PATTERN, "family=logistic; trials=x; event=1", "no use"),
        (PATTERN, "family=poisson; exposure=years", "For the option exposure"),
    ],
)
def test_a_response_that_does_not_suit_fails_and_says_why(y, options, said):
    ((error, sentence),) = xlinest.call("LM_COEF", sheet(y), "y ~ x", options + "; totals=keep")
    assert isinstance(error, CellError) and said in sentence


def test_a_count_that_arithmetic_left_inexact_is_whole():
    assert slope(sheet([0.07 * 100, 1, 3, 0, 2, 5]), "family=poisson") == slope(
        sheet([7, 1, 3, 0, 2, 5]), "family=poisson"
    )


@pytest.mark.parametrize("options", ["family=logistic; trials=n", "family=poisson; exposure=n"])
def test_rows_without_trials_or_exposure_are_dropped(options):
    data = sheet([1, 0, 2, 1, 4, 3], n=[5, 0, 6, 4, 7, 4])
    assert slope(data, options) == approx(slope(data, f"{options}; where=n>0"))
    assert xlinest.call("LM_VALUE", data, "y ~ x", "Rows dropped", None, options) == [[1]]


def test_trials_and_exposure_are_no_predictors_of_the_dot():
    data = sheet([1, 0, 2, 1, 4, 3], n=[5, 3, 6, 4, 7, 4])
    assert [row[0] for row in xlinest.call("LM_COEF", data, "y ~ .", "family=poisson; exposure=n")[1:]] == [
        "(Intercept)",
        "x",
    ]


def test_new_rows_get_a_count_at_their_exposure_or_else_a_rate():
    fit = xlinest.fit(
        {"y": [2, 7, 3], "n": [10, 20, 10], "g": list("aab")}, "y ~ g", family="poisson", exposure="n"
    )
    counts = fit.predict({"g": list("aaa"), "n": [100, 0, None]})
    assert counts["Fit"] == [approx(30), CellError.NUM, CellError.NA]
    rate = fit.predict({"g": ["a"]})
    assert rate["Fit"] == [approx(0.3)] and 'for each unit of "n"' in rate["Note"][0]
    assert rate["Prediction lower"] == [CellError.NA]
    assert fit.means("g")["Mean"] == approx([0.3, 0.3])
    assert fit.value("Estimate", "(Intercept)") == approx(math.log(0.3))


def test_what_fits_only_by_least_squares_refuses_a_family():
    y, x = [[value] for value in PATTERN], [[value] for value in X]
    assert "LM_COEF" in xlinest.call("XLINEST", y, x, True, False, "family=logistic")[0][1]
    mixed = xlinest.call("LM_COEF", sheet(PATTERN, g=list("aabbcc")), "y ~ x + (1 | g)", "family=logistic")
    assert "option cluster" in mixed[0][1]
