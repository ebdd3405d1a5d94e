"""A workbook for one job, in which the reader replaces the data. So no text on it quotes a figure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbooks.lessons.book import credit, on_data_sheet
from workbooks.lessons.step import FORMULA, Step
from xlinest.cells import Block, Role, Table, column_letters, limits
from xlinest.cells.literals import text_literal
from xlinest.reports import styles
from xlinest.reports.formulas import DATA, MODEL, OPTIONS, model_call
from xlinest.reports.number_formats import number_style
from xlinest.reports.prose import add_answer, add_checks
from xlinest.reports.sheet import Sheet
from xlinest.reports.source import MOST_ADDED_ROWS
from xlinest.reports.study import Study
from xlinest.reports.workbook import data_sheet
from xlinest.reports.workings import CellColumn, failure, has_failed

ANSWER = "Answer"
_DATA_COLUMNS = 26
_FORMULA = FORMULA._replace(font_size=9, bold=False)
_TIME = styles.Style(num_format="[<10000]0;yyyy-mm-dd", align="right")
"""It suits dates, and years or counts."""
_NOTE = styles.REMARK._replace(text_wrap=False)
_HOW = (
    "To use your own data, select all of the Data sheet, press Delete, and paste your table at A1 with its "
    "headers. Then put your headers into the yellow cells. That needs xlinest. For a report with charts, "
    "click Fit model on this sheet."
)
_OUTGROWN = (
    f"The data has over {MOST_ADDED_ROWS:,} rows: extend the name {DATA} in Excel's Name Manager or in "
    "Calc's Manage Names."
)


class Argument(NamedTuple):
    """What a function takes after the model."""

    formula: str
    value: str | float | Block | None


OMITTED = Argument("", None)


class Recipe(Step):
    """The sheet with the question, the settings in yellow and the results."""

    def __init__(self, title: str, about: str, data: str, model: str, options: str = "") -> None:
        super().__init__(ANSWER, title, [30, 14, 15, 15, 13, 13, 13])
        self.more = (
            "There is more than fits here: click Fit model, or type a green formula on an empty sheet."
        )
        self._data = on_data_sheet(data)
        self.study = Study(self._data, model, options)
        self.text(about)
        self.text(f"{_HOW} The example is {credit(data)}", styles.NOTE)
        self.gap()

        self.stale_if(f"COUNTA(INDEX({DATA},ROWS({DATA}),0))>0", text_literal(_OUTGROWN))
        padding = (None,) * (_DATA_COLUMNS - self._data.width)
        self.data(replace(self._data, rows=[(*row, *padding) for row in self._data.rows]), limits.ROWS)
        self._add_row_counts()
        self.setting("Model", MODEL, model)
        self.setting("Options", OPTIONS, options)

    def _add_row_counts(self) -> None:
        """Add the line that tells how many rows are used. A fit that fails hides every figure."""
        stats = self.workings.array("Fit", model_call("LM_STATS"), self.study.table("LM_STATS").cells())
        self.stale_if(has_failed(stats), failure(stats))
        used, dropped = (stats[0].values.index(name) for name in ("Rows used", "Rows dropped"))
        counts = stats[1]
        self.labeled(
            "Rows",
            f"{counts.values[used]:.0f} used, {counts.values[dropped]:.0f} dropped",
            formula=f'IF({self.is_stale},"",{counts.at(used)}&" used, "&{counts.at(dropped)}&" dropped")',
        )

    def ask(self, label: str, name: str, value: str | float) -> Argument:
        """Add a yellow cell that gives a function its argument."""
        if isinstance(value, str):
            self.setting(label, name, value)
            return Argument(name, value)
        area = self.labeled(label, "")
        self.sheet.put(area.top, area.left, value, styles.INPUT._replace(align="left"))
        self.sheet.names[name] = ANSWER, area
        return Argument(name, value)

    def answer(self) -> None:
        self.gap()
        self.heading("In words", 3)
        add_answer(self, self.study, spare_lines=3)

    def checks(self, spare_lines: int = 16) -> None:
        self.gap()
        add_checks(self, self.study, spare_lines)

    def result(
        self,
        title: str,
        reading: str,
        function: str,
        *more: Argument,
        spare: int,
        without: str = "",
        decimals: int = 4,
    ) -> list[CellColumn]:
        """Add a table with room for `spare` more rows, under its formula and a note on how to read it.

        `without` lists the headers of the columns that are not shown, with commas between.
        """
        table = self.study.table(function, *(argument.value for argument in more))
        left_out = [table.header.index(header) for header in filter(None, without.split(", "))]
        self.gap()
        self.heading(title, len(table.rows) + 4)
        self.text(reading, styles.NOTE)
        self._spell_out(function, more)
        call = model_call(function, *(argument.formula for argument in more))
        top = self.row + 1
        columns = self.rows(title, call, table, spare, left_out)
        self._restyle(table, left_out, range(top, self.row - 1), decimals)
        return columns

    def _spell_out(self, function: str, more: Sequence[Argument]) -> None:
        """Add the formula in green, as it would be typed on any sheet. It follows the yellow cells."""
        settings = Argument(MODEL, self.study.text), *more, Argument(OPTIONS, self.study.option_text)
        texts, formulas = zip(*map(_as_typed, settings), strict=True)
        start = f"={function}(Data!A:{column_letters(_DATA_COLUMNS)}, "
        formula = "&".join([text_literal(start), '&", "&'.join(formulas), '")"'])
        self.text(f"{start}{', '.join(texts)})", _FORMULA, formula)

    def _restyle(self, table: Table, left_out: Sequence[int], rows: range, decimals: int) -> None:
        """Give the rows styles that suit other data too, which may need more decimals."""
        by_role = {Role.DATE: _TIME, Role.NUMBER: number_style(f"#,##0.{'0' * decimals}")}
        shown = [column for place, column in enumerate(table.columns) if place not in left_out]
        for place, (header, role) in enumerate(shown, 1):
            for row in rows:
                if header == "Note":  # It is the last column, so it can run on to the right.
                    self.sheet.put(row, place, None, _NOTE)
                    self.sheet.heights.pop(row, None)
                elif role in by_role:
                    self.sheet.put(row, place, None, by_role[role])

    def sheets(self, *more: Sheet) -> list[Sheet]:
        return [self.finish(), data_sheet(self._data), *more]


def _as_typed(argument: Argument) -> tuple[str, str]:
    """Give the argument as a reader would type it, and a formula for that text."""
    name, value = argument
    if isinstance(value, str):
        return text_literal(value), f"CHAR(34)&SUBSTITUTE({name},CHAR(34),REPT(CHAR(34),2))&CHAR(34)"
    if isinstance(value, float):
        return f"{value:g}", name
    return name, text_literal(name)
