"""Everything that the add-in's VBA asks of Python, by the name that it gives to `Ask`.

An answer that is a list starts with a plain value, or COM would take it for the rows of a table.
"""

import dataclasses
import tempfile
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import xlinest
from xlinest.actions.buttons import ACTIONS
from xlinest.actions.repair import repaired
from xlinest.actions.selection import Selection
from xlinest.cells.values import display
from xlinest.desktop.job import Job
from xlinest.hosts.excel import formula_text, results, transfer
from xlinest.hosts.help import write_help_page


class Requests:
    """Each public method is one request. The state is what lasts between them."""

    def __init__(self) -> None:
        self._kept = transfer.KeptRanges()
        self._reports: list[Selection] = []
        self._job: Job | None = None
        self._files: tempfile.TemporaryDirectory[str] | None = None

    def version(self) -> str:
        return xlinest.__version__

    def keep(self, *packed: Any) -> bool:
        return self._kept.keep(*packed)

    def edit(self, slot: int, edits: Sequence[Any]) -> bool:
        self._kept.edit(slot, edits)
        return True

    def calculate(self, name: str, fixed_range: Sequence[Any] | None, *sent: Any) -> results.Reply:
        rows = xlinest.call(name, *transfer.arguments(sent, self._kept))
        return results.reply(results.for_fixed_range(rows, name, *fixed_range) if fixed_range else rows)

    def row_counts(self, formula: str, name: str, position: int) -> list[Any]:
        """Tell how many calls give this argument, then for each a formula that counts its rows."""
        given = [call[position] for call in formula_text.calls(formula, name) if position < len(call)]
        return [len(given), *(f"ROWS({argument})" for argument in given or ["1"])]

    def prepare_action(self, action_id: str) -> list[bool]:
        """Tell whether the action wants the user's data, and whether it wants the workbook's reports."""
        self.end_action()
        return [ACTIONS[action_id].wants_data, ACTIONS[action_id].wants_reports]

    def add_report(self, gathered: Sequence[Any]) -> bool:
        self._reports.append(self._selection(gathered))
        return True

    def start_action(self, action_id: str, gathered: Sequence[Any], draft: str) -> bool:
        selection = dataclasses.replace(self._selection(gathered), draft=draft, reports=tuple(self._reports))
        self._job = Job(action_id, selection)
        return True

    def _selection(self, gathered: Sequence[Any]) -> Selection:
        """Unpack what VBA's `Gathered` makes."""
        sheet, sheet_names, data, last_column, active_column, filled_below, *texts, keeps_sheets = gathered
        block = data and transfer.received(data, self._kept).block
        model, options, chart = (display(transfer.decoded(text)) for text in texts)
        return Selection(
            active_sheet=sheet,
            sheet_names=tuple(sheet_names),
            data=block,
            last_column=last_column,
            active_column=active_column,
            model=model,
            options=options,
            chart=chart,
            keeps_sheets=keeps_sheets,
            free_rows=filled_below - block.top - block.height if block else 0,
        )

    def poll_action(self) -> list[Any]:
        """Tell whether the action is done, and then its steps in one flat list."""
        plan = self._job.poll() if self._job else []
        return [plan is not None, list(map(self._for_vba, chain.from_iterable(plan or [])))]

    def _for_vba(self, value: str | bytes) -> str:
        """Excel takes a workbook only from a file, so a step gets the path of one in place of its bytes."""
        if isinstance(value, str):
            return str(value)
        self._files = self._files or tempfile.TemporaryDirectory(
            prefix="xlinest-", ignore_cleanup_errors=True
        )
        file = Path(self._files.name) / "xlinest-results.xlsx"
        file.write_bytes(value)
        return str(file)

    def end_action(self) -> bool:
        if self._job:
            self._job.close()
        if self._files:
            self._files.cleanup()
        self._job = self._files = None
        self._reports = []
        return True

    def repairs(self, formulas: Any) -> list[Any]:
        """Tell how many of a range's formulas to enter again, then the row, column and text of each."""
        found = [
            (row, column, text)
            for row, cells in enumerate(transfer.rows_of(formulas), 1)
            for column, cell in enumerate(cells, 1)
            if isinstance(cell, str) and cell.startswith("=") and (text := repaired(cell))
        ]
        return [len(found), *chain.from_iterable(found or [(0,)])]

    def help_page(self) -> str:
        return str(write_help_page("excel"))
