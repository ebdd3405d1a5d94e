"""How well models predict rows that they were not fitted to."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xlinest.cells import ArgumentError, DataError, limits
from xlinest.cells.wording import counted, quoted
from xlinest.data.dataset import Dataset
from xlinest.data.derived import taken
from xlinest.data.split import Bools, Floats, Ints
from xlinest.design.future import Future, step_of
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.inference.response_scale import has_own_units, own_scale
from xlinest.inference.time.forecast import forecast
from xlinest.models.fit import fit_model
from xlinest.models.least_squares import LeastSquares
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import Model
from xlinest.models.ranking import area_under_curve

_FOLDS = 10
_REFITTED_ROWS = 200
"""A count model on up to this many rows is refitted without each of them. A larger one gets ten folds."""
_MOST_MODELS = 20


class Validation(NamedTuple):
    """The rows that every model could predict, in the response's own units."""

    actual: Floats
    trials: Floats | None
    """Only a logistic model has them. Its `actual` is the share of them that are events."""
    predictions: list[Floats]
    """Those of each model, and last those of the naive guess."""
    naive: str

    def scores(self, predicted: Floats) -> dict[str, float]:
        actual = self.actual
        if self.trials is not None:
            losses = np.where(actual > 0, actual * np.log(predicted), 0.0)
            losses += np.where(actual < 1, (1 - actual) * np.log1p(-predicted), 0.0)
            return {
                "AUC": area_under_curve(predicted, actual, self.trials),
                "Log loss": -float(np.average(losses, weights=self.trials)),
            }
        errors = np.abs(actual - predicted)
        unit = errors.max() or 1.0  # so that the squares cannot overflow
        return {
            "RMSE": float(unit * np.sqrt(np.mean((errors / unit) ** 2))),
            "MAE": float(errors.mean()),
            "MAPE": float(100 * np.mean(errors / np.abs(actual))),
        }


def validate(models: Sequence[Model], holdout: int | None) -> Validation:
    """The models share their rows. Without a `holdout`, time plays no part."""
    limits.refuse_above(_MOST_MODELS, len(models), "models in LM_VALIDATE", "use fewer models")
    first = models[0]
    actual, trials = _actual(first), _trials(first)
    for model in models[1:]:
        if not np.array_equal(_actual(model), actual):
            labels = " and ".join(quoted(one.formula.response.label) for one in (first, model))
            raise ArgumentError(f"The responses {labels} are not the same thing; validate them apart.")
    reasons: list[str] = []
    if holdout:
        earlier = _before_holdout(first, holdout)
        variables = Variables(first.sample.among(earlier))
        predictions = [_forecasts(model, variables, earlier, reasons) for model in models]
        naive, guess = _naive_forecast(first, earlier, actual, trials)
    else:
        predictions = [_each_from_others(model) for model in models]
        naive, guess = _naive_guess(first, actual, trials)
    scored = np.isfinite(np.array([*predictions, guess])).all(axis=0)
    if not scored.any():
        reason = reasons[0] if reasons else "Each row alone decides a coefficient; use fewer terms."
        raise DataError(f"No row can be predicted from the others. {reason}")
    predictions = [values[scored] for values in (*predictions, guess)]
    return Validation(actual[scored], None if trials is None else trials[scored], predictions, naive)


def held_out(model: Model, holdout: int) -> Floats:
    """Give, for each used row of the last `holdout` steps, its forecast from the earlier ones.

    The rest are NaN.
    """
    earlier = _before_holdout(model, holdout)
    return _forecasts(model, Variables(model.sample.among(earlier)), earlier, [])


def _trials(model: Model) -> Floats | None:
    if model.outcomes and model.is_logistic:
        return np.ones(model.size) if model.outcomes.trials is None else model.outcomes.trials
    return None


def _actual(model: Model) -> Floats:
    response = model.formula.response
    if model.outcomes and model.is_logistic:
        return model.outcomes.y
    return (
        model.sample.numbers(response.columns[0])
        if has_own_units(model)
        else model.variables.numbers(response)
    )


def _before_holdout(model: Model, holdout: int) -> Bools:
    """Give the used rows that come before the last `holdout` steps of time."""
    sample = model.sample
    ticks = np.empty(sample.size)
    ticks[sample.timeline.order] = step_of(sample).ticks(sample.timeline.times)
    span = int(ticks.max() - ticks.min()) + 1
    if holdout >= span - 1:
        found = f"A holdout of {holdout:,} leaves too little of the {counted(span, 'step')} of time to fit to"
        raise ArgumentError(f"{found}; use a smaller one.")
    return np.asarray(ticks <= ticks.max() - holdout)


def _forecasts(model: Model, variables: Variables, earlier: Bools, reasons: list[str]) -> Floats:
    """Give what LM_FORECAST would have said of each later row, or NaN. `reasons` gains why it has none."""
    try:
        refitted = fit_model(model.formula, variables)
    except DataError as failure:
        raise DataError(f"Without the holdout the model cannot be fitted. {failure}") from None
    whole, part, step = model.sample.timeline, variables.sample.timeline, step_of(model.sample)
    ends = step.ticks(whole.times[whole.lasts])[np.isin(whole.series[whole.lasts], part.series)]
    periods = (ends - step.ticks(part.times[part.lasts])).astype(np.intp)
    predicted = np.full(model.sample.dataset.size, np.nan)
    if not periods.any():
        reasons.append("No series in the holdout has earlier rows.")
        return predicted[model.sample.rows]
    future = Future(refitted.design, periods)
    found = forecast(refitted, future, own_scale(refitted), level=None)
    rows = whole.find(step, future.series, future.ticks.astype(float))
    predicted[rows[rows >= 0]] = found.value[rows >= 0]
    reasons += [reason for _, reason in found.problems.values()]
    return np.where(earlier, np.nan, predicted[model.sample.rows])


def _exposures(model: Model) -> Floats:
    return model.outcomes.exposures if model.outcomes else np.ones(model.size)


def _naive_forecast(
    model: Model, earlier: Bools, actual: Floats, trials: Floats | None
) -> tuple[str, Floats]:
    if trials is not None:
        share = np.average(actual[earlier], weights=trials[earlier])
        return "the share of events so far", np.full(model.size, share)
    timeline, exposures = model.sample.timeline, _exposures(model)
    latest = np.maximum.accumulate(
        np.where(earlier[timeline.order] | timeline.is_first, np.arange(model.size), 0)
    )
    guess = np.empty(model.size)
    guess[timeline.order] = (actual / exposures)[timeline.order][latest]
    return "the last rate" if model.sample.sizing else "the last value", guess * exposures


def _naive_guess(model: Model, actual: Floats, trials: Floats | None) -> tuple[str, Floats]:
    if trials is not None:
        return "the share of events", np.full(model.size, np.average(actual, weights=trials))
    exposures = _exposures(model)
    guess = (actual.sum() - actual) / (exposures.sum() - exposures) * exposures
    return f"the {'rate' if model.sample.sizing else 'mean'} of the other rows", guess


def _each_from_others(model: Model) -> Floats:
    """A linear fit needs no refit: without a row, its residual is e / (1 - leverage)."""
    if isinstance(model, LeastSquares | RandomIntercepts):
        errors = np.where(model.leverage < 1, model.residuals / (1 - model.leverage), np.nan)
        return own_scale(model)(model.variables.numbers(model.formula.response) - errors)[0]
    predicted = np.full(model.size, np.nan)
    for held in _folds(model):
        rows = np.flatnonzero(held)
        with contextlib.suppress(DataError):  # these rows alone make the model possible
            refitted = fit_model(model.formula, Variables(model.sample.among(~held)))
            new = NewRows(refitted.design, _rows_of(model, rows))
            linear = refitted.predict(new)
            predicted[rows[new.usable]] = np.where(
                linear.inestimable, np.nan, own_scale(refitted)(linear.value)[0]
            )
    return predicted


def _folds(model: Model) -> Iterator[Bools]:
    """Rows are sorted by what they hold before they are dealt, so their order in the sheet is no matter."""
    is_logistic = _trials(model) is not None
    if model.size <= _REFITTED_ROWS and not is_logistic:
        yield from np.eye(model.size, dtype=bool)
        return
    sample, actual = model.sample, _actual(model)
    keys = [
        sample.clusters(header) if sample.columns[header].is_text else sample.numbers(header)
        for header in sorted(sample.columns)
    ]
    shuffled = np.lexsort([*keys, actual])[np.random.default_rng(0).permutation(model.size)]
    folds = np.empty(model.size, np.intp)
    folds[shuffled[np.argsort(actual[shuffled], kind="stable")]] = np.arange(model.size) % _FOLDS
    for fold in range(min(_FOLDS, model.size)):
        yield folds == fold


def _rows_of(model: Model, used_rows: Ints) -> Dataset:
    sample, dataset = model.sample, Dataset([], len(used_rows), from_cells=False)
    for header in sample.columns:
        dataset = dataset.with_column(
            taken(sample.dataset.column(header), sample.positions[used_rows], header)
        )
    return dataset
