"""The arithmetic of charts: fitted curves, histograms and normal quantiles."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlinest.data.split import Floats, Ints
from xlinest.distributions import normal_quantile
from xlinest.inference.grid.grid_factors import GridFactor
from xlinest.inference.grid.reference_grid import ReferenceGrid
from xlinest.inference.response_scale import ResponseScale
from xlinest.models.model import Model

MOST_POINTS = 1000
"""A spreadsheet draws more points than this slowly, and they hide each other."""


class Curves(NamedTuple):
    """Adjusted means along a column, with a row for each x and a column for each group. NaN is a gap."""

    x: Floats
    fit: Floats
    lower: Floats
    upper: Floats


def shown_rows(model: Model) -> Ints:
    """Give the used rows that charts show. Their order is random, so any first few are a fair sample."""
    return model.cached("shown rows", lambda: np.random.default_rng(0).permutation(model.size)[:MOST_POINTS])


def cell_of_each_row(grid: ReferenceGrid, by: Sequence[GridFactor]) -> Ints:
    """Give the position among `grid.cells(by)` of each used row's levels."""
    if not by:
        return np.zeros(grid.model.size, np.intp)
    cells, shape = grid.cells(by), [len(factor.levels) for factor in by]
    positions = np.zeros(shape, np.intp)
    positions[tuple(cells[factor] for factor in by)] = np.arange(len(cells[by[0]]))
    return np.asarray(positions[tuple(factor.codes for factor in by)])


def curves(
    grid: ReferenceGrid,
    header: str,
    values: Floats,
    by: Sequence[GridFactor],
    scale: ResponseScale,
    level: float,
    steps: int,
) -> Curves:
    """Give each group's curve with its confidence band, over the span of that group's own values.

    The x are evenly spaced steps and each group's two ends. So their number does not depend on the data.
    """
    groups, count = cell_of_each_row(grid, by), len(grid.cells(by)[by[0]]) if by else 1
    known = ~np.isnan(values)
    lows, highs = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lows, groups[known], values[known])
    np.maximum.at(highs, groups[known], values[known])
    low, high = lows.min(), highs.max()
    ends = np.clip([*lows, *highs], low, high)
    x = np.sort(np.concatenate([np.linspace(low, high, steps + 1)[1:-1], ends]))
    figures = np.full((3, len(x), count), np.nan)
    for row, value in enumerate(x.tolist()):
        linear = grid.model.estimate(grid.contrasts(by, {header: value}))
        lower, upper = scale.interval(*linear.interval(level), linear.value)
        figures[:, row] = scale(linear.value)[0], lower, upper
        figures[1:, row, linear.untestable] = np.nan
        figures[:, row, linear.inestimable | (value < lows) | (value > highs)] = np.nan
    return Curves(x, *figures)


def round_step(rough: float, steps: Sequence[float] = (1.0, 2.0, 2.5, 5.0)) -> float:
    """Give the least of the steps, times a power of ten, that is at least `rough`."""
    unit = 10.0 ** math.floor(math.log10(rough))
    return unit * next((step for step in steps if step * unit >= rough), 10.0)


def histogram(values: Floats, bins: int) -> tuple[Floats, Floats]:
    """Give the bins' centers, which are multiples of a round width, and their counts."""
    values = values[np.isfinite(values)]
    span = float(np.ptp(values)) if len(values) else 0.0
    width = round_step(span / (bins - 1)) if span else 1.0
    numbers = np.floor(values / width + 0.5).astype(np.intp)
    first = (numbers.min() + numbers.max() - bins + 2) // 2 if len(values) else 0
    centers = np.round(np.arange(first, first + bins) * width, 2 - math.floor(math.log10(width)))
    return centers, np.bincount(numbers - first, minlength=bins).astype(float)


def normal_scores(values: Floats) -> Floats:
    """Give the normal quantile of each value's rank, as R's `qqnorm` does. A NaN has none."""
    known = np.flatnonzero(~np.isnan(values))
    offset = 3 / 8 if len(known) <= 10 else 1 / 2
    shares = (np.arange(1, len(known) + 1) - offset) / (len(known) + 1 - 2 * offset)
    scores = np.full(len(values), np.nan)
    scores[known[np.argsort(values[known], kind="stable")]] = normal_quantile(shares)
    return scores
