"""Notes on variables that may not be what the user meant: codes fitted as numbers, and doubtful levels."""

from collections.abc import Iterator

import numpy as np

from xlinest.cells.wording import counted, listed, quoted
from xlinest.data.column import MARKERS
from xlinest.data.notes import Note
from xlinest.design.variables import Variables
from xlinest.language.syntax import Name
from xlinest.language.terms import Formula, Variable

_CODES = range(3, 13)
_ID_SHARE = 0.9


def variable_notes(variables: Variables, formula: Formula) -> Iterator[Note]:
    for variable in dict.fromkeys([*formula.variables, *formula.groupings]):
        if variable.kind == "factor":
            yield from _factor_notes(variables, variable)
        elif (
            isinstance(variable.expression, Name) and (count := _whole_values(variables, variable)) in _CODES
        ):
            found = f"{quoted(variable.label)} has {count} distinct whole numbers and is fitted as a number"
            yield Note("Codes", f"{found}; if they are codes for groups, use factor({variable.text}).")


def _whole_values(variables: Variables, variable: Variable) -> int:
    values = variables.numbers(variable)
    if variable.kind == "poly" or variables.sample.columns[variable.columns[0]].is_date:
        return 0
    for part in (values[:50], values):  # the first rows usually settle it
        count = len(np.unique(part))
        if count > _CODES[-1] or (part % 1).any():
            return 0
    return count


def _factor_notes(variables: Variables, variable: Variable) -> Iterator[Note]:
    factor, name = variables.factor(variable), quoted(variable.label)
    if factor.merges:
        merged = [
            f"{listed(list(map(quoted, others)))} as {quoted(level)}" for level, others in factor.merges
        ]
        yield Note("Levels merged", f"In {name}, spellings were merged: {listed(merged)}.")
    if markers := [quoted(level) for level in factor.levels if level.lower() in MARKERS]:
        cure = "if it means no value, name it in the option missing="
        yield Note("Levels", f"In {name}, {listed(markers)} is taken as a level; {cure}.")
    if len(factor.levels) > _ID_SHARE * variables.sample.size:
        found = f"{counted(len(factor.levels), 'level')} in {counted(variables.sample.size, 'row')}"
        yield Note("Levels", f"{name} has {found}, so it looks like an ID; consider leaving it out.")
