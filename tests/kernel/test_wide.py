import numpy as np
import pytest
from pytest import approx

import xlinest


@pytest.mark.parametrize("levels", [2, 140])
def test_hundreds_of_columns_agree_with_the_singular_value_decomposition(levels):
    """So many columns are inverted by halves, and their contrasts are multiplied as sparse rows."""
    random = np.random.default_rng(levels)
    x, g, y = random.normal(3, 1, (230, 900)), np.arange(900) % levels, random.normal(size=900)
    columns = {"y": y, "g": [f"g{code:03}" for code in g]} | {f"x{place}": row for place, row in enumerate(x)}
    table = xlinest.fit(columns, "y ~ .").coef()

    design = np.column_stack([np.ones(900), np.eye(levels)[g, 1:], x.T])
    inverse = np.linalg.pinv(design)
    variance = np.sum((y - design @ inverse @ y) ** 2) / (900 - len(inverse))
    assert table["Estimate"] == approx(inverse @ y, rel=1e-8, abs=1e-11)
    assert table["Std. error"] == approx(np.sqrt(variance * (inverse**2).sum(axis=1)), rel=1e-10)
