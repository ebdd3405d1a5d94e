"""A model's variables as the text of native spreadsheet formulas.

`reference` gives what stands for a column: a cell's address, or a parameter of a LAMBDA. Each result can
be multiplied or raised to a power as it is.
"""

import datetime
from collections import Counter
from collections.abc import Callable

import numpy as np

from xlinest.cells.literals import literal, signed
from xlinest.cells.values import serial
from xlinest.data.levels import number_label
from xlinest.data.roles import needs_numbers
from xlinest.design.variables import Variables
from xlinest.language.syntax import (
    Bracket,
    Call,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    is_condition,
    unbracketed,
)
from xlinest.language.terms import Variable
from xlinest.language.transforms import TRANSFORMS

type Reference = Callable[[str], str]


def shifted(text: str, center: float, unit: float = 1.0) -> str:
    """Write `(text - center) / unit`, without the steps that do nothing."""
    text = f"({text}{signed(-center)})" if center else text
    return text if unit == 1 else f"({text}/{literal(unit)})"


def number_formula(variables: Variables, variable: Variable, reference: Reference, degree: int = 1) -> str:
    """Write a number, or the column of a `poly` that has this degree."""
    variables.numbers(variable)  # center, scale and poly learn from the fitted rows
    text = _operand(variable.expression, variables, reference)
    if variable.kind != "poly":
        return text
    # The product over its roots keeps the digits that a sum of powers would lose.
    polynomial = variables.polynomials[variable]
    leading, roots = polynomial.factored(degree)
    factors = (shifted(shifted(text, polynomial.center, polynomial.unit), root) for root in roots.tolist())
    return f"({literal(leading)}*{'*'.join(factors)})"


def _operand(node: Node, variables: Variables, reference: Reference) -> str:
    """Every operation gets brackets, since a sheet reads -x^2 as (-x)^2."""

    def operand(inner: Node) -> str:
        return _operand(inner, variables, reference)

    match node:
        case Name():
            return reference(node.text)
        case Constant(value=float(value)):
            return literal(value)
        case Constant(value=datetime.datetime() as moment):
            return literal(serial(moment, variables.arithmetic.date1904))
        case Unary(operator="not"):
            return f"(1-{operand(node.operand)})"
        case Chain(operators=("and", *_)):
            return f"({'*'.join(map(operand, node.operands))})"
        case Chain(operators=("or", *_)):
            return f"(1*({'+'.join(map(operand, node.operands))}>0))"
        case Chain() if is_condition(node):
            # A sheet puts TRUE and numbers stored as text above every number, until they are multiplied.
            sides = (
                operand(side) if isinstance(side, Constant) else f"1*{operand(side)}"
                for side in node.operands
            )
            return f"(1*({node.operators[0].join(sides)}))"
        case Bracket():
            return operand(unbracketed(node))
        case Unary():
            return f"({node.operator}{operand(node.operand)})"
        case Chain():
            steps = "".join(operator + operand(inner) for operator, inner in node.steps())
            return f"({operand(node.operands[0])}{steps})"
    assert isinstance(node, Call)
    argument = operand(node.arguments[0])
    transform = TRANSFORMS[node.function]
    if transform.standardizes:
        return shifted(argument, *variables.arithmetic.standardizing(node))
    return transform.sheet.format(argument)


def level_lookup(
    variables: Variables, variable: Variable, reference: Reference
) -> tuple[str, list[float | str | bool]]:
    """Give a formula for a row's level as text, and the value of each level: `formula = value & ""` tests it.

    Comparing as text keeps a blank from being the level 0, and works in every locale.
    """
    levels = variables.levels(variable)
    if needs_numbers(variable):
        expression, names = variable.expression, variable.transform.levels
        values = [float(names.index(level) + 1 if names else level) for level in levels]
        return f'({_operand(expression, variables, reference)}&"")', [*values]

    column = variables.sample.columns[variable.columns[0]]
    cell, split = reference(variable.columns[0]), column.split
    if column.zeros:
        cell = f'IF({cell}="",{"FALSE" if column.is_logical else 0},{cell})'
    stored: dict[str, float | bool] = {
        str(other).upper(): other for other in split.others if type(other) is bool
    }
    if split.numbers is not None:
        stored |= {number_label(value): value for value in np.unique(split.numbers).tolist()}
    trimmed = [" ".join(filter(None, level.split(" "))) for level in levels]
    formula, texts = f'TRIM(SUBSTITUTE({cell},UNICHAR(160)," "))', trimmed
    if len({text.lower() for text in trimmed}) < len({level.lower() for level in levels}):
        formula, texts = f'({cell}&"")', levels  # TRIM would merge levels
    # A sheet's lookups ignore case but SUBSTITUTE does not, so it marks the capitals that tell levels apart.
    for capital in telling_capitals(levels):
        formula = f'SUBSTITUTE({formula},"{capital}","{capital}^")'
        texts = [text.replace(capital, f"{capital}^") for text in texts]
    return formula, [stored.get(text, text) for text in texts]


def telling_capitals(levels: list[str]) -> list[str]:
    """List the capitals in the levels that differ only in case, which they may under `case=match`."""
    counts = Counter(map(str.lower, levels))
    return sorted(
        {letter for level in levels if counts[level.lower()] > 1 for letter in level if letter.isupper()}
    )
