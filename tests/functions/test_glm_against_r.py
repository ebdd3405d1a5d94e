"""Every table of every generated generalized linear model against R's. tests/fixtures/glm.R says how."""

import collections
import math

import pytest

import xlinest
from tests.fixtures.comparing import assert_none, differences, in_order_of, only_rows, our_table
from tests.fixtures.glm import CASES, DATA, NEW_ROWS
from tests.fixtures.grid import case_id, option_text

TOLERANCE = 1e-6
MATCHED_BY_LABEL = ("LM_STATS", "LM_MEANS", "LM_PAIRS", "LM_VCOV", "LM_EFFECTS")


def lined_up(case, answer):
    """Our table with the rows of R's."""
    table = our_table(case, answer, DATA[case["data"]], NEW_ROWS)
    if "only" in answer:
        table = only_rows(only_rows(table, case["rows"]), answer["only"])
    return in_order_of(answer, table) if answer["function"] in MATCHED_BY_LABEL else table


def nearness(answer):
    def is_near(header, got, wanted):
        if header == "p" and 1e-300 < wanted < 1e-100:  # it magnifies the error of its z a thousandfold
            return math.log(got) == pytest.approx(math.log(wanted), rel=TOLERANCE)
        # A figure that is zero in exact arithmetic is rounding noise in both, so a little slack is absolute.
        floor = 1e-9 if header != "p" else TOLERANCE if "tukey" in answer["arguments"] else 1e-300
        return abs(got - wanted) <= TOLERANCE * abs(wanted) + floor

    return is_near


def test_the_grid_is_whole():
    families = collections.Counter(case["options"]["family"] for case in CASES)
    assert families.total() - families["normal"] >= 350
    assert len(families) == 5 and min(families.values()) >= 40
    assert sum(case["separated"] > 0 for case in CASES) >= 30
    asked = collections.Counter(answer["function"] for case in CASES for answer in case["answers"])
    assert len(asked) == 13 and min(asked.values()) >= 100


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_every_table_agrees_with_r(case):
    for answer in case["answers"]:
        assert_none(differences(answer, lined_up(case, answer), nearness(answer)))


@pytest.mark.parametrize("case", [case for case in CASES if case.get("step")], ids=case_id)
def test_the_stepwise_search_takes_the_path_of_r(case):
    header, *rows = xlinest.call(
        "LM_STEP", DATA[case["data"]], case["model"], "AIC", option_text(case["options"])
    )
    criteria = [row[header.index("AIC")] for row in rows]
    assert criteria == pytest.approx(case["step"]["values"], rel=TOLERANCE)
