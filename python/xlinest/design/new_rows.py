"""Replaying a model's coding on rows that it was not fitted to."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from xlinest.cells import CellError, DataError, ModelError
from xlinest.cells.values import Unreadable
from xlinest.cells.wording import quoted
from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.derived import gathered, with_derived
from xlinest.data.roles import numeric_headers
from xlinest.data.split import Bools, Floats
from xlinest.data.time.timeline import find_rows
from xlinest.design.design import Design
from xlinest.language.syntax import Lag, TextMatch
from xlinest.language.terms import Variable


class NewRows:
    """`values` holds the variables of the `usable` rows. Each other row has its entry in `problems`."""

    def __init__(self, design: Design, dataset: Dataset) -> None:
        self.dataset = dataset
        self.problems: dict[int, tuple[CellError, str]] = {}
        self._sample = design.variables.sample
        self._usable = np.ones(dataset.size, bool)
        variables = design.formula.variables
        self._predictors = {header for variable in variables for header in variable.columns}
        self._predictors -= set(design.formula.response.columns)
        self._add_derived(variables)
        self.columns = {header: self.column(header) for variable in variables for header in variable.columns}
        self._numeric = numeric_headers(variables)
        for header, column in self.columns.items():
            self._check(column, header in self._numeric)

        exposures = self._exposures()
        rows = np.flatnonzero(self._usable)
        values: dict[Variable, Any] = {}
        for variable in variables:
            if variable.kind == "factor":
                values[variable], own = design.variables.replay_factor(variable, self.columns, rows)
                for place in np.flatnonzero(values[variable] < 0).tolist():
                    level = quoted(own.levels[own.codes[place]])
                    self._reject(
                        int(rows[place]),
                        CellError.NA,
                        f"The fitted rows have no {level} in {quoted(variable.label)}.",
                    )
            else:
                values[variable] = design.variables.replay_numbers(
                    variable, lambda header: self.columns[header].numbers[rows]
                )
                for row in rows[~np.isfinite(np.atleast_2d(values[variable])).all(axis=0)].tolist():
                    self._reject(row, CellError.NUM, f"{variable.label} is undefined here.")
        self.usable = np.flatnonzero(self._usable)
        self.exposures = None if exposures is None else exposures[self.usable]
        """Those of the usable rows, if the model has an exposure and the new data has its columns."""
        kept = slice(None) if len(self.usable) == len(rows) else self._usable[rows]
        self.values = {variable: array[..., kept] for variable, array in values.items()}

    def _add_derived(self, variables: Sequence[Variable]) -> None:
        """Add the lags and the comparisons of text, unless the new rows bring them under that header."""
        for name in (name for variable in variables for name in variable.origins):
            if isinstance(name.derived, TextMatch) and name.text not in self.dataset:
                for side in name.derived.columns:
                    self.dataset = self.dataset.with_column(self.column(side.text))
            if name.derived and name.text not in self.dataset:
                self.dataset = with_derived(self.dataset, [name], self._lagged)

    def _lagged(self, header: str, lag: Lag) -> DataColumn:
        """An earlier value is sought among the new rows, and then in the data."""
        clock, size = self._sample.clock, self.dataset.size
        history, step = clock.history
        ticks = step.ticks(self.column(clock.column.name).numbers)
        series = clock.series_of(self.column(clock.panel.name)) if clock.panel else np.zeros(size, np.intp)
        stored = clock.dataset.column(lag.header)
        lookups = [(self._sample.in_other_rows(stored), history.find(step, series, ticks - lag.steps))]
        if lag.header in self.dataset:
            own = self._sample.in_other_rows(stored.read_alike(self.dataset.column(lag.header).source))
            lookups.insert(0, (own, find_rows(np.arange(size), series, ticks, series, ticks - lag.steps)))
        return gathered(stored, header, size, lookups)

    def column(self, header: str) -> DataColumn:
        """Give the new column under a fitted column's header, read in the same way."""
        try:
            source = self.dataset.sources[self.dataset.place(header)]
        except ModelError as unknown:
            if not any(name in self.dataset for name in self._sample.columns):
                cure = f"include a header row that holds {quoted(header)}"
                raise DataError(f"The new data has none of the model's headers; {cure}.") from None
            raise DataError(f"In the new data, {unknown}") from None
        sample = self._sample
        column = sample.dataset.column(header).read_alike(source)
        others = (*sample.weight_columns, *sample.size_columns, sample.time_header)
        is_predictor = header in self._predictors and header not in others
        return column.with_blanks_as_zero() if sample.options.blank_is_zero and is_predictor else column

    def weights(self) -> Floats | None:
        """Give the weights of the usable rows: 1 in an unweighted model, and None without their columns."""
        if not self._sample.weighting:
            return np.ones(len(self.usable))
        if not all(header in self.dataset for header in self._sample.weight_columns):
            return None
        return self._sample.weights_of(lambda header: self.column(header).numbers[self.usable])

    def _exposures(self) -> Floats | None:
        sample = self._sample
        if not (
            sample.sizing
            and sample.options.exposure
            and all(map(self.dataset.__contains__, sample.size_columns))
        ):
            return None
        columns = {header: self.column(header) for header in sample.size_columns}
        for column in columns.values():
            self._check(column, numeric=True)
        exposures = sample.sizes_of(lambda header: columns[header].numbers)
        for row in _rows(~(exposures > 0)):
            self._reject(row, CellError.NUM, f"The exposure {quoted(sample.sizing.label)} must be above 0.")
        return exposures

    def far_outside(self) -> Iterator[tuple[str, Bools]]:
        """Mark, for each numeric column, the usable rows that miss its range by more than its width."""
        for header in self._numeric:
            fitted, new = self._sample.numbers(header), self.columns[header].numbers[self.usable]
            low, high = fitted.min(), fitted.max()
            yield header, (new < 2 * low - high) | (new > 2 * high - low)

    def _check(self, column: DataColumn, numeric: bool) -> None:
        for row in _rows(column.faults) + _rows(column.words if numeric else None):
            cell = column.cell(row)
            error = cell if isinstance(cell, CellError) else CellError.VALUE
            is_plain = isinstance(cell, CellError | Unreadable) or cell in column.text_numbers.ambiguous
            place = column.cells_named(np.array([row]), show=True)
            reason = f"{quoted(column.name)} needs a number, but {place} is none."
            self._reject(row, error, str(column.failure(np.array([row]))) if is_plain else reason)
        if (missing := column.missing) is not None:
            gap = CellError.NA, f"{quoted(column.name)} has no value."
            self.problems |= dict.fromkeys(_rows(missing & self._usable), gap)
            self._usable &= ~missing

    def _reject(self, row: int, error: CellError, reason: str) -> None:
        self.problems.setdefault(row, (error, reason))
        self._usable[row] = False


def _rows(mask: Bools | None) -> list[int]:
    return [] if mask is None else np.flatnonzero(mask).tolist()
