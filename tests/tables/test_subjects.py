"""What LM_CHECK says of subjects, and the other tables of a model with random intercepts."""

import itertools

import numpy as np
import pytest

import xlinest
from tests.calls import ask
from tests.fixtures.experiments.answers import sheet
from xlinest import CellError

PLOTS = sheet("splitplot")
MODEL = "y ~ arm + week + arm:week + (1 | subject)"


def findings(rows, model, **options):
    header, *body = rows
    columns = dict(zip(header, zip(*body, strict=True), strict=True))
    rows = xlinest.fit(columns, model, **options).check().rows
    return [(*row[1:], below[2]) for row, below in itertools.pairwise(rows) if row[0] == "Subjects"]


def renamed(header, label):
    return [
        ["y", "arm", header, "week"],
        *([y, arm, label(subject), week] for y, arm, subject, week in PLOTS[1:]),
    ]


@pytest.mark.parametrize(
    "model", ["y ~ arm * week + subject", "y ~ arm / subject + week + arm:week", "y ~ arm * week"]
)
def test_a_subject_that_is_fixed_or_left_out_gets_the_model_to_use(model):
    ((result, _, advised),) = findings(PLOTS, model)
    assert (result, advised) == ("Warning", MODEL)


def test_subjects_that_are_numbered_afresh_in_each_arm_are_named_with_it():
    rows = renamed("rat", lambda subject: int(subject[1]) % 3)
    ((_, _, advised),) = findings(rows, "y ~ arm / factor(rat) + week")
    assert advised == "y ~ arm + week + (1 | arm:rat)"


@pytest.mark.parametrize(("header", "label"), [("Proband", str), ("Patient ID", lambda text: float(text[1]))])
def test_a_subject_is_known_by_its_layout_or_by_its_header(header, label):
    ((_, detail, advised),) = findings(renamed(header, label), "y ~ arm * week")
    assert header in detail and header in advised


@pytest.mark.parametrize(
    ("model", "options"),
    [(MODEL, {}), ("y ~ subject + week", {}), ("y ~ arm * week", {"cluster": "subject"})],
)
def test_a_model_that_allows_for_the_subjects_gets_no_finding(model, options):
    assert findings(PLOTS, model, **options) == []


def test_a_treatment_may_be_coded_as_0_and_1():
    rows = [PLOTS[0], *([y, arm == "drug", subject, week] for y, arm, subject, week in PLOTS[1:])]
    ((_, _, advised),) = findings(rows, "y ~ arm + week + subject")
    assert advised == "y ~ arm + week + (1 | subject)"


def test_a_family_is_advised_to_cluster():
    ((_, detail, advised),) = findings(PLOTS, "y ~ arm + week", family="gamma")
    assert detail.endswith("cluster=subject.") and advised == "y ~ arm + week"


def test_an_ordinary_category_is_rarely_taken_for_a_subject():
    rng, found = np.random.default_rng(0), 0
    for _ in range(150):
        size = int(rng.integers(12, 60))
        towns = rng.choice(list("abcdefghijkl")[: rng.integers(3, 13)], size)
        rows = zip(rng.normal(size=size), np.resize(["p", "q", "r"], size), towns, strict=True)
        found += len(findings([["y", "g", "town"], *rows], "y ~ g"))
    assert found <= 3


def test_least_squares_is_compared_with_random_intercepts_by_likelihood():
    """R's anova(lmer(...), lm(...)) gives these figures."""
    table = xlinest.fit(dict(zip(PLOTS[0], zip(*PLOTS[1:], strict=True), strict=True)), "y ~ week").compare(
        "y ~ week + (1 | subject)", "y ~ arm + (1 | subject)"
    )
    assert table["Parameters"] == [4, 5, 4]
    assert table["AIC"][:2] == pytest.approx([99.0135, 69.8828], abs=1e-4)
    assert table["Chi-squared"][1:] == [pytest.approx(31.1306, abs=1e-4), CellError.NA]
    assert "tests a variance" in table["Note"][1] and "Not nested" in table["Note"][2]


def test_a_search_keeps_the_random_intercepts():
    table = ask("LM_STEP", PLOTS, MODEL)
    assert table["Model"][-1] == "y ~ week + (1 | subject)"
    assert table["AIC"][-1] == pytest.approx(69.8828, abs=1e-4)


def test_a_long_search_among_many_crossed_groups_is_refused(monkeypatch):
    monkeypatch.setattr("xlinest.cells.limits.SEARCHED_CELLS", 3_000_000)
    rng = np.random.default_rng(0)
    groups = rng.integers(150, size=(2, 900))
    columns = rng.normal(size=(4, 900))
    columns[0] += rng.normal(size=150)[groups].sum(axis=0)
    rows = [["y", "a", "b", "c", "subject", "item"], *np.vstack([columns, groups]).T.tolist()]
    assert xlinest.call("LM_STEP", rows, "y ~ a + b + c + (1 | subject)")[0][0] == "Step"
    refusal = xlinest.call("LM_STEP", rows, "y ~ a + b + c + (1 | subject) + (1 | item)")[0][1]
    assert "The limit is 2 terms" in refusal
