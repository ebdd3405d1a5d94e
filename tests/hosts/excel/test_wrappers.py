"""The wrappers' VBA in the interpreter, with a spy in place of the statistics."""

import random
from types import SimpleNamespace

import pytest

import xlinest
from tests.hosts.excel.in_process import InProcess
from tests.hosts.excel.simulated import ERRORS, Excel
from xlinest import CellError
from xlinest.hosts.excel import installer

NA, VALUE = CellError.NA, CellError.VALUE


@pytest.fixture
def spy(monkeypatch):
    """`got` holds the arguments of each call, and `result` is what it returns."""
    seen = SimpleNamespace(got=[], result=[[1.0]])

    def call(name, *arguments):
        seen.got.append(arguments)
        return seen.result

    monkeypatch.setattr(xlinest, "call", call)
    return seen


def rows(block):
    return [list(row) for row in block.rows]


def requests(excel):
    return [arguments[1] for _, arguments, _ in excel.process.calls]


def test_a_range_arrives_with_every_kind_of_cell_and_its_origin(excel, spy):
    cells = [
        [1.5, "#N/A"],
        [None, True],
        ["0", 0.00001],
        [45000.0, -2146826246.0],
        *[[error, "é模😀"] for error in ERRORS.values()],
    ]
    excel.do('ActiveSheet.Name = "My data"')
    excel.write("C5", cells)
    excel.do('Range("D7").NumberFormat = "$#,##0.00": Range("C8").NumberFormat = "yyyy-mm-dd"')
    excel.book.date1904 = True
    excel.call("LM_COEF", excel.range(f"C5:D{4 + len(cells)}"), "y ~ x")
    data, model, options = spy.got[0]
    assert repr(rows(data)) == repr(cells)
    assert (data.top, data.left, data.sheet, data.date1904) == (5, 3, "My data", True)
    assert (rows(model), options) == ([["y ~ x"]], None)


@pytest.mark.parametrize(
    "cells", [[[2.0]], [[None]], [[NA]], [[1.0, "a", NA]], [[1.0], [2.0]], [[1.0, 2.0], [3.0, 4.0]]]
)
def test_shapes_arrive_as_they_are_from_a_range_and_inline(excel, spy, cells):
    excel.write("A1", cells)
    excel.call("XLINEST", excel.range("A1").vba_get("Resize", [len(cells), len(cells[0])]), None, cells)
    from_range, omitted, inline, *_ = spy.got[0]
    assert (rows(from_range), omitted, rows(inline)) == (cells, None, cells)


def test_a_whole_column_is_trimmed_at_the_bottom_of_its_own_sheet(excel, spy):
    excel.write("A3", [[1], [2], [3]])
    excel.write("C9", [["a result that reaches further down"]])
    excel.do('Worksheets.Add.Name = "Other"')
    excel.write("Other!B1", [[7], [8]])
    excel.call("LM_DUMMIES", excel.range("Sheet1!A:A"))
    assert (rows(spy.got[0][0]), spy.got[0][0].top) == ([[None], [None], [1.0], [2.0], [3.0]], 1)

    excel.call("XTREND", excel.range("Sheet1!A:A"), excel.range("Other!B:B"), excel.range("Other!B1:B9"))
    assert [block.height for block in spy.got[1][:3]] == [5, 5, 9]
    excel.call("LM_DUMMIES", excel.range("Sheet1!A100:A5000"))
    assert rows(spy.got[2][0]) == [[None]]


def test_a_bare_table_finds_its_header_only_as_data(excel, spy):
    excel.write("B3", [["y", "x"], [1, 2], [3, 4]])
    excel.do('ActiveSheet.ListObjects.Add(xlSrcRange, Range("B3:C5"), , xlYes).Name = "Sales"')
    excel.write(
        "F1",
        [['=LM_PREDICT(Sales,"y ~ x",Sales[x])'], ["=XLINEST(Sales[y])"], ['=LM_COEF(Sales[#All],"y ~ x")']],
    )
    excel.read("F1:F3")
    predict, linest, whole = spy.got[-3:]
    assert (rows(predict[0]), predict[0].top) == ([["y", "x"], [1.0, 2.0], [3.0, 4.0]], 3)
    assert rows(predict[2]) == [["x"], [2.0], [4.0]]
    assert rows(linest[0]) == [[1.0], [3.0]]
    assert rows(whole[0]) == rows(predict[0])


@pytest.mark.parametrize(
    ("data", "tail"),
    [
        ("Sales[#All]", []),
        ("Sales[[#Data],[#Totals]]", []),
        ("A1:B4", []),
        ("A:B", []),
        ("A1:B5", [[None, None], [None, None]]),
    ],
)
def test_a_tables_totals_row_never_arrives(excel, spy, data, tail):
    table = [["y", "x"], [1.0, 2.0], [3.0, 4.0]]
    excel.write("A1", table)
    excel.do('ActiveSheet.ListObjects.Add(xlSrcRange, Range("A1:B3"), , xlYes).Name = "Sales"')
    excel.do("ActiveSheet.ListObjects(1).ShowTotals = True")
    excel.write("A4", [["=99", "=98"]])
    excel.write("F1", [[f'=LM_COEF({data},"y ~ x")']])
    excel.read("F1")
    assert rows(spy.got[-1][0]) == table + tail

    # A column beside the Table stays in step with it, and a total may be asked for by itself.
    excel.call("XTREND", excel.range("A2:A4"), excel.range("D2:D4"), excel.range("B4"))
    assert list(map(rows, spy.got[-1][:3])) == [[[1.0], [3.0], [None]], [[None]] * 3, [[98.0]]]


@pytest.mark.parametrize(
    ("formula", "arrived", "last_row", "reason"),
    [
        ("=XLINEST(SQRT(ROW(A1:A65539)))", 3, 9, "only 3 of the 65539 rows"),
        ("=XLINEST(SQRT(ROW(A1:A3)))", 3, 70_000, None),
        ("=XLINEST(ROW(A1:A3))+XLINEST(ROW(A1:A70000))", 3, 9, None),
        ("=LET(y,SQRT(ROW(A1:A3)),XLINEST(y))", 3, 9, None),
        ("=LET(y,SQRT(ROW(A1:A3)),XLINEST(y))", 3, 70_000, "cannot be counted"),
    ],
)
def test_an_array_that_excel_may_have_cut_short_is_refused(excel, spy, formula, arrived, last_row, reason):
    excel.do("Application.Calculation = xlCalculationManual")
    excel.write(f"A{last_row}", [[1]])
    excel.write("F1", [[0]])
    cell = excel.state.caller = excel.range("F1")
    cell.sheet.cell(1, 6).formula = formula
    [result] = excel.call("XLINEST", [[1.0]] * arrived)
    assert reason in result[1] and not spy.got if reason else result == [1.0]


def test_esc_cannot_open_the_debugger_in_a_formula(excel, monkeypatch):
    seen = []
    monkeypatch.setattr(xlinest, "call", lambda *_: seen.append(excel.state.EnableCancelKey) or [[1.0]])
    excel.call("LM_COEF", 1, "m")
    assert (seen, excel.state.EnableCancelKey) == ([0], 1)


def test_separate_areas_are_refused_since_only_the_first_would_be_read(excel, spy):
    [[error, reason]] = excel.call("XLINEST", excel.range("A1:A5"), excel.range("B1:B5,D1:D5"))
    assert (error, spy.got) == (VALUE, [])
    assert "2 separate" in reason


@pytest.mark.parametrize("address", ["B2", "B3", "B5", "A4"])
def test_python_is_not_asked_while_a_cell_is_uncalculated(excel, spy, address):
    excel.write("A1", [["y", "x"], [1, "=1+1"], [None, "=2+1"], ["=7", None], [4, "=3+2"]])
    assert excel.call("LM_COEF", excel.range("A1:B5"), "y ~ x") == [[1.0]]
    excel.do("Application.Calculation = xlCalculationManual")
    waiting = excel.range(address)
    waiting.sheet.cell(waiting.first.top, waiting.first.left).value = excel.range("Z9").vba_get("Value2")
    assert excel.call("LM_COEF", excel.range("A1:B5"), "y ~ x") == [[NA]]
    assert excel.call("LM_COEF", excel.range("A1"), waiting) == [[NA]]
    assert len(spy.got) == 1


@pytest.mark.parametrize(
    "result",
    [
        [[2.5]],
        [[NA]],
        [["a" * 5000]],
        [[1.0, 2.0]],
        [[1.0], [2.0]],
        [["#N/A", True, ""], [2042.0, NA, "=1+1"]],
        [list(ERRORS.values())],
        [["a", 0.0, NA, "a"], [True, "A", 1.0, False], [NA, "", "a", True]],
    ],
)
def test_a_result_comes_back_cell_for_cell(excel, spy, result):
    spy.result = result
    assert repr(excel.call("LM_COEF", 1, "m")) == repr(result)


@pytest.mark.parametrize("text", ["x" * 256, "y ~ " + "a + " * 300, "😀" * 200])
def test_a_long_text_in_a_table_goes_on_to_the_right(excel, spy, text):
    spy.result = [["Term", "Estimate"], [text, 1.5]]
    header, (first, estimate, *rest) = excel.call("LM_COEF", 1, "m")
    assert (header, estimate) == (["Term", "Estimate", *[""] * len(rest)], 1.5)
    assert first.endswith("…") and "".join([first, *rest]).replace("…", "") == text


def test_a_text_too_long_for_any_cell_is_refused(excel, spy):
    spy.result = [["x" * 32_768]]
    [[error, reason]] = excel.call("LM_FORMULA", 1, "m")
    assert error is CellError.NUM and "32,767" in reason


def test_one_row_is_not_repeated_down_a_fixed_range(excel, spy):
    spy.result = [[1.0, 2.0]]
    excel.do('Range("A1:B3").FormulaArray = "=XLINEST(Z1,"")("")"')
    assert excel.read("A1:B3") == [[1.0, 2.0], [NA, NA], [NA, NA]]
    excel.do('Range("D1:E2").FormulaArray = "=XLINEST(Z1)*SUM(2)"')
    assert excel.read("D1:E2") == [[2.0, 4.0], [2.0, 4.0]]


def test_a_large_range_is_sent_once_and_then_only_its_edits(excel, spy):
    excel.write("A1", [[row, "a", NA] for row in range(200)])
    data = excel.range("A1:C200")
    for function in ("LM_COEF", "LM_STATS", "LM_ANOVA"):
        excel.call(function, data, "m")
    excel.write("A7", [[0.5]])
    excel.call("LM_COEF", data, "m")
    assert requests(excel) == ["version", "keep", "LM_COEF", "LM_STATS", "LM_ANOVA", "edit", "LM_COEF"]
    assert [got[0].rows[6][0] for got in spy.got] == [6.0, 6.0, 6.0, 0.5]


def test_python_never_sees_a_stale_cell(excel, spy):
    """Edits among values that VBA calls equal, moved and resized ranges, and deaths of Python."""
    chance = random.Random(8)
    alike = [
        None,
        0.0,
        "",
        False,
        True,
        -1.0,
        "-1",
        "a",
        "A",
        "a ",
        1.0,
        1.0 + 2**-52,
        2042.0,
        NA,
        CellError.DIV0,
    ]
    excel.write("A1", [chance.choices(alike, k=5) for _ in range(131)])
    for _ in range(60):
        for _ in range(chance.choice([0, 1, 1, 3, 60])):
            address, value = f"{chance.choice('ABCDE')}{chance.randint(1, 131)}", chance.choice(alike)
            excel.range(address).vba_get("ClearContents")
            excel.write(address, [[value]])
        if chance.random() < 0.1 and excel.process.servers:
            excel.process.servers[-1] = None
        first, second = chance.choices(["A1:D130", "B2:E131", "A1:D131"], [8, 1, 1], k=2)
        assert excel.call("LM_PREDICT", excel.range(first), "m", excel.range(second)) == [[1.0]]
        assert repr([rows(spy.got[-1][0]), rows(spy.got[-1][2])]) == repr(
            [excel.read(first), excel.read(second)]
        )
    assert requests(excel).count("edit") > 20


def test_one_python_serves_all_workbooks_and_a_dead_one_is_replaced(excel, spy):
    excel.call("LM_COEF", 1, "m")
    excel.app.add_workbook()
    excel.call("LM_COEF", 1, "m")
    assert len(excel.process.servers) == 1
    excel.process.servers[0] = None
    assert excel.call("LM_COEF", 1, "m") == [[1.0]]
    assert excel.process.launched_in == ["C:\\Жанна\\env"] * 2
    assert excel.process.folder == "C:\\Workbooks"


@pytest.mark.parametrize(
    ("function", "answer", "reason", "launches"),
    [
        ("LoadLibraryW", 0, "could not load xlwings64", 0),
        ("SetCurrentDirectoryW", 0, "no longer where it was", 0),
        ("XLPyDLLActivateAuto", 1, "Could not create Python process", 1),
    ],
)
def test_a_failed_start_is_explained_and_not_repeated_for_each_formula(
    excel, spy, function, answer, reason, launches
):
    working = dict(excel.process.answers)
    excel.process.answers[function] = answer
    [[error, sentence]] = excel.call("LM_COEF", 1, "m")
    assert error is VALUE and reason in sentence
    assert excel.call("LM_VALUE", 1, "m", "F") == [[VALUE]]
    assert (len(excel.process.launched_in), excel.process.folder) == (launches, "C:\\Workbooks")
    assert reason in excel.click("restart")[0]

    excel.process.answers = working
    assert "running again" in excel.click("restart")[0]
    assert excel.call("LM_COEF", 1, "m") == [[1.0]]


def test_another_version_of_the_package_is_refused(excel, spy, monkeypatch):
    monkeypatch.setattr(xlinest, "__version__", "9.9")
    [[error, reason]] = excel.call("LM_COEF", 1, "m")
    assert (error, spy.got) == (VALUE, [])
    assert "Python has xlinest 9.9" in reason


def test_an_addin_built_on_another_system_says_so(tmp_path):
    installer.build(tmp_path / "xlinest.xlam")
    [[_, reason]] = Excel(tmp_path / "xlinest.xlam", InProcess()).call("LM_COEF", 1, "m")
    assert "not built for this computer" in reason
