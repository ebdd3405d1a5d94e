"""What each kind of cell means."""

from datetime import date, timedelta

import numpy as np
import pytest
from pytest import approx

from tests.data.sheets import (
    BASE,
    COLUMNS,
    MODEL,
    coefficients,
    edited,
    estimates,
    failure,
    sheet,
    stats,
    summary_text,
)
from xlinest import Block, CellError, call
from xlinest.cells.values import Unreadable

IS_U = [h == "u" for h in COLUMNS["h"]]


def without_row_4():
    rows = sheet()
    del rows[3]
    return approx(estimates(rows))


@pytest.mark.parametrize("address", ["A4", "C4", "D4"])
@pytest.mark.parametrize("gap", [None, "", " ", "\xa0", CellError.NA, float("nan"), "NaN"])
def test_missing_anywhere(gap, address):
    rows = edited(**{address: gap})
    assert estimates(rows) == without_row_4()
    assert (stats(rows)["Rows used"], stats(rows)["Rows dropped"]) == (9, 1)


@pytest.mark.parametrize("gap", ["NA", "#N/A", "N/A", "n/a", "-", ".", " NA ", False])
def test_missing_among_numbers(gap):
    assert estimates(edited(C4=gap)) == without_row_4()


def test_na_among_text_is_a_level_with_a_note():
    rows = edited(A9="NA", A10="NA", A11="NA")
    assert (estimates(rows), list(coefficients(rows))[2]) == (BASE, "g[NA]")
    assert "missing=" in summary_text(rows)
    assert stats(rows, options="missing=NA")["Rows used"] == 7


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        ({"C4": -999}, "-999"),
        ({"C4": "-999"}, "-999"),
        ({"C4": 9.999}, "9.999"),
        ({"C4": "n.d."}, "?, N.D."),
        ({"A4": "unknown"}, "unknown"),
    ],
)
def test_further_missing_markers(cells, option):
    assert estimates(edited(**cells), options=f"missing={option}") == without_row_4()


def test_an_unused_column_stops_nothing():
    assert estimates(edited(B2=CellError.REF, B3=Unreadable("no value."), B4="1,234", B5=object())) == BASE


def test_an_unreadable_cell_is_named_with_its_reason():
    assert "C3 and C5 cannot be read: no value." in failure(
        edited(C3=Unreadable("no value."), C5=Unreadable("no value."))
    )


@pytest.mark.parametrize("form", ["{:g}", " {:.1f} ", "{:g},0", "${:.2f}", "{:g}00%", "{:e}"])
def test_numbers_stored_as_text(form):
    assert estimates(sheet(x=[form.format(x) for x in COLUMNS["x"]])) == BASE
    assert estimates(edited(C4=form.format(3))) == BASE


def test_an_unsettled_separator_is_named():
    rows = sheet(x=[f"{x:g},000" for x in COLUMNS["x"]])
    assert 'C2, C3, C4, C5, C6 and 5 more cannot be read: "1,000" may mean 1000 or 1' in failure(rows)
    assert estimates(Block(rows, decimal_mark=",")) == BASE


@pytest.mark.parametrize(
    ("others", "text", "value"),
    [
        ([2.62, 3.215, 5.424], "2.875", 2.875),
        ([2.62, 3.215, 5.424], "2,875", 2.875),
        ([350, 987, 640], "1,234", 1234),
        ([350, 987, 640], "1.234", 1234),
        ([0.99, 12.5, 89.99], "1,299", None),
        ([2, 987, 640], "1.234", None),
        ([2.62, 3.215, 5424], "2.875", None),
    ],
)
def test_real_numbers_settle_a_separator_only_if_they_look_like_one_reading(others, text, value):
    rows = [["y"], *([cell] for cell in [*others, text])]
    if value is None:
        assert "may mean" in failure(rows, "y ~ 1")
    else:
        assert estimates(rows, "y ~ 1") == approx([(sum(others) + value) / 4])


@pytest.mark.parametrize("words", [1, 5])
def test_numbers_with_words_never_turn_into_a_factor(words):
    rows = sheet(x=["33g"] * words + COLUMNS["x"][words:])
    assert 'C2 ("33g")' in failure(rows)
    assert "x[33g]" in coefficients(rows, "y ~ factor(x)")


def test_many_numbers_with_a_unit_never_turn_into_a_factor():
    rows = [["x", "y"], *([f"{row // 2 + 0.5} kg", row] for row in range(30))]
    assert '"0.5 kg"' in failure(rows, "y ~ x")
    assert len(estimates(rows, "y ~ factor(x)")) == 15
    assert len(estimates(rows[:9], "y ~ x")) == 4


def test_a_message_counts_the_cells_and_names_five():
    assert "7 cells: D2 (#REF!), D3 (#REF!), D4 (#REF!), D5 (#REF!), D6 (#REF!) and 2 more" in failure(
        sheet(y=[CellError.REF] * 7 + [1, 2, 3])
    )


def test_a_message_names_the_users_own_cells():
    assert "H13" in failure(Block(edited(D4="?"), top=10, left=5))


def test_true_and_false_are_one_and_zero():
    assert estimates(sheet(h=IS_U), "y ~ h + x") == approx([1.86, -0.89, 2.35])


def test_true_among_numbers_fails():
    assert "C4 (TRUE)" in failure(edited(C4=True))


@pytest.mark.parametrize("gap", [None, "", False])
def test_hand_made_dummies(gap):
    rows = sheet(h=[1 if is_u else gap for is_u in IS_U])
    assert "blank=0" in failure(rows, "y ~ h + x")
    assert estimates(rows, "y ~ h + x", "blank=0") == approx([1.86, -0.89, 2.35])


def test_blank_as_zero_fills_a_duration_but_not_a_date():
    numbers, y = [1, 2, 4, 5], [3.0, 4.0, 9.0, 8.0, 1.0]
    for cells, slope in (
        ([date(2024, 1, day) for day in numbers], np.polyfit(numbers, y[:-1], 1)[0]),
        ([timedelta(days) for days in numbers], np.polyfit([*numbers, 0], y, 1)[0]),
    ):
        rows = [["y", "x"], *zip(y, [*cells, None], strict=True)]
        assert estimates(rows, "y ~ x", "blank=0")[1] == approx(slope)
        for other in ([], [["b", 0.0]], [["b", 45_000.0]]):
            fit = call("LM_PREDICT", rows, "y ~ x", [["id", "x"], ["a", None], *other], "blank=0")[1][0]
            assert (fit is CellError.NA) == isinstance(cells[0], date)


def test_one_date_of_zero_does_not_make_durations_of_the_others():
    days = [date(2024, 1, 1), date(2024, 1, 2), date(2024, 1, 4), 0.0, None]
    rows = [["y", "x"], *zip([3.0, 4.0, 9.0, 8.0, 1.0], days, strict=True)]
    assert call("LM_VALUE", rows, "y ~ x", "Rows used", None, "blank=0") == [[4]]


def test_blank_as_zero_adds_no_rows():
    rows = sheet(h=[1 if is_u else None for is_u in IS_U])
    rows.insert(4, [None] * 4)
    assert estimates(rows, "y ~ h + x", "blank=0") == approx([1.86, -0.89, 2.35])


def test_a_single_value_fails_with_the_error_alone():
    rows = edited(D4=CellError.DIV0)
    assert call("LM_VALUE", rows, MODEL, "R-squared") == [[CellError.VALUE]]
    assert call("LM_COEF", rows, MODEL, "show=Estimate") == [[CellError.VALUE]]
    assert "D4" in str(call("LM_CHECK", rows, MODEL))


@pytest.mark.parametrize(("typed", "header"), [("x2", "x1"), ("female", "male"), ("weight", "height")])
def test_a_similar_name_that_means_something_else_is_not_proposed(typed, header):
    assert "did you mean" not in failure(edited(C1=header), f"y ~ {typed}")


def test_blank_as_zero_is_not_proposed_where_it_would_fill_real_gaps():
    rows = sheet(h=[1 if is_u else None for is_u in IS_U], x=[None, *COLUMNS["x"][1:]])
    assert "type 0" in (message := failure(rows, "y ~ h + x"))
    assert "blank=0" not in message
