"""The buttons, in the order of the ribbon and the menu."""

from typing import NamedTuple


class Action(NamedTuple):
    id: str
    label: str
    tip: str
    group: str
    wants_data: bool = True
    """Whether the host reads `Selection.data` for it."""
    adds_sheet: bool = True
    """Whether it adds a sheet to the user's workbook, which a CSV file could not keep."""
    menu: str = ""
    """The label of the drop-down menu of its group in which it stands, if it has no button of its own."""
    wants_reports: bool = False
    """Whether the host gathers `Selection.reports` for it."""
    needs_workbook: bool = False
    """Whether it works on a spreadsheet's own sheets, so that it has no use on a file in the browser."""


_COLUMNS = "Add columns"
_TROUBLE = "Troubleshoot"
_ALL = (
    Action("fit", "Fit model", "Choose columns and get a live report with charts.", "Model"),
    Action("predict", "Predict", "Add a sheet that predicts the rows that you type.", "Model"),
    Action("forecast", "Forecast", "Continue a series in time, with a band and a back-test.", "Model"),
    Action("drivers", "Drivers", "Rank the predictors by how much of the response they explain.", "Model"),
    Action("compare", "Compare models", "Test several models against each other.", "Model"),
    Action("side_by_side", "Side by side", "Show the coefficients of several models in one table.", "Model"),
    Action(
        "table", "Insert table", "Add a sheet with the result of any xlinest function, formatted.", "Model"
    ),
    Action(
        "stack", "Stack", "Turn a column for each group into one column of groups and one of values.", "Data"
    ),
    Action(
        "residuals",
        "Residuals",
        "Put fitted values and residuals beside the data.",
        "Data",
        adds_sheet=False,
        menu=_COLUMNS,
    ),
    Action(
        "dummies",
        "Dummies",
        "Put a 0/1 column for each level beside the data.",
        "Data",
        adds_sheet=False,
        menu=_COLUMNS,
    ),
    Action(
        "interactions",
        "Interactions",
        "Put the products of two columns beside the data.",
        "Data",
        adds_sheet=False,
        menu=_COLUMNS,
    ),
    Action(
        "share",
        "Share",
        "Open a new workbook with your results as values, and no row of your data.",
        "Share",
        wants_data=False,
        adds_sheet=False,
        wants_reports=True,
        needs_workbook=True,
    ),
    Action(
        "freeze",
        "Freeze to values",
        "Copy this sheet with values in place of formulas.",
        "Share",
        needs_workbook=True,
    ),
    Action("linest", "Plain LINEST sheet", "Build the model so that it works without the add-in.", "Share"),
    Action(
        "selftest",
        "Self-test",
        "Check every function on known data, on a new sheet.",
        "Tools",
        wants_data=False,
        menu=_TROUBLE,
        needs_workbook=True,
    ),
)

ACTIONS = {action.id: action for action in _ALL}
"""The buttons that `start` takes."""

HOST_BUTTONS = (
    Action(
        "doctor",
        "Doctor",
        "Check the installation, and name what stops it and the cure.",
        "Tools",
        wants_data=False,
        menu=_TROUBLE,
    ),
    Action(
        "restart",
        "Restart Python",
        "End the Python process that does the calculating, and start another.",
        "Tools",
        wants_data=False,
        menu=_TROUBLE,
    ),
    Action(
        "repair",
        "Repair formulas",
        "Enter every xlinest formula again, if it shows #NAME? or the path of another computer.",
        "Tools",
        wants_data=False,
    ),
    Action(
        "help",
        "Help",
        "Show every function and its arguments, and the example workbooks.",
        "Tools",
        wants_data=False,
    ),
)
"""The buttons that Excel and Calc each carry out in their own way."""

BUTTONS = (*_ALL, *HOST_BUTTONS)


def layout() -> dict[str, list[Action | list[Action]]]:
    """Give each group of the ribbon with its items: a button, or the buttons of a drop-down menu."""
    groups: dict[str, list[Action | list[Action]]] = {}
    menus: dict[str, list[Action]] = {}
    for button in BUTTONS:
        items = groups.setdefault(button.group, [])
        if not button.menu:
            items.append(button)
        elif button.menu in menus:
            menus[button.menu].append(button)
        else:
            menus[button.menu] = [button]
            items.append(menus[button.menu])
    return groups
