"""Rules for the source as a whole, which no linter holds."""

import ast
import configparser
from collections import defaultdict
from functools import cache

from tests.checkout import ROOT

FOLDERS = ("python/xlinest", "addin/calc", "addin/excel/setup", "workbooks", "benchmarks", "docs")


@cache
def nodes():
    """The classes and the arithmetic of the source, each with its file."""
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ClassDef | ast.BinOp)
    ]


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path, node in nodes():
        if isinstance(node, ast.ClassDef):
            files[node.name.lstrip("_")].append(path)
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}


def test_the_distribution_lists_every_package():
    settings = configparser.ConfigParser()
    settings.read(ROOT / "setup.cfg", encoding="utf-8")
    folders = {path.parent.relative_to(ROOT / "python") for path in ROOT.glob("python/xlinest/**/*.py")}
    found = {".".join(folder.parts) for folder in folders} | {"xlinest.addin", "xlinest.workbooks"}
    assert set(settings["options"]["packages"].split()) == found


def is_text(node):
    return isinstance(node, ast.JoinedStr) or isinstance(node, ast.Constant) and isinstance(node.value, str)


def is_condition(node):
    return isinstance(node, ast.Compare | ast.BoolOp) or ast.unparse(node).startswith(("not ", "bool("))


def test_no_text_is_multiplied_by_a_condition():
    products = [
        (path, node)
        for path, node in nodes()
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    ]
    found = [
        (path, node.lineno)
        for path, node in products
        for first, second in ((node.left, node.right), (node.right, node.left))
        if is_text(first) and is_condition(second)
    ]
    assert found == []
