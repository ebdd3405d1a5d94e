"""The page outside Excel, in Chromium, from a dropped file to a downloaded report."""

import io

import numpy as np
import openpyxl
import pytest

import xlinest
from tests.checkout import ROOT
from tests.hosts.web.screens import click_ok, downloaded, fits_the_width, previewed
from xlinest.actions import Selection, edit, sheet, start
from xlinest.data.files import read_block
from xlinest.hosts.web.screen import parts_of
from xlinest.hosts.web.session import FILE_BYTES

SALARIES = ROOT / "workbooks/data/salaries.csv"
MODEL = "salary ~ yrs.service + rank"
MARKUP = "<img src=x onerror=window.ran=1>"
_DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([typeof content === "string" ? content : new Uint8Array(content)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture(scope="module")
def opened(visit):
    visit.page.goto(visit.address)
    return visit.page


@pytest.fixture
def page(visit, opened):
    opened.set_viewport_size({"width": 1200, "height": 800})
    yield opened
    visit.check()


def drop(page, name, content):
    page.evaluate(_DROP, [name, list(content) if isinstance(content, bytes) else content])


def fit(page, model):
    page.fill("#field-model", model)
    previewed(page)
    click_ok(page)
    page.wait_for_selector(".report")


def test_it_shows_progress_while_it_starts(page):
    assert page.locator("#starting progress").is_visible()
    page.wait_for_selector("#starting", state="hidden")


def test_from_a_dropped_file_to_a_downloaded_report(page):
    drop(page, "pay.csv", SALARIES.read_text())
    fit(page, MODEL)
    data = read_block(SALARIES)
    ((estimate,),) = xlinest.call("LM_VALUE", data, MODEL, "Estimate", "rank[Prof]")
    assert f"{estimate:,.0f}" in page.locator(".report").inner_text()

    book = downloaded(page)
    cells = [cell for row in book.worksheets[0].iter_rows() for cell in row]
    assert pytest.approx(estimate, rel=1e-12) in [cell.value for cell in cells]
    assert not [cell for cell in cells if cell.data_type == "f" and "LM_" in str(cell.value)]

    expected = sheet(edit(start("fit", Selection("Data", ("Data",), data)), "model", MODEL))
    charts = [chart for part in parts_of(expected) for chart in part.get("charts", ())]
    assert len(charts) == len(expected.charts) > 3
    for chart, figure in zip(charts, page.locator("figure").all(), strict=True):
        figure.locator("svg").wait_for()
        assert figure.locator("figcaption").inner_text() == chart["title"]
        if chart["kind"] == "SCATTER":
            dotted = [one for one in chart["series"] if one["mark"] in ("POINTS", "JOINED", "UNSEEN")]
            points = [point for one in dotted for point in zip(one["x"], one["y"], strict=True)]
            assert figure.locator("[aria-label=dot] > *").count() == sum(None not in one for one in points)


def test_every_button_gives_a_result_or_a_reason(page):
    drop(page, "pay.csv", SALARIES.read_text())
    previewed(page)
    for button in page.locator("nav button:not(#button-stack)").all():
        button.click()
        page.wait_for_selector("form[aria-busy=false], .report, #message p")
        if page.locator("#field-model").count():
            page.fill("#field-model", MODEL)
            previewed(page)
        if page.locator("form [type=submit]:enabled").count():
            page.locator("form [type=submit]").click()
            page.wait_for_selector(".report, #message p")
            assert page.locator("#message").inner_text() == ""
            assert downloaded(page).worksheets[0].max_row > 3
        assert "fault of its own" not in page.locator("body").inner_text()


def test_stacked_data_is_opened_for_the_next_fit(page):
    drop(page, "wide.csv", "control,low,high\n1,4,8\n2,6,7\n3,5,9.5\n")
    previewed(page)
    page.click("#button-stack")
    previewed(page)
    click_ok(page)
    page.wait_for_selector("#file:has-text('Stacked')")
    assert "9 rows used" in previewed(page)


def test_the_keyboard_alone_at_the_width_of_a_pane(page):
    def tab_to(selector):
        for _ in range(60):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {selector}")

    page.set_viewport_size({"width": 320, "height": 600})
    page.reload()
    assert fits_the_width(page)
    tab_to("#examples button")
    page.keyboard.press("Enter")
    previewed(page)
    tab_to("[role=listbox]")
    for key in ("Home", "ArrowDown", "Space", "ArrowDown", "Space"):
        page.keyboard.press(key)
    previewed(page)
    levels = "'Limitsiz', '20GB', '40GB', '60GB', '100GB', '200GB', '300GB'"
    model = f"price ~ speed + factor(limit, levels=({levels}))"
    assert page.input_value("#field-model") == model
    assert fits_the_width(page)
    page.keyboard.press("Enter")
    page.wait_for_selector(".report svg")
    assert fits_the_width(page)
    tab_to(".tools .primary")
    assert downloaded(page).sheetnames
    page.keyboard.press("Escape")
    assert page.input_value("#field-model") == model


def test_a_workbook_offers_its_sheets(page):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, height in (("First", 5), ("Second", 9)):
        rows = book.create_sheet(name)
        for row in [("x", "y"), *((n, n * n) for n in range(height))]:
            rows.append(row)
    book.save(content)
    drop(page, "two.xlsx", content.getvalue())
    assert "5 rows used" in previewed(page)
    page.select_option("#sheet", "Second")
    assert "9 rows used" in previewed(page)


def test_users_text_stays_text(page):
    rows = "".join(f"{n},{(MARKUP, '=1+1')[n % 2]},{n * 7 % 5 + n}\n" for n in range(12))
    drop(page, f"{MARKUP}.csv", f"x,<b>group</b>,y\n{rows}".replace("</b>", "<b>"))
    fit(page, "y ~ x + [<b>group<b>]")
    page.wait_for_selector(".report svg")
    assert MARKUP in page.locator(".report").inner_text()
    assert page.locator("main img, main b").count() == 0 and page.evaluate("window.ran") is None
    cells = [cell for one in downloaded(page) for row in one.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [("a.pdf", "%PDF-1.7", "a.pdf is a PDF"), ("big.csv", FILE_BYTES + 1, "The limit is 50 MB")],
)
def test_a_file_that_will_not_do_is_refused_with_the_reason(page, name, content, reason):
    drop(page, name, content)
    assert reason in page.get_by_role("alert").inner_text()
    assert page.get_by_role("button", name="Choose a file").is_visible()


def test_a_long_fit_is_stopped_and_the_dialog_goes_on(page):
    numbers = np.random.default_rng(1).integers(1, 1000, (4000, 60))
    lines = [[f"x{n}" for n in range(60)], *numbers]
    drop(page, "wide.csv", "\n".join(",".join(map(str, line)) for line in lines))
    previewed(page)
    (first,) = page.workers
    page.fill("#field-model", f"x0 ~ ({' + '.join(lines[0][1:])})^2")
    page.wait_for_selector("#working :text('Fitting')")
    with page.expect_worker():
        page.get_by_role("button", name="Stop").click()
        assert "stopped" in previewed(page)
    page.fill("#field-model", "x0 ~ x1")
    assert "4,000 rows used" in previewed(page)
    assert first not in page.workers


def test_a_worker_that_dies_is_replaced(page):
    drop(page, "pay.csv", SALARIES.read_text())
    page.fill("#field-model", MODEL)
    summary = previewed(page)
    page.workers[0].evaluate("() => { JSON.parse = () => { throw new RangeError('Out of memory') } }")
    click_ok(page)
    assert "Python stopped" in page.get_by_role("alert").inner_text()
    click_ok(page)
    assert "rank[Prof]" in page.locator(".report").inner_text() and "397 rows used" in summary


def test_a_failed_download_is_told_and_tried_again(visit, page):
    visit.context.route("**/libraries.txz", lambda route: route.fulfill(status=503), times=1)
    page.reload()
    assert "libraries.txz did not load" in page.get_by_role("alert").inner_text()
    drop(page, "pay.csv", SALARIES.read_text())
    assert "397 rows used" in previewed(page)
