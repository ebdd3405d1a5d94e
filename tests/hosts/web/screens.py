"""What a user does and sees alike on the page and in Excel's pane."""

import io

import openpyxl


def previewed(page):
    """Wait for the dialog's preview, and give its summary."""
    return page.locator("form[aria-busy=false] .summary").inner_text()


def click_ok(page):
    page.get_by_role("button", name="OK", exact=True).click()


def downloaded(page, button="Download workbook"):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).press("Enter")
    assert download.value.suggested_filename.endswith(".xlsx")
    return openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
