import math

import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import BASE, COLUMNS, MODEL, sheet
from xlinest import CellError, call

NA = CellError.NA
INTERCEPT, B, _, SLOPE = BASE.expected


def predicted(new, model=MODEL, options=None, rows=None):
    return result("LM_PREDICT", rows or sheet(), model, new, options)[1:]


def test_columns_are_matched_by_header():
    (row,) = predicted([["note", " X", "G"], ["any", "2", "b"]])
    assert row[0] == approx(INTERCEPT + B + 2 * SLOPE)
    assert row[4] < row[2] < row[0] < row[3] < row[5]


@pytest.mark.parametrize(
    ("row", "error", "words"),
    [
        (["Z", 1.0], NA, '"Z"'),
        (["A", None], NA, "no value"),
        (["A", "many"], CellError.VALUE, "B2"),
        (["A", CellError.DIV0], CellError.DIV0, "B2"),
        (["A", 0.0], CellError.NUM, "ln(x)"),
    ],
)
def test_a_row_fails_alone(row, error, words):
    bad, blank, good = predicted([["g", "x"], row, [None, None], ["A", 1.0]], "y ~ g + ln(x)")
    assert bad[:6] == [error] * 6 and words in bad[6]
    assert blank == [""] * 7
    assert [good] == predicted([["g", "x"], ["A", 1.0]], "y ~ g + ln(x)")


def test_an_empty_cell_is_not_estimated():
    rows = sheet(h=list("uuuuuvvuvv"))
    empty, filled = predicted([["g", "h"], ["A", "v"], ["B", "v"]], "y ~ g * h", rows=rows)
    assert empty[0] is NA and "empty" in empty[6]
    assert filled[0] == approx(11.5)


def test_a_missing_column_fails_the_whole():
    ((_, message),) = call("LM_PREDICT", sheet(), MODEL, [["g", "z"], ["A", 1.0]])
    assert "new data" in message and '"x"' in message


def test_prediction_limits_need_the_weights():
    rows = sheet(w=COLUMNS["x"])
    (without,) = predicted([["g", "x"], ["A", 1.0]], options="weights=w", rows=rows)
    light, heavy = predicted([["g", "x", "w"], ["A", 1.0, 1.0], ["A", 1.0, 9.0]], MODEL, "weights=w", rows)
    assert without[:6] == [*light[:4], NA, NA]
    assert light[4] < heavy[4] < heavy[2]


@pytest.mark.parametrize("model", ["y ~ center(x)", "y ~ scale(x)", "y ~ poly(x, 1)"])
def test_what_was_learned_from_the_data_is_replayed(model):
    new = [["x"], [40.0]]
    assert predicted(new, model)[0][:6] == approx(predicted(new, "y ~ x")[0][:6])


@pytest.mark.parametrize(
    ("response", "inverse"),
    [
        ("ln(y)", math.exp),
        ("log10(y)", lambda z: 10**z),
        ("sqrt(y)", lambda z: z * z),
        ("I(1 / y)", lambda z: 1 / z),
        ("ln(y + 1)", math.expm1),
        ("I(3 - y / 2)", lambda z: 6 - 2 * z),
    ],
)
def test_the_original_scale(response, inverse):
    new, model = [["x"], [3.0]], f"{response} ~ x"
    (fit, error, lower, upper, *_), (original,) = (
        *predicted(new, model),
        predicted(new, model, "scale=original"),
    )
    slope = (inverse(fit + 1e-7) - inverse(fit - 1e-7)) / 2e-7
    expected = [inverse(fit), abs(slope) * error, *sorted([inverse(lower), inverse(upper)])]
    assert original[:4] == approx(expected)


def test_a_response_that_cannot_be_undone():
    assert "abs(y)" in call("LM_PREDICT", sheet(), "abs(y) ~ x", [["x"], [1.0]], "scale=original")[0][1]


def test_a_root_below_zero_claims_no_certainty():
    (row,) = predicted([["x"], [-1000]], "sqrt(y) ~ x", "scale=original")
    assert row[:2] == [0, CellError.NUM] and "beyond what the response can be" in row[-1]


def test_a_row_far_outside_the_data_is_pointed_out():
    near, far = predicted([["x", "g"], [8, "A"], [2025, "A"]])
    assert (near[-1], far[-1]) == ("", '"x" is far outside the fitted rows.')


def test_new_rows_without_their_header_are_asked_for_it():
    assert "include a header row" in call("LM_PREDICT", sheet(), "y ~ x", [[1], [2]])[0][1]
