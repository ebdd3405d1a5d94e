"""Checking a condition, of the option `where` or inside `I()`. The checked tree is arithmetic on 1 and 0.

A comparison of texts becomes the name of a derived column, so that only numbers are left to compute with.
"""

import datetime
import re
from typing import TYPE_CHECKING

from xlinest.cells.values import display
from xlinest.cells.wording import quoted
from xlinest.language.syntax import (
    COMPARISONS,
    Bracket,
    Chain,
    Constant,
    Name,
    Node,
    TextMatch,
    Unary,
    derived_name,
    is_condition,
    names,
    unbracketed,
)

if TYPE_CHECKING:
    from xlinest.language.variables import Scope

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_LOOSE_DATE = re.compile(r"\d{1,4}([/-])\d{1,2}\1\d{1,4}")
_LOOSE_YEAR = re.compile(r"(19|20)\d\d([/-]\d\d?|\d\d|\d{4})?|\d\d?[/-]\d{1,4}")


def checked_condition(scope: Scope, node: Node) -> Node:
    """Give the checked tree of something that must be true or false."""
    if isinstance(node, Bracket) and len(node.items) == 1:
        return node._replace(items=(checked_condition(scope, node.items[0]),))
    if isinstance(node, Unary) and is_condition(node):
        return node._replace(operand=checked_condition(scope, node.operand))
    if isinstance(node, Chain) and node.operators[0] in COMPARISONS:
        if len(node.operators) > 1:
            scope.fail(node, 'compare two things at a time, as in "x > 1 and x < 5".')
        return _comparison(scope, node)
    if isinstance(node, Chain) and "|" in node.operators:
        scope.fail(node, 'join conditions with "or", not with "|".')
    if isinstance(node, Chain) and is_condition(node):
        return node._replace(operands=tuple(checked_condition(scope, one) for one in node.operands))
    if isinstance(node, Name) and scope.headers.is_logical(scope.stored_header(node)):
        return scope.arithmetic(node)
    scope.fail(node, f'expected a comparison such as "x >= 8", but found {quoted(scope.text_of(node))}.')


def _comparison(scope: Scope, node: Chain) -> Node:
    (left, right), relation = node.operands, node.operators[0]
    if not any(names(left)):
        left, relation, right = right, _MIRRORED.get(relation, relation), left
    if not any(names(left)):
        scope.fail(node, "this comparison uses no column; write a header that is a number like [2024].")
    column, literal = unbracketed(left), _literal(scope, unbracketed(right))
    is_word = isinstance(literal, str) and scope.headers.number_in(literal) is None
    is_text = isinstance(column, Name) and scope.headers.is_text(scope.stored_header(column))
    for side, other in () if is_text else ((left, right), (right, left)):
        _refuse_loose_date(scope, unbracketed(side), unbracketed(other), is_word)
    if isinstance(column, Name) and (is_text or is_word):
        if relation not in ("=", "<>"):
            scope.fail(node, f"text is compared with = or <>, not with {relation}.")
        match = _text_match(scope, column._replace(text=scope.header(column)), unbracketed(right), literal)
        equal = derived_name(match, node.span)
        return equal if relation == "=" else Unary("not", equal, node.span)
    return Chain((_number(scope, left), _number(scope, right)), (relation,), node.span)


def _is_header(scope: Scope, node: Name) -> bool:
    return bool(node.derived) or node.text in scope.headers


def _literal(scope: Scope, node: Node) -> float | str | datetime.datetime | None:
    """A bare word that is no header is text."""
    if isinstance(node, Name) and node.bare and not _is_header(scope, node):
        return {"true": 1.0, "false": 0.0}.get(node.text.lower(), node.text)
    return node.value if isinstance(node, Constant) else None


def _text_match(scope: Scope, column: Name, other: Node, literal: object) -> TextMatch:
    if literal is None and isinstance(other, Name):
        return TextMatch(column, other._replace(text=scope.header(other)))
    if isinstance(other, Constant) and isinstance(other.value, str):
        return TextMatch(column, other.value)
    number = display(literal) if isinstance(other, Constant) else None
    return TextMatch(column, scope.text_of(other), number, (scope.source, other.span))


def _number(scope: Scope, node: Node) -> Node:
    literal = _literal(scope, unbracketed(node))
    value = scope.headers.number_in(literal) if isinstance(literal, str) else literal
    return scope.arithmetic(node) if value is None else Constant(value, node.span)


def _refuse_loose_date(scope: Scope, node: Node, other: Node, is_word: bool) -> None:
    """`03/04/2024` is a division or a word, and `2024` a day in 1905: each could let every row pass."""
    typed = scope.text_of(node).strip("'\"")
    is_loose = _LOOSE_DATE.fullmatch(typed)
    against_dates = (
        isinstance(other, Name)
        and _is_header(scope, other)
        and scope.headers.is_date(scope.stored_header(other))
    )
    is_arithmetic = is_loose and isinstance(node, Chain)
    if is_arithmetic or against_dates and (is_loose and is_word or _LOOSE_YEAR.fullmatch(typed)):
        scope.fail(node, f"write {quoted(typed)} as a whole date like 2024-12-31, or use year().")
