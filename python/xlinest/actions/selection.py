"""What a host gathers before it starts an action."""

from dataclasses import dataclass

from xlinest.cells import Block


@dataclass(frozen=True)
class Selection:
    """The state of the workbook at the click. The host remembers that workbook: the plan is for it."""

    active_sheet: str
    sheet_names: tuple[str, ...]
    """Every sheet of the workbook, hidden ones and chart sheets too."""

    data: Block | None = None
    """The user's table, read as for a cell function, with `sheet`, `top` and `left` set. The first of:

    1. the range of the name `lm_data`, if the active sheet has a name of its own so called (it is a report);
    2. the selected range, if it is more than one cell, cut off below the sheet's last used row;
    3. the Excel Table around the active cell, with its header and without its totals row;
    4. the region of filled cells around the active cell.

    It is `None` if the action does not want data, or if no cells are selected (a chart is, say).
    """

    last_column: int = 0
    """The last used column on the sheet of `data`, counting from 1. New columns go to its right."""

    active_column: int = 0
    """The column of the active cell, counting from 1."""

    model: str = ""
    """In case 1, the text of the cell with the sheet's own name `lm_model`, if it has that name. On a
    comparison it holds several models, separated by `;`."""

    options: str = ""
    """Likewise for `lm_options`."""

    chart: str = ""
    """Likewise for `lm_chart`, where a sheet keeps what else was chosen in its dialog."""

    keeps_sheets: bool = True
    """False for a file such as a CSV, where saving would keep the new sheet alone, and lose the data."""

    free_rows: int = 0
    """How many rows directly below `data` are empty in its columns. A report takes in rows added there."""

    draft: str = ""
    """After a `reread` step, its third text. It holds what the user had entered in the dialog."""

    reports: tuple[Selection, ...] = ()
    """If the action wants them: what a click would gather on each sheet that has its own `lm_data`."""
