"""The tables of coefficients: LM_COEF, LM_VCOV and LM_MATRIX."""

import numpy as np

from xlinest.cells import Column, Role, Table, limits
from xlinest.cells.array_rows import ArrayColumn, ArrayRows
from xlinest.cells.table import from_columns, numbers
from xlinest.inference.coefficients import coefficient_estimates, coefficients
from xlinest.inference.standardized import standardized_coefficients
from xlinest.language.options import Options
from xlinest.models.model import Estimates, Model
from xlinest.tables.columns import Filled, df_columns, interval_columns, per_row, test_columns, value_columns


def coef_table(model: Model, options: Options) -> Table:
    estimates = coefficient_estimates(model, options.deviation)
    return from_columns(
        ("Term", Role.LABEL, coefficients(model, options.deviation).labels),
        *value_columns("Estimate", estimates),
        *test_columns(estimates),
        *interval_columns(estimates, options),
        *_ratio_columns(model, estimates, options),
        *df_columns(model, estimates),
        *_standardized_columns(model, options),
        title="Coefficients",
    )


def _standardized_columns(model: Model, options: Options) -> list[Filled]:
    if "Standardized" not in options.add:
        return []
    values = standardized_coefficients(model, options.deviation)
    return [("Standardized", Role.STATISTIC, numbers(values, np.isnan(values)))]


def _ratio_columns(model: Model, estimates: Estimates, options: Options) -> list[Filled]:
    """Under a link the estimates are logarithms, of odds ratios or of ratios of means."""
    if not model.link:
        return []
    lower, upper = np.exp(estimates.interval(options.level))
    return [
        ("Ratio", Role.NUMBER, numbers(np.exp(estimates.value), estimates.inestimable)),
        ("Ratio lower", Role.NUMBER, numbers(lower, estimates.untestable)),
        ("Ratio upper", Role.NUMBER, numbers(upper, estimates.untestable)),
    ]


def vcov_table(model: Model, options: Options) -> Table:
    user = coefficients(model, options.deviation)
    limits.check_result_size(len(user.labels), len(user.labels) + 1)
    unavailable = coefficient_estimates(model, options.deviation).untestable
    covariance = model.covariance(user.constrained)
    return Table(
        [Column("Term", Role.LABEL), *(Column(label, Role.NUMBER) for label in user.labels)],
        [
            [label, *numbers(row, unavailable | own)]
            for label, row, own in zip(user.labels, covariance, unavailable, strict=True)
        ],
        "Covariance of the coefficients",
    )


def matrix_table(model: Model, options: Options) -> Table:
    user, parts, dataset = coefficients(model, options.deviation), model.design.parts, model.sample.dataset
    columns = [
        Column(label, Role.NUMBER)
        for label, derived in zip(user.labels, user.derived, strict=True)
        if not derived
    ]
    limits.check_result_size(dataset.size, len(columns))
    values = {variable: model.variables.values(variable) for variable in model.formula.variables}
    blocks = (part.written_out(values, model.size, options.deviation) for part in parts)
    arrays = [ArrayColumn(column) for block in blocks for column in block.T]
    return per_row(dataset, columns, ArrayRows(arrays, model.sample.positions, dataset.size))
