"""What a report chooses to show."""

import pytest

from tests.reports.samples import lesson, plans, printed, section, untidy
from xlinest import Block, call
from xlinest.reports.contents import effect_charts
from xlinest.reports.report import report_sheet
from xlinest.reports.study import Study


def report(data, model, options="", **choices):
    return report_sheet(Study(data, model, options), "Report", **choices)


def titles(sheet):
    return [placed.chart.title for placed in sheet.charts]


def test_the_first_chart_shows_what_the_answer_starts_with():
    sheet = report(lesson("salaries"), "salary ~ sex + rank + discipline + yrs.service")
    assert "Male" in printed(sheet)[1][0].splitlines()[0]
    assert titles(sheet)[0].startswith("salary by sex") and sheet.charts[0].row == 3
    assert titles(report(plans(), "price ~ speed", along="speed", by="limit"))[0].startswith(
        "price against speed"
    )


def test_pairs_follow_the_options_and_a_logarithm_is_undone():
    rows = printed(report(plans(), "ln(price) ~ speed + limit", "level=0.9"))
    expected = call(
        "LM_PAIRS", plans(), "ln(price) ~ speed + limit", "limit", None, "level=0.9; scale=original"
    )
    assert section(rows, "Every two levels of limit compared") == list(map(pytest.approx, expected))


def test_factors_that_interact_are_compared_within_each_other():
    rows = printed(report(lesson("salaries"), "salary ~ sex * rank"))
    assert len(section(rows, "Every two levels of sex compared, for each rank")) == 1 + 3


def test_one_slope_gets_no_table_and_an_intercept_no_uncentered_r_squared():
    cells = [str(cell) for row in printed(report(untidy(), "sales ~ day + month(day)")) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("Slope", "Uncentered"))]
    assert any("Uncentered R-squared" in row for row in printed(report(plans(), "price ~ speed + 0")))


def test_a_logistic_report_has_its_curve_its_odds_ratios_and_its_roc():
    sheet = report(lesson("mtcars"), "am ~ wt", "family=logistic")
    assert section(printed(sheet), "Coefficients and odds ratios")[0][-3:] == [
        "Ratio",
        "Ratio lower",
        "Ratio upper",
    ]
    assert [title.split()[0] for title in titles(sheet)] == ["Chance", "ROC", "Observed"]


@pytest.mark.parametrize(
    "model",
    [
        "mpg ~ 1",
        "mpg ~ am + vs",
        "mpg ~ poly(wt, 2) + I(hp > 100)",
        "mpg ~ factor(cyl) / factor(gear)",
        "mpg ~ wt * hp + factor(cyl) * am + factor(gear) + qsec + vs",
    ],
)
def test_every_shape_of_model_gets_a_report_of_few_formulas(model):
    sheet = report(lesson("mtcars"), model)
    assert sheet.charts and printed(sheet)[1][0]
    assert len(sheet.arrays + sheet.mirrors) + sum(bool(one.formula) for one in sheet.entries.values()) <= 150


def test_visits_run_along_the_chart_of_a_trial():
    rows = [[arm, visit, float(y * y % 7)] for y in range(3) for arm in "abc" for visit in ("Pre", "Post")]
    study = Study(Block([["arm", "visit", "y"], *rows], sheet="Data"), "y ~ arm * visit")
    assert effect_charts(study)[0] == "means: visit, arm"
