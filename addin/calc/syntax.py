"""This reads and writes the text of formulas, as Calc's programming interface spells it. It needs no Calc."""

import itertools
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_TOKEN = re.compile(r""""(?:[^"]|"")*"|'(?:[^']|'')*'|\{[^{}]*\}|(?P<function>[\w.]*)\(|[;)]""")
_REFERENCE = re.compile(
    r"(?:\$?(?:'(?:[^']|'')*'|\w+)\.)?\$?\w+\$?\d*(?::(?:\$?(?:'(?:[^']|'')*'|\w+)\.)?[$\w]+)?"
)
_COMPARES_TEXT = re.compile(r"LOOKUP\(|MATCH\(|SWITCH\(|UNIQUE\(|.=|<>")
_RESULT_ARGUMENTS = {"IF": slice(1, 3), "IFERROR": slice(0, 2), "IFNA": slice(0, 2)}
"""The functions that hand on one of their arguments as it is."""
_REARRANGES = re.compile(
    r"(?:.*\.)?(?:FILTER|SORT|SORTBY|UNIQUE|TRANSPOSE|INDEX|OFFSET|TAKE|DROP|CHOOSE(?:COL|ROW)S|(?P<all>[HV]STACK))"
)
TRUE, FALSE = "TRUE()", "FALSE()"


class Invocation(NamedTuple):
    """A function with its arguments, and where it starts and ends in the formula."""

    function: str
    arguments: list[str]
    start: int
    end: int


def invocations(formula: str) -> Iterator[Invocation]:
    """Yield the calls in the order in which they close. Brackets that only group have no function's name."""
    opened: list[tuple[re.Match[str], list[int]]] = []
    for token in _TOKEN.finditer(formula):
        if token["function"] is not None:
            opened.append((token, [token.end()]))
        elif opened and token[0] in ";)":
            first, cuts = opened[-1]
            cuts.append(token.end())
            if token[0] == ")":
                opened.pop()
                arguments = [formula[a : b - 1].strip() for a, b in itertools.pairwise(cuts)]
                yield Invocation(first["function"].upper(), arguments, first.start(), token.end())


def whole_invocation(expression: str) -> Invocation | None:
    """Give the function that the expression consists of, if it is nothing else."""
    return next(
        (one for one in invocations(expression) if (one.start, one.end) == (0, len(expression))), None
    )


def outcomes(expression: str, without_else: str = FALSE) -> set[str]:
    """Give the parts of an expression that can become its value. An IF may lack its third argument."""
    whole = whole_invocation(expression)
    if not whole or whole.function not in _RESULT_ARGUMENTS:
        return {expression}
    branches = [*whole.arguments, without_else][_RESULT_ARGUMENTS[whole.function]]
    return {outcome for branch in branches for outcome in outcomes(branch, without_else)}


def rearranged(expression: str) -> set[str]:
    """Give the arguments whose cells FILTER, SORT or the like hands on, anywhere in the expression."""
    return {
        argument
        for found in invocations(expression)
        if (kind := _REARRANGES.fullmatch(found.function))
        for argument in (found.arguments if kind["all"] else found.arguments[:1])
    }


def ranges_in(expression: str) -> list[str]:
    """Give whatever is spelled like an address or a name in the expression."""
    return [found[0] for found in _REFERENCE.finditer(_without_texts(expression))]


def _without_texts(expression: str) -> str:
    return re.sub(r'"[^"]*"', "", expression)


def with_comparable_text(formula: str, functions: Collection[str]) -> str:
    """Give an array formula in which lookups and `=` work on the text that these functions return.

    Calc compares texts by their place in a pool of strings, and leaves those of an add-in's array out of the
    pool. Joining a text to "" puts it there. `xlinest.actions.repair` takes this wrapping off again.
    """
    outermost: list[Invocation] = []
    for found in invocations(formula):
        if found.function in functions:
            outermost = [inner for inner in outermost if inner.end <= found.start] + [found]
    for _, _, start, end in reversed(outermost):
        joined = f'LET(lm_result;{formula[start:end]};IF(ISTEXT(lm_result);lm_result&"";lm_result))'
        formula = formula[:start] + joined + formula[end:]
    return formula


def compares_text(formula: str) -> bool:
    """Tell whether the formula looks something up or compares it."""
    return bool(_COMPARES_TEXT.search(_without_texts(formula).upper()))
