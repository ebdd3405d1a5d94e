"""What every button implements."""

from collections.abc import Mapping
from typing import Any

from xlinest.actions.fields import FieldGroup, Preview
from xlinest.actions.new_sheet import add_sheet
from xlinest.actions.plan import Plan
from xlinest.actions.workspace import Workspace
from xlinest.reports.sheet import Sheet

type Entries = Mapping[str, Any]
"""What the user has entered in a dialog so far: texts, numbers, booleans and lists of them, by name."""


class Task:
    """The work of one button on one workspace. All that changes in its dialog is in the entries."""

    has_range = True
    """Whether it works on one range of data. Its dialog then has a field for that, and previews a table."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @property
    def asks(self) -> bool:
        """Whether a dialog opens. If none does, the opening entries are used as they are."""
        return True

    def opening(self) -> Entries:
        """Give the entries with which the dialog opens."""
        return {}

    def groups(self, entries: Entries) -> list[FieldGroup]:
        return []

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        """Give the entries after the user has changed one field.

        The entry `button`, if they have it, hands the data over to the dialog of that button.
        """
        return {**entries, field: value}

    def preview(self, entries: Entries) -> Preview:
        """Say what OK would give, or raise an `XlinestError` for entries that `sheet` could not use."""
        return Preview("")

    def sheet(self, entries: Entries) -> Sheet:
        """Give the new sheet, or the cells to add to the data's sheet."""
        raise NotImplementedError

    def for_readers(self, entries: Entries, points: bool) -> Sheet | None:
        """Give the sheet again, for a copy without the data, or None if it makes no sense without.

        With `points` its charts may show single rows.
        """
        return None

    def plan(self, entries: Entries) -> Plan:
        return add_sheet(self.sheet(entries))
