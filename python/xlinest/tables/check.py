"""LM_CHECK: how the data was read, and whether the model's assumptions hold, in plain words."""

import numpy as np

from xlinest.cells import Column, Role, Table, Value, XlinestError
from xlinest.cells.values import display, epoch
from xlinest.cells.wording import NAMED, counted, listed, quoted
from xlinest.data.roles import needs_numbers
from xlinest.language.options import Options
from xlinest.models.model import Model
from xlinest.tables.by_kind import assumption_checks
from xlinest.tables.figures import figure
from xlinest.tables.notes import notes
from xlinest.tables.subjects import subject_checks
from xlinest.tables.verdicts import NOTE, OK, Verdict

_COLUMNS = (Column("Check", Role.LABEL), Column("Result", Role.LABEL), Column("Detail", Role.PROSE))
_WHEN_NOTHING_IS_NOTED = {
    "Rows dropped": "No row was dropped for a missing value.",
    "Levels merged": "No level is spelled in more than one way.",
    "Redundant columns": "No column repeats what the others hold.",
    "Empty cells": "No interaction lacks a combination of levels.",
}


def failure_table(failure: XlinestError) -> Table:
    return Table(_COLUMNS, [["Model", "Failed", str(failure)]], "Checks")


def check_table(model: Model, options: Options) -> Table:
    rows: list[list[Value]] = [
        [f"Column {header}", *_reading(model, header, options.deviation)] for header in model.sample.columns
    ]
    noted = list(notes(model, options))
    for topic, all_is_well in _WHEN_NOTHING_IS_NOTED.items():
        rows += [[topic, NOTE, text] for own, text in noted if own == topic] or [[topic, OK, all_is_well]]
    rows += [[topic, NOTE, text] for topic, text in noted if topic not in _WHEN_NOTHING_IS_NOTED]
    return Table(_COLUMNS, [*rows, *assumption_checks(model), *subject_checks(model)], "Checks")


def _reading(model: Model, header: str, deviation: bool) -> Verdict:
    sample, formula = model.sample, model.formula
    column = sample.columns[header]
    uses = [variable for variable in (formula.response, *formula.variables) if header in variable.columns]
    factors = [variable for variable in uses if variable.kind == "factor"]
    groupings = [variable for variable in formula.groupings if header in variable.columns]
    if groupings and not uses:
        role = "absorb()" if formula.absorbed else "a random intercept"
        count = counted(len(model.variables.levels(groupings[0])), "different value")
        return "Groups", f"It names the groups of {role}, with {count}."
    if not uses and header in sample.cluster_headers:
        return "Clusters", f"It names {counted(int(sample.clusters(header).max()) + 1, 'cluster')}."
    if not uses and header == sample.panel_header:
        return "Series", f"It names {sample.clusters(header).max() + 1:,} series."
    if model.outcomes and model.outcomes.event and uses == [formula.response]:
        events = counted(int(model.outcomes.y.sum()), "row")
        return "Yes/no", f"The event is {quoted(model.outcomes.event)}, in {events} of {model.size:,}."
    said = []
    if not uses or any(map(needs_numbers, uses)):
        values = sample.numbers(header)
        ends = [float(values.min()), float(values.max())]
        kind, span = "Number", " to ".join(figure(end, 7) for end in ends)
        if column.is_logical:
            kind, said = "Logical", ["TRUE is read as 1 and FALSE as 0."]
        elif column.is_date and ends[0] >= 0:
            days = (
                np.datetime64(epoch(column.date1904), "D") + np.timedelta64(int(end), "D") for end in ends
            )
            kind, said = "Date", [f"Dates from {' to '.join(map(str, days))}, read as serial numbers."]
        else:
            said = [
                f"{'Weights' if header in sample.weight_columns and not uses else 'Numbers'} from {span}."
            ]
        if readings := list(column.text_numbers.numbers.items()):
            text, value = readings[0]
            said.append(f"Text was read as numbers, such as {quoted(text)} as {display(value)}.")
    else:
        kind = "Factor"
    for factor in factors:
        levels = model.variables.levels(factor)
        named = listed([quoted(level, 30) for level in levels[:NAMED]], len(levels))
        subject = f"{factor.label} has " if needs_numbers(factor) else ""
        said.append(f"{subject}{counted(len(levels), 'level')}, in this order: {named}.")
        if not deviation and any(
            axis.contrasted for part in model.design.parts for axis in part.axes if axis.variable == factor
        ):
            said.append("The first is the baseline.")
    return kind, " ".join(said)
