import math

import numpy as np
import pytest
from pytest import approx

import xlinest
from tests.calls import rows_of
from tests.fixtures.business import ANSWERS
from xlinest import CellError, call

LINE = {"conc": [0, 2.5, 5, 7.5, 10], "signal": [0.02, 0.27, 0.49, 0.77, 1.01]}
NONE = [CellError.NA] * 3


@pytest.mark.parametrize("case", ANSWERS["inverses"], ids=lambda case: f"{case['model']} | {case['weights']}")
def test_agrees_with_roots_found_in_r(case):
    _, *rows = call(
        "LM_INVERSE", rows_of(case["data"]), case["model"], case["readings"], f"weights={case['weights']}"
    )
    assert np.array([row[1:4] for row in rows]) == approx(np.array(case["answers"]), rel=1e-8)


def test_readings_line_up_with_their_header_and_gaps():
    _, inside, blank, word, outside = call(
        "LM_INVERSE", rows_of(LINE), "signal ~ conc", ["Signal", 0.6, None, "low", 2]
    )
    assert inside[1] == approx(5.887097, rel=1e-7) and inside[-1] == ""
    assert blank == [""] * 5
    assert word[1:4] == NONE and "A4" in word[-1]
    assert outside[1] == approx((2 - 0.016) / 0.0992) and "outside" in outside[-1]


@pytest.mark.parametrize(
    ("signal", "model", "reading", "reason"),
    [
        ([1, 4, 5, 4.2, 1.1], "signal ~ conc + conc^2", 3, "turns"),
        ([1, 3.5, 5.4, 6.7, 7.5], "signal ~ conc + conc^2", 12, "does not reach"),
        ([1, 3, 1, 4, 2], "signal ~ conc", 2, "too flat"),
    ],
)
def test_no_number_is_given_where_x_is_not_determined(signal, model, reading, reason):
    ((_, *figures, note),) = xlinest.fit(LINE | {"signal": signal}, model).inverse(reading).rows
    assert figures == NONE and reason in note


def test_weights_from_another_column_are_asked_for_and_then_used():
    fit = xlinest.fit(LINE | {"sd": [2.0] * 5}, "signal ~ conc", weights="1/sd^2")
    ((_, estimate, *ends, note),) = fit.inverse(0.6).rows
    assert estimate == approx(5.887097) and ends == NONE[:2] and "sd" in note
    assert fit.inverse({"signal": [0.6], "sd": [2]}).rows[0][1:4] == approx(
        xlinest.fit(LINE, "signal ~ conc").inverse(0.6).rows[0][1:4]
    )


def test_a_logistic_curve_gives_the_dose_of_a_chance():
    columns = {"dose": [1, 2, 4, 8, 16], "dead": [2, 9, 21, 33, 39], "of": [40] * 5}
    fit = xlinest.fit(columns, "dead ~ ln(dose)", family="logistic", trials="of")
    (intercept, slope), (_, ed50, lower, upper, _) = fit.coef()["Estimate"], fit.inverse(0.5).rows[0]
    assert ed50 == approx(math.exp(-intercept / slope))
    band = fit.predict({"dose": [lower, upper]})
    assert [band["Mean upper"][0], band["Mean lower"][1]] == approx([0.5, 0.5])


def test_a_model_of_several_columns_is_refused():
    assert (
        "one numeric column"
        in call("LM_INVERSE", rows_of(LINE | {"g": list("aabab")}), "signal ~ conc + g", 1)[0][1]
    )


def test_a_generalized_model_says_that_the_reading_is_a_mean():
    doses = {"dose": [1, 2, 3, 4, 5, 6] * 8, "score": [1, 1, 1, 9, 9, 9] * 6 + [9, 1, 9, 1, 9, 1] * 2}
    written = xlinest.fit(doses, "I(score > 5) ~ dose", family="logistic").inverse(0.5)
    typed = doses | {"high": [score > 5 for score in doses["score"]]}
    assert written.rows == xlinest.fit(typed, "high ~ dose", family="logistic").inverse(0.5).rows
    assert "without the scatter of a single value" in written["Note"][0]
