"""Booleans among numbers and a Table's totals row, which Calc would hand over as ordinary numbers."""

import pytest
import xlsxwriter

from tests.hosts.calc.internet import PLANS, columns, like, shown
from xlinest import CellError, call

ROWS_USED = '=LM_VALUE(A1:D25,"cheap ~ speed","Rows used")'
COEFFICIENTS = '=LM_COEF(A1:D25,"cheap ~ speed")'
SLOW = [row for row in PLANS[1:] if row[0] < 100]


@pytest.fixture
def plans(book):
    """Column D is FALSE for the fastest plans, and 0 for one that costs 200."""
    book.write("A1", PLANS)
    book.write("D1", [["cheap"]])
    book.range("D2:D25").setFormulaArray([[f"=IF(A{row}<100;C{row}-200)"] for row in range(2, 26)])
    book.read("D2:D25")
    return book


def failure(book, formula):
    book.enter("H1:I1", formula)
    ((error, sentence),) = book.read("H1:I1")
    assert isinstance(error, CellError)
    return sentence


def test_false_that_a_number_format_hides_stops_the_fit(plans):
    plans.range("D2:D25").NumberFormat = 2  # 0.00
    assert "D2" in failure(plans, COEFFICIENTS)
    plans.enter("F1", '=LM_VALUE(A1:D25,"price ~ speed","Rows used")', array=False)
    assert plans.read("F1") == [[24]]


def test_false_in_an_array_formula_stops_the_fit(plans):
    plans.range("D2:D25").clearContents(16)
    plans.enter("D2:D25", "=IF(A2:A25<100,C2:C25-200)")
    assert "FALSE" in failure(plans, COEFFICIENTS)


def test_a_boolean_from_a_file_is_known_whatever_its_format(calc, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "false.xlsx") as file:
        sheet, number = file.add_worksheet(), file.add_format({"num_format": "0.00"})
        for at, row in enumerate(PLANS):
            sheet.write_row(at, 0, [*row, (row[0] < 100 and row[2] - 200) if at else "cheap"], number)
    with calc.open(tmp_path / "false.xlsx") as book:
        book.enter("F1", ROWS_USED, array=False)
        assert book.read("F1") == [[len(SLOW)]]


@pytest.mark.parametrize(
    "known_y",
    [
        "D2:D25",
        "D:D",
        "mine",
        'IFERROR(D2:D25,"")',
        "IF(A2:A25<100,C2:C25,FALSE())",
        "_xlfn._xlws.FILTER(D2:D25,C2:C25>0)",
        "_xlfn._xlws.SORT(mine)",
    ],
)
def test_false_among_the_values_of_xlinest_fails(plans, known_y):
    plans.document.NamedRanges.addNewByName("mine", "$Sheet1.$D$2:$D$25", plans.range("A1").CellAddress, 0)
    assert "FALSE" in failure(plans, f"=XLINEST({known_y})")


def test_false_that_a_number_format_hides_fails_through_filter_too(plans):
    plans.range("D2:D25").NumberFormat = 2  # 0.00
    assert "FALSE" in failure(plans, "=XLINEST(_xlfn._xlws.FILTER(D2:D25,C2:C25>0))")


_MACRO = """Function Entered(book, edits)
    sheet = book.Sheets(0)
    sheet.getCellRangeByName("H1:I1").ArrayFormula = "=XLINEST(E2:E25)"
    If edits Then sheet.getCellRangeByName("E2").Value = 0
    first = sheet.getCellRangeByName("H1").Value
    sheet.getCellRangeByName("H2:I2").ArrayFormula = "=XLINEST(D2:D25)"
    Entered = sheet.getCellRangeByName("I2").String
End Function"""


def test_false_fails_in_a_formula_that_a_macro_enters_right_after_another(calc, plans):
    """Calc is never idle in between, unless a run is slow, as the first one is."""
    plans.write("E2", [[row % 5] for row in range(24)])
    libraries = calc.service("com.sun.star.script.ApplicationScriptLibraryContainer")
    libraries.loadLibrary("Standard")
    libraries.getByName("Standard").insertByName("Entering", _MACRO)
    factory = calc.service("com.sun.star.script.provider.MasterScriptProviderFactory")
    address = "vnd.sun.star.script:Standard.Entering.Entered?language=Basic&location=application"
    macro = factory.createScriptProvider("").getScript(address)
    for edits in [False, True] * 4:
        plans.range("H1:I2").clearContents(16)
        assert "FALSE" in macro.invoke((plans.document, edits), (), ())[0], edits


def test_false_in_an_inline_array_fails(book):
    book.range("A1:B1").ArrayFormula = "=XLINEST({4|3|FALSE})"
    assert "FALSE" in book.read("B1")[0][0]


def test_real_zeros_and_whole_columns_of_booleans_pass(plans):
    plans.range("E2:E25").setFormulaArray([[f"=A{row}>30"] for row in range(2, 26)])
    expected = call("XLINEST", [row[2] - 200 for row in PLANS[1:]], [row[0] > 30 for row in PLANS[1:]])
    assert shown(plans, "H3", "=XLINEST(C2:C25-200,E2:E25)", expected) == like(expected, 1e-12)
    expected = call("XLINEST", [row[2] - 200 for row in SLOW], [row[0] for row in SLOW])
    formula = "=XLINEST(IF(A2:A25<100,C2:C25-200),A2:A25)"
    assert shown(plans, "H5", formula, expected) == like(expected, 1e-12)


def test_real_zeros_pass_through_filter(plans):
    plans.range("E2:E25").setFormulaArray([[f"=C{row}-200"] for row in range(2, 26)])
    expected = call("XLINEST", [row[2] - 200 for row in SLOW])
    formula = "=XLINEST(_xlfn._xlws.FILTER(E2:E25,A2:A25<100))"
    assert shown(plans, "H3", formula, expected) == like(expected, 1e-12)


def test_a_totals_row_is_left_out_whatever_it_holds(calc, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as file:
        sheet = file.add_worksheet()
        headers = [{"header": name} for name in PLANS[0]]
        sheet.add_table("A1:C26", {"name": "Plans", "columns": headers, "data": PLANS[1:], "total_row": True})
        sheet.write_row("A26", [55, "100GB", 999])
    with calc.open(tmp_path / "table.xlsx") as book:
        expected = call("LM_COEF", PLANS, "price ~ speed")
        for address, data in (("E1", "A1:C26"), ("E5", "A:C")):
            assert shown(book, address, f'=LM_COEF({data},"price ~ speed")', expected) == like(expected)
        expected = call("XLINEST", columns(2, 2), columns(0, 0))
        assert shown(book, "E10", "=XLINEST(C1:C26,A1:A26)", expected) == like(expected, 1e-12)
