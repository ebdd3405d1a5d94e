"""Regression with AR(1) errors, in series that may have gaps.

The errors have one variance σ², and two of one series that are g steps apart have the correlation φ = ρ^g.
With Z = [X y], the rows (z_t - φ z_prev) / √(1 - φ²) are independent (Prais and Winsten, 1954). If L L' is
the Cholesky factorization of their cross products, L holds the whole fit at that ρ: the coefficients, their
covariance, and in its last entry the root of the residual sum of squares S. Then, with D = Σ ln(1 - φ²),

    -2 ln likelihood            = n ln S + D                      as in R's `arima`, and
    -2 ln restricted likelihood = (n - k) ln S + D + ln|X'R⁻¹X|   with the coefficients integrated out.

Estimates of ρ from a short series are too close to 0, so intervals that take one for the truth are too
narrow. They therefore average over ρ, weighted by the restricted likelihood (Zellner and Tiao, 1964).
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlinest.cells import limits
from xlinest.data.split import Floats, Ints
from xlinest.inference.time.climb import climb

_REACH = 6.0  # the search runs over atanh(ρ), so ρ stays within ±0.99999
_POINTS = 25
_NEGLIGIBLE = 9.0  # a value of ρ whose log-weight is this far below the best one's is left out
_FEWEST_DF = 3
_MOST_ROUNDS = 40
_PRECISION = 1e-4
_JITTER = 1e-13
_LEAST_RATIO = 1e-14  # it stands for a variance of 0, whose precision is infinite


class Fits(NamedTuple):
    """The generalized least-squares fit at each of several values of ρ."""

    rho: Floats
    lower: Floats
    """The Cholesky factors L."""
    likelihood: Floats
    restricted: Floats
    """Both likelihoods are logarithms, up to a constant."""

    @property
    def squares(self) -> Floats:
        return np.asarray(self.lower[:, -1, -1] ** 2)

    def solved(self) -> tuple[Floats, Floats]:
        """Give the coefficients, and a factor F for which σ² F F' is their covariance."""
        factor = np.asarray(np.linalg.inv(self.lower[:, :-1, :-1].transpose(0, 2, 1)), float)
        return np.einsum("gij,gj->gi", factor, self.lower[:, -1, :-1]), factor


def decay(rho: Floats, gaps: Ints) -> Floats:
    """Compute ρ^g for each ρ and each gap.

    The gap 0 stands for the start of a series, which follows nothing.
    """
    return np.where(gaps > 0, rho[:, None] ** gaps, 0.0)


class AutoregressiveErrors:
    """`table` is Z in time order, and `gaps` holds each row's steps since the row before.

    The first columns may be random intercepts. `groups` has the number of those in each grouping, and
    `ratios` each grouping's variance over σ².
    """

    def __init__(self, table: Floats, gaps: Ints, groups: Sequence[int], ratios: Floats) -> None:
        height, width = table.shape
        self._groups, self.ratios, self._height = np.array(groups, np.intp), ratios, height
        self.df = height - (width - 1 - sum(groups))
        self._gaps, self._counts = np.unique(gaps, return_counts=True)
        cure = "fill the gaps in time, or use fewer terms"
        limits.refuse_above(limits.RESULT_CELLS, 3 * len(self._gaps) * width**2, "sums in a forecast", cure)
        # A row is written as (z_t - z_prev) + (1 - φ) z_prev, which keeps its digits as φ nears 1.
        self._sums = np.empty((3, len(self._gaps), width, width))
        for place, gap in enumerate(self._gaps.tolist()):
            rows = np.flatnonzero(gaps == gap)
            before = table[rows - 1] if gap else np.zeros((len(rows), width))
            change = table[rows] - before
            mixed = change.T @ before
            self._sums[:, place] = change.T @ change, mixed + mixed.T, before.T @ before

    @property
    def is_estimable(self) -> bool:
        """Whether enough residuals are left to learn ρ from. Otherwise it is taken as 0."""
        return self.df >= _FEWEST_DF and bool(self._gaps.any())

    def fit_ratios(self, weight: float) -> None:
        """Find the ratios of greatest likelihood together with ρ. `weight` is that of a typical row.

        The model's own take misses that carry over for differences between the groups. The search is in
        asinh of a group mean's relative SD, in which a variance of 0 is an ordinary point.
        """
        sizes = weight * self._height / self._groups

        def height(point: Floats) -> float:
            rho = np.tanh(np.clip(point[:1], -_REACH, _REACH))
            return float(self._fits(rho, np.sinh(point[1:]) ** 2 / sizes).likelihood[0])

        spreads = np.maximum(np.arcsinh(np.sqrt(self.ratios * sizes)), 0.5)
        start = max((np.append(rho, spreads) for rho in (-0.7, 0.0, 0.7, 1.4)), key=height)
        self.ratios = np.sinh(climb(height, start)[1:]) ** 2 / sizes

    def at(self, rho: Floats) -> Fits:
        return self._fits(rho, self.ratios)

    def _fits(self, rho: Floats, ratios: Floats) -> Fits:
        variances = np.repeat(ratios + _LEAST_RATIO, self._groups)
        phi, random, width = decay(rho, self._gaps), len(variances), self._sums.shape[-1]
        left = (1 - phi) * (1 + phi)
        multipliers = np.hstack([1 / left, (1 - phi) / left, (1 - phi) ** 2 / left])
        products = multipliers @ self._sums.reshape(-1, width * width)
        diagonal = products[:, :: width + 1]
        diagonal *= 1 + _JITTER
        diagonal[:, :random] += 1 / variances
        lower = np.asarray(np.linalg.cholesky(products.reshape(-1, width, width)), float)
        logs = np.log(lower.diagonal(axis1=1, axis2=2))
        shared = np.log(left) @ self._counts / 2 + logs[:, :random].sum(axis=1) + np.log(variances).sum() / 2
        likelihood = -self._height * logs[:, -1] - shared
        return Fits(rho, lower, likelihood, -self.df * logs[:, -1] - shared - logs[:, random:-1].sum(axis=1))

    @cached_property
    def _grids(self) -> list[tuple[Floats, Fits, Floats]]:
        """Ever finer grids of atanh(ρ), with their fits and log-weights, until one resolves the weights."""
        low, high = -_REACH, _REACH
        grids = []
        for _ in range(_MOST_ROUNDS):
            points = np.linspace(low, high, _POINTS)
            fits = self.at(np.tanh(points))
            log_weights = fits.restricted + np.log1p(-(fits.rho**2))  # every ρ is equally likely beforehand
            grids.append((points, fits, log_weights))
            first, last = np.flatnonzero(log_weights > log_weights.max() - _NEGLIGIBLE)[[0, -1]]
            if last - first >= _POINTS // 3:
                break
            low, high = points[max(first - 1, 0)], points[min(last + 1, _POINTS - 1)]
        return grids

    @cached_property
    def plausible(self) -> tuple[Fits, Floats]:
        """The fits that intervals average over, and their weights."""
        if not self.is_estimable:
            return self.best, np.ones(1)
        _, fits, log_weights = self._grids[-1]
        kept = log_weights > log_weights.max() - _NEGLIGIBLE
        weights = np.exp(log_weights[kept] - log_weights.max())
        return Fits(*(array[kept] for array in fits)), weights / weights.sum()

    @cached_property
    def best(self) -> Fits:
        """The fit of greatest likelihood, found by parabolas through the best point and its neighbors."""
        if not self.is_estimable:
            return self.at(np.zeros(1))
        points, fits, _ = max(self._grids, key=lambda grid: grid[1].likelihood.max())
        center, spacing = points[fits.likelihood.argmax()], (points[1] - points[0]) / 2
        for _ in range(_MOST_ROUNDS):
            before, here, after = self.at(np.tanh(center + spacing * np.array([-1, 0, 1]))).likelihood
            if here > max(before, after):
                center += spacing * (after - before) / (2 * (2 * here - before - after))
                if spacing < _PRECISION * 10:
                    break
                spacing = max(spacing / 30, _PRECISION)
            elif abs(center) >= _REACH:
                break
            else:
                center += spacing if after > before else -spacing
        return self.at(np.tanh(np.clip([center], -_REACH, _REACH)))
