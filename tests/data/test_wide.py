"""A column for each group. The F values are R's, and the ToolPak's as saved in its workbooks."""

import pytest
from pytest import approx

from tests.calls import refusal, result, rows_of
from tests.data.sheets import failure, sample, stats
from xlinest import Block
from xlinest.data.files import read_block
from xlinest.data.grid import Grid
from xlinest.data.wide import wide_columns

WIDE = rows_of({"red": [12, 14, 11, 15, 13], "green": [17, 19, 16, 20, None], "blue": [11, 9, 13, 10, 12]})


def f_values(data, model):
    return [row[4] for row in result("LM_ANOVA", result("LM_STACK", data), model)[1:-1]]


def test_one_way():
    found = stats(result("LM_STACK", sample("wide_oneway")), "value ~ group")
    assert (found["F"], found["p"]) == approx((20.691, 0.0001872), rel=3e-4)


def test_two_way_with_a_label_at_the_top_of_each_block():
    assert f_values(sample("wide_twoway"), "value ~ soil * group") == approx([0.4, 3.6, 6.4])


@pytest.mark.parametrize("whole_sheet", [False, True])
@pytest.mark.parametrize(
    ("name", "area", "model", "f"),
    [
        ("anova1", "A1:C10", "value ~ group", 15.1962),
        ("anova2rep", "A1:F5", "value ~ Students * group", 7.3541),
    ],
)
def test_the_toolpaks_workbooks(reference, name, area, model, f, whole_sheet):
    data = read_block(reference / "real" / f"{name}.xlsx", "analysis", None if whole_sheet else area)
    if whole_sheet and name == "anova2rep":  # the ToolPak's output below it has the same headers
        assert f"use the range {area}" in refusal("LM_STACK", data)
        return
    assert f_values(data, model)[0] == approx(f, abs=5e-5)
    assert "LM_STACK" in failure(data, model)


def test_the_other_columns_come_first_and_empty_cells_are_left_out():
    rows = [["subject", "sex", "before", "after"], [7, "f", 1, 2], [9, "m", 3, None]]
    expected = [
        ["subject", "sex", "when", "y"],
        [7, "f", "before", 1],
        [9, "m", "before", 3],
        [7, "f", "after", 2],
    ]
    assert result("LM_STACK", rows, None, "when", "y") == expected
    assert result("LM_STACK", rows, "before, [after]", "when", "y") == expected
    assert result("LM_STACK", rows, [["before", "after"]], "when", "y") == expected


def test_titles_units_and_summaries_are_left_out():
    rows = [["Yield"], [None, *WIDE[0]], [None, "kg", "kg", "kg"], *([None, *row] for row in WIDE[1:])]
    rows += [["Total", 65, 72, 55], ["Mean", 13, 18, 11]]
    assert [row[-2:] for row in result("LM_STACK", rows)] == result("LM_STACK", WIDE)
    assert "totals=drop" in refusal("LM_STACK", [*rows[:-2], ["Total", 30, 30, 30]])


def test_labels_of_unequal_blocks_are_not_filled_down():
    rows = [["note", "a", "b"], ["late", 1, 2], [None, 3, 4], [None, 5, 7], ["wet", 6, 8]]
    assert [row[0] for row in result("LM_STACK", rows)[1:5]] == ["late", "", "", "wet"]


def test_what_is_in_doubt_fails():
    assert "may only number the rows" in refusal(
        "LM_STACK", [[n, *row] for n, row in zip(["k", *range(5)], WIDE, strict=True)]
    )
    assert "include the header row" in refusal("LM_STACK", WIDE[1:])
    assert 'A3 ("14g")' in refusal("LM_STACK", [WIDE[0], WIDE[1], ["14g", 19, 9], *WIDE[3:]])
    assert 'did you mean "green"' in refusal("LM_STACK", WIDE, "red, gren")
    assert "give another" in refusal("LM_STACK", [["group", "a", "b"], ["x", 1, 2], ["y", 4, 3]])


def test_only_data_that_looks_wide_is_called_so():
    assert wide_columns(Grid(Block(WIDE))) == ["red", "green", "blue"]
    assert "LM_STACK" in failure(WIDE, "value ~ group")
    assert "LM_STACK" not in failure(WIDE, "red ~ gren")
    assert "LM_STACK" not in failure(rows_of({"age": [30, 41, 52], "pay": [3e4, 5e4, 4e4]}), "salary ~ age")


def test_a_marker_in_a_column_beside_the_groups_stays_as_typed():
    rows = [["age", "a", "b"], [30.0, 1.0, 2.0], [-99.0, 3.0, 4.0]]
    assert [-99.0, "a", 3.0] in result("LM_STACK", rows, "a, b", None, None, "missing=-99")
