"""The derivatives of a design's variables and columns by a column of the data, by the chain rule."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from xlinest.data.split import Floats
from xlinest.design.design import Design, StripFields
from xlinest.design.variables import Variables
from xlinest.language.syntax import (
    Bracket,
    Call,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    children,
    is_condition,
    names,
)
from xlinest.language.terms import Variable
from xlinest.language.transforms import TRANSFORMS


def sloped_columns(node: Node) -> list[str]:
    """List the columns in which an expression has a slope. One that moves in steps, like `year`, has none.

    A condition is constant on either side of its edge, so `(x > 3) * z` has a slope in z alone.
    """
    return list(dict.fromkeys(_outside_conditions(node))) if _is_smooth(node) else []


def _outside_conditions(node: Node) -> Iterator[str]:
    if isinstance(node, Name):
        yield node.text
    elif not is_condition(node):
        for child in node.arguments[:1] if isinstance(node, Call) else children(node):
            yield from _outside_conditions(child)


def _is_smooth(node: Node) -> bool:
    if is_condition(node):
        return True
    match node:
        case Name() | Constant():
            return True
        case Bracket():
            return _is_smooth(node.items[0])
        case Unary():
            return node.operator in "+-" and _is_smooth(node.operand)
        case Chain():
            return set(node.operators) <= set("+-*/^") and all(map(_is_smooth, node.operands))
        case Call() if transform := TRANSFORMS.get(node.function):
            return bool(transform.derivative or transform.standardizes) and _is_smooth(node.arguments[0])
    return False


def variable_slope(variables: Variables, variable: Variable, header: str) -> Floats:
    """Give the derivative of a smooth variable in each used row.

    That of a `poly` has a row for each degree.
    """
    slope: Floats = np.broadcast_to(
        _derivative(variables, variable.expression, header), variables.sample.size
    )
    if variable.kind != "poly":
        return slope
    inner = variables.arithmetic.evaluate(variable.expression, variables.sample.numbers)
    return variables.polynomials[variable].slopes(inner) * slope


def _derivative(variables: Variables, node: Node, header: str) -> Any:
    def value(inner: Node) -> Any:
        return variables.arithmetic.evaluate(inner, variables.sample.numbers)

    if is_condition(node) or all(name.text != header for name in names(node)):
        return 0.0
    match node:
        case Name():
            return 1.0
        case Bracket():
            return _derivative(variables, node.items[0], header)
        case Unary():
            return _derivative(variables, node.operand, header) * (-1 if node.operator == "-" else 1)
        case Chain():
            slope = _derivative(variables, node.operands[0], header)
            for count, (operator, right) in enumerate(node.steps(), 1):
                right_slope = _derivative(variables, right, header)
                if operator in "+-":
                    slope = slope + right_slope if operator == "+" else slope - right_slope
                else:
                    left = Chain(node.operands[:count], node.operators[: count - 1], node.span)
                    slope = _product_rule(operator, value(left), slope, value(right), right_slope)
            return slope
    assert isinstance(node, Call)
    transform, inner_slope = TRANSFORMS[node.function], _derivative(variables, node.arguments[0], header)
    if transform.derivative:
        return transform.derivative(value(node.arguments[0])) * inner_slope
    return inner_slope / variables.arithmetic.standardizing(node).deviation


def _product_rule(operator: str, a: Any, a_slope: Any, b: Any, b_slope: Any) -> Any:
    """Give the derivative of `a * b`, `a / b` or `a ^ b`."""
    if operator == "*":
        return a_slope * b + a * b_slope
    if operator == "/":
        return (a_slope - a / b * b_slope) / b
    by_base = b * a ** (b - 1) * a_slope if np.any(a_slope) else 0.0
    return by_base + (a**b * np.log(a) * b_slope if np.any(b_slope) else 0.0)


def slope_strips(
    design: Design, values: Mapping[Variable, Any], variable: Variable, slope: Floats
) -> Iterator[StripFields]:
    """Give the derivatives of the columns that hold a variable, from its own slope in each row."""
    for number in design.parts_with[variable]:
        part = design.fitted[number]
        if variable.kind == "poly":
            yield from design.part_strips(number, {**values, variable: slope}, {})
            continue
        place = [other for other in part.term.powers if other in design.scalings].index(variable)
        for cells, columns, powers in design.part_strips(number, values, {}):
            own, center, exponent = powers[place]
            inner = (exponent * design.scalings[variable].applied(slope), 0.0, 1)
            yield cells, columns, [*powers[:place], (own, center, exponent - 1), inner, *powers[place + 1 :]]
