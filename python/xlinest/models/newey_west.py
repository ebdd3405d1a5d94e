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
from xlinest.models.covariance import Covariance, InBlocks

_MOST_CELLS = 500_000_000


def chosen_lags(timeline: Timeline, lags: int | None) -> int:
    """Give the lags that were asked for, or else those of Newey and West's rule for the longest series."""
    longest = int(np.bincount(timeline.series).max())
    if lags is None:
        return min(math.floor(4 * (longest / 100) ** (2 / 9)), longest - 1)
    if lags >= longest:
        raise ArgumentError(
            f"lags={lags} needs a longer series than this one of {counted(longest, 'row')}; use fewer lags."
        )
    return lags


def newey_west(solution: Solution, timeline: Timeline, lags: int) -> Covariance:
    """Groups that hold whole series are uncorrelated with each other, so only their variances are needed."""
    matrix, basis, width = solution.matrix, solution.basis, lags + 1
    # Each row's place on one line, with enough zeros around each series to keep it from the next.
    places = np.empty(matrix.height, np.intp)
    places[timeline.order] = np.arange(matrix.height) + width * np.cumsum(timeline.is_first)
    length = int(places.max()) + width
    limits.refuse_above(limits.RESULT_CELLS, length, "rows and lags of all series", "use fewer lags")
    cells, series = matrix.group_codes, timeline.series
    is_diagonal = cells is not None and is_within(series, int(series[-1]) + 1, cells[timeline.order])
    first = matrix.groups if is_diagonal else 0
    count = basis.rank - first
    cure = "use fewer terms, or cluster="
    limits.refuse_above(limits.MODEL_COLUMNS, count, "model columns with se=HAC", cure)
    work = count * (length + matrix.height * len(matrix.strips) // 20)
    limits.refuse_above(_MOST_CELLS, work, "rows times columns with se=HAC", cure)

    def smoothed(values: Floats) -> Floats:
        """Compute K times a vector."""
        line = np.zeros(length + 1)
        line[places] = values
        for _ in range(2):
            sums = np.cumulative_sum(line, include_initial=True)
            line = sums[width:] - sums[:-width]
        return line.take(places - lags) / width

    residuals = solution.residuals * math.sqrt(matrix.height / solution.df)
    scores = residuals if matrix.weights is None else residuals * matrix.weights
    columns = np.empty((basis.rank, count))
    for place in range(count):
        vector = matrix.times(basis.coefficients(np.eye(1, basis.rank, first + place)[0]))
        columns[:, place] = basis.coordinates(matrix.gradient(residuals * smoothed(scores * vector)))
    if not is_diagonal:
        return _WrittenOut(solution, columns)
    diagonal = totals(cells, scores * smoothed(scores), first) / basis.group_weights
    return InBlocks(basis.group_weights, diagonal, columns[:first], columns[first:])


class _WrittenOut:
    """A covariance that is kept as the whole matrix."""

    def __init__(self, solution: Solution, covariance: Floats) -> None:
        self._solution, self._covariance = solution, covariance

    def variances(self, whitened: Whitened) -> Floats:
        coordinates = self._solution.coordinates(whitened)
        return np.asarray(np.einsum("ij,ij->i", coordinates @ self._covariance, coordinates))

    def joint(self, coordinates: Floats) -> Floats:
        return np.asarray(coordinates @ self._covariance @ coordinates.T)
