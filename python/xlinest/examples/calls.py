"""A call of a cell function on example data, from which come both its formula and its result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import as_file, files

from xlinest.cells import Block, Cell, Sections, Table
from xlinest.cells.area import Area
from xlinest.cells.literals import literal
from xlinest.data.files import read_block
from xlinest.functions import evaluate


def bundled(name: str, rows: int | None = None) -> Block:
    """Give the header and the first rows of a file in workbooks/data, on a sheet that has the file's name."""
    with as_file(files("xlinest.workbooks") / "data" / f"{name}.csv") as path:
        block = read_block(path)
    return Block(block.rows[: rows and rows + 1], sheet=name, date_columns=block.date_columns)


def columns(block: Block, first: int, last: int) -> Block:
    """Give the columns from `first` to `last`, counted from 1."""
    return Block(
        [row[first - 1 : last] for row in block.rows], block.top, block.left + first - 1, block.sheet
    )


@dataclass(frozen=True, eq=False)
class Typed:
    """A small range, with a header row, that is typed in beside the formula that uses it."""

    rows: Sequence[Sequence[Cell]]

    @classmethod
    def of(cls, **columns: Sequence[Cell]) -> Typed:
        """Make the range from its columns, each under its header."""
        rows = zip(*columns.values(), strict=True)
        return cls([list(columns), *([float(c) if type(c) is int else c for c in row] for row in rows)])


Argument = Block | Typed | float | str | bool | None
Places = Mapping[Block | Typed, Block]
"""Where the cells of a range argument stand in some workbook."""


def side_by_side(ranges: Iterable[Block | Typed], top: int, left: int) -> dict[Block | Typed, Block]:
    """Place each distinct range on the formula's own sheet, with an empty column between two."""
    places: dict[Block | Typed, Block] = {}
    for cells in dict.fromkeys(ranges):
        block = cells if isinstance(cells, Block) else Block(cells.rows)
        places[cells] = replace(block, top=top, left=left, sheet=None)
        left += block.width + 1
    return places


class CellCall:
    def __init__(self, function: str, *arguments: Argument, beside: Block | None = None) -> None:
        """`beside` holds columns of the data to repeat to the left of a result that lines up with them."""
        self.function, self.arguments, self.beside = function, arguments, beside
        self.ranges = [argument for argument in arguments if isinstance(argument, Block | Typed)]
        self.typed = [argument for argument in arguments if isinstance(argument, Typed)]

    @cached_property
    def result(self) -> Table | Sections:
        return evaluate(self.function, *(a.rows if isinstance(a, Typed) else a for a in self.arguments))

    def placed(self, places: Places) -> list[Block | float | str | bool | None]:
        """Give the arguments, with each range at its place. A block that has none there stays where it is."""
        return [
            places[argument] if isinstance(argument, Typed) or argument in places else argument  # type: ignore[index]
            for argument in self.arguments
        ]

    def formula(self, places: Places, comma: str = ",") -> str:
        """Give the formula's text, with each range at its place."""

        def text(argument: Block | float | str | bool | None) -> str:
            if isinstance(argument, Block):
                sheet = f"{argument.sheet}!" if argument.sheet else ""
                return sheet + Area.of(argument).address("")
            return "" if argument is None else literal(argument)

        return f"={self.function}({comma.join(map(text, self.placed(places)))})"
