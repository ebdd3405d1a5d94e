"""The answer for arms that are followed over visits. scipy's tests of the changes give its figures."""

import numpy as np
import pytest
from scipy import stats

import xlinest
from xlinest.data.time.occasions import first_and_last
from xlinest.examples.calls import bundled
from xlinest.functions import evaluate

RANDOM = np.random.default_rng(4)
ARMS = np.repeat(["Placebo", "Low", "High"], 12)
BEFORE = RANDOM.normal(140, 9, 36)
CHANGE = np.repeat([2.0, -6, -14], 12) + RANDOM.normal(0, 3, 36)
PLACEBO, LOW, HIGH = CHANGE.reshape(3, 12)


def answer(model, visits=("Before", "After"), **options):
    columns = {"id": np.tile(np.arange(36), 2), "arm": np.tile(ARMS, 2), "visit": np.repeat(visits, 36)}
    columns["y"] = np.concatenate([BEFORE, BEFORE + CHANGE])
    return xlinest.fit(columns, model, detail="brief", control="Placebo", **options).explain()["Meaning"]


@pytest.mark.parametrize("terms", ["arm * visit", "visit * arm"])
def test_two_arms_are_compared_as_by_a_t_test_of_their_changes(terms):
    upper, lower = stats.ttest_ind(PLACEBO, HIGH).confidence_interval()[::-1]
    assert answer(f"y ~ {terms} + (1 | id)", where="arm <> Low") == [
        f"From Before to After, predicted y grows by {PLACEBO.mean():.2g} for arm Placebo and falls by "
        f"{-HIGH.mean():.3g} for High. Net of the change for Placebo, High ends "
        f"{PLACEBO.mean() - HIGH.mean():.3g} lower "
        f"(95% confidence interval {lower:.3g} to {upper:.3g} lower)."
    ]


@pytest.mark.parametrize(
    ("visits", "opening"), [((0, 12), "visit 0 to 12"), (("Week 4", "Week 12"), "Week 4")]
)
def test_more_arms_get_dunnetts_intervals(visits, opening):
    lower, upper = stats.dunnett(HIGH, LOW, control=PLACEBO, rng=1).confidence_interval()
    (said,) = answer("y ~ arm * visit + (1 | id)", visits)
    assert said.startswith(f"From {opening}") and f"{-upper[0]:.3g} to {-lower[0]:.3g} lower" in said


def test_a_logarithm_compares_the_ratios_of_end_to_start():
    placebo, _, high = np.log1p(CHANGE / BEFORE).reshape(3, 12).mean(axis=1)
    (said,) = answer("ln(y) ~ arm * visit + (1 | id)")
    assert f"High ends {-100 * np.expm1(high - placebo):.3g}% lower" in said


def test_ages_are_occasions_only_where_the_same_subjects_return():
    def opening(model):
        return evaluate("LM_EXPLAIN", bundled("jaws"), model, "detail=brief")["Meaning"][0]

    assert opening("distance ~ sex * age + (1 | child)").startswith("From age 8 to 14,")
    assert opening("distance ~ sex * age").startswith("Predicted distance is 2.32 higher for sex Male")


@pytest.mark.parametrize(
    ("header", "levels", "expected"),
    [
        ("visit", ["Baseline", "Week 12", "Week 4"], (0, 1)),
        ("stage", ["Post-test", "Pre-test"], (1, 0)),
        ("stage", ["Follow-up", "Week 1", "Week 2"], (1, 0)),
        ("when", ["1 month", "12 months", "3 months"], (0, 1)),
        ("dose", ["1", "2", "4"], None),
        ("visit", ["Day 7", "Month 1"], None),
        ("stage", ["Follow-up", "Post", "Pre"], None),
    ],
)
def test_the_first_and_last_occasion_are_known_only_by_clear_names(header, levels, expected):
    assert first_and_last(header, levels) == expected


def test_arms_that_are_numbers_keep_their_header():
    columns = {"treated": [0, 0, 1, 1] * 2, "when": ["Pre"] * 4 + ["Post"] * 4, "y": [1, 3, 2, 4, 2, 4, 7, 9]}
    (said,) = xlinest.fit(columns, "y ~ treated * when", detail="brief").explain()["Meaning"]
    assert "Net of the change for treated 0, treated 1 ends 4 higher" in said
