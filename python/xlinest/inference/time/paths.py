"""Forecasts that have no closed form, from seeded simulations of the future.

That is so where a lag of the response is carried forward, and where the response is a count or an amount.
Each path draws its own ρ, variance and coefficients, and then its own errors, step by step. The first path
draws nothing: it has the estimates and no new errors, and is the forecast.
"""

import numpy as np

from xlinest.cells import ArgumentError, CellError, limits
from xlinest.cells.wording import quoted
from xlinest.data.split import Floats, Ints
from xlinest.design.future import Future
from xlinest.inference.response_scale import ResponseScale, has_own_units
from xlinest.inference.time.outcomes import draw_outcomes
from xlinest.inference.time.working import WorkingRegression
from xlinest.kernel.matrix import product
from xlinest.language.syntax import TextMatch, names
from xlinest.models.glm import GeneralizedLinearModel
from xlinest.models.model import Model

_PATHS = 10_000
_MOST_ROWS = 2_000
_MOST_PLAIN_ROWS = 20_000  # without intervals there is only one path
_MOST_UNDEFINED = 0.01  # of the paths, as where one falls below 0 and its logarithm is a predictor


class Paths:
    """`problems` holds the rows that have no forecast, and gains those that follow from such a row."""

    def __init__(
        self,
        model: Model,
        future: Future,
        working: WorkingRegression,
        problems: dict[int, tuple[CellError, str]],
    ) -> None:
        self._model, self._future, self._working, self._problems = model, future, working, problems
        self._random = np.random.default_rng(0)
        self._moving = [one for one in model.formula.variables if future.carried.keys() & set(one.columns)]
        self._own_units = self._response_units() if future.carried else None

    def _response_units(self) -> ResponseScale:
        """Give the scale on which the response is the column that is lagged."""
        model, carried = self._model, self._future.carried
        header = next(iter(carried))
        compared = (
            side.text
            for variable in model.formula.variables
            for name in names(variable.expression)
            if isinstance(name.derived, TextMatch)
            for side in name.derived.columns
        )
        is_number = all(one.kind != "factor" for one in self._moving) and carried.keys().isdisjoint(compared)
        if model.is_logistic:
            reason = "a logistic model forecasts a chance, and not the outcome"
        elif not is_number:
            reason = "the model takes it as a category"
        elif len(self._future.outcomes) > 1 or not has_own_units(model):
            reason = f"it does not follow from {quoted(model.formula.response.label)}"
        else:
            return ResponseScale(model, "original")
        steps = min(lag.steps for lag in carried.values())
        raise ArgumentError(
            f"{header} cannot be carried forward, since {reason}; remove it, or forecast no further than "
            f"{steps:,} ahead."
        )

    def _draw_parameters(self, count: int) -> None:
        """Set ρ, σ and the shifts of the coefficients, for the first path and `count` others."""
        errors, random = self._working.errors, self._random
        self._rho, self._sigma = np.zeros(count + 1), np.zeros(count + 1)
        self._shifts = np.zeros((self._working.columns.shape[1], count + 1))
        if self._working.solution.perfect:
            return
        if not self._model.link:
            self._rho[0], self._shifts[:, 0] = errors.best.rho[0], errors.best.solved()[0][0]
        if not count:
            return
        fits, weights = errors.plausible
        chosen = np.searchsorted(np.cumsum(weights), (np.arange(count) + 0.5) / count)
        self._rho[1:] = fits.rho[chosen]
        self._sigma[1:] = np.sqrt(fits.squares[chosen] / random.chisquare(errors.df, count))
        for place, (coefficients, factor) in enumerate(zip(*fits.solved(), strict=True)):
            paths = np.flatnonzero(chosen == place) + 1
            noise = factor @ random.standard_normal((len(factor), len(paths)))
            self._shifts[:, paths] = coefficients[:, None] + noise * self._spread(paths)

    def _spread(self, paths: Ints) -> Floats:
        """Counts are taken to vary at least as their family says."""
        is_fixed = (
            isinstance(self._model, GeneralizedLinearModel) and not self._model.family.estimates_dispersion
        )
        return np.maximum(self._sigma[paths], 1.0 if is_fixed else 0.0)

    def figures(self, scale: ResponseScale, level: float | None) -> Floats:
        """Give the forecasts, and below them the lower and the upper ends of their intervals."""
        future, working = self._future, self._working
        figures = np.full((3, future.size), np.nan)
        if not level and not future.carried:
            figures[0, future.rows.usable] = scale(working.unadjusted.value)[0]
            return figures
        most = _MOST_ROWS if level else _MOST_PLAIN_ROWS
        limits.refuse_above(
            most, future.size, "rows in a forecast that goes step by step", "use fewer periods"
        )
        self._draw_parameters(_PATHS if level else 0)
        longest = max((lag.steps for lag in future.carried.values()), default=0)
        responses: dict[int, Floats] = {}
        error, error_ahead, series = np.zeros(0), 0, -1
        for place, row in enumerate(future.rows.usable.tolist()):
            ahead = int(future.ahead[row])
            if future.series[row] != series:
                last = working.last_rows[place]
                error, error_ahead, series = last[-1] - last[:-1] @ self._shifts, 0, future.series[row]
                responses = {}
            linear = self._linear_predictor(place, row, responses)
            if linear is None:
                continue
            if isinstance(self._model, GeneralizedLinearModel):
                linear = self._drawn_outcomes(self._model, place, linear)
            else:
                phi, error_ahead = self._rho ** (ahead - error_ahead), ahead
                error = phi * error + np.sqrt(1 - phi**2) * self._normal()
                own = (
                    error / working.root_weights[place] + np.sqrt(working.new_groups[place]) * self._normal()
                )
                linear = linear + own * working.fixed.unit
            if self._own_units:
                responses[ahead] = self._own_units(linear)[0]
                responses.pop(ahead - longest, None)
            figures[0, row] = scale(linear[:1])[0][0]
            defined = linear[1:][~np.isnan(linear[1:])]
            if level and len(defined) >= (1 - _MOST_UNDEFINED) * _PATHS:
                ends = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2], method="inverted_cdf")
                figures[1:, row] = self._on_scale(scale, ends, linear[:1])
        return figures

    def _on_scale(self, scale: ResponseScale, ends: Floats, middle: Floats) -> Floats:
        if not self._model.link:
            ends = np.array([min(ends[0], middle[0]), max(ends[1], middle[0])])
            return np.ravel(scale.interval(ends[:1], ends[1:], middle))
        # A count comes back from its logarithm with rounding in the last digits.
        return np.array([float(f"{end:.13g}") for end in np.sort(scale(ends)[0])])

    def _normal(self) -> Floats:
        return self._sigma * self._random.standard_normal(len(self._sigma))

    def _linear_predictor(self, place: int, row: int, responses: dict[int, Floats]) -> Floats | None:
        """Give each path's value of the model's terms.

        Its own lags replace the stand-ins of those carried.
        """
        future, working, design = self._future, self._working, self._model.design
        ahead = int(future.ahead[row])
        earlier = {header: ahead - lag.steps for header, lag in future.carried.items() if lag.steps < ahead}
        for header in (header for header, when in earlier.items() if when not in responses):
            self._problems.setdefault(row, (CellError.NA, f"{header} follows from a row without a forecast."))
        if row in self._problems:
            return None
        change = working.columns[place] @ self._shifts
        if earlier:

            def numbers(header: str) -> Floats:
                own = future.rows.columns[header].numbers[row : row + 1]
                return responses[earlier[header]] if header in earlier else own

            fixed = {
                variable: array[..., place : place + 1] for variable, array in future.rows.values.items()
            }
            moved = fixed | {one: design.variables.replay_numbers(one, numbers) for one in self._moving}
            solution, first = working.solution, working.random + design.groups
            for (cells, columns, before), (*_, after) in zip(
                design.strips(fixed), design.strips(moved), strict=True
            ):
                column = columns[0 if cells is None else cells[0]]
                if column >= 0 and before:
                    slope = (
                        solution.coefficients[column]
                        + solution.basis.inverse_factor[column] @ self._shifts[first:]
                    )
                    change = change + slope * (product(after) - product(before))  # type: ignore[operator]
        return np.asarray(working.unadjusted.value[place] + change * working.fixed.unit)

    def _drawn_outcomes(self, model: GeneralizedLinearModel, place: int, linear: Floats) -> Floats:
        """Draw outcomes on the scale of the link. The first path keeps its mean."""
        future = self._future
        dispersion = self._spread(np.arange(1, len(linear))) ** 2 / self._working.given_weights[place]
        trials = future.sizes[future.rows.usable[place]] if model.outcomes.trials is not None else 1.0
        outcomes = draw_outcomes(model.family, linear[1:], dispersion, trials, self._random)
        return np.concatenate([linear[:1], model.family.linear_predictor(outcomes)])
