"""The rows and the columns of the data that a model uses."""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from xlinest.cells import DataError
from xlinest.cells.wording import counted, quoted
from xlinest.data.arithmetic import Arithmetic
from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.derived import taken, with_derived
from xlinest.data.exclusions import Exclusions
from xlinest.data.levels import column_factor
from xlinest.data.notes import Note, column_notes
from xlinest.data.option_columns import cluster_headers, header_for, option_variable, size_variable
from xlinest.data.roles import ColumnRoles
from xlinest.data.split import Bools, Floats, Ints, union
from xlinest.data.text_match import is_unmatched
from xlinest.data.time.timeline import Clock, Timeline
from xlinest.language.options import Options
from xlinest.language.syntax import Lag, TextMatch
from xlinest.language.terms import Formula


def _is_ones_and_blanks(column: DataColumn) -> bool:
    blank = None if column.is_text else column.blank
    return blank is not None and not blank.all() and bool((blank | (column.numbers == 1)).all())


def _refuse_ones_and_blanks(predictors: list[DataColumn]) -> None:
    """Fail on a column in which a blank probably means 0, since dropping its blanks would leave only 1s."""
    for column in filter(_is_ones_and_blanks, predictors):
        cure = "add the option blank=0"
        if any(not (one.is_text or one.blank is None or _is_ones_and_blanks(one)) for one in predictors):
            cure = "type 0 in those cells"  # the option would fill the other columns' gaps too
        raise DataError(
            f"Column {quoted(column.name)} holds only 1s and blanks, and rows with a blank are dropped; "
            f"if a blank means 0, {cure}."
        )


class Sample:
    """The rows that all these formulas can use. Only a table in a sheet can have summary rows.

    If only the rows `within` are to be used, the cells of the others cannot stop it.
    """

    def __init__(
        self, dataset: Dataset, formulas: Sequence[Formula], options: Options, within: Ints | None = None
    ) -> None:
        self.dataset, self.options, self._roles = dataset, options, ColumnRoles(formulas)
        self.weighting = option_variable("weights", options.weights, dataset)
        self.weight_columns = self.weighting.columns if self.weighting else ()
        self.sizing = size_variable(options, dataset)
        """The trials or the exposure of each row."""
        self.size_columns = self.sizing.columns if self.sizing else ()
        self.cluster_headers = cluster_headers(options.cluster, dataset)
        self.derived = self._roles.derived
        """The lags and the comparisons of text, which `dataset` holds as further columns."""
        self.has_lags = any(isinstance(name.derived, Lag) for name in self.derived)
        stored = [*map(dataset.column, self._roles.stored)]
        self._within = within
        self._exclusions = Exclusions(dataset, stored, options)
        self.time_header = header_for("time", options.time, dataset)
        """It is empty unless the option `time`, a lag or Newey-West errors ask for the rows' order."""
        self.panel_header = header_for("panel", options.panel, dataset)
        if self.has_lags or options.se == "hac":
            self.time_header = self.clock.column.name
        if self.has_lags:
            self.clock.refuse_words(union(column.missing for column in stored))
        self.dataset = self._with_derived()
        self.columns = self._used_columns()
        """The used columns. Their cells line up with the data, not with `rows`."""
        weights = self.weights_of(self._all_numbers) if self.weighting else None
        self.rows: Ints | slice = self._choose(weights, within)
        self.size = dataset.size if isinstance(self.rows, slice) else len(self.rows)
        if not self.size:
            raise DataError(self._exclusions.why_none_is_left())
        self.weights = None if weights is None else weights[self.rows]
        self._check_weights()

    def _with_derived(self) -> Dataset:
        def lagged(header: str, lag: Lag) -> DataColumn:
            column, rows = self.dataset.column(lag.header), self.clock.earlier(lag.steps)
            if lag.header in self._roles.outcomes and column.blank is not None:  # blank=0 fills no response
                rows = np.where(column.blank[rows], -1, rows)
            return taken(column, rows, header)

        dataset = with_derived(self.dataset, self.derived, lagged)
        for name in self.derived:
            if isinstance(name.derived, TextMatch):
                is_unmatched(name.derived, dataset.column(name.text).numbers, dataset)
        return dataset

    def _used_columns(self) -> dict[str, DataColumn]:
        """Gather the formulas' columns, and after them those that the options name."""
        columns = {header: self.dataset.column(header) for header in self._roles.modeled}
        predictors = {name: column for name, column in columns.items() if name not in self._roles.outcomes}
        if self.options.blank_is_zero:
            columns |= {header: column.with_blanks_as_zero() for header, column in predictors.items()}
        else:
            _refuse_ones_and_blanks(list(predictors.values()))
        others = [*self._roles.grouping, *self.weight_columns, *self.size_columns, *self.cluster_headers]
        for header in filter(None, [*others, self.time_header, self.panel_header]):
            columns.setdefault(header, self.dataset.column(header))
        return columns

    def in_other_rows(self, column: DataColumn) -> DataColumn:
        """Read a predictor for a forecast or a lag, where a blank may only mean that it is not known yet.

        So `blank=0` holds only for a column that has blanks beside known responses too.
        """
        not_predictors = (*self._roles.outcomes, *self.weight_columns, *self.size_columns, self.time_header)
        if not self.options.blank_is_zero or column.name in not_predictors:
            return column
        blank = self.dataset.column(column.name).blank
        unknown = union(self.dataset.column(header).missing for header in self._roles.outcomes)
        is_zero = blank is not None and (blank if unknown is None else blank & ~unknown).any()
        return column.with_blanks_as_zero() if is_zero else column

    def _all_numbers(self, header: str) -> Floats:
        return self.columns[header].numbers

    def _choose(self, weights: Floats | None, within: Ints | None) -> Ints | slice:
        numeric = {*self._roles.numeric, *self.weight_columns, *self.size_columns, self.time_header}
        if self.options.family == "logistic" and not self.options.trials:
            numeric -= {header for header in self._roles.plain_responses if self.columns[header].is_text}
        weightless = union([None if weights is None else weights == 0, self._sizeless()])
        return self._exclusions.choose(self.dataset, self.columns, numeric, weightless, within, self._failure)

    def _sizeless(self) -> Bools | None:
        """Mark the rows that have no trials or no exposure, and a response of 0. They tell nothing."""
        if not self.sizing:
            return None
        sizeless: Bools = self.sizes_of(self._all_numbers) == 0
        for header in self._roles.plain_responses:
            sizeless &= self._all_numbers(header) == 0
        return sizeless

    def _failure(self, column: DataColumn, rows: Ints) -> DataError:
        """Say why these cells cannot be used. A response of two words calls for a logistic model."""
        words = column.words if column.is_text and column.faults is None else None
        if words is None or column.name not in self._roles.plain_responses:
            return column.failure(rows)
        levels = column_factor(column, np.flatnonzero(words), limited=False).levels
        if len(levels) != 2 or self.options.family == "logistic":
            return column.failure(rows)
        found = f"Column {quoted(column.name)} holds {quoted(levels[0], 20)} and {quoted(levels[1], 20)}"
        return DataError(f"{found}, not numbers; to model the chance of one, use the option family=logistic.")

    def _check_weights(self) -> None:
        if self.weighting and self.weights is not None and not self.weights.min() >= 0:
            fault = "undefined" if np.isnan(self.weights).any() else "negative"
            cells = self.cells_named(self.weight_columns[0], ~(self.weights >= 0))
            raise DataError(
                f"A weight cannot be {fault}, but {quoted(self.weighting.label)} is for {cells}; mend it."
            )

    @cached_property
    def clock(self) -> Clock:
        records, kept = self._exclusions.records()
        if self._within is not None:
            kept = kept & np.isin(np.arange(len(kept)), self._within)
        return Clock(self.dataset, self.time_header, self.panel_header, self._roles.stored, records, kept)

    @cached_property
    def timeline(self) -> Timeline:
        """The used rows in time order."""
        return Timeline(self.clock, self.positions)

    def among(self, chosen: Bools | Ints) -> Sample:
        """Give the sample of some of the used rows, in the order given. Its lags still reach the others."""
        sample = copy.copy(self)
        vars(sample).pop("timeline", None)
        sample.rows = rows = self.positions[chosen]
        sample.size = len(rows)
        sample.weights = None if self.weights is None else self.weights[chosen]
        return sample

    def weights_of(self, numbers: Callable[[str], Floats]) -> Floats:
        """Compute the weights from the values of their columns. They are NaN where they are undefined."""
        assert self.weighting
        with np.errstate(all="ignore"):
            weights: Floats = Arithmetic().evaluate(self.weighting.expression, numbers)
        return weights

    def sizes_of(self, numbers: Callable[[str], Floats]) -> Floats:
        """Compute the trials or the exposures from the values of their columns."""
        assert self.sizing
        sizes: Floats = Arithmetic().evaluate(self.sizing.expression, numbers)
        return sizes

    @property
    def dropped(self) -> Ints:
        """The records that are left out, other than by `where`."""
        return self._exclusions.dropped

    def dropped_for_a_blank(self, header: str) -> Ints:
        """Give the dropped records that are blank in this column and that `where` keeps."""
        records, kept = self._exclusions.records()
        blank = self.dataset.column(header).blank
        return self.dropped[:0] if blank is None else self.dropped[(blank & records & kept)[self.dropped]]

    @property
    def positions(self) -> Ints:
        """The row of the data that each used row is."""
        return np.arange(self.dataset.size)[self.rows]

    def numbers(self, header: str) -> Floats:
        return self.columns[header].numbers[self.rows]

    def clusters(self, header: str) -> Ints:
        return column_factor(self.columns[header], self.rows, limited=False).codes

    def cells_named(self, header: str, among_used: Bools) -> str:
        rows = self.positions[among_used]
        return f"{counted(len(rows), 'cell')}: {self.columns[header].cells_named(rows, show=True)}"

    def rows_named(self, rows: Ints | Sequence[int]) -> str:
        return self.dataset.rows_named(rows)

    def notes(self) -> Iterator[Note]:
        """Say what was left out, or read in a way that the user may not expect."""
        yield from self._exclusions.notes(self.positions)
        for column in self.columns.values():
            yield from column_notes(column)
