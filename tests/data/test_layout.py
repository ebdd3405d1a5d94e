"""Titles, gaps, footnotes and totals around the table."""

from statistics import mean, median, stdev

import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import BASE, COLUMNS, MODEL, edited, estimates, failure, sheet, stats, summary_text
from xlinest import CellError, call

BLANK = [None] * 4
TOTAL_X, TOTAL_Y = sum(COLUMNS["x"]), sum(COLUMNS["y"])


def is_clean(rows, model=MODEL, dropped=0):
    assert estimates(rows, model) == approx(estimates(sheet(), model))
    assert (stats(rows, model)["Rows used"], stats(rows, model)["Rows dropped"]) == (10, dropped)


@pytest.mark.parametrize("model", [MODEL, "y ~ .", "y ~ x"])
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([["Quarterly figures"], BLANK], []),
        ([["Y"], BLANK], []),
        ([["Exported", "2024-01-05"], ["Rows", 10]], []),
        ([["Groups", None, "Measures", None]], []),
        ([], [BLANK] * 3000),
        ([], [["", "", " ", ""]] * 3),
        ([], [BLANK, ["Source: our own survey"], ["Provisional"]]),
        ([], [["Source: our own survey"]]),
        ([], [BLANK, [None, None, None, "* rounded"]]),
    ],
)
def test_titles_and_footnotes_change_nothing(above, below, model):
    is_clean([*above, *sheet(), *below], model)


def test_blank_rows_are_not_counted():
    rows = sheet()
    is_clean([rows[0], BLANK, *rows[1:5], BLANK, BLANK, *rows[5:]])


def test_a_repeated_header_is_not_data():
    rows = sheet()
    is_clean([*rows[:5], rows[0], *rows[5:]])


@pytest.mark.parametrize("units", [[None, None, "(cm)", "(kg)"], ["name", None, "cm", "kg"]])
def test_a_row_of_units_is_not_data(units):
    header, *rows = sheet()
    is_clean([header, units, *rows])


def test_a_first_row_with_units_typed_in_is_no_row_of_units():
    assert 'B2 ("33g")' in failure([["g", "y"], ["A", "33g"], ["A", 1], ["B", 2], ["B", 4]], "y ~ g")


def test_results_line_up_with_the_range():
    rows = [["Title"], *edited(D4=None), BLANK, BLANK]
    matrix = result("LM_MATRIX", rows, "y ~ x")
    assert [row[1] for row in matrix] == ["", "x", 1, 2, "", *COLUMNS["x"][3:]]


def test_a_used_name_that_two_columns_share_fails():
    assert "B1 and C1" in failure(edited(B1="X "))
    assert estimates([[*row, row[1]] for row in sheet()]) == BASE


def test_a_mistyped_name_is_answered_from_the_header_below_a_title():
    assert 'did you mean "price"' in failure([["Title"], *edited(D1="price")], "prize ~ x")


@pytest.mark.parametrize("model", [MODEL, "y ~ x", "y ~ 1", "ln(y) ~ h"])
@pytest.mark.parametrize(
    "extra",
    [
        [["Total", None, TOTAL_X, TOTAL_Y]],
        [BLANK, ["Grand total:", None, TOTAL_X, TOTAL_Y]],
        [["Average", "Average", TOTAL_X / 10, TOTAL_Y / 10]],
        [["SUM", None, TOTAL_X, TOTAL_Y], ["Mean", None, TOTAL_X / 10, TOTAL_Y / 10]],
        [["Total", None, TOTAL_X, TOTAL_Y], BLANK, ["Source: our own survey"]],
    ],
)
def test_a_row_of_totals_is_left_out_and_noted(extra, model):
    is_clean(sheet() + extra, model, sum(row[-1] is not None and len(row) > 1 for row in extra))
    assert "Left out as a total" in summary_text(sheet() + extra, model)


@pytest.mark.parametrize("label", [None, "Summe"])
def test_an_unlabeled_last_row_of_sums(label):
    is_clean([*sheet(), [label, None, TOTAL_X, TOTAL_Y]], "y ~ x", 1)
    is_clean([*sheet(), [label, None, TOTAL_X, TOTAL_Y]], MODEL, 1)


def test_a_last_row_of_a_real_level_is_never_lost_even_if_it_is_the_sum():
    rows = [*sheet(), ["C", "u", TOTAL_X, TOTAL_Y]]
    assert "Row 12 may be a total" in failure(rows)
    assert stats(rows, options="totals=keep")["Rows used"] == 11


def test_a_total_above_the_data():
    header, *rows = sheet()
    is_clean([header, ["Total", None, TOTAL_X, TOTAL_Y], *rows], MODEL, 1)


@pytest.mark.parametrize("model", [MODEL, "y ~ x"])
@pytest.mark.parametrize(
    "labels", [["Median"], ["Mean", "SD", "SEM", "n"], ["Std. Dev.", "Min", "Max:", "Total"]]
)
def test_statistics_below_the_data(labels, model):
    functions = {"Median": median, "Mean": mean, "SD": stdev, "Std. Dev.": stdev, "Min": min, "Max:": max}
    functions |= {"SEM": lambda values: stdev(values) / 10**0.5, "n": len, "Total": sum}
    below = [[label, None, *(round(functions[label](COLUMNS[name]), 2) for name in "xy")] for label in labels]
    is_clean([*sheet(), BLANK, *below], model, len(below))


def test_a_person_called_max_is_data():
    assert stats([*sheet(), ["Max", "u", 5, 17]], "y ~ x")["Rows used"] == 11
    assert 'A12 ("Max")' in failure([*sheet(), ["Max", "u", 6, 17]], "y ~ x")


def test_subtotals():
    rows = sheet()
    a, b, c = ([f"{g} Total", None, x, y] for g, x, y in [("A", 10, 23), ("B", 10, 31), ("C", 11, 33)])
    is_clean([*rows[:5], a, *rows[5:8], b, *rows[8:], c, ["Grand Total", None, TOTAL_X, TOTAL_Y]], "y ~ x", 4)


def test_a_row_that_only_has_the_label_is_kept_and_noted_among_the_records():
    rows = edited(A4="Total")
    assert stats(rows)["Rows used"] == 10
    assert "kept as data" in summary_text(rows)


def test_a_level_called_average_is_data():
    assert (
        stats(
            sheet(g=["Good", "Poor", "Average"] * 3 + ["Good"], y=[3, 5, 4, 9, 8, 9, 14, 4, 12, 17]), "y ~ g"
        )["Rows used"]
        == 10
    )


@pytest.mark.parametrize("name", ["x", "g"])
def test_xlinest_takes_no_stray_word_for_a_header(name):
    y, x = [["lost"], *([value] for value in COLUMNS["y"][1:])], [[value] for value in COLUMNS[name]]
    assert '("lost")' in call("XLINEST", y, x)[0][1]
    assert result("XLINEST", y, x, True, True, "missing=lost")[10][:2] == [9, 1]


def test_a_filter_decides_before_an_error_does():
    rows = [*sheet(), ["Z", "u", 1, CellError.DIV0]]
    assert estimates(rows, options="where=g <> Z") == BASE
