"""Standardized coefficients: each times its column's standard deviation, over that of the response."""

import numpy as np

from xlinest.cells import limits
from xlinest.data.split import Floats
from xlinest.design.coding import Part
from xlinest.inference.coefficients import coefficient_estimates, coefficients
from xlinest.models.model import Model


def standardized_coefficients(model: Model, deviation: bool) -> Floats:
    """In the order of LM_COEF. They are NaN for the intercept, and where there is no estimate or no column.

    Under a link the linear predictor has no unit, so only the columns are standardized. Weights count in
    each standard deviation. `deviation` asks for deviation (sum-to-zero) coding of the factors.
    """
    weights = (
        np.ones(model.size) if model.row_weights is None else model.row_weights / model.row_weights.max()
    )
    shares = weights / weights.sum()
    user, estimates = coefficients(model, deviation), coefficient_estimates(model, deviation)
    spreads = np.full(len(user.labels), np.nan)
    spreads[~user.derived] = np.concatenate(
        [_term_deviations(model, part, shares, deviation) for part in model.design.parts]
    )
    if model.link:
        spreads *= np.sqrt(model.size / max(model.size - 1, 1))
    else:
        spreads /= _standard_deviations(model.variables.numbers(model.formula.response)[:, None], shares)
    return np.asarray(np.where(estimates.inestimable, np.nan, estimates.value * spreads))


def standardized_terms(model: Model) -> Floats:
    """Give each term's standardized coefficient, or NaN for a term of several columns."""
    model = model.with_intercept
    values = standardized_coefficients(model, deviation=False)
    parts = zip(model.design.parts, coefficients(model).spans, strict=True)
    return np.array(
        [values[span[0]] if len(span) == 1 else np.nan for part, span in parts if part.term.members]
    )


def _term_deviations(model: Model, part: Part, shares: Floats, deviation: bool) -> Floats:
    """Give the standard deviation of each of a term's columns, with the total weight as the divisor."""
    if not part.term.members:
        return np.array([np.nan])
    values = {variable: model.variables.values(variable) for variable in part.term.powers}
    if part.term.monomial or len(part.axes) > 1:
        limits.check_result_size(model.size, part.width)
        return _standard_deviations(part.written_out(values, model.size, deviation), shares)
    # A factor's dummies need not be written out, however many they are.
    ((factor, size, contrasted),) = part.axes
    level = np.bincount(values[factor], shares, size)
    if contrasted and deviation:
        return np.asarray(np.sqrt(level[:-1] + level[-1] - (level[:-1] - level[-1]) ** 2))
    return np.asarray(np.sqrt(level * (1 - level))[int(contrasted) :])


def _standard_deviations(columns: Floats, shares: Floats) -> Floats:
    """The standard deviation of each column, where `shares` are the rows' weights and add up to 1."""
    centered = columns - shares @ columns
    size = np.abs(centered).max(axis=0)  # dividing by it keeps the squares in range
    return np.asarray(size * np.sqrt(shares @ (centered / np.where(size > 0, size, 1.0)) ** 2))
