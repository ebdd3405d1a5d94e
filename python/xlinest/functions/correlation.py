"""LM_CORREL."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xlinest.cells import Column, DataError, Role, Table, limits
from xlinest.cells.table import numbers
from xlinest.data.dataset import Dataset
from xlinest.data.option_columns import header_for
from xlinest.data.sample import Sample
from xlinest.functions.arguments import listed_names
from xlinest.functions.fit import Fit, fit_method
from xlinest.functions.fitting import read_table, set_aside
from xlinest.functions.registry import Data, OptionalTexts, Settings, cell_function
from xlinest.inference.correlation import correlations
from xlinest.language.options import DEFAULTS, Options
from xlinest.language.terms import Formula, Variable


@cell_function(columns='The headers, as in "price, speed" or in a range. If omitted: all columns of numbers.')
def lm_correl(data: Data, columns: OptionalTexts = None, options: Settings = DEFAULTS) -> Table:
    """The labeled matrix of correlations, each on the rows that both of its columns have."""
    return _table(read_table(data, listed_names(columns, "columns"), options), columns, options)


@fit_method
def correl(fit: Fit, columns: Any = None) -> Table:
    """Give LM_CORREL's table for the data of this fit."""
    return _table(fit.model.sample.dataset, columns, fit.options)


def _table(dataset: Dataset, columns: Any, options: Options) -> Table:
    named = [header_for("columns", name, dataset) for name in listed_names(columns, "columns", dataset.names)]
    headers = list(dict.fromkeys(named)) or _numeric_headers(dataset, options)
    limits.refuse_above(limits.MODEL_COLUMNS, len(headers), "columns of correlations", "name fewer")
    limits.refuse_above(
        limits.CORRELATED_CELLS, len(headers) * dataset.size, "cells to correlate", "name fewer columns"
    )
    values, weights = np.full((len(headers), dataset.size), np.nan), np.ones(dataset.size)
    reading = Options(
        **{name: getattr(options, name) for name in ("where", "missing", "case", "totals", "weights")}
    )
    for own, header in zip(values, headers, strict=True):
        sample = Sample(dataset, [Formula(Variable.of_column(header, is_text=False), ())], reading)
        own[sample.rows] = sample.numbers(header)
        if sample.weights is not None:
            weights[sample.rows] = sample.weights
        if options.blank_is_zero and dataset.column(header).may_be_zero:
            zeros = sample.dropped_for_a_blank(header)
            if sample.weighting:
                weights[zeros] = sample.weights_of(lambda name: dataset.column(name).numbers)[zeros]
            own[zeros[weights[zeros] > 0]] = 0.0
    used = ~np.isnan(values).all(axis=0)
    matrix = correlations(values if used.all() else values[:, used], weights[used] / weights[used].max())
    return Table(
        [Column("Column", Role.LABEL), *(Column(header, Role.STATISTIC) for header in headers)],
        [[header, *numbers(row)] for header, row in zip(headers, matrix, strict=True)],
        "Correlations",
    )


def _numeric_headers(dataset: Dataset, options: Options) -> Sequence[str]:
    others = [name for name in dataset.table_names if name and name not in set_aside(dataset, options)]
    headers = [name for name in others if not dataset.is_text(name) and not dataset.is_empty(name)]
    if len(headers) < 2:
        raise DataError(
            f"Correlations need two columns of numbers, but the data has {len(headers)}; widen the range."
        )
    return headers
