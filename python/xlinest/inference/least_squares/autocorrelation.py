"""The distribution of the Durbin-Watson statistic, which depends on the model's columns.

With D taking differences of neighboring rows and Q an orthonormal basis of the weighted columns, the
statistic is the mean of the eigenvalues of D'D outside Q, each weighted by an independent chi-squared
(Durbin and Watson, Biometrika 37, 1950).
"""

import math

import numpy as np

from xlinest.data.split import Bools, Floats, Ints
from xlinest.distributions import normal_cdf
from xlinest.kernel.basis import Basis
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import chunks

_EXACT_BELOW = 100  # rows, as in R's dwtest


def chance_below(statistic: float, basis: Basis, follows: Bools | None = None) -> float:
    """Compute the chance of a statistic below this one, if the errors are independent and normal.

    `follows` tells for each row after the first whether it goes on from the one before, in the same series.
    """
    links = np.ones(basis.matrix.height - 1) if follows is None else follows.astype(float)
    if basis.matrix.height < _EXACT_BELOW:
        return _exact(statistic, basis, links)
    mean, variance = _moments(basis, links)
    return float(normal_cdf((statistic - mean) / math.sqrt(variance)))


def _exact(statistic: float, basis: Basis, links: Floats) -> float:
    """Compute Imhof's integral, by the trapezoid rule on a logarithmic scale."""
    matrix = basis.matrix
    rows, root_weights = np.arange(matrix.height), None if matrix.weights is None else np.sqrt(matrix.weights)
    inside = basis.coordinates(matrix.tabulate(rows, rows, matrix.height, root_weights))
    outside = np.linalg.qr(inside, mode="complete").Q[:, basis.rank :]
    eigenvalues = np.linalg.svd(np.diff(outside, axis=0) * links[:, None], compute_uv=False) ** 2
    eigenvalues = np.pad(eigenvalues, (0, outside.shape[1] - len(eigenvalues)))
    step = 0.05
    scaled = np.exp(np.arange(-40, 40, step))[:, None] * (eigenvalues - statistic)
    integrand = np.sin(np.arctan(scaled).sum(axis=1) / 2) * np.exp(-np.log1p(scaled**2).sum(axis=1) / 4)
    return float(np.clip(0.5 - integrand.sum() * step / math.pi, 0, 1))


def _moments(basis: Basis, links: Floats) -> tuple[float, float]:
    """Compute the statistic's mean and variance (Durbin and Watson, 1950).

    With A = D'D they follow from three traces: of Q'AQ, of its square, and of Q'AAQ. The groups' columns of Q
    have one entry in each row, and only the other columns are written out.
    """
    matrix = basis.matrix
    height, groups = matrix.height, matrix.groups
    root_weights = np.ones(height) if matrix.weights is None else np.sqrt(matrix.weights)
    cells = matrix.group_codes
    cells = np.zeros(height, np.intp) if cells is None else cells
    entries = root_weights / basis.norms[cells] if groups else np.zeros(height)
    degrees = np.convolve(links, [1, 1])  # the diagonal of A, with minus the links beside it
    trace, trace_of_square, trace_with_aa = _group_traces(cells, entries, links, degrees)

    width = basis.inverse_factor.shape[1]
    dense_block, cross_block = np.zeros((width, width)), np.zeros((width, max(groups, 1)))
    for rows in chunks(height, matrix.width - groups):
        padded = slice(max(rows.start - 1, 0), min(rows.stop + 1, height))
        whitened = Contrasts.of_rows(*matrix.rows(padded), groups).times(basis.inverse_factor)
        columns = np.multiply(whitened.T, root_weights[padded], order="C")
        # Each row has a change before it and one after it, which is 0 at the ends of a series.
        changes, first = np.zeros((width, rows.stop - rows.start + 1)), int(rows.start == 0)
        linked = changes[:, first : first + len(whitened) - 1]
        np.subtract(columns[:, 1:], columns[:, :-1], out=linked)
        linked[:, np.flatnonzero(links[padded.start : padded.stop - 1] == 0)] = 0.0
        dense_block += changes[:, 1:] @ changes[:, 1:].T
        images = changes[:, :-1] - changes[:, 1:]  # A times each column
        trace_with_aa += float(np.vdot(images, images))
        images *= entries[rows]
        for sums, image in zip(cross_block, images, strict=True):
            np.add.at(sums, cells[rows], image)
    trace += dense_block.trace()
    trace_of_square += 2 * (cross_block**2).sum() + (dense_block**2).sum()

    df = height - basis.rank
    total = degrees.sum() - trace
    total_of_squares = degrees @ degrees + degrees.sum() - 2 * trace_with_aa + trace_of_square
    return total / df, 2 * (total_of_squares - total**2 / df) / (df * (df + 2))


def _group_traces(cells: Ints, entries: Floats, links: Floats, degrees: Floats) -> tuple[float, float, float]:
    """Compute the three traces for the groups' columns alone. Row i has `entries[i]` in `cells[i]`."""
    on_diagonal = entries * degrees
    neighbors, is_same = entries[:-1] * entries[1:] * links, cells[:-1] == cells[1:]
    diagonal = np.bincount(cells, on_diagonal * entries)
    diagonal -= 2 * np.bincount(cells[1:], neighbors * is_same, len(diagonal))
    pairs = np.minimum(cells[:-1], cells[1:]) * len(diagonal) + np.maximum(cells[:-1], cells[1:])
    if len(diagonal) ** 2 > len(pairs):  # most pairs of groups never meet
        pairs = np.unique(pairs, return_inverse=True)[1]
    off_diagonal = np.bincount(pairs, neighbors * ~is_same)

    # A row of AQ has three entries, which add up where they fall in the same group.
    separately = on_diagonal @ on_diagonal + degrees @ entries**2
    adjacent = (on_diagonal[:-1] * entries[1:] + on_diagonal[1:] * entries[:-1]) @ (is_same * links)
    two_apart = (entries[:-2] * entries[2:] * links[:-1] * links[1:]) @ (cells[:-2] == cells[2:])
    trace_of_square = diagonal @ diagonal + 2 * off_diagonal @ off_diagonal
    return float(diagonal.sum()), float(trace_of_square), float(separately - 2 * adjacent + 2 * two_apart)
