"""A model of the internet plans twice: by IF dummies and native LINEST, and beside that by one formula."""

import itertools

import xlinest
from workbooks.lessons.step import FORMULA, Plot, Step
from xlinest.cells import Block, Cell, Table
from xlinest.cells.area import Area
from xlinest.examples import CellCall
from xlinest.reports import styles
from xlinest.reports.formulas import cell
from xlinest.reports.looks import own_style, put_result
from xlinest.reports.sheet import PlacedChart, Sheet
from xlinest.reports.styles import Style

_COPIED = {"price": 3, "limit": 2, "speed": 1}
"""The columns of the data that come before the dummies, each with its place there."""
_SPEED = len(_COPIED)
_LINEST_ROWS = ("Estimate", "Std. error", "R², SE of y", "F, df", "SS reg., resid.")
_RIGHT = Style(align="right")
_VERDICT = Style(bold=True, font_color="#1B5E20", bg_color="#E3F1E0", align="center")


def twice(
    name: str, title: str, plans: Block, model: str, dummies: list[str], products: bool, *prose: str
) -> Sheet:
    """`dummies` are the levels that get a column, and with `products` another, times speed."""
    call = CellCall("LM_COEF", plans, model)
    assert isinstance(call.result, Table)
    terms = [term for term in call.result["Term"] if term != "(Intercept)"]
    const = len(terms) < len(call.result.rows)
    last = _SPEED + len(dummies) * (1 + products)
    right = max(last, len(terms) + 2, 5) + 2
    page = Step(name, title, [13, *[11 if products else 12] * (right - 3), 3, 21, *[10.5] * 6])
    for paragraph in prose:
        page.text(paragraph)
    page.gap()
    sheet, top = page.sheet, page.row + 3
    table = top + 9

    rows = _columns(sheet, table, plans, dummies, products)
    x = Area(table + 1, last - len(terms) + 1, len(rows), len(terms))
    y = Area(table + 1, 1, len(rows))
    linest = f"=LINEST({y.address('')},{x.address('')},{str(const).upper()},TRUE)"
    block = xlinest.call(
        "XLINEST", [row[0] for row in rows], [row[x.left - 1 :] for row in rows], const, True
    )
    sheet.put(top - 3, 1, "By hand", styles.HEADING)
    sheet.put(top - 2, 1, f"In {cell(top, 2)}:  {linest}", FORMULA._replace(text_wrap=False))
    headers = [sheet.entries[table, column].value for column in range(x.right, x.left - 1, -1)]
    sheet.put_rows(top - 1, 1, [[None, *headers, "constant"]], styles.NUMBER_HEADER)
    sheet.put_array(top, 2, linest, [row[:-1] for row in block[:5]])
    for row, label, values in zip(itertools.count(top), _LINEST_ROWS, block):
        sheet.put(row, 1, label, styles.CAPTION)
        for column, value in enumerate(values[:-1], 2):
            sheet.put(row, column, None, own_style(value))

    sheet.put(top - 3, right, "With xlinest", styles.HEADING)
    caption = f"In {cell(top - 1, right)}:  {call.formula({}, comma=', ')}"
    sheet.put(top - 2, right, caption, FORMULA._replace(text_wrap=False))
    put_result(sheet, top - 1, right, call.formula({}), call.result)

    # LINEST lists the coefficients last to first, and ends with the constant.
    pairs = zip(range(len(terms) + const + 1, 1, -1), itertools.count(top))
    gaps = [
        f"ABS({cell(top + kind, column)}-{cell(row, right + 1 + kind)})"
        for column, row in pairs
        for kind in (0, 1)
    ]
    sheet.put(top + 6, 1, "Same estimates and errors on both sides?", Style(bold=True))
    sheet.put(top + 6, 5, "Yes", _VERDICT, f'=IFERROR(IF(MAX({",".join(gaps)})<0.000001,"Yes","No"),"No")')

    (chart,) = page.draw(Plot(plans, model, ["lines: speed, limit"]))
    sheet.charts.append(PlacedChart(chart._replace(width=615, height=380), table, right))
    page.row = y.bottom + 1
    return page.finish()


def _columns(sheet: Sheet, top: int, plans: Block, dummies: list[str], products: bool) -> list[list[Cell]]:
    """Write the data, the dummies and their products under a header, and return their values."""
    headers = [*_COPIED, *dummies, *(f"× {level}" for level in dummies if products)]
    sheet.put_rows(top, 1, [headers], styles.NUMBER_HEADER)
    rows = []
    for number, plan in enumerate(plans.rows[1:], 1):
        row, (_, speed, limit, _) = top + number, plan
        assert isinstance(speed, float)
        cells = [(plan[place], f"=Data!{plans.address(number, place)}") for place in _COPIED.values()]
        places = dict(zip(dummies, itertools.count(_SPEED + 1)))
        for level, column in places.items():
            cells.append((float(limit == level), f"=IF({cell(row, 2, 'c')}={cell(top, column, 'r')},1,0)"))
        for level, column in places.items() if products else ():
            cells.append((speed * (limit == level), f"={cell(row, _SPEED, 'c')}*{cell(row, column)}"))
        for column, (value, formula) in enumerate(cells, 1):
            sheet.put(row, column, value, _RIGHT, formula)
        rows.append([value for value, _ in cells])
    return rows
