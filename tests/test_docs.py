"""Runs what the README and the docs show.

A formula is entered in a real Calc beside internet.csv, or beside the file that a comment `data: NAME` names.
A table under a comment `at F21` is typed in there first. One right below a formula must match its result.
"""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import functions
from tests.checkout import ROOT
from tests.hosts.calc.fixtures import calc  # noqa: F401
from tests.hosts.calc.office import private_environment
from xlinest import CellError
from xlinest.actions.examples import copy_examples
from xlinest.cells.values import display

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_PIECE = re.compile(
    r"<!-- data: (?P<data>\S+) -->"
    r"|<!-- at (?P<at>\w+) -->\n(?P<typed>(?:\|.*\n)+)"
    r"|^```\n(?P<block>(?:=.*\n)+)```\n(?:\n(?P<shown>(?:\|.*\n)+))?"
    r"|`(?P<inline>=(?:LM_|XLINEST|XTREND)[^`]*\))`",
    re.MULTILINE,
)
_COMMAND = re.compile(r"^(?:\$ )?(xlinest [a-z].*)$", re.MULTILINE)
_RESULT = "AA1:AK13"


def pages_with(pattern):
    chosen = [page for page in PAGES if re.search(pattern, page.read_text(encoding="utf-8"))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def rows_of(table):
    header, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return [header, *body]


def agrees(shown, value):
    """A number may be rounded."""
    if isinstance(value, float) and re.fullmatch(r"-?[\d.]+", shown):
        return abs(float(shown) - value) <= 0.5000001 * 10 ** -len(shown.partition(".")[2])
    return shown == display(value)


def check_table(table, result):
    header, *body = rows_of(table)
    if any(header):
        places = [result[0].index(name) for name in header]
        result = [[row[place] for place in places] for row in result[1:]]
    for shown, values in zip(body, result, strict=False):
        assert all(map(agrees, shown, values, strict=False)), f"{shown} against {values}"


@pages_with(r"[`\n]=(LM_|XLINEST)")
def test_formulas(page, calc):  # noqa: F811
    def opened(name):
        return calc.open_csv(ROOT / "workbooks/data" / name)

    book = opened("internet.csv")
    for piece in _PIECE.finditer(page.read_text(encoding="utf-8")):
        if piece["data"]:
            book.close()
            book = opened(piece["data"])
        elif piece["at"]:
            book.type(piece["at"], rows_of(piece["typed"]))
        for formula in (piece["block"] or piece["inline"] or "").splitlines():
            book.enter(_RESULT, formula)
            result = book.read(_RESULT)
            book.range(_RESULT).ArrayFormula = ""
            first = result[0][0]
            assert not isinstance(first, CellError) and not str(first).startswith("Err:"), (
                formula,
                result[0],
            )
            if piece["shown"]:
                check_table(piece["shown"], result)
    book.close()


@pytest.fixture
def examples(tmp_path, monkeypatch):
    copy_examples(tmp_path / "examples")
    monkeypatch.chdir(tmp_path / "examples")
    return tmp_path


@pages_with(_COMMAND)
def test_commands(page, examples, request):
    """The commands that install the package itself are in test_packaging.py."""
    text = page.read_text(encoding="utf-8")
    environment = private_environment(examples)
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    for found in _COMMAND.finditer("\n".join(text.split("```")[1::2])):
        if found[1].split()[1] in ("install", "doctor"):
            request.getfixturevalue("calc")  # skips where there is none
        done = subprocess.run(
            found[1], shell=True, env=environment, capture_output=True, text=True, timeout=300
        )
        if found[0].startswith("$"):  # its output is shown
            assert f"{found[0]}\n{done.stdout}{done.stderr}```" in text
        else:
            assert done.returncode == 0, found[1] + done.stdout + done.stderr


@pages_with(r"`python -m (benchmarks|docs|workbooks)")
def test_the_scripts_for_developers_load(page):
    """They take minutes or write to the checkout, so they are not run."""
    for module in re.findall(r"`python -m ([\w.]+)`", page.read_text(encoding="utf-8")):
        assert importlib.import_module(module).__doc__


@pages_with(">>> ")
def test_python(page, examples):
    text = page.read_text(encoding="utf-8").replace("```", "")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0))
    assert outcome.attempted and not outcome.failed


def anchor_of(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@pages_with(r"\]\(")
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^):#\s]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in list(map(anchor_of, headings)), anchor


def test_the_function_reference_is_current():
    assert functions.PAGE.read_text(encoding="utf-8") == functions.text()


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Documentation")[2]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []
