"""Rows in time order, series by series. The order of the sheet is never assumed."""

import contextlib
from collections.abc import Collection
from functools import cached_property

import numpy as np

from xlinest.cells import ArgumentError, DataError
from xlinest.cells.wording import listed, quoted
from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.levels import level_label
from xlinest.data.split import Bools, Floats, Ints
from xlinest.data.text_match import codes_among, level_codes
from xlinest.data.time.steps import TimeStep, are_date_codes, find_step


class Timeline:
    """Some rows of the data in time order. No series has a time twice."""

    def __init__(self, clock: Clock, rows: Ints) -> None:
        times, series = clock.column.numbers[rows], clock.series[rows]
        if (untimed := np.isnan(times)).any():
            raise clock.untimed(rows[untimed])
        self.order: Ints = np.lexsort((times, series))
        """The places in the given rows, sorted by series and then by time."""
        self.rows, self.times, self.series = rows[self.order], times[self.order], series[self.order]
        self.is_first: Bools = np.diff(self.series, prepend=-1) != 0
        """Where a series starts."""
        if len(repeats := np.flatnonzero((np.diff(self.times) == 0) & ~self.is_first[1:])):
            raise clock.repeated(self.rows[repeats[0] : repeats[0] + 2])

    @property
    def lasts(self) -> Ints:
        """Where each series ends."""
        return np.flatnonzero(np.roll(self.is_first, -1))

    def find(self, step: TimeStep, series: Ints, ticks: Floats) -> Ints:
        """Find the row of the data that holds each series at each tick, or -1."""
        return find_rows(self.rows, self.series, step.ticks(self.times), series, ticks)


def find_rows(rows: Ints, own_series: Ints, own_ticks: Floats, series: Ints, ticks: Floats) -> Ints:
    """Find which of `rows` has each wanted series and tick, or -1. A tick that is NaN matches nothing."""
    known = np.isfinite(own_ticks) & (own_series >= 0)
    if not known.any():
        return np.full(len(ticks), -1)
    distinct, places = np.unique(own_ticks[known], return_inverse=True)
    keys = own_series[known].astype(np.int64) * len(distinct) + places
    order = np.argsort(keys, kind="stable")
    wanted = np.minimum(np.searchsorted(distinct, ticks), len(distinct) - 1)
    wanted_keys = series.astype(np.int64) * len(distinct) + wanted
    found = order[np.minimum(np.searchsorted(keys[order], wanted_keys), len(keys) - 1)]
    return np.where((distinct[wanted] == ticks) & (keys[found] == wanted_keys), rows[known][found], -1)


class Clock:
    """The columns that the options `time` and `panel` stand for. Nothing is read until it is needed.

    `records` are the rows that hold data, and `kept` those that the option `where` does not leave out.
    """

    def __init__(
        self, dataset: Dataset, time: str, panel: str, used: Collection[str], records: Bools, kept: Bools
    ) -> None:
        self.dataset, self._time, self._used = dataset, time, used
        self.panel = dataset.column(panel) if panel else None
        self._records, self._kept = records, records & kept

    @cached_property
    def _dated(self) -> list[DataColumn]:
        """The table's date columns or, if the model uses some of them, only those."""
        dataset = self.dataset
        used = [column for column in map(dataset.column, self._used) if column.is_date]
        places = dataset.layout.columns if dataset.layout else range(len(dataset.table_names))
        return used or [column for column in map(dataset.column_at, places) if column.is_date and column.name]

    @property
    def is_known(self) -> bool:
        return bool(self._time) or len(self._dated) == 1

    @cached_property
    def column(self) -> DataColumn:
        if self._time:
            return self.dataset.column(self._time)
        if len(self._dated) == 1:
            return self._dated[0]
        found = "no column holds dates"
        if self._dated:
            found = f"{listed([quoted(column.name) for column in self._dated])} all hold dates"
        years = [name for name in self._used if "year" in name.lower()]
        example = f", as in time={years[-1]}" if years else ""
        raise ArgumentError(
            f"This needs the rows' order in time, but {found}; name the column of dates, years or counts "
            f"with the option time={example}."
        )

    @cached_property
    def _levels(self) -> tuple[list[str], Ints]:
        return level_codes(self.panel) if self.panel else ([""], np.zeros(self.dataset.size, np.intp))

    @property
    def series(self) -> Ints:
        """The series of each row of the data, or -1 where that is missing."""
        return self._levels[1]

    def series_of(self, panel: DataColumn) -> Ints:
        """Give the series that other rows name. Those that the data lacks get further numbers."""
        return codes_among(panel, self._levels[0])

    def _timed(self, wanted: Bools) -> Ints:
        return np.flatnonzero(wanted & np.isfinite(self.column.numbers) & (self.series >= 0))

    @cached_property
    def history(self) -> tuple[Timeline, TimeStep]:
        """The rows that a lag looks in: all records, unless only those that `where` keeps make series."""
        if (self._kept != self._records).any():
            with contextlib.suppress(DataError):
                rows = self._timed(self._records)
                return Timeline(self, rows), self._step_of(rows)
        return Timeline(self, self._timed(self._kept)), self.kept_step

    @cached_property
    def kept_step(self) -> TimeStep:
        """The step of the rows that `where` keeps, including those that have gaps in other columns."""
        return self._step_of(self._timed(self._kept))

    def refuse_words(self, incomplete: Bools | None) -> None:
        """A mistyped time would only leave its row without a lag, and the row would be dropped unseen."""
        if (words := self.column.words) is not None:
            wrong = words & self._kept if incomplete is None else words & self._kept & ~incomplete
            if wrong.any():
                raise self.column.failure(np.flatnonzero(wrong))

    def earlier(self, steps: int) -> Ints:
        """Give, for each row of the data, the row that is so many steps earlier in its series, or -1."""
        timeline, (ticks, keys) = self.history[0], self._ticks_and_keys
        found = np.searchsorted(keys, keys - steps)
        is_there = (keys[found] == keys - steps) & (ticks >= steps)
        rows = np.full(self.dataset.size, -1)
        rows[timeline.rows] = np.where(is_there, timeline.rows[found], -1)
        return rows

    @cached_property
    def _ticks_and_keys(self) -> tuple[Ints, Ints]:
        """The history's ticks, and the same with each series moved beyond the one before it."""
        timeline, step = self.history
        ticks = step.ticks(timeline.times).astype(np.int64)
        return ticks, timeline.series.astype(np.int64) * (ticks.max() + 1) + ticks

    def _step_of(self, rows: Ints) -> TimeStep:
        column, name = self.column, quoted(self.column.name)
        if column.is_text and column.words is not None:
            raise column.failure(np.flatnonzero(column.words))
        times, places = np.unique(column.numbers[rows], return_index=True)
        if len(times) < 2:
            raise DataError(f"{name} needs at least 2 different times to have a step; add rows.")
        if not column.is_date and are_date_codes(times):
            code = column.cells_named(rows[places[:1]], show=True)
            raise DataError(f"{name} holds codes such as {code}; make real dates of them, as with DATE().")
        if step := find_step(times, column.is_date, column.date1904):
            return step
        closest = int(np.diff(times).argmin())
        pair = (self._named(row) for row in rows[places[closest : closest + 2]].tolist())
        raise DataError(
            f"{name} has no regular step: the closest times are {' and '.join(pair)}, but others do not "
            "keep to that distance. Mend the times, or give time= a column that numbers the periods."
        )

    def _named(self, row: int) -> str:
        return f"{self.column.address(row)} ({level_label(self.column, float(self.column.numbers[row]))})"

    def untimed(self, rows: Ints) -> DataError:
        name, words = self.column.name, self.column.words
        if words is not None and words[rows].any():
            return self.column.failure(rows[words[rows]])
        return DataError(
            f"{quoted(name)} has no time in {self.column.cells_named(rows)}; fill it in, or add the option "
            f"time={name} to drop rows where it is blank."
        )

    def repeated(self, pair: Ints) -> DataError:
        first, second = sorted(pair.tolist())
        found = f"{quoted(self.column.name)} has the same time in {self._named(first)} and "
        found += self.column.address(second)
        if self.panel:
            return DataError(
                f"{found}, within one {quoted(self.panel.name)}; the option panel= must name a column that "
                "gives each series a name of its own, with one row for each time."
            )
        return DataError(
            f"{found}; if the rows are several series, name the column that tells them apart with the "
            "option panel=. Otherwise keep one row for each time."
        )
