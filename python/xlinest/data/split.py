"""The first look at a column: its numbers as one array, its other cells as codes. This is the hot path."""

import contextlib
import datetime
import itertools
import math
import numbers
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlinest.cells import CellError
from xlinest.cells.values import Unreadable, serial

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Bools = NDArray[np.bool_]
type Other = str | bool | CellError | Unreadable | None

_PLAIN_OTHERS = frozenset({str, type(None), CellError, Unreadable})
_BOOLEANS = frozenset({bool, np.bool_})
_MOMENTS = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
_RUN = 2_048
NOT_A_CELL = Unreadable("a cell holds a number, text, a date, TRUE or FALSE; convert it to one of those.")


class Split(NamedTuple):
    """A column's cells, parted into numbers and all the rest."""

    numbers: Floats | None
    """It has NaN where the cell is no number, and is None if no cell is one."""
    codes: Ints | None
    """It holds each cell's place in `others`, or -1 for a number, and is None if every cell is one."""
    others: list[Other]
    dates: bool = False

    @property
    def categorical(self) -> bool:
        return isinstance(self, CategoricalSplit)


class CategoricalSplit(Split):
    """The texts in `others` are a factor's levels in their own order, even if they spell numbers."""


def split_cells(cells: Sequence[Any], date1904: bool = False, places: range | None = None) -> Split:
    """Split the cells at these places, or all cells."""
    places = range(len(cells)) if places is None else places
    typical = cells[places[len(places) // 2]] if places else 0.0
    if type(typical) is str:
        with contextlib.suppress(TypeError):  # an unhashable cell
            codes, distinct = _coded(_runs(cells, places))
            if _PLAIN_OTHERS.issuperset(map(type, distinct)):
                return Split(None, codes, distinct)
    elif typical is not None and not isinstance(typical, _MOMENTS):  # numpy's would pass for numbers
        with contextlib.suppress(struct.error):
            values = np.frombuffer(b"".join(map(_packed, _runs(cells, places))))
            if not has_booleans(cells, places, lookalikes(values)):
                blank = np.isnan(values)
                if not blank.any():
                    return split_numbers(values)
                gaps = (places.start + blank.nonzero()[0] * places.step).tolist()
                if all(cells[place] is None for place in gaps) and not np.isinf(values).any():
                    return Split(values, blank - np.intp(1), [None])
    return _split_mixed(_taken(cells, places), date1904)


def _packed(run: Sequence[Any]) -> bytes:
    """Give numbers as bytes, with NaN for a blank. Any other cell raises `struct.error`."""
    layout = struct.Struct(f"{len(run)}d")
    try:
        return layout.pack(*run)
    except struct.error:
        return layout.pack(*[math.nan if cell is None else cell for cell in run])


def _taken(cells: Sequence[Any], places: range) -> Sequence[Any]:
    return cells[places.start : places.stop : places.step]


def _runs(cells: Sequence[Any], places: range) -> Iterator[Sequence[Any]]:
    """A column's cells lie far apart in memory. In short runs, each is fetched once and not three times."""
    return (_taken(cells, places[start : start + _RUN]) for start in range(0, len(places), _RUN))


def lookalikes(values: Floats) -> Ints:
    """Find where a TRUE or a FALSE would pass for a number, since they compare equal to 1 and 0."""
    places: Ints = ((values == 0) | (values == 1)).nonzero()[0]
    return places


def has_booleans(cells: Sequence[Any], places: range, rows: Ints) -> bool:
    """Tell whether one of these rows of a column holds TRUE or FALSE."""
    if len(rows) > len(places) // 4:
        return any(not _BOOLEANS.isdisjoint(map(type, run)) for run in _runs(cells, places))
    return not _BOOLEANS.isdisjoint(type(cells[places[row]]) for row in rows.tolist())


def split_numbers(values: Floats, dates: bool = False) -> Split:
    """NaN is a missing value, and infinity an error."""
    finite = np.isfinite(values)
    if finite.all():
        return Split(values, None, [], dates)
    codes = np.where(finite, -1, np.isinf(values))
    return Split(np.where(finite, values, np.nan), codes, [CellError.NA, CellError.NUM], dates)


def _coded(runs: Iterable[Sequence[Any]]) -> tuple[Ints, list[Any]]:
    places: dict[Any, int] = defaultdict(itertools.count().__next__)
    codes: list[Any] = [np.zeros(0, np.intp)]
    for run in filter(None, runs):
        found = itemgetter(*run)(places) if len(run) > 1 else [places[run[0]]]
        is_few = len(places) <= 256
        codes.append(
            np.frombuffer(bytearray(found), np.uint8) if is_few else np.fromiter(found, np.intp, len(run))
        )
    return np.concatenate(codes), list(places)


def _split_mixed(cells: Sequence[Any], date1904: bool) -> Split:
    kinds, types = _coded([list(map(type, cells))])
    objects = np.fromiter(cells, object, len(cells))
    values = np.full(len(cells), np.nan)
    codes = np.full(len(cells), -1, np.intp)
    others: list[Other] = []
    dates = 0
    for kind, cell_type in enumerate(types):
        rows = np.flatnonzero(kinds == kind)
        if cell_type is float:
            values[rows] = objects[rows]
            continue
        members = objects[rows].tolist()
        if cell_type in _PLAIN_OTHERS or cell_type in _BOOLEANS or issubclass(cell_type, str):
            own, distinct = _coded([members])
            codes[rows] = own + len(others)
            others += [cell.item() if isinstance(cell, np.generic) else cell for cell in distinct]
        elif issubclass(cell_type, _MOMENTS):
            values[rows] = [_serial(cell, date1904) for cell in members]
            dates += len(rows)
        elif issubclass(cell_type, numbers.Number) and not issubclass(cell_type, complex):
            values[rows] = list(map(_float, members))
        else:
            codes[rows] = len(others)
            others.append(NOT_A_CELL)
    if (undefined := (codes < 0) & ~np.isfinite(values)).any():
        codes[undefined] = len(others) + np.isinf(values[undefined])
        values[undefined] = np.nan
        others += [CellError.NA, CellError.NUM]
    counted = int((codes < 0).sum())
    return Split(values if counted else None, codes if others else None, others, 2 * dates > counted)


def _float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError, ValueError, TypeError:
        return math.inf


def _serial(moment: Any, date1904: bool) -> float:
    if isinstance(moment, np.datetime64):
        moment = moment.astype("datetime64[us]").item()
    if isinstance(moment, np.timedelta64):
        moment = moment.astype("timedelta64[us]").item()
    if isinstance(moment, datetime.datetime) and moment.tzinfo:
        moment = moment.astimezone(datetime.UTC)  # a local clock skips and repeats hours
    if isinstance(moment, datetime.time):
        moment = datetime.datetime.combine(datetime.date.min, moment, None) - datetime.datetime.min
    if isinstance(moment, datetime.timedelta):
        return moment / datetime.timedelta(1)
    return serial(moment, date1904) if isinstance(moment, datetime.date) and moment == moment else math.nan


def union(masks: Iterable[Bools | None]) -> Bools | None:
    """Mark the rows that any mask marks. A mask of None marks no row, and so does a result of None."""
    result = None
    for mask in masks:
        if mask is not None:
            result = mask if result is None else result | mask
    return result
