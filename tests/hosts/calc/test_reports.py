"""Reports as a user gets them: by the menu and its dialog, with no recalculation afterwards."""

import re
import shutil
import zipfile

import pytest

from tests.hosts.calc.office import wait_for
from tests.hosts.calc.test_menu import new_sheet
from tests.reports.samples import chart_differences, differences, drawn, lesson, page_of
from tests.reports.test_released import REPORT
from xlinest import Block
from xlinest.reports.report import report_sheet
from xlinest.reports.study import Study

CASES = {
    "a pay gap": ("salaries", "salary ~ sex + rank + discipline + yrs.service"),
    "a yes or no": ("mtcars", "am ~ wt"),
    "random intercepts": ("mtcars", "ln(mpg) ~ wt + (1 | carb)"),
}


def expected_sheet(book, name, rows):
    """What Python makes of the model and the options that the dialog wrote."""
    model, options = (
        book.sheet(name).NamedRanges[key].ReferredCells.String for key in ("lm_model", "lm_options")
    )
    return report_sheet(Study(Block(rows, sheet="Sheet1"), model, options, 2**20 - len(rows)), name)


@pytest.mark.parametrize("case", CASES)
def test_a_fresh_report_has_pythons_figures_and_series_and_takes_in_new_rows(user, case):
    data, model = CASES[case]
    rows = lesson(data).rows
    with user.office.new() as book:
        book.write("A1", rows[:-3])
        user.click(book, "B3")
        name = new_sheet(user, book, "Fit model", model=model)
        sheet = expected_sheet(book, name, rows[:-3])
        assert differences(book, sheet, recalculated=False)[:3] == []
        assert chart_differences(book, sheet) == []

        book.write(f"A{len(rows) - 2}", rows[-3:])
        longer = expected_sheet(book, name, rows)
        wait_for(lambda: not chart_differences(book, longer), "the charts to follow", 20)
        assert page_of(book, sheet)[1][0] == longer.entries[2, 1].value


def test_a_report_beside_a_later_sheet_has_one_cure_for_a_new_level(user, desk):
    report = new_sheet(user, desk, "Fit model", model="price ~ speed * limit")
    new_sheet(user, desk, "Predict")  # Its names make Calc shrink the report's arrays.
    desk.write("A26", [[10, "zero", 90], [50, "zero", 120]])
    user.click(desk, f"{report}.A1")
    assert desk.read(f"{report}.A2") == [["This sheet no longer matches its data: click Fit model, then OK."]]
    user.await_step(desk, "Enlarge results")
    assert not desk.is_warned()


def test_a_frozen_copy_of_a_report_of_version_0_1_0_holds_no_row_of_the_data(user, tmp_path):
    with user.office.open(shutil.copy(REPORT, tmp_path)) as book:
        header, *rows = book.used("Data")
        user.click(book, "Report.A1")
        frozen = new_sheet(user, book, "Freeze to values", "Shift_L")
        for name in ("Report", "Data"):
            book.document.Sheets.removeByName(name)
        assert drawn(book, frozen)[0][0]
        with zipfile.ZipFile(book.save(tmp_path / "sent.xlsx")) as file:
            parts = " ".join(file.read(name).decode() for name in file.namelist() if name.endswith(".xml"))
    masses = {row[header.index("body_mass_g")] for row in rows}
    stored = set(map(float, re.findall(r"<(?:c:)?v>(\d+)<", parts)))
    assert len(masses) > 90 and not stored & masses and "lm_data" not in parts
