"""Number formats that suit a table's roles and present values."""

import math
from collections.abc import Iterable, Sequence

from xlinest.cells import Cell, Role, Table
from xlinest.reports.styles import LABEL, REMARK, Style

P = '[<0.001]"<0.001";0.000'
_SCIENTIFIC = "0.00E+00"
_MOST_DECIMALS = 6
_HUGE = 1e10
_ROUNDING = 1e-13
_DIGITS = 3
_MOST_DIGITS = 9


def number_style(number_format: str) -> Style:
    """A number that outgrows its column shrinks, where it would otherwise show ####."""
    return Style(num_format=number_format, align="right", shrink=True)


def fixed(values: Iterable[Cell]) -> str:
    """Give one format for all, with the decimals that the smallest needs and the largest allows."""
    sizes = [abs(value) for value in values if isinstance(value, float) and value]
    if not sizes:
        return "#,##0.000"
    largest = max(sizes)
    if not 10.0**-_MOST_DECIMALS * 100 <= largest < _HUGE:
        return _SCIENTIFIC
    smallest = min(size for size in sizes if size > largest * _ROUNDING)
    decimals = min(_DIGITS - _whole_digits(smallest), _MOST_DECIMALS, _MOST_DIGITS - _whole_digits(largest))
    decimals = max(decimals, _DIGITS + 1 - _whole_digits(largest), 0)
    return "#,##0" + ("." + "0" * decimals if decimals else "")


def _whole_digits(size: float) -> int:
    return math.floor(math.log10(size)) + 1


def role_style(role: Role, values: Sequence[Cell]) -> Style:
    if role in (Role.LABEL, Role.PROSE):
        return LABEL if role is Role.LABEL else REMARK
    if role is Role.DATE:
        is_timed = any(isinstance(value, float) and value % 1 for value in values)
        return number_style("yyyy-mm-dd hh:mm" if is_timed else "yyyy-mm-dd")
    if role is Role.STATISTIC:
        largest = max((abs(value) for value in values if isinstance(value, float)), default=0.0)
        return number_style(_SCIENTIFIC if largest >= _HUGE else "0.0000" if largest <= 1 else "#,##0.00")
    return number_style({Role.COUNT: "#,##0", Role.P: P}.get(role) or fixed(values))


def column_styles(table: Table) -> list[Style]:
    """Give a style for each column. An interval has the decimals of its estimate, for comparing them."""
    columns = [[row[position] for row in table.rows] for position in range(len(table.columns))]
    styles = [role_style(column.role, values) for column, values in zip(table.columns, columns, strict=True)]
    if "Std. error" in table.header[1:]:
        error = len(table.header) - 1 - table.header[::-1].index("Std. error")
        shared = role_style(Role.NUMBER, columns[error] + _telling(columns[error - 1], columns[error]))
        for position in range(error - 1, len(styles)):
            if table.columns[position].role is Role.NUMBER:
                styles[position] = shared
    if "Ratio lower" in table.header:
        places = [position for position, name in enumerate(table.header) if name.startswith("Ratio")]
        shared = role_style(Role.NUMBER, [value for position in places for value in columns[position]])
        styles = [shared if position in places else style for position, style in enumerate(styles)]
    return styles


def _telling(estimates: Sequence[Cell], errors: Sequence[Cell]) -> list[Cell]:
    """Give the estimates that exceed their error: the digits of a smaller one are noise."""
    return [
        estimate
        for estimate, error in zip(estimates, errors, strict=True)
        if isinstance(estimate, float) and isinstance(error, float) and abs(estimate) > error
    ]


def cell_style(column_style: Style, value: Cell) -> Style:
    """Give the column's style, unless even the most decimals would show under two digits of this number."""
    is_longest = column_style.num_format.endswith("0" * _MOST_DECIMALS)
    is_lost = isinstance(value, float) and _ROUNDING < abs(value) < 10.0 ** (1 - _MOST_DECIMALS)
    return number_style(_SCIENTIFIC) if is_longest and is_lost else column_style
