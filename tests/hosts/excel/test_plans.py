"""The buttons' VBA in the interpreter: what it gathers, and how it applies plans that are written by hand."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from pyopenvba.apps.excel import _model

from tests.checkout import ROOT
from xlinest.actions.buttons import ACTIONS
from xlinest.actions.new_sheet import add_sheet
from xlinest.actions.plan import PlanStep, Verb
from xlinest.cells.area import Area
from xlinest.functions import FUNCTIONS
from xlinest.hosts.excel import requests
from xlinest.reports.sheet import Sheet

TABLE = [["y", "g"], [1.0, "a"], [2.0, "b"], [4.0, "a"]]


@pytest.fixture
def job(excel, monkeypatch):
    """Answers `plan` at the second poll, and records what it was given."""
    seen = SimpleNamespace(plan=[], closed=0)

    class Job:
        def __init__(self, action_id, selection):
            seen.action_id, seen.selection, self.answers = action_id, selection, [seen.plan, None]

        def poll(self):
            assert not excel.state.Interactive
            return self.answers.pop()

        def close(self):
            seen.closed += 1

    monkeypatch.setattr(requests, "Job", Job)
    excel.do('ActiveSheet.Name = "Ann\'s data"')
    excel.write("B3", TABLE)
    excel.do('Range("C4").Select')
    yield seen
    settings = ["Interactive", "ScreenUpdating", "DisplayAlerts", "EnableEvents"]
    assert all(excel.ask(f"Application.{name}") for name in settings)
    assert excel.ask("Application.Calculation = xlCalculationAutomatic And Application.StatusBar = False")


@pytest.fixture
def without_spilling(monkeypatch):
    monkeypatch.setitem(
        _model.Range._vba_members, "formula2", _model.MemberSpec("Formula2", "property", _no_member)
    )


def _no_member(_):
    raise _model.error(438)


def new_sheet():
    sheet = Sheet(
        "Model 1", names={"lm_data": ("Ann's data", Area(3, 2, 4, 2)), "lm_model": ("Model 1", Area(1, 1))}
    )
    sheet.put(1, 1, "y ~ g")
    sheet.put(2, 1, 0.0, formula="=ROWS(lm_data)")
    sheet.put_array(4, 1, "=INDEX(lm_data,0,1)", [[0.0]], height=4)
    return add_sheet(sheet)


def undo(excel):
    book, _, macro = excel.state.undo.partition("!")
    assert book == "'xlinest.xlam'"
    excel.app.run(macro)


@pytest.mark.parametrize(
    ("select", "top", "left", "cells"),
    [
        ('Range("C4").Select', 3, 2, TABLE),
        ('Range("B3:B5").Select', 3, 2, [["y"], [1.0], [2.0]]),
        ('Range("B:C").Select', 1, 2, [[None, None], [None, None], *TABLE]),
        ('Range("3:6").Select', 3, 1, [[None, *row, None, "note"] for row in TABLE]),
    ],
)
def test_the_selection_is_gathered(excel, job, select, top, left, cells):
    excel.write("E3", [["note"]] * 4)
    excel.do(f"Worksheets.Add(, ActiveSheet).Visible = False: Worksheets(1).Activate: {select}")
    assert excel.click("dummies") == []
    data = job.selection.data
    assert ([list(row) for row in data.rows], data.top, data.left, data.sheet) == (
        cells,
        top,
        left,
        "Ann's data",
    )
    assert (job.action_id, job.selection.active_sheet, job.selection.last_column) == (
        "dummies",
        "Ann's data",
        5,
    )
    assert (job.selection.sheet_names, job.closed, excel.state.undo) == (tuple(excel.sheet_names), 1, None)
    assert job.selection.active_column == excel.ask("ActiveCell.Column")


def test_a_table_is_gathered_with_its_header_and_without_its_totals(excel, job):
    excel.write("D4", [["beside it"]])
    excel.do('ActiveSheet.ListObjects.Add(xlSrcRange, Range("B3:C6"), , xlYes).ShowTotals = True')
    excel.click("fit")
    assert [list(row) for row in job.selection.data.rows] == TABLE


def test_an_action_that_wants_no_data_gets_none(excel, job):
    excel.click("selftest")
    assert (job.action_id, job.selection.data) == ("selftest", None)


def test_a_sheet_is_imported_and_is_then_gathered_as_a_report(excel, job):
    job.plan = new_sheet()
    assert excel.click("fit") == []
    assert (excel.sheet_names, excel.ask("ActiveSheet.Name")) == (["Ann's data", "Model 1"], "Model 1")
    assert excel.read("A2:A7") == [[4.0], [None], ["y"], [1.0], [2.0], [4.0]]
    assert (excel.ask("Workbooks.Count"), excel.ask('Range("A4").HasSpill')) == (1, True)

    job.plan = []
    excel.click("predict")
    selection = job.selection
    assert (selection.model, selection.options, selection.data.sheet, selection.data.top) == (
        "y ~ g",
        "",
        "Ann's data",
        3,
    )


def test_without_spilling_an_array_fills_its_range(excel, job, without_spilling):
    job.plan = new_sheet()
    assert excel.click("fit") == []
    assert excel.ask('Range("A4").CurrentArray.Address') == "$A$4:$A$7"
    assert excel.read("A7") == [[4.0]]


def test_formula2_alone_is_not_taken_for_spilling(excel, job, monkeypatch):
    def lacking(functions, name, *arguments, **named):
        return _no_member(name) if name == "Unique" else member(functions, name, *arguments, **named)

    owner = type(excel.app.application.vba_get("WorksheetFunction"))
    member = owner.vba_get
    monkeypatch.setattr(owner, "vba_get", lacking)
    job.plan = new_sheet()
    assert excel.click("fit") == []
    assert excel.ask('Range("A4").CurrentArray.Address') == "$A$4:$A$7"


def test_an_untouched_new_workbook_survives_the_import(excel, job):
    excel.do("ActiveWorkbook.Saved = True")
    job.plan = new_sheet()
    assert (excel.click("selftest"), len(excel.sheet_names)) == ([], 2)


def test_undo_takes_the_new_sheet_away(excel, job):
    job.plan = new_sheet()
    excel.click("fit")
    undo(excel)
    assert excel.sheet_names == ["Ann's data"]


def beside(*more):
    texts = [
        PlanStep(Verb.TEXT, f"{column}3", text)
        for column, text in zip("EFGH", ["a", "=1+1", "007", "'x"], strict=True)
    ]
    return [
        PlanStep(Verb.CLAIM, "Ann's data", "E3:H6"),
        *texts,
        PlanStep(Verb.FILL, "E4:E6", "=IF($C4=E$3,1,0)"),
        *more,
    ]


def test_columns_go_beside_the_data_and_undo_clears_them(excel, job):
    job.plan = beside()
    assert excel.click("dummies") == []
    assert excel.read("E3:H3") == [["a", "=1+1", "007", "'x"]]
    assert (excel.read("E4:E6"), excel.ask("ActiveCell.Address")) == ([[1.0], [0.0], [1.0]], "$E$3")
    undo(excel)
    assert excel.read("B3:H6") == [[*row, *[None] * 5] for row in TABLE]


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        ('Range("H6").Value = 0', "some are filled"),
        ('Range("F5").Formula = "="""""', "some are filled"),
        ('ActiveSheet.Protect: Range("B3:C6").Select', "Unprotect Sheet"),
        ('Range("B3:C6").AutoFilter 2, "a"', "filter hides"),
    ],
)
def test_a_claim_that_cannot_be_met_changes_nothing(excel, job, before, reason):
    excel.do(before)
    was = excel.read("A1:J9")
    job.plan = beside()
    (message,) = excel.click("dummies")
    assert reason in message
    assert (excel.read("A1:J9"), excel.state.undo, job.closed) == (was, None, 1)


def test_a_step_that_fails_leaves_the_workbook_as_it_was(excel, job, tmp_path):
    was, broken = excel.read("A1:J9"), PlanStep(Verb.FILL, "F4", "=1+")
    missing = [PlanStep(Verb.IMPORT, "New", str(tmp_path / "missing.xlsx"))]
    taken = [PlanStep(Verb.IMPORT, "Ann's data", add_sheet(Sheet("Other"))[0].second)]
    half_done = [*new_sheet(), broken]
    for job.plan in (beside(broken), half_done, taken, [PlanStep("dance", "")], missing):
        (message,) = excel.click("fit")
        assert message.startswith("The workbook is as it was.")
        assert (excel.sheet_names, excel.read("A1:J9"), excel.ask("Workbooks.Count")) == (
            ["Ann's data"],
            was,
            1,
        )


def test_freeze_copies_values_and_keeps_text_as_text(excel, job):
    excel.write("E3", [['="=1+1"', '="007"', "=B4:B6*2"]])
    excel.do('Range("B3:C6").AutoFilter 2, "a"')
    was = excel.read("B3:G6")
    job.plan = [PlanStep(Verb.FREEZE, "Values", "Ann's data")]
    assert excel.click("freeze") == []
    assert (excel.ask("ActiveSheet.Name"), excel.read("B3:G6")) == ("Values", was)
    assert excel.ask("ActiveSheet.UsedRange.HasFormula") is False
    assert excel.ask('Worksheets(1).Range("G3").HasFormula And Worksheets(1).FilterMode')


def test_a_frozen_report_is_no_longer_taken_for_one(excel, job):
    job.plan = new_sheet()
    excel.click("fit")
    excel.do('ActiveSheet.Names.Add "mine", "=\'Model 1\'!$A$1"')
    # The model, unlike Excel, leaves a sheet's own names behind when the sheet is renamed.
    job.plan = [PlanStep(Verb.FREEZE, "Model 1 (2)", "Model 1")]
    assert excel.click("freeze") == []
    assert excel.ask("ActiveSheet.Names.Count & ActiveSheet.Names(1).Name") == "1'Model 1 (2)'!mine"
    assert excel.ask('Worksheets("Model 1").Names.Count') == 3


@pytest.mark.parametrize(("filled", "free"), [("D9", 1_048_570), ("C8", 1), ("B30", 23)])
def test_the_empty_rows_below_the_data_are_counted(excel, job, filled, free):
    excel.write(filled, [['=""']])
    excel.write("H40", [["elsewhere"]])
    excel.click("fit")
    assert job.selection.free_rows == free


def test_a_dialog_can_have_another_range_read(excel, job, monkeypatch):
    excel.do("Worksheets.Add")
    plans, started = iter([[PlanStep(Verb.REREAD, "Ann's data", "B3:B5", "the draft")], []]), requests.Job

    def start(*arguments):
        job.plan = next(plans)
        return started(*arguments)

    monkeypatch.setattr(requests, "Job", start)
    assert excel.click("fit") == []
    assert ([list(row) for row in job.selection.data.rows], job.closed) == ([["y"], [1.0], [2.0]], 2)
    assert job.selection.draft == "the draft"


def test_every_report_is_gathered_and_the_result_opens_as_a_workbook(excel, job, monkeypatch):
    monkeypatch.setitem(ACTIONS, "fit", ACTIONS["fit"]._replace(wants_reports=True))
    for name, first in (("One", 1), ("Two", 2)):
        excel.do(f'Worksheets.Add(, ActiveSheet).Name = "{name}"')
        excel.write("A1", [[first, row] for row in range(300)])
        excel.do(f'ActiveSheet.Names.Add "lm_data", "={name}!$A$1:$B$300"')
    job.plan = [PlanStep(Verb.OPEN, "Results.xlsx", new_sheet()[0].second)]
    assert excel.click("fit") == []
    assert [(one.active_sheet, one.data.rows[0][0]) for one in job.selection.reports] == [
        ("One", 1),
        ("Two", 2),
    ]
    assert (excel.ask("Workbooks.Count"), excel.read("A1")) == (2, [["y ~ g"]])


def test_a_message_is_shown(excel, job):
    job.plan = [PlanStep(Verb.MESSAGE, "Click inside your data.")]
    assert excel.click("fit") == ["Click inside your data."]


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        ('Range("B3:B6,D3:D6").Select', "2 separate"),
        ("ActiveWorkbook.Close False", "Open a workbook"),
        ("ActiveSheet.Protect", "select all of it"),
        ("ActiveWorkbook.Protect , True", "Protect Workbook"),
    ],
)
def test_what_stops_a_button_is_named(excel, job, before, reason):
    job.plan = new_sheet()
    excel.do(before)
    (message,) = excel.click("fit")
    assert reason in message


@pytest.mark.parametrize("file_format", [6, 62, -4158, 56], ids=["csv", "utf-8", "text", "xls"])
def test_a_file_that_cannot_keep_another_sheet_is_known(excel, job, file_format):
    excel.book.format = file_format
    excel.click("fit")
    assert job.selection.keeps_sheets is False


def test_formulas_stay_formulas_in_cells_formatted_as_text(excel, job):
    excel.do('Range("E4:E5").NumberFormat = "@"')
    job.plan = beside()
    assert excel.click("dummies") == []
    assert excel.read("E4:E6") == [[1.0], [0.0], [1.0]]


def test_a_button_works_after_python_has_died(excel, job):
    excel.click("restart")
    excel.process.servers[0] = None
    job.plan = beside()
    assert excel.click("dummies") == []


@pytest.mark.parametrize("spills", [True, False])
def test_repair_enters_our_formulas_again_and_no_others(excel, request, spills):
    if not spills:
        request.getfixturevalue("without_spilling")
    assert excel.click("repair") == ["No formula in this workbook calls xlinest."]
    excel.do(
        """
        Range("A1").Formula = "=_xludf.LM_VALUE(Z1:Z9,""y ~ x"",""F"")"
        Range("A2").Formula = "=1+1"
        Range("A3").Value = "'=_xludf.LM_COEF(Z1)"
        Range("C1:D2").FormulaArray = "=_xludf.XLINEST(Z1:Z9)"
        With Worksheets.Add(, ActiveSheet)
            .Range("B2").Formula = "=_xludf.LM_VALUE(Z1)"
            .Protect
        End With
        Worksheets(1).Activate
        """
    )
    (message,) = excel.click("repair")
    assert message.startswith("Formulas entered again: 2. Left as they were: 1, the first at Sheet2!B2.")
    formulas = [excel.ask(f'Range("{address}").Formula') for address in ("A1", "A2", "A3", "D2")]
    assert formulas == ['=LM_VALUE(Z1:Z9,"y ~ x","F")', "=1+1", "=_xludf.LM_COEF(Z1)", "=XLINEST(Z1:Z9)"]
    assert excel.ask('Range("D2").CurrentArray.Address') == "$C$1:$D$2"
    assert excel.ask("Application.Calculation = xlCalculationAutomatic")


def test_esc_stops_a_repair_and_calculation_is_automatic_again(excel, monkeypatch):
    def interrupted(*_):
        assert excel.state.EnableCancelKey == 2  # xlErrorHandler
        raise _model.error(18)

    excel.do('Range("A1:A2").Formula = "=_xludf.LM_VALUE(Z1)"')
    monkeypatch.setitem(
        _model.Range._vba_members, "hasarray", _model.MemberSpec("HasArray", "property", interrupted)
    )
    assert excel.click("repair") == ["Stopped by the Esc key. Click Repair formulas to finish."]
    assert excel.ask("Application.Calculation = xlCalculationAutomatic")


def test_doctor_starts_without_the_python_that_calculates(excel):
    assert excel.click("doctor") == []
    assert (excel.process.opened, excel.process.servers) == (["C:\\Жанна\\env\\pythonw.exe"], [])
    excel.process.answers["ShellExecuteW"] = 5
    assert "from the Start menu" in excel.click("doctor")[0]


def test_help_opens_a_page_with_every_function(excel):
    assert excel.click("help") == []
    page = Path(excel.process.opened[0]).read_text(encoding="utf-8")
    assert all(f'<h3 id="{name}">{name}(' in page for name in FUNCTIONS)
    assert (ROOT / "workbooks/tour.xlsx").as_uri() in page
