"""Groupings in model text: random intercepts such as `(1 | block/plot)`, and `absorb(store, week)`."""

from typing import TypeGuard

from xlinest.cells import limits
from xlinest.cells.wording import quoted
from xlinest.language.syntax import Bracket, Call, Chain, Constant, Name, Node, names, unbracketed
from xlinest.language.terms import Member, Term, Variable
from xlinest.language.variables import Scope

_CROSSED_OR_NESTED = "write (1 | a) + (1 | b) if crossed, or (1 | a/b) if nested"


def random_part(node: Node) -> Chain | None:
    """Give what stands between the brackets of `(1 | id)`."""
    inside = unbracketed(node)
    if isinstance(node, Bracket) and isinstance(inside, Chain) and inside.operators[0] == "|":
        return inside
    return None


def addends(node: Node) -> list[tuple[str, Node]]:
    """Give the parts of a sum with their signs. A random intercept keeps its brackets."""
    node = node if random_part(node) else unbracketed(node)
    if isinstance(node, Chain) and node.operators[0] in ("+", "-"):
        return [("+", node.operands[0]), *node.steps()]
    return [("+", node)]


def read_groupings(scope: Scope, right: Node, response: Variable) -> tuple[Term, ...]:
    """Read the groupings of the random intercepts that the right side of a model adds."""
    found: list[list[Variable]] = []
    for sign, operand in addends(right):
        if not (bar := random_part(operand)):
            continue
        if sign == "-":
            scope.fail(operand, "a random intercept cannot be subtracted; join it with +, or leave it out.")
        for variables in _groupings(scope, bar):
            if _share_a_column(variables, response):
                scope.fail(bar, f"{quoted(response.label)} is the response, so it cannot name the groups.")
            found.append(variables)
    groupings = _distinct_terms(found)
    limits.refuse_above(limits.GROUPINGS, len(groupings), "random intercepts", "use fewer")
    return groupings


def is_absorb(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function == "absorb"


def read_absorbed(scope: Scope, right: Node, response: Variable) -> tuple[Term, ...]:
    """Read the groupings that the right side of a model absorbs."""
    found: list[list[Variable]] = []
    for sign, operand in addends(right):
        for argument in operand.arguments if is_absorb(operand) else ():
            if sign == "-":
                scope.fail(operand, "absorb() cannot be subtracted; join it with +, or leave it out.")
            variables = _columns(scope, argument, "write absorb(a, b), or absorb(a:b) for their combinations")
            if _share_a_column(variables, response):
                scope.fail(argument, f"{quoted(response.label)} is the response, so it cannot be absorbed.")
            found.append(variables)
    return _distinct_terms(found)


def _share_a_column(variables: list[Variable], response: Variable) -> bool:
    return any(set(variable.columns) & set(response.columns) for variable in variables)


def _distinct_terms(groupings: list[list[Variable]]) -> tuple[Term, ...]:
    """`a:b` and `b:a` are one grouping, which keeps its first spelling."""
    terms: dict[frozenset[Variable], Term] = {}
    for variables in groupings:
        terms.setdefault(frozenset(variables), Term(map(Member, dict.fromkeys(variables))))
    return tuple(terms.values())


def _groupings(scope: Scope, bar: Chain) -> list[list[Variable]]:
    """`a/b` stands for the groups of a, and for those of a:b within them."""
    if len(bar.operands) > 2:
        scope.fail(bar, f'expected one "|" here; {_CROSSED_OR_NESTED}.')
    effect, groups = map(unbracketed, bar.operands)
    if any(names(effect)):
        cure = f"write (1 | {scope.text_of(groups)}) for random intercepts"
        scope.fail(effect, f"this asks for a random slope, which is not supported; {cure}.")
    if not (isinstance(effect, Constant) and effect.value == 1):
        scope.fail(effect, f'expected 1 before the "|", as in (1 | {scope.text_of(groups)}).')
    is_nested = isinstance(groups, Chain) and set(groups.operators) == {"/"}
    found: list[list[Variable]] = [[]]
    for level in groups.operands if isinstance(groups, Chain) and is_nested else [groups]:
        found.append(found[-1] + _columns(scope, level, _CROSSED_OR_NESTED))
    return found[1:]


def _columns(scope: Scope, node: Node, cure: str) -> list[Variable]:
    node = unbracketed(node)
    if isinstance(node, Chain) and node.operators[0] == ":":
        return [variable for operand in node.operands for variable in _columns(scope, operand, cure)]
    if isinstance(node, Name | Call) and (variable := scope.variable(node)).kind != "poly":
        return [variable.as_grouping()]
    scope.fail(
        node,
        f"expected the column that names the groups, but found {quoted(scope.text_of(node))}; {cure}.",
    )
