"""Generated mixed models against lmerTest, emmeans and aov. tests/fixtures/experiments/mixed.R asked R."""

from collections import Counter

import pytest

from tests.calls import ask
from tests.fixtures.comparing import as_list
from tests.fixtures.experiments.answers import assert_agrees, load
from tests.fixtures.grid import as_range, option_text

CASES = load("mixed")
TOLERANCE, FLOOR = 1e-4, 1e-6
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['model']}, {case['variation']}")


def test_the_grid_is_whole():
    assert len(CASES) >= 150
    assert min(Counter(case["variation"] for case in CASES).values()) >= 25
    assert sum(case["singular"] for case in CASES) >= 25
    assert sum("by" in answer for case in CASES for answer in case["answers"]) >= 5


@each_case
def test_every_table_agrees_with_r(case):
    for answer in case["answers"]:
        bounds = (1e-8, 0) if answer.get("by") == "aov" else (TOLERANCE, FLOOR)
        assert_agrees(case, answer, *bounds)


@each_case
def test_known_groups_get_their_own_level_and_new_ones_none(case):
    data, model, options = as_range(case["data"]), case["model"], option_text(case["options"])
    expected = case["rows"]
    chosen = {name: [column[row] for row in expected["row"]] for name, column in case["data"].items()}
    known = ask("LM_PREDICT", data, model, as_range(chosen), options)
    residuals = ask("LM_RESIDUALS", data, model, options)
    for header in ("Fit", "Std. error"):
        assert known[header] == pytest.approx(expected[header], rel=TOLERANCE)
    for header in ("Fit", "Leverage"):
        assert [residuals[header][row] for row in expected["row"]] == pytest.approx(
            expected[header], TOLERANCE
        )
    strangers = chosen | {name: ["new"] * len(expected["row"]) for name in as_list(case["groupings"])}
    new = ask("LM_PREDICT", data, model, as_range(strangers), options)
    assert new["Fit"] == pytest.approx(expected["Population"], rel=TOLERANCE)
    assert all("typical" in note for note in new["Note"])
