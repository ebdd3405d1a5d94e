"""The report's sentences. Each list stands in one cell, since sentences come and go as the data changes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from xlinest.cells import Table
from xlinest.cells.area import Area
from xlinest.cells.literals import text_literal
from xlinest.reports import styles
from xlinest.reports.formulas import model_call, more_options
from xlinest.reports.page import Page
from xlinest.reports.study import BRIEF, Study
from xlinest.reports.styles import Style
from xlinest.reports.workings import CellColumn

_SPARE_ROWS = 12
_GROWTH = 12
"""The characters that a sentence may gain when the data changes."""
_MOST_LINES = 48
_FLAGS = ("Warning", "Note")
_NO_WARNINGS = "No check found a problem."


class _Sentences(NamedTuple):
    """One cell of the workings, with a line for each sentence."""

    cell: str
    text: str


def _joined(
    page: Page, result: Sequence[CellColumn], text: int, bullet: str, flags: Sequence[str] = ()
) -> _Sentences:
    """Join a column of prose, in which a long text goes on in rows that have no label.

    With `flags`, it keeps only the texts that have one of these in their second column.
    """
    count = result[0].area.height - 1

    def above(column: int, rows: int = 0) -> str:
        """When Calc joins two arrays, an error in one lands in other rows, so errors are taken out first."""
        return f'IFERROR({result[column].part(1 - rows, count).all}&"","")'

    def goes_on(rows: int) -> str:
        return f"(LEN({above(0, rows)})=0)"

    def flagged(rows: int) -> str:
        return f"({'+'.join(f'EXACT({above(1, rows)},{text_literal(flag)})' for flag in flags)})"

    # A spare row is the same all across.
    is_kept = f"(1-EXACT({above(0)},{above(text)}))*LEN({above(text)})"
    if flags:
        is_kept += f"*({flagged(0)}+{goes_on(0)}*({flagged(1)}+{goes_on(1)}*{flagged(2)}))"
    start = f'REPT(CHAR(10)&"{bullet}",1-{goes_on(0)})&REPT(" ",1*{goes_on(0)})'
    piece = f"REPT({start}&{above(text)},SIGN({is_kept}))"
    formula = f'MID(TEXTJOIN("",TRUE,IFERROR({piece},"")),2,32767)'

    whole, is_wanted, depth = "", True, 0
    for label, flag, prose in zip(*(result[at].values[1:] for at in (0, 1, text)), strict=True):
        is_wanted, depth = (not flags or flag in flags, 0) if label else (is_wanted, depth + 1)
        if is_wanted and prose and not (flags and depth > 2):
            whole += f"\n{bullet}{prose}" if label else f" {prose}"
    return _Sentences(page.workings.formula("Joined", whole[1:], formula).address(), whole[1:])


def _show(page: Page, sentences: _Sentences, style: Style, spare: int, stale: str, empty: str = "") -> None:
    """A row's height cannot follow a formula, so the text has room to grow, and says when it is cut short."""
    width, cell = page.characters(style=style), sentences.cell
    lines = sum(math.ceil((len(line) + _GROWTH) / width) for line in sentences.text.split("\n"))
    capacity = min(lines, _MOST_LINES) + spare
    breaks = f'LEN({cell})-LEN(SUBSTITUTE({cell},CHAR(10),""))'
    is_cut = f"OR(LEN({cell})>{capacity * width},{breaks}>={capacity})"
    shown = f'IF({cell}="",{text_literal(empty)},IF({is_cut},{text_literal(page.more)}&CHAR(10),"")&{cell})'
    page.text(sentences.text or empty, style, f"IF({page.is_stale},{stale},{shown})", capacity)


def add_answer(page: Page, study: Study, spare_lines: int = 0) -> None:
    add_brief(page, "LM_EXPLAIN", study.brief, spare_lines)


def add_brief(page: Page, function: str, brief: Table, spare_lines: int = 0) -> None:
    """Add the few sentences that a function gives with detail=brief, or the page's alert in their place."""
    call = model_call(function, options=more_options(BRIEF))
    result = page.workings.array("Answer", call, brief.cells(), _SPARE_ROWS)
    page.sheet.alerts.append((Area(page.row, 1), page.is_stale))
    sentences = _joined(page, result, brief.header.index("Meaning"), "• " if len(brief.rows) > 1 else "")
    _show(page, sentences, styles.ANSWER, spare_lines or int(len(brief.rows) < 2), page.alert_text())


def add_checks(page: Page, study: Study, spare_lines: int = 1) -> None:
    result = page.workings.array(
        "Checks", model_call("LM_CHECK"), study.table("LM_CHECK").cells(), _SPARE_ROWS
    )
    page.heading("Checks and notes", 6)
    _show(page, _joined(page, result, 2, "• ", _FLAGS), styles.PROSE, spare_lines, '""', _NO_WARNINGS)
