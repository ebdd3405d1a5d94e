"""A sheet of a lesson: a title, then paragraphs, formulas and charts from the top down."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from xlinest.cells import Block, Cell
from xlinest.cells.area import Area
from xlinest.cells.literals import text_literal
from xlinest.examples.calls import CellCall, side_by_side
from xlinest.reports import styles
from xlinest.reports.charts import Chart
from xlinest.reports.contents import lines_chart
from xlinest.reports.formulas import DATA, MODEL, OPTIONS, cell, model_call
from xlinest.reports.looks import NUMBER_WIDTH, look, put_result, width_for
from xlinest.reports.page import Page
from xlinest.reports.sheet import Sheet
from xlinest.reports.study import Study
from xlinest.reports.styles import Style

FORMULA = styles.PROSE._replace(font_color="#1B5E20", bold=True)
_LEAST_WIDTH = 100
_LANDSCAPE_FROM = 135
_GAP = 7.5
"""Between paragraphs, in points."""


class Plot(NamedTuple):
    """Live charts of a model. A sheet has room for one model's."""

    data: Block
    model: str
    charts: Sequence[str] = ()
    """They are named as for LM_PLOT. By default it is the lines, or the dots if the model has none."""
    options: str = ""


class Step(Page):
    def __init__(self, name: str, title: str, widths: Sequence[float]) -> None:
        super().__init__(name, widths, redo="undo your edit")
        self.sheet.landscape = sum(widths) > _LANDSCAPE_FROM
        self.title(title)

    def gap(self) -> None:
        self.sheet.heights[self.row] = _GAP
        self.row += 1

    def show(self, call: CellCall) -> None:
        """Add the formula as text, and below it the formula itself."""
        beside = _beside(call)
        height = max(len(call.result.cells()), len(beside))
        self.keep_together(height + 1)
        top, left = self.row + 1, 1 + (len(beside[0]) if beside else 0)
        places = side_by_side(call.typed, top, 1)
        self.text(f"In {cell(top, left)}:  {call.formula(places, comma=', ')}", FORMULA)
        source = None if call.typed else call.beside
        for row, looks in enumerate(beside):
            for column, (value, style) in enumerate(looks):
                copied = f"={source.sheet}!{source.address(row, column)}" if source else ""
                self.sheet.put(top + row, 1 + column, value, style, copied)
        put_result(self.sheet, top, left, call.formula(places), call.result)
        self.row = top + height

    def draw(self, plot: Plot) -> list[Chart]:
        """Add the charts, with the cells that they read in the folded columns."""
        self.sheet.names[DATA] = plot.data.sheet or "", Area.of(plot.data)
        for name, title, text in ((MODEL, "Model", plot.model), (OPTIONS, "Options", plot.options)):
            self.sheet.names[name] = self.sheet.name, self.workings.column(title, [text]).area
        study = Study(plot.data, plot.model, plot.options)
        along = study.subject.covariates
        return [
            self.plot(model_call("LM_PLOT", text_literal(chart)), *study.plot(chart))
            for chart in plot.charts or [lines_chart(study, along[0]) if along else "dots"]
        ]


def step(name: str, title: str, *items: str | CellCall | Plot) -> Sheet:
    page = Step(name, title, _widths([item for item in items if isinstance(item, CellCall)]))
    for item in items:
        if isinstance(item, str):
            page.text(item)
        elif isinstance(item, CellCall):
            page.show(item)
        else:
            charts = page.draw(item)
            page.charts(charts, across=min(len(charts), 2))
        page.gap()
    return page.finish()


def _beside(call: CellCall) -> list[list[tuple[Cell, Style]]]:
    """Give the cells to the left of a result: ranges that the reader may type in, or columns of data."""
    blocks = list(side_by_side(call.typed, 1, 1).values())
    base = styles.INPUT if blocks else styles.PLAIN
    if call.beside and not blocks:
        blocks = [Block(call.beside.rows)]
    if not blocks:
        return []
    empty: tuple[Cell, Style] = None, styles.PLAIN
    width = blocks[-1].left + blocks[-1].width - 1
    grid = [[empty] * width for _ in range(max(block.height for block in blocks))]
    for block in blocks:
        for row, values in enumerate(block.rows):
            for column, value in enumerate(values):
                style = base._replace(align="right") if row else styles.NUMBER_HEADER
                grid[row][block.left - 1 + column] = value, style
    return grid


def _widths(calls: list[CellCall]) -> list[float]:
    """Make the page as wide as the tables need, with spare columns where the prose needs more."""
    widths: dict[int, float] = {}
    for call in calls:
        rows = zip(call.result.cells(), look(call.result), strict=True)
        left = _beside(call)
        for result, beside in itertools.zip_longest(rows, left, fillvalue=()):
            values, looks = result or ((), ())
            cells = itertools.chain(
                enumerate(beside), enumerate(zip(values, looks, strict=True), len(left[0]) if left else 0)
            )
            for column, (value, style) in cells:
                widths[column] = max(widths.get(column, 0), width_for("" if value is None else value, style))
    spare = math.ceil((_LEAST_WIDTH - sum(widths.values())) / NUMBER_WIDTH)
    return [*widths.values(), *[NUMBER_WIDTH] * spare]
