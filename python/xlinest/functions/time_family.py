"""LM_FORECAST and LM_VALIDATE. Their modules are imported on first use, to keep the start quick."""

import numbers
from typing import Any

from xlinest.cells import ArgumentError, Table
from xlinest.cells.values import display
from xlinest.cells.wording import quoted
from xlinest.functions.arguments import listed_texts
from xlinest.functions.fit import Fit, fit_method, model_function
from xlinest.functions.fitting import fit_models, new_dataset
from xlinest.functions.registry import AnyValue, Data, ModelTexts, OptionalData, Settings, cell_function
from xlinest.language.options import DEFAULTS
from xlinest.models.absorbed import refuse_absorbed
from xlinest.models.model import Model

_MOST_STEPS = 10**9


def _steps(value: Any, name: str) -> int:
    if isinstance(value, str) and value.strip().isdecimal():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not float(value) >= 1 or value % 1:
        raise ArgumentError(
            f"Expected a whole number from 1 up for {name}, but got {quoted(display(value))}."
        )
    return int(min(float(value), _MOST_STEPS))


@model_function(
    periods="How many steps of time to forecast.",
    new_data="The other predictors, with a header row: a row for each period, or one row for all.",
)
def lm_forecast(fit: Fit, periods: AnyValue, new_data: OptionalData = None) -> Table:
    """The next periods of a series, with prediction intervals.

    The time column goes on by its own step. The intervals allow for errors that are correlated in time,
    and for the uncertainty of the coefficients. The options time= and panel= name the columns.
    """
    refuse_absorbed(fit.model, "LM_FORECAST")
    from xlinest.tables.forecast import forecast_table

    new = None if new_data is None else new_dataset(new_data, fit.model)
    return forecast_table(fit.model, fit.options, _steps(periods, "periods"), new)


@cell_function(
    model='One model or several, in a range or as "y ~ x; y ~ x + g".',
    holdout="How many of the last steps of time to forecast from the earlier ones.",
)
def lm_validate(
    data: Data, model: ModelTexts, holdout: AnyValue = None, options: Settings = DEFAULTS
) -> Table:
    """How well models predict rows that they were not fitted to, beside a naive guess.

    With a holdout, the last steps of time are forecast from the earlier ones. Without one, each row is
    predicted from the others. All models are scored on the same rows, in the response's own units.
    """
    texts = listed_texts(model, "model")
    if not texts:
        raise ArgumentError('There is no model to validate; give one or several, such as "y ~ x; y ~ x + g".')
    return _validation(fit_models(data, texts, options.for_fit), texts, holdout)


@fit_method
def validate(fit: Fit, holdout: int | None = None, others: Any = ()) -> Table:
    """Give LM_VALIDATE's table of this model and then the others, on the data as it was fitted."""
    texts, dataset = [fit.text, *listed_texts(others, "others")], fit.model.sample.dataset
    fitted = fit_models(dataset, texts, fit.options.for_fit) if len(texts) > 1 else [fit.model]
    return _validation(fitted, texts, holdout)


def _validation(fitted: list[Model], texts: list[str], holdout: Any) -> Table:
    from xlinest.tables.validation import validation_table

    for model in fitted:
        refuse_absorbed(model, "LM_VALIDATE")
    return validation_table(fitted, texts, _steps(holdout, "holdout") if holdout else None)
