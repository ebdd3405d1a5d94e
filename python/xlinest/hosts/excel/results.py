"""A function's result on its way to VBA, in a shape that Excel accepts. The other side is Calling.bas."""

from itertools import chain
from typing import Any, NamedTuple

from xlinest.cells import CellError, LimitError, Value, limits
from xlinest.functions.registry import failure_cells
from xlinest.hosts.excel.formula_text import is_one_call
from xlinest.hosts.excel.transfer import ERROR_CODES

_TEXT_IN_CELL = 32_767
_GOES_ON = "\N{HORIZONTAL ELLIPSIS}"


def for_fixed_range(
    rows: list[list[Value]], name: str, height: int, width: int, formula: str
) -> list[list[Value]]:
    """Excel repeats a lone row or column to fill a fixed range; a second one of `#N/A` stops that.

    A result that feeds a larger formula is left alone, since that formula counts on its shape.
    """
    if not is_one_call(formula, name):
        return rows
    if len(rows[0]) == 1 < width:
        rows = [[*row, CellError.NA] for row in rows]
    return [*rows, [CellError.NA] * len(rows[0])] if len(rows) == 1 < height else rows


class Reply(NamedTuple):
    """A result. An array of one type crosses COM several times faster than an array of variants."""

    height: int
    width: int
    numbers: list[Any]
    """Every cell, row by row. For one that is not a number, this is its position in `others`."""
    places: list[int]
    """Where the cells that are not numbers stand in `numbers`."""
    others: list[Any]
    """Each distinct value of those cells: text, a boolean, or an error's code as an `int`."""


def reply(rows: list[list[Value]]) -> Reply:
    rows = rows if rows and rows[0] else [[CellError.NA]]
    numbers: list[Any] = list(chain.from_iterable(rows))
    places = [place for place, cell in enumerate(numbers) if not isinstance(cell, float)]
    others: dict[Value, float] = {}
    for place in places:
        numbers[place] = others.setdefault(numbers[place], float(len(others)))
    longest = max((limits.text_length(cell) for cell in others if isinstance(cell, str)), default=0)
    if len(numbers) > 1 and longest > limits.TEXT_IN_ARRAY:
        return reply(_with_long_text_continued(rows))
    if longest > _TEXT_IN_CELL:
        problem = (
            f"A cell holds {_TEXT_IN_CELL:,} characters, but this text has {longest:,}; use fewer terms."
        )
        return reply(failure_cells(LimitError(problem)))
    return Reply(len(rows), len(rows[0]), numbers, places, list(map(_encoded, others)))


def _encoded(cell: Any) -> Any:
    if isinstance(cell, CellError):
        return ERROR_CODES.get(cell, ERROR_CODES[CellError.VALUE])
    return cell if isinstance(cell, str | bool) else float(cell)


def _with_long_text_continued(rows: list[list[Value]]) -> list[list[Value]]:
    """A long text ends in an ellipsis and goes on to the right of the result, so that no cell moves."""
    continued = []
    for row in rows:
        pieces = [_pieces(cell) if isinstance(cell, str) else [cell] for cell in row]
        continued.append([first for first, *_ in pieces] + [more for _, *rest in pieces for more in rest])
    width = max(map(len, continued))
    return [row + [""] * (width - len(row)) for row in continued]


def _pieces(text: str) -> list[Value]:
    pieces: list[Value] = []
    while limits.text_length(text) > limits.TEXT_IN_ARRAY:
        end = limits.TEXT_IN_ARRAY - 1
        while limits.text_length(text[:end]) >= limits.TEXT_IN_ARRAY:
            end -= 1
        pieces.append(text[:end] + _GOES_ON)
        text = text[end:]
    return [*pieces, text]
