"""Every table of every generated model against R's. tests/fixtures/oracle.R says how R was asked."""

import pytest

from tests.fixtures.comparing import as_list, assert_none, differences, in_order_of, only_rows, our_table
from tests.fixtures.grid import CASES, DATA, NEW_ROWS, case_id

TOLERANCE = dict.fromkeys(("LM_MATRIX", "LM_COEF", "LM_STATS", "LM_ANOVA", "LM_COMPARE", "LM_PREDICT"), 1e-9)
DEFAULT_TOLERANCE = 1e-8
TUKEY_TOLERANCE = 1e-6
PER_ROW = ("LM_MATRIX", "LM_RESIDUALS")
MATCHED_BY_LABEL = ("LM_STATS", "LM_MEANS", "LM_LINES", "LM_PAIRS", "LM_VCOV")
ON_THE_ORIGINAL_SCALE = {"Geometric mean": "Mean", "Ratio": "Difference"}


def lined_up(case, answer):
    """Our table with the rows and the headers of R's."""
    name = answer["function"]
    table = our_table(case, answer, DATA[case["data"]], NEW_ROWS)
    table = {ON_THE_ORIGINAL_SCALE.get(header, header): column for header, column in table.items()}
    if name in PER_ROW:
        table = only_rows(table, case["rows"])
    if "only" in answer:
        table = only_rows(table, answer["only"])
    if name == "LM_COMPARE":
        table = only_rows(table, [row for row, model in enumerate(table["Model"]) if model])
    if name == "LM_ANOVA":  # the residual has no test
        table |= {header: table[header][:-1] for header in ("F", "p", "Partial eta-squared")}
    if name in ("LM_MATRIX", "LM_VCOV"):
        estimable = [header for header in table if name == "LM_MATRIX" or header in answer["table"]]
        assert estimable == list(answer["table"])
    return in_order_of(answer, table) if name in MATCHED_BY_LABEL else table


def nearness(answer):
    tolerance = TOLERANCE.get(answer["function"], DEFAULT_TOLERANCE)
    # A figure that is zero in exact arithmetic is rounding noise in both, so a little slack is absolute.
    floors = {
        header: 1e-12 * max([1, *(abs(cell) for cell in as_list(column) if isinstance(cell, float | int))])
        for header, column in answer["table"].items()
    } | {"p": 0}

    def is_near(header, got, wanted):
        if "tukey" in answer["arguments"] and header.startswith(("p", "Lower", "Upper")):
            return abs(got - wanted) <= TUKEY_TOLERANCE * (abs(wanted) + 1)
        return abs(got - wanted) <= tolerance * abs(wanted) + floors[header]

    return is_near


def test_the_grid_is_whole():
    asked = [answer["function"] for case in CASES for answer in case["answers"]]
    assert len(CASES) >= 300
    assert len(set(asked)) == 13
    assert min(map(asked.count, set(asked))) >= 100


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_every_table_agrees_with_r(case):
    for answer in case["answers"]:
        assert_none(differences(answer, lined_up(case, answer), nearness(answer)))
