"""From the linear predictor to the response: the inverse of the link, then of the response's transform."""

import math

import numpy as np

from xlinest.cells import ArgumentError
from xlinest.cells.literals import literal
from xlinest.data.split import Floats
from xlinest.language.syntax import Call, Chain, Name, Node, Unary, is_condition, names, unbracketed
from xlinest.language.transforms import IDENTITY, TRANSFORMS, Inverse, linear_inverse, power_inverse
from xlinest.models.model import Estimates, Model


class ResponseScale:
    """The scale that the option `scale` asks for. A value that has no place on it is NaN.

    "" undoes only the link, "original" undoes the response's transform too, and "model" undoes neither.
    """

    def __init__(self, model: Model, scale: str = "original") -> None:
        self._model = model
        self._steps: list[Inverse] = []
        self.log_base: float | None = None
        """If a difference in the linear predictor is the logarithm of a ratio on this scale, its base."""
        if model.link and scale != "model":
            self._steps.append(model.link.inverse)
            self.log_base = math.e
        node = unbracketed(model.formula.response.expression)
        if scale == "original" and not isinstance(node, Name):
            if len(list(names(node))) != 1:
                raise self._refusal()
            is_of_column = isinstance(node, Call) and isinstance(unbracketed(node.arguments[0]), Name)
            self.log_base = (
                model.formula.response.transform.log_base if is_of_column and not model.link else None
            )
            while not isinstance(node, Name):
                node = unbracketed(self._undo_outermost(node))

    @property
    def is_identity(self) -> bool:
        return not self._steps

    @property
    def is_geometric(self) -> bool:
        """Whether a mean on this scale is a geometric mean."""
        return bool(self.log_base) and not self._model.link

    def __call__(self, values: Floats) -> tuple[Floats, Floats]:
        """Give the values on this scale, and the derivative of each."""
        slope = np.ones(len(values))
        for step in self._steps:
            values, slope = step.value(values), slope * step.derivative(values)
        return values, slope

    def estimates(self, estimates: Estimates) -> Estimates:
        """Give the estimates on this scale, with standard errors by the delta method."""
        value, slope = self(estimates.value)
        return estimates._replace(value=value, error=estimates.error * np.abs(slope))

    def interval(self, lower: Floats, upper: Floats, middle: Floats) -> tuple[Floats, Floats]:
        """Give the ends of intervals on this scale, in order. An end beyond a pole, as of 1/y, is NaN."""
        if self.is_identity:
            return lower, upper
        (lower, _), (upper, _), (middle, slope) = self(lower), self(upper), self(middle)
        lower, upper = np.where(slope < 0, upper, lower), np.where(slope < 0, lower, upper)
        return np.where(lower <= middle, lower, np.nan), np.where(upper >= middle, upper, np.nan)

    def sheet_formula(self, linear_predictor: str) -> str:
        """Give a sheet's formula for the value on this scale, from one for the linear predictor."""
        text = linear_predictor
        for step in self._steps:
            text = step.sheet(text)
        return text

    def _refusal(self) -> ArgumentError:
        label = self._model.formula.response.label
        return ArgumentError(
            f"scale=original cannot undo {label}, which has no one inverse; remove the option."
        )

    def _undo_outermost(self, node: Node) -> Node:
        """Add the step that undoes the outermost operation, and return what that was applied to."""
        if is_condition(node):
            raise self._refusal()
        if isinstance(node, Unary):
            self._steps.append(linear_inverse(-1.0 if node.operator == "-" else 1.0))
            return node.operand
        if isinstance(node, Chain):
            return self._undo_operator(node)
        assert isinstance(node, Call)
        transform = TRANSFORMS[node.function]
        if transform.standardizes:
            mean, deviation = self._model.variables.arithmetic.standardizing(node)
            self._steps.append(linear_inverse(deviation, mean))
        elif transform.inverse is None:
            raise self._refusal()
        elif transform is not IDENTITY:
            self._steps.append(transform.inverse)
        return node.arguments[0]

    def _undo_operator(self, node: Chain) -> Node:
        """Add the step that undoes the last operator, and return its operand that holds the column."""
        operator, (*first, right) = node.operators[-1], node.operands
        left = Chain(tuple(first), node.operators[:-1], node.span) if len(first) > 1 else first[0]
        on_left = any(names(left))
        inner, other = (left, right) if on_left else (right, left)
        evaluate, numbers = self._model.variables.arithmetic.evaluate, self._model.sample.numbers
        constant = evaluate(other, numbers)
        if operator == "+" or operator == "-" and on_left:
            step = linear_inverse(1.0, -constant if operator == "+" else constant)
        elif operator == "-":
            step = linear_inverse(-1.0, constant)
        elif operator == "*" or operator == "/" and on_left:
            step = linear_inverse(1 / constant if operator == "*" else constant)
        elif operator == "/":
            sheet = f"({literal(float(constant))})/({{}})".format
            step = Inverse(lambda z: constant / z, lambda z: -constant / z**2, sheet)
        elif on_left and constant and evaluate(inner, numbers).min() >= 0:
            step = power_inverse(constant)
        else:
            raise self._refusal()
        self._steps.append(step)
        return inner


def has_own_units(model: Model) -> bool:
    """Tell whether the response's transform can be undone, to give values of its column."""
    try:
        ResponseScale(model, "original")
    except ArgumentError:
        return False
    return True


def own_scale(model: Model, scale: str = "") -> ResponseScale:
    """Give the scale that the option asks for: by default the response's own units, if it has them."""
    return ResponseScale(model, scale or ("original" if has_own_units(model) else ""))
