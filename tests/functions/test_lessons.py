"""Five classic lessons, from start to finish. The figures are R's, to the digits that the lessons print."""

from decimal import Decimal

import pytest

import xlinest
from tests.calls import ask
from xlinest.data.files import read_block
from xlinest.examples.calls import bundled

ALL_PLANS, CARS, PENGUINS, LATHE = (
    bundled(name).rows for name in ("internet", "mtcars", "penguins", "metal")
)
PLANS = [ALL_PLANS[0], *(row for row in ALL_PLANS[1:] if row[1] >= 8)]
GENTOO = "factor(species, base='Gentoo')"


@pytest.fixture
def salary(reference):
    return list(read_block(reference / "lessons" / "salary.csv").rows)


def printed(figures):
    """Equal to numbers that round to these figures."""
    return [
        pytest.approx(float(text), rel=0, abs=0.5001 * 10.0 ** Decimal(text).as_tuple().exponent)
        for text in figures.split()
    ]


def values(data, model, *statistics, term=None):
    return [xlinest.call("LM_VALUE", data, model, statistic, term)[0][0] for statistic in statistics]


def estimates(data, model, options=None):
    return ask("LM_COEF", data, model, options)["Estimate"]


def comparison(data, first, second):
    result = ask("LM_COMPARE", data, f"{first}; {second}")
    return [result["F"][1], result["p"][1]]


def test_plans_by_speed_alone():
    model = "price ~ speed"
    assert estimates(ALL_PLANS, model, "where=speed>=8") == printed("185.3823 0.3064")
    slope = values(PLANS, model, "p", "Lower 95%", "Upper 95%", term="speed")
    assert slope == printed("0.454 -0.5268568 1.1397308")
    assert values(PLANS, model, "Rows used", "R-squared", "Adjusted R-squared") == printed(
        "24 0.02576 -0.01853"
    )


def test_plans_by_limit():
    assert estimates(PLANS, "price ~ limit") == printed("141.667 21.667 47.333 138.476")
    assert values(PLANS, "price ~ limit", "p", term="limit[200GB]") == printed("0.051196")
    assert estimates(PLANS, "price ~ limit + 0") == printed("141.667 163.333 189.000 280.143")
    for model in ("price ~ limit", "price ~ limit + 0"):
        assert values(PLANS, model, "R-squared", "F", "Residual SE") == printed("0.9186 75.22 18.09")
    assert values(PLANS, "price ~ limit + 0", "Uncentered R-squared", "Uncentered F") == printed(
        "0.9935 770.1"
    )


def test_plans_with_parallel_lines():
    model = "price ~ speed + limit + 0"
    assert estimates(PLANS, model) == printed("0.42444 125.18437 146.85104 169.90034 265.28757")
    assert values(PLANS, model, "Lower 95%", "Upper 95%", term="speed") == printed("0.2576540 0.5912197")
    assert values(PLANS, model, "Residual SE", "Uncentered R-squared") == printed("11.76 0.9974")


OWN_INTERCEPTS = "131.105 154.99689 179.98375 248.25837 "
OWN_SLOPES = "0.27197 0.21467 0.20036 0.91099"


def test_plans_with_a_line_each():
    model = "price ~ speed:limit + limit + 0"
    assert estimates(PLANS, model) == printed(OWN_INTERCEPTS + OWN_SLOPES)
    fit = values(PLANS, model, "Residual SE", "Uncentered R-squared", "Uncentered F")
    assert fit == printed("5.935 0.9994 3600")
    lines = ask("LM_LINES", PLANS, "price ~ speed * limit", "speed")
    assert lines["Intercept"] + lines["Slope"] == printed(OWN_INTERCEPTS + OWN_SLOPES)


def test_plans_with_a_line_each_by_hand():
    speed, limit, price = ([[row[position]] for row in PLANS] for position in (1, 2, 3))
    dummies = xlinest.call("LM_DUMMIES", limit)
    products = xlinest.call("LM_INTERACT", speed, dummies)
    known_x = [left + right for left, right in zip(dummies, products, strict=True)]
    block = xlinest.call("XLINEST", price, known_x, False, True)
    assert block[0][7::-1] == printed(OWN_INTERCEPTS + OWN_SLOPES)
    assert [block[2][1], block[2][0], block[3][0]] == printed("5.935 0.9994 3600")


def test_plans_in_logs():
    model = "log(price) ~ log(speed) + limit"
    assert estimates(PLANS, model) == printed("4.694755 0.076708 0.143232 0.269999 0.688009")


def test_salaries(salary):
    additive = "S ~ factor(E) + factor(M) + X"
    assert estimates(salary, additive) == printed("8035.598 3144.035 2996.210 6883.531 546.184")
    assert comparison(salary, additive, additive + " + X:factor(E)") == printed("1.91486 0.16096")
    assert comparison(salary, additive, additive + " + factor(E):factor(M)")[:1] == printed("696.844")


def test_the_salary_outlier(salary):
    additive, crossed = "S ~ X + factor(E) + factor(M)", "S ~ X + factor(E) * factor(M)"
    residuals = ask("LM_RESIDUALS", salary, crossed)
    assert [residuals["Studentized"][32], residuals["Bonferroni p"][32]] == printed("-14.950832 7.714e-16")
    outliers = next(row for row in xlinest.call("LM_CHECK", salary, crossed) if row[0] == "Outliers")
    assert "row 34" in outliers[2].lower()
    assert comparison(salary[:33] + salary[34:], additive, crossed)[:1] == printed("4776.73")


def test_the_job_test(reference):
    data = read_block(reference / "lessons" / "jobtest.csv")
    terms = {1: "TEST", 2: "TEST + MINORITY", 3: "TEST + TEST:MINORITY", 4: "TEST * MINORITY"}
    pairs = [(1, 4), (1, 2), (3, 4), (1, 3), (2, 4)]
    found = [comparison(data, f"JPERF ~ {terms[a]}", f"JPERF ~ {terms[b]}")[0] for a, b in pairs]
    assert found == printed("3.516061 2.212087 1.542699 5.319603 4.380196")


def test_cars():
    means, contrast = "mpg ~ factor(am) - 1", "mpg ~ factor(am)"
    assert estimates(CARS, means) + values(CARS, means, "Uncentered R-squared") == printed(
        "17.147 24.392 0.9487"
    )
    assert estimates(CARS, contrast) + values(CARS, contrast, "R-squared") == printed("17.147 7.245 0.3598")
    assert values(CARS, contrast, "p", term="am[1]") == printed("0.000285")
    residuals = [ask("LM_RESIDUALS", CARS, model)["Residual"] for model in (means, contrast)]
    assert residuals[0] == pytest.approx(residuals[1])


def test_penguins_by_species():
    models = ("body_mass_g ~ species", f"body_mass_g ~ {GENTOO}")
    assert values(PENGUINS, models[0], "Rows dropped") == [2]
    assert estimates(PENGUINS, models[0]) == printed("3700.66 32.43 1375.35")
    assert estimates(PENGUINS, models[1]) == printed("5076.02 -1375.35 -1342.93")
    fits = [ask("LM_PREDICT", PENGUINS, model, PENGUINS)["Fit"] for model in models]
    assert fits[0] == pytest.approx(fits[1])


def test_penguins_by_flipper_length():
    parallel, separate = (f"body_mass_g ~ flipper_length_mm {operator} {GENTOO}" for operator in "+*")
    assert estimates(PENGUINS, parallel) == printed("-3764.667 40.705 -266.810 -473.320")
    assert estimates(PENGUINS, separate) == printed("-6787.281 54.623 4251.444 3750.085 -21.791 -20.049")
    assert values(PENGUINS, separate, "R-squared") == printed("0.7896")


def test_the_lathes_three_lines():
    model = "rate ~ setting + hardness"
    assert estimates(LATHE, model) == printed("-22.17042 -9.44980 -19.00757 0.93426")
    lines = ask("LM_LINES", LATHE, model, "hardness")
    assert lines["Intercept"] == printed("-22.17042 -31.62022 -41.17799")
    assert lines["Slope"] == printed("0.93426") * 3
    assert estimates(LATHE, model, "coding=deviation")[:1] == printed("-31.65621")


def test_the_lathes_speed_as_a_number_and_as_a_factor():
    assert estimates(LATHE, "rate ~ rpm + hardness") == printed("-88.674624 0.047519 0.934226")
    assert estimates(LATHE, "rate ~ factor(rpm) + hardness")[:3] == printed("-41.17799 9.55777 19.00757")
    reordered = estimates(LATHE, "rate ~ factor(rpm, levels=(1400, 1200, 1000)) + hardness")
    assert reordered == printed("-22.17042 -9.44980 -19.00757 0.93426")


def test_the_lathes_lines_may_be_parallel():
    result = ask("LM_COMPARE", LATHE, "rate ~ setting + hardness; rate ~ setting * hardness")
    assert [*result["RSS"], result["F"][1], result["p"][1]] == printed("95.451 78.807 0.9504 0.4222")
