"""Stack, which turns a column for each group into one column of groups and one of values."""

from functools import cached_property
from typing import Any

from xlinest.actions.column_facts import type_of
from xlinest.actions.fields import FieldGroup, Preview, control
from xlinest.actions.records import records_in
from xlinest.actions.task import Entries, Task
from xlinest.cells import ArgumentError, Table, XlinestError
from xlinest.cells.wording import counted
from xlinest.data.grid import Grid
from xlinest.data.wide import wide_table
from xlinest.functions.registry import evaluate_table
from xlinest.language.names import quote_name
from xlinest.reports.function_sheet import stacked_sheet
from xlinest.reports.sheet import Sheet


class Stack(Task):
    """Its entry `stacked` lists the ticked headers."""

    @cached_property
    def _usual(self) -> list[str]:
        """The columns that LM_STACK takes if it is given none."""
        try:
            return [column.name for column in wide_table(Grid(self.workspace.data))[1]]
        except XlinestError:
            return []

    def opening(self) -> Entries:
        ticked = [header for header in self.workspace.headers if header in self._usual]
        return {"stacked": ticked, "columns": 0, "name": "group", "value": "value"}

    def groups(self, entries: Entries) -> list[FieldGroup]:
        dataset, headers = self.workspace.dataset, self.workspace.headers
        columns = control(
            "ticks",
            "columns",
            "&Columns that are groups",
            min(entries["columns"], len(headers) - 1),
            columns=["Column", "Type"],
            rows=[[header, type_of(records_in(dataset, header))] for header in headers],
            ticked=[header in entries["stacked"] for header in headers],
        )
        names = [
            control("text", "name", "For the &groups", entries["name"]),
            control("text", "value", "For the &values", entries["value"]),
        ]
        return [FieldGroup("", "left", [[columns]]), FieldGroup("New headers", "right", [names])]

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        if field != "columns":
            return super().edited(entries, field, value)
        headers = self.workspace.headers
        ticked = set(entries["stacked"]) ^ ({headers[value["row"]]} if value["toggle"] else set())
        return {**entries, "columns": value["row"], "stacked": [one for one in headers if one in ticked]}

    def _arguments(self, entries: Entries) -> list[str]:
        ticked = [header for header in entries["stacked"] if header in self.workspace.headers]
        if len(ticked) < 2:
            raise ArgumentError("Tick two or more columns, each of which holds the values of one group.")
        return [", ".join(map(quote_name, ticked)), entries["name"].strip(), entries["value"].strip()]

    def _table(self, entries: Entries) -> Table:
        return evaluate_table("LM_STACK", self.workspace.data, *self._arguments(entries))

    def preview(self, entries: Entries) -> Preview:
        table = self._table(entries)
        return Preview.of(f"{counted(len(table.rows), 'row')}, on a new sheet.", table)

    def sheet(self, entries: Entries) -> Sheet:
        workspace = self.workspace
        dated = [
            one for one in workspace.headers if workspace.dataset.place(one) in workspace.data.date_columns
        ]
        name = workspace.sheet_name(f"Stacked {workspace.data.sheet}")
        formats = dict.fromkeys(dated, "yyyy-mm-dd")
        return stacked_sheet(name, workspace.data, self._arguments(entries), self._table(entries), formats)
