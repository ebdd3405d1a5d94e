import numpy as np
import pytest
from pytest import approx

from xlinest.kernel.cross_table import LANES, Levels, cross_tables


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("rows", "sizes"), [(50, (4, 3)), (300, (90, 70)), (60_000, (900, 400))])
def test_products_are_those_of_the_table_written_out(rows, sizes, is_weighted):
    """The first level holds a large share of the rows, and some levels hold none."""
    random = np.random.default_rng(rows)
    first, second = (Levels((random.random(rows) ** 9 * (size - 1)).astype(np.intp), size) for size in sizes)
    weights = random.uniform(0, 3, rows) if is_weighted else None
    table = np.histogram2d(
        first.codes, second.codes, [np.arange(size + 1) for size in sizes], weights=weights
    )[0]
    for ours, written in zip(cross_tables(first, second, weights), (table, table.T), strict=True):
        vectors = random.normal(size=(written.shape[1], LANES))
        assert ours @ vectors == approx(written @ vectors, rel=1e-10, abs=1e-10)
