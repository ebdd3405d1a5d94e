"""Columns that a model makes from others before any arithmetic: lags, and comparisons of text.

They join the dataset under headers such as `lag(x, 1)`, and from then on are columns like any other.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from xlinest.cells import CellError
from xlinest.cells.values import Unreadable
from xlinest.data.column import DataColumn, Source
from xlinest.data.dataset import Dataset
from xlinest.data.split import Ints, Other, Split, split_cells, split_numbers
from xlinest.data.text_match import matches
from xlinest.language.syntax import Lag, Name, TextMatch

type Lookup = tuple[DataColumn, Ints]
"""A column, and for each new row the row of it to take, or -1."""


def with_derived(
    dataset: Dataset, names: Iterable[Name], lagged: Callable[[str, Lag], DataColumn]
) -> Dataset:
    """Give the dataset with these derived columns, each of which comes after those that it is made from."""
    for name in names:
        if isinstance(name.derived, Lag):
            dataset = dataset.with_column(lagged(name.text, name.derived))
        elif name.derived:
            dataset = dataset.with_column(_matched(name.text, name.derived, dataset))
    return dataset


def _matched(header: str, match: TextMatch, dataset: Dataset) -> DataColumn:
    """An error value in a compared column stays one, so that it fails a fit as it would elsewhere."""
    sides = [dataset.column(name.text) for name in match.columns]
    split = split_numbers(matches(match, dataset))
    for side in sides:
        if side.faults is not None and side.split.codes is not None:
            errors = [
                cell if isinstance(cell, CellError | Unreadable) else None for cell in side.split.others
            ]
            codes = -1 if split.codes is None else split.codes
            codes = np.where(side.faults, side.split.codes + len(split.others), codes)
            split = Split(split.numbers, codes, [*split.others, *errors])
    return DataColumn(Source(header, lambda: split, sides[0].address, sides[0].date1904), text=False)


def taken(column: DataColumn, rows: Ints, header: str) -> DataColumn:
    """Give these rows of a column under a new header. The row -1 gives a missing value."""
    split, absent = column.split, rows < 0
    others: list[Other] = [*split.others, CellError.NA]
    codes = None if split.codes is None else split.codes[rows]
    if absent.any():
        codes = np.where(absent, len(split.others), -1 if codes is None else codes)
    numbers = None if split.numbers is None else np.where(absent, np.nan, split.numbers[rows])
    chosen = split._replace(numbers=numbers, codes=codes, others=others)
    return column.read_alike(
        column.source._replace(name=header, split=lambda: chosen, address=_at(column, rows))
    )


def _at(column: DataColumn, rows: Ints) -> Callable[[int], str]:
    return lambda row: column.address(int(rows[row]) if row >= 0 else row)


def gathered(like: DataColumn, header: str, size: int, lookups: Sequence[Lookup]) -> DataColumn:
    """Give a column that takes each cell from the first lookup that has a value for it.

    It is read `like` one.
    """
    cells: list[Any] = [CellError.NA] * size
    owners = np.full(size, -1)
    for number, (column, rows) in enumerate(lookups):
        found = (owners < 0) & (rows >= 0)
        if column.missing is not None:
            found &= ~column.missing[rows]
        owners[found] = number
        numbers = column.numbers[rows[found]].tolist()
        for place, row, value in zip(
            np.flatnonzero(found).tolist(), rows[found].tolist(), numbers, strict=True
        ):
            is_plain_number = value == value and not (
                column.is_text or column.is_logical or column.text_numbers.numbers
            )
            cells[place] = value if is_plain_number else column.cell(row)

    def address(place: int) -> str:
        if place < 0 or owners[place] < 0:
            return header
        column, rows = lookups[owners[place]]
        return str(column.address(int(rows[place])))

    return column_of_cells(like, header, cells, address)


def column_of_cells(
    like: DataColumn, header: str, cells: Sequence[Any], address: Callable[[int], str]
) -> DataColumn:
    split = split_cells(cells)
    return like.read_alike(like.source._replace(name=header, split=lambda: split, address=address))
