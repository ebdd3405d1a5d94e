"""Projecting the indicators of several factors out of vectors, without a column for any of their levels.

Let A hold the indicators of the largest factor, B those of all the others, and W the weights. Taking out the
means of A's levels is the projection M = I - A (A'WA)⁻¹ A'W. The effects v of the other factors then solve

    B'WMB v = B'WM x,

which conjugate gradients do, preconditioned by the diagonal of B'WB (Gaure, Computational Statistics and Data
Analysis 66, 2013). The system is singular, but consistent. Its matrix is made of the factors' cross tables.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from xlinest.kernel.cross_table import LANES, CrossTable, Levels, cross_tables
from xlinest.kernel.matrix import Floats, is_within

_TOLERANCE = 1e-10
"""The error that is left in a residual, as a share of its length."""
_ROUNDING = 1e-13
_MOST_CELLS = 4_000_000_000  # rows times steps: about half a minute
_MOST_STEPS = 50_000
_IS_NULL = 1e-5
_ROUGH = 1e-5
_IS_ROUGHLY_NULL = 3e-3  # four random lanes all fall short of this once in 100,000,000,000 times
_LINKS_PER_LEVEL = 8  # so many rows usually connect all the levels


class TooManySteps(ArithmeticError):
    """The levels are too loosely connected for their effects to be found in reasonable time."""


class FixedEffects:
    """A level whose rows all have weight 0 gets the effect 0."""

    def __init__(self, factors: Sequence[Levels], weights: Floats | None = None) -> None:
        """The largest factor must come first."""
        self._first, *self._others = factors
        self._weights = weights
        ends = [0, *itertools.accumulate(factor.size for factor in self._others)]
        self._spans = list(itertools.starmap(slice, itertools.pairwise(ends)))
        """Where the effects of each other factor lie in v."""
        self._first_inverse = _reciprocal(self._first.totals(weights))
        self._diagonal = self._sums(weights)
        self._steps_left = _MOST_CELLS // len(self._first.codes)
        self._tables: dict[tuple[Levels, Levels], CrossTable] = {}
        for one, other in itertools.combinations(factors, 2):
            self._tables[one, other], self._tables[other, one] = cross_tables(one, other, weights)

    def residuals(self, vectors: Sequence[Floats], reduction: float = 0.0) -> list[Floats]:
        """Give what the factors leave of each vector. A `reduction` of the error by that factor is enough."""
        residuals = [self._within(values) for values in vectors]
        for batch in itertools.batched(residuals if self._others else (), LANES, strict=False):
            effects = self._solve(*self._right_sides(batch), reduction)
            for left, own, means in zip(batch, effects, self._first_means(effects.T).T, strict=False):
                left += means.take(self._first.codes)
                for factor, span in zip(self._others, self._spans, strict=True):
                    left -= own[span].take(factor.codes)
        return residuals

    def effects(self, values: Floats) -> list[Floats]:
        """Find one set of effects, for each factor, whose sums fit a vector best."""
        if not self._others:
            return [self._means(values)]
        effects = self._solve(*self._right_sides([self._within(values)]), 0.0)
        first = self._means(values) - self._first_means(effects.T)[:, 0]
        return [first, *(effects[0, span] for span in self._spans)]

    def null_parts(self, effects: Floats, reduction: float) -> Floats:
        """Give effects v, a row for each lane, less those fitted to their sums. B'WMB turns that to zero."""
        gradient = self._times(effects)
        return effects - self._solve(gradient, np.vecdot(gradient, effects), reduction)

    def _weighted(self, values: Floats) -> Floats:
        return values if self._weights is None else values * self._weights

    def _means(self, values: Floats) -> Floats:
        return self._first.totals(self._weighted(values)) * self._first_inverse

    def _within(self, values: Floats) -> Floats:
        """Compute M x, the values less the means of the largest factor's levels."""
        means = self._means(values).take(self._first.codes)
        return np.subtract(values, means, out=means)

    def _sums(self, values: Floats | None) -> Floats:
        """Compute B'x, the sum of the values in each level of the other factors."""
        return np.concatenate([np.zeros(0), *(factor.totals(values) for factor in self._others)])

    def _crossed(self, factor: Levels, effects: Floats) -> Floats:
        """Add up the effects of the other factors, a column for each lane, in each level of this one."""
        first, *rest = (
            self._tables[factor, other] @ effects[span]
            for other, span in zip(self._others, self._spans, strict=True)
            if other is not factor
        )
        return np.asarray(sum(rest, first))

    def _first_means(self, effects: Floats) -> Floats:
        """Compute (A'WA)⁻¹ A'WB v, with a column for each lane."""
        return self._crossed(self._first, effects) * self._first_inverse[:, None]

    def _times(self, effects: Floats) -> Floats:
        """Compute B'WMB v, with a row for each lane."""
        means, image = self._first_means(effects.T), effects * self._diagonal
        for factor, span in zip(self._others, self._spans, strict=True):
            image[:, span] -= (self._tables[factor, self._first] @ means).T
            if len(self._others) > 1:
                image[:, span] += self._crossed(factor, effects.T).T
        return image

    def _right_sides(self, batch: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Compute B'WM x and x'WM x for some vectors M x, with a lane for each."""
        gradient, squares = np.zeros((LANES, len(self._diagonal))), np.zeros(LANES)
        for lane, within in enumerate(batch):
            weighted = self._weighted(within)
            gradient[lane], squares[lane] = self._sums(weighted), weighted @ within
        return gradient, squares

    def _solve(self, gradient: Floats, left: Floats, reduction: float) -> Floats:
        """Give the effects v, from `_right_sides`, which are used up. Each lane takes its own steps."""
        preconditioner = _reciprocal(self._diagonal)
        effects, direction = np.zeros(gradient.shape), gradient * preconditioner
        size = np.vecdot(gradient, direction)
        floor, going = np.maximum(reduction**2 * size, _ROUNDING**2 * left), np.ones(LANES, bool)
        for _ in range(min(_MOST_STEPS, self._steps_left)):
            going &= size > np.maximum(floor, _TOLERANCE**2 * left)
            if not going.any():
                return effects
            self._steps_left -= 1
            image = self._times(direction)
            curvature = np.vecdot(direction, image)
            going &= curvature > 0  # else only rounding is left
            step = np.divide(size, curvature, out=np.zeros(LANES), where=going)
            effects += step[:, None] * direction
            gradient -= step[:, None] * image
            left -= step * size
            scaled = gradient * preconditioner
            before, size = size, np.vecdot(gradient, scaled)
            direction = (
                scaled + np.divide(size, before, out=np.zeros(LANES), where=going)[:, None] * direction
            )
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
            if not any(is_within(finer.codes, finer.size, factor.codes) for finer in factors[:place])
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
    parents = np.arange(second.size)
    sample = slice(None, None, 1 + len(first.codes) // (_LINKS_PER_LEVEL * second.size))
    for rows in (sample, slice(None)):
        one, other = neighbor.take(first.codes[rows]), second.codes[rows]
        while len(one) and parents.any():
            one, other = parents.take(one), parents.take(other)
            apart = np.flatnonzero(one != other)
            one, other = one[apart], other[apart]
            np.minimum.at(parents, np.maximum(one, other), np.minimum(one, other))
            while not np.array_equal(parents, grandparents := parents[parents]):
                parents = grandparents
    return int(np.count_nonzero(parents == np.arange(second.size)))


def _nullity(factors: Sequence[Levels]) -> int:
    """Count the dimensions of the null space, by drawing its vectors until one adds nothing to the others.

    Each factor after the first gives one, since a constant can move between it and the first.
    """
    solver, random = FixedEffects(factors), np.random.default_rng(0)
    sizes = [factor.size for factor in factors[1:]]
    found = np.repeat(np.eye(len(sizes)) / np.sqrt(sizes), sizes, axis=1)
    # Mostly there are no more, and a rough solution shows that: its errors could only add to what is left.
    rough = solver.null_parts(random.normal(size=(LANES, sum(sizes))), _ROUGH)
    if np.linalg.norm(rough - rough @ found.T @ found) < _IS_ROUGHLY_NULL:
        return len(found)
    while True:
        for vector in solver.null_parts(random.normal(size=(LANES, sum(sizes))), 0.0):
            for _ in range(2):  # the second pass removes what rounding left of the first
                vector -= found.T @ (found @ vector)
            if (length := np.linalg.norm(vector)) < _IS_NULL:
                return len(found)
            found = np.vstack([found, vector / length])
