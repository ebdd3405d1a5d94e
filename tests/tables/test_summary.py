import pytest

from tests.calls import result
from tests.data.sheets import COLUMNS, MODEL, sheet, stats, summary_text
from xlinest import CellError, call


def test_the_summary_stacks_the_other_tables():
    cells = result("LM_SUMMARY", sheet(), MODEL)
    assert len(set(map(len, cells))) == 1
    for name in ("LM_STATS", "LM_COEF", "LM_ANOVA"):
        table = result(name, sheet(), MODEL)
        top = [row[: len(table[0])] for row in cells].index(table[0])
        assert [row[: len(table[0])] for row in cells[top : top + len(table)]] == table


def test_the_notes_name_what_was_dropped():
    assert "reproduce it: twice" in summary_text(sheet(twice=[2 * x for x in COLUMNS["x"]]), "y ~ x + twice")
    assert "1 empty cell: (A, v)" in summary_text(sheet(h=list("uuuuuvvuvv")), "y ~ g * h")


@pytest.mark.parametrize("name", ["R-squared", "r squared", "R2", "R²"])
def test_a_statistic_by_name(name):
    assert call("LM_VALUE", sheet(), MODEL, name) == [[stats(sheet())["R-squared"]]]


@pytest.mark.parametrize(
    ("statistic", "term", "function", "row", "column"),
    [
        ("Estimate", "g[b]", "LM_COEF", 2, 1),
        ("Estimate", "Intercept", "LM_COEF", 1, 1),
        ("Lower", "x", "LM_COEF", 4, 5),
        ("p", "x", "LM_COEF", 4, 4),
        ("p", "g", "LM_ANOVA", 1, 5),
        ("F", "x", "LM_ANOVA", 2, 4),
        ("Mean square", "Residual", "LM_ANOVA", 3, 3),
    ],
)
def test_a_figure_of_a_term(statistic, term, function, row, column):
    assert call("LM_VALUE", sheet(), MODEL, statistic, term) == [
        [call(function, sheet(), MODEL)[row][column]]
    ]


@pytest.mark.parametrize("asked", [("Estimate",), ("Estimate", "g"), ("Lower 90%", "x"), ("F", "Residual")])
def test_a_figure_that_does_not_exist(asked):
    assert call("LM_VALUE", sheet(), MODEL, *asked) == [[CellError.VALUE]]
