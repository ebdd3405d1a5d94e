import numpy as np
import pytest
from pytest import approx

from xlinest.kernel.cross_table import Levels
from xlinest.kernel.fixed_effects import FixedEffects


@pytest.mark.parametrize("seed", range(60))
def test_residuals_and_effects_are_those_of_the_dummies(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(20, 120)
    drawn = [
        np.unique(random.integers(0, random.integers(2, 50), rows), return_inverse=True)
        for _ in range(2 + seed % 3)
    ]
    factors = sorted((Levels(codes, len(levels)) for levels, codes in drawn), key=lambda factor: -factor.size)
    dummies = np.hstack([np.eye(factor.size)[factor.codes] for factor in factors])

    # The vectors are of unlike sizes, and the factors leave nothing of the first.
    vectors = random.normal(size=(1 + seed % 7, rows)) * 10.0 ** random.integers(-9, 9, (1 + seed % 7, 1))
    vectors[0] = dummies @ random.normal(size=dummies.shape[1]) if seed % 4 else vectors[0]
    weights = random.uniform(0.1, 5, rows) if seed % 2 else None
    roots = np.ones(rows) if weights is None else np.sqrt(weights)
    solver = FixedEffects(factors, weights)
    for values, left in zip(vectors, solver.residuals(list(vectors)), strict=True):
        fitted = dummies @ np.linalg.lstsq(dummies * roots[:, None], values * roots)[0]
        assert left == approx(values - fitted, abs=1e-8 * values.std())
        assert dummies @ np.concatenate(solver.effects(values)) == approx(fitted, abs=1e-8 * values.std())
