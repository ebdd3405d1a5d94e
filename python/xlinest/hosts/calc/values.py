"""Between Calc's way of passing cells and ours."""

import itertools
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from xlinest.cells import ArgumentError, Block, Cell, CellError, Value
from xlinest.cells.values import Unreadable
from xlinest.functions import Function, Kind

ERRORS = {
    503: CellError.NUM,
    519: CellError.VALUE,
    521: CellError.NULL,
    524: CellError.REF,
    525: CellError.NAME,
    532: CellError.DIV0,
    32767: CellError.NA,
}
"""The error values by Calc's codes."""
_ENCODED: dict[Value, float] = {
    error: struct.unpack("<d", struct.pack("<Q", 0x7FF8000000000000 | code))[0]
    for code, error in ERRORS.items()
}
"""To Calc an error is a NaN that carries its code."""
_MAYBE_BOOLEAN = Unreadable(
    'Calc shows the same for FALSE as for 0 there; have the formula give "", as in IF(condition, value, "").'
)


def block(data: dict[str, Any]) -> Block:
    """Read a reference, from what the extension's `reading.read` sends."""
    rows, top, left = data["rows"], data["top"], data["left"]
    changed: dict[int, list[Cell]] = {}

    def editable(row: int) -> list[Cell]:
        return changed.setdefault(row - top, list(rows[row - top]))

    def within(areas: Sequence[tuple[int, int, int, int]]) -> Iterator[tuple[list[Cell], int]]:
        for first_row, first_column, last_row, last_column in areas:
            columns = range(first_column - left, last_column - left + 1)
            yield from itertools.product(map(editable, range(first_row, last_row + 1)), columns)

    for cells, column in within(data["booleans"]):
        if cells[column] in (0, 1):
            cells[column] = bool(cells[column])
    for cells, column in within(data["doubtful"]):
        cells[column] = _MAYBE_BOOLEAN
    for row, column, code in data["errors"]:
        editable(row)[column - left] = ERRORS.get(code) or Unreadable(
            f"Calc shows Err:{code}; mend that formula."
        )
    for cells, column in within(data["totals"]):
        cells[column] = None
    if changed:
        rows = tuple(tuple(changed[at]) if at in changed else row for at, row in enumerate(rows))
    dated: Counter[int] = Counter()
    for first_row, first_column, last_row, last_column in data["dates"]:
        dated.update(
            dict.fromkeys(range(first_column - left, last_column - left + 1), last_row - first_row + 1)
        )
    dates = frozenset(column for column, count in dated.items() if count > 1)  # One may be a header.
    return Block(rows, top + 1, left + 1, data["sheet"], **data["conventions"], date_columns=dates)


def arguments(function: Function, given: Sequence[Any], conventions: dict[str, Any]) -> list[Any]:
    """Give what `call` takes. Calc passes TRUE as 1, and FALSE and an empty optional cell as 0."""
    passed: list[Any] = []
    for parameter, argument in zip(function.parameters, given, strict=False):
        if parameter.kind is Kind.RESPONSE and len(argument) == len(argument[0]) == 1:
            # Outside an array formula Calc takes one cell of LN(A2:A25), and a fit of one point looks like 0.
            raise ArgumentError(
                f"Expected several values in {parameter.name}, but got one; if it is calculated from a "
                "range, enter the formula with Ctrl+Shift+Enter."
            )
        if isinstance(argument, tuple):
            rows = _with_booleans(argument, passed[0]) if parameter.kind is Kind.DATA else argument
            argument = Block(rows, **conventions)
        elif parameter.kind is Kind.LEVEL and argument in (0, 1):
            is_level = any(cell in (argument, f"{argument:.0f}") for row in passed[0].rows for cell in row)
            argument = argument if is_level else bool(argument) or None
        elif argument == 0 and parameter.kind not in (Kind.RANGE, Kind.FLAG):
            argument = None
        passed.append(argument)
    return passed


def _with_booleans(new_rows: Sequence[Sequence[Cell]], data: Block) -> Sequence[Sequence[Cell]]:
    """New rows come as values. Their 1 and 0 are TRUE and FALSE where the data's column of that name is."""

    def names(column: Sequence[Cell]) -> set[str]:
        return {cell.strip().casefold() for cell in set(column) if isinstance(cell, str) and cell.strip()}

    columns = list(zip(*new_rows, strict=True))
    numbers = [{cell for cell in set(column) if type(cell) is float} for column in columns]
    binary = [at for at, distinct in enumerate(numbers) if distinct and distinct <= {0, 1}]
    if not binary:
        return new_rows
    for known in zip(*data.rows, strict=True):
        if set(map(type, known)) & {bool, float} == {bool}:
            for at in binary:
                if names(known) & names(columns[at]):
                    columns[at] = tuple(bool(cell) if type(cell) is float else cell for cell in columns[at])
    return tuple(zip(*columns, strict=True))


def result(rows: list[list[Value]]) -> tuple[tuple[Value, ...], ...]:
    return tuple(tuple([cell if type(cell) is float else _encoded(cell) for cell in row]) for row in rows)


def _encoded(cell: Value) -> float | str:
    if isinstance(cell, CellError):
        return _ENCODED.get(cell, _ENCODED[CellError.VALUE])
    return str(cell) if isinstance(cell, str) else float(cell)
