"""The ways of comparing groups against R. tests/fixtures/experiments/comparisons.R asked R."""

import itertools

import pytest

from tests.calls import ask
from tests.fixtures.comparing import as_list
from tests.fixtures.experiments.answers import assert_agrees, load
from tests.fixtures.grid import as_range, option_text

CASES = load("comparisons")
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["model"])


def bounds(case, answer):
    """R integrates over the exact correlations. With a covariate, Hsu's approximation only comes near."""
    method = answer["arguments"][-1]
    if method == "dunnett":
        is_approximate = "x" in case["model"] or case["model"].endswith("g + h")
        return (1e-3, 1e-3) if is_approximate else (1e-5, 1e-5)
    return (1e-6, 1e-6) if method in ("tukey", "games-howell") or case["options"] else (1e-8, 1e-10)


@each_case
def test_every_table_agrees_with_r(case):
    for answer in case["answers"]:
        assert_agrees(case, answer, *bounds(case, answer))


@each_case
def test_groups_share_a_letter_exactly_where_tukeys_test_finds_no_difference(case):
    options = option_text(case["options"], {"add": "Letters"})
    letters = ask("LM_MEANS", as_range(case["data"]), case["model"], "g", options)["Letters"]
    shared = [bool(set(first) & set(second)) for first, second in itertools.combinations(letters, 2)]
    assert shared == as_list(case["alike"])
