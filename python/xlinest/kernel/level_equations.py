"""The normal equations of several factors' effects, solved from their cross tables alone.

Their matrix is L + D + L', where the diagonal D holds each level's weight and L the cross tables. It is
singular, but the equations are consistent. Conjugate gradients solve them (Gaure, Computational Statistics
and Data Analysis 66, 2013), preconditioned by a Gauss-Seidel sweep through the factors in each direction.
The sweeps also give the product with the matrix (Eisenstat's trick), so a step uses each cross table once.

The right side must be 0 for the first factor. Its effects then follow from the others', so the arrays here
leave them out. An array has a row for each of the `LANES`, which hold separate right sides.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from xlinest.kernel.cross_table import LANES, CrossTable, Levels, cross_tables
from xlinest.kernel.matrix import Floats

_TOLERANCE = 1e-10
"""The error that is left in a residual, as a share of its length."""
_ROUNDING = 1e-13
_MOST_CELLS = 4_000_000_000  # rows times steps: about half a minute
_MOST_STEPS = 50_000


class TooManySteps(ArithmeticError):
    """The levels are too loosely connected for their effects to be found in reasonable time."""


class LevelEquations:
    """A level whose rows all have weight 0 gets the effect 0."""

    def __init__(self, factors: Sequence[Levels], weights: Floats | None = None) -> None:
        """The largest factor must come first."""
        self._first, *others = factors
        ends = [0, *itertools.accumulate(factor.size for factor in others)]
        self.spans = dict(zip(others, itertools.starmap(slice, itertools.pairwise(ends)), strict=True))
        """Where the effects of each other factor lie in a lane."""
        self.first_inverse = _reciprocal(self._first.totals(weights))
        self._diagonal = np.concatenate([np.zeros(0), *(factor.totals(weights) for factor in others)])
        self._inverse = _reciprocal(self._diagonal)
        self._steps_left = _MOST_CELLS // len(self._first.codes)
        self._tables: dict[tuple[Levels, Levels], CrossTable] = {}
        for one, other in itertools.combinations(factors, 2):
            self._tables[one, other], self._tables[other, one] = cross_tables(one, other, weights)

    def solve(self, sums: Floats, squares: Floats, reduction: float = 0.0) -> Floats:
        """Give the effects that fit vectors best, from their weighted sums in each level and of squares.

        A `reduction` of the error by that factor is enough.
        """
        return self._descend(self._sweep(sums, backward=False), squares, reduction)

    def first_means(self, effects: Floats) -> Floats:
        """Give the mean of the other factors' effects in each level of the first."""
        first, *rest = (self._crossed(self._first, other, effects[:, at]) for other, at in self.spans.items())
        return np.asarray(sum(rest, first) * self.first_inverse)

    def null_vectors(self, random: np.random.Generator, reduction: float = 0.0) -> Floats:
        """Draw effects that the first factor can cancel: random ones, less those fitted to their sums."""
        direction = random.normal(size=(LANES, len(self._diagonal))) * self._diagonal
        effects, image = self._times(direction)
        return effects - self._descend(image, np.vecdot(direction, image), reduction)

    def _crossed(self, factor: Levels, other: Levels, effects: Floats) -> Floats:
        """Add up one factor's effects in each level of another."""
        return (self._tables[factor, other] @ effects.T).T

    def _sweep(self, values: Floats, backward: bool) -> Floats:
        """Compute (D + L)⁻¹ times the values, or backward (D + L')⁻¹, in their place."""
        order = list(self.spans.items())[:: -1 if backward else 1]
        for place, (factor, span) in enumerate(order):
            for other, at in order[:place]:
                values[:, span] -= self._crossed(factor, other, values[:, at])
            values[:, span] *= self._inverse[span]
        return values

    def _times(self, direction: Floats) -> tuple[Floats, Floats]:
        """Give the effects (D + L')⁻¹ p of a direction p, and those times the matrix and then (D + L)⁻¹."""
        effects = self._sweep(direction.copy(), backward=True)
        rest, means = direction - effects * self._diagonal, self.first_means(effects)
        for factor, span in self.spans.items():
            rest[:, span] -= self._crossed(factor, self._first, means)
        return effects, effects + self._sweep(rest, backward=False)

    def _descend(self, gradient: Floats, left: Floats, reduction: float) -> Floats:
        """Run conjugate gradients, with each lane's own steps. `left` is its sum of squares still to fit."""
        effects, direction = np.zeros(gradient.shape), gradient * self._diagonal
        size = np.vecdot(gradient, direction)
        floor, going = np.maximum(reduction**2 * size, _ROUNDING**2 * left), np.ones(LANES, bool)
        for _ in range(min(_MOST_STEPS, self._steps_left)):
            going &= size > np.maximum(floor, _TOLERANCE**2 * left)
            if not going.any():
                return effects
            self._steps_left -= 1
            change, image = self._times(direction)
            curvature = np.vecdot(direction, image)
            going &= curvature > 0  # else only rounding is left
            step = np.divide(size, curvature, out=np.zeros(LANES), where=going)
            effects += step[:, None] * change
            gradient = gradient - step[:, None] * image
            left = left - step * size
            scaled = gradient * self._diagonal
            before, size = size, np.vecdot(gradient, scaled)
            direction *= np.divide(size, before, out=np.zeros(LANES), where=going)[:, None]
            direction += scaled
        raise TooManySteps


def _reciprocal(values: Floats) -> Floats:
    return np.divide(1.0, values, out=np.zeros(len(values)), where=values > 0)
