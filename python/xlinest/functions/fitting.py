"""From data and model text to fitted models. The formulas of a sheet that ask for the same one share it."""

from collections.abc import Mapping, Sequence
from typing import Any

from xlinest.cells import ArgumentError, Block, ModelError
from xlinest.cells.wording import nearest
from xlinest.data.dataset import Dataset
from xlinest.data.extent import rows_below, table_in
from xlinest.data.frames import dataset_of_columns, holds_columns
from xlinest.data.grid import Grid
from xlinest.data.grid_cache import shared_grid
from xlinest.data.header import find_header, header_text
from xlinest.data.option_columns import cluster_headers, header_for, option_variable, size_variable
from xlinest.data.sample import Sample
from xlinest.data.wide import stacking_advice
from xlinest.design.variables import Variables
from xlinest.functions.arguments import as_block, listed_texts
from xlinest.language.formula import names_in, read_formula
from xlinest.language.options import Options
from xlinest.models.fit import fit_model
from xlinest.models.model import Model

type Columns = Block | Sequence[Sequence[Any]] | Mapping[Any, Any]
"""A range with its header row, or named columns. A DataFrame serves as the latter."""


def fit_models(data: Columns | Dataset, texts: Sequence[str], options: Options) -> list[Model]:
    """Give the models, on the rows that all of them can use."""
    names = [name for text in texts for name in names_in(text)]
    if isinstance(data, Dataset):
        return _fit(data, texts, options)
    if holds_columns(data):
        return _fit(read_table(data, names, options), texts, options)
    grid = shared_grid(as_block(data, "data"))
    row = find_header(grid, names)
    key = (tuple(texts), options, row, *map(header_text, grid.row(row)))
    try:
        return grid.cached(key, lambda: _fit(table_in(grid, row, names, options), texts, options))
    except ModelError as mistake:
        headers = [header_text(cell) for cell in grid.row(row)]
        if not all(nearest(name, headers) for name in names) and (advice := stacking_advice(grid)):
            mistake.args = (f"{mistake} {advice}",)
        raise


def read_table(data: Columns, names: Sequence[str], options: Options) -> Dataset:
    """Find the table whose header holds these names."""
    if holds_columns(data):
        return dataset_of_columns(data, options.missing, names, options.case)
    grid = shared_grid(as_block(data, "data"))
    return table_in(grid, find_header(grid, names), names, options)


def listed_models(models: Any) -> list[str]:
    """Give the texts of an argument that lists several models."""
    if not (texts := listed_texts(models, "model")):
        raise ArgumentError('There is no model to compare; give several, such as "y ~ x; y ~ x + g".')
    return texts


def set_aside(dataset: Dataset, options: Options) -> list[str]:
    """Give the columns that options use, which are no predictors unless they are named as such."""
    variables = option_variable("weights", options.weights, dataset), size_variable(options, dataset)
    columns = [header for variable in variables if variable for header in variable.columns]
    ordering = header_for("time", options.time, dataset), header_for("panel", options.panel, dataset)
    return [*columns, *cluster_headers(options.cluster, dataset), *ordering]


def _fit(dataset: Dataset, texts: Sequence[str], options: Options) -> list[Model]:
    formulas = [read_formula(text, dataset, set_aside(dataset, options)) for text in texts]
    variables = Variables(Sample(dataset, formulas, options))
    return [fit_model(formula, variables) for formula in formulas]


def new_dataset(data: Columns, model: Model) -> Dataset:
    """Give rows to predict, under the header row that holds the model's columns."""
    names = [name.text for variable in model.formula.variables for name in variable.origins]
    names += [model.sample.time_header] if model.sample.time_header else []
    if holds_columns(data):
        return dataset_of_columns(data, used=names)
    grid = Grid(as_block(data, "new_data"))
    return rows_below(grid, find_header(grid, names))
