"""Data frames and mappings of columns, as Python programs pass them.

Neither pandas nor polars is imported: their columns are known by their methods.
"""

import copy
import sys
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from functools import partial
from typing import Any

import numpy as np

from xlinest.cells import ArgumentError, ShapeError, limits
from xlinest.cells.values import display, epoch
from xlinest.cells.wording import listed, quoted
from xlinest.data.column import Source
from xlinest.data.dataset import Dataset
from xlinest.data.split import NOT_A_CELL, CategoricalSplit, Split, split_cells, split_numbers
from xlinest.language.names import name_key

_EXPECTED = "Expected a DataFrame, or a mapping of names to sequences of values"
_LARGEST_EXACT = 2**53
_DAY = np.timedelta64(1, "D")


def holds_columns(data: object) -> bool:
    """Tell whether the data are named columns, and not rows of cells."""
    return hasattr(data, "items") or _library(data) == "polars"


def dataset_of_columns(
    columns: Any, missing: frozenset[str] = frozenset(), used: Collection[str] = (), case: str = ""
) -> Dataset:
    """Make a dataset that later changes to the caller's columns do not reach.

    The `used` columns are read at once. The others are only copied, which is quicker and cannot fail.
    """
    named = _named_columns(columns)
    sizes = {len(values) for _, values in named}
    if len(sizes) > 1:
        lengths = listed([f"{quoted(name)} has {len(values):,}" for name, values in named])
        raise ShapeError(f"The columns must have the same number of values, but {lengths}.")
    size = max(sizes, default=0)
    limits.refuse_above(limits.ROWS, size, "rows", "use fewer rows")
    keys = set(map(name_key, used))
    sources = [
        Source(name, _reader(values, name_key(name) in keys), _counter(name)) for name, values in named
    ]
    return Dataset(sources, size, missing, from_cells=False, case=case)


def _library(thing: object) -> str:
    return type(thing).__module__.partition(".")[0]


def _named_columns(columns: Any) -> list[tuple[str, Any]]:
    if _library(columns) == "polars":
        if not hasattr(columns, "get_columns"):
            raise ArgumentError(f"{_EXPECTED}, but got a {type(columns).__name__}; make a DataFrame of it.")
        return [(series.name.strip(), series) for series in columns.get_columns()]
    named = [(display(name).strip(), values) for name, values in columns.items()]
    for name, values in named:
        if isinstance(values, str | bytes | Set) or not hasattr(values, "__len__") or not _dimensions(values):
            raise ArgumentError(f"{_EXPECTED}, but {quoted(name)} is of the type {type(values).__name__}.")
    keyed = [name for name, values in named if isinstance(values, Mapping)]
    if not keyed:
        if isinstance(columns, Mapping):
            _refuse_shuffled(named)
        return named
    if len(keyed) < len(named):
        raise ArgumentError(f"Column {quoted(keyed[0])} is a mapping, but others are not; make them alike.")
    rows = dict.fromkeys(key for _, values in named for key in values)
    return [(name, list(map(values.get, rows))) for name, values in named]


def _dimensions(values: Any) -> int:
    return getattr(values, "ndim", 1)


def _refuse_shuffled(named: list[tuple[str, Any]]) -> None:
    """Values are paired by position, which is not what is meant if Series have one index in two orders."""
    indexes = [(name, values.index) for name, values in named if hasattr(values, "iloc")]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if not index.equals(first) and index.isin(first).all() and first.isin(index).all():
            raise ArgumentError(
                f"{quoted(first_name)} and {quoted(name)} have the same index in different orders; pass a "
                "DataFrame to pair them by index, or arrays to pair them by position."
            )


def _counter(name: str) -> Callable[[int], str]:
    return lambda row: f"row {row + 1}" if row >= 0 else quoted(name)


def _reader(values: Any, at_once: bool) -> Callable[[], Split]:
    if at_once:
        split = _split_values(values)
        return lambda: split
    return partial(_split_values, _copied(values))


def _copied(values: Any) -> Any:
    """polars, and pandas from version 3 on, put off the copying until one side is changed."""
    if hasattr(values, "iloc"):
        return values.copy(deep=int(sys.modules["pandas"].__version__.partition(".")[0]) < 3)
    return copy.copy(values) if hasattr(values, "dtype") else list(values)


def _split_values(values: Any) -> Split:
    if _dimensions(values) != 1:
        raise ShapeError(f"Expected each column in one dimension, but got the shape {values.shape}.")
    if _library(values) == "polars":
        return _split_polars(values)
    if not hasattr(values, "dtype"):
        return _split_objects(values if isinstance(values, list | tuple) else list(values))
    if not isinstance(values.dtype, np.dtype):
        return _split_pandas(getattr(values, "array", values))
    if np.ma.isMaskedArray(values) and values.dtype.kind not in "Mm":
        return _split_objects(values.tolist())
    return _split_array(values.filled("NaT") if np.ma.isMaskedArray(values) else np.asarray(values))


def _split_array(values: Any) -> Split:
    kind = values.dtype.kind
    if kind in "iu" and len(values) and max(int(values.max()), -int(values.min())) > _LARGEST_EXACT:
        return split_cells(list(map(str, values.tolist())))  # as floats, two IDs could become one
    if kind in "fiu":
        return split_numbers(values.astype(float))
    if kind == "M":
        return split_numbers((values.astype("datetime64[us]") - np.datetime64(epoch())) / _DAY, dates=True)
    if kind == "m":
        return split_numbers(values / _DAY)
    return _split_objects(values.tolist())


def _split_pandas(array: Any) -> Split:
    """Split an array of one of pandas' own types."""
    dtype = array.dtype
    if dtype.name == "category":
        return _split_categories(array.categories.tolist(), array.codes)
    if dtype.name == "interval" or dtype.name.startswith("interval["):
        categorical = sys.modules["pandas"].Categorical(array)
        return _split_categories(categorical.categories.tolist(), categorical.codes)
    if dtype.name.startswith("period["):
        return _split_array(array.to_timestamp().to_numpy())
    if getattr(dtype, "tz", None):
        return _split_array(array.tz_convert(None).to_numpy())
    if dtype.kind == "f":
        return _split_array(array.to_numpy(float, na_value=np.nan))
    if dtype.kind in "iu" and not array.isna().any():
        return _split_array(array.to_numpy(dtype.numpy_dtype if hasattr(dtype, "numpy_dtype") else None))
    return _split_objects(array.to_numpy(object, na_value=None).tolist())


def _split_polars(series: Any) -> Split:
    kind = type(series.dtype).__name__
    if kind == "Categorical":  # it has no order of its own
        levels = sorted(series.drop_nulls().unique().to_list())
        return _split_polars(series.cast(str).cast(sys.modules["polars"].Enum(levels)))
    if kind == "Enum":
        codes = series.to_physical().cast(int).fill_null(-1).to_numpy()
        return _split_categories(series.dtype.categories.to_list(), codes)
    if kind.startswith(("Float", "Int", "UInt", "Date", "Duration")):
        return _split_array(series.to_numpy())  # a time with a zone comes in UTC
    return _split_objects(series.to_list())


def _split_categories(categories: list[Any], codes: Any) -> Split:
    """The code -1 stands for a missing value."""
    labels: list[Any] = list(map(str, categories))
    if not set(map(type, categories)) <= {str, int}:
        labels = [display(category).removesuffix(" 00:00:00") for category in categories]
    places = codes.astype(np.intp)
    if places.min(initial=0) < 0:
        places[places < 0] = len(labels)
        labels.append(None)
    return CategoricalSplit(None, places, labels)


def _split_objects(cells: Sequence[Any]) -> Split:
    split = split_cells(cells)
    return split_cells(list(map(_as_cell, cells))) if NOT_A_CELL in split.others else split


def _as_cell(value: Any) -> Any:
    """Turn pandas' own kinds of single value into cells."""
    kind = type(value).__name__
    if kind == "Period":
        return value.start_time
    if kind == "Interval":
        return str(value)
    return None if kind == "NAType" else value
