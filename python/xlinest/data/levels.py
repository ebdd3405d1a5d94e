"""A column's values as the levels of a factor: which are the same, and in what order they come."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np

from xlinest.cells import DataError, limits
from xlinest.cells.values import FIRST_SAFE_SERIAL, LAST_SAFE_SERIAL, MONTHS, WEEKDAYS, date_text, display
from xlinest.cells.wording import NAMED, listed, quoted
from xlinest.data.column import DataColumn
from xlinest.data.split import Floats, Ints
from xlinest.language.names import each_key, exact_level_key, tidy

_CALENDARS = [
    {name[:length].lower(): place for place, name in enumerate(names) for length in (3, 4, 5, None)}
    for names in (MONTHS, WEEKDAYS)
]
_JOINTS = re.compile(r"(?<=[^\W\d])[\s_-]+(?=\w)|(?<=\w)[.,;]$")
_GENOTYPE = re.compile(r"(?:([a-z])\1[ ;/]?){1,8}|(?:([^/;\s]{1,12})/\2[ ;]*){1,4}")
_MILLI_OR_MEGA = re.compile(r"[\d.,]* ?m(?:wh?|j|hz|pa|bq)")
_COUNTED_RANGE = 100_000
_LARGEST_WHOLE = 1e18


class Factor(NamedTuple):
    codes: Ints
    levels: list[str]
    merges: Sequence[tuple[str, list[str]]] = ()
    """A level, and the other spellings that were read as it."""


def number_label(value: float) -> str:
    """Numbers that agree in 15 digits are one level, as for the sheet's `=`. Whole numbers never merge."""
    return f"{value + 0.0:.0f}" if value.is_integer() and abs(value) < _LARGEST_WHOLE else f"{value:.15g}"


def level_label(column: DataColumn, value: float) -> str:
    """Give the level that a real number of this column is: a date is shown as one."""
    if not (column.is_date and FIRST_SAFE_SERIAL <= value < LAST_SAFE_SERIAL):
        return number_label(value)
    return date_text(value, column.date1904)


def _distinct(values: Floats) -> tuple[Ints, list[float]]:
    low = values.min(initial=np.inf)
    if len(values) and values.max() - low < max(_COUNTED_RANGE, len(values)) and float(low).is_integer():
        offsets = (values - low).astype(np.intp)
        if (offsets + low == values).all():
            present = np.bincount(offsets) > 0
            return (np.cumsum(present) - 1).take(offsets), (np.flatnonzero(present) + low).tolist()
    distinct, codes = np.unique(values, return_inverse=True)
    return codes, distinct.tolist()


def _whole_labels(distinct: Sequence[Any]) -> list[str]:
    """Give each number's label, if all are whole. They are then the levels already, and in their order."""
    values = np.array(distinct)
    is_whole = (values == np.rint(values)).all() and np.abs(values).max(initial=0) < _LARGEST_WHOLE
    return list(map(str, values.astype(np.int64).tolist())) if is_whole else []


def _refuse_many(count: int, name: str) -> None:
    limits.refuse_above(
        limits.LEVELS, count, f"levels in a factor such as {quoted(name)}", "group its values"
    )


def number_factor(values: Floats, name: str) -> Factor:
    codes, distinct = _distinct(values)
    if len(distinct) > 2 * limits.LEVELS:
        _refuse_many(len(distinct), name)
    places: dict[str, int] = {}
    table = np.array([places.setdefault(number_label(value), len(places)) for value in distinct], np.intp)
    _refuse_many(len(places), name)
    return Factor(table.take(codes), list(places))


def filled_rows(column: DataColumn) -> Ints:
    """Give the rows in which the column has a value."""
    out = [mask for mask in (column.missing, column.faults) if mask is not None]
    return np.flatnonzero(~np.logical_or.reduce([np.zeros(column.size, bool), *out]))


def column_factor(column: DataColumn, rows: Ints | slice, limited: bool = True) -> Factor:
    """Give the levels of these rows, none of which is missing. A factor of a model is `limited` in number."""
    split = column.split
    codes = None if split.codes is None else split.codes[rows]
    cells: list[object] = list(split.others)
    is_number = codes is None or split.numbers is not None
    if column.zeros:
        zero = False if column.is_logical else 0.0
        cells = [zero if not cell or isinstance(cell, str) and not tidy(cell) else cell for cell in cells]
    if codes is None:
        codes, cells = _distinct(column.numbers[rows])  # type: ignore[assignment]
        if not column.is_date and (whole := _whole_labels(cells)):
            if limited:
                _refuse_many(len(whole), column.name)
            return Factor(codes, whole)
    elif is_number:
        numeric = codes < 0
        own, distinct = _distinct(column.numbers[rows][numeric])
        codes = codes.copy()
        codes[numeric] = own + len(cells)
        cells += distinct
    counts = np.bincount(codes, minlength=len(cells))
    present = np.flatnonzero(counts).tolist()
    if limited and len(present) > 4 * limits.LEVELS:
        _refuse_many(len(present), column.name)

    used = list(map(cells.__getitem__, present))
    labels = _labels(column, used, cells)
    keys = each_key(column.level_key, labels)
    label_of = dict(zip(keys, labels, strict=True))
    if limited:
        _refuse_many(len(label_of), column.name)
    if split.categorical and len(label_of) == len(cells):  # the categories are the levels, as they stand
        return Factor(codes, labels)
    order = list(label_of) if split.categorical else _ordered(list(label_of), _values(column, used, keys))

    merges = []
    for key, places in _repeated(keys, order) if len(order) < len(keys) else ():
        label_of[key] = label = labels[min(places, key=lambda at: (-counts[present[at]], labels[at]))]
        if not column.case and (_GENOTYPE.fullmatch(key) or _MILLI_OR_MEGA.fullmatch(key)):
            _refuse_genotypes(column, {exact_level_key(labels[at]) for at in places})
        if others := sorted({display(used[at]) for at in places} - {label}):
            merges.append((label, others))
    code_of, table = dict(zip(order, range(len(order)), strict=True)), np.zeros(len(cells), np.intp)
    table[counts > 0] = np.fromiter(map(code_of.__getitem__, keys), np.intp, len(keys))
    return Factor(table.take(codes), list(map(label_of.__getitem__, order)), merges)


def _labels(column: DataColumn, used: list[Any], cells: list[object]) -> list[str]:
    """Texts such as "1.10" and "1.1" may be different codes, so a text merges only with a real number."""
    if set(map(type, cells)) <= {str, type(None)} and None not in used:
        return each_key(tidy, used)
    real = {cell for cell in cells if type(cell) is float}
    values = (cell if type(cell) is float else column.text_numbers.numbers.get(cell) for cell in used)
    return [
        level_label(column, value) if value is not None and value in real else tidy(display(cell))
        for cell, value in zip(used, values, strict=True)
    ]


def _values(column: DataColumn, used: list[Any], keys: list[str]) -> dict[str, float]:
    """The number that each key stands for, if it is one."""
    numbers = column.text_numbers.numbers
    return {
        key: cell if type(cell) is float else numbers[cell]
        for key, cell in zip(keys, used, strict=True)
        if type(cell) is float or cell in numbers
    }


def _repeated(keys: list[str], order: list[str]) -> list[tuple[str, list[int]]]:
    """The keys that several cells have, in this order, each with the places of those cells."""
    places: dict[str, list[int]] = {key: [] for key in order}
    for place, key in enumerate(keys):
        places[key].append(place)
    return [(key, own) for key, own in places.items() if len(own) > 1]


def _refuse_genotypes(column: DataColumn, spellings: set[str]) -> None:
    if len(spellings) > 1:
        raise DataError(
            f"In column {quoted(column.name)}, {listed(list(map(quoted, sorted(spellings))))} differ only in "
            "case, as genotypes and units do; add the option case=match to keep them apart, or case=ignore "
            "if they are one level."
        )


def _ordered(keys: list[str], values: dict[str, float]) -> list[str]:
    """Put numbers by value and then text, or follow the calendar. No locale has a say."""
    for calendar in _CALENDARS:
        if all(key.lower().rstrip(".") in calendar for key in keys):
            return sorted(keys, key=lambda key: (calendar[key.lower().rstrip(".")], key))
    words = sorted(sorted(filterfalse(values.__contains__, keys)), key=str.lower)
    if not all(map(str.isascii, words)):
        words.sort(key=_without_accents)
    return sorted(values, key=lambda key: (values[key], key)) + words


def _without_accents(key: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFD", key.lower()) if not unicodedata.combining(letter)
    )


def near_duplicates(column: DataColumn) -> list[tuple[str, str]]:
    """Give the first few pairs of levels that differ only in a closing comma or in how words are joined."""
    if not column.is_text or len(column.split.others) > limits.LEVELS:
        return []
    spellings: dict[str, dict[str, str]] = {}
    for cell in column.split.others:
        if isinstance(cell, str) and (key := column.level_key(cell)):
            spellings.setdefault(_JOINTS.sub("", key), {}).setdefault(key, tidy(cell))
    alike = (list(texts.values()) for texts in spellings.values() if len(texts) > 1)
    return [(first, second) for first, second, *_ in alike][:NAMED]
