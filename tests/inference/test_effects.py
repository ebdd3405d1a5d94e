"""Average effects against their definition: move the rows, predict, and average."""

import numpy as np
import pytest
from pytest import approx

import xlinest
from xlinest import CellError, XlinestError
from xlinest.cells import limits
from xlinest.inference import effects


def generated(size=400, levels=3):
    rng = np.random.default_rng(5)
    x, z, g = rng.uniform(1, 4, size), rng.uniform(1, 2, size), rng.permutation(size) % levels
    eta = 0.4 * x - 1 + rng.normal(size=levels)[g]
    return {
        "won": (rng.logistic(size=size) < eta).astype(float),
        "count": rng.poisson(np.exp(eta)).astype(float),
        "y": np.exp(eta + rng.normal(size=size) / 3),
        "x": x,
        "z": z,
        "g": np.char.add("g", g.astype(str)),
        "h": rng.choice(["u", "v"], size),
        "day": 45_000.0 + rng.integers(0, 1_500, size),
    }


def mean_fit(fit, columns, **moved):
    return np.mean(fit.predict(columns | moved)["Fit"])


@pytest.mark.parametrize(
    "terms",
    [
        "x^2 * z + x",
        "log10(x) + log2(x + z) * h",
        "exp(-x) + abs(x - 0.5) + center(z)",
        "I(x^z) + I(2^x) + I(z / (1 + x) * x - z)",
        "poly(ln(x), 3) * z",
        "x:g + scale(sqrt(x))",
    ],
)
@pytest.mark.parametrize(("response", "family"), [("won", "logistic"), ("I(1 / y)", "normal")])
def test_a_number_has_the_slope_of_the_mean_prediction(terms, response, family):
    columns = generated()
    columns["y"] += 5
    fit = xlinest.fit(columns, f"{response} ~ {terms}", family=family, scale="original")
    found = dict(zip(fit.effects()["Term"], fit.effects()["Effect"], strict=True))
    above, below = (mean_fit(fit, columns, x=columns["x"] + step) for step in (1e-4, -1e-4))
    assert found["x"] == approx((above - below) / 2e-4, rel=1e-6)


@pytest.mark.parametrize("terms", ["on * g + x", "on + g * h + x:g", "poly(x + on, 2) + g"])
@pytest.mark.parametrize(("response", "family"), [("won", "logistic"), ("y", "normal")])
def test_a_switch_and_a_level_have_the_change_in_the_mean_prediction(terms, response, family):
    columns = generated()
    columns["on"] = (columns["z"] > 1.4).astype(float)
    fit = xlinest.fit(columns, f"{response} ~ {terms}", family=family)
    found = dict(zip(fit.effects()["Term"], fit.effects()["Effect"], strict=True))
    for term, header, values in (("on", "on", (0.0, 1.0)), ("g[g2]", "g", ("g0", "g2"))):
        before, after = (mean_fit(fit, columns, **{header: [value] * len(columns["x"])}) for value in values)
        assert found[term] == approx(after - before)


def test_a_straight_model_has_its_coefficients_as_effects():
    fit = xlinest.fit(generated(), "y ~ x + g + year(day) + I(z > 1.5)")
    for ours, theirs in (("Term", "Term"), ("Effect", "Estimate"), ("p", "p"), ("Upper 95%", "Upper 95%")):
        assert fit.effects()[ours] == approx(fit.coef()[theirs][1:])


def test_the_model_scale_gives_log_odds():
    fit = xlinest.fit(generated(), "won ~ x + g", family="logistic", scale="model")
    assert fit.effects()["Effect"] == approx(fit.coef()["Estimate"][1:])


def test_a_response_without_an_inverse_stays_as_written():
    fit = xlinest.fit(generated(), "I(y / z) ~ x")
    assert fit.effects()["Effect"] == approx(fit.coef()["Estimate"][1:])


def test_random_intercepts_give_each_effect_its_df():
    fit = xlinest.fit(generated(levels=20), "y ~ x + h + (1 | g)")
    for ours, theirs in (("Effect", "Estimate"), ("Std. error", "Std. error"), ("df", "df")):
        assert fit.effects()[ours] == approx(fit.coef()[theirs][1:])


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("won ~ x * h + g", {"family": "logistic"}),
        ("count ~ x + h + g", {"family": "poisson", "exposure": "z", "se": "HC1"}),
        ("ln(y) ~ x + g", {}),
        ("y ~ x + g", {}),
    ],
)
def test_many_levels_get_by_interpolation_what_each_pass_gives(monkeypatch, model, options):
    columns = generated(900, levels=120)
    columns["won"][:], columns["count"][:] = (
        np.where(columns["g"] == "g0", np.arange(900) % 2, columns[name]) for name in ("won", "count")
    )
    quick = xlinest.fit(columns, model, **options).effects()
    monkeypatch.setattr(effects, "_FEW_LEVELS", 1_000)
    slow = xlinest.fit(columns, model, **options).effects()
    assert sum(isinstance(cell, float) for cell in slow["Std. error"]) > 60
    for header in ("Effect", "Std. error"):
        ours, theirs = (
            [np.nan if cell is CellError.NA else cell for cell in one[header]] for one in (quick, slow)
        )
        assert ours == approx(theirs, rel=1e-7, abs=1e-10, nan_ok=True)


def test_an_empty_cell_leaves_an_effect_unknown():
    columns = generated()
    columns["h"][columns["g"] == "g2"] = "u"
    table = xlinest.fit(columns, "won ~ g * h + x", family="logistic").effects()
    unknown = [term for term, effect, *_ in table.rows if effect is CellError.NA]
    assert unknown == ["g[g2]", "h[v]"]


def test_work_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "EFFECT_CELLS", 500)
    with pytest.raises(XlinestError, match="rows times levels"):
        xlinest.fit(generated(), "y ~ g").effects()


def test_a_model_without_predictors_has_no_effects():
    with pytest.raises(XlinestError, match="the model has none"):
        xlinest.fit(generated(), "y ~ 1").effects()


def test_a_change_of_slope_counts_in_the_columns_effect():
    columns = generated()
    fit = xlinest.fit(columns, "y ~ x + z + I((x > 2.5) * (x - 2.5)) + I((day > 45700) * z)")
    table = fit.effects()
    assert list(table["Term"]) == ["x", "z"]
    for name, effect in zip(table["Term"], table["Effect"], strict=True):
        above, below = (mean_fit(fit, columns, **{name: columns[name] + step}) for step in (1e-6, -1e-6))
        assert effect == approx((above - below) / 2e-6, rel=1e-6)
