"""Contrast matrices, stored so that 20,000 groups need no 20,000 by 20,000 matrix.

A contrast matrix L has a row for each linear combination of the coefficients, and a column for each column
of the model. Its part on the absorbed groups is kept as a sparse matrix plus one of low rank:

    L = [ S + A M | D ]

Row i of S has the entries `level_weights[i]` in the columns `levels[i]`. The few rows of M, `averages`, weigh
all the groups, and A, `average_weights`, combines them. D, `dense`, is the part on the other columns. So
"store 7 minus the mean of all stores" is one entry of S and one of A.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from xlinest.kernel.matrix import Floats, Ints

_FEW_CELLS = 20_000
_CANCELLED = 1e-8
_SAFE_SQUARE = 1e40


@dataclass(frozen=True)
class Contrasts:
    levels: Ints
    level_weights: Floats
    average_weights: Floats
    averages: Floats
    dense: Floats

    @classmethod
    def of(cls, full: Floats, groups: int) -> Self:
        """Give the contrasts whose matrix is written out in full."""
        none = np.zeros((len(full), 0))
        on_groups = np.flatnonzero(full[:, :groups].any(axis=1))
        average_weights = np.zeros((len(full), len(on_groups)))
        average_weights[on_groups, np.arange(len(on_groups))] = 1.0
        return cls(none.astype(np.intp), none, average_weights, full[on_groups, :groups], full[:, groups:])

    @classmethod
    def of_rows(cls, group: Ints, dense: Floats, groups: int) -> Self:
        """Give the contrasts that predict some rows of a matrix, from what `Matrix.rows` returns for them."""
        return cls(group, np.ones(group.shape), np.zeros((len(dense), 0)), np.zeros((0, groups)), dense)

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: Ints | slice) -> Self:
        return type(self)(
            self.levels[rows],
            self.level_weights[rows],
            self.average_weights[rows],
            self.averages,
            self.dense[rows],
        )

    def __sub__(self, other: Self) -> Self:
        if self.averages is other.averages:
            average_weights, averages = self.average_weights - other.average_weights, self.averages
        else:
            average_weights = np.hstack([self.average_weights, -other.average_weights])
            averages = np.vstack([self.averages, other.averages])
        levels = np.hstack([self.levels, other.levels])
        level_weights = np.hstack([self.level_weights, -other.level_weights])
        return type(self)(levels, level_weights, average_weights, averages, self.dense - other.dense)

    @property
    def groups(self) -> int:
        return int(self.averages.shape[1])

    def scaled(self, factors: Floats) -> Self:
        """Give each contrast times its own factor."""
        by = factors[:, None]
        return type(self)(
            self.levels, self.level_weights * by, self.average_weights * by, self.averages, self.dense * by
        )

    def normalized(self) -> tuple[Self, Floats]:
        """Give the contrasts at about size 1, so that they can be squared, and the powers of 2 taken out."""
        sizes = np.ldexp(1.0, np.frexp(self.largest())[1] - 1)
        return self.scaled(1 / sizes), sizes

    def squarable(self) -> tuple[Self, Floats]:
        """Do as `normalized` does, but only if a contrast is too large or too small to be squared."""
        with np.errstate(over="ignore"):
            squares = sum(
                np.einsum("ij,ij->i", part, part)
                for part in (self.level_weights, self.average_weights, self.dense)
            )
        is_safe = np.all((squares > 1 / _SAFE_SQUARE) & (squares < _SAFE_SQUARE))
        return (self, np.ones(len(self))) if is_safe else self.normalized()

    def largest_on_groups(self) -> Floats:
        """Give about the size of each contrast's largest weight on a group."""
        return _largest(np.concatenate([self.level_weights, self.average_weights], axis=1))

    def largest(self) -> Floats:
        """Give about the size of each contrast's largest weight."""
        return _largest(np.concatenate([self.level_weights, self.average_weights, self.dense], axis=1))

    def combined(self, weights: Floats) -> Self:
        """Give the contrasts `weights @ L`: one for each row of `weights`."""
        used = np.flatnonzero(weights.any(axis=0))
        weights, base = weights[:, used], self[used]
        on_groups = base.on_groups()
        kept = on_groups.any(axis=1)
        none = np.zeros((len(weights), 0))
        return type(self)(none.astype(np.intp), none, weights[:, kept], on_groups[kept], weights @ base.dense)

    def on_groups(self) -> Floats:
        """Write out the part on the groups, S + A M."""
        table: Floats = self.average_weights @ self.averages
        for levels, weights in zip(self.levels.T, self.level_weights.T, strict=True):
            table[np.arange(len(self)), levels] += weights
        return table

    @cached_property
    def _small_on_groups(self) -> Floats | None:
        """`on_groups()`, where writing it out costs less than the steps that avoid it."""
        return self.on_groups() if len(self) * self.groups <= _FEW_CELLS else None

    def full(self) -> Floats:
        """Write out the whole contrast matrix L."""
        return np.hstack([self.on_groups(), self.dense])

    def groups_times(self, table: Floats) -> Floats:
        """Compute `on_groups() @ table`."""
        if self._small_on_groups is not None:
            return np.asarray(self._small_on_groups @ table)
        parts = [self.average_weights @ (self.averages @ table)] if len(self.averages) else []
        for levels, weights in zip(self.levels.T, self.level_weights.T, strict=True):
            part = table.take(levels, axis=0)
            parts.append(part if (weights == 1).all() else (part.T * weights).T)
        return sum(parts[1:], parts[0]) if parts else np.zeros((len(self), *table.shape[1:]))

    def times(self, table: Floats) -> Floats:
        """Compute `full() @ table`."""
        rest = table[self.groups :]
        product = _sparse_product(self.dense, rest) if rest.size > _FEW_CELLS else self.dense @ rest
        product += self.groups_times(table[: self.groups])
        return np.asarray(product)

    def group_squares(self, factors: Floats) -> Floats:
        """Compute `on_groups() ** 2 @ factors`, by multiplying out the square of S + A M."""
        if self._small_on_groups is not None:
            return np.asarray(self._small_on_groups**2 @ factors)
        weighted = self.averages * factors
        result: Floats = (self.average_weights @ (weighted @ self.averages.T) * self.average_weights).sum(
            axis=1
        )
        for levels, weights in zip(self.levels.T, self.level_weights.T, strict=True):
            with_sparse = ((self.levels == levels[:, None]) * self.level_weights).sum(axis=1) * factors[
                levels
            ]
            with_averages = (self.average_weights * weighted.T[levels]).sum(axis=1)
            result += weights * (with_sparse + 2 * with_averages)
        return np.maximum(result, 0.0)


def _sparse_product(rows: Floats, table: Floats) -> Floats:
    """Compute `rows @ table` for a wide model, where a coefficient has one column and a term has few."""
    filled = rows != 0
    several = np.count_nonzero(filled, axis=1) > 1
    used = np.flatnonzero(filled[several].any(axis=0))
    if several.all() and len(used) == len(table):
        return np.asarray(rows @ table)
    product: Floats = table[filled.argmax(axis=1)]
    np.multiply(product.T, rows.sum(axis=1), out=product.T)
    product[several] = rows[several].take(used, axis=1) @ table[used]
    return product


def _largest(table: Floats) -> Floats:
    """numpy is slow along short rows, so a tall table is turned on its side first."""
    return np.asarray(
        np.abs(table.T, order="C" if len(table) > 8 * table.shape[1] else "K").max(axis=0, initial=0.0)
    )


def echelon(table: Floats) -> tuple[Ints, Floats]:
    """Find the first rows that are linearly independent, by Gaussian elimination.

    It returns their positions, and the weights that make every row out of them.
    """
    height, width = table.shape
    rows = np.flatnonzero(table.any(axis=1))
    most = min(len(rows), width)
    work = np.hstack([table[rows], np.zeros((len(rows), most))])  # the right half gathers the weights
    pivots: list[int] = []
    for position in range(len(rows)):
        if len(pivots) == most:
            break
        row = work[position]
        column = int(np.abs(row[:width]).argmax())
        if row[column] == 0:
            continue
        row[width + len(pivots)] = -1.0
        below = position + 1 + np.flatnonzero(work[position + 1 :, column])
        touched = np.ix_(below, np.flatnonzero(row))
        before = work[touched]
        after = before - np.outer(work[below, column] / row[column], row[touched[1][0]])
        work[touched] = np.where(np.abs(after) <= _CANCELLED * np.abs(before), 0.0, after)
        row[:] = 0.0
        row[width + len(pivots)] = 1.0
        pivots.append(position)
    weights = np.zeros((height, len(pivots)))
    weights[rows] = work[:, width : width + len(pivots)]
    return rows[pivots], weights
