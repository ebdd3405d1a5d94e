import numpy as np
import pytest

from xlinest.kernel.cross_table import Levels
from xlinest.kernel.indicator_rank import indicator_rank


def drawn_codes(random, rows, kind):
    """Give two to four factors: unrelated, in separate regions, or tied as age, year and cohort are."""
    codes = [
        (random.random(rows) ** random.choice([1, 4]) * random.integers(2, 60)).astype(int)
        for _ in range(random.integers(2, 5))
    ]
    if kind == "regions":
        region = random.integers(0, random.integers(2, 8), rows)
        return [own % 9 + 9 * region * (random.random() < 0.8) for own in codes]
    return [*codes, codes[0] - codes[1]] if kind == "tied" else codes


@pytest.mark.parametrize("kind", ["unrelated", "regions", "tied"])
@pytest.mark.parametrize("seed", range(40))
def test_the_rank_is_that_of_the_dummies(seed, kind):
    random = np.random.default_rng(seed)
    coded = [
        np.unique(own, return_inverse=True)
        for own in drawn_codes(random, random.choice([30, 120, 900]), kind)
    ]
    factors = sorted((Levels(codes, len(levels)) for levels, codes in coded), key=lambda factor: -factor.size)
    dummies = np.hstack([np.eye(factor.size)[factor.codes] for factor in factors])
    assert indicator_rank(factors) == np.linalg.matrix_rank(dummies)


@pytest.mark.parametrize("sets", [1, 2, 7])
def test_sets_that_a_single_row_joins_count_as_one(sets):
    """So many rows are first looked at in a sample, which leaves that row out."""
    block = np.arange(4_000) % (sets + 1)
    first, second = (2 * block + np.random.default_rng(seed).integers(0, 2, 4_000) for seed in (0, 1))
    first[1], second[1] = 0, 2
    assert indicator_rank([Levels(first, 2 * sets + 2), Levels(second, 2 * sets + 2)]) == 4 * sets + 4 - sets
