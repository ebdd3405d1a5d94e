"""Every item of the menu as a user meets it: by keyboard, with its real dialog."""

import time

import pytest

from tests.hosts.calc.internet import LIMITS, PLANS, columns, like
from tests.hosts.calc.office import wait_for
from xlinest import CellError, call
from xlinest.cells import column_letters

MODEL = "price ~ speed * limit"
EDITED = [PLANS[0], [*PLANS[1][:2], 500.0], *PLANS[2:]]
"""With 500 in C2."""


def fill_in(user, book, label, *keys, model=None):
    user.choose(book, label)
    user.screen.focus(f"^{label}$")
    user.screen.press(*keys)
    if model:
        user.screen.press("alt+m")
        user.screen.type(model)
    user.screen.press("Return")


def new_sheet(user, book, label, *keys, model=None):
    known = book.sheet_names
    if keys or model:
        fill_in(user, book, label, *keys, model=model)
    else:
        user.choose(book, label)
    return user.await_sheet(book, known)


def shows(book, sheet, table):
    """Whether the table stands on the sheet, wherever that is."""
    cells, wanted = book.used(sheet), like(table, 1e-9)
    return any(
        [row[left : left + len(table[0])] for row in cells[top : top + len(table)]] == wanted
        for top, row in enumerate(cells)
        for left, cell in enumerate(row)
        if cell == wanted[0][0]
    )


def page(book, sheet):
    """The cells that are printed."""
    (area,) = book.sheet(sheet).PrintAreas
    return book.read(f"{sheet}.A1:{column_letters(area.EndColumn + 1)}{area.EndRow + 1}")


def chart_rows(book, sheet):
    return sorted(shape.Anchor.CellAddress.Row + 1 for shape in book.shapes(sheet))


def plotted(book, sheet):
    """The y values of every series of the topmost chart, as the chart itself holds them."""
    shapes = [shape for shape in book.shapes(sheet) if shape.ShapeType.endswith("OLE2Shape")]
    chart = min(shapes, key=lambda shape: shape.Position.Y).Model
    return {
        round(value, 6)
        for kind in chart.FirstDiagram.CoordinateSystems[0].ChartTypes
        for series in kind.DataSeries
        for sequence in series.DataSequences
        if sequence.Values.Role == "values-y"
        for value in sequence.Values.Data
        if isinstance(value, float)
    }


def test_fit_model_gives_a_report_that_follows_the_data(user, desk):
    ticks = ["alt+p", "space", "l", "space", "alt+i", "space"]
    report = new_sheet(user, desk, "Fit model", *ticks)
    written = "price ~ speed * factor(limit, base='100GB')"
    assert desk.sheet(report).NamedRanges["lm_model"].ReferredCells.getDataArray() == ((written,),)
    assert chart_rows(desk, report)[0] == 3
    printed = page(desk, report)
    assert not [cell for row in printed for cell in row if isinstance(cell, CellError)]
    assert all(row in [line[:7] for line in printed] for row in like(call("LM_COEF", PLANS, MODEL), 1e-9))
    assert {price for *_, price in PLANS[1:]} <= plotted(desk, report)

    desk.write("C2", [[500]])
    printed = page(desk, report)
    assert all(row in [line[:7] for line in printed] for row in like(call("LM_COEF", EDITED, MODEL), 1e-9))
    wait_for(lambda: 500 in plotted(desk, report), "the chart to follow")
    assert PLANS[1][2] not in plotted(desk, report)
    assert not desk.is_warned()


def test_on_a_report_the_actions_take_its_model(user, desk):
    report = new_sheet(user, desk, "Fit model", model="price ~ limit")
    again = new_sheet(user, desk, "Fit model", "alt+m")
    assert page(desk, again) == page(desk, report)
    frozen = new_sheet(user, desk, "Freeze to values", "alt+p")
    before, points = page(desk, frozen), plotted(desk, frozen)
    assert before == like(page(desk, report), 1e-9)
    desk.write("C2", [[500]])
    wait_for(lambda: plotted(desk, again) != points, "the live chart to follow")
    assert (page(desk, frozen), plotted(desk, frozen)) == (before, points)

    user.click(desk, f"{report}.A1")
    user.choose(desk, "Residuals")
    user.await_step(desk, "Residuals")
    assert shows(desk, "Sheet1", call("LM_RESIDUALS", EDITED, "price ~ limit"))


def test_a_report_and_its_frozen_copy_look_the_same_after_saving(user, desk, tmp_path):
    report = new_sheet(user, desk, "Fit model", model=MODEL)
    frozen = new_sheet(user, desk, "Freeze to values", "alt+p")
    before = [like(page(desk, report), 1e-9), plotted(desk, report), chart_rows(desk, report)]
    with user.office.open(desk.save(tmp_path / "saved.ods")) as book:
        for sheet in (report, frozen):
            assert [page(book, sheet), plotted(book, sheet), chart_rows(book, sheet)] == before


def test_compare_models(user, desk):
    models = f"price ~ speed; {MODEL}"
    sheet = new_sheet(user, desk, "Compare models", model=models)
    desk.write("C2", [[500]])
    assert shows(desk, sheet, [row[:3] for row in call("LM_COMPARE", EDITED, models)])


def test_predict(user, desk):
    sheet = new_sheet(user, desk, "Predict", model=MODEL)
    header = next(number for number, row in enumerate(desk.used(sheet), 1) if row[:2] == ["speed", "limit"])
    typed = header + len(LIMITS) + 1
    desk.write(f"{sheet}.A{typed}", [[60, "200GB"]])
    _, expected = call("LM_PREDICT", PLANS, MODEL, [["speed", "limit"], [60.0, "200GB"]])
    assert desk.read(f"{sheet}.C{typed}:H{typed}") == like([expected[:6]], 1e-9)
    choices = desk.range(f"{sheet}.B{typed}").Validation.getFormula1()
    assert [level for (level,) in desk.sheet(sheet).getCellRangeByName(choices).getDataArray()] == LIMITS


def test_residuals(user, desk):
    fill_in(user, desk, "Residuals", model=MODEL)
    user.await_step(desk, "Residuals")
    desk.write("C2", [[500]])
    assert desk.read("E1:K25") == like(call("LM_RESIDUALS", EDITED, MODEL), 1e-9)


@pytest.mark.parametrize("style", ["alt+c", "alt+p"], ids=["xlinest", "plain"])
@pytest.mark.parametrize("label", ["Dummies", "Interactions"])
def test_columns_beside_the_data_and_their_undo(user, desk, label, style):
    levels = {"100GB": "=1+1", "200GB": "007x", "300GB": 'a"b,c', "Limitsiz": ".*"}
    rows = [[speed, levels.get(limit, limit), price] for speed, limit, price in PLANS]
    desk.write("A1", rows)
    user.click(desk, "A3")
    fill_in(user, desk, label, style)
    user.await_step(desk, label)
    speed, limit = columns(0, 0, rows), columns(1, 1, rows)
    expected = call("LM_DUMMIES", limit) if label == "Dummies" else call("LM_INTERACT", speed, limit)
    assert desk.read("E1:H25") == like(expected)
    assert desk.range("E1").Formula.startswith("{=LET(") == (style != "alt+p")
    desk.document.UndoManager.undo()
    assert desk.read("E1:H25") == [[None] * 4] * 25
    desk.document.UndoManager.redo()
    assert desk.read("E1:H25") == like(expected)


def test_the_plain_linest_sheet_is_live_without_the_extension(user, desk, plain_calc, tmp_path):
    sheet = new_sheet(user, desk, "Plain LINEST sheet", model=MODEL)
    with plain_calc.open(desk.save(tmp_path / "shared.ods")) as theirs:
        theirs.write("C2", [[500]])
        theirs.recalculate()
        assert shows(theirs, sheet, call("LM_COEF", EDITED, MODEL)[1:])


def test_the_self_test_passes(user, desk):
    sheet = new_sheet(user, desk, "Self-test")
    checks = desk.read(f"{sheet}.A1:D200")
    assert [row for row in checks if row[3] == "FAIL"] == []
    assert checks[1][0] == "PASS"


def test_cancel_and_a_model_that_does_not_fit_change_nothing(user, desk):
    before = desk.state()
    fill_in(user, desk, "Fit model", model="price ~ sped")
    user.screen.focus("^Fit model$")
    user.screen.press("Escape")
    wait_for(lambda: not user.office.children("xlinest.desktop"), "the dialog to end")
    user.click(desk, "H30")
    user.choose(desk, "Dummies")
    assert "inside your data" in user.read_message()
    assert desk.state() == before


def test_an_action_that_fails_changes_nothing(user, desk):
    desk.document.protect("")
    before = desk.state()
    fill_in(user, desk, "Fit model", model=MODEL)
    assert "protected" in user.read_message()
    assert desk.state() == before


def test_restart_python(user, desk):
    desk.enter("E1", f'=LM_VALUE(A1:C25,"{MODEL}","Rows used")', array=False)
    assert desk.read("E1") == [[24]]
    before = user.office.children("xlinest.hosts.calc.worker")
    user.choose(desk, "Restart Python")
    wait_for(lambda: user.office.children("xlinest.hosts.calc.worker") not in ([], before), "a new worker")
    assert desk.read("E1") == [[24]]


def test_help_offers_a_page_with_the_functions_and_the_examples(user, desk):
    page = user.office.folder / "state/xlinest/help.html"
    user.choose(desk, "Help")
    wait_for(lambda: page.exists() and "</table>" in page.read_text(), "the page")
    assert "LM_COEF(data, model, [options])" in page.read_text() and "tour.xlsx" in page.read_text()
    time.sleep(1)
    if user.has_message():  # there is no browser
        assert page.as_uri() in user.read_message()
