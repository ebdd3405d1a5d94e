"""This notices a result that has outgrown its range, which Calc itself cuts off without a word.

A function is not told where it was entered. So after a call that is new, or whose result has a new size, we
look for a smaller range that shows the top left of that result, and enlarge it. Where it cannot grow, a
bar says so.
"""

import contextlib
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.beans import StringPair
from com.sun.star.frame.InfobarType import WARNING
from com.sun.star.uno import RuntimeException

from . import calls, link, ranges, syntax
from .growth import enlarge
from .history import as_one_step
from .ranges import Rows, Uno

_BAR = "xlinest-cut-off"
_QUIET_SECONDS = 0.7
_SEARCHED_ROWS = 1_000
"""A longer block of formulas is a filled column, and reading all of it would take seconds."""
_COMPARED_ROWS = 20
_CACHED_CALLS = 10_000


class _Result(NamedTuple):
    function: str
    height: int
    width: int
    head: Rows


def _outline(argument: Any) -> Any:
    """Give a key that tells calls apart, but stays the same while the data is edited."""
    return (len(argument), argument[0]) if isinstance(argument, tuple) else argument


def _function_of(formula: calls.CellFormula) -> str:
    """Give the function whose whole result the formula shows, or nothing."""
    whole = syntax.whole_invocation(formula.text[1:])
    if whole and whole.function == "LET" and whole.arguments[0].lower() == "lm_result":
        whole = syntax.whole_invocation(whole.arguments[1])
    return whole.function.removeprefix(link.SETTINGS["prefix"]) if whole else ""


def _shows(formula: calls.CellFormula, result: _Result) -> bool:
    top, left, bottom, right = formula.area
    shown = ranges.at(formula.sheet, (top, left, min(bottom, top + len(result.head) - 1), right))
    return all(
        cell == value or (cell is None and value != value)  # An error reads as None, and was sent as a NaN.
        for cells, values in zip(shown.getDataArray(), result.head, strict=False)
        for cell, value in zip(cells, values, strict=False)
    )


def _is_cut_off(formula: calls.CellFormula, results: Sequence[_Result]) -> bool:
    top, left, bottom, right = formula.area
    function = _function_of(formula)
    return any(
        result.function == function
        and (result.height > bottom - top + 1 or result.width > right - left + 1)
        and _shows(formula, result)
        for result in results
    )


def _is_in_workings(formula: calls.CellFormula) -> bool:
    """A sheet that a button made says by itself when a result in its folded columns has outgrown it."""
    is_folded = not formula.sheet.Columns.getByIndex(formula.area[1]).IsVisible
    return is_folded and bool(formula.sheet.NamedRanges.hasByName("lm_data"))


def hide_bar(document: Uno) -> None:
    view = document.CurrentController
    if view.hasInfobar(_BAR):
        view.removeInfobar(_BAR)


class Watcher(unohelper.Base, XCallback):
    def __init__(self, context: Uno) -> None:
        self._main_thread = context.ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
        self._seen: set[tuple[Any, ...]] = set()
        self._news: dict[str, tuple[Uno, list[_Result]]] = {}
        self._timer: threading.Timer | None = None

    def note(
        self, document: Uno, name: str, data: dict[str, Any] | None, arguments: Sequence[Any], result: Rows
    ) -> None:
        size = len(result), len(result[0])
        source = data and (data["sheet"], data["top"], data["left"])
        call = (document.RuntimeUID, name, source, *map(_outline, arguments), size)
        if size == (1, 1) or call in self._seen:
            return
        if len(self._seen) > _CACHED_CALLS:
            self._seen.clear()
        self._seen.add(call)
        _, results = self._news.setdefault(document.RuntimeUID, (document, []))
        results.append(_Result(name, *size, result[:_COMPARED_ROWS]))
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_QUIET_SECONDS, self._main_thread.addCallback, (self, None))
        self._timer.daemon = True
        self._timer.start()

    def notify(self, _: None) -> None:
        news, self._news = self._news, {}
        for document, results in news.values():
            with contextlib.suppress(RuntimeException, AttributeError):  # It is closed, or was never shown.
                _make_room(document, results)


def _make_room(document: Uno, results: Sequence[_Result]) -> None:
    """A formula that was entered with plain Enter is left alone, since its first cell may be its purpose."""
    view = document.CurrentController
    cut_off = [
        formula
        for sheet in document.Sheets
        for formula in calls.find(sheet, _SEARCHED_ROWS)
        if _is_cut_off(formula, results)
    ]
    growing = [
        formula
        for formula in cut_off
        if formula.is_array and not (formula.sheet.isProtected() or document.isReadonly())
    ]
    if growing:
        grown = as_one_step(
            document,
            "Enlarge results",
            lambda: [one for one in growing if enlarge(document, one)[1]],
            calculating=True,
        )
        cut_off = [formula for formula in cut_off if formula not in grown]
        if not grown:
            document.UndoManager.undo()
            document.UndoManager.clearRedo()
    cut_off = [formula for formula in cut_off if not _is_in_workings(formula)]
    if cut_off:
        hide_bar(document)
        text = f"The result in {cut_off[0].place} is larger than its range, so part of it is missing."
        button = StringPair("Repair formulas", "service:org.xlinest.Menu?repair")
        view.appendInfobar(_BAR, "xlinest", text, WARNING, (button,), True)
