"""What an action asks of a host: a list of steps, each a verb and up to three values.

A host applies the steps in order to the workbook of the `Selection`. The first step that changes anything
chooses the *target* sheet, on which all later steps work; a plan has one target. Afterwards the host
recalculates the target and activates it. If a step fails, the host deletes the sheet that the plan added, or
clears the range that it claimed, and shows the reason. A plan without steps means that the user cancelled.

Ranges are A1 addresses without a sheet. Formulas start with `=` and are written as in an English Excel. They
name no sheet and hold no inline array, so `reports.formulas.with_semicolons` gives Calc's form of them.
"""

import enum
from typing import NamedTuple


class Verb(enum.StrEnum):
    MESSAGE = "message"
    """(text): show it in a message box. It is the only step of its plan."""

    REREAD = "reread"
    """(sheet, range, draft): activate that sheet, select the range, and start the same action again with
    this text as `Selection.draft`. It is the only step of its plan."""

    OPEN = "open"
    """(name, content): open the .xlsx file with these bytes as a new, unsaved workbook, or offer it for
    download under this name. It is the only step of its plan."""

    IMPORT = "import"
    """(name, content): copy the only sheet of the .xlsx file with these bytes in, as the target.

    It goes after the active sheet. It has that name already, and the name is free. It brings its formats,
    charts, drop-downs, print setup, own names and native formulas, and refers to no other sheet.
    """

    FREEZE = "freeze"
    """(name, source): copy the sheet `source` to a target with this free name, then replace every formula of
    the copy by its value. Text stays text (paste values; do not assign them)."""

    CLAIM = "claim"
    """(sheet, range): make this existing sheet the target, and select the range's first cell at the end.

    Fail if any cell of the range holds a value or a formula. Later steps write only inside it.
    """

    NAME = "name"
    """(name, sheet, range): point a name of the target's own at this absolute range of that sheet.

    The name may have come in with the imported sheet, pointing at a placeholder; if not, add it.
    """

    TEXT = "text"
    """(cell, text): enter the text as text, even if it looks like a number or a formula."""

    FILL = "fill"
    """(range, formula): an ordinary formula, written for the first cell, and filled over the range so that
    its relative references move. The range may be one cell."""

    ARRAY = "array"
    """(range, formula): an array formula. The range is empty, and is as large as the result, or has spare
    rows. Where formulas spill, enter it in the first cell; elsewhere, over the whole range."""


class PlanStep(NamedTuple):
    verb: Verb
    first: str
    second: str | bytes = ""
    third: str = ""


type Plan = list[PlanStep]
