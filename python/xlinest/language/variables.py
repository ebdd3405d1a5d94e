"""Checking the names, functions and arithmetic of one variable against the data's headers."""

import datetime
import re
from collections.abc import Sequence
from typing import NoReturn, Protocol

from xlinest.cells import ModelError, limits
from xlinest.cells.values import display
from xlinest.cells.wording import quoted, suggestion
from xlinest.language.conditions import checked_condition
from xlinest.language.names import name_key, quote_name, quote_text
from xlinest.language.syntax import (
    Bracket,
    Call,
    Chain,
    Constant,
    Lag,
    Name,
    Node,
    Unary,
    is_condition,
    names,
    setting,
    signed_number,
    unbracketed,
    written,
)
from xlinest.language.terms import Variable
from xlinest.language.tokens import tokenize
from xlinest.language.transforms import TRANSFORMS

_OPERATOR = re.compile(r"[-+*/:^(<>=]")
_SYNONYMS = {"log": "ln", "as.factor": "factor"}
_FUNCTIONS = (*TRANSFORMS, "log", "factor", "poly", "lag")
_DATE_FACTORS = [name for name, transform in TRANSFORMS.items() if transform.levels]


class Headers(Protocol):
    """What the language needs to know of the data."""

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def table_names(self) -> Sequence[str]:
        """Give the headers of the table itself, without those that stand beside it."""

    def header(self, name: str) -> str:
        """Give the header's own spelling, or a `ModelError` without a position."""

    def is_text(self, header: str) -> bool: ...

    def is_empty(self, header: str) -> bool: ...

    def is_date(self, header: str) -> bool: ...

    def is_logical(self, header: str) -> bool: ...

    def number_in(self, text: str) -> float | None:
        """Give the number or the date that a text spells, if it spells one."""

    def __contains__(self, name: str) -> bool: ...


class Scope:
    """A text that is being read against the data's headers."""

    def __init__(self, source: str, headers: Headers) -> None:
        self.source = source
        self.headers = headers
        for header in filter(_OPERATOR.search, headers.table_names):
            self._refuse_unquoted(header)

    def _refuse_unquoted(self, header: str) -> None:
        """Beside a column `x-1`, the text `x-1` may mean that column or the model without an intercept."""
        if "".join(name_key(header).split()) not in "".join(name_key(self.source).split()):
            return
        try:
            own = [(token.kind, name_key(token.text)) for token in tokenize(header)[:-1]]
        except ModelError:
            return
        tokens = tokenize(self.source)
        typed = [(token.kind, name_key(token.text)) for token in tokens]
        words = [text for kind, text in own if kind == "word"]
        for start in range(len(typed)) if words and len(own) > 1 and ("symbol", "~") not in own else ():
            if typed[start : start + len(own)] == own:
                message = f"the header {quoted(header)} needs quoting; write {quote_name(header)}"
                if other := [name for name in self.headers.names if name_key(name) in words]:
                    message += f" for that column, or put {other[0]} in [brackets] to compute from it"
                span = (tokens[start].span[0], tokens[start + len(own) - 1].span[1])
                raise ModelError(f"{message}.", self.source, span)

    def fail(self, node: Node, message: str) -> NoReturn:
        raise ModelError(message, self.source, node.span)

    def text_of(self, node: Node) -> str:
        return self.source[slice(*node.span)]

    def stored_header(self, node: Name) -> str:
        """Give the header of the data's own column, also where the name is a lag of it."""
        return node.derived.header if isinstance(node.derived, Lag) else self.header(node)

    def header(self, node: Name) -> str:
        if node.derived:
            return node.text
        try:
            return self.headers.header(node.text)
        except ModelError as unknown:
            # "Q1-Q2" and "km/h" fall apart at their operators.
            for header in self.headers.names:
                start = self.source.lower().find(header.lower(), max(0, node.span[1] - len(header)))
                if 0 <= start <= node.span[0] and len(header) > len(node.text) and node.bare:
                    self.fail(node, f"the header {quoted(header)} needs quoting; write {quote_name(header)}.")
            self.fail(node, str(unknown))

    def arithmetic(self, node: Node) -> Node:
        """Give the checked tree, with headers in their own spelling."""
        if is_condition(node):
            return checked_condition(self, node)
        match node:
            case Name():
                return node._replace(text=self.header(node))
            case Constant(value=float() | datetime.datetime()):
                return node
            case Bracket(items=(item,)):
                return node._replace(items=(self.arithmetic(item),))
            case Unary(operator="+" | "-"):
                return node._replace(operand=self.arithmetic(node.operand))
            case Chain() if node.operators[0] in ("+", "-", "*", "/", "^"):
                if node.operators[:2] == ("^", "^"):
                    self.fail(node, "a power of a power can be read in two ways; add brackets.")
                return node._replace(operands=tuple(map(self.arithmetic, node.operands)))
            case Call():
                function = self.function(node)
                if function not in TRANSFORMS or function in _DATE_FACTORS:
                    self.fail(node, f"{function}() does not give one number; use it as a term of its own.")
                return self._applied(node, function)
        self.fail(
            node, f"expected arithmetic on columns and numbers, but found {quoted(self.text_of(node))}."
        )

    def function(self, node: Call) -> str:
        function = _SYNONYMS.get(node.function, node.function)
        if function not in _FUNCTIONS:
            self.refuse_bracketed_header(node)
            if function == "error" and (groups := next(names(node), None)):
                cure = f"write (1 | {self.text_of(groups)}) in its place"
                self.fail(node, f"Error() is how R's aov names the subjects; {cure}.")
            hint = suggestion(node.function, ["I" if name == "i" else name for name in _FUNCTIONS])
            self.fail(node, f"{quoted(node.function)} is an unknown function; {hint}")
        if function == "lag":  # a model's own have become derived columns by now
            self.fail(node, "lag() can stand only in the model; make a column of it in the sheet.")
        return function

    def refuse_bracketed_header(self, node: Call) -> None:
        """A header such as `Price (net)` reads as a call."""
        typed = self.text_of(node)
        if any(header.lower().startswith(typed.lower()) for header in self.headers.table_names):
            self.header(Name(node.function + " ", node.span))
            self.fail(node, f"a header with brackets needs quoting; write {quote_name(typed)}.")

    def _applied(self, node: Call, function: str) -> Call:
        if len(node.arguments) != 1:
            self.fail(node, f"{function}() takes 1 argument, but got {len(node.arguments)}.")
        return Call(function, (self.arithmetic(node.arguments[0]),), node.span)

    def variable(self, node: Node) -> Variable:
        """Give what a name or a call on the right side stands for."""
        if isinstance(node, Name) and node.derived:
            is_text = self.headers.is_text(self.stored_header(node))
            return Variable(written(node, quote_name), node.text, "factor" if is_text else "number", node)
        if isinstance(node, Name):
            header = self.header(node)
            return Variable.of_column(header, self.headers.is_text(header))
        assert isinstance(node, Call)
        function = self.function(node)
        if function == "factor":
            return self._factor(node)
        if function == "poly":
            return self._poly(node)
        if function in _DATE_FACTORS:
            expression = self._with_column(self._applied(node, function))
            return Variable(written(expression, quote_name), written(expression), "factor", expression)
        return self.number(node)

    def number(self, node: Node) -> Variable:
        expression = unbracketed(self._with_column(self.arithmetic(node)))
        return Variable(written(expression, quote_name), written(expression), "number", expression)

    def _with_column(self, node: Node) -> Node:
        if not any(names(node)):
            self.fail(
                node,
                f"{quoted(self.text_of(node))} uses no column; write a header that is a number like [2024].",
            )
        return node

    def _factor(self, node: Call) -> Variable:
        subject, *settings = node.arguments
        is_date_factor = isinstance(subject, Call) and subject.function in _DATE_FACTORS
        inner = (
            self.variable(subject) if is_date_factor or isinstance(subject, Name) else self.number(subject)
        )
        chosen: dict[str, list[str]] = {}
        for argument in settings:
            name, value = setting(argument) or ("", argument)
            if name.lower() not in ("base", "levels") or name.lower() in chosen:
                self.fail(
                    argument, "after its column, factor() takes base='level' or levels=('a', 'b'), once each."
                )
            is_list = isinstance(value, Bracket) and name.lower() == "levels"
            chosen[name.lower()] = [self._level(item) for item in (value.items if is_list else [value])]  # type: ignore[union-attr]
        if inner.kind == "factor" and not chosen:
            return inner
        text = inner.text
        if "base" in chosen:
            text += f", base={quote_text(chosen['base'][0])}"
        if "levels" in chosen:
            text += f", levels=({', '.join(map(quote_text, chosen['levels']))})"
        first = (*chosen.get("base", ()), *chosen.get("levels", ()))
        return Variable(f"factor({text})", inner.label, "factor", inner.expression, first)

    def _level(self, node: Node) -> str:
        if (number := signed_number(node)) is not None:
            return display(number)
        if isinstance(node, Name):
            return node.text
        if isinstance(node, Constant):
            return node.value if isinstance(node.value, str) else self.text_of(node)
        self.fail(node, f"expected a level in quotes, but found {quoted(self.text_of(node))}.")

    def _poly(self, node: Call) -> Variable:
        name, value = setting(node.arguments[-1]) or ("degree", node.arguments[-1])
        degree = signed_number(value)
        if len(node.arguments) != 2 or name.lower() != "degree" or not degree or degree < 1 or degree % 1:
            self.fail(
                node,
                "poly() takes a column and a whole degree, as in poly(x, 2); for raw powers write x + x^2.",
            )
        limits.refuse_above(limits.MODEL_COLUMNS, int(degree), "model columns", "lower the degree")
        inner = self.number(node.arguments[0])
        text, label = (f"poly({spelling}, {degree:.0f})" for spelling in (inner.text, inner.label))
        return Variable(text, label, "poly", inner.expression, degree=int(degree))
