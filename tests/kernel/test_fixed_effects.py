import numpy as np
import pytest
from pytest import approx

from xlinest.kernel.cross_table import Levels
from xlinest.kernel.fixed_effects import FixedEffects, rank


@pytest.mark.parametrize("seed", range(60))
def test_rank_and_residuals_are_those_of_the_dummies(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(20, 120)
    drawn = [
        np.unique(random.integers(0, random.integers(2, 50), rows), return_inverse=True)
        for _ in range(2 + seed % 3)
    ]
    factors = sorted((Levels(codes, len(levels)) for levels, codes in drawn), key=lambda factor: -factor.size)
    dummies = np.hstack([np.eye(factor.size)[factor.codes] for factor in factors])
    assert rank(factors) == np.linalg.matrix_rank(dummies)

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


@pytest.mark.parametrize("sets", [1, 2, 7])
def test_sets_that_a_single_row_joins_count_as_one(sets):
    """So many rows are first looked at in a sample, which leaves that row out."""
    block = np.arange(4_000) % (sets + 1)
    first, second = (2 * block + np.random.default_rng(seed).integers(0, 2, 4_000) for seed in (0, 1))
    first[1], second[1] = 0, 2
    assert rank([Levels(first, 2 * sets + 2), Levels(second, 2 * sets + 2)]) == 4 * sets + 4 - sets
