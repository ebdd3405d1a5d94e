"""Random intercepts on small cases, on awkward numbers, and where the data cannot give them."""

import numpy as np
import pytest

import xlinest
from tests.calls import ask, refusal
from tests.fixtures.experiments.answers import sheet
from xlinest import CellError, XlinestError

PLOTS = sheet("splitplot")
MODEL = "y ~ arm * week + (1 | subject)"


def crossed(seed=0, between=(1.0, 1.0)):
    """8 subjects by 6 items, twice. g belongs to the subject, and h to the repeat."""
    rng = np.random.default_rng(seed)
    a, b, h = np.indices((8, 6, 2)).reshape(3, -1)
    y = rng.normal(size=96) + between[0] * rng.normal(size=8)[a] + between[1] * rng.normal(size=6)[b]
    return {"y": y, "a": a, "b": b, "g": np.take(["p", "q"], a % 2), "h": h, "x": rng.normal(size=96)}


def test_a_split_plot_tests_the_arm_against_the_subjects():
    table = ask("LM_ANOVA", PLOTS, MODEL)
    assert table["Denominator df"] == pytest.approx([4, 8, 8], rel=1e-9)
    assert (table["F"][0], table["p"][0]) == pytest.approx((0.135, 0.732), abs=5e-4)


def test_before_and_after_is_the_paired_t_test():
    rng = np.random.default_rng(1)
    before = 3 * rng.normal(size=9)
    change = rng.normal(size=9) + 0.5
    columns = {"y": [*before, *before + change], "after": [0] * 9 + [1] * 9, "id": [*range(9)] * 2}
    table = xlinest.fit(columns, "y ~ after + (1 | id)").coef()
    assert (table["t"][1], table["df"][1]) == pytest.approx((change.mean() / change.std(ddof=1) * 3, 8), 1e-9)


def test_a_variance_at_zero_is_zero_and_noted_and_leaves_least_squares():
    columns = crossed()
    columns["y"] -= np.bincount(columns["a"], columns["y"])[columns["a"]] / 12
    fit, plain = xlinest.fit(columns, "y ~ x + (1 | a)"), xlinest.fit(columns, "y ~ x")
    assert fit.value("SD (a)") == 0
    assert fit.coef()["Std. error"] == pytest.approx(plain.coef()["Std. error"], rel=1e-12)
    assert fit.coef()["df"] == pytest.approx([94, 94])
    assert "Variance at 0" in fit.check()["Check"]


@pytest.mark.parametrize("between", [(1e4, 1e4), (1e4, 2), (2, 1e4)])
def test_groups_that_dwarf_the_residual_keep_their_df(between):
    table = xlinest.fit(crossed(between=between), "y ~ g * h + (1 | a) + (1 | b)").anova()
    assert table["Denominator df"] == pytest.approx([6, 81, 81], rel=1e-5)


@pytest.mark.parametrize(("unit", "offset"), [(1e-150, 0), (1e150, 0), (1, 1e9)])
def test_the_responses_unit_and_origin_change_no_test(unit, offset):
    columns, model = crossed(), "y ~ g * x + (1 | a) + (1 | b)"
    plain = xlinest.fit(columns, model)
    moved = xlinest.fit(columns | {"y": columns["y"] * unit + offset, "x": columns["x"] + 45_000}, model)
    assert moved.anova()["F"] == pytest.approx(plain.anova()["F"], rel=1e-5)
    assert moved.value("SD (b)") == pytest.approx(plain.value("SD (b)") * unit, rel=1e-5, abs=0)


def test_the_order_and_spelling_of_the_groupings_change_nothing():
    columns = crossed() | {"ab": np.arange(96) // 2}
    spellings = (
        "(1 | a/b) + (1 | b)",
        "(1 | b) + (1 | ab) + (1 || factor(a))",
        "(1 | b:a) + (1 | a) + (1 | b)",
    )
    first, *others = (xlinest.fit(columns, f"y ~ g + x + {text}").coef() for text in spellings)
    for table in others:
        assert table["p"] == pytest.approx(first["p"], rel=1e-8)


def test_a_dot_leaves_out_the_groups():
    assert ask("LM_ANOVA", PLOTS, "y ~ . + (1 | subject)")["Term"] == ["arm", "week"]


def test_there_may_be_more_groups_than_a_factor_has_levels():
    rng = np.random.default_rng(2)
    ids = np.arange(60_000) // 2
    fit = xlinest.fit(
        {"y": rng.normal(size=30_000)[ids] + rng.normal(size=60_000), "id": ids}, "y ~ (1 | id)"
    )
    assert (fit.value("Groups (id)"), fit.value("ICC")) == pytest.approx((30_000, 0.5), abs=0.02)


def test_few_meetings_of_many_crossed_groups_give_what_the_full_table_gives(monkeypatch):
    rng = np.random.default_rng(3)
    a, b = rng.integers(400, size=900), rng.integers(150, size=900)
    y = rng.normal(size=400)[a] + rng.normal(size=150)[b] + rng.normal(size=900)
    tables = []
    for cost in (0, 10**9):
        monkeypatch.setattr("xlinest.models.mixed.sums._FLOPS_PER_PAIR", cost)
        tables.append(xlinest.fit({"y": y, "a": a, "b": b, "x": a % 7}, "y ~ x + (1 | a) + (1 | b)").coef())
    assert tables[0].rows[1][1:] == pytest.approx(tables[1].rows[1][1:], rel=1e-8)


def test_an_empty_cell_is_not_estimated():
    rows = [row for row in PLOTS if (row[1], row[3]) != ("drug", "w3")]
    assert ask("LM_ANOVA", rows, MODEL)["df"] == [1, 2, 1]
    assert ask("LM_MEANS", rows, MODEL, "arm, week")["Mean"].count(CellError.NA) == 1
    assert "empty cell" in refusal("LM_ANOVA", rows, MODEL, 3)


def test_a_row_may_name_some_of_its_groups_in_any_combination():
    """The errors are those of Henderson's equations, written out here with a column for every group."""
    columns = crossed(between=(1, 2))
    columns |= {
        "ab": np.arange(96) // 2,
        "y": columns["y"] + np.random.default_rng(4).normal(size=48).repeat(2),
    }
    names = ("a", "ab", "b")
    fit = xlinest.fit(columns, "y ~ x + (1 | a) + (1 | ab) + (1 | b)")
    new = {"x": [1.0] * 4, "a": [0, 5, 99, 2], "ab": [3, 3, 7, 99], "b": [3, 99, 1, 0]}

    def design(rows):
        groups = [
            np.equal.outer(rows[name], np.unique(columns[name])) * fit.value(f"SD ({name})") for name in names
        ]
        return np.column_stack([np.ones(len(rows["x"])), rows["x"], *groups])

    old, rows, variance = design(columns), design(new), fit.value("Residual SE") ** 2
    inverse = np.linalg.inv(old.T @ old / variance + np.diag(np.arange(old.shape[1]) >= 2))
    table = fit.predict(new)
    assert table["Fit"] == pytest.approx(rows @ inverse @ old.T @ columns["y"] / variance, rel=1e-9)
    assert table["Std. error"] == pytest.approx(np.sqrt(np.diag(rows @ inverse @ rows.T)), rel=1e-9)


def test_prediction_intervals_cover_known_and_new_groups():
    rng, hits = np.random.default_rng(5), np.zeros(2)
    ids = np.arange(60) // 4
    for _ in range(200):
        levels = 1.5 * rng.normal(size=30)
        fit = xlinest.fit({"y": levels[ids] + rng.normal(size=60), "id": ids}, "y ~ (1 | id)")
        table, values = fit.predict({"id": range(30)}), levels + rng.normal(size=30)
        hits += (
            ((table["Prediction lower"] < values) & (values < table["Prediction upper"]))
            .reshape(2, -1)
            .mean(1)
        )
    assert hits / 200 == pytest.approx([0.95, 0.95], abs=0.02)


@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        ("y ~ subject + (1 | subject)", "", "not as both"),
        ("y ~ subject + (1 | arm)", "", "not as both"),
        ("y ~ arm + (1 | subject:week)", "", "has one row"),
        ("y ~ week + (1 | subject) + (1 | arm:subject)", "", "cannot tell apart"),
        (MODEL, "where=subject = 's1'", "only the level"),
        (MODEL, "se=HC3", "se= cannot go"),
        (MODEL, "cluster=subject", "cluster= cannot go"),
        (MODEL, "family=gamma", "family"),
        ("y ~ arm + (week | subject)", "", "random slope"),
        ("y ~ arm * week + Error(subject/week)", "", "write (1 | subject)"),
        ("y ~ (1 | arm/subject) + (1 | week/arm) + (1 | subject)", "", "limit is 4"),
    ],
)
def test_what_cannot_be_fitted_fails_with_the_reason(model, options, reason):
    assert reason in refusal("LM_COEF", PLOTS, model, options)


def test_groups_that_repeat_one_value_fail():
    columns = crossed()
    with pytest.raises(XlinestError, match="no scatter"):
        xlinest.fit(columns | {"y": columns["a"] ** 2.0}, "y ~ x + (1 | a)")
    with pytest.raises(XlinestError, match="no scatter"):
        xlinest.fit(columns | {"y": columns["a"] ** 2.0 + np.sqrt(columns["b"])}, "y ~ (1 | a) + (1 | b)")


def test_too_many_crossed_groups_are_refused_at_once():
    rows = np.arange(9_000)
    with pytest.raises(XlinestError, match="limit is 2,000"):
        xlinest.fit({"y": np.sin(rows), "a": rows // 3, "b": rows % 2_999}, "y ~ (1 | a) + (1 | b)")


def test_more_errors_than_the_limit_are_refused_and_the_checks_say_so(monkeypatch):
    monkeypatch.setattr("xlinest.cells.limits.MIXED_ERRORS", 10 * 7**2)
    assert "limit is 10 rows" in refusal("LM_RESIDUALS", PLOTS, MODEL)
    assert "limit is 10 pairs" in refusal("LM_PAIRS", PLOTS, MODEL, "arm, week")
    assert ask("LM_CHECK", PLOTS, MODEL)["Result"][-3:] == ["Not tested"] * 3


def test_the_higher_of_two_maxima_is_found():
    """lme4 gives these figures from its usual start, and a lesser maximum with SD (b) = 0 from others."""
    y = [6, 0, 9, 17, 16, 15, 7, 3, 10, 4, 15, 12]
    columns = {"a": [*map(int, "441423210433")], "b": [*map(int, "103341114222")], "y": y}
    fit = xlinest.fit(columns, "y ~ (1 | a) + (1 | b)")
    figures = [fit.value(name) for name in ("SD (a)", "SD (b)", "AIC")]
    assert figures == pytest.approx([5.0214175, 5.9815844, 78.8129781], rel=1e-6)
