"""What every example workbook has around its steps: a first sheet with the contents, and the data."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbooks.lessons.step import Step
from xlinest.cells import Block
from xlinest.examples.calls import bundled
from xlinest.reports import styles
from xlinest.reports.sheet import Sheet
from xlinest.reports.workbook import data_sheet

_CREDITS = Path(__file__).parents[1] / "data" / "CREDITS.md"
_LINK = styles.CAPTION._replace(font_color="#0563C1")
_HOW = (
    "Each formula is spelled out in green above its result. Change a value on the Data sheet, and the tables "
    "and charts follow; the figures in the text do not. That needs xlinest: without it, an edit turns "
    "the results into #NAME?."
)


def book(
    title: str, about: str, source: str, data: Block, steps: list[Sheet], more_data: Sequence[Block] = ()
) -> list[Sheet]:
    start = Step("Start", title, [16, 84])
    for paragraph in (about, _HOW):
        start.text(paragraph)
        start.gap()
    start.heading("Contents", 0)
    contents = {sheet.name: str(sheet.entries[1, 1].value) for sheet in steps}
    data_sets = [data, *more_data]
    sizes = {block.sheet or "": f"{block.height - 1} rows" for block in data_sets}
    for name, subject in (sizes | contents).items():
        start.sheet.put(start.row, 1, name, _LINK, f'=HYPERLINK("#\'{name}\'!A1","{name}")')
        start.text(subject, left=2)
    start.gap()
    start.text(f"Data: {source}", styles.NOTE)
    return [start.finish(), *map(data_sheet, data_sets), *steps]


def on_data_sheet(name: str, rows: int | None = None) -> Block:
    """Give a bundled file's header and its first rows, as they stand on a workbook's Data sheet."""
    return replace(bundled(name, rows), sheet="Data")


def credit(name: str) -> str:
    """Tell where a bundled file comes from."""
    line = next(line for line in _CREDITS.read_text(encoding="utf-8").splitlines() if f"`{name}.csv`" in line)
    source = line.split("|")[3].strip().replace("`", "").replace("*", "")
    return f"{name}: {source}."
