import numpy as np
import pytest
from pytest import approx

from tests.fixtures.business import ANSWERS, DATA
from xlinest import CellError, call, fit


@pytest.mark.parametrize("number", range(len(DATA)))
def test_agrees_with_r_on_the_rows_of_each_pair(number):
    header, *rows = call("LM_CORREL", DATA[number])
    assert header[1:] == [row[0] for row in rows] == ["a", "b", "c", "w", "y", "units", "won", "count"]
    assert np.array([row[1:] for row in rows]) == approx(np.array(ANSWERS["correlations"][number]), rel=1e-9)


def test_a_total_is_left_out_and_a_constant_has_no_correlation():
    rows = [
        ["id", "x", "y", "k"],
        *zip("abcdef", [10, 12, 15, 11, 20, 8], [100, 130, 140, 118, 190, 77], [7] * 6, strict=True),
    ]
    table = call("LM_CORREL", [*rows, ["Total", 76, 755, 42]], "y, x, k")
    assert table[1][1:] == [
        1,
        approx(np.corrcoef(np.array(rows[1:])[:, 1:3].astype(float).T)[0, 1]),
        CellError.NUM,
    ]


def test_shared_rows_far_from_the_others_keep_their_digits():
    rows = [["x", "y"], [-1e12, None], [1, 2], [2, 1], [3, 4], [4, 3]]
    assert call("LM_CORREL", rows)[1][2] == approx(0.6, rel=1e-12)


def test_a_fit_gives_the_correlations_of_its_data():
    columns = {"x": [1, 2, 3, 4], "y": [2, 1, 4, 3], "unused": [4, 3, 2, 1]}
    assert fit(columns, "y ~ x").correl()["x"] == approx([1, 0.6, -1])


def test_text_among_the_numbers_is_named():
    assert "B3" in call("LM_CORREL", [["x", "y"], [1, 2], [2, "two"], [3, 5], [4, 4]])[0][1]


@pytest.mark.parametrize("weights", ["", "weights=w"])
def test_blank_0_fills_the_records_but_no_empty_row_or_total(weights):
    x, y = [10, None, 15, None, 20, 8], [100.5, 130, None, None, 190, 77]
    rows = [["id", "x", "y", "w"], *zip("abcdef", x, y, [1, 2, 3, 2, 1, 2], strict=True)]
    filled = [[cell or 0 for cell in row] for row in rows]
    rows += [[None] * 4, ["Total", None, 497.5, 11]]
    spread = np.cov(
        np.array(filled)[1:, 1:3].astype(float).T, aweights=[1, 2, 3, 2, 1, 2] if weights else None
    )
    expected = spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1])
    assert call("LM_CORREL", rows, "x, y", f"blank=0; {weights}")[1][2] == approx(expected)
