"""Data and helpers that the tests of reports and actions share."""

import datetime
import itertools
import random
from dataclasses import replace

import pytest

from xlinest.cells import Block, CellError
from xlinest.examples.calls import bundled
from xlinest.reports.charts import ChartKind
from xlinest.reports.formulas import cell
from xlinest.reports.workbook import data_sheet
from xlinest.reports.xlsx import Mode, render

HOSTILE_SHEET = 'It\'s =A1, "x"+@'
HOSTILE_HEADER = "=1+1 \"g\" 'h'!A1"
HOSTILE_LEVELS = ["*", "a?", "ab", "=1+1", "+/+", "@SUM(A1)", 'say "hi", it\'s', "#REF!"]


def lesson(name):
    return replace(bundled(name), sheet="Data")


def plans():
    """The 24 internet plans in A1:D25: package, speed, limit, price."""
    header, *rows = lesson("internet").rows
    return Block([list(header), *(list(row) for row in rows if row[1] >= 8)], sheet="Data")


def hostile():
    """Each level has a mean of its own, so one that matched another would change the fit."""
    noise = random.Random(1)
    rows = [
        [level, float(x), 10.0 * number + x + noise.gauss(0, 1)]
        for x in (1, 2.5, 4, 7)
        for number, level in enumerate(HOSTILE_LEVELS)
    ]
    return Block([[HOSTILE_HEADER, "@x*", "+y"], *rows], top=3, left=2, sheet=HOSTILE_SHEET)


def untidy():
    """A title, gaps, levels spelled in several ways, numbers stored as text, dates and a footnote."""
    noise = random.Random(2)
    spellings = [
        "North",
        "South",
        "Caf\u00e9",
        "north ",
        "SOUTH\xa0",
        "Cafe\u0301",
        "North",
        "South",
        "Caf\u00e9",
    ]
    rows = [["Sales by shop", *[None] * 6], ["shop", "day", "size", "open", "code", "w", "sales"]]
    for row in range(72):
        size = round(noise.uniform(1, 9), 2)
        day = datetime.datetime(2024, 1, 1) + datetime.timedelta(10 * row)
        sales = 20 + 3 * size + row % 3 + noise.gauss(0, 1)
        rows.append(
            [spellings[row % 9], day, size, noise.random() < 0.5, float(row % 4), 1.0 + row % 5, sales]
        )
    rows[5][6], rows[8][0], rows[11][2], rows[14][2], rows[17][2] = None, None, CellError.NA, "NA", "4.25"
    return Block([*rows, [None] * 7, ["Source: the tills", *[None] * 6]], sheet="Data")


def many(rows):
    noise = random.Random(3)
    body = [[noise.choice("abc"), noise.random()] for _ in range(rows)]
    return Block([["g", "x", "y"], *([g, x, x + ord(g) + noise.gauss(0, 1)] for g, x in body)], sheet="Data")


def live_file(sheet, study, folder):
    path = folder / "live.xlsx"
    with path.open("wb") as output:
        render([sheet, data_sheet(study.data, study.first_row)], output, Mode.LIVE)
    return path


def differences(book, sheet, recalculated=True):
    """The cells in which Calc's recalculation is not the value that the sheet cached."""
    if recalculated:
        book.recalculate()
    shown, found = book.used(sheet.name), []
    for (row, column), (cached, _, formula) in sheet.filled().items():
        actual = shown[row - 1][column - 1] if row <= len(shown) and column <= len(shown[0]) else None
        expected = None if cached == "" else cached
        if isinstance(cached, float | bool):
            expected = pytest.approx(float(cached), rel=1e-7, abs=1e-9)
        if actual != expected:
            found.append((cell(row, column), cached, actual, formula))
    return found


def page_of(book, sheet):
    """The rows of the printed part, as Calc shows them now."""
    return book.read(f"{sheet.name}.{sheet.print_area.address('')}")


def section(rows, title):
    """The header and the rows of the table under this heading, without empty cells."""
    start = next(number for number, row in enumerate(rows) if row[0] == title) + 1
    end = next((number for number in range(start, len(rows)) if rows[number][0] in (None, "")), len(rows))
    return [[value for value in row if value not in (None, "")] for row in rows[start:end]]


def printed(sheet):
    """The rows of the printed part, as cached."""
    cells, area = sheet.filled(), sheet.print_area
    return [
        [cells[row, column].value if (row, column) in cells else None for column in range(1, area.right + 1)]
        for row in range(1, area.bottom + 1)
    ]


def drawn(book, name):
    """The points of every series of every chart, from the top down, as the charts themselves hold them."""

    def points(series):
        values = {part.Values.Role: part.Values.Data for part in series.DataSequences}
        pairs = zip(values.get("values-x", itertools.count()), values["values-y"], strict=False)
        return _numbers(pairs)

    shapes = sorted(book.shapes(name), key=lambda shape: (shape.Position.Y // 500, shape.Position.X))
    return [
        [
            points(series)
            for kind in shape.Model.FirstDiagram.CoordinateSystems[0].ChartTypes
            for series in kind.DataSeries
        ]
        for shape in shapes
    ]


def _numbers(pairs):
    return [float(n) for x, y in pairs if isinstance(y, float) and isinstance(x, float | int) for n in (x, y)]


def chart_differences(book, sheet):
    """The titles of the charts in which Calc draws other points than the sheet has."""
    cells = sheet.filled()

    def column(area):
        return [cells[row, area.left].value for row in range(area.top, area.bottom + 1)]

    def points(chart, series):
        is_scatter = chart.kind in (ChartKind.SCATTER, ChartKind.STRIPS)
        return _numbers(
            zip(column(series.x) if is_scatter else itertools.count(), column(series.y), strict=False)
        )

    return [
        chart.title
        for (chart, *_), shown in zip(sheet.charts, drawn(book, sheet.name), strict=True)
        if shown != [pytest.approx(points(chart, series), rel=1e-7, abs=1e-9) for series in chart.series]
    ]
