"""A sheet as a flow of texts, tables and charts, which fits a screen of any width.

It is made from the same cells and chart data as the workbook. src/view/report.ts draws it.
"""

import datetime
import itertools
from collections.abc import Iterator
from typing import Any

from xlinest.cells import Cell
from xlinest.cells.area import WHOLE_SHEET, Area
from xlinest.cells.values import display, serial
from xlinest.reports import styles
from xlinest.reports.charts import MARKERS, Chart, ChartKind, Series
from xlinest.reports.sheet import Entry, Sheet

_MOST_ROWS = 1_000
"""Of one table. The workbook has them all."""
_HALF_PAGE = 500
"""A chart of more pixels than this has a line of its own."""

type Json = dict[str, Any]
type Row = dict[int, Entry]
"""The filled cells of a row, by column."""


def parts_of(sheet: Sheet) -> list[Json]:
    entries = sheet.filled()
    page = sheet.print_area or WHOLE_SHEET
    rows: dict[int, Row] = {}
    for (row, column), entry in sorted(entries.items()):
        is_on_page = page.top <= row <= page.bottom and page.left <= column <= page.right
        if is_on_page and column not in sheet.folded and entry.value not in (None, ""):
            rows.setdefault(row, {})[column] = entry
    placed = list(_texts_and_tables(rows))
    for chart, row, *_ in sorted(sheet.charts, key=lambda one: one[1:]):
        placed.append((row, {"charts": [_chart(chart, entries)]}))
    parts: list[Json] = []
    for _, part in sorted(placed, key=lambda one: one[0]):
        if "charts" in part and parts and "charts" in parts[-1]:
            parts[-1]["charts"] += part["charts"]
        else:
            parts.append(part)
    return parts


def _texts_and_tables(rows: dict[int, Row]) -> Iterator[tuple[int, Json]]:
    """Give each part with its first row. A lone cell is a text, unless it continues a table's labels."""
    table: list[int] = []
    for number, row in rows.items():
        first, *others = row.values()
        above = next(iter(rows[number - 1].values())) if number - 1 in table[-1:] else None
        is_text = not others and not (above and above.style == first.style and not first.style.text_wrap)
        if table and (is_text or number > table[-1] + 1):
            yield table[0], _table([rows[one] for one in table])
            table = []
        if is_text:
            yield number, {"text": _cell(first)}
        else:
            table.append(number)
    if table:
        yield table[0], _table([rows[one] for one in table])


def _table(rows: list[Row]) -> Json:
    columns = sorted(set(itertools.chain.from_iterable(rows)))
    shown = [[_cell(row.get(column, Entry(None))) for column in columns] for row in rows[:_MOST_ROWS]]
    if len(rows) > _MOST_ROWS:
        rest = Entry(f"The workbook has {len(rows) - _MOST_ROWS:,} more rows.", styles.NOTE)
        shown.append([_cell(rest, len(columns))])
    return {"table": shown}


def _cell(entry: Entry, span: int = 1) -> Json:
    value, style = entry.value, entry.style
    is_date = isinstance(value, datetime.date)
    looks = {
        "title": style.font_size >= styles.TITLE.font_size,
        "heading": style.bold and styles.HEADING.font_size <= style.font_size < styles.TITLE.font_size,
        "header": style.bold and style.bg_color,
        "bold": style.bold,
        "muted": style.font_color == styles.GRAY,
        "alert": style.font_color == styles.RED,
        "lead": style == styles.ANSWER,
        "prose": style.text_wrap,
        "right": style.align == "right" or not style.align and isinstance(value, float),
    }
    return {
        "value": display(value) if (number := _number(value)) is None else number,
        "format": style.num_format or ("yyyy-mm-dd" if is_date else "General"),
        "look": [name for name, applies in looks.items() if applies],
        "span": span,
    }


def _number(cell: Cell) -> float | None:
    if isinstance(cell, datetime.date):
        return serial(cell)
    return cell if isinstance(cell, float | int) and not isinstance(cell, bool) else None


def _chart(chart: Chart, entries: dict[tuple[int, int], Entry]) -> Json:
    def read(area: Area | None) -> list[Cell]:
        places = area and itertools.product(
            range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        )
        return [entries.get(place, Entry(None)).value for place in places or ()]

    def drawn(series: Series) -> Json:
        below, above = series.errors or (None, None)
        return {
            "x": list(map(display if has_labels else _number, read(series.x))),
            "y": list(map(_number, read(series.y))),
            "mark": series.mark.name,
            "color": series.color,
            "symbol": MARKERS[(series.group or 0) % len(MARKERS)],
            "name": "".join(map(display, read(series.name))),
            "below": list(map(_number, read(below))),
            "above": list(map(_number, read(above))),
        }

    has_labels = chart.kind in (ChartKind.LEVELS, ChartKind.BARS)
    return {
        "kind": chart.kind.name,
        "title": chart.title,
        "x_title": chart.x_title,
        "y_title": chart.y_title,
        "x_format": chart.x_format,
        "x_min": chart.x_min,
        "x_step": chart.x_step,
        "shares": chart.shares,
        "is_wide": chart.width > _HALF_PAGE,
        "series": list(map(drawn, chart.series)),
    }
