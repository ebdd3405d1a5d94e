"""A sentence whose figures follow the cells that they come from."""

from collections.abc import Sequence
from typing import NamedTuple

from xlinest.cells.area import Area
from xlinest.cells.literals import text_literal
from xlinest.reports import styles
from xlinest.reports.formulas import model_call
from xlinest.reports.page import UNDEFINED, Page
from xlinest.reports.study import Study
from xlinest.reports.workings import CellColumn


class Phrase(NamedTuple):
    """A part of a sentence: what it says now, and the formula that keeps it true."""

    text: str
    formula: str

    @classmethod
    def number(cls, value: object, formula: str, decimals: int) -> Phrase:
        """FIXED writes the number in the reader's own notation, which a format code in TEXT would not."""
        text = f"{value:,.{decimals}f}" if isinstance(value, float) else UNDEFINED
        return cls(text, f'IFERROR(FIXED({formula},{decimals}),"{UNDEFINED}")')

    @classmethod
    def of(cls, column: CellColumn, index: int, decimals: int | None = None) -> Phrase:
        """Give a cell of the workings: its text, or with `decimals` its number."""
        if decimals is None:
            return cls(str(column.values[index]), column.at(index))
        return cls.number(column.values[index], column.at(index), decimals)


def joined(pieces: Sequence[str | Phrase]) -> Phrase:
    phrases = [Phrase(piece, text_literal(piece)) if isinstance(piece, str) else piece for piece in pieces]
    return Phrase("".join(one.text for one in phrases), "&".join(one.formula for one in phrases))


def add_rows_used(page: Page, study: Study) -> None:
    """Say how many rows the figures rest on, for a page that has no fit statistics."""
    names, values = page.workings.array("Fit", model_call("LM_STATS"), study.table("LM_STATS").cells())[:2]
    used, dropped = (Phrase.of(values, names.values.index(name), 0) for name in ("Rows used", "Rows dropped"))
    text, formula = joined(["Rows used: ", used, ". Left out, as for a gap or a total: ", dropped, "."])
    page.text(text, styles.NOTE, f'IF({page.is_stale},"",{formula})', lines=1)


def add_sentence(page: Page, pieces: Sequence[str | Phrase]) -> None:
    """Add the page's answer, which gives way to the page's alert."""
    text, formula = joined(pieces)
    page.sheet.alerts.append((Area(page.row, 1), page.is_stale))
    lines = len(text) // page.characters(style=styles.ANSWER) + 2
    page.text(text, styles.ANSWER, f"IF({page.is_stale},{page.alert_text()},{formula})", lines)
