"""The ways of comparing groups, on a small experiment whose figures come from R."""

import itertools

import numpy as np
import pytest
from scipy import stats

import xlinest
from tests.calls import ask, refusal
from tests.fixtures.experiments.answers import sheet
from xlinest import CellError
from xlinest.inference.comparisons.letters import letters

GROUPS = sheet("groups")


def row_of(table, *labels):
    (row,) = (row for row in zip(*table.values(), strict=True) if row[: len(labels)] == labels)
    return dict(zip(table, row, strict=True))


def pairs(model, method=None, options=""):
    return ask("LM_PAIRS", GROUPS, model, "dose", method, options)


def test_the_figures_of_a_small_experiment():
    welch = ask("LM_ANOVA", GROUPS, "y ~ dose", "Welch")
    assert (*welch["F"], *welch["Denominator df"]) == pytest.approx((69.769, 9.3291), abs=5e-4)
    omega = ask("LM_ANOVA", GROUPS, "y ~ dose", 2, "add=omega squared")["Omega-squared"]
    assert omega == [pytest.approx(0.8433148), ""]
    against = pairs("y ~ dose", "dunnett", "add=Cohen’s d")
    assert row_of(against, "low - ctrl")["p"] == pytest.approx(0.0025, abs=5e-5)
    assert row_of(against, "high - ctrl")["Cohen's d"] == pytest.approx(5.44, abs=5e-3)
    within = pairs("y ~ dose * sex", options="within=sex")
    assert row_of(within, "f", "low - ctrl")["p"] == pytest.approx(0.0628, abs=5e-5)
    slopes = row_of(pairs("y ~ dose * x", options="slope=x"), "low - high")
    assert (slopes["Difference"], slopes["p"]) == pytest.approx((0.998, 0.2944), abs=5e-4)


def test_a_control_alone_asks_for_dunnetts_method_in_any_spelling():
    expected = pairs("y ~ dose", "dunnett", "control=low")
    assert expected["Comparison"] == ["ctrl - low", "high - low"]
    assert pairs("y ~ dose", options="control='LOW'") == expected
    cells = ask("LM_PAIRS", GROUPS, "y ~ dose * sex", "dose, sex", None, "control=low,m")["Comparison"]
    assert len(cells) == 5 and all(name.endswith("- low, m") for name in cells)


def test_two_groups_coded_as_numbers_give_welchs_t_test():
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=7), 3 * rng.normal(size=12)
    fit = xlinest.fit({"y": [*first, *second], "treated": [0] * 7 + [1] * 12}, "y ~ treated")
    expected = stats.ttest_ind(second, first, equal_var=False).pvalue
    assert [*fit.anova("welch")["p"], *fit.pairs("treated", "games-howell")["p"]] == pytest.approx(
        [expected] * 2
    )


def test_a_percent_needs_a_positive_base_and_its_interval_one_that_is_clear_of_zero():
    columns = {"y": [-1, 0, 2, 5, 6, 7, -5, -6, -7], "g": list("aaabbbccc")}
    near_zero = xlinest.fit(columns, "y ~ g", add="Percent", control="a").pairs("g")
    assert (near_zero["Percent"][0], near_zero["Percent lower"][0]) == (pytest.approx(1700), CellError.NA)
    assert (
        xlinest.fit(columns, "y ~ g", add="Percent", control="c").pairs("g")["Percent"] == [CellError.NA] * 2
    )


def test_an_empty_cell_leaves_its_pairs_and_its_letter_out():
    rows = [row for row in GROUPS if row[1:3] != ["low", "f"]]
    table = ask("LM_PAIRS", rows, "y ~ dose * sex", "dose", "dunnett", "within=sex; add=Percent, Cohen's d")
    assert set(list(row_of(table, "f", "low - ctrl").values())[2:]) == {CellError.NA}
    alone = row_of(ask("LM_PAIRS", rows, "y ~ dose * sex", "dose", "none", "within=sex"), "f", "high - ctrl")
    assert row_of(table, "f", "high - ctrl")["p"] == alone["p"]
    means = ask("LM_MEANS", rows, "y ~ dose * sex", "dose, sex", "add=Letters; within=sex")
    assert means["Letters"][:3] == ["b", "a", CellError.NA]


def test_cohens_d_counts_the_variance_between_subjects():
    plots, model = sheet("splitplot"), "y ~ arm * week + (1 | subject)"
    table = ask("LM_PAIRS", plots, model, "arm", None, "add=Cohen's d")
    figures = dict(zip(*ask("LM_STATS", plots, model).values(), strict=True))
    total = np.hypot(figures["SD (subject)"], figures["Residual SE"])
    assert table["Cohen's d"] == pytest.approx([table["Difference"][0] / total])


@pytest.mark.parametrize("seed", range(20))
def test_letters_show_any_pattern_of_differences_and_none_is_spare(seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((9, 9)) < rng.random(), 1)
    means = rng.normal(size=9)
    found = letters(means, upper | upper.T)

    def shared(texts):
        return [
            bool(set(texts[a]) & set(texts[b]))
            for a, b in itertools.combinations_with_replacement(range(9), 2)
        ]

    assert shared(found) == (upper | np.eye(9, dtype=bool))[np.triu_indices(9)].tolist()
    assert "a" in found[means.argmax()]
    for letter in set("".join(found)):
        assert shared([text.replace(letter, "") for text in found]) != shared(found)


@pytest.mark.parametrize(
    ("model", "method", "options", "reason"),
    [
        ("y ~ dose", None, "control=ctl", 'did you mean "ctrl"'),
        ("y ~ dose", "tukey", "control=ctrl", 'use "dunnett"'),
        ("y ~ dose", None, "within=dose", "nothing to compare"),
        ("y ~ dose", None, "within=sex", "not a factor of the model"),
        ("y ~ dose + x", None, "slope=x", "add the term dose:x"),
        ("y ~ dose * x", None, "slope=x; add=Cohen's d", "not its slopes"),
        ("sqrt(y) ~ dose * x", None, "slope=x; scale=original", "scale=model"),
        ("y ~ dose + sex", "games-howell", "", "a model of one factor"),
        ("y ~ dose", "games-howell", "weights=x", "remove the options"),
        ("y ~ dose", "games-howell", "where=y < 14", 'there is one in "low"'),
        ("y ~ dose", None, "weights=x; add=Cohen's d", "weights give each row"),
        ("y ~ dose", None, "family=gamma; add=Cohen's d", "use add=Percent"),
        ("y ~ dose", None, "add=stars", "Percent"),
    ],
)
def test_a_comparison_without_a_meaning_fails_with_the_reason(model, method, options, reason):
    assert reason in refusal("LM_PAIRS", GROUPS, model, "dose", method, options)
