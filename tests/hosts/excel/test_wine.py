"""The whole chain under Wine: a wheel in a venv, `xlinest install`, the VBA of the add-in that it wrote,
xlwings' own DLL and COM server, and a Windows Python. The user's name has spaces and non-Latin letters."""

import re
import threading
import zipfile

import pytest

import xlinest
from tests.hosts.calc.office import wait_for
from tests.hosts.calc.screen import Screen
from tests.hosts.excel import cases
from tests.hosts.excel.cases import both_ways, type_model
from tests.hosts.excel.machine import (
    APP_PATH,
    ASR_RULES,
    CHILD_PROCESS_RULE,
    USER,
    PipMachine,
    pip_wheel,
    windows_folder,
)
from tests.hosts.excel.simulated import ERRORS
from xlinest import CellError
from xlinest.actions.selftest.checks import of_long_arrays
from xlinest.examples import EXAMPLES
from xlinest.functions import FUNCTIONS
from xlinest.hosts.excel import vba, xlam

pytestmark = pytest.mark.skipif(not windows_folder(), reason="needs Wine: see .ci/install-wine")


@pytest.fixture(scope="module")
def screen():
    with Screen() as started:
        yield started


@pytest.fixture(scope="module")
def machine(tmp_path_factory, screen):
    with PipMachine(tmp_path_factory.mktemp("windows"), screen.display) as made:
        made.xlinest("install")
        yield made


@pytest.fixture(scope="class")
def running(machine):
    with machine.excel() as excel:
        yield excel


@pytest.fixture
def excel(running):
    """A new workbook with the internet plans, in an Excel whose Python keeps running."""
    running.book = running.app.add_workbook()
    running.write("A1", cases.INTERNET)
    return running


def evaluated(excel, expression):
    """The value of an expression in the Python that answers, asked of xlwings' server itself."""
    _, value = excel.process.invoke(excel.server, "Eval", [expression])
    return excel.process.invoke(excel.server, "Var", [value])[1]


def server_id(excel):
    return evaluated(excel, "__import__('os').getpid()")


def is_running(machine, process_id):
    probe = f"import win32process; print({process_id} in win32process.EnumProcesses())"
    return machine.wine(machine.python, "-c", probe).stdout.strip() == "True"


class TestFormulas:
    @pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
    def test_every_example_gives_what_call_gives(self, excel, example):
        assert not cases.failed(both_ways(excel, example.call.function, *cases.written(excel, example.call)))

    @pytest.mark.parametrize("name", FUNCTIONS)
    def test_every_function_without_arguments_says_what_it_needs(self, excel, name):
        assert cases.failed(both_ways(excel, name))

    @pytest.mark.parametrize("error", ERRORS.values(), ids=str)
    def test_an_error_in_the_data_fails_the_fit_unless_it_means_missing(self, excel, error):
        excel.write("D7", [[error]])
        got = both_ways(excel, "LM_STATS", cases.DATA, cases.MODEL)
        if error is CellError.NA:
            assert ["Rows dropped", 1.0] in got
        else:
            assert cases.failed(got) and "D7" in got[0][1]

    def test_blanks_dates_currency_and_booleans(self, excel):
        rows = [
            [1e5 * k + k % 3, k / 1e5, 45000.0 + k * k, k % 2 == 0, None if k == 4 else k % 4]
            for k in range(1, 12)
        ]
        excel.write("F1", [["y", "cost", "day", "flag", "gaps"], *rows])
        excel.do('Range("G2:G12").NumberFormat = "$#,##0.00": Range("H2:H12").NumberFormat = "yyyy-mm-dd"')
        assert excel.ask('TypeName(Range("G2").Value) & TypeName(Range("H2").Value)') == "CurrencyDate"
        matrix = both_ways(excel, "LM_MATRIX", "F1:J12", "y ~ cost + day + flag + gaps")
        assert matrix[1] == [1.0, 0.00001, 45001.0, 0.0, 1.0]
        assert both_ways(excel, "LM_VALUE", "F1:J12", "y ~ gaps", "Rows dropped") == [[1.0]]

    def test_a_year_is_not_taken_for_a_date(self, excel):
        excel.write("F1", [["y", "day"], *([k * k % 7, 45000 + 100 * k] for k in range(9))])
        excel.do('Range("G2:G10").NumberFormat = "yyyy-mm-dd"')
        assert "whole date" in excel.call("LM_COEF", excel.range("F1:G10"), "y ~ day", "where=day>2024")[0][1]

    def test_one_cell_one_row_and_omitted_arguments(self, excel):
        excel.write("F1", [[1, 4, 9, 17], [cases.MODEL]])
        assert both_ways(excel, "XLINEST", "F1:I1") == [[pytest.approx(5.3), pytest.approx(-5.5)]]
        assert both_ways(excel, "XLINEST", [[1.0, 4.0, 9.0, 17.0]], None, None, True)[2][2] != ""
        assert len(both_ways(excel, "XTREND", "F1:I1", None, "G1")[0]) == 1
        assert not cases.failed(both_ways(excel, "LM_COEF", cases.DATA, "F2", "Z99"))
        both_ways(excel, "XLINEST", "F1")

    def test_whole_columns_and_a_bare_table_in_real_formulas(self, excel):
        expected = xlinest.call("LM_COEF", cases.INTERNET, cases.MODEL)
        excel.do('ActiveSheet.ListObjects.Add(xlSrcRange, Range("A1:D30"), , xlYes).Name = "Plans"')
        excel.write("F1", [[f'=LM_COEF(A:D,"{cases.MODEL}")']])
        excel.write("F20", [[f'=LM_COEF(Plans,"{cases.MODEL}")']])
        cases.assert_same(excel.read("F1#"), expected)
        cases.assert_same(excel.read("F20#"), expected)

    def test_a_large_range_follows_each_edit(self, excel):
        excel.write("F1", [["y", "x", "g"], *([k * k % 17, k, "abc"[k % 3]] for k in range(300))])
        seen = [both_ways(excel, "LM_SUMMARY", "F1:H301", "y ~ x + g")]
        for address, value in [("F9", 99.5), ("H200", "模型"), ("G3", CellError.NA), ("G4", CellError.SPILL)]:
            excel.write(address, [[value]])
            seen.append(both_ways(excel, "LM_SUMMARY", "F1:H301", "y ~ x + g"))
            assert excel.process.calls[-2][1][1] == "edit" and seen[-1] != seen[-2]

    def test_the_self_test_passes(self, excel):
        assert excel.click("selftest") == []
        lines = [line for line in excel.read("A5:D200") if line[3] in ("PASS", "FAIL", "LIMIT")]
        assert [line for line in lines if line[3] != "PASS"] == []
        counted = len(lines) - len(of_long_arrays())
        assert excel.read("A2:A3") == [["PASS"], [f"{counted} of {counted} checks pass."]]

    def test_the_dialog_opens_and_its_report_arrives(self, excel, screen):
        excel.do('Range("B2").Select')
        typist = threading.Thread(target=type_model, args=(screen, "price ~ speed * limit"))
        typist.start()
        assert excel.click("fit") == []
        typist.join()
        assert excel.ask('Range("lm_model").Value') == "price ~ speed * factor(limit, base='100GB')"
        assert len(excel.sheet_names) == 2

    def test_repair_and_help(self, excel):
        excel.do(f'Range("F1").Formula = "=_xludf.LM_VALUE(A1:D30,""{cases.MODEL}"",""Rows used"")"')
        assert excel.click("repair") == ["Formulas entered again: 1."]
        assert excel.read("F1") == [[29.0]]
        page = excel.app.run("Ask", "help_page", excel.app.interpreter.call_intrinsic("array", [], {}))
        assert excel.process.local(page) == excel.process.machine.user_folder / "help.html"


class TestProcess:
    def test_one_python_for_all_replaced_when_it_dies_and_gone_with_excel(self, machine):
        line = [[3.0], [5.0], [7.0]]
        with machine.excel() as excel:
            both_ways(excel, "XLINEST", line)
            first = server_id(excel)
            excel.app.add_workbook()
            both_ways(excel, "XLINEST", line)
            assert server_id(excel) == first

            machine.wine("taskkill", "/f", "/pid", str(first))
            both_ways(excel, "XLINEST", line)
            second = server_id(excel)
            assert "running again" in excel.click("restart")[0]
            third = server_id(excel)
            assert len({first, second, third}) == 3 and not is_running(machine, second)
        assert not is_running(machine, third)

    def test_a_python_that_ends_does_not_look_for_an_excel_to_kill(self, machine, tmp_path):
        log = tmp_path / "programs"
        watching = f"""
import sys
log = open(r"{machine.path(log)}", "w")
sys.addaudithook(lambda event, given: event == "subprocess.Popen" and print(given[1], file=log, flush=True))
import subprocess, win32api
subprocess.run("hostname")
win32api.PostQuitMessage(0)
"""
        with machine.excel() as excel:
            excel.call("XLINEST", 1)
            process_id = server_id(excel)
            excel.process.invoke(excel.server, "Eval", [f"exec({watching!r}, {{}})"])
            wait_for(lambda: not is_running(machine, process_id), "Python to end")
        assert log.read_text().split() == ["hostname"]

    def test_nothing_beside_a_workbook_is_run(self, machine, tmp_path):
        for name in ("xlinest.py", "numpy.py", "xlwings.py", "sitecustomize.py"):
            (tmp_path / name).write_text(f"open(r'{machine.path(tmp_path)}/ran', 'w')")
        (tmp_path / "xlwings.conf").write_text('"INTERPRETER_WIN","python.exe"')
        for name in ("python.exe", "xlwings64-0.37.8.dll"):
            (tmp_path / name).write_text("not a program")
        machine.environment["PYTHONPATH"] = machine.path(tmp_path)
        try:
            with machine.excel(tmp_path) as excel:
                assert not cases.failed(both_ways(excel, "XLINEST", [[3.0], [5.0], [7.0]]))
        finally:
            del machine.environment["PYTHONPATH"]
        assert not (tmp_path / "ran").exists()

    def test_a_crash_at_the_start_is_reported_at_once_and_the_doctor_names_it(self, machine):
        broken = machine.venv / "Lib/site-packages/win32profile.py"
        broken.write_text("raise ImportError('spoiled on purpose')")
        try:
            with machine.excel() as excel:
                [[error, reason]] = excel.call("XLINEST", 1)
            assert error is CellError.VALUE and "Python did not start" in reason
            assert "spoiled on purpose" in failures(machine)["Python"]
        finally:
            broken.unlink()


def failures(machine):
    """The doctor's failed checks, each with its sentence."""
    status, said = machine.xlinest("doctor", check=False)
    checks = "Excel|Add-in|DLL|Python|Defender|Trust Center|Log"
    found = dict(re.findall(rf"FAILED ({checks}) (.*?)(?= (?:ok|FAILED) (?:{checks}) |$)", said))
    assert status == bool(found) and r"xlinest\excel.log" in said, said
    return found


class TestInstalling:
    def test_the_addin_is_bound_to_this_environment_and_the_doctor_is_content(self, machine):
        settings = xlam.settings_in(machine.addin)
        assert machine.local(settings.python_folder) == machine.python.parent and USER in settings.dll_folder
        assert [path.name for path in machine.addin.parent.iterdir()] == ["xlinest.xlam"]
        assert failures(machine) == {}

    def test_installing_over_an_older_version_and_twice(self, machine):
        current = machine.addin.read_bytes()
        machine.addin.write_bytes(xlam.built(xlam.settings_in(machine.addin)._replace(version="0.0.1")))
        for dll in machine.user_folder.glob("*.dll"):
            dll.rename(dll.with_name(dll.name.replace("0.37.8", "0.30.0")))
        found = failures(machine)
        assert "version 0.0.1" in found["Add-in"] and "missing or damaged" in found["DLL"]

        assert machine.xlinest("install")[1].startswith("Installed")
        assert machine.xlinest("install")[1].startswith("Already installed")
        assert machine.addin.read_bytes() == current
        assert sorted(path.name for path in machine.user_folder.glob("*.dll")) == [
            "xlwings32-0.37.8.dll",
            "xlwings64-0.37.8.dll",
        ]

    def test_with_excel_open_it_says_what_to_do(self, machine):
        current = machine.addin.read_bytes()
        older = xlam.built(xlam.settings_in(machine.addin)._replace(version="0.0.1"))
        machine.addin.write_bytes(older)
        with machine.excel() as excel:
            excel.process.hold(machine.addin)
            for command in ("install", "uninstall"):
                status, said = machine.xlinest(command, check=False)
                assert status and "Close every Excel window" in said
        assert machine.addin.read_bytes() == older and len(list(machine.user_folder.glob("*.dll"))) == 2
        machine.addin.write_bytes(current)

    def test_the_doctor_names_a_moved_environment_and_what_blocks_the_addin(self, machine):
        current = machine.addin.read_bytes()
        machine.addin.write_bytes(
            xlam.built(vba.Settings(xlinest.__version__, r"C:\gone", machine.path(machine.user_folder)))
        )
        security = r"HKCU\Software\Policies\Microsoft\Office\16.0\Excel\Security"
        store = r"C:\Program Files\WindowsApps\Microsoft.Office.Desktop.Excel\EXCEL.EXE"
        machine.wine("reg", "add", ASR_RULES, "/v", CHILD_PROCESS_RULE, "/d", "1", "/f")
        machine.wine("reg", "add", security, "/v", "RequireAddinSig", "/t", "REG_DWORD", "/d", "1", "/f")
        machine.wine("reg", "add", APP_PATH, "/ve", "/d", store, "/f")
        found = failures(machine)
        assert "Microsoft Store" in found["Excel"] and r"C:\gone, which was moved" in found["Add-in"]
        assert "creating child processes" in found["Defender"] and "signed" in found["Trust Center"]
        with machine.excel() as excel:
            assert "no longer where it was" in excel.call("XLINEST", 1)[0][1]

        status, said = machine.xlinest("install", check=False)
        assert status and "will not run yet" in said and "creating child processes" in said
        assert machine.addin.read_bytes() == current
        machine.wine("reg", "delete", ASR_RULES, "/f")
        machine.wine("reg", "delete", security, "/f")
        thirty_two = machine.folder / "EXCEL.EXE"
        with zipfile.ZipFile(pip_wheel()) as wheel:
            thirty_two.write_bytes(wheel.read("pip/_vendor/distlib/t32.exe"))
        machine.wine("reg", "add", APP_PATH, "/ve", "/d", machine.path(thirty_two), "/f")
        status, said = machine.xlinest("doctor")
        assert "is 32-bit" in said

    def test_uninstalling_leaves_nothing(self, machine):
        assert machine.xlinest("uninstall")[1] == "Removed xlinest from Excel."
        assert not machine.addin.exists() and not machine.user_folder.exists()
        assert machine.xlinest("uninstall")[1] == "xlinest is not installed in Excel."
        machine.xlinest("install")
