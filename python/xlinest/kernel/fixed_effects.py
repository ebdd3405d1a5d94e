"""Projecting the indicators of several factors out of vectors, without a column for any of their levels.

The means of the largest factor's levels come out first. The effects of the other factors are then found from
what is left, by `LevelEquations`.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from xlinest.kernel.cross_table import LANES, Levels
from xlinest.kernel.level_equations import LevelEquations
from xlinest.kernel.matrix import Floats


class FixedEffects:
    """A level whose rows all have weight 0 gets the effect 0."""

    def __init__(self, factors: Sequence[Levels], weights: Floats | None = None) -> None:
        """The largest factor must come first."""
        self._first, self._weights = factors[0], weights
        self._equations = LevelEquations(factors, weights)
        self._spans = self._equations.spans

    def residuals(self, vectors: Sequence[Floats], reduction: float = 0.0) -> list[Floats]:
        """Give what the factors leave of each vector. A `reduction` of the error by that factor is enough."""
        residuals = [self._within(values) for values in vectors]
        for batch in itertools.batched(residuals if self._spans else (), LANES, strict=False):
            effects = self._other_effects(batch, reduction)
            for left, own, means in zip(batch, effects, self._equations.first_means(effects), strict=False):
                left += means.take(self._first.codes)
                for factor, span in self._spans.items():
                    left -= own[span].take(factor.codes)
        return residuals

    def effects(self, values: Floats) -> list[Floats]:
        """Find one set of effects, for each factor, whose sums fit a vector best."""
        if not self._spans:
            return [self._means(values)]
        effects = self._other_effects([self._within(values)], 0.0)
        first = self._means(values) - self._equations.first_means(effects)[0]
        return [first, *(effects[0, span] for span in self._spans.values())]

    def _weighted(self, values: Floats) -> Floats:
        return values if self._weights is None else values * self._weights

    def _means(self, values: Floats) -> Floats:
        return self._first.totals(self._weighted(values)) * self._equations.first_inverse

    def _within(self, values: Floats) -> Floats:
        """Give the values less the means of the largest factor's levels."""
        means = self._means(values).take(self._first.codes)
        return np.subtract(values, means, out=means)

    def _other_effects(self, batch: Sequence[Floats], reduction: float) -> Floats:
        """Give the effects of the other factors for some vectors from `_within`, with a lane for each."""
        sums, squares = np.zeros((LANES, sum(factor.size for factor in self._spans))), np.zeros(LANES)
        for lane, within in enumerate(batch):
            weighted = self._weighted(within)
            sums[lane] = np.concatenate([factor.totals(weighted) for factor in self._spans])
            squares[lane] = weighted @ within
        return self._equations.solve(sums, squares, reduction)
