"""The tree that the parser gives, and the ways to read it and to write it back."""

import datetime
from collections.abc import Callable, Iterator
from typing import NamedTuple

from xlinest.cells.values import display
from xlinest.language.names import quote_text
from xlinest.language.tokens import Span


class Name(NamedTuple):
    text: str
    span: Span
    bare: bool = True
    derived: Lag | TextMatch | None = None
    """How a column that the data lacks is made from those that it has."""


class Lag(NamedTuple):
    """A column as it was some steps of time earlier."""

    header: str
    steps: int


class TextMatch(NamedTuple):
    """1 where a column equals a text or another column, and 0 elsewhere."""

    column: Name
    other: Name | str
    number: str | None = None
    """The standard spelling of a text that was typed as a number."""
    unquoted: tuple[str, Span] | None = None
    """Where the text was typed without quotes. It may then be a misspelled header."""

    @property
    def columns(self) -> list[Name]:
        return [side for side in (self.column, self.other) if isinstance(side, Name)]


class Constant(NamedTuple):
    value: float | str | datetime.datetime
    span: Span


class Dot(NamedTuple):
    span: Span


class Call(NamedTuple):
    function: str
    arguments: tuple[Node, ...]
    span: Span


class Bracket(NamedTuple):
    """One item in round brackets, or a list of them."""

    items: tuple[Node, ...]
    span: Span


class Unary(NamedTuple):
    operator: str
    operand: Node
    span: Span


class Chain(NamedTuple):
    """Operands joined left to right by operators of one precedence. Flat, so that long sums nest nothing."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]
    span: Span

    def steps(self) -> Iterator[tuple[str, Node]]:
        return zip(self.operators, self.operands[1:], strict=True)


type Node = Name | Constant | Dot | Call | Bracket | Unary | Chain

COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
LOGIC = ("and", "or", "not")


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Call():
            return node.arguments
        case Bracket():
            return node.items
        case Unary():
            return (node.operand,)
        case Chain():
            return node.operands
    return ()


def unbracketed(node: Node) -> Node:
    while isinstance(node, Bracket) and len(node.items) == 1:
        node = node.items[0]
    return node


def setting(node: Node) -> tuple[str, Node] | None:
    """Give the two sides of `name = value`."""
    if isinstance(node, Chain) and node.operators == ("=",) and isinstance(node.operands[0], Name):
        return node.operands[0].text, node.operands[1]
    return None


def is_setting_of(node: Node, child: Node) -> bool:
    """Tell whether the child is a setting such as `base='a'`. A function's first argument is never one."""
    return isinstance(node, Call) and child is not node.arguments[0] and setting(child) is not None


def is_condition(node: Node) -> bool:
    """Tell whether the outermost operator gives true or false."""
    if isinstance(node, Unary):
        return node.operator == "not"
    return isinstance(node, Chain) and node.operators[0] in (*COMPARISONS, *LOGIC)


def derived_name(derived: Lag | TextMatch, span: Span) -> Name:
    """Give the name of a derived column, whose header is the way that it is written."""
    name = Name("", span, derived=derived)
    return name._replace(text=written(name))


def with_origins(name: Name) -> Iterator[Name]:
    """Give the columns that a derived column is made from, and then itself."""
    if isinstance(name.derived, Lag):
        yield Name(name.derived.header, name.span)
    elif name.derived:
        for column in name.derived.columns:
            yield from with_origins(column)
    yield name


def names(node: Node) -> Iterator[Name]:
    """Give the names that stand for columns, in order. A function's settings, such as `base=`, hold none."""
    if isinstance(node, Name):
        yield node
    for child in children(node):
        if not is_setting_of(node, child):
            yield from names(child)


def signed_number(node: Node) -> float | None:
    """Give the value of `2`, `-0.5` or `(2)`."""
    node = unbracketed(node)
    if (
        isinstance(node, Unary)
        and node.operator in "+-"
        and (value := signed_number(node.operand)) is not None
    ):
        return -value if node.operator == "-" else value
    return node.value if isinstance(node, Constant) and isinstance(node.value, float) else None


def written(node: Node, spell: Callable[[str], str] = str) -> str:
    """Write arithmetic in its standard spelling, with each name passed through `spell`."""
    parts = [written(child, spell) for child in children(node)]
    match node:
        case Name(derived=Lag(header, steps)):
            return f"lag({spell(header)}, {steps})"
        case Name(derived=TextMatch(column, other)):
            right = written(other, spell) if isinstance(other, Name) else quote_text(other)
            return f"{written(column, spell)} = {right}"
        case Name():
            return spell(node.text)
        case Constant(value=datetime.datetime() as moment):
            return str(moment).removesuffix(" 00:00:00")
        case Constant():
            return display(node.value)
        case Call():
            return f"{'I' if node.function == 'i' else node.function}({', '.join(parts)})"
        case Bracket():
            return f"({', '.join(parts)})"
        case Unary(operator="not", operand=Name(derived=TextMatch(column))):
            left = written(column, spell)
            return f"{left} <>{parts[0].removeprefix(f'{left} =')}"
        case Unary(operator="not"):
            return f"not {parts[0]}"
        case Unary():
            return node.operator + parts[0]
        case Chain():
            joints = (operator if operator in "^/" else f" {operator} " for operator in node.operators)
            return parts[0] + "".join(joint + part for joint, part in zip(joints, parts[1:], strict=True))
    return "."
