"""Each sentence's figure is checked against the predictions that it claims to compare."""

import datetime
import re

import numpy as np
import pytest

import xlinest
from tests.fixtures.grid import CASES, DATA, option_text
from tests.reports.samples import lesson, plans
from xlinest.functions import evaluate
from xlinest.tables.explain.words import rounded

ROWS = DATA["unbalanced"]
PENGUINS, PLANS = lesson("penguins"), plans()


def explained(data, model, options=None):
    table = evaluate("LM_EXPLAIN", data, model, options)
    return {term: (meaning, evidence) for term, meaning, evidence in table.rows}


def predicted(model, **values):
    return xlinest.call("LM_PREDICT", ROWS, model, [list(values), list(values.values())])[1][0]


def claimed(sentence):
    """It equals any figure that rounds to the sentence's."""
    size, side = re.search(r" is ([\d.]+)%? (higher|lower)", sentence).groups()
    half_a_digit = 0.5 * 10.0 ** -len(size.partition(".")[2])
    return pytest.approx(float(size) * (1 if side == "higher" else -1), abs=half_a_digit)


def test_the_plans_in_logs():
    said = explained(PLANS, "log(price) ~ log(speed) + limit")
    assert said["ln(speed)"][0] == (
        "Predicted price is 0.076% higher for each 1% more speed, an elasticity of 0.0767, at the same limit."
    )
    assert said["limit[Limitsiz]"][0] == (
        "Predicted price is 99% higher for limit Limitsiz than for 100GB, at the same speed."
    )
    assert said["(Intercept)"][0].endswith("(a geometric mean).")
    assert "about 3.25% higher or 3.15% lower than its predicted price" in said["Fit"][0]


def test_a_comparison_outside_the_data_is_made_at_the_mean():
    said = explained(PENGUINS, "body_mass_g ~ flipper_length_mm * species")
    centered = xlinest.Fit(PENGUINS, "body_mass_g ~ center(flipper_length_mm) * species")
    assert said["species[Gentoo]"][0].startswith("Where flipper_length_mm is a typical 200.9,")
    assert claimed(said["species[Gentoo]"][0]) == round(centered.value("Estimate", "species[Gentoo]"), -1)
    assert "LM_COEF's figures differ" in said["Caution"][1]


def test_the_fit_is_judged_at_the_chosen_level():
    assert "more than chance" in explained(PLANS, "price ~ speed", "level=0.5")["Fit"][1]


def test_a_steep_fall_is_never_all_of_it():
    table = xlinest.fit({"g": list("aabb"), "y": [1e6, 2e6, 1, 2]}, "ln(y) ~ g").explain()
    assert "is over 99.9% lower" in table["Meaning"][1]


def test_a_main_effect_in_an_interaction_says_where_it_holds():
    said = explained(PLANS, "price ~ speed * limit")
    assert said["speed"][0].startswith("Where limit is 100GB, predicted price is 0.27 higher")
    assert said["speed:limit[Limitsiz]"][0] == (
        "For limit Limitsiz, predicted price is 0.91 higher for each extra unit of speed, "
        "against 0.27 higher for limit 100GB."
    )


def test_without_a_baseline_each_level_has_its_own_line():
    said = explained(PLANS, "price ~ speed:limit + limit + 0")
    assert (
        said["limit[200GB]"][0] == "Where limit is 200GB and speed is a typical 39, predicted price is 163.4."
    )
    assert said["speed:limit[200GB]"][0].startswith("Where limit is 200GB, predicted price is 0.21 higher")


def test_a_large_p_is_not_read_as_no_difference():
    said = explained(PLANS, "price ~ speed")
    assert (
        "direction open" in said["speed"][1] and "does not show a difference to be zero" in said["Caution"][1]
    )
    assert "does not show" in explained(PLANS, "price ~ speed")["Fit"][1]


@pytest.mark.parametrize("response", ["ln(y)", "log10(y)", "log2(y)"])
@pytest.mark.parametrize("x", ["ln(x)", "log10(x)", "log2(x)"])
def test_percentages_do_not_depend_on_the_base(response, x):
    said, model = explained(ROWS, f"{response} ~ {x} + h"), "log2(y) ~ ln(x) + h"
    start = predicted(model, x=3.0, h="u")
    assert claimed(said[x][0]) == 100 * (2 ** (predicted(model, x=3.03, h="u") - start) - 1)
    assert claimed(said["h[v]"][0]) == 100 * (2 ** (predicted(model, x=3.0, h="v") - start) - 1)


def test_a_log_on_one_side_only():
    model = "y ~ log10(x)"
    assert claimed(explained(ROWS, model)["log10(x)"][0]) == predicted(model, x=1.01) - predicted(
        model, x=1.0
    )
    model = "log2(y) ~ x"
    assert claimed(explained(ROWS, model)["x"][0]) == 100 * (
        2 ** (predicted(model, x=1.0) - predicted(model, x=0.0)) - 1
    )


def test_deviations_are_from_the_average_over_levels():
    model = "y ~ h * k"
    said = explained(ROWS, model, "coding=deviation")["h[v]"][0]
    u, v = (sum(predicted(model, h=h, k=k) for k in "pqr") / 3 for h in "uv")
    assert claimed(said) == v - (u + v) / 2
    assert said.endswith("than for the average over the levels, averaged over the levels of k.")


def test_a_three_way_interaction_is_a_difference_of_differences():
    model = "y ~ x * h * yes"

    def slope(h, yes):
        return predicted(model, x=1.0, h=h, yes=yes) - predicted(model, x=0.0, h=h, yes=yes)

    said = explained(ROWS, model)
    assert claimed(said["x:h[v]:yes"][0]) == slope("v", 1.0) - slope("v", 0.0) - slope("u", 1.0) + slope(
        "u", 0.0
    )
    assert said["x:h[v]"][0].startswith("Where yes is 0,")


def test_a_slope_beside_its_square_holds_at_one_point():
    model = "y ~ x + x^2"
    said = explained(ROWS, model)
    assert said["x"][0].startswith(
        "Where x is a typical 4.806, the curve of predicted y along x has a slope of 0.82 "
    )
    low, middle, high = (predicted(model, x=x) for x in (1.0, 2.0, 3.0))
    assert claimed(said["x^2"][0]) == high - 2 * middle + low


@pytest.mark.parametrize(
    ("model", "term"),
    [
        ("y ~ x + ln(x)", "x"),
        ("y ~ poly(x, 2)", "poly(x, 2)[1]"),
        ("y ~ x + z + total", "z"),
        ("y ~ g:h", "g[A]:h[u]"),
    ],
)
def test_what_stands_for_no_comparison_is_not_given_one(model, term):
    assert explained(ROWS, model)[term][0].startswith("It cannot be read alone")


def test_a_perfect_fit_claims_no_certainty():
    table = xlinest.fit({"x": [1, 2], "y": [3, 5]}, "y ~ x").explain()
    assert table["Evidence"][:2] == ["These rows cannot show how uncertain it is."] * 2


def test_every_coefficient_on_the_grid_gets_a_careful_sentence():
    for case in CASES:
        arguments = DATA[case["data"]], case["model"], option_text(case["options"])
        said = explained(*arguments)
        assert list(said) == [row[0] for row in xlinest.call("LM_COEF", *arguments)[1:]] + ["Fit", "Caution"]
        text = " ".join(" ".join(sentences) for sentences in said.values())
        assert not re.search(r"effect|cause|leads to|no difference|\bnan\b|\binf\b", text), text


@pytest.mark.parametrize(
    ("model", "term"), [("y ~ center(x)^2 + x", "(Intercept)"), ("y ~ day + year(day)", "year(day)")]
)
def test_no_sentence_rests_on_conditions_that_exclude_each_other(model, term):
    assert explained(ROWS, model)[term][0].startswith("It cannot be read alone")


def test_a_season_is_read_apart_from_the_trend():
    meaning, _ = explained(ROWS, "y ~ day + quarter(day)")["quarter(day)[Q2]"]
    assert meaning.endswith("than for Q1, apart from the trend in day.")


def test_a_daily_trend_is_also_given_for_a_year():
    rows = [["y", "day"], *([k + k % 2 / 9, datetime.date(2020, 1, 1 + k)] for k in range(21))]
    assert "grows by 1 a day (365 a year)" in explained(rows, "y ~ day")["day"][0]


def stores():
    """Elasticities of exactly -1.35 and -2.02, with errors that are orthogonal to the prices."""
    price, error = np.tile([2.0, 2, 5, 5], 2), np.tile([0.01, -0.01], 4)
    elasticity = np.repeat([-1.35, -2.02], 4)
    return {"store": [101] * 4 + [103] * 4, "price": price, "units": 900 * price**elasticity * np.exp(error)}


def test_each_stores_elasticity_is_given_as_such():
    table = xlinest.fit(stores(), "ln(units) ~ ln(price) * factor(store)").explain()
    assert table["Meaning"][3] == "Store 103's elasticity is -2.02, against -1.35 for store 101."
    assert not re.search(r"is [01][, ]", " ".join(table["Meaning"]))


def test_a_trend_in_dates_is_a_growth_per_year():
    days = np.arange(0, 1500, 30)
    dates = np.datetime64("2020-01-01") + days.astype("timedelta64[D]")
    columns = {"day": dates, "y": 1.08 ** (days / 365.25) + days % 4 / 1e4}
    assert xlinest.fit(columns, "ln(y) ~ day").explain()["Meaning"][1] == "Predicted y grows by 8% a year."


def test_a_chance_is_put_in_odds_and_in_percentage_points():
    columns = {"plan": ["a"] * 10 + ["b"] * 10, "churn": ["Yes"] * 2 + ["No"] * 8 + ["Yes", "No"] * 5}
    full, brief = (
        xlinest.fit(columns, "churn ~ plan", family="logistic", detail=detail).explain()["Meaning"]
        for detail in ("full", "brief")
    )
    assert full[0] == 'Where plan is a, the chance of "churn" is 20%.'
    assert "4 times as high for plan b as for a" in full[1] and "30 percentage points higher" in full[1]
    assert "30 percentage points higher for plan b than for a (95% confidence interval" in brief[0]


def test_the_answer_leads_with_the_factor_that_is_written_first():
    fit = xlinest.Fit(ROWS, "y ~ h + x + z + k")
    table = xlinest.functions.evaluate("LM_EXPLAIN", ROWS, fit.text, "detail=brief")
    assert len(table.rows) == 3 and table["Term"][0] == "h"
    assert claimed(table["Meaning"][0]) == fit.value("Estimate", "h[v]")
    assert [text.count("at the same") for text in table["Meaning"]] == [1, 0, 0]


def test_the_extremes_of_many_levels_get_tukeys_interval():
    _, difference, *_, lower, upper = xlinest.Fit(PLANS, "price ~ limit + speed").pairs("limit").rows[2]
    said = explained(PLANS, "price ~ limit + speed", "detail=brief")["limit"][0]
    assert claimed(said) == difference and f"{lower:.3g} to {upper:.3g} higher" in said


def test_every_model_on_the_grid_gets_a_short_answer():
    for case in CASES:
        said = explained(DATA[case["data"]], case["model"], [option_text(case["options"]), "detail=brief"])
        assert 1 <= len(said) <= 3
        assert not re.search(r"\bnan\b|\binf\b", str(said)), (case["model"], said)


@pytest.mark.parametrize("options", ["", "control=r"])
def test_the_answer_gives_the_intervals_of_lm_pairs(options):
    said = explained(ROWS, "y ~ k + x", [options, "detail=brief"])["k"][0]
    assert said.startswith(f"Against k {'r' if options else 'p'},")
    for *_, lower, upper in xlinest.call("LM_PAIRS", ROWS, "y ~ k + x", "k", None, options)[1:3]:
        assert f"{-lower:.2g} lower to {upper:.2g} higher" in said


def test_a_jump_is_read_apart_from_the_trend():
    rows = [["t", "y"], *([t, 2 * t + 30 * (t >= 6) + (-1) ** t / 1000] for t in range(12))]
    said = explained(rows, "y ~ t + I(t >= 6)")
    assert claimed(said["t"][0]) == 2
    assert claimed(said["I(t >= 6)"][0]) == 30
    assert said["I(t >= 6)"][0].endswith("apart from the trend in t.")
    assert "cannot be read alone" in explained(rows, "y ~ t * I(t >= 6)")["I(t >= 6)"][0]


@pytest.mark.parametrize("options", [None, "detail=brief"])
def test_absorbed_factors_are_among_what_is_held_fixed(options):
    assert explained(ROWS, "y ~ x + absorb(k)", options)["x"][0].endswith("at the same k.")


def test_a_header_that_asks_a_question_is_quoted():
    columns = {
        "Smoker?": ["No"] * 10 + ["Yes"] * 10,
        "Churned?": ["Yes"] * 2 + ["No"] * 8 + ["Yes", "No"] * 5,
    }
    table = xlinest.fit(columns, "[Churned?] ~ [Smoker?]", family="logistic", detail="brief").explain()
    assert table["Meaning"] == [
        'On average, the chance of Yes to "Churned?" is 30 percentage points higher for Yes to "Smoker?" '
        "than for No (95% confidence interval 9.7 lower to 70 higher)."
    ]


@pytest.mark.parametrize(
    ("size", "margin", "written"),
    [
        (5469.0, 7900.0, "5,500"),
        (34277.0, 8300.0, "34,300"),
        (0.07104, 2.2, "0.071"),
        (1.2345, 0.002, "1.234"),
    ],
)
def test_a_size_has_the_digits_that_its_margin_supports(size, margin, written):
    assert rounded(size, margin) == written
