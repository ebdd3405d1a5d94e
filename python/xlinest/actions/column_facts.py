"""What a dialog says about a column of the data."""

from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

from xlinest.cells.wording import counted
from xlinest.data.column import DataColumn
from xlinest.data.levels import column_factor, filled_rows


def column_fact[Fact](find: Callable[[DataColumn], Fact]) -> Callable[[DataColumn], Fact]:
    """Keep a fact for as long as its column lives, since a dialog is described anew at every key press.

    `lru_cache` would keep the columns too, and with them all the cells of every earlier dialog.
    """
    facts: WeakKeyDictionary[DataColumn, Fact] = WeakKeyDictionary()

    @wraps(find)
    def kept(column: DataColumn) -> Fact:
        if column not in facts:
            facts[column] = find(column)
        return facts[column]

    return kept


@column_fact
def levels_of(column: DataColumn) -> list[str]:
    return column_factor(column, filled_rows(column), limited=False).levels


@column_fact
def type_of(column: DataColumn) -> str:
    """Describe a column as in `text, 4 levels` or `number, 2 missing`."""
    if column.is_text:
        kind = f"text, {counted(len(levels_of(column)), 'level')}"
    else:
        kind = "TRUE/FALSE" if column.is_logical else "date" if column.is_date else "number"
    flaws = {
        "missing": column.missing,
        "errors": column.faults,
        "text": None if column.is_text else column.words,
    }
    return ", ".join([kind, *(f"{mask.sum():,} {name}" for name, mask in flaws.items() if mask is not None)])
