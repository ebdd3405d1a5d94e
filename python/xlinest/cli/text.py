"""Results and failures, laid out for a terminal."""

__lazy_modules__ = ["tabulate"]  # CSV and JSON do not wait for it

import math
import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterator

from tabulate import tabulate

from xlinest.cells import ModelError, Role, Sections, Table, Value, XlinestError
from xlinest.cells.values import display

_DIGITS = {Role.STATISTIC: 4, Role.P: 3}
_USUAL_DIGITS = 6
_NARROWEST_PROSE = 30
_GAP = "  "
_FILLER = "\u200b"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_AROUND_MISTAKE = 35


def result_lines(result: Table | Sections) -> Iterator[str]:
    if isinstance(result, Table):
        yield from _table_lines(result.with_dates_as_text())
        return
    for position, table in enumerate(result.tables):
        if position:
            yield ""
        yield _printable(table.title)
        yield from _table_lines(table, _GAP)


def failure_text(failure: XlinestError) -> str:
    """Give the message and, for a mistake in a model, its text with carets under the place."""
    message = _printable(str(failure))
    if not isinstance(failure, ModelError) or failure.span is None or not failure.text:
        return message
    text, (start, end) = _printable(failure.text), failure.span
    before, after = text[:start], text[end:]
    before = f"...{before[-_AROUND_MISTAKE:]}" if len(before) > _AROUND_MISTAKE + 3 else before
    after = f"{after[:_AROUND_MISTAKE]}..." if len(after) > _AROUND_MISTAKE + 3 else after
    carets = "^" * max(1, _width(text[start:end]))
    return f"{message}\n\n  {before}{text[start:end]}{after}\n  {' ' * _width(before)}{carets}"


def hanging(start: str, prose: str) -> str:
    """Give `prose` after `start`, wrapped so that it keeps to its own column."""
    indent = _width(start)
    lines = _wrapped(prose, max(_NARROWEST_PROSE, _terminal_width() - indent))
    return (start + f"\n{' ' * indent}".join(lines)).rstrip()


def _table_lines(table: Table, indent: str = "") -> Iterator[str]:
    if not table.headed and len(table.rows) == len(table.columns) == 1:
        yield indent + _printable(display(table.rows[0][0]))  # one value is there to be copied: all of it
        return
    headers = [_cell(column.name) for column in table.columns]
    columns, alignments = [], []
    for position, (_, role) in enumerate(table.columns):
        values = [row[position] for row in table.rows]
        if role in (Role.LABEL, Role.PROSE) or all(value and isinstance(value, str) for value in values):
            alignments.append("left")
            columns.append(list(map(_cell, values)))
        else:
            alignments.append("decimal")
            columns.append(
                [_number(value, role) if isinstance(value, float) else _cell(value) for value in values]
            )
    prose = [at for at, column in enumerate(table.columns) if column.role is Role.PROSE]
    if prose and not table.lined_up:
        others = [at for at in range(len(columns)) if at not in prose]
        taken = sum(max([len(headers[at]) + len(_GAP), *map(len, columns[at])]) for at in others)
        free = _terminal_width() - len(indent) - len(_GAP) * (len(columns) - 1) - taken
        width = max(_NARROWEST_PROSE, free // len(prose))
        for at in prose:
            columns[at] = ["\n".join(_wrapped(text, width)) for text in columns[at]]
    laid_out = tabulate(
        list(zip(*columns, strict=True)),
        headers if table.headed else (),
        "simple" if table.headed else "plain",
        colalign=alignments if table.rows else None,
        disable_numparse=True,
        preserve_whitespace=True,
    )
    for line in laid_out.replace(_FILLER, "").splitlines():
        yield (indent + line).rstrip()


def _cell(value: Value) -> str:
    """tabulate counts characters, so a letter that takes two places gets an invisible one after it."""
    text = _printable(display(value))
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text).replace(_FILLER, "")
    return "".join(letter + _FILLER if _width(letter) == 2 else letter for letter in text)


def _wrapped(prose: str, width: int) -> list[str]:
    return textwrap.wrap(prose, width, break_long_words=False, break_on_hyphens=False)


def _terminal_width() -> int:
    return min(shutil.get_terminal_size((110, 0)).columns, 120) - 1


def _number(value: float, role: Role) -> str:
    digits = _DIGITS.get(role, _USUAL_DIGITS)
    if value.is_integer() and abs(value) < 1e12:
        return f"{value:.0f}"
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits - 1}e}"
    return f"{value:.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def _printable(text: str) -> str:
    """A file's text must not move the cursor or recolor the terminal."""
    return _CONTROL.sub(" ", text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in shown)
