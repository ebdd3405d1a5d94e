from contextlib import nullcontext

import openpyxl
import pytest
from openpyxl.packaging.relationship import Relationship
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.workbook.external_link.external import ExternalBook, ExternalDefinedName, ExternalLink
from openpyxl.worksheet.formula import ArrayFormula

from addin.calc.syntax import with_comparable_text
from tests.hosts.calc.internet import PLANS, like
from tests.hosts.calc.office import wait_for
from xlinest import CellError, call
from xlinest.reports.formulas import MARKER

MODEL = "price ~ limit"
COEFFICIENTS = f'=LM_COEF(A1:C25,"{MODEL}")'
WITH_NEW_LEVEL = [PLANS[0], [PLANS[1][0], "500GB", PLANS[1][2]], *PLANS[2:]]


def repair(user, book):
    user.choose(book, "Repair formulas")
    return user.read_message()


@pytest.mark.parametrize("top", [1, 5001])
def test_a_result_that_has_grown_enlarges_itself(user, desk, top):
    desk.enter(f"E{top}:K{top + 4}", COEFFICIENTS)
    desk.read(f"E{top}")
    desk.write("B2", [["500GB"]])
    user.click(desk, f"E{top}")  # Calc puts off a formula until it comes into view.
    user.await_step(desk, "Enlarge results")
    assert desk.read(f"E{top}:K{top + 5}") == like(call("LM_COEF", WITH_NEW_LEVEL, MODEL))
    assert not desk.is_warned()
    desk.document.UndoManager.undo()
    assert desk.read(f"E{top + 4}:E{top + 5}") == [["limit[500GB]"], [None]]


@pytest.mark.parametrize("suffix", ["", ".ods", ".xlsx"])
def test_spare_rows_that_calc_takes_away_are_taken_back(user, desk, tmp_path, suffix):
    names, corner = desk.document.NamedRanges, desk.range("A1").CellAddress
    names.addNewByName("plans", "$Sheet1.$A$1:$C$25", corner, 0)
    desk.range("E1:K9").ArrayFormula = f'=LM_COEF(plans;"{MODEL}")'
    desk.read("E1")
    names.addNewByName("other", "$Sheet1.$A$1", corner, 0)
    desk.read("E1")
    with user.office.open(desk.save(tmp_path / f"saved{suffix}")) if suffix else nullcontext(desk) as book:
        book.write("B2", [["500GB"]])
        user.await_step(book, "Enlarge results")
        assert book.read("E1:K6") == like(call("LM_COEF", WITH_NEW_LEVEL, MODEL), 1e-12)
        assert book.range("E1:K9").ArrayFormula


def test_a_result_that_cannot_grow_is_announced_and_enlarged_once_there_is_room(user, desk):
    desk.enter("E1:K5", COEFFICIENTS)
    desk.write("G6", [["in the way"]])
    desk.enter("E20:K29", COEFFICIENTS)
    desk.enter("A30", f'=2*LM_VALUE(A1:C25,"{MODEL}","F")', array=False)
    desk.write("A31", [["LM_COEF(A1:C25) is only text"]])
    assert repair(user, desk) == "Made lookups work on 2 results: Sheet1.E1:K5 and Sheet1.E20:K29."
    assert repair(user, desk) == "No formula needs repair."
    assert not desk.is_warned()

    desk.write("B2", [["500GB"]])
    wait_for(desk.is_warned, "the bar that says that a result is cut off")
    desk.write("G6", [[None]])
    assert repair(user, desk) == "Enlarged 1 result: Sheet1.E1:K5."
    assert desk.read("E1:K6") == like(call("LM_COEF", WITH_NEW_LEVEL, MODEL))
    assert desk.read("E29") == [[CellError.NA]]
    assert not desk.is_warned()

    desk.document.UndoManager.undo()
    assert desk.read("E5:E6") == [["limit[500GB]"], [None]]


def test_a_formula_entered_in_one_cell_gets_its_whole_result(user, desk):
    desk.enter("E1", "=XLINEST(LN(C2:C25),LN(A2:A25))", array=False)
    desk.enter("E3", COEFFICIENTS, array=False)
    desk.enter("E10", f"=INDEX({COEFFICIENTS[1:]},2,0)")
    desk.enter("E12", f"=INDEX({COEFFICIENTS[1:]},2,2)", array=False)
    desk.enter("E14:F14", "=LINEST(LN(C2:C25),LN(A2:A25))")
    assert "Enlarged 3 results" in repair(user, desk)
    expected = like(call("LM_COEF", PLANS, MODEL))
    assert desk.read("E1:F1") == like(desk.read("E14:F14"), 1e-9)
    assert desk.read("E3:K7") == expected
    assert desk.read("E10:K10") == expected[1:2]
    assert desk.read("E12:F12") == [[expected[1][1], None]]


@pytest.mark.parametrize("obstacle", ["text", "formula", "merged", "protected"])
def test_nothing_in_the_way_is_replaced(user, desk, obstacle):
    formula = f'=LM_COEF(A1:C25;"{MODEL}")'
    desk.range("E1:K4").ArrayFormula = with_comparable_text(formula, ["LM_COEF"])
    if obstacle == "text":
        desk.write("K5", [["mine"]])
    elif obstacle == "formula":
        desk.enter("F5", '=""', array=False)
    elif obstacle == "merged":
        desk.range("G5:H5").merge(True)
    else:
        desk.sheet().protect("")
    before = desk.range("A1:L9").getFormulaArray(), desk.used()
    message = repair(user, desk)
    assert "protected" in message if obstacle == "protected" else "Sheet1.E1:K4 (needs 5 by 7" in message
    assert (desk.range("A1:L9").getFormulaArray(), desk.used()) == before


def test_formulas_as_excel_saves_them_are_reconnected(user, tmp_path):
    file = openpyxl.Workbook()
    for row in PLANS:
        file.active.append(row)
    file.active["E1"] = ArrayFormula("E1:K5", f"=[1]!{COEFFICIENTS[1:]}")
    file.active["E7"] = f'=2*[1]!LM_VALUE(A1:C25,"{MODEL}","Rows used")&"[1]!LM_COEF("'
    file.active["E8"] = "=INDEX([1]!XLINEST(C1:C25,[1]!LM_DUMMIES(B1:B25,TRUE)),1,4)"
    file.active["E9"] = f'=_xludf.LM_VALUE(A1:C25,"{MODEL}","Rows used")'
    file.active["E10"] = f'=_xldudf_LM_VALUE(A1:C25,"{MODEL}","Rows used")'
    names = [ExternalDefinedName(name) for name in ("LM_COEF", "LM_VALUE", "XLINEST", "LM_DUMMIES")]
    link = ExternalLink(externalBook=ExternalBook(definedNames=names, id="rId1"))
    link.file_link = Relationship(
        "rId1", type="externalLinkPath", Target="xlinest.xlam", TargetMode="External"
    )
    file._external_links.append(link)
    file.save(tmp_path / "excel.xlsx")

    with user.office.open(tmp_path / "excel.xlsx") as book:
        assert book.read("E1") == [[CellError.NAME]]
        user.click(book, "A1")
        assert repair(user, book).startswith("Reconnected 5 formulas")
        expected = like(call("LM_COEF", PLANS, MODEL), 1e-12)
        assert book.read("E1:K5") == expected
        assert book.read("E7:E10") == [["48[1]!LM_COEF("], [expected[1][1]], [24], [24]]


def test_lookups_find_their_row_after_a_repair_and_after_saving(user, desk, tmp_path):
    desk.enter("E1:K5", COEFFICIENTS)
    desk.enter("E7", '=VLOOKUP("limit[300GB]",E1:K5,2,FALSE)', array=False)
    desk.enter("F7", "=INDEX(F1:F5,MATCH(E4,E1:E5,0))", array=False)
    desk.enter("G7", f'=VLOOKUP("limit[300GB]",{COEFFICIENTS[1:]},2,FALSE)', array=False)
    desk.enter("H7", '=SUMIF(E1:E5,"limit[300GB]",F1:F5)*(E4="limit[300GB]")', array=False)
    repair(user, desk)
    expected = like([[call("LM_COEF", PLANS, MODEL)[3][1]] * 4])
    assert desk.read("E7:H7") == expected
    with user.office.open(desk.save(tmp_path / "saved.xlsx")) as book:
        book.recalculate()
        assert book.read("E7:H7") == expected


def test_a_workbook_that_xlinest_wrote_is_reconnected_as_it_opens(calc, tmp_path):
    file = openpyxl.Workbook()
    for row in PLANS:
        file.active.append(row)
    file.active["E1"] = ArrayFormula("E1:K5", f"=_xludf.{COEFFICIENTS[1:]}")
    file.save(tmp_path / "other.xlsx")
    file.defined_names.add(DefinedName(MARKER, attr_text="TRUE"))
    file.save(tmp_path / "ours.xlsx")
    with calc.open(tmp_path / "ours.xlsx") as ours, calc.open(tmp_path / "other.xlsx") as other:
        assert ours.read("E1:K5") == like(call("LM_COEF", PLANS, MODEL), 1e-12)
        assert not ours.document.isModified()
        assert other.read("E1") == [[CellError.NAME]]
