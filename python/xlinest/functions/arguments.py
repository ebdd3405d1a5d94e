"""Whatever a host passes, as the type that a parameter wants. `None` comes back for a blank."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from xlinest.cells import ArgumentError, Block, CellError, Value, limits
from xlinest.cells.values import display
from xlinest.cells.wording import quoted
from xlinest.language.names import unquote_name
from xlinest.language.tokens import split_list


def _is_sequence(value: object) -> bool:
    return not isinstance(value, (str, bytes)) and isinstance(value, (list, tuple, np.ndarray, Sequence))


def as_block(argument: Any, name: str) -> Block:
    """Take an argument as a range. One value is a range of one cell, and a flat sequence is a column."""
    if isinstance(argument, np.ndarray):
        argument = argument.tolist()
    if isinstance(argument, Block):
        block = argument
    elif not _is_sequence(argument):
        block = Block([[argument]])
    elif len(argument) and not _is_sequence(argument[0]):
        block = Block([[cell] for cell in argument])
    else:
        block = Block(argument)
    limits.refuse_above(limits.ROWS, block.height, f"rows in {name}", "use fewer rows")
    return block


def as_value(argument: Any, name: str) -> Value | None:
    rows = as_block(argument, name).rows
    if len(rows) != 1 or len(rows[0]) != 1:
        raise ArgumentError(f"Expected one value for {name}, but got a range; point it at one cell.")
    value = rows[0][0]
    if isinstance(value, CellError):
        raise ArgumentError(f"The argument {name} is the error {value}; mend the cell that it comes from.")
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str) and not value.strip():
        return None
    return value if isinstance(value, int | float | str) else str(value)


def as_text(argument: Any, name: str) -> str | None:
    value = as_value(argument, name)
    return None if value is None else display(value)


def as_flag(argument: Any, name: str) -> bool | None:
    value = as_value(argument, name)
    if not isinstance(value, str):
        return None if value is None else bool(value)
    if value.strip().upper() not in ("TRUE", "FALSE"):
        raise ArgumentError(f"Expected TRUE or FALSE for {name}, but got {quoted(value)}.")
    return value.strip().upper() == "TRUE"


def rows_of(argument: Any, name: str) -> list[Sequence[Any]]:
    """Give the rows of a range of settings or texts. A single value among rows is a row of its own."""
    return [row if _is_sequence(row) else [row] for row in as_block(argument, name).rows]


def texts(argument: Any, name: str) -> list[str]:
    """Give the filled cells of a range, as text."""
    cells = (cell for row in rows_of(argument, name) for cell in row if cell is not None)
    return [text for cell in cells if (text := as_text(cell, name))]


def listed_texts(argument: Any, name: str) -> list[str]:
    """Give the texts of a range or a list, each of which may hold several with ";" between."""
    return [piece for text in texts(argument, name) for piece in split_list(text, ";")]


def listed_names(argument: Any, name: str, headers: Container[str] = ()) -> list[str]:
    """Give the names of columns. One text is split at its commas, unless it is a header itself."""
    given = [] if argument is None else listed_texts(argument, name)
    pieces = split_list(given[0], ",") if len(given) == 1 and given[0] not in headers else given
    return [piece if piece in headers else unquote_name(piece) for piece in pieces]
