import numpy as np
import pytest
from pytest import approx

import xlinest


@pytest.mark.parametrize("noise", [1, 1e-9, 0])
@pytest.mark.parametrize("weights", [{}, {"weights": "w"}])
def test_the_rows_of_leverage_one_are_found_among_those_without_a_residual(noise, weights):
    """Row 0 is a level by itself, and row 1 is the only one with a z."""
    random = np.random.default_rng(0)
    x, g, z = random.normal(size=3_000), np.arange(3_000) % 7 + 1, np.eye(1, 3_000, 1)[0]
    g[0] = 0
    y = 1e3 + x + g + noise * random.normal(size=3_000)
    columns = {"y": y, "x": x, "g": g, "z": z, "w": 10 ** random.uniform(-4, 4, 3_000)}
    solution = xlinest.fit(columns, "y ~ x + z + factor(g)", **weights).model.solution
    assert np.flatnonzero(solution.exact_rows()).tolist() == [0, 1]


@pytest.mark.parametrize("far", [1e-200, 1e-15, 1e15, 1e200])
def test_the_error_of_a_prediction_too_large_or_small_to_square(far):
    fit = xlinest.fit({"y": [1, 3, 2, 5], "x": [1, 2, 3, 4]}, "y ~ x - 1")
    errors = fit.predict({"x": [1.0, far]})["Std. error"]
    assert errors[1] == approx(errors[0] * far, rel=1e-14, abs=0)
