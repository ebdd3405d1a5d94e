import csv
import io
import json
import subprocess
import sys
import types

import openpyxl
import pytest
import xlsxwriter
from pytest import approx

import xlinest
from tests.data.sheets import BASE, MODEL, edited, sheet
from xlinest import call
from xlinest.cli import main
from xlinest.hosts.support import Finding


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("data.csv", sheet())
    with xlsxwriter.Workbook("book.xlsx") as book:
        pages = {
            "Read me": [["About", "y ~ x"], [None, MODEL]],
            "Data": sheet(),
            "New": [["x", "g"], [3, "B"]],
        }
        for title, rows in pages.items():
            page = book.add_worksheet(title)
            for number, row in enumerate(rows):
                page.write_row(number, 0, row)
    return tmp_path


def save(name, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        actual = main(arguments)
        printed = capsys.readouterr()
        assert actual == status, printed
        return printed.err + printed.out

    return run


@pytest.fixture
def calc(run):
    return lambda *arguments: json.loads(run("calc", *arguments, "--format", "json"))


def test_the_demo_prints_the_lesson(run):
    printed = run("demo")
    assert "speed:limit[Limitsiz]" in printed
    assert "131.105" in printed


def test_fit_finds_the_sheet_that_has_the_models_columns(run):
    assert run("fit", "book.xlsx", MODEL) == run("fit", "data.csv", MODEL)
    assert "choose one with --sheet" in run("fit", "book.xlsx", "x ~ g", status=1)


def test_json_is_what_the_cell_function_returns(calc):
    assert calc("lm_anova", "data.csv", MODEL, "1") == [
        [str(cell) if isinstance(cell, xlinest.CellError) else cell for cell in row]
        for row in call("LM_ANOVA", sheet(), MODEL, 1)
    ]


def test_csv_has_every_digit(run):
    rows = list(csv.reader(io.StringIO(run("calc", "LM_COEF", "data.csv", "--format", "csv", MODEL))))
    assert [float(row[1]) for row in rows[1:]] == [row[1] for row in call("LM_COEF", sheet(), MODEL)[1:]]


def test_csv_holds_no_formula(run):
    save("odd.csv", sheet(g=["=1+1"] * 4 + ["-/-"] * 3 + ["@a"] * 3))
    printed = run("calc", "LM_DUMMIES", "odd.csv", "--range", "A:A", "--format", "csv")
    assert printed.splitlines()[0] == "'-/-,'=1+1,'@a"


@pytest.mark.parametrize("new", ["new.csv", "book.xlsx#New!A:B", "New!A1:B2", "@New!A1:B2", '{g, x; "B", 3}'])
def test_ways_to_give_a_range(calc, new):
    save("new.csv", [["g", "x"], ["B", 3]])
    assert calc("LM_PREDICT", "book.xlsx", MODEL, new, "--options", "show=Fit") == [[approx(9.554726368)]]


def test_xlinest_takes_its_ranges_from_one_file(calc):
    save("data.csv", [[g, x, y] for g, _, x, y in sheet()])
    assert calc("XLINEST", "data.csv", "--range", "C:C", "A:B", "", "true")[0][3::-1] == BASE


def test_models_from_a_range(calc):
    from_range = calc("LM_COMPARE", "book.xlsx", "@'Read me'!B1:B2", "--sheet", "Data")
    assert from_range == calc("LM_COMPARE", "data.csv", f"y ~ x; {MODEL}")


def test_a_doubt_stops_only_a_model_that_uses_the_column(run, calc):
    with open("doubt.csv", "w") as file:
        file.write("y;x;z\n1;1;1,000\n2;2;2,000\n4;4;4,000\n")
    assert calc("LM_VALUE", "doubt.csv", "y ~ x", "Estimate", "x") == [[approx(1)]]
    assert "--decimal" in run("fit", "doubt.csv", "y ~ z", status=1)
    assert calc("LM_VALUE", "doubt.csv", "y ~ z", "Estimate", "z", "--decimal", ".") == [[approx(0.001)]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "none.csv", MODEL], "There is no file none.csv"),
        (["fit", "bad.csv", MODEL], "D4 (#DIV/0!)"),
        (["fit", "data.csv", MODEL, "--options", "levle=0.9"], 'did you mean "level"'),
        (["calc", "LM_COEFF", "data.csv", MODEL], 'did you mean "LM_COEF"'),
        (["calc", "LM_COEF", "data.csv"], "needs model"),
        (["calc", "LM_COEF", "data.csv", MODEL, "", "more"], "at most 3 arguments"),
        (["calc", "LM_COEF", "data.csv", MODEL, "level=0.9", "--options", "se=HC1"], "given twice"),
        (["calc", "LM_VALUE", "bad.csv", MODEL, "F"], "D4 (#DIV/0!)"),
        (["report", "book.xlsx", MODEL, "-o", "book.xlsx"], "overwrites nothing"),
        (["report", "data.csv", MODEL, "-o", "out.csv"], "ends in .xlsx"),
        (["build", "calc", "-o", "nowhere/a.oxt"], "no folder nowhere"),
    ],
)
def test_a_failure_is_one_sentence(run, arguments, message):
    save("bad.csv", edited(D4="#DIV/0!"))
    printed = run(*arguments, status=1)
    assert message in printed
    assert printed.count("\n") == 1


def test_a_mistake_in_the_model_gets_carets(run):
    assert run("fit", "data.csv", "y ~ g + xx", status=1).endswith("\n  y ~ g + xx\n          ^^\n")


def test_report_writes_a_workbook(run):
    assert run("report", "data.csv", MODEL, "-o", "out.xlsx") == "Wrote out.xlsx\n"
    values = {cell for page in openpyxl.load_workbook("out.xlsx") for row in page.values for cell in row}
    assert "g[B]" in values


def test_examples_overwrite_nothing(run, folder):
    assert "internet.csv" in run("examples", "mine")
    changed = folder / "mine" / "data" / "internet.csv"
    changed.write_text("my own")
    assert "untouched" in run("examples", "mine")
    assert changed.read_text() == "my own"
    assert "Cannot copy" in run("examples", "data.csv", status=1)


def test_doctor_fails_if_a_check_does(run, monkeypatch):
    installer = types.SimpleNamespace(
        doctor=lambda: [Finding("Python", True, "3.15"), Finding("Add-in", False, "No.")]
    )
    monkeypatch.setitem(sys.modules, "xlinest.hosts.excel.installer", installer)
    assert run("doctor", "excel", status=1) == "ok      Python  3.15\nFAILED  Add-in  No.\n"


def test_as_a_module_and_in_an_ascii_locale():
    save("köln.csv", edited(A1="Größe"))
    settings = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-m", "xlinest", "fit", "köln.csv", "y ~ ."],
        env=settings,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert r"Gr\xf6\xdfe[B]" in done.stdout


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"xlinest {xlinest.__version__}\n"
