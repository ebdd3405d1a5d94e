"""Freeze and Share, which make copies for others to read.

A sheet that a button made is built anew from its data and model, so that no hidden row can come along.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

from xlinest.actions.fields import Field, FieldGroup, Preview, control
from xlinest.actions.model_task import ModelTask
from xlinest.actions.new_sheet import add_sheet
from xlinest.actions.plan import Plan, PlanStep, Verb
from xlinest.actions.selection import Selection
from xlinest.actions.task import Entries, Task
from xlinest.actions.tasks import drivers, forecast, models, several_models, table
from xlinest.actions.workspace import Workspace
from xlinest.cells import ArgumentError, DataError, XlinestError
from xlinest.cells.wording import counted, listed, quoted
from xlinest.reports.sharing import shareable
from xlinest.reports.sheet import Sheet
from xlinest.reports.xlsx import Mode, rendered

_MAKERS: dict[str, type[ModelTask]] = {
    "fit": models.FitModel,
    "forecast": forecast.ForecastSeries,
    "drivers": drivers.RankDrivers,
    "compare": several_models.CompareModels,
    "side_by_side": several_models.SideBySide,
    "table": table.InsertTable,
}
_WITH_POINTS = ("fit", "forecast")
_NO_ROWS = "The copy holds results as values, and no row of your data."
_SOME_ROWS = "The charts' points give away the values of single rows. The copy holds no other data."


def _rebuilt(selection: Selection, points: bool) -> Sheet | None:
    """Give the selection's sheet as values, or None if it is no sheet of results."""
    workspace = Workspace(selection)
    maker = _MAKERS.get(workspace.origin[0])
    if maker is None:
        return None
    try:
        if selection.data is None:
            raise DataError("Its data is gone.")
        task = maker(workspace)
        sheet = task.for_readers(task.opening(), points)
    except XlinestError as failure:
        raise DataError(f"The sheet {quoted(selection.active_sheet)} cannot be copied. {failure}") from None
    return sheet and shareable(sheet, points)


def _points_field(entries: Entries) -> Field:
    return control("check", "points", "Keep the &points in the charts", entries["points"])


class Freeze(Task):
    """The host copies any other sheet itself, with all that is on it."""

    has_range = False

    @property
    def asks(self) -> bool:
        return self.workspace.origin[0] in _WITH_POINTS

    def opening(self) -> Entries:
        return {"points": False}

    def groups(self, entries: Entries) -> list[FieldGroup]:
        return [FieldGroup("", "top", [[_points_field(entries)]])]

    def preview(self, entries: Entries) -> Preview:
        return Preview(_SOME_ROWS if entries["points"] else _NO_ROWS)

    def plan(self, entries: Entries) -> Plan:
        selection = self.workspace.selection
        name = self.workspace.sheet_name(f"{selection.active_sheet[:22]} (values)")
        sheet = _rebuilt(selection, entries["points"])
        return (
            add_sheet(replace(sheet, name=name))
            if sheet
            else [PlanStep(Verb.FREEZE, name, selection.active_sheet)]
        )


class Share(Task):
    """Its entry `left_out` names the sheets whose ticks the user has removed."""

    has_range = False

    @cached_property
    def _results(self) -> list[Selection]:
        return [one for one in self.workspace.selection.reports if Workspace(one).origin[0] in _MAKERS]

    def opening(self) -> Entries:
        if not self._results:
            raise DataError("This workbook has no results to share yet; click Fit model to make a report.")
        return {"left_out": [], "sheets": 0, "points": False}

    def groups(self, entries: Entries) -> list[FieldGroup]:
        sheets = control(
            "ticks",
            "sheets",
            "&Sheets",
            entries["sheets"],
            columns=["Sheet", "Model"],
            rows=[[one.active_sheet, one.model.strip("; ")] for one in self._results],
            ticked=[one.active_sheet not in entries["left_out"] for one in self._results],
        )
        return [FieldGroup("", "right", [[sheets], [_points_field(entries)]])]

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        if field != "sheets":
            return super().edited(entries, field, value)
        toggled = {self._results[value["row"]].active_sheet} if value["toggle"] else set()
        return {**entries, "sheets": value["row"], "left_out": sorted(set(entries["left_out"]) ^ toggled)}

    def _sheets(self, entries: Entries) -> tuple[list[Sheet], list[str]]:
        """Give the copies, and the names of the ticked sheets that are left out for listing rows."""
        ticked = [one for one in self._results if one.active_sheet not in entries["left_out"]]
        built = {one.active_sheet: _rebuilt(one, entries["points"]) for one in ticked}
        sheets = [replace(sheet, name=name) for name, sheet in built.items() if sheet]
        if not sheets:
            raise ArgumentError(
                "Tick a sheet to share. One that lists the rows of the data cannot be shared."
            )
        return sheets, [name for name, sheet in built.items() if not sheet]

    def preview(self, entries: Entries) -> Preview:
        sheets, by_row = self._sheets(entries)
        said = [f"OK opens a new workbook with {counted(len(sheets), 'sheet')}, for you to save and send."]
        said.append(_SOME_ROWS if entries["points"] else _NO_ROWS)
        if by_row:
            said.append(f"Left out for listing rows of the data: {listed(list(map(quoted, by_row)))}.")
        return Preview(" ".join(said))

    def plan(self, entries: Entries) -> Plan:
        date1904 = any(one.data and one.data.date1904 for one in self._results)
        content = rendered(self._sheets(entries)[0], Mode.VALUES, date1904)
        return [PlanStep(Verb.OPEN, "Results.xlsx", content)]
