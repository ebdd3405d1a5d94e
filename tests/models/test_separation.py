"""Separation is found from the data. A linear program, which shares no code with the search, is the judge."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

import xlinest
from xlinest import CellError, XlinestError

NA = CellError.NA


def separable_rows(x, sides):
    """The most rows that one direction can move to their own side while it moves no other row wrongly."""
    on_edge, width = sides != 0, x.shape[1]
    count = int(on_edge.sum())
    found = linprog(
        np.r_[np.zeros(width), -np.ones(count)],
        A_ub=np.c_[-(sides[:, None] * x)[on_edge], np.eye(count)],
        b_ub=np.zeros(count),
        A_eq=np.c_[x[~on_edge], np.zeros((len(x) - count, count))],
        b_eq=np.zeros(len(x) - count),
        bounds=[(None, None)] * width + [(0, 1)] * count,
    )
    rows = np.zeros(len(x), bool)
    rows[on_edge] = found.x[width:] > 0.5
    return rows


def small_problem(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([10, 20, 40, 120]))
    group = rng.permutation(size) % rng.choice([2, 4, size // 4])
    kinds = [
        lambda: rng.normal(size=size),
        lambda: rng.integers(-2, 3, size).astype(float),
        lambda: (rng.random(size) < 0.15).astype(float),
        lambda: np.exp(2 * rng.normal(size=size)).round(2),
    ]
    numbers = {f"x{place}": kinds[rng.integers(4)]() for place in range(rng.integers(1, 5))}
    eta = sum(x * rng.normal() * rng.choice([0.3, 1, 4]) / (x.std() or 1) for x in numbers.values())
    family = ("logistic", "logistic", "poisson", "negbin")[seed % 4]
    if family == "logistic":
        y = (rng.logistic(size=size) < eta).astype(float)
        sides = 2 * y - 1
    else:
        y = rng.poisson(np.exp(np.minimum(eta - 1, 6)) * rng.exponential(size=size)).astype(float)
        sides = -(y == 0).astype(float)
    x = np.column_stack([np.eye(group.max() + 1)[group], *numbers.values()])
    return {"y": y, "g": group, **numbers}, f"y ~ factor(g) + {' + '.join(numbers)}", family, x, sides


def test_the_separated_rows_are_those_of_a_linear_program():
    kinds = []
    for seed in range(240):
        columns, model, family, x, sides = small_problem(seed)
        if np.ptp(columns["y"]) == 0:
            continue
        expected = separable_rows(x, sides)
        kinds.append("all" if expected.all() else "some" if expected.any() else "none")
        if expected.all():
            with pytest.raises(XlinestError, match="separate the values"):
                xlinest.fit(columns, model, family=family)
        else:
            assert (xlinest.fit(columns, model, family=family).model.separated == expected).all(), seed
    assert min(map(kinds.count, ("all", "some", "none"))) >= 20


@pytest.mark.parametrize(
    ("gap", "is_separated"),
    [(1e-7, True), (3e-8, True), (1e-9, True), (0.0, True), (-1e-9, False), (-1e-7, False)],
)
def test_a_hair_decides(gap, is_separated):
    """In group a, one event lies just above, at or just below a non-event. Group b shares only the slope."""
    columns = {"y": [0, 0, 0, 1, 1, 1, 0, 1], "x": [1, 2, 3, 3 + gap, 4, 5, 0, 0], "g": list("aaaaaabb")}
    estimates = xlinest.fit(columns, "y ~ x + g + 0", family="logistic").coef()["Estimate"]
    assert (estimates[0] is NA) == is_separated
    assert estimates[2] == approx(0, abs=1e-6)


def test_a_large_coefficient_alone_is_not_separation():
    columns = {"y": [0, 1, 0, 0, 1, 1, 0, 1], "x": np.arange(8) * 1e-9}
    large = xlinest.fit(columns, "y ~ x", family="logistic").coef()
    plain = xlinest.fit(columns | {"x": np.arange(8)}, "y ~ x", family="logistic").coef()
    assert large["Estimate"][1] == approx(plain["Estimate"][1] * 1e9)
    assert large["p"] == approx(plain["p"])


def test_a_far_row_on_its_own_side_is_not_separation():
    near = {"y": [0, 1, 0, 0, 1, 1, 0, 1], "x": list(range(8))}
    far = xlinest.fit({"y": [*near["y"], 1], "x": [*near["x"], 1e6]}, "y ~ x", family="logistic")
    assert not far.model.separated.any()
    assert far.coef()["Estimate"] == approx(xlinest.fit(near, "y ~ x", family="logistic").coef()["Estimate"])


@pytest.fixture(scope="module")
def stores():
    rng = np.random.default_rng(3)
    store, x = np.arange(60_000) % 20_000, rng.normal(size=60_000)
    return {"y": rng.poisson(np.exp(0.3 * x - 0.5)).astype(float), "x": x, "store": store}


def test_thousands_of_levels_without_events_leave_the_slope_right(stores):
    y, x, store = stores.values()
    table = xlinest.fit(stores, "y ~ x + factor(store)", family="poisson").coef()
    events = np.bincount(store, y)
    assert events[0] and (events == 0).sum() > 3_000
    assert [estimate is NA for estimate in table["Estimate"][2:]] == (events[1:] == 0).tolist()
    # Given its total, a store's counts are multinomial, and that likelihood has no level in it.
    shares = np.exp(table["Estimate"][1] * x)
    shares /= np.bincount(store, shares)[store]
    centered = x - np.bincount(store, shares * x)[store]
    assert y @ centered == approx(0, abs=1e-6)
    assert table["Std. error"][1] == approx((events[store] * shares @ centered**2) ** -0.5)


QUIET = {"y": [0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 0, 1], "g": list("aaabbbbccccc"), "x": [1, 2, 3] * 4}


def notes_of(fit):
    check = fit.check()
    return dict(zip(check["Check"], check["Detail"], strict=True))


def test_the_note_names_the_coefficient_and_the_level():
    note = notes_of(xlinest.fit(QUIET, "y ~ factor(g, base='b') + x", family="logistic"))["Separation"]
    assert note.startswith("g[a] has no finite estimate")
    assert 'In "g", "a" has no events.' in note


def test_a_baseline_without_events_is_told_its_cure():
    fit = xlinest.fit(QUIET, "y ~ g", family="logistic")
    assert fit.coef()["Estimate"] == [NA] * 3
    assert 'make "b" the baseline' in notes_of(fit)["Separation"]
    assert fit.pairs("g")["Ratio"] == [NA, NA, approx((2 / 3) / 3)]
    assert fit.means("g")["Mean"] == [NA, approx(3 / 4), approx(2 / 5)]


def test_what_rests_on_separated_rows_is_refused():
    fit = xlinest.fit(QUIET, "y ~ g + x", family="logistic")
    predicted = fit.predict({"g": ["a", "b"], "x": [2, 2]})
    assert predicted["Fit"][0] is NA and "same outcome" in predicted["Note"][0]
    assert 0 < predicted["Fit"][1] < 1
    assert fit.residuals().rows[0] == [0, 0, *[NA] * 5]
    with pytest.raises(XlinestError, match="see Separation"):
        fit.vif()


def test_wald_tests_leave_out_only_the_separated_term():
    fit = xlinest.fit(QUIET, "y ~ g + x", family="logistic", se="HC0")
    anova = fit.anova()
    assert anova["df"] == [2, 1]
    assert anova["Chi-squared"] == [NA, approx(fit.value("z", "x") ** 2)]
    assert fit.compare("y ~ g")["Chi-squared"][1] == approx(anova["Chi-squared"][1])
    assert fit.compare("y ~ x")["Chi-squared"][1] is NA
