"""An orthonormal basis of a matrix's columns, found without writing the matrix out.

Let X = [G Z], where G holds the indicators of the absorbed groups, and let W hold the weights. The basis is
that of the weighted QR decomposition, Q = X R⁻¹ with Q'WQ = I, but only R⁻¹ is stored.

G'WG is diagonal, so the groups only need scaling to length 1. The other columns are taken about their group
means M = (G'WG)⁻¹ G'WZ (Frisch-Waugh-Lovell), and Cholesky factors what is left:

    Z'WZ - M'G'WZ = U'U,    so the remaining columns of R⁻¹ are [-M; I] U⁻¹.

Cholesky is fast, but it squares the condition number. So it is trusted only for columns that stand well
clear of the earlier ones. Any other column is regressed on those with real passes over the rows, and its
residual takes its place, as in Gram-Schmidt. If that residual is only rounding, the column is aliased and
yields a vector of the null space.

A vector y is fitted by the corrected seminormal equations, b ← b + R⁻¹R⁻ᵀX'W(y - Xb), repeated until b stops
changing (Björck, Numerical Methods for Least Squares Problems, 1996).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlinest.kernel import doubled
from xlinest.kernel.doubled import Pair
from xlinest.kernel.matrix import Floats, Ints, Matrix, Power, product

REDUNDANT = 1e-13
"""A column is redundant if its residual is under this share of the terms that reproduce it."""

_EPSILON = 2.0**-52
_CHOLESKY_CANCELLATION = 10.0  # squared, it costs 2 of the 16 digits of a standard error
_FLOAT_CANCELLATION = 100.0
_TINY_CHOLESKY_CANCELLATION = 4.0
_TINY_CELLS = 1_500  # below this, 32 digits cost about as little as 16
_NULL_SLACK = 100 * REDUNDANT
_LARGEST_NULL_SLACK = 0.01  # any more, and real components of a null vector would pass for rounding
_MOST_STEPS = 20
_INVERTED_WHOLE = 100


class Projection(NamedTuple):
    """A vector's least-squares fit on the basis."""

    coefficients: Pair
    residuals: Floats
    norm: float
    """The weighted length of the residuals."""
    scale: float
    """The size of the terms that cancel to leave the residuals."""
    noise: float
    """The same with the columns at their size before centering, which is the size that was rounded."""
    exact: bool
    """Whether the residuals were formed in 32 digits."""


def _upper_inverse(upper: Floats) -> Floats:
    """Invert an upper triangular matrix by halves, which is a quarter of the work that numpy would do."""
    if len(upper) <= _INVERTED_WHOLE:
        return np.asarray(np.linalg.inv(upper), float)
    half, inverse = len(upper) // 2, np.zeros(upper.shape)
    inverse[:half, :half] = first = _upper_inverse(upper[:half, :half])
    inverse[half:, half:] = second = _upper_inverse(upper[half:, half:])
    inverse[:half, half:] = -first @ upper[:half, half:] @ second
    return inverse


class Basis:
    """The groups, each scaled to length 1, and `matrix @ inverse_factor` are orthonormal and span the matrix.

    `offsets` tells for each column how many times larger it was before centering.
    """

    def __init__(self, matrix: Matrix, offsets: Floats) -> None:
        self.matrix = matrix
        groups = matrix.groups
        self.group_weights, products = matrix.cross_products()
        self.norms = np.sqrt(np.concatenate([self.group_weights, products[groups:].diagonal()]))
        """The weighted length of each column."""
        self.noise = self.norms * offsets
        """The length of each column before centering, to which its rounding error is proportional."""
        self.exact = matrix.height * len(matrix.strips) <= _TINY_CELLS
        """Whether residuals are formed in 32 digits from the start."""
        self._limit = _TINY_CHOLESKY_CANCELLATION if self.exact else _CHOLESKY_CANCELLATION
        # Where a few rows carry the weight, their rounding errors do not average out.
        self._lopsided = (
            1.0 if matrix.weights is None else math.sqrt(matrix.weights.max() / matrix.weights.mean())
        )

        self._means = products[:groups] / self.group_weights[:, None]
        self._within = products[groups:] - products[:groups].T @ self._means
        free = matrix.width - groups
        self._inverse = np.zeros((matrix.width, free))
        self._within_inverse = np.zeros((free, free))
        """U⁻¹: the basis in terms of the columns of `_within`, where residuals replace doubtful columns."""
        self._size = 0
        self._cancellation = 1.0
        self.ill_conditioned: list[tuple[int, Pair, float]] = []
        """The columns of `inverse_factor` that cancel heavily, each as a 32-digit vector and its divisor."""
        self._null: list[tuple[Floats, float]] = []
        self._factor(self.norms[groups:].nonzero()[0])
        for empty in (self.norms == 0).nonzero()[0].tolist():
            self._null.append((np.eye(1, matrix.width, empty)[0], 0.0))
        del self._means, self._within, self._within_inverse

        self.exact |= self._cancellation > 2 * _CHOLESKY_CANCELLATION  # the response meets all of it
        self.rank = groups + self._size
        self.null_space = (
            np.array([vector for vector, _ in self._null]).reshape(len(self._null), matrix.width).T
        )
        """Each column is a combination of the matrix's columns that is zero in every row."""
        self.null_tolerance = np.array([slack for _, slack in self._null])
        """How far from zero rounding may have left each."""

    @property
    def inverse_factor(self) -> Floats:
        """The columns of R⁻¹ beyond those of the groups."""
        return self._inverse[:, : self._size]

    def _factor(self, columns: Ints) -> None:
        """Take in the columns in order, in runs that grow as long as Cholesky is safe."""
        step = len(columns)
        while len(columns):
            accepted = self._accept(columns[:step])
            if accepted == 0 and step == 1:
                self._regress(int(columns[0]))
                accepted = 1
            columns = columns[accepted:]
            step = step * 2 if accepted == step else max(1, step // 2)

    def _accept(self, columns: Ints) -> int:
        """Extend the basis by Cholesky with as many of these columns, from the first on, as is safe."""
        groups, size = self.matrix.groups, self._size
        earlier, within = self._within_inverse[:, :size], self._within.take(columns, axis=1)
        overlap = earlier.T @ within
        try:
            lower = np.linalg.cholesky(within.take(columns, axis=0) - overlap.T @ overlap)
        except np.linalg.LinAlgError:
            return 0
        inverse = _upper_inverse(lower.T)
        shift = -overlap @ inverse
        local, whole = earlier @ shift, self.inverse_factor @ shift
        local[columns] += inverse
        whole[groups:][columns] += inverse
        whole[:groups] -= self._means.take(columns, axis=1) @ inverse
        # A new basis vector is safe if the terms that add up to it are not much longer than it is.
        safe = (self.norms[groups:] ** 2 @ local**2 <= self._limit**2) & (
            self.noise**2 @ whole**2 < REDUNDANT**-2
        )
        count = len(columns) if safe.all() else int(safe.argmin())
        self._within_inverse[:, size : size + count] = local[:, :count]
        self._inverse[:, size : size + count] = whole[:, :count]
        self._size += count
        return count

    def _regress(self, column: int) -> None:
        """Drop a doubtful column, or extend the basis by its residual on the earlier ones."""
        groups, size = self.matrix.groups, self._size
        overlap = self._within_inverse[:, :size].T @ self._within[:, column]
        start = self.inverse_factor @ overlap
        start[:groups] += self._means[:, column]
        start[groups + column] = -1.0
        fit = self.project((), start, keep_zero=False)
        vector = -fit.coefficients[0]
        if fit.norm <= REDUNDANT * fit.noise:
            tolerance = min(_NULL_SLACK * fit.noise / fit.scale, _LARGEST_NULL_SLACK)
            self._null.append((vector / fit.scale, tolerance))
            return
        self.exact |= fit.exact
        self._cancellation = max(self._cancellation, fit.scale / fit.norm)
        if fit.exact and fit.scale > _FLOAT_CANCELLATION * fit.norm:
            self.ill_conditioned.append((size, fit.coefficients, -fit.norm))
        # Later columns meet the residual, scaled to the length of the column that it stands for.
        stretch = self.norms[groups + column]
        self._within[column] = self.matrix.gradient(fit.residuals)[groups:] * (stretch / fit.norm)
        self._within_inverse[column, size] = 1 / stretch
        self._inverse[:, size] = vector / fit.norm
        self._size += 1

    def project(
        self, response: Sequence[Power], start: Floats | None = None, keep_zero: bool = True
    ) -> Projection:
        """Fit a vector by iterative refinement, in 32 digits if 16 leave too few after cancellation.

        Without `keep_zero`, a residual at rounding level is about to be discarded and is not refined.
        """
        matrix = self.matrix
        target = product(response)
        length = 0.0 if target is None else matrix.norm(target)
        if start is None:
            assert target is not None
            start = self.correction(matrix.gradient(target))[0]
        high, low = start, np.zeros(len(start))
        exact, previous = self.exact, math.inf
        for _ in range(_MOST_STEPS):
            if exact:
                residuals, gradient = matrix.exact_pass(response, (high, low))
            else:
                residuals = matrix.times(-high)
                if target is not None:
                    residuals += target
                gradient = matrix.gradient(residuals)
            step, size = self.correction(gradient)
            high, low = doubled.add((high, low), (step, 0.0)) if exact else (high + step, low)
            norm = matrix.norm(residuals)
            scale = math.sqrt(length**2 + high**2 @ self.norms**2)
            noise = math.sqrt(length**2 + high**2 @ self.noise**2)
            # Go on while the step is above rounding and still shrinks. Then, if the residuals are the small
            # difference of large terms, start again in 32 digits.
            floor = (_EPSILON**2 if exact else _EPSILON) * 4 * scale
            stalled, previous = size > previous / 2, size
            if size > max(floor, (_EPSILON if exact else 1e-13) * norm) and not stalled:
                continue
            discarded = not keep_zero and norm <= REDUNDANT * noise
            if exact or discarded or scale * self._lopsided <= _FLOAT_CANCELLATION * norm:
                break
            exact, previous = True, math.inf
        return Projection((high, low), residuals, norm, scale, noise, exact)

    def coordinates(self, gradient: Floats) -> Floats:
        """Give a vector's coordinates in the orthonormal basis, from its `Matrix.gradient`."""
        groups = self.matrix.groups
        return np.concatenate(
            [gradient[..., :groups] / self.norms[:groups], gradient @ self.inverse_factor], axis=-1
        )

    def correction(self, gradient: Floats) -> tuple[Floats, float]:
        """Give the change in the coefficients that cancels a gradient, and how far it moves the fit."""
        coordinates = self.coordinates(gradient)
        return self.coefficients(coordinates), math.sqrt(coordinates @ coordinates)

    def coefficients(self, coordinates: Floats) -> Floats:
        """Give the combination of the matrix's columns that has these coordinates."""
        groups = self.matrix.groups
        combination: Floats = self.inverse_factor @ coordinates[groups:]
        combination[:groups] += coordinates[:groups] / self.norms[:groups]
        return combination

    def log_determinant(self) -> tuple[Ints, float]:
        """Give the columns that are not redundant, and ln|X'WX| of those.

        Each is the last in a basis vector.
        """
        factor = self.inverse_factor
        last = len(factor) - 1 - (factor[::-1] != 0).argmax(axis=0)
        diagonal = np.abs(factor[last, np.arange(len(last))])
        logdet = np.log(self.group_weights).sum() - 2 * np.log(diagonal).sum()
        return np.concatenate([np.arange(self.matrix.groups), last]), float(logdet)
