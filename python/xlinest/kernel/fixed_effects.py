"""Projecting the indicators of several factors out of a vector, without a column for any of their levels.

Let A hold the indicators of the largest factor, B those of all the others, and W the weights. Taking out the
means of A's levels is the projection M = I - A (A'WA)⁻¹ A'W. The effects v of the other factors then solve

    B'WMB v = B'WM x,

which conjugate gradients do with a pass over the rows for each step, preconditioned by the diagonal of B'WB
(Gaure, Computational Statistics and Data Analysis 66, 2013). The system is singular, but consistent.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlinest.kernel.matrix import Floats, Ints, is_within, totals

_TOLERANCE = 1e-10
"""The error that is left in a residual, as a share of its length."""
_ROUNDING = 1e-13
_MOST_CELLS = 4_000_000_000  # rows times steps: about half a minute
_MOST_STEPS = 50_000
_DENSE_CELLS_PER_ROW = 4
_IS_NULL = 1e-5


class Levels(NamedTuple):
    """A factor: each row's level, and the number of levels."""

    codes: Ints
    size: int


class TooManySteps(ArithmeticError):
    """The levels are too loosely connected for their effects to be found in reasonable time."""


class FixedEffects:
    """A level whose rows all have weight 0 gets the effect 0."""

    def __init__(self, factors: Sequence[Levels], weights: Floats | None = None) -> None:
        """The largest factor must come first."""
        self._first, *self._others = factors
        self._weights, self._height = weights, len(self._first.codes)
        self._starts = [0, *itertools.accumulate(factor.size for factor in self._others)]
        self._first_inverse = _reciprocal(totals(self._first.codes, weights, self._first.size))
        self._diagonal = self._sums(weights)
        self._preconditioner = _reciprocal(self._diagonal)
        self._steps_left = _MOST_CELLS // self._height
        self._table: Floats | None = None
        """A'WB, where two factors have so few levels that it is quicker than a pass over the rows."""
        cells = self._first.size * self._starts[-1]
        if len(self._others) == 1 and cells <= _DENSE_CELLS_PER_ROW * self._height:
            pairs = self._first.codes * self._starts[-1] + self._others[0].codes
            self._table = totals(pairs, weights, cells).reshape(self._first.size, -1)

    def residuals(self, values: Floats, reduction: float = 0.0) -> Floats:
        """Give what the factors leave of a vector. A `reduction` of the error by that factor is enough."""
        within = self._within(values)
        if not self._others:
            return within
        within -= self._spread(self._solve(within, reduction))
        return self._within(within)

    def effects(self, values: Floats) -> list[Floats]:
        """Find one set of effects, for each factor, whose sums fit a vector best."""
        others = self._solve(self._within(values), 0.0) if self._others else np.zeros(0)
        left = values - self._spread(others) if self._others else values
        return [self._means(left), *np.split(others, self._starts[1:])[:-1]]

    def _weighted(self, values: Floats) -> Floats:
        return values if self._weights is None else values * self._weights

    def _means(self, values: Floats) -> Floats:
        return totals(self._first.codes, self._weighted(values), self._first.size) * self._first_inverse

    def _within(self, values: Floats) -> Floats:
        """Compute M x, the values less the means of the largest factor's levels."""
        return values - self._means(values).take(self._first.codes)

    def _spread(self, effects: Floats) -> Floats:
        """Compute B v, each row's sum of the other factors' effects."""
        first, *rest = (
            effects[start:].take(codes) for (codes, _), start in zip(self._others, self._starts, strict=False)
        )
        return sum(rest, first)

    def _sums(self, values: Floats | None) -> Floats:
        """Compute B'x, the sum of the values in each level of the other factors."""
        return np.concatenate([np.zeros(0), *(totals(codes, values, size) for codes, size in self._others)])

    def _times(self, effects: Floats) -> Floats:
        """Compute B'WMB v."""
        if self._table is not None:
            return np.asarray(
                self._diagonal * effects - (self._table @ effects * self._first_inverse) @ self._table
            )
        if len(self._others) > 1:
            return self._sums(self._weighted(self._within(self._spread(effects))))
        means = self._means(self._spread(effects)).take(self._first.codes)
        return self._diagonal * effects - self._sums(self._weighted(means))

    def _solve(self, within: Floats, reduction: float) -> Floats:
        """Give the effects v, for a vector M x."""
        weighted = self._weighted(within)
        gradient, left = self._sums(weighted), float(weighted @ within)
        effects, direction = np.zeros(len(gradient)), gradient * self._preconditioner
        size = float(gradient @ direction)
        floor = max(reduction**2 * size, _ROUNDING**2 * left)
        for _ in range(min(_MOST_STEPS, self._steps_left)):
            if size <= max(floor, _TOLERANCE**2 * left):
                return effects
            self._steps_left -= 1
            image = self._times(direction)
            if not (curvature := float(direction @ image)) > 0:
                return effects  # only rounding is left
            effects += size / curvature * direction
            gradient -= size / curvature * image
            left -= size**2 / curvature
            scaled = gradient * self._preconditioner
            before, size = size, float(gradient @ scaled)
            direction = scaled + size / before * direction
        raise TooManySteps


def _reciprocal(values: Floats) -> Floats:
    return np.divide(1.0, values, out=np.zeros(len(values)), where=values > 0)


def rank(factors: Sequence[Levels]) -> int:
    """Find the rank of the factors' indicators: their levels, less those that the others make redundant.

    The largest factor must come first. Two factors lose a level for each set of rows that their levels
    connect. For more there is no such rule, so their null space is measured.
    """
    if len(factors) > 2:
        factors = [
            factor
            for place, factor in enumerate(factors)
            if not any(is_within(*finer, factor.codes) for finer in factors[:place])
        ]
    levels = sum(factor.size for factor in factors)
    if len(factors) <= 2:
        return levels - (_connected_sets(*factors) if len(factors) == 2 else 0)
    return levels - _nullity(factors)


def _connected_sets(first: Levels, second: Levels) -> int:
    """Count the sets of rows that the two factors' levels connect.

    It runs union-find on the second factor's levels, which are joined where they share a level of the first.
    """
    neighbor = np.zeros(first.size, np.intp)
    neighbor[first.codes] = second.codes
    parents, one, other = np.arange(second.size), neighbor.take(first.codes), second.codes
    while len(one):
        np.minimum.at(parents, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(parents, grandparents := parents[parents]):
            parents = grandparents
        one, other = parents.take(one), parents.take(other)
        apart = np.flatnonzero(one != other)
        one, other = one[apart], other[apart]
    return int(np.count_nonzero(parents == np.arange(second.size)))


def _nullity(factors: Sequence[Levels]) -> int:
    """Random effects, less the effects that are fitted to their sums, are a random vector of the null space.

    Such vectors are drawn until one adds nothing to those before it.
    """
    solver, random = FixedEffects(factors), np.random.default_rng(0)
    found = np.zeros((0, sum(factor.size for factor in factors[1:])))
    while True:
        drawn = [random.normal(size=factor.size) for factor in factors[1:]]
        sums = sum(effects.take(factor.codes) for effects, factor in zip(drawn, factors[1:], strict=True))
        vector = np.concatenate(drawn) - np.concatenate(solver.effects(np.asarray(sums))[1:])
        for _ in range(2):  # the second pass removes what rounding left of the first
            vector -= found.T @ (found @ vector)
        if (length := np.linalg.norm(vector)) < _IS_NULL:
            return len(found)
        found = np.vstack([found, vector / length])
