"""Hypotheses about coefficients, as linear equations."""

import math
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from xlinest.cells import ModelError
from xlinest.cells.wording import quoted, suggestion
from xlinest.language.names import level_key, position_of
from xlinest.language.parser import parse_with_names
from xlinest.language.syntax import Bracket, Chain, Constant, Name, Node, Unary
from xlinest.language.tokens import tokenize

type _Sum = dict[str | None, float]
"""The weight of each label. None is the constant."""


class Equation(NamedTuple):
    """The weighted sum of the labeled coefficients is `target`."""

    text: str
    weights: dict[str, float]
    target: float


def read_hypothesis(source: str, labels: Sequence[str]) -> list[Equation]:
    """`labels` names the coefficients. `a = b = c` is two equations, and `a` alone is `a = 0`."""
    reader = _Reader(source, labels)
    tree = reader.tree()
    sides = [tree]
    if isinstance(tree, Chain) and tree.operators[0] in ("=", "<>", "<", ">", "<=", ">="):
        if set(tree.operators) != {"="}:
            reader.fail(tree, 'a hypothesis is an equation, and its test is two-sided; use "=".')
        sides = list(tree.operands)
    equations = []
    for left, right in zip(sides, sides[1:] or [Constant(0.0, tree.span)], strict=False):
        total = _added(reader.linear(left), reader.linear(right), -1)
        target = -total.pop(None, 0.0)
        weights = {label: weight for label, weight in total.items() if label and weight}
        if not weights or not all(map(math.isfinite, (target, *weights.values()))):
            reader.fail(tree, "this leaves no coefficient to test; name one, as in LM_COEF.")
        equations.append(Equation(source[left.span[0] : right.span[1]], weights, target))
    return equations


def _added(left: _Sum, right: _Sum, times: float) -> _Sum:
    return left | {label: left.get(label, 0.0) + times * weight for label, weight in right.items()}


class _Reader:
    def __init__(self, source: str, labels: Sequence[str]) -> None:
        self.source, self.labels = source, labels
        self.keys = set(map(level_key, labels))

    def fail(self, node: Node, message: str) -> NoReturn:
        raise ModelError(message, self.source, node.span)

    def tree(self) -> Node:
        tokens = tokenize(self.source, known=self.keys)
        for word, level in zip(tokens, tokens[1:], strict=False):
            if word.kind in ("word", "name") and self.source.startswith("[", word.span[1]):
                self.unknown(Name("", (word.span[0], level.span[1])))
        return parse_with_names(self.source, self.keys)

    def unknown(self, node: Node) -> NoReturn:
        typed = self.source[slice(*node.span)]
        self.fail(node, f"there is no coefficient {quoted(typed)}; {suggestion(typed, self.labels)}")

    def linear(self, node: Node) -> _Sum:
        match node:
            case Name():
                typed = node.text if level_key(node.text) in self.keys else f"({node.text})"
                place = position_of(typed, self.labels)
                return self.unknown(node) if place is None else {self.labels[place]: 1.0}
            case Constant(value=float() as value):
                return {None: value}
            case Bracket(items=(item,)):
                return self.linear(item)
            case Unary():
                return _added({}, self.linear(node.operand), -1 if node.operator == "-" else 1)
            case Chain() if node.operators[0] in ("+", "-", "*", "/"):
                total = self.linear(node.operands[0])
                for operator, operand in node.steps():
                    total = self.combined(node, total, operator, self.linear(operand))
                return total
        self.unknown(node)

    def combined(self, node: Node, left: _Sum, operator: str, right: _Sum) -> _Sum:
        if operator in "+-":
            return _added(left, right, 1 if operator == "+" else -1)
        if operator == "*" and left.keys() == {None}:
            left, right = right, left
        if right.keys() != {None} or operator == "/" and not right[None]:
            self.fail(
                node,
                "a hypothesis must be linear; multiply or divide coefficients only by numbers other than 0.",
            )
        return _added({}, left, right[None] if operator == "*" else 1 / right[None])
