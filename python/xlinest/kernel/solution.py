"""A least-squares solution, and what it says about contrasts of its coefficients."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlinest.kernel import doubled
from xlinest.kernel.basis import REDUNDANT, Basis
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import Bools, Floats, Ints, Matrix, chunks

_ROUNDING = 4e-15  # what writing numbers with 15 digits leaves behind
_EXACT_ROUNDING = 1e-27
_EXACT_CELLS = 100_000
_IS_ONE = 1e-10  # what rounding may take from a leverage of 1


class Whitened(NamedTuple):
    """Contrasts in the orthonormal basis, where the classical covariance is the identity."""

    rows: Contrasts
    """Their part on the groups is that of these rows, over the square root of each group's weight."""
    dense: Floats
    """Their coordinates along the rest of the basis."""
    length: Floats
    """Their length, which is their standard error if the residual variance is 1."""


class Solution:
    """The fit of `response - center`. A center needs groups, which span the constant.

    The residual `df` must be given if rows have weight 0, since those lower the rank that is found here.
    `absorbed` is the rank of any further columns that have been projected out of the matrix and the response.
    """

    def __init__(
        self,
        matrix: Matrix,
        offsets: Floats,
        response: Floats,
        center: float,
        df: int | None = None,
        absorbed: int = 0,
    ) -> None:
        self.matrix = matrix
        self.basis = Basis(matrix, offsets)
        self.response, self.center = response, center
        self._fit = fit = self.basis.project([(response, center, 1)])
        self.coefficients: Floats = fit.coefficients[0]
        self.df = matrix.height - self.basis.rank - absorbed if df is None else df
        rounding = _ROUNDING * math.hypot(fit.noise, center * math.sqrt(self.basis.group_weights.sum()))
        self.perfect = self.df == 0 or fit.norm <= rounding
        self.residuals = np.zeros(matrix.height) if self.perfect else fit.residuals
        self.rss = 0.0 if self.perfect else matrix.squares(fit.residuals)
        self.variance = self.rss / self.df if self.df else math.nan
        self._rounding = rounding

    @cached_property
    def _fitted(self) -> tuple[float, float]:
        """The sum of squares of the fitted values about their mean, and that of the mean."""
        weights = self.matrix.weights
        total_weight = float(self.matrix.height if weights is None else weights.sum())
        fitted = self.response - self.center
        fitted -= self.residuals
        mean = float(fitted.sum() if weights is None else fitted @ weights) / total_weight
        fitted -= mean
        return self.matrix.squares(fitted), (mean + self.center) ** 2 * total_weight

    def explained(self, about_mean: bool) -> float:
        """Give the sum of squares of the fitted values, about their mean or about zero."""
        squares = self._fitted[0] if about_mean else sum(self._fitted)
        rounding = self._rounding if self.perfect else _ROUNDING * self._fit.norm
        return squares if squares > rounding**2 else 0.0

    def spans(self, vector: Floats, noise: float = 0.0) -> bool:
        """Tell whether the columns reproduce a vector, which was itself made from terms of size `noise`."""
        fit = self.basis.project([(vector, 0.0, 1)], keep_zero=False)
        return fit.norm <= REDUNDANT * math.hypot(fit.noise, noise)

    def whiten(self, rows: Contrasts) -> Whitened:
        """Compute L R⁻¹: the contrasts in the orthonormal basis."""
        dense = rows.times(self.basis.inverse_factor)
        if len(rows) * self.matrix.width * len(self.basis.ill_conditioned) <= _EXACT_CELLS:
            for place, vector, divisor in self.basis.ill_conditioned:
                dense[:, place] = np.add(*doubled.times(rows.full(), vector)) / divisor
        squares = rows.group_squares(1 / self.basis.group_weights) + np.einsum("ij,ij->i", dense, dense)
        return Whitened(rows, dense, np.sqrt(squares))

    def coordinates(self, whitened: Whitened) -> Floats:
        """Whitened contrasts written out, with a column for each vector of the basis."""
        return np.hstack([whitened.rows.on_groups() / np.sqrt(self.basis.group_weights), whitened.dense])

    def values(self, whitened: Whitened) -> Floats:
        """Compute L b: the estimate of each contrast, with the response's center added back."""
        rows = whitened.rows
        high, low = self._fit.coefficients
        level = rows.groups_times(np.ones(rows.groups))
        # Weights that sum to 0 or 1 must do so exactly, or a large center would leak into a difference.
        level = np.where(np.abs(level) < 1e-11 * rows.largest_on_groups(), 0.0, level)
        if self._fit.exact and len(rows) * len(high) <= _EXACT_CELLS:
            total = doubled.times(rows.full(), (high, low))
            values: Floats = doubled.add(total, doubled.multiply((level, 0.0), (self.center, 0.0)))[0]
            return np.where(
                np.abs(values) <= _EXACT_ROUNDING * self._fit.scale * whitened.length, 0.0, values
            )
        return rows.times(high) + level * self.center

    def null_components(self, whitened: Whitened) -> Floats:
        """Tell how much each contrast changes along each vector of the null space.

        A contrast is estimable if its row is all zero.
        """
        image = whitened.rows.times(self.basis.null_space)
        image[np.abs(image) <= np.outer(whitened.length, self.basis.null_tolerance)] = 0.0
        return image

    def whitened_rows(self, chosen: Ints | None = None) -> Iterator[tuple[Ints | slice, Whitened]]:
        """Give the chosen rows of the matrix, or all, a run at a time."""
        matrix = self.matrix
        for run in chunks(matrix.height if chosen is None else len(chosen), matrix.width - matrix.groups):
            rows = run if chosen is None else chosen[run]
            yield rows, self.whiten(Contrasts.of_rows(*matrix.rows(rows), matrix.groups))

    @cached_property
    def leverage(self) -> Floats:
        """The diagonal of the hat matrix. It is exactly 1 for a row that the fit must pass through."""
        return self._leverage(None)

    def exact_rows(self) -> Bools:
        """Mark the rows of leverage 1. They can only be among those that have next to no residual."""
        squares = self.residuals**2 * (1.0 if self.matrix.weights is None else self.matrix.weights)
        highest = 2 * _IS_ONE * self.rss + self._rounding**2
        return np.asarray(self._leverage(np.flatnonzero(squares <= highest)) == 1)

    def _leverage(self, chosen: Ints | None) -> Floats:
        """Compute the leverage of the chosen rows, or of all. The others get 0."""
        leverage = np.zeros(self.matrix.height)
        for rows, whitened in self.whitened_rows(chosen):
            leverage[rows] = whitened.length**2
        if self.matrix.weights is not None:
            leverage *= self.matrix.weights
        leverage[leverage > 1 - _IS_ONE] = 1.0
        return leverage
