"""The one grammar of model text, filters and hypotheses: a Pratt parser and its tree."""

import datetime
import math
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from xlinest.cells import ModelError, limits
from xlinest.cells.values import display
from xlinest.cells.wording import quoted
from xlinest.language.names import quote_text
from xlinest.language.tokens import Span, Token, tokenize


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
_PRECEDENCE = {"~": 1, "|": 2, "or": 2, "and": 3, "+": 6, "-": 6, "*": 7, "/": 7, ":": 9, "^": 10}
_PRECEDENCE |= dict.fromkeys(COMPARISONS, 5)
_PREFIX = {"not": 4, "+": 8, "-": 8}
_SYNONYMS = {"==": "=", "!=": "<>", "||": "|"}
_LOGIC = ("and", "or", "not")


@lru_cache(maxsize=256)
def parse(source: str, logic: bool = False) -> Node:
    """With `logic`, the words and, or and not are operators. In an `I()` that compares they always are."""
    tokens = tokenize(source, _LOGIC, everywhere=logic)
    for token in tokens if logic else ():
        if token.kind == "symbol" and token.text in ("|", "||"):
            cure = 'join conditions with "or", and write a header that holds it in [brackets]'
            raise ModelError(f"{quoted(token.text)} has no meaning here; {cure}.", source, token.span)
    return _Parser(source, tokens).whole()


def parse_with_names(source: str, known: Collection[str]) -> Node:
    """Names whose `level_key` is `known` need no quotes."""
    return _Parser(source, tokenize(source, known=known)).whole()


class _Parser:
    def __init__(self, source: str, tokens: list[Token]) -> None:
        self.source = source
        self.tokens = tokens[::-1]
        self.end = 0
        self.depth = 0

    def whole(self) -> Node:
        node = self.expression(0)
        if self.tokens[-1].kind != "end":
            raise self.unexpected("an operator")
        return node

    def symbol(self) -> str:
        token = self.tokens[-1]
        return _SYNONYMS.get(token.text, token.text) if token.kind == "symbol" else ""

    def take(self) -> Token:
        self.end = self.tokens[-1].span[1]
        return self.tokens.pop()

    def unexpected(self, expected: str) -> ModelError:
        token = self.tokens[-1]
        found = "the end" if token.kind == "end" else quoted(self.source[slice(*token.span)])
        hint = "; numbers take a decimal point" if self.symbol() == "," else ""
        return ModelError(f"expected {expected}, but found {found}{hint}.", self.source, token.span)

    def expression(self, floor: int) -> Node:
        start = self.tokens[-1].span[0]
        left = self.operand(floor)
        while (level := _PRECEDENCE.get(self.symbol(), 0)) > floor:
            operands, operators = [left], []
            while _PRECEDENCE.get(self.symbol()) == level:
                operators.append(self.symbol())
                self.take()
                operands.append(self.expression(level))
            left = Chain(tuple(operands), tuple(operators), (start, self.end))
        return left

    def operand(self, floor: int) -> Node:
        symbol = self.symbol()
        if self.tokens[-1].kind == "end" or symbol not in ("", ".", "(", *_PREFIX):
            raise self.unexpected("a name or a number")
        token = self.take()
        start = token.span[0]
        if symbol == ".":
            return Dot(token.span)
        if symbol == "(":
            return Bracket(self.items(token), (start, self.end))
        if symbol:
            self.descend()
            operand = self.expression(max(floor, _PREFIX[symbol]))
            self.depth -= 1
            return Unary(symbol, operand, (start, self.end))
        if token.kind == "word" and self.symbol() == "(":
            return Call(token.text.lower(), self.items(self.take()), (start, self.end))
        if token.kind in ("word", "name"):
            return Name(token.text, token.span, token.kind == "word")
        if token.kind == "date":
            return Constant(datetime.datetime.fromisoformat(token.text), token.span)
        if token.kind == "number" and math.isinf(float(token.text)):
            raise ModelError("this number is too large for a spreadsheet.", self.source, token.span)
        return Constant(float(token.text) if token.kind == "number" else token.text, token.span)

    def items(self, opening: Token) -> tuple[Node, ...]:
        self.descend()
        items = [self.expression(0)]
        while self.symbol() == ",":
            self.take()
            items.append(self.expression(0))
        if self.tokens[-1].kind == "end":
            raise ModelError('this "(" is never closed; add ")".', self.source, opening.span)
        if self.symbol() != ")":
            raise self.unexpected('")"')
        self.take()
        self.depth -= 1
        return tuple(items)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTED_BRACKETS:
            ahead = sum(token[:2] == ("symbol", "(") for token in self.tokens)
            limits.refuse_above(limits.NESTED_BRACKETS, self.depth + ahead, "nested brackets", "simplify it")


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
    return isinstance(node, Chain) and node.operators[0] in (*COMPARISONS, *_LOGIC)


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
