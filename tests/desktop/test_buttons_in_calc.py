"""Forecast, Drivers, Side by side, Insert table, Share and the range field, by keyboard in a real Calc."""

import pytest

from tests.checkout import ROOT
from tests.hosts.calc.internet import PLANS
from tests.hosts.calc.office import Workbook, wait_for
from tests.hosts.calc.test_menu import EDITED, fill_in, new_sheet, page, plotted, shows
from xlinest import CellError, call
from xlinest.examples.calls import bundled

MODEL = "price ~ speed + limit"


def first_lines(book, sheet):
    """The page's title and its answer, after a look at all of it for errors and alerts."""
    cells = [cell for row in page(book, sheet) for cell in row]
    assert not [cell for cell in cells if isinstance(cell, CellError) or ": click " in str(cell)]
    return [cell for (cell,) in book.read(f"{sheet}.A1:A2")]


def test_forecast_takes_in_next_months_row(user, tmp_path):
    airline, model = bundled("airline"), "passengers ~ date + month(date)"
    with user.office.open_csv(ROOT / "workbooks/data/airline.csv") as opened:
        file = opened.save(tmp_path / "airline.ods")
    with user.office.open(file) as book:
        user.click(book, "B3")
        sheet = new_sheet(user, book, "Forecast", "alt+m")
        ahead = call("LM_FORECAST", airline, model, 12)
        assert f"January 1961 is {ahead[1][1]:.1f} " in first_lines(book, sheet)[1]
        assert shows(book, sheet, [row[:4] for row in ahead])
        drawn = {round(cell, 6) for row in ahead[1:] for cell in row[1:4]} | {
            row[1] for row in airline.rows[-48:]
        }
        assert plotted(book, sheet) == drawn

        book.write("A146", [[ahead[1][0], 444]])
        grown = call("LM_FORECAST", [*airline.rows, [ahead[1][0], 444.0]], model, 12, None, "time=date")
        assert f"February 1961 is {grown[1][1]:.1f} " in first_lines(book, sheet)[1]
        wait_for(lambda: {444, round(grown[-1][1], 6)} <= plotted(book, sheet), "the chart to follow")


def test_drivers(user, desk):
    sheet = new_sheet(user, desk, "Drivers", model=MODEL)
    desk.write("C2", [[500]])
    shares = call("LM_DRIVERS", EDITED, MODEL)
    assert f"limit ({shares[1][2]:.0f}%), then speed" in first_lines(desk, sheet)[1]
    assert shows(desk, sheet, [row[:3] for row in shares])
    wait_for(lambda: plotted(desk, sheet) == {round(row[2], 6) for row in shares[1:]}, "the bars to follow")


def test_side_by_side_says_when_a_level_is_new(user, desk):
    sheet = new_sheet(user, desk, "Side by side", model=MODEL)
    first_lines(desk, sheet)
    desk.write("C2", [[500]])
    table = call("LM_TABLE", EDITED, f"price ~ speed; {MODEL}")
    assert [row[3] for row in page(desk, sheet) if row[0] == "speed"] == [pytest.approx(table[3][3])]
    said = [call("LM_EXPLAIN", EDITED, model, "detail=brief")[1][1] for model in ("price ~ speed", MODEL)]
    assert first_lines(desk, sheet)[1] == f"• Model (1): {said[0]}\n• Model (2): {said[1]}"
    desk.write("B2", [["1TB"]])
    printed = [cell for row in page(desk, sheet) for cell in row]
    assert not [cell for cell in printed if isinstance(cell, float)]
    assert "no longer matches" in desk.read(f"{sheet}.A2")[0][0]


def test_insert_table_and_share(user, desk):
    report = new_sheet(user, desk, "Fit model", model=MODEL)
    table = new_sheet(user, desk, "Insert table", "alt+m")
    assert shows(desk, table, call("LM_COEF", PLANS, MODEL))
    title = desk.document.Title
    fill_in(user, desk, "Share")
    documents = user.office.desktop.Components

    def opened():
        return [one for one in documents if one.Title != title and one.Sheets.hasByName(table)]

    with Workbook(wait_for(opened, "the new workbook")[0]) as shared:
        assert list(shared.sheet_names) == [report, table]
        assert shows(shared, table, call("LM_COEF", PLANS, MODEL))
        assert not {price for *_, price in PLANS[1:]} & plotted(shared, report)


def test_a_range_beyond_the_selection_is_read_and_the_model_is_kept(user, desk):
    known = desk.sheet_names
    user.click(desk, "A1:C9")
    user.choose(desk, "Insert table")
    user.screen.focus("^Insert table$")
    for key, text in (("alt+m", MODEL), ("alt+d", "A1:C25")):
        user.screen.press(key)
        user.screen.type(text)
    before = user.office.children("xlinest.desktop")
    user.screen.press("Return")
    wait_for(lambda: user.office.children("xlinest.desktop") not in ([], before), "the dialog to return")
    user.screen.focus("^Insert table$")
    user.screen.press("Return")
    assert shows(desk, user.await_sheet(desk, known), call("LM_COEF", PLANS, MODEL))
