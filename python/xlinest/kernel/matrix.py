"""A design matrix that keeps factors as integer codes, and the passes over its rows."""

import copy
import math
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlinest.kernel import doubled
from xlinest.kernel.doubled import Pair

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Bools = NDArray[np.bool_]
type Power = tuple[Floats, float, int]
"""`(values - center) ** exponent`, kept apart so that it can be formed to 32 digits."""

_CELLS_AT_ONCE = 1_000_000
_CELLS_IN_RUN, _ROWS_IN_RUN = 120_000, 500
_ROWS_IN_CACHE = 8_192
_CELLS_IN_CACHE = 65_536
_FEW_COLUMNS = 8
_ROWS_IN_SUM = 512
_HAS_BLAS = sys.platform != "emscripten"


class Strip(NamedTuple):
    """A run of columns of which each row fills at most one, such as a factor's dummies.

    The entry that a row fills holds the product of `powers`.
    """

    cells: Ints | None
    """Each row's cell of a factor or of crossed factors. None is one cell for all rows."""
    columns: Ints
    """Each cell's column, or -1 for a baseline."""
    powers: Sequence[Power] = ()


def product(powers: Sequence[Power]) -> Floats | None:
    """Give the product of the powers in each row. None stands for a column of ones."""
    result = None
    for values, center, exponent in powers:
        centered = values - center if center else values
        for _ in range(exponent):
            result = centered if result is None else result * centered
    return result


def exact_product(powers: Sequence[Power], rows: slice) -> Pair | None:
    """Give `product` for some rows, in 32 digits."""
    result = None
    for values, center, exponent in powers:
        centered = doubled.two_sum(values[rows], -center)
        for _ in range(exponent):
            result = centered if result is None else doubled.multiply(result, centered)
    return result


def totals(cells: Ints | None, values: Floats | None, count: int) -> Floats:
    """Give the sum of the values in each cell. Without values, the number of rows."""
    if cells is None:
        return np.atleast_1d(np.sum(values))  # type: ignore[arg-type]
    sums = np.zeros(count)
    np.add.at(sums, cells, 1.0 if values is None else values)
    return sums


def weighted_norm(vector: Floats, weights: Floats | None) -> float:
    return math.sqrt((vector if weights is None else vector * weights) @ vector)


def is_within(inner: Ints, count: int, outer: Ints | Floats) -> bool:
    """Tell whether the rows of each of `count` inner cells all have one outer cell, or one value."""
    outer_of = np.zeros(count, outer.dtype)
    for rows in (slice(_ROWS_IN_CACHE), slice(None)):  # the first rows usually settle it
        outer_of[inner[rows]] = outer[rows]
        if (outer_of.take(inner[rows]) != outer[rows]).any():
            return False
    return True


def _times(a: Floats | None, b: Floats | None) -> Floats | None:
    return a if b is None else b if a is None else a * b


def _gram(block: Floats, weights: Floats | None) -> Floats:
    """Give the weighted products of the block's rows.

    BLAS halves the work of a matrix times its transpose, but for a few long rows it is quicker one by one.
    The browser has no BLAS. One long sum would cost its standard errors a digit, so it adds up short runs.
    """
    products = np.zeros((len(block), len(block)))
    if _HAS_BLAS and len(block) <= _FEW_COLUMNS and block.size > _CELLS_IN_CACHE:
        for place, row in enumerate(block):
            products[place, : place + 1] = block[: place + 1] @ (row if weights is None else row * weights)
        return products + np.tril(products, -1).T
    if _HAS_BLAS and weights is None:
        return np.asarray(block @ block.T)
    step = max(_CELLS_IN_CACHE // len(block), _ROWS_IN_SUM) if _HAS_BLAS else _ROWS_IN_SUM
    for start in range(0, block.shape[1], step):
        run = block[:, start : start + step]
        if weights is not None:
            run = run * np.sqrt(weights[start : start + step])
        products += run @ run.T if _HAS_BLAS else np.einsum("ik,jk->ij", run, run)
    return products


def chunks(height: int, width: int) -> Iterator[slice]:
    """Give runs of rows small enough to hold densely and, if they are narrow, to stay in the cache."""
    width = max(1, width)
    step = max(1, _CELLS_IN_RUN // width, min(_ROWS_IN_RUN, _CELLS_AT_ONCE // width))
    return (slice(start, min(start + step, height)) for start in range(0, height, step))


class Matrix:
    """`height` rows of `width` columns, with optional weights.

    If `groups` is not 0, the first strip holds the first `groups` columns: an indicator of every level of
    one factor, or the constant. Their cross products are diagonal, so they are never factored.
    """

    def __init__(
        self, strips: Sequence[Strip], height: int, width: int, groups: int, weights: Floats | None = None
    ) -> None:
        self.strips = strips
        self.height, self.width, self.groups = height, width, groups
        self.weights = weights
        self.values = [product(strip.powers) for strip in strips]

    @property
    def group_codes(self) -> Ints | None:
        """The group of each row, or None if there are fewer than two groups."""
        return self.strips[0].cells if self.groups > 1 else None

    def reweighted(self, weights: Floats) -> Self:
        """Make the same columns with other weights. The two share their memory."""
        twin = copy.copy(self)
        twin.weights, twin._parts = weights, self._parts
        return twin

    @cached_property
    def _parts(self) -> tuple[Floats, Ints, list[tuple[Strip, Floats | None]]]:
        """Single columns side by side for BLAS, their positions, and the strips that stay coded."""
        single: list[tuple[Strip, Floats | None]] = []
        coded: list[tuple[Strip, Floats | None]] = []
        for number, (strip, values) in enumerate(zip(self.strips, self.values, strict=True)):
            absorbed = self.groups and number == 0
            is_single = strip.cells is None or len(strip.columns) == 2 and strip.columns[0] < 0
            (single if is_single and not absorbed else coded).append((strip, values))
        block = np.empty((len(single), self.height))
        for row, (strip, values) in zip(block, single, strict=True):
            row[:] = 1.0 if values is None else values
            if strip.cells is not None:
                row *= strip.cells
        return block, np.array([strip.columns[-1] for strip, _ in single], np.intp), coded

    def times(self, coefficients: Floats) -> Floats:
        """Compute X b: the fitted value of each row."""
        block, positions, coded = self._parts
        padded = np.concatenate([coefficients, [0.0]])  # a baseline's -1 finds the zero
        result: Floats = padded[positions] @ block
        for strip, values in coded:
            effect = padded[strip.columns]
            if strip.cells is not None:
                effect = effect.take(strip.cells)
            result += effect if values is None else effect * values
        return result

    def gradient(self, vector: Floats) -> Floats:
        """Compute X'Wv: the weighted inner product of every column with the vector."""
        block, positions, coded = self._parts
        weighted = vector if self.weights is None else vector * self.weights
        result = np.zeros(self.width + 1)
        result[positions] = block @ weighted
        for strip, values in coded:
            result[strip.columns] = totals(strip.cells, _times(weighted, values), len(strip.columns))
        return result[:-1]

    def squares(self, vector: Floats) -> float:
        """`sum` adds in pairs. A dot product's running sum would cost F a digit on thousands of rows."""
        return float(((vector if self.weights is None else vector * self.weights) * vector).sum())

    def norm(self, vector: Floats) -> float:
        return weighted_norm(vector, self.weights)

    def cross_products(self) -> tuple[Floats, Floats]:
        """Compute the weight of each group, and the products of all columns with those after the groups."""
        block, positions, coded = self._parts
        groups = self.groups
        # The last row and the last column catch the baselines.
        products = np.zeros((self.width + 1, self.width - groups + 1))

        def put(rows: Ints, columns: Ints, table: Floats) -> None:
            products[rows[:, None], np.maximum(columns - groups, -1)] = table
            if rows is not columns and rows[-1] >= groups:
                products[columns[:, None], np.maximum(rows - groups, -1)] = table.T

        if len(block):
            put(positions, positions, _gram(block, self.weights))
        group_weights = np.zeros(0)
        for number, (strip, values) in enumerate(coded):
            cells, columns = strip.cells, strip.columns
            weighted = _times(values, self.weights)
            if groups and number == 0:
                uniform = cells is None and weighted is None
                group_weights = np.array([float(self.height)]) if uniform else totals(cells, weighted, groups)
            if len(block) and cells is None and weighted is not None:
                put(columns, positions, (block @ weighted)[None])
            elif len(block):
                sums = [totals(cells, _times(row, weighted), len(columns)) for row in block]
                put(columns, positions, np.array(sums).T)
            joint: dict[int, Ints] = {}  # strips of the same factors share their cells
            for other, other_values in coded[max(number, 1 if groups else 0) :]:
                both = _times(weighted, other_values)
                count = len(other.columns)
                if cells is other.cells:
                    table = np.diag(totals(cells, both, count))
                else:
                    assert other.cells is not None
                    if id(other.cells) not in joint:
                        joint = {
                            id(other.cells): other.cells if cells is None else cells * count + other.cells
                        }
                    table = totals(joint[id(other.cells)], both, len(columns) * count).reshape(-1, count)
                put(columns, other.columns, table)
        return group_weights, products[:-1, :-1]

    def exact_pass(self, response: Sequence[Power], coefficients: Pair) -> tuple[Floats, Floats]:
        """Compute the residuals and their `gradient`, formed to 32 digits and then rounded."""
        high, low = np.append(coefficients[0], 0.0), np.append(coefficients[1], 0.0)
        residuals = np.empty(self.height)
        sums = np.zeros((2, self.width + 1))
        gradient: Pair = (0.0, 0.0)
        for start in range(0, self.height, _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            zeros = np.zeros(len(residuals[rows]))
            residual = exact_product(response, rows) or (zeros, zeros)
            pieces = [
                (columns, None if cells is None else cells[rows], exact_product(powers, rows))
                for cells, columns, powers in self.strips
            ]
            for columns, cells, values in pieces:
                at = columns[0] if cells is None else columns[cells]
                effect = (-high[at], -low[at])
                residual = doubled.add(residual, doubled.multiply(effect, values) if values else effect)
            residuals[rows] = residual[0]
            if self.weights is not None:
                residual = doubled.multiply(residual, (self.weights[rows], 0.0))
            for columns, cells, values in pieces:

                def total(terms: Any, cells: Ints | None = cells, count: int = len(columns)) -> Floats:
                    return totals(cells, terms, count)

                sums[:, columns] = doubled.summed(
                    doubled.multiply(residual, values) if values else residual, total
                )
            gradient = doubled.add(gradient, (sums[0], sums[1]))
        return residuals, gradient[0][:-1]

    def tabulate(
        self, rows: Ints | slice, labels: Ints, count: int, vector: Floats | None = None, groups: bool = True
    ) -> Floats:
        """Add up some rows under `count` labels, each row times its entry of the vector.

        With a label of its own for each row, this writes the rows out. The `groups` may be left out.
        """
        first = 0 if groups else self.groups
        table = np.zeros((count, self.width - first + 1))  # the last column catches baselines
        starts = labels * table.shape[1]
        for strip, values in list(zip(self.strips, self.values, strict=True))[1 if first else 0 :]:
            columns = np.where(strip.columns < 0, table.shape[1] - 1, strip.columns - first)
            at = columns[0] if strip.cells is None else columns.take(strip.cells[rows])
            entries = _times(None if values is None else values[rows], vector)
            np.add.at(table.reshape(-1), starts + at, 1.0 if entries is None else entries)
        return table[:, :-1]

    def rows(self, rows: Ints | slice) -> tuple[Ints, Floats]:
        """Give some rows: the group of each, as a column (or none), and the other columns written out."""
        count = rows.stop - rows.start if isinstance(rows, slice) else len(rows)
        cells = self.group_codes
        group = np.zeros((count, self.groups), np.intp) if cells is None else cells[rows][:, None]
        return group, self.tabulate(rows, np.arange(count), count, groups=False)
