"""Repair formulas: binds calls that another host saved, makes their text comparable and gives them room."""

from collections.abc import Iterator
from typing import Any

import unohelper
from com.sun.star.task import XJob

from . import calls, growth, link, syntax, watcher
from .history import as_one_step
from .ranges import Uno

_TABLES = link.SETTINGS["tables"]


def _plain_calls(sheet: Uno) -> Iterator[tuple[calls.CellFormula, str, bool]]:
    """Yield each formula that calls us, with its plain text, and whether it has to be entered again."""
    found = calls.find(sheet)
    verdicts = link.ask("repair", [formula.text for formula in found]) if found else []
    for formula, verdict in zip(found, verdicts, strict=True):
        if verdict:
            yield formula, verdict[0], verdict[1]


def _repair(document: Uno) -> dict[str, list[Any]]:
    done: dict[str, list[Any]] = {key: [] for key in ("rebound", "joined", "grown", "blocked", "protected")}
    arrays = []
    for sheet in document.Sheets:
        for formula, plain, is_unbound in _plain_calls(sheet):
            if sheet.isProtected():
                done["protected"].append(sheet.Name)
                break
            whole = syntax.whole_invocation(plain[1:])
            is_table = whole is not None and whole.function in _TABLES
            mended = formula._replace(text=plain)
            joined = syntax.with_comparable_text(plain, _TABLES)
            if joined != plain and (is_table or formula.is_array or syntax.compares_text(plain)):
                mended = formula._replace(text=joined, is_array=True)
                if "lm_result" not in formula.text.lower():
                    done["joined"].append(formula.place)
            if is_unbound:
                mended.enter(document)
                done["rebound"].append(formula.place)
            if mended.is_array:
                arrays.append(mended)
    for formula in arrays:
        (top, left, bottom, right), is_free = growth.enlarge(document, formula)
        if not is_free:
            done["blocked"].append((formula.place, bottom - top + 1, right - left + 1))
        elif (top, left, bottom, right) != formula.area:
            done["grown"].append(formula.place)
    return done


def repair(document: Uno, title: str) -> str:
    """Repair the whole workbook, as one step of Edit > Undo, and return what to tell the user."""
    done = as_one_step(document, title, lambda: _repair(document), calculating=True)
    watcher.hide_bar(document)
    return str(link.ask("describe_repair", done))


class Opening(unohelper.Base, XJob):
    """This binds the calls in a workbook that xlinest itself wrote, as Calc opens it."""

    def __init__(self, context: Uno) -> None:
        pass

    def execute(self, arguments: Uno) -> None:
        environment = next(group.Value for group in arguments if group.Name == "Environment")
        document = next((setting.Value for setting in environment if setting.Name == "Model"), None)
        if not (document and document.supportsService("com.sun.star.sheet.SpreadsheetDocument")):
            return
        if document.isReadonly() or not document.NamedRanges.hasByName(link.SETTINGS["marker"]):
            return
        for sheet in document.Sheets:
            for formula, plain, is_unbound in _plain_calls(sheet):
                if is_unbound:
                    formula._replace(text=plain).enter(document)
        document.UndoManager.clear()
        document.setModified(False)
