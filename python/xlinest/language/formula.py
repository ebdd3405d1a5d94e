"""Model text to a formula: the algebra of terms, as in R."""

from collections.abc import Collection, Iterable
from functools import lru_cache, reduce
from operator import or_

from xlinest.cells import LimitError, ModelError, limits
from xlinest.cells.wording import quoted
from xlinest.language.groupings import addends, is_absorb, random_part, read_absorbed, read_groupings
from xlinest.language.lags import calls_lag, with_lags_on_columns
from xlinest.language.parser import parse
from xlinest.language.syntax import (
    Bracket,
    Call,
    Chain,
    Constant,
    Dot,
    Name,
    Node,
    Unary,
    names,
    signed_number,
    unbracketed,
)
from xlinest.language.terms import Formula, Member, Term, Variable
from xlinest.language.tokens import split_list
from xlinest.language.variables import Headers, Scope

type _Terms = dict[int, None]
"""An ordered set of terms, each a set of bits that stand for members."""

_MOST_PRODUCTS = 1_000_000
_HIGHEST_POWER = 50


def models_of_each_response(source: str) -> list[str]:
    """Give `a ~ x` and `b ~ x` for `a, b ~ x`."""
    sides = split_list(source, "~") if "," in source else []
    responses = split_list(sides[0], ",") if len(sides) == 2 else []
    return [f"{response} ~ {sides[1]}" for response in responses] if len(responses) > 1 else [source]


@lru_cache(maxsize=256)
def _sides(source: str) -> tuple[Node, Node]:
    if len(models_of_each_response(source)) > 1:
        cure = "use LM_EACH to fit several, or put a header that holds a comma in [brackets]"
        raise ModelError(f"A model has one response; {cure}.", source)
    tree = parse(source)
    if not isinstance(tree, Chain) or tree.operators != ("~",):
        raise ModelError(
            'A model needs one "~" between the response and the predictors, as in "y ~ a + b".', source
        )
    return tree.operands[0], tree.operands[1]


def names_in(source: str) -> list[str]:
    """Give the columns that a model names, as typed. They tell which row is the header."""
    return [name.text for side in _sides(source) for name in names(side)]


@lru_cache(maxsize=256)
def _has_lags(source: str) -> bool:
    return any(map(calls_lag, _sides(source)))


def read_formula(source: str, headers: Headers, set_aside: Collection[str] = ()) -> Formula:
    """The headers in `set_aside` serve another purpose, so `.` leaves them out."""
    left, right = _sides(source)
    scope = Scope(source, headers)
    if _has_lags(source):
        left, right = with_lags_on_columns(scope, left), with_lags_on_columns(scope, right)
    response = scope.number(left)
    random = read_groupings(scope, right, response)
    absorbed = read_absorbed(scope, right, response)
    groups = [
        header for term in random + absorbed for variable in term.factors for header in variable.columns
    ]
    expansion = _Expansion(scope, response, [*set_aside, *groups])
    terms = expansion.total(right, is_whole=True)
    members = list(expansion.bits)
    expanded = [Term(members[bit] for bit in _bits(term)) for term in terms]
    if absorbed and (random or not terms):
        cure = "remove one of them" if random else "add one, or write the columns as factor() terms"
        scope.fail(
            right,
            f"absorb() {'cannot go with random intercepts' if random else 'needs a term beside it'}; {cure}.",
        )
    if not terms and not expansion.intercept:
        scope.fail(right, "the model has neither a term nor an intercept; add one.")
    return Formula(response, (), expansion.intercept or bool(absorbed), random, absorbed).with_terms(expanded)


def _bits(term: int) -> Iterable[int]:
    while term:
        yield (term & -term).bit_length() - 1
        term &= term - 1


class _Expansion:
    def __init__(self, scope: Scope, response: Variable, set_aside: Collection[str]) -> None:
        self.scope = scope
        self.response = response
        self.set_aside = {*set_aside, *response.columns}
        self.bits: dict[Member, int] = {}
        self.intercept = True
        self.is_removing = False
        self.products = 0

    def total(self, node: Node, is_whole: bool = False) -> _Terms:
        """Expand a sum, which alone may hold 0, 1 and minus signs. Groupings are read apart."""
        terms: _Terms = {}
        for sign, operand in addends(node):
            if is_whole and (random_part(operand) or is_absorb(operand)):
                continue
            if isinstance(operand, Unary) and operand.operator in ("+", "-"):
                sign, operand = "+" if sign == operand.operator else "-", operand.operand
            if isinstance(operand, Constant) and operand.value in (0, 1):
                self.intercept = ((sign == "+") == (operand.value == 1)) != self.is_removing
            elif sign == "+":
                terms = self.checked(terms, self.expand(operand))
            else:
                self.remove(terms, operand)
        return terms

    def remove(self, terms: _Terms, node: Node) -> None:
        """Within what is removed, `- 1` puts the intercept back, as in R."""
        self.is_removing = not self.is_removing
        found = [term for term in self.expand(node) if term in terms]
        self.is_removing = not self.is_removing
        if not found:
            text = quoted(self.scope.text_of(node))
            self.scope.fail(
                node, f"{text} is not in the model, so it cannot be removed; to subtract, write I(a - b)."
            )
        for term in found:
            del terms[term]

    def expand(self, node: Node) -> _Terms:
        scope = self.scope
        match node:
            case Call(function="absorb"):
                scope.fail(node, "absorb() stands alone in the sum, as in y ~ x + absorb(store, week).")
            case Name() | Call():
                return self.single(self.member(node), node)
            case Dot():
                return self.other_columns(node)
            case Chain(operators=("|", *_)) | Bracket() if random_part(node) or isinstance(node, Chain):
                scope.fail(node, "a random intercept stands alone in brackets, as in y ~ x + (1 | id).")
            case Bracket(items=(_,)):
                return self.total(node)
            case Chain(operators=("^",)):
                return self.power(node)
            case Chain() if node.operators[0] in ("*", "/", ":"):
                terms = self.expand(node.operands[0])
                for operator, operand in node.steps():
                    terms = self.combine(terms, operator, self.expand(operand))
                return terms
            case Constant(value=float()):
                cure = f"write a header as [{scope.text_of(node)}], and arithmetic inside I()"
                scope.fail(node, f"a number is not a term; {cure}.")
            case Constant(value=str()):
                scope.fail(node, f"a header is quoted with brackets; write [{node.value}].")
        scope.fail(node, f"{quoted(scope.text_of(node))} is not a term; join columns with +, *, : or /.")

    def combine(self, left: _Terms, operator: str, right: _Terms) -> _Terms:
        if operator == ":":
            return self.cross(left, right)
        if operator == "*":
            return self.checked(left | right, self.cross(left, right))
        return self.checked(dict(left), self.cross({reduce(or_, left, 0): None}, right))

    def cross(self, left: _Terms, right: _Terms) -> _Terms:
        self.products += len(left) * len(right)
        terms: _Terms = {}
        for first in left:
            self.checked(terms, dict.fromkeys(first | second for second in right))
            if self.products > _MOST_PRODUCTS:
                raise self.too_many()
        return terms

    def checked(self, terms: _Terms, more: _Terms) -> _Terms:
        terms.update(more)
        if len(terms) > limits.MODEL_COLUMNS:
            raise self.too_many()
        return terms

    def too_many(self) -> LimitError:
        return LimitError(
            f"The limit is {limits.MODEL_COLUMNS:,} model columns, but this model expands to more; "
            "use fewer terms or interactions."
        )

    def member(self, node: Name | Call) -> Member:
        if isinstance(node, Call) and node.function == "i" and len(node.arguments) == 1:
            inside = unbracketed(node.arguments[0])
            if isinstance(inside, Chain) and inside.operators == ("^",):
                base, exponent = unbracketed(inside.operands[0]), signed_number(inside.operands[1])
                if isinstance(base, Name) and exponent in range(1, _HIGHEST_POWER + 1):
                    return Member(self.scope.number(base), int(exponent or 0))
        return Member(self.scope.variable(node))

    def single(self, member: Member, node: Node) -> _Terms:
        if member == Member(self.response):
            self.scope.fail(
                node, f"{quoted(self.response.label)} is the response; remove it from the right side."
            )
        return {self.bits.setdefault(member, 1 << len(self.bits)): None}

    def other_columns(self, node: Dot) -> _Terms:
        headers = self.scope.headers
        others = [name for name in headers.table_names if name and name not in self.set_aside]
        limits.refuse_above(limits.MODEL_COLUMNS, len(others), "model columns", "name the columns to use")
        terms: _Terms = {}
        for name in others:
            header = self.scope.header(Name(name, node.span, bare=False))
            if not headers.is_empty(header):
                terms |= self.single(Member(Variable.of_column(header, headers.is_text(header))), node)
        return terms

    def power(self, node: Chain) -> _Terms:
        base, exponent = unbracketed(node.operands[0]), signed_number(node.operands[1])
        if exponent is None:
            self.scope.fail(node.operands[1], "expected a number as the power; for a column, write I(a^b).")
        whole = exponent >= 1 and exponent % 1 == 0
        if isinstance(base, Name | Call):
            variable, power = self.member(base)
            if variable.kind != "number":
                self.scope.fail(
                    node, f"{quoted(variable.label)} is a {variable.kind}, which has no powers; remove the ^."
                )
            if whole and power * exponent <= _HIGHEST_POWER:
                return self.single(Member(variable, power * int(exponent)), node)
            return self.single(Member(self.scope.number(node)), node)
        if not whole or isinstance(base, Chain) and any(isinstance(part, Constant) for part in base.operands):
            self.scope.fail(
                node,
                "only a sum of columns is crossed, to a whole power; for arithmetic, write it inside I().",
            )
        terms = start = self.expand(node.operands[0])
        for _ in range(int(min(exponent, len(start))) - 1):
            terms = self.cross(start, terms)
        return terms
