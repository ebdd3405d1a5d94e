"""Inverse prediction: the x at which a fitted curve gives a reading.

The interval holds every x whose prediction interval holds the reading. For a straight line that is Fieller's
interval (Draper and Smith, Applied Regression Analysis, section 3.2). A generalized model has no prediction
interval, and uses the confidence interval of its curve, as for an ED50.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from xlinest.cells import ArgumentError
from xlinest.cells.wording import listed, quoted
from xlinest.data.frames import dataset_of_columns
from xlinest.data.split import Bools, Floats
from xlinest.design.new_rows import NewRows
from xlinest.inference.predictions import predictions
from xlinest.inference.response_scale import ResponseScale, has_own_units, own_scale
from xlinest.models.absorbed import refuse_absorbed
from xlinest.models.model import Model

_POINTS = 257
_REACH = 2.0 ** np.arange(-8, 30, 0.25)
"""How far the curve is followed beyond the data, in widths of the data."""
_HALVINGS = 60
_POINTS_AT_ONCE = 1024
"""Predicting at so many points takes about as long as at one, so few readings take several steps at once."""


class Calibrated(NamedTuple):
    """For each reading. What does not exist is NaN."""

    estimate: Floats
    lower: Floats
    upper: Floats
    has_band: Bools
    """The reading has a prediction interval to invert. Where it has none, `Calibration.no_band` says why."""


class Calibration:
    """The curve of a model along its one numeric column."""

    def __init__(self, model: Model, level: float) -> None:
        refuse_absorbed(model, "LM_INVERSE")
        formula = model.formula
        headers = list(dict.fromkeys(header for variable in formula.variables for header in variable.columns))
        if len(headers) != 1 or any(variable.kind == "factor" for variable in formula.variables):
            found = f"has {listed(list(map(quoted, headers)))}" if headers else "has none"
            cure = "use a model such as signal ~ conc, and where= to fit one group at a time"
            raise ArgumentError(
                f"LM_INVERSE needs a model of one numeric column, but this one {found}; {cure}."
            )
        if not (model.link or has_own_units(model)):
            raise ArgumentError(
                f"LM_INVERSE cannot undo {formula.response.label} to reach a reading; put that response in a "
                "column of its own."
            )
        self.is_of_means = bool(model.link)
        """The interval is then that of the curve, and leaves out the scatter of a single reading."""
        self.exposure = model.sample.options.exposure
        self.header, self._model, self._level = headers[0], model, level
        self._scale, self._linear = own_scale(model), ResponseScale(model, "model")
        values = model.sample.numbers(self.header)
        self.range = float(values.min()), float(values.max())
        self.no_band = ""
        self._branch = self._monotonic_branch()
        self.turns = len(self._branch) == 0
        """Within the data the curve turns or is level, so a reading stands for no one x."""

    def _monotonic_branch(self) -> Floats:
        """Give values of x through the data, and beyond it as far as the curve keeps its direction."""
        low, high = self.range
        toward_zero = [end / (1 + _REACH) for end in self.range]  # a logarithm's curve ends only there
        x = np.linspace(low, high, _POINTS), low - (high - low) * _REACH, high + (high - low) * _REACH
        grid: Floats = np.unique(np.concatenate([*x, *toward_zero]))
        grid = grid[np.diff(grid, prepend=-np.inf) > 1e-9 * np.minimum(np.abs(grid), high - low)]
        steps = np.sign(np.diff(self._band(grid, {}, self._linear)[0]))
        first, last = np.searchsorted(grid, self.range).clip(max=len(grid) - 1).tolist()
        if first == last or abs(steps[first]) != 1 or (steps[first:last] != steps[first]).any():
            return np.zeros(0)
        breaks = np.flatnonzero(steps != steps[first])
        return grid[
            breaks[breaks < first].max(initial=-1) + 1 : breaks[breaks >= last].min(initial=len(steps)) + 1
        ]

    def _band(self, x: Floats, others: Mapping[str, Floats], scale: ResponseScale) -> Floats:
        """Give three rows: the curve at each x, and the lower and the upper end of its band."""
        shape, x = x.shape, x.ravel()
        others = {header: np.broadcast_to(values, shape).ravel() for header, values in others.items()}
        new = NewRows(self._model.design, dataset_of_columns({**others, self.header: x}))
        found = predictions(self._model, new, scale, self._level)
        self.no_band = found.scatter.reason
        band = np.full((3, len(x)), np.nan)
        band[0, new.usable] = np.where(found.fit.inestimable, np.nan, found.fit.value)
        ends = found.confidence if self._model.link else found.prediction
        band[1:, new.usable] = np.where(found.fit.untestable, np.nan, ends)
        return band.reshape(3, *shape)

    def invert(self, readings: Floats, others: Mapping[str, Floats]) -> Calibrated:
        """`others` holds any further columns of the readings that their weights need."""
        branch, others = self._branch, {**others, self._model.formula.response.columns[0]: readings}
        curve = self._band(branch, {}, self._scale)[0]
        branch, curve = branch[np.isfinite(curve)], curve[np.isfinite(curve)]
        direction = 1.0 if curve[-1] >= curve[0] else -1.0
        after = np.searchsorted(direction * curve, direction * readings)
        is_reached = (after > 0) & (after < len(branch))
        after = after.clip(1, len(branch) - 1)

        def falls_short(x: Floats) -> Bools:
            return np.asarray(direction * self._band(x, others, self._scale)[0] < direction * readings)

        estimate = np.where(is_reached, _boundary(falls_short, branch[after - 1], branch[after]), np.nan)
        has_band = np.asarray(np.isfinite(self._band(estimate, others, self._scale)[1:]).any(axis=0))

        def excludes(x: Floats) -> Bools:
            """A row of `x` holds a value below each estimate, and then one above each."""
            _, lower, upper = self._band(x.reshape(len(x), 2, len(readings)), others, self._scale)
            return np.asarray((lower > readings) | (upper < readings)).reshape(x.shape)

        ends = self._first(excludes, np.tile(estimate, 2), branch[[0, -1]].repeat(len(readings)))
        lower, upper = np.split(ends, 2)
        return Calibrated(estimate, lower, upper, has_band)

    def _first(self, holds: Callable[[Floats], Bools], start: Floats, end: Floats) -> Floats:
        """Find the first x on the way from each start to its end at which a condition holds, or else NaN."""
        inside, outside, each = start, np.full(len(start), np.nan), np.arange(len(start))
        distance, width = end - start, self.range[1] - self.range[0]
        outward = np.minimum(width * _REACH[::2, None] / np.abs(distance), 0.5)
        inward = (1 - 2.0 ** -np.arange(1.5, 40, 0.5))[:, None]
        shares = np.vstack([outward, inward.repeat(len(start), axis=1), np.ones(len(start))])
        for xs in np.array_split(start + distance * shares, -(-len(shares) // 2 ** _depth(len(start)))):
            if not (pending := np.isnan(outside) & ~np.isnan(start)).any():
                break
            passed = np.logical_and.accumulate(~holds(xs)).sum(axis=0)
            path = np.vstack([inside, xs, outside])
            inside = np.where(pending, path[passed, each], inside)
            outside = np.where(pending, path[passed + 1, each], outside)
        return _boundary(holds, outside, inside)


def _depth(readings: int) -> int:
    """Give the number of halvings whose possible midpoints are all tried at once."""
    return min(max((_POINTS_AT_ONCE // max(readings, 1)).bit_length() - 1, 1), 6)


def _boundary(holds: Callable[[Floats], Bools], where_true: Floats, where_false: Floats) -> Floats:
    """Bisect between values at which a condition holds and values at which it does not."""
    each, depth = np.arange(len(where_true)), _depth(len(where_true))
    strides = [2**power for power in reversed(range(depth))]
    for _ in range(_HALVINGS // depth):
        middle = where_true / 2 + where_false / 2
        if not ((middle != where_true) & (middle != where_false) & ~np.isnan(middle)).any():
            break
        points = np.empty((2**depth + 1, len(each)))
        points[0], points[-1] = where_true, where_false
        for stride in strides:
            known = points[:: 2 * stride] / 2
            points[stride :: 2 * stride] = known[:-1] + known[1:]
        is_true, last_true = holds(points[1:-1]), np.zeros(len(each), np.intp)
        for stride in strides:
            last_true += stride * is_true[last_true + stride - 1, each]
        where_true, where_false = points[last_true, each], points[last_true + 1, each]
    return where_true / 2 + where_false / 2
