"""A model on a range of a workbook: what every generated sheet starts from."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from xlinest.cells import ArgumentError, Block, Table, Value
from xlinest.cells.wording import quoted
from xlinest.data.where import Filter
from xlinest.design.variables import Variables
from xlinest.functions import Fit
from xlinest.functions.options import read_options
from xlinest.functions.registry import evaluate_table
from xlinest.language.names import quote_name
from xlinest.language.syntax import Name
from xlinest.language.terms import Variable
from xlinest.reports.formulas import omitted
from xlinest.tables.drawing import ChartTable
from xlinest.tables.native import Reference, level_lookup
from xlinest.tables.plots import chart_table
from xlinest.tables.plots.subject import Subject

BRIEF = "detail=brief"


class LevelColumn(NamedTuple):
    """A factor or a two-valued column, and how a formula finds a row's level."""

    label: str
    header: str
    levels: list[str]
    key: Callable[[Reference], str]
    """The formula for a row's level as text."""
    spellings: list[tuple[Value, int]]
    """What the key may equal, each with its level's position."""
    examples: list[Value]
    """For each level, a cell's value that stands for it."""


class Study:
    """Making one fits the model, so a mistake in the data, the model or the options is raised here."""

    def __init__(self, data: Block, model: str, options: str = "", free_rows: int = 0) -> None:
        self.free_rows = free_rows
        """How many rows below the data are empty, so that a sheet can take in what is added there."""
        # The cache of fits recognizes the very same tuples without comparing their cells.
        self.data = replace(data, rows=tuple(map(tuple, data.rows)))
        self.text, self.option_text = model.strip(), options.strip()
        self.options = read_options(options or None)
        if self.options.show:
            raise ArgumentError("The option show= is for a single formula, not for a whole sheet; remove it.")
        self.fit = Fit(self.data, model, self.options)
        self.model = self.fit.model
        self.subject = Subject(self.model, self.options)
        self._plots: dict[str, ChartTable] = {}
        self.dataset = self.model.sample.dataset
        assert self.dataset.layout
        self.first_row = self.dataset.layout.header_row + 2
        """The position in the range, from 1, of the first row of data."""

    def table(self, function: str, *more: Any, options: str = "") -> Table:
        """Give a function's result. `options` are added to the study's own."""
        arguments = [*more, *[None] * omitted(function, more), f"{self.option_text};{options}"]
        return evaluate_table(function, self.data, self.text, *arguments)

    def place(self, header: str) -> int:
        """Give a column's position in the range, from 1."""
        if header in self._derived:
            raise ArgumentError(
                f"{quoted(header)} is no column of the sheet; make one of it, and use that in the model."
            )
        return self.dataset.place(header) + 1

    @property
    def _derived(self) -> set[str]:
        """The headers of lags and conditions, which are made from other columns."""
        return {name.text for name in self.model.sample.derived}

    def plot(self, chart: str) -> ChartTable:
        """Give the result of LM_PLOT, with the way to draw it."""
        if chart not in self._plots:
            with np.errstate(all="ignore"):
                self._plots[chart] = chart_table(self.model, self.options, chart)
        return self._plots[chart]

    @cached_property
    def brief(self) -> Table:
        """The few sentences of LM_EXPLAIN that give the answer."""
        return self.table("LM_EXPLAIN", options=BRIEF)

    @cached_property
    def first_subjects(self) -> set[str]:
        """The labels and the columns of the variables that the answer's first sentence is about."""
        about = str(self.brief.rows[0][0])
        variables = [one for one in self.model.formula.variables if about in (one.label, *one.columns)]
        variables = variables or [one for one in self.model.formula.variables if about.startswith(one.label)]
        return {name for variable in variables for name in (variable.label, *variable.columns)}

    @cached_property
    def groupings(self) -> list[LevelColumn]:
        factors = (one.variable or _as_factor(one.label) for one in self.subject.grid.factors)
        return [grouping(self.model.variables, factor) for factor in factors]

    @property
    def conditions(self) -> list[str]:
        """The headers of the columns that the option `where` reads."""
        return list(Filter(self.options.where, self.dataset).columns) if self.options.where else []

    def used_columns(self, more: Iterable[str] = ()) -> list[int]:
        """Give the offsets of the columns that the model and its options read, and of any `more`."""
        variables = (self.model.formula.response, *self.model.formula.variables)
        headers = {name.text for variable in variables for name in variable.origins}
        headers |= {*self.model.sample.columns, *self.conditions, *filter(None, more)}
        return sorted(map(self.dataset.place, headers - self._derived))


def in_own_units(study: Study) -> Study:
    """Give it with a transformed response undone, unless the options choose a scale or it has no inverse."""
    if study.options.scale or study.model.link or study.subject.scale.is_identity:
        return study
    return Study(study.data, study.text, f"{study.option_text}; scale=original".lstrip("; "), study.free_rows)


def _as_factor(header: str) -> Variable:
    return Variable(f"factor({quote_name(header)})", header, "factor", Name(header, (0, 0)))


def grouping(variables: Variables, variable: Variable) -> LevelColumn:
    factor, sample, header = variables.factor(variable), variables.sample, variable.columns[0]
    _, values = level_lookup(variables, variable, str)
    spellings: list[tuple[Value, int]] = [(value, code) for code, value in enumerate(values)]
    for level, others in factor.merges:
        trimmed = (" ".join(filter(None, other.replace("\xa0", " ").split(" "))) for other in others)
        spellings += [(text, factor.levels.index(level)) for text in trimmed if text.lower() != level.lower()]
    examples: list[Value]
    if not isinstance(variable.expression, Name):
        firsts = sample.positions[np.unique(factor.codes, return_index=True)[1]]
        examples = sample.columns[header].numbers[firsts].tolist()
    else:
        pairs = zip(values, factor.levels, strict=True)
        examples = [level if isinstance(value, str) else value for value, level in pairs]

    def key(reference: Reference) -> str:
        return level_lookup(variables, variable, reference)[0]

    return LevelColumn(variable.label, header, factor.levels, key, spellings, examples)
