"""A dialog as plain data, which Tk and the browser both draw. A new dialog needs no new code in either."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from xlinest.cells import Role, Table, Value
from xlinest.cells.values import display

MOST_CHOICES = 2000
_PREVIEW_ROWS = 200
_PREVIEW_COLUMNS = 9

FieldKind = Literal["text", "lines", "choice", "check", "button", "note", "ticks"]


@dataclass(frozen=True)
class Field:
    """One control. When the user changes it, the view passes its `id` and its new value to `edit`.

    That value is a text for `text`, `lines` and `choice`, a boolean for `check`, and None for `button`.
    A `ticks` field is a list with a check box in each row. It passes `{"row": position, "toggle": boolean}`
    when a row is highlighted or its box is clicked, and its own `value` is the highlighted row.
    A `note` is only read. A view hides an empty note, and any other field that has no label.
    """

    id: str
    kind: FieldKind
    label: str = ""
    key: str = ""
    """The letter of the label that reaches the control together with Alt."""
    value: str | bool | int = ""
    enabled: bool = True
    choices: Sequence[str] = ()
    """The entries of a `choice`, or suggestions for a `text`."""
    hint: str = ""
    """A few words to show beside the control."""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    ticked: Sequence[bool] = ()


def control(kind: FieldKind, id: str, caption: str, value: str | bool | int = "", **traits: Any) -> Field:
    """Make a field whose access key is the letter after the `&` in `caption`."""
    before, _, after = caption.partition("&")
    return Field(id, kind, before + after, after[:1], value, **traits)


@dataclass(frozen=True)
class FieldGroup:
    """Rows of fields. Where there is room, the fields of a row stand side by side, and so do the panes."""

    title: str
    pane: Literal["top", "left", "right", "bottom"]
    rows: list[list[Field]]


@dataclass(frozen=True)
class View:
    """While the title stays the same, so do the ids and kinds of the fields."""

    title: str
    groups: list[FieldGroup]
    has_table: bool = True
    """Whether the preview ever has rows, so that it needs room for them."""

    @property
    def fields(self) -> dict[str, Field]:
        return {one.id: one for group in self.groups for row in group.rows for one in row}


@dataclass(frozen=True)
class Preview:
    """What OK would give, or the reason why it would give nothing."""

    summary: str
    failed: bool = False
    header: list[str] = field(default_factory=list)
    numeric: list[bool] = field(default_factory=list)
    """For each column, whether it holds numbers and so is aligned to the right."""
    rows: list[list[str]] = field(default_factory=list)

    @classmethod
    def of(cls, summary: str, table: Table) -> Preview:
        """Show the start of a table, with its numbers rounded."""
        table = replace(table, rows=table.rows[:_PREVIEW_ROWS]).with_dates_as_text()
        columns = table.columns[:_PREVIEW_COLUMNS]
        rows = [
            [brief(value, column.role) for column, value in zip(columns, row, strict=False)]
            for row in table.rows
        ]
        numeric = [column.role not in (Role.LABEL, Role.PROSE) for column in columns]
        return cls(summary, False, [column.name for column in columns], numeric, rows)


def as_json(described: View | Preview) -> str:
    return json.dumps(asdict(described))


def brief(value: Value, role: Role = Role.NUMBER) -> str:
    """Give a value as a preview shows it."""
    if not isinstance(value, float) or role is Role.LABEL:
        return display(value)
    if role is Role.P:
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 or role is Role.COUNT else f"{value:#.4g}"
