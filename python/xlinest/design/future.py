"""The rows of a forecast: each series continued by its step, with the predictors that are known for then."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from xlinest.cells import ArgumentError, DataError, ModelError, limits
from xlinest.cells.values import LAST_SERIAL
from xlinest.cells.wording import counted, quoted
from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.derived import Lookup, column_of_cells, gathered
from xlinest.data.levels import level_label
from xlinest.data.sample import Sample
from xlinest.data.split import Floats, Ints
from xlinest.data.time.steps import TimeStep
from xlinest.data.time.timeline import Timeline, find_rows
from xlinest.design.design import Design
from xlinest.design.new_rows import NewRows
from xlinest.language.syntax import Lag, TextMatch, names
from xlinest.language.terms import Variable

_MOST_ROWS = 100_000


def step_of(sample: Sample) -> TimeStep:
    """Give the step that a forecast takes, which is the one that the model's lags count in."""
    return sample.clock.history[1] if sample.has_lags else sample.clock.kept_step


def _unlagged_headers(variables: Iterable[Variable]) -> Iterator[str]:
    """Give the columns that these variables read in a row itself, and not only in earlier ones."""
    for name in (name for variable in variables for name in names(variable.expression)):
        sides = name.derived.columns if isinstance(name.derived, TextMatch) else [name]
        yield from (side.text for side in sides if not side.derived)


class Future:
    """Each series goes on from its last used row for `periods` steps: one number, or one for each series.

    A predictor's value is taken from `new_data`, or else from the data's own row of that time, or else from
    the last row if it never changes within a series.
    """

    def __init__(self, design: Design, periods: int | Ints, new_data: Dataset | None = None) -> None:
        self._sample = sample = design.variables.sample
        self._clock, self._new_data = sample.clock, new_data
        self.timeline: Timeline = sample.timeline
        self.step = step_of(sample)
        self.past_ticks = self.step.ticks(self.timeline.times).astype(np.intp)
        lasts = self.timeline.lasts
        counts = np.broadcast_to(periods, len(lasts))
        limits.refuse_above(_MOST_ROWS, sum(counts.tolist()), "rows in a forecast", "use fewer periods")
        self.starts: Ints = np.repeat(lasts, counts)
        """For each row, the place in the timeline of the last used row of its series."""
        self.size = len(self.starts)
        self.ahead: Ints = np.arange(self.size) - np.repeat(np.cumsum(counts) - counts, counts) + 1
        self.series, self.ticks = self.timeline.series[self.starts], self.past_ticks[self.starts] + self.ahead
        self.times = self.step.times(self.ticks)
        if self._clock.column.is_date and self.times.max() > LAST_SERIAL:
            raise ArgumentError("The forecast would run past the year 9999; use fewer periods.")

        formula = design.formula
        self.outcomes = {name.text for name in formula.response.origins} - {self._clock.column.name}
        known = {*sample.size_columns, *_unlagged_headers(formula.variables + formula.groupings)}
        self._unknown = self.outcomes - known
        """The response's columns, less those that are inputs too, as `before` in after - before ~ before."""
        if sample.weighting and self._unknown.intersection(sample.weight_columns):
            raise ArgumentError(
                f"The weights {quoted(sample.weighting.label)} come from the response, which a forecast does "
                "not know; remove them. For scatter that grows with the response, model its ln() instead."
            )
        origins = {name.text: name for one in formula.variables + formula.groupings for name in one.origins}
        self.carried: dict[str, Lag] = {
            header: name.derived
            for header, name in origins.items()
            if isinstance(name.derived, Lag)
            and name.derived.header in self._unknown
            and name.derived.steps < self.ahead.max()
        }
        """The lags of the response that reach into the forecast itself. `rows` has stand-ins for those."""
        self._lacking: list[str] = []
        stored = [header for header, name in origins.items() if not name.derived]
        needed = [*stored, *sample.weight_columns, *sample.size_columns, sample.panel_header]
        dataset = Dataset([], self.size, from_cells=False)
        for header in dict.fromkeys(filter(None, [self._clock.column.name, *needed])):
            dataset = dataset.with_column(self._column(header))
        if new_data:
            self._refuse_unrelated(new_data, [name for name in dataset.names if name not in self._unknown])
        self.rows = NewRows(design, dataset)
        for header in self._lacking:
            if header in sample.weight_columns or not len(self.rows.usable):
                cure = "give them in new_data, under that header"
                if new_data and header in new_data:
                    first = level_label(self._clock.column, float(self.times[0]))
                    cure = f"new_data has none for the periods from {first} on"
                raise DataError(f"The forecast needs the future values of {quoted(header)}; {cure}.")

    def _refuse_unrelated(self, new_data: Dataset, headers: list[str]) -> None:
        """The first header is the time's, which is enough only where the model needs no other."""
        wanted = headers[1:] or headers
        if any(header in new_data for header in wanted):
            return
        cure = f"include a header row that holds {quoted((self._lacking or wanted)[0])}"
        if not new_data.size:
            cure = "to give options without new_data, leave its place empty, with two commas"
        raise DataError(f"The new data has none of the model's other predictors; {cure}.")

    @cached_property
    def sizes(self) -> Floats:
        """The trials or the exposure of each row."""
        return self._sample.sizes_of(lambda header: self.rows.column(header).numbers)

    def _column(self, header: str) -> DataColumn:
        stored, last_rows = self._clock.dataset.column(header), self.timeline.rows[self.starts]
        if header == self._clock.column.name:
            return column_of_cells(stored, header, self.times.tolist(), lambda row: header)
        if header in self._unknown or header == self._sample.panel_header:
            return gathered(stored, header, self.size, [(stored, last_rows)])
        column = gathered(stored, header, self.size, list(self._lookups(stored)))
        if column.is_empty:
            self._lacking.append(header)
        return column

    def _lookups(self, stored: DataColumn) -> Iterator[Lookup]:
        if self._new_data and stored.name in self._new_data:
            yield self._sample.in_other_rows(self._given(stored)), self._given_rows()
        history, step = self._clock.history
        yield self._sample.in_other_rows(stored), history.find(step, self.series, step.ticks(self.times))
        if self._is_constant(stored):
            yield stored, self.timeline.rows[self.starts]

    def _is_constant(self, stored: DataColumn) -> bool:
        rows, continues = self.timeline.rows, ~self.timeline.is_first[1:]
        numbers, codes = np.nan_to_num(stored.numbers[rows]), stored.split.codes
        changes = np.diff(numbers) != 0
        if codes is not None:
            changes |= np.diff(codes[rows]) != 0
        return bool(continues.any() and not (changes & continues).any())

    def _given(self, stored: DataColumn) -> DataColumn:
        assert self._new_data
        try:
            return stored.read_alike(self._new_data.sources[self._new_data.place(stored.name)])
        except ModelError as unclear:
            raise DataError(f"In the new data, {unclear}") from None

    def _given_rows(self) -> Ints:
        """New rows are matched by their time and series where they give those, and else taken in order."""
        assert self._new_data
        clock, size = self._clock, self._new_data.size
        own_series, series = np.zeros(size, np.intp), np.zeros(self.size, np.intp)
        if clock.panel and clock.panel.name in self._new_data:
            own_series, series = clock.series_of(self._given(clock.panel)), self.series
        order = np.argsort(own_series, kind="stable")
        if clock.column.name in self._new_data:
            own_ticks, ticks = self.step.ticks(self._given(clock.column).numbers), self.ticks
            found = find_rows(np.arange(size), own_series, own_ticks, own_series, own_ticks)
            if len(again := np.flatnonzero((found >= 0) & (found != np.arange(size)))):
                cell = self._given(clock.column).address(int(again[0]))
                raise DataError(f"The new data gives the time in {cell} twice; keep one row for each time.")
        else:
            own_ticks, ticks = np.empty(size), self.ahead
            own_ticks[order] = np.arange(size) - np.searchsorted(own_series[order], own_series[order]) + 1
            if own_ticks.max(initial=0) == 1:  # one row holds for every period
                ticks = np.ones_like(ticks)
            elif own_ticks.max(initial=0) < self.ahead.max():
                found_rows = counted(int(own_ticks.max(initial=0)), "row")
                raise DataError(
                    f"The new data has {found_rows} for {self.ahead.max():,} periods; give a row for each, "
                    "or one row that holds for all."
                )
        return find_rows(np.arange(size), own_series, own_ticks, series, ticks.astype(float))
