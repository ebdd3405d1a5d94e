"""What a file's columns tell each other: `12,5` in one settles `1,234` in the next, and so for dates."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse, takewhile
from typing import NamedTuple

import numpy as np

from xlinest.cells import Cell, CellError, limits
from xlinest.cells.values import ERRORS_BY_TEXT
from xlinest.data.date_spelling import read_dates
from xlinest.data.spelling import plain_numbers, read_amounts, read_numbers, shows_decimal_point

_LEADING_ZERO = re.compile(r"\n0\d+\n")
_DECIMALS = re.compile(r"-?\d*[.,]\d*[1-9]0*")
_SAMPLE = 200
_EDGE = 100  # titles, headers and footnotes stand within this many rows of a column's ends
_KEYWORDS: dict[str, Cell] = {
    **dict.fromkeys(["TRUE", "True", "true"], True),
    **dict.fromkeys(["FALSE", "False", "false"], False),
    **ERRORS_BY_TEXT,
    **dict.fromkeys(["#NV", "#N/D", "#N/D!", "#N/B", "#I/T", "#SAKNAS!", "#Н/Д"], CellError.NA),
    "": None,
}
"""How Excel writes what is neither a number nor text into a text file."""


class Notation(NamedTuple):
    """What the user says of a file. `None` leaves it to the file's content."""

    decimal: str | None = None
    """"." or ","."""
    dates: str | None = None
    """"dmy" or "mdy"."""
    delimiter: str | None = None
    encoding: str | None = None


class _Reading(NamedTuple):
    """One column, read by itself."""

    values: Mapping[str, Cell]
    doubtful: bool
    marks: frozenset[str] = frozenset()
    orders: frozenset[str] = frozenset()


def typed_columns(
    columns: Iterable[Sequence[str]], notation: Notation, usual_mark: str | None
) -> tuple[list[Sequence[Cell]], str | None]:
    """Read a text file's columns as cells, and its decimal mark: `usual_mark`, unless they deny it.

    A column that stays in doubt keeps its texts, so that it stops only a model that uses it.
    """
    typed: list[Sequence[Cell]] = []
    texts: dict[int, Sequence[str]] = {}
    marks = set(usual_mark or "")
    for position, column in enumerate(columns):
        if plain := _plain_column(column):
            typed.append(plain[0])
            marks |= plain[1]
        else:
            typed.append(column)
            texts[position] = column
    readings, mark = _read_together(texts, notation, marks)
    for position, column in texts.items():
        cells = {**_without_codes(readings[position].values), **_KEYWORDS}
        if not cells.keys().isdisjoint(column):
            typed[position] = list(map(cells.get, column, column, strict=True))
    return typed, mark


def settled_columns(
    columns: Sequence[Sequence[Cell]], notation: Notation
) -> tuple[list[Sequence[Cell]], str | None]:
    """Read a sheet's columns, and the decimal mark of its texts.

    Text stays text unless it needed settling.
    """
    texts = {at: [cell for cell in column if type(cell) is str] for at, column in enumerate(columns)}
    readings, mark = _read_together(texts, notation, set())
    settled = list(columns)
    for position, reading in readings.items():
        if reading.doubtful:
            settled[position] = [
                reading.values.get(cell, cell) if type(cell) is str else cell for cell in columns[position]
            ]
    return settled, mark


def _read_together(
    columns: Mapping[int, Sequence[str]], notation: Notation, other_marks: set[str]
) -> tuple[dict[int, _Reading], str | None]:
    """Read each column by itself, and the doubtful ones again by what the others agree on."""
    readings = {position: _read(column, None, None) for position, column in columns.items()}
    marks = other_marks.union(*(reading.marks for reading in readings.values()))
    orders = {order for reading in readings.values() for order in reading.orders}
    mark = notation.decimal or (marks.pop() if len(marks) == 1 else None)
    order = notation.dates or (orders.pop() if len(orders) == 1 else None)
    for position, reading in readings.items():
        if reading.doubtful:
            readings[position] = _Reading(_read(columns[position], mark, order).values, True)
    return readings, mark


def _read(column: Sequence[str], mark: str | None, order: str | None) -> _Reading:
    """Read a column that is at least half numbers or half dates. Codes among words stay text."""
    if len(column) > 10 * _SAMPLE:
        filled = list(filter(None, column))
        sample = read_numbers(set(filled[:: len(filled) // _SAMPLE | 1]))
        if not sample.numbers and not sample.ambiguous:
            return _Reading({}, False)
    counts = Counter(column)
    half = (len(column) - counts.pop("", 0)) / 2
    amounts, others = read_amounts(counts, mark)
    if sum(map(counts.__getitem__, [*amounts.numbers, *amounts.ambiguous])) >= half:
        return _Reading({} if amounts.ambiguous else amounts.numbers, bool(amounts.ambiguous), amounts.marks)
    dates = read_dates(others, order)
    if sum(map(counts.__getitem__, [*dates.moments, *dates.ambiguous])) >= half:
        values = {} if dates.ambiguous else dates.moments
        return _Reading(values, bool(dates.ambiguous), orders=frozenset(dates.orders))
    return _Reading({}, False)


def _plain_column(column: Sequence[str]) -> tuple[list[Cell], set[str]] | None:
    """Quickly read a long column of plain numbers and gaps: its cells, and the mark that it shows."""
    if len(column) <= 2 * _EDGE:
        return None
    edges = {*column[:_EDGE], *column[-_EDGE:], "", "NA", "#N/A"}
    words = {text: _KEYWORDS.get(text, text) for text in edges if not plain_numbers([text.replace(",", ".")])}
    text_numbers = read_numbers(words)
    if text_numbers.numbers or text_numbers.ambiguous or all(text in words for text in edges):
        return None
    head = list(takewhile(words.__contains__, column))
    body = column[len(head) :]
    texts, joined = body, "\n".join(body)
    if may_have_gaps := not body[-1] or "\n\n" in joined or any(word[0] in joined for word in words if word):
        texts = list(filterfalse(words.__contains__, body))
        joined = "\n".join(texts)
    marks = {mark for mark in ".," if mark in joined}
    if marks == {","} and joined.count("\n") == len(texts) - 1:
        texts = joined.replace(",", ".").split("\n")
    values = plain_numbers(texts)
    if not values or 2 * len(values) < len(column):
        return None
    if (marks and not shows_decimal_point(texts)) or _holds_padded_codes(joined):
        return None
    distinct = np.unique(np.fromiter(values, float, len(values)))
    if max(distinct[-1], -distinct[0]) >= 1e15:
        return None
    if (
        marks
        and len(distinct) <= limits.LEVELS
        and "0\n" in f"{joined}\n"
        and len(set(texts)) > len(distinct)
    ):
        return None  # one number has two spellings
    cells = [words[text] for text in head]
    if may_have_gaps:
        following = iter(values).__next__
        cells += [words[text] if text in words else following() for text in body]
    else:
        cells += values
    return cells, marks


def _without_codes(values: Mapping[str, Cell]) -> Mapping[str, Cell]:
    """Leave as text what would lose its meaning as a number: `00501`, and `1.1` beside `1.10`.

    A model that needs numbers still reads these texts as numbers, but as levels they keep their spelling.
    """
    if _holds_padded_codes("\n".join(values)):
        return {}
    distinct = len(set(values.values()))
    if distinct == len(values) or distinct > limits.LEVELS:
        return values
    spellings = Counter(text.rstrip("0") for text in values if _DECIMALS.fullmatch(text))
    return {text: value for text, value in values.items() if spellings[text.rstrip("0")] < 2}


def _holds_padded_codes(lines: str) -> bool:
    return bool(_LEADING_ZERO.search(f"\n{lines}\n"))
