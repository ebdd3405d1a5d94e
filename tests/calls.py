"""Calling a cell function, and reading what it gives."""

from xlinest import CellError, call


def rows_of(columns):
    """Named columns as the rows of a range with a header."""
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def result(function, *arguments):
    """The cells of a call that must not fail."""
    cells = call(function, *arguments)
    assert not isinstance(cells[0][0], CellError), cells
    return cells


def ask(function, *arguments):
    """A function's table as columns by header."""
    header, *rows = result(function, *arguments)
    return {text: [row[place] for row in rows] for place, text in enumerate(header)}


def refusal(function, *arguments):
    """The sentence beside the error of a call that must fail."""
    cells = call(function, *arguments)
    assert isinstance(cells[0][0], CellError), cells
    message = " ".join(row[1] for row in cells)
    assert "fault of its own" not in message
    return message
