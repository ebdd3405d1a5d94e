"""The task pane's buttons, through Microsoft's office.js in Chromium, on a simulated workbook."""

import re
from dataclasses import replace

import pytest

from tests.hosts.web.hosting import WEB
from tests.hosts.web.office import Excel
from tests.hosts.web.screens import click_ok, downloaded, fits_the_width, previewed
from tests.hosts.web.workbook import Formula, Workbook
from xlinest import CellError
from xlinest.actions import ACTIONS, Selection, Verb, commit, edit, start
from xlinest.cells.area import Area
from xlinest.examples.calls import bundled

PLANS = replace(bundled("internet", rows=24), sheet="Bob's data")
MODEL = "price ~ speed + limit"


@pytest.fixture(scope="module")
def opened(visit):
    visit.page.set_viewport_size({"width": 320, "height": 600})
    return Excel(visit)


@pytest.fixture
def excel(visit, opened):
    opened.book = Workbook()
    opened.book.add(PLANS.sheet, PLANS.rows)
    opened.page.evaluate("Office.PlatformType.OfficeOnline = 'OfficeOnline'")
    yield opened
    if opened.page.locator("#home").is_hidden():  # A test has failed with its dialog open.
        opened.page.reload()
    visit.check()


def play_the_web(excel):
    """The platform itself is read-only, so the name of the web's is made to match it."""
    excel.book.takes_charts = False
    excel.page.evaluate("Office.PlatformType.OfficeOnline = Office.context.platform")


def click(excel, action, **fields):
    """Click a button, fill in its dialog if one opens, and give the message that is left."""
    page = excel.page
    page.click(f"#button-{action}")
    if fields:
        previewed(page)
        for field, text in fields.items():
            page.fill(f"#field-{field}", text)
        previewed(page)
        assert fits_the_width(page)
        click_ok(page)
    page.wait_for_selector("body:not(.busy)")
    return page.locator("#message p").all_inner_texts()


def test_there_is_a_button_for_every_action_and_a_case_for_every_verb(excel):
    assert all(excel.page.locator(f"#button-{action}").is_visible() for action in ACTIONS)
    assert fits_the_width(excel.page)
    scripts = "".join((WEB / "src" / name).read_text() for name in ("pane.ts", "excel/plans.ts"))
    assert set(re.findall(r'(?:verb ===|case) "(\w+)"', scripts)) == set(Verb)


def test_fit_model_adds_the_report_that_the_plan_describes(excel):
    assert click(excel, "fit", model=MODEL) == []
    report = excel.book.worksheets.active
    selection = Selection(PLANS.sheet, (PLANS.sheet,), PLANS, 4, 1, free_rows=1000)
    opening, *steps = commit(edit(start("fit", selection), "model", MODEL))
    assert report.name == opening.first and report.charts > 3
    for verb, first, second, third in steps:
        if verb is Verb.NAME:
            assert report.names.get_item(first).get_range().area == Area.parse(third)
            assert report.names.get_item(first).get_range().worksheet.name == second
        else:
            assert report.cells[Area.parse(first)[:2]] == second

    # On a report the next button starts from its data and its model.
    assert click(excel, "residuals") == []
    formulas = [cell for cell in excel.book.worksheets.active.cells.values() if isinstance(cell, Formula)]
    assert excel.book.worksheets.active.name == PLANS.sheet and "LM_RESIDUALS(" in "".join(formulas)


def test_on_the_web_a_report_is_a_download_and_a_sheet_without_charts_is_added(excel):
    play_the_web(excel)
    assert "cannot take a sheet with charts" in click(excel, "fit", model=MODEL)[0]
    excel.page.wait_for_selector(".report svg")
    assert fits_the_width(excel.page) and downloaded(excel.page).sheetnames[0].startswith("Report")
    assert len(excel.book.worksheets.items) == 1
    excel.page.get_by_role("button", name="Back").click()
    excel.page.keyboard.press("Escape")
    assert click(excel, "linest", model=MODEL) == []
    assert excel.book.worksheets.active.name.startswith("LINEST")


def test_on_the_web_self_test_comes_without_its_chart(excel):
    play_the_web(excel)
    assert click(excel, "selftest") == []
    assert excel.book.worksheets.active.name == "Self-test"


def test_freeze_and_share_give_a_download_on_the_web(excel):
    click(excel, "fit", model=MODEL)
    play_the_web(excel)
    for action in ("freeze", "share"):
        click(excel, action)
        previewed(excel.page)
        (copy,) = downloaded(excel.page, "OK")
        assert "limit[Limitsiz]" in [cell for row in copy.values for cell in row]
        excel.page.wait_for_selector("#home")


def test_a_range_beyond_the_selection_is_read_anew(excel):
    excel.book.worksheets.active.get_range("A1:D10").select()
    click(excel, "fit", model=MODEL, range="A1:D25")
    assert "24 rows used" in previewed(excel.page)
    assert excel.page.input_value("#field-model") == MODEL
    excel.page.get_by_role("button", name="Cancel").click()


def test_a_table_is_read_without_its_totals(excel):
    excel.book.add(PLANS.sheet, [["x", 1.0, "y", 2.0]], top=26)
    excel.book.worksheets.active.add_table(Area(1, 1, 26, 4), show_totals=True)
    click(excel, "fit")
    assert excel.page.input_value("#field-range") == "A1:D25"
    excel.page.keyboard.press("Escape")


def test_no_filled_cell_is_replaced(excel):
    click(excel, "dummies")
    previewed(excel.page)
    excel.book.add(PLANS.sheet, [["typed meanwhile"]], top=5, left=6)
    before = dict(excel.book.worksheets.active.cells)
    click_ok(excel.page)
    assert "some are filled" in excel.page.get_by_role("alert").inner_text()
    assert excel.book.worksheets.active.cells == before
    excel.page.get_by_role("button", name="Cancel").click()


def test_a_plan_that_fails_leaves_the_workbook_as_it_was(excel):
    click(excel, "fit")
    previewed(excel.page)
    excel.book.refuses_formulas = True
    click_ok(excel.page)
    assert "The workbook is as it was" in excel.page.get_by_role("alert").inner_text()
    assert [sheet.name for sheet in excel.book.worksheets.items] == [PLANS.sheet]
    excel.page.get_by_role("button", name="Cancel").click()


def test_freeze_leaves_no_formula(excel):
    excel.book.add(PLANS.sheet, [[Formula('=LM_COEF(A1:D25,"price ~ speed")')]], left=7)
    assert click(excel, "freeze") == []
    frozen = excel.book.worksheets.active
    assert frozen.name != PLANS.sheet and not any(isinstance(one, Formula) for one in frozen.cells.values())


def test_repair_carries_formulas_over_from_the_other_hosts(excel):
    call = 'LM_COEF(A1:D25,"price ~ speed")'
    sheet = excel.book.worksheets.active
    saved = {
        (1, 7): f"='C:\\Users\\Ann\\XLSTART\\xlinest.xlam'!{call}",
        (1, 9): f"=SUM(_xldudf_{call})",
        (1, 11): '="xlinest.xlam!LM_COEF("',
        **dict.fromkeys([(3, 7), (4, 7)], f"=INDEX([1]!{call},2,2)"),
        **dict.fromkeys([(10, 7), (10, 8), (11, 7), (11, 8)], f"=_xludf.{call}"),
    }
    sheet.cells |= {place: Formula(text) for place, text in saved.items()}
    sheet.fixed_arrays.append(Area(10, 7, 2, 2))
    assert click(excel, "repair") == ["Formulas entered again: 4."]
    assert {place: sheet.cells[place] for place in saved if place in sheet.cells} == {
        (1, 7): f"={call}",
        (1, 9): f"=SUM({call})",
        (1, 11): saved[1, 11],
        **dict.fromkeys([(3, 7), (4, 7)], f"=INDEX({call},2,2)"),
        (10, 7): f"={call}",
    }
    sheet.protection.protected = True
    assert f"on {PLANS.sheet}; unprotect" in click(excel, "repair")[0]


def test_self_test_shows_how_cells_arrive(excel):
    assert click(excel, "selftest") == []
    assert excel.book.worksheets.active.name == "Self-test"
    data = excel.book.add("Cells", [["y", "day"], [None, 45_000.0], [CellError.DIV0, 45_001.0]])
    excel.book.worksheets.active.formats[2] = "yyyy-mm-dd"
    excel.call("LM_COEF", data, "y ~ day")
    assert excel.page.locator("#arrivals li").all_inner_texts() == [
        "A blank arrives as the number 0.",
        "A date arrives as the number 45000.",
        "An error arrives as the error #DIV/0!.",
    ]


def test_formulas_calculate_after_a_restart(excel):
    with excel.page.expect_worker():
        click(excel, "restart")
    assert excel.call("LM_VALUE", PLANS, MODEL, "Rows used") == [[24.0]]
