"""Testing one model against another whose columns span its own."""

import math
from typing import TYPE_CHECKING

import numpy as np

from xlinest.cells import limits
from xlinest.kernel.matrix import Floats, chunks
from xlinest.kernel.solution import Solution
from xlinest.models.model import JointTest, Model
from xlinest.models.weighted import WeightedModel

if TYPE_CHECKING:
    from xlinest.models.mixed.model import RandomIntercepts

_GOLDEN = (5**0.5 - 1) / 2


def is_nested(small: WeightedModel, large: WeightedModel) -> bool:
    """Tell whether the large model spans the small one's columns.

    One irregular combination stands for all.
    """
    basis = small.structure.basis
    irregular = 1 + np.arange(1, len(basis.norms) + 1) ** 2 * _GOLDEN % 1
    coefficients = np.divide(irregular, basis.norms, out=np.zeros_like(irregular), where=basis.norms > 0)
    vector = small.structure.matrix.times(coefficients)
    return large.structure.spans(vector, float(np.linalg.norm(coefficients * basis.noise)))


def is_submodel(small: WeightedModel | RandomIntercepts, large: WeightedModel | RandomIntercepts) -> bool:
    """Tell whether the large model has all of the small one's random intercepts, and spans its columns."""
    groupings, more = ({frozenset(term.factors) for term in one.formula.random} for one in (small, large))
    fixed = (one if isinstance(one, WeightedModel) else one.fixed for one in (small, large))
    return groupings <= more and is_nested(*fixed)


def parameters(model: Model) -> int:
    """Give the coefficients, and the variances of the random intercepts."""
    return model.rank + len(model.formula.random)


def nested_wald_test(inner: Solution, leftover: Floats, large: WeightedModel) -> JointTest:
    """Compute Wald's test of what the large model adds to the columns of `inner`.

    That is a fit with the large model's weights, and `leftover` is what it leaves of that model's response.
    """
    solution, basis = large.solution, large.solution.basis
    df = basis.rank - inner.basis.rank
    if large.design.groups - 1 > limits.MODEL_COLUMNS:
        return JointTest(df, large.test_df, math.nan, untestable=True)

    # The tested directions are those of the larger basis that are orthogonal to the smaller one.
    overlap = np.zeros((inner.basis.rank, basis.rank))
    for rows in chunks(large.size, large.design.width + inner.matrix.width):
        count = rows.stop - rows.start
        weights = None if solution.matrix.weights is None else solution.matrix.weights[rows]
        own = inner.basis.coordinates(inner.matrix.tabulate(rows, np.arange(count), count, weights))
        overlap += own.T @ basis.coordinates(solution.matrix.tabulate(rows, np.arange(count), count))
    directions = np.linalg.svd(overlap).Vh[inner.basis.rank :]
    effects = directions @ basis.coordinates(solution.matrix.gradient(leftover))
    return large.test_directions(directions, effects, np.zeros(df, np.intp), 1)[0].test
