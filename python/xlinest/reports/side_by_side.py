"""The sheet that shows the coefficients of several models side by side."""

from collections.abc import Sequence

from xlinest.cells import Table
from xlinest.functions.registry import evaluate_table
from xlinest.reports import styles
from xlinest.reports.formulas import MODEL, OPTIONS, model_call
from xlinest.reports.looks import label_width
from xlinest.reports.model_cells import keep_for_dialog
from xlinest.reports.number_formats import fixed, number_style
from xlinest.reports.page import Page
from xlinest.reports.prose import add_brief
from xlinest.reports.sheet import Sheet
from xlinest.reports.study import BRIEF, Study
from xlinest.reports.workings import differs, failure, has_failed

_FIRST_STATISTIC = "Rows used"
_LEAST_WIDTH = 90
_HOW_TO_READ = (
    "Each column is one model, fitted on the rows that all can use. A standard error stands in brackets "
    "below its coefficient. The marks are * for p under 0.05, ** under 0.01 and *** under 0.001."
)


def side_by_side_sheet(name: str, first: Study, models: Sequence[str], kept: str) -> Sheet:
    """`first` gives the data and the options. From the text `kept` the dialog opens again as it was."""
    table, brief = (
        evaluate_table("LM_TABLE", first.data, models, f"{first.option_text};{more}") for more in ("", BRIEF)
    )
    longest = max(len(str(row[0])) for row in table.rows)
    widths = [label_width(longest), *[13, 5] * len(models)]
    page = Page(name, [*widths, max(_LEAST_WIDTH - sum(widths), 2)], "click Side by side, then OK")
    page.sheet.landscape = len(models) > 4
    keep_for_dialog(page, kept)
    page.sheet.names[MODEL] = name, page.workings.column("Models", ["; ".join(models)]).area
    page.title("Models side by side")
    add_brief(page, "LM_TABLE", brief)
    page.data(first.data, first.free_rows)
    for number, model in enumerate(models, 1):
        page.labeled(f"({number})", model)
    page.setting("Options", OPTIONS, first.option_text)
    page.row += 1
    first_row = page.row + 2
    result = page.table("Coefficients", model_call("LM_TABLE"), table, 0)
    # Each row has a format of its own, so the sheet cannot follow when rows come or go.
    labels = result[0].part(0, len(table.rows) + 1)
    page.stale_if(has_failed(result), failure(result))
    page.stale_if(differs(labels.area, page.workings.column("Its labels", labels.values).area))
    _format_rows(page.sheet, first_row, table)
    page.text(_HOW_TO_READ, styles.NOTE)
    return page.finish()


def _format_rows(sheet: Sheet, top: int, table: Table) -> None:
    """A coefficient and its error share their decimals across the models."""
    end = len(table.rows) - 1 - table["Term"][::-1].index(_FIRST_STATISTIC)
    for place, row in enumerate(table.rows):
        if place >= end:
            style = number_style("#,##0" if place == end else "#,##0.0" if row[0] == "AIC" else "0.000")
        else:
            pair = table.rows[place - place % 2 :][:2]
            number_format = fixed(pair[1][1::2]) if any(pair[1][1::2]) else fixed(pair[0][1::2])
            style = number_style(f"\\({number_format}\\)" if place % 2 else number_format)
            style = style._replace(font_color=styles.GRAY if place % 2 else "")
        for column in range(2, len(row) + 1, 2):
            sheet.put(top + place, column, None, style)
    for column in range(1, len(table.columns) + 1):
        entry = sheet.entries[top + end - 1, column]
        sheet.put(top + end - 1, column, None, entry.style._replace(bottom=1, bottom_color=styles.GRAY))
