"""The covariance of Newey and West (Econometrica 55, 1987), for errors that are correlated in time.

In the orthonormal basis Q it is n/(n-k) S'KS. Row i of S is the score w e q of row i, and K holds Bartlett's
weight 1 - d/(L+1) for two rows of one series that are d ≤ L apart in time order. K is never written out: it
is a moving sum of L+1 rows, taken twice.
"""

import math

import numpy as np

from xlinest.cells import ArgumentError, limits
from xlinest.cells.wording import counted
from xlinest.data.time.timeline import Timeline
from xlinest.kernel.matrix import Floats, is_within, totals
from xlinest.kernel.solution import Solution, Whitened

_MOST_CELLS = 500_000_000


def chosen_lags(timeline: Timeline, lags: int | None) -> int:
    """Give the lags that were asked for, or else Newey and West's rule for the length of the
    longest series.
    """
    longest = int(np.bincount(timeline.series).max())
    if lags is None:
        return min(math.floor(4 * (longest / 100) ** (2 / 9)), longest - 1)
    if lags >= longest:
        raise ArgumentError(
            f"lags={lags} needs a longer series than this one of {counted(longest, 'row')}; use fewer lags."
        )
    return lags


class NeweyWest:
    """Groups that hold whole series are uncorrelated with each other, so their block is a diagonal."""

    def __init__(self, solution: Solution, timeline: Timeline, lags: int) -> None:
        matrix, basis = solution.matrix, solution.basis
        self._solution, self._width = solution, lags + 1
        # Each row's place on one line, with enough zeros around each series to keep it from the next.
        self._places = np.empty(matrix.height, np.intp)
        self._places[timeline.order] = np.arange(matrix.height) + self._width * np.cumsum(timeline.is_first)
        length = int(self._places.max()) + self._width
        limits.refuse_above(limits.RESULT_CELLS, length, "rows and lags of all series", "use fewer lags")
        cells = matrix.group_codes
        series = timeline.series
        is_diagonal = cells is not None and is_within(series, int(series[-1]) + 1, cells[timeline.order])
        self._first = first = matrix.groups if is_diagonal else 0
        columns = basis.rank - first
        cure = "use fewer terms, or cluster="
        limits.refuse_above(limits.MODEL_COLUMNS, columns, "model columns with se=HAC", cure)
        work = columns * (length + matrix.height * len(matrix.strips) // 20)
        limits.refuse_above(_MOST_CELLS, work, "rows times columns with se=HAC", cure)

        residuals = solution.residuals * math.sqrt(matrix.height / solution.df)
        scores = residuals if matrix.weights is None else residuals * matrix.weights
        self._diagonal = np.zeros(0)
        if is_diagonal:
            self._diagonal = totals(cells, scores * self._smoothed(scores), first) / basis.group_weights
        self._columns = np.empty((basis.rank, columns))
        for place in range(columns):
            vector = matrix.times(basis.coefficients(np.eye(1, basis.rank, first + place)[0]))
            smoothed = self._smoothed(scores * vector)
            self._columns[:, place] = basis.coordinates(matrix.gradient(residuals * smoothed))

    def _smoothed(self, values: Floats) -> Floats:
        """Compute K times a vector."""
        width = self._width
        line = np.zeros(self._places.max() + width + 1)
        line[self._places] = values
        for _ in range(2):
            sums = np.concatenate([[0.0], np.cumsum(line)])
            line = sums[width:] - sums[:-width]
        return line[self._places - (width - 1)] / width

    def variances(self, whitened: Whitened) -> Floats:
        first, weights = self._first, self._solution.basis.group_weights
        if not first:
            coordinates = self._solution.coordinates(whitened)
            return np.asarray(np.einsum("ij,ij->i", coordinates @ self._columns, coordinates))
        rows, dense, _ = whitened
        cross = self._columns[:first] / np.sqrt(weights)[:, None]
        mixed = 2 * rows.groups_times(cross) + dense @ self._columns[first:]
        return np.asarray(rows.group_squares(self._diagonal / weights) + np.einsum("ij,ij->i", mixed, dense))

    def joint(self, coordinates: Floats) -> Floats:
        first = self._first
        groups, others = coordinates[:, :first], coordinates[:, first:]
        mixed = groups @ self._columns[:first] @ others.T
        return np.asarray(
            (groups * self._diagonal) @ groups.T + mixed + mixed.T + others @ self._columns[first:] @ others.T
        )
