"""Covariances of the coefficients, held in the kernel's orthonormal basis Q.

There the "bread" (X'WX)⁻¹ is the identity, so a sandwich is just its "meat": the sum of s s' over independent
rows or clusters, where the score s is the sum of w e q over their rows (Zeileis, Journal of Statistical
Software 16(9), 2006). None of them is ever written out for 20,000 groups.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np

from xlinest.cells import limits
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import Floats, Ints, chunks, is_within, totals
from xlinest.kernel.solution import Solution, Whitened

_KEPT_SCORES = 20_000_000
_MOST_SCORES = 500_000_000


class Covariance(Protocol):
    def variances(self, whitened: Whitened) -> Floats:
        """Give the variance of each contrast."""

    def joint(self, coordinates: Floats) -> Floats:
        """Give the covariance matrix of contrasts, given as rows of coordinates."""


class Classical:
    """For independent rows that all have this variance, after weighting."""

    def __init__(self, variance: float) -> None:
        self._variance = variance

    def variances(self, whitened: Whitened) -> Floats:
        return self._variance * whitened.length**2

    def joint(self, coordinates: Floats) -> Floats:
        return np.asarray(self._variance * (coordinates @ coordinates.T))


class InBlocks:
    """A covariance under which the groups are uncorrelated with each other, so their block is a diagonal.

    `cross` is the block of the groups by the other columns, and `dense` that of those columns.
    """

    def __init__(self, group_weights: Floats, diagonal: Floats, cross: Floats, dense: Floats) -> None:
        self._group_weights, self._diagonal, self._cross, self._dense = group_weights, diagonal, cross, dense

    def variances(self, whitened: Whitened) -> Floats:
        rows, dense, _ = whitened
        mixed = (
            2 * rows.groups_times(self._cross / np.sqrt(self._group_weights)[:, None]) + dense @ self._dense
        )
        on_groups = rows.group_squares(self._diagonal / self._group_weights)
        return np.asarray(on_groups + np.einsum("ij,ij->i", mixed, dense))

    def joint(self, coordinates: Floats) -> Floats:
        groups, dense = np.hsplit(coordinates, [len(self._diagonal)])
        mixed = groups @ self._cross @ dense.T
        return np.asarray(
            (groups * self._diagonal) @ groups.T + mixed + mixed.T + dense @ self._dense @ dense.T
        )


def _cross_products(solution: Solution, runs: Iterable[tuple[Whitened, Floats]]) -> InBlocks:
    """Sum the weighted cross products of rows that each lie in one group."""
    groups, width = solution.matrix.groups, solution.basis.inverse_factor.shape[1]
    diagonal, cross, dense = np.zeros(groups), np.zeros((groups, width)), np.zeros((width, width))
    for whitened, weights in runs:
        roots = np.sqrt(weights)
        weighted = whitened.dense * roots[:, None]
        dense += weighted.T @ weighted
        for group, entries in zip(whitened.rows.levels.T, whitened.rows.level_weights.T, strict=True):
            diagonal += totals(group, weights * entries**2, groups)
            scales = roots * entries
            for total, column in zip(cross.T, weighted.T, strict=True):
                total += totals(group, column * scales, groups)
    group_weights = solution.basis.group_weights
    return InBlocks(group_weights, diagonal / group_weights, cross / np.sqrt(group_weights)[:, None], dense)


def sandwich(solution: Solution, variances: Floats) -> Covariance:
    """Give the covariance for independent rows, each with its own variance after weighting."""
    weights = solution.matrix.weights
    scaled = variances if weights is None else variances * weights
    return _cross_products(
        solution, ((whitened, scaled[rows]) for rows, whitened in solution.whitened_rows())
    )


def heteroskedastic(solution: Solution, kind: str) -> Covariance:
    """Compute the covariance HC0, HC1, HC2 or HC3 (MacKinnon and White, 1985)."""
    matrix = solution.matrix
    squares = solution.residuals**2 * (1.0 if matrix.weights is None else matrix.weights)
    if kind == "hc1":
        squares *= matrix.height / solution.df
    elif kind != "hc0":
        residual_share = 1 - solution.leverage
        squares = np.where(residual_share > 0, squares / residual_share ** (1 if kind == "hc2" else 2), 0.0)
    return sandwich(solution, squares)


def _fewer_rows(table: Floats) -> Floats:
    """Give a table with the same cross products, and no more rows than columns."""
    return np.asarray(np.linalg.qr(table, mode="r")) if len(table) > table.shape[1] else table


def _corrected_scores(solution: Solution, clusters: int) -> Floats:
    """Give each row's weighted residual, enlarged as HC1 does for this many clusters."""
    matrix = solution.matrix
    correction = clusters / (clusters - 1) * (matrix.height - 1) / solution.df
    return solution.residuals * (math.sqrt(correction) * (1.0 if matrix.weights is None else matrix.weights))


def _clustered_within_groups(solution: Solution, clusters: Ints, cells: Ints) -> Covariance:
    """Do as `Clustered` does, for clusters that each lie in one group. Their scores are then like rows."""
    matrix, count = solution.matrix, int(clusters.max()) + 1
    scores = _corrected_scores(solution, count)
    groups = np.zeros(count, np.intp)
    groups[clusters] = cells
    dense = matrix.tabulate(slice(None), clusters, count, scores, groups=False)
    sums = Contrasts.of_rows(groups[:, None], dense, matrix.groups)
    sums = replace(sums, level_weights=totals(clusters, scores, count)[:, None])
    return _cross_products(solution, [(solution.whiten(sums), np.ones(count))])


class Clustered:
    """For rows that are independent between clusters but not within them: the HC1 of R's `vcovCL`."""

    def __init__(self, solution: Solution, clusters: Ints) -> None:
        matrix = solution.matrix
        self._solution, self._clusters = solution, clusters
        self.count = int(clusters.max()) + 1
        self._scores = _corrected_scores(solution, self.count)
        self._kept: Floats | None = None
        groups, cells = matrix.groups, matrix.strips[0].cells
        if groups and cells is not None and is_within(cells, groups, clusters):
            # Residuals sum to 0 in each group, so only the other columns have scores.
            sums = matrix.tabulate(slice(None), clusters, self.count, self._scores, groups=False)
            self._kept = np.pad(
                _fewer_rows(sums @ solution.basis.inverse_factor[groups:]), ((0, 0), (groups, 0))
            )
        elif self.count * matrix.width <= _KEPT_SCORES:
            self._kept = _fewer_rows(np.vstack(list(self._cluster_scores())))

    def _cluster_scores(self) -> Iterator[Floats]:
        """Give rows whose cross products add up to the covariance."""
        if self._kept is not None:
            yield self._kept
            return
        matrix, clusters = self._solution.matrix, self._clusters
        for some in chunks(self.count, matrix.width):
            rows = np.flatnonzero((clusters >= some.start) & (clusters < some.stop))
            sums = matrix.tabulate(
                rows, clusters[rows] - some.start, some.stop - some.start, self._scores[rows]
            )
            yield self._solution.basis.coordinates(sums)

    def variances(self, whitened: Whitened) -> Floats:
        rows, dense, _ = whitened
        groups, group_lengths = rows.groups, np.sqrt(self._solution.basis.group_weights)
        result = np.zeros(len(rows))
        for scores in self._cluster_scores():
            for some in chunks(len(scores), len(rows)):
                images = (
                    rows.groups_times((scores[some, :groups] / group_lengths).T)
                    + dense @ scores[some, groups:].T
                )
                result += np.einsum("ij,ij->i", images, images)
        return result

    def joint(self, coordinates: Floats) -> Floats:
        images = (coordinates @ scores.T for scores in self._cluster_scores())
        return sum((image @ image.T for image in images), np.zeros((len(coordinates),) * 2))


def _one_way(solution: Solution, clusters: Ints) -> Covariance:
    """Give the quickest form of a clustered covariance."""
    matrix, count = solution.matrix, int(clusters.max()) + 1
    if count == matrix.height:
        return heteroskedastic(solution, "hc1")
    cells = matrix.group_codes
    fits_in_memory = count * (matrix.width - matrix.groups) <= _KEPT_SCORES
    if cells is not None and fits_in_memory and is_within(clusters, count, cells):
        return _clustered_within_groups(solution, clusters, cells)
    cure = "cluster by one column, or use fewer levels"
    limits.refuse_above(_MOST_SCORES, count * matrix.width, "clusters times model columns", cure)
    return Clustered(solution, clusters)


class TwoWayClustered:
    """For rows that are independent unless they share one of two clusters.

    It is the sum of the two clustered covariances, less that of their combinations, which both hold
    (Cameron, Gelbach and Miller, 2011).
    """

    def __init__(self, solution: Solution, first: Ints, second: Ints) -> None:
        both = np.unique(first.astype(np.int64) * (second.max() + 1) + second, return_inverse=True)[1]
        self._first, self._second, self._both = (_one_way(solution, one) for one in (first, second, both))

    def variances(self, whitened: Whitened) -> Floats:
        first, second, both = (one.variances(whitened) for one in (self._first, self._second, self._both))
        return first + second - both

    def joint(self, coordinates: Floats) -> Floats:
        first, second, both = (one.joint(coordinates) for one in (self._first, self._second, self._both))
        return first + second - both
