"""What the extension can ask of the worker. Answers are plain data, since Calc's Python has no xlinest."""

import sys
import uuid
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import xlinest
from xlinest.cells import Block, XlinestError
from xlinest.cells.wording import counted, listed, quoted
from xlinest.functions import FUNCTIONS, call
from xlinest.hosts.calc import CALL_PREFIX, values
from xlinest.hosts.support import log_file

if TYPE_CHECKING:
    from xlinest.actions.plan import PlanStep
    from xlinest.desktop.job import Job

_jobs: dict[str, Job] = {}


def _call(name: str, given: Sequence[Any], conventions: dict[str, Any], data: Block | None = None) -> Any:
    if name not in FUNCTIONS:
        raise XlinestError(f'This version of xlinest has no {name}; run "xlinest install calc" again.')
    given = given if data is None else [data, *given]
    return values.result(call(name, *values.arguments(FUNCTIONS[name], given, conventions)))


def _start(
    action_id: str, fields: dict[str, Any], reports: list[tuple[Any, Any]], data: Block | None = None
) -> str:
    from xlinest.actions.selection import Selection
    from xlinest.desktop.job import Job  # The first formula does not wait for these.

    gathered = tuple(Selection(data=values.block(cells), **own) for own, cells in reports)
    key = uuid.uuid4().hex
    _jobs[key] = Job(action_id, Selection(data=data, reports=gathered, **fields))
    return key


def _poll(key: str) -> list[tuple[str, str, str | bytes, str]] | Literal[False]:
    if key not in _jobs:
        raise XlinestError("xlinest's Python was restarted meanwhile; choose the menu item again.")
    plan = _jobs[key].poll()
    if plan is None:
        return False
    try:
        return list(map(plain_step, plan))
    finally:
        _jobs.pop(key).close()


def plain_step(step: PlanStep) -> tuple[str, str, str | bytes, str]:
    """Give a step as plain values, with Calc's separators in a formula."""
    from xlinest.actions.plan import Verb
    from xlinest.reports.formulas import with_semicolons

    second = step.second
    if step.verb in (Verb.FILL, Verb.ARRAY):
        second = with_semicolons(str(second))
    return step.verb.value, step.first, second, step.third


def close_jobs() -> None:
    for job in _jobs.values():
        job.close()


def _repair(formulas: list[str]) -> list[tuple[str, bool] | None]:
    """Give, for each formula that calls us, its plain text and whether it has to be entered again."""
    from xlinest.actions.repair import repaired
    from xlinest.reports.formulas import SAVED_SHEET

    verdicts: list[tuple[str, bool] | None] = []
    for formula in formulas:
        text = repaired(formula.replace(CALL_PREFIX, ""))
        is_unbound = repaired(formula) is not None or f"'{SAVED_SHEET}'" in formula
        verdicts.append(None if text is None else (text, is_unbound))
    return verdicts


def _describe_repair(done: dict[str, list[Any]]) -> str:
    lines = []
    if rebound := done["rebound"]:
        lines.append(f"Reconnected {counted(len(rebound), 'formula')}: {listed(rebound)}.")
    if grown := done["grown"]:
        lines.append(f"Enlarged {counted(len(grown), 'result')}: {listed(grown)}.")
    if joined := done["joined"]:
        lines.append(f"Made lookups work on {counted(len(joined), 'result')}: {listed(joined)}.")
    if blocked := done["blocked"]:
        needs = [f"{place} (needs {height:,} by {width:,} cells)" for place, height, width in blocked]
        lines.append(
            f"Still cut off, because other cells are in the way: {listed(needs)}. "
            "Make room, and repair again."
        )
    if protected := done["protected"]:
        lines.append(f"Not checked, because the sheet is protected: {listed(list(map(quoted, protected)))}.")
    return "\n\n".join(lines) or "No formula needs repair."


def _help_page() -> str:
    from xlinest.hosts.help import write_help_page

    return write_help_page("calc").as_uri()


def _doctor(installed_version: str) -> str:
    """That this answers shows that Calc reaches Python, so only the versions are left to compare."""
    found = f"Calc reaches xlinest {xlinest.__version__}, which runs in {sys.executable}."
    if installed_version != xlinest.__version__:
        found += f' The extension is of version {installed_version}; run "xlinest install calc" again.'
    return f"{found} Faults are logged in {log_file('calc')}."


OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": _call,
    "start": _start,
    "poll": _poll,
    "repair": _repair,
    "describe_repair": _describe_repair,
    "doctor": _doctor,
    "help_page": _help_page,
}
