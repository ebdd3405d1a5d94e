"""What the buttons do, as plain data.

A host gathers a `Selection` and calls `start`. While the state `asks`, a dialog draws its `view` and its
`preview`, and passes every change to `edit`. Then `commit` gives the `Plan`, which the host applies.
"""

from xlinest.actions.buttons import ACTIONS, Action
from xlinest.actions.fields import as_json
from xlinest.actions.plan import Plan, PlanStep, Verb
from xlinest.actions.selection import Selection
from xlinest.actions.state import State, commit, edit, preview, run, sheet, start, view

__all__ = [
    "ACTIONS",
    "Action",
    "Plan",
    "PlanStep",
    "Selection",
    "State",
    "Verb",
    "as_json",
    "commit",
    "edit",
    "preview",
    "run",
    "sheet",
    "start",
    "view",
]
