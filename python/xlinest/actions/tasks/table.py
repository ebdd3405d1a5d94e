"""Insert table, which enters any cell function on a new sheet, already formatted."""

import contextlib
import itertools
import re
from typing import Any

from xlinest.actions.fields import Field, Preview, control
from xlinest.actions.model_task import ModelTask
from xlinest.actions.task import Entries
from xlinest.cells import ArgumentError, Block, Sections, Table, XlinestError
from xlinest.cells.area import Area
from xlinest.cells.wording import quoted
from xlinest.data.spelling import plain_numbers
from xlinest.functions import FUNCTIONS, Function, Kind, Parameter, evaluate
from xlinest.reports.function_sheet import Argument, function_sheet
from xlinest.reports.sheet import Sheet


def _asked(function: Function) -> list[Parameter]:
    """Give the parameters that need a field of their own: all but the data, the model and the options."""
    parameters = function.parameters[1:] if function.parameters[0].kind is Kind.DATA else function.parameters
    return [one for one in parameters if one.kind not in (Kind.MODEL, Kind.OPTIONS)]


def _takes_model(function: Function) -> bool:
    return any(one.kind is Kind.MODEL for one in function.parameters)


_SLOTS = [f"argument{place}" for place in range(max(len(_asked(one)) for one in FUNCTIONS.values()))]


class InsertTable(ModelTask):
    button = "table"
    kept = {"function": "LM_COEF"} | dict.fromkeys(_SLOTS, "")

    def own_rows(self, entries: Entries) -> list[list[Field]]:
        function = FUNCTIONS[entries["function"]]
        about = function.summary if _takes_model(function) else f"{function.summary} It takes no model."
        fields = [
            control("text", slot, one.name, entries[slot], choices=self._suggestions(one))
            if one
            else control("text", slot, "", enabled=False, choices=[""])
            for slot, one in itertools.zip_longest(_SLOTS, _asked(function))
        ]
        return [
            [control("choice", "function", "&Table", function.name, choices=list(FUNCTIONS))],
            [Field("about", "note", value=about)],
            *(fields[start : start + 2] for start in range(0, len(fields), 2)),
        ]

    def _suggestions(self, parameter: Parameter) -> list[str]:
        if parameter.kind is Kind.FLAG:
            return ["TRUE", "FALSE"]
        return re.findall(r'"([\w-]+)"', parameter.help) or self.workspace.headers

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        if field == "function":
            entries = {**entries, **dict.fromkeys(_SLOTS, "")}
        return super().edited(entries, field, value)

    def _arguments(self, entries: Entries) -> list[Argument]:
        function = FUNCTIONS[entries["function"]]
        typed = {one: entries[slot].strip() for one, slot in zip(_asked(function), _SLOTS, strict=False)}
        model = entries["model"]
        if _takes_model(function):
            with contextlib.suppress(XlinestError):  # Several models or responses stay as they are typed.
                model = self.study(entries).text
        given: dict[Kind, Argument] = {
            Kind.DATA: self.workspace.data,
            Kind.MODEL: model,
            Kind.OPTIONS: self.options(entries),
        }
        return [
            self._read(one, typed[one]) if one in typed else given[one.kind] for one in function.parameters
        ]

    def _read(self, parameter: Parameter, text: str) -> Argument:
        if not text:
            return None
        if parameter.kind.holds_cells:
            return _numbers(text) or self._range(parameter, text)
        if parameter.kind in (Kind.TEXT, Kind.TEXTS):
            return text
        return next(iter(_numbers(text)), {"TRUE": True, "FALSE": False}.get(text.upper(), text))

    def _range(self, parameter: Parameter, text: str) -> Block:
        """Give the cells of a header's column, of the columns between two headers, or of an address."""
        workspace = self.workspace
        ends = [text] if text in workspace.dataset else [end.strip() for end in text.split(":")]
        area = Area.parse(text)
        if all(end in workspace.dataset for end in ends):
            places = sorted(map(workspace.dataset.place, ends))
            left, width = workspace.data.left + places[0], places[-1] - places[0] + 1
            area = Area.of(workspace.data)._replace(left=left, width=width)
        part = workspace.narrowed(area) if area else None
        if part is None:
            raise ArgumentError(
                f"For {parameter.name}, expected a header, two as in first:last, a range within the data, or "
                f"numbers with semicolons between, but got {quoted(text)}."
            )
        return part.data

    def preview(self, entries: Entries) -> Preview:
        result = evaluate(entries["function"], *self._arguments(entries))
        table = (
            max(result.tables, key=lambda one: len(one.columns)) if isinstance(result, Sections) else result
        )
        cells = result.cells()
        return Preview.of(f"{len(cells):,} by {len(cells[0]):,} cells, on a new sheet.", table)

    def sheet(self, entries: Entries) -> Sheet:
        function, arguments = FUNCTIONS[entries["function"]], self._arguments(entries)
        name, result = self.workspace.sheet_name(function.name), evaluate(function.name, *arguments)
        return function_sheet(
            name,
            function,
            self.workspace.data,
            arguments,
            result,
            self.keep(entries),
            self.workspace.free_rows,
        )

    def for_readers(self, entries: Entries, points: bool) -> Sheet | None:
        """A table with a line for each row of the data would give that data away."""
        function = FUNCTIONS[entries["function"]]
        result = evaluate(function.name, *self._arguments(entries))
        takes_rows = any(one.kind.holds_cells for one in _asked(function)) or not _takes_model(function)
        is_by_row = isinstance(result, Table) and result.lined_up or function.name == "LM_PLOT"
        return None if takes_rows or is_by_row else self.sheet(entries)


def _numbers(text: str) -> list[float]:
    return list(plain_numbers([piece.strip() for piece in text.split(";")]) or [])
