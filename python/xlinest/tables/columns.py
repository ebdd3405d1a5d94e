"""Columns that many tables share."""

import math
from collections.abc import Sequence

import numpy as np

from xlinest.cells import Column, Role, Table, Value, limits
from xlinest.cells.array_rows import ArrayRows
from xlinest.cells.table import number, numbers
from xlinest.data.dataset import Dataset
from xlinest.data.split import Floats
from xlinest.language.options import Options
from xlinest.language.terms import Term
from xlinest.models.model import Estimates, JointTest, Model

type Filled = tuple[str, Role, Sequence[Value]]
"""A column with its values, as `from_columns` takes it."""


def value_columns(name: str, estimates: Estimates) -> list[Filled]:
    return [
        (name, Role.NUMBER, numbers(estimates.value, estimates.inestimable)),
        ("Std. error", Role.NUMBER, numbers(estimates.error, estimates.untestable)),
    ]


def test_columns(estimates: Estimates, p: Floats | None = None) -> list[Filled]:
    """Give the statistic, which is z where df is infinite, and its p unless an adjusted one is given."""
    name = "z" if np.ndim(estimates.df) == 0 and estimates.df == math.inf else "t"
    return [
        (name, Role.STATISTIC, numbers(estimates.t, estimates.untestable)),
        ("p", Role.P, numbers(estimates.p if p is None else p, estimates.untestable)),
    ]


def interval_columns(
    estimates: Estimates, options: Options, interval: tuple[Floats, Floats] | None = None
) -> list[Filled]:
    """Give the ends of the estimates' confidence intervals, or those of `interval` if it is given."""
    ends = zip(options.interval_headers, interval or estimates.interval(options.level), strict=True)
    return [(name, Role.NUMBER, numbers(values, estimates.untestable)) for name, values in ends]


def df_columns(model: Model, estimates: Estimates) -> list[Filled]:
    """Give a column of df, if the model's contrasts differ in them."""
    if not model.has_df_per_contrast:
        return []
    return [("df", Role.STATISTIC, numbers(estimates.df, estimates.untestable))]


def f_and_p(test: JointTest) -> list[Value]:
    return [number(test.f, test.untestable), number(test.p, test.untestable)]


def f_tests_table(terms: Sequence[Term], tests: Sequence[JointTest], title: str) -> Table:
    """Make an ANOVA whose terms each have a denominator df of their own, and no sums of squares."""
    names = ("Term", "df", "Denominator df", "F", "p")
    roles = (Role.LABEL, Role.COUNT, Role.STATISTIC, Role.STATISTIC, Role.P)
    rows: list[list[Value]] = [
        [term.label, float(test.df), number(test.denominator_df, test.untestable), *f_and_p(test)]
        for term, test in zip(terms, tests, strict=True)
    ]
    return Table(list(map(Column, names, roles, strict=True)), rows, title)


def per_row(dataset: Dataset, columns: Sequence[Column], rows: ArrayRows) -> Table:
    """Make a table that lines up with the data, even where that has titles and footnotes."""
    limits.check_result_size(dataset.size, len(columns))
    margin = (dataset.layout.header_row, dataset.layout.footnotes) if dataset.layout else (0, 0)
    return Table(columns, rows, lined_up=True, margin=margin)
