"""The one grammar of model text, filters and hypotheses: a Pratt parser."""

import datetime
import math
from collections.abc import Collection
from functools import lru_cache

from xlinest.cells import ModelError, limits
from xlinest.cells.wording import quoted
from xlinest.language.syntax import COMPARISONS, LOGIC, Bracket, Call, Chain, Constant, Dot, Name, Node, Unary
from xlinest.language.tokens import Token, tokenize

_PRECEDENCE = {"~": 1, "|": 2, "or": 2, "and": 3, "+": 6, "-": 6, "*": 7, "/": 7, ":": 9, "^": 10}
_PRECEDENCE |= dict.fromkeys(COMPARISONS, 5)
_PREFIX = {"not": 4, "+": 8, "-": 8}
_SYNONYMS = {"==": "=", "!=": "<>", "||": "|"}


@lru_cache(maxsize=256)
def parse(source: str, logic: bool = False) -> Node:
    """With `logic`, the words and, or and not are operators. In an `I()` that compares they always are."""
    tokens = tokenize(source, LOGIC, everywhere=logic)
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
