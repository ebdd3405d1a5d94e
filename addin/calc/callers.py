"""The formulas that call one of our functions, and what the text of their arguments tells.

A function is not told where it was entered, so we look for the formulas that call it with ranges of the same
shape. Their values are never read, since one of them may depend on the very cell that is being calculated.
"""

import contextlib
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.lang import IllegalArgumentException
from com.sun.star.util import XModifyListener

from . import calls, link, ranges, syntax
from .ranges import Size, Uno

_REUSE = 10
"""Within one recalculation, a search of the workbook serves for this many times as long as it took."""


class _CallArgument(NamedTuple):
    """What the text of an argument tells about its cells."""

    is_reference: bool
    sources: list[Uno]
    """The ranges whose cells it hands on."""
    sizes: set[Size]
    """The size of every range and inline array that it mentions."""
    makes_false: bool
    """It can give FALSE beside other values."""
    rearranged: Sequence[Uno] = ()
    """The ranges whose cells it hands on in another order or in part."""


class _Caller(NamedTuple):
    place: str
    arguments: list[_CallArgument]


class Callers(unohelper.Base, XCallback, XModifyListener):
    def __init__(self, context: Uno) -> None:
        self._main_thread = context.ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
        self._found: dict[tuple[str, str], tuple[float, list[_Caller]]] = {}
        self._watched: set[str] = set()

    def notify(self, _: None) -> None:
        """Calc is idle, so the user may now enter other formulas."""
        self._found.clear()

    def modified(self, _: Uno) -> None:
        """A macro can enter another formula without Calc ever being idle."""
        self._found.clear()

    def disposing(self, _: Uno) -> None:
        self._found.clear()

    def of(self, document: Uno, name: str, sizes: dict[int, Size]) -> Iterator[_Caller]:
        """Yield the calls whose arguments at these positions may be of these sizes."""
        for caller in self._all(document, name):
            written = caller.arguments
            if all(at < len(written) and _may_be(written[at], size) for at, size in sizes.items()):
                yield caller

    def _all(self, document: Uno, name: str) -> list[_Caller]:
        key, start = (document.RuntimeUID, name), time.monotonic()
        expiry, callers = self._found.get(key, (0.0, []))
        if start >= expiry:
            callers = list(_search(document, link.SETTINGS["prefix"] + name))
            self._found[key] = start + (time.monotonic() - start) * _REUSE, callers
            self._main_thread.addCallback(self, None)
            if document.RuntimeUID not in self._watched:
                self._watched.add(document.RuntimeUID)
                document.addModifyListener(self)
        return callers


def _may_be(written: _CallArgument, size: Size) -> bool:
    if written.is_reference:
        return size in written.sizes
    return not written.makes_false or any(height == size[0] for height, _ in written.sizes)


def _search(document: Uno, function: str) -> Iterator[_Caller]:
    for sheet in document.Sheets:
        for formula in calls.every(sheet, re.compile(re.escape(function), re.IGNORECASE)):
            for found in syntax.invocations(formula.text):
                if found.function == function:
                    yield _Caller(formula.place, [_argument(document, sheet, one) for one in found.arguments])


def _argument(document: Uno, sheet: Uno, text: str) -> _CallArgument:
    # Within a formula, Calc passes the FALSE of an IF without a third argument as a blank.
    outcomes = syntax.outcomes(text, without_else='""')
    if text.startswith("{"):
        sizes = {(text.count("|") + 1, text.split("|")[0].count(";") + 1)}
        makes_false = bool(re.search(r"[{;|]FALSE[;|}]", text) and re.search(r"[{;|]-?\d", text))
        return _CallArgument(False, [], sizes, makes_false)
    found = {name: cells for name in syntax.ranges_in(text) if (cells := _cells(document, sheet, name))}
    return _CallArgument(
        is_reference=text in found,
        sources=[found[outcome] for outcome in outcomes if outcome in found],
        sizes=set(map(ranges.size, found.values())),
        makes_false=syntax.FALSE in outcomes and not outcomes <= {syntax.TRUE, syntax.FALSE},
        rearranged=[found[source] for source in syntax.rearranged(text) if source in found],
    )


def _cells(document: Uno, sheet: Uno, reference: str) -> Uno:
    """Give the cells of a range's address or name, or None."""
    if ":" not in reference:
        return ranges.named(sheet, reference) or ranges.named(document, reference)
    address = reference if "." in reference else ranges.sheet_prefix(sheet) + reference
    with contextlib.suppress(IllegalArgumentException):  # It is in another file.
        return document.Sheets.getCellRangesByName(address)[0]
