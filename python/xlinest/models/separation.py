"""Finding the rows that a model can fit perfectly by sending coefficients to infinity.

Let s be 1 for a row that holds only events, -1 for one that holds none, and 0 for any other. The data is
separated if some direction d has s x'd >= 0 in every row, x'd = 0 wherever s is 0, and x'd != 0 somewhere
(Albert and Anderson, Biometrika 1984). The likelihood then rises without end along d, and its limit is the
fit to the rows with x'd = 0 alone. So separated rows get weight 0, and what the other rows cannot estimate
has no finite estimate.

A row is called separated only once such a direction has been found and checked against the data. The size
of a coefficient plays no part.
"""

from collections.abc import Iterable

import numpy as np

from xlinest.kernel.basis import Basis
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import Bools, Floats, Ints, Matrix, Strip, totals
from xlinest.kernel.solution import Solution
from xlinest.models.null_space import NullSpace

_CLEAR_SPLIT = 30.0  # how much further a candidate row must move than any row moves the wrong way
_MOVES = 1e-7  # of the largest movement
_ROUNDING = 1e-11
_CANCELLED = 1e-14  # what rounding leaves of a squared weight that is 0


class SeparatedSpace(NullSpace):
    """The null space of the rows that are not separated. The groups of the `anchors` lie in it too."""

    def __init__(self, solution: Solution, anchors: Ints) -> None:
        super().__init__(solution)
        self._lost = np.zeros(solution.matrix.groups)
        if len(anchors):
            self._lost[_groups_of(solution.matrix)[anchors]] = 1.0

    def inestimable(self, contrasts: Contrasts) -> Bools:
        on_lost = contrasts.group_squares(self._lost) > _CANCELLED * contrasts.largest_on_groups() ** 2
        return np.asarray(on_lost | super().inestimable(contrasts))

    def generic_vector(self) -> tuple[Floats, float]:
        vector, tolerance = super().generic_vector()
        groups = len(self._lost)
        size = float(np.abs(vector[:groups]).max(initial=0.0)) or 1.0
        vector[:groups] += self._lost * size * (2 + np.sqrt(np.arange(groups) + 2.0) * np.pi % 1)
        return vector, tolerance or _ROUNDING


def separated_cells(strips: Iterable[Strip], sides: Floats, separated: Bools) -> Bools:
    """Give these rows, and those of every level or cell whose remaining rows all lie on one side.

    The indicator of such a cell is the direction. Taking one out can leave another one-sided.
    """
    factors = [strip for strip in strips if strip.cells is not None and not strip.powers]
    unchanged = 0
    while unchanged < len(factors):
        cells, columns, _ = factors[0]
        remaining = (~separated).astype(float)
        counts = totals(cells, remaining, len(columns))
        one_sided = (np.abs(totals(cells, sides * remaining, len(columns))) == counts) & (counts > 0)
        unchanged += 1
        if one_sided.any():
            separated, unchanged = separated | one_sided[cells], 1
        factors.append(factors.pop(0))
    return separated


def anchors(matrix: Matrix, left_out: Bools) -> Ints:
    """Give one row of each group that has no rows but those left out.

    The kernel needs some weight in every group. A group's only row is fitted exactly by the group's own
    coefficient, so giving it weight changes no other.
    """
    if not matrix.groups or not left_out.any():
        return np.zeros(0, np.intp)
    cells = _groups_of(matrix)
    some_row = np.zeros(matrix.groups, np.intp)
    some_row[cells] = np.arange(matrix.height)
    return some_row[np.flatnonzero(totals(cells, (~left_out).astype(float), matrix.groups) == 0)]


def _groups_of(matrix: Matrix) -> Ints:
    cells = matrix.strips[0].cells
    return np.zeros(matrix.height, np.intp) if cells is None else cells


def separated_along(
    matrix: Matrix, offsets: Floats, sides: Floats, separated: Bools, change: Floats
) -> Bools:
    """Give these rows, and any more that a step of Newton's method proves to be separated.

    `change` is what the step adds to each row's linear predictor. Under separation the steps settle on a
    direction that moves some rows to their own side and all but leaves the others alone. It is corrected to
    leave them exactly alone, and counts only if it then still moves the first to their side.
    """
    forward = np.where(separated, 0.0, sides * change)
    backward = float(np.where(separated | (forward > 0), 0.0, np.abs(change)).max())
    furthest = float(forward.max())
    if furthest <= _CLEAR_SPLIT * backward:
        return separated
    candidates = forward > max(_CLEAR_SPLIT * backward, _ROUNDING * furthest)
    left_out = separated | candidates
    weights = (~left_out).astype(float)
    weights[anchors(matrix, left_out)] = 1.0
    if weights.any():
        basis = Basis(matrix.reweighted(weights), offsets)
        for _ in range(2):  # the second pass removes what rounding left of the first
            stray = matrix.gradient(np.where(left_out, 0.0, change))
            change = change - matrix.times(basis.correction(stray)[0])
    forward = np.where(candidates, sides * change, 0.0)
    if forward.max() < furthest / 2 or forward.min() < -_ROUNDING * furthest:
        return separated
    return separated | (forward > _MOVES * furthest)
