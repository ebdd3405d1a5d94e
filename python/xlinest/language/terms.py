"""What model text stands for: variables, the terms that multiply them, and the formula."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from xlinest.language.names import quote_name
from xlinest.language.syntax import Call, Name, Node, names, with_origins
from xlinest.language.transforms import IDENTITY, TRANSFORMS, Transform


@dataclass(frozen=True)
class Variable:
    """A column, or something computed from columns row by row. Equal texts make equal variables."""

    text: str
    """As model text, such as `factor([Body type], base='slim')`."""
    label: str = field(compare=False)
    """As results show it, such as `Body type`."""
    kind: Literal["number", "factor", "poly"]
    expression: Node = field(compare=False)
    """Its names are headers in their own spelling."""
    first_levels: tuple[str, ...] = field(default=(), compare=False)
    """The levels that `base` or `levels` put first."""
    degree: int = field(default=1, compare=False)
    """The number of columns of a `poly`."""

    def __hash__(self) -> int:
        return hash(self.text)

    @classmethod
    def of_column(cls, header: str, is_text: bool) -> Self:
        return cls(quote_name(header), header, "factor" if is_text else "number", Name(header, (0, 0)))

    def as_grouping(self) -> Variable:
        """Give the variable as it names groups, for which numbers need no `factor()`."""
        if isinstance(self.expression, Name) and not self.expression.derived:
            return Variable.of_column(self.columns[0], is_text=True)
        return self if self.kind == "factor" else replace(self, text=f"factor({self.text})", kind="factor")

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name.text for name in names(self.expression)))

    @cached_property
    def origins(self) -> tuple[Name, ...]:
        """Its columns, each derived one after those that it is made from."""
        return tuple(origin for name in names(self.expression) for origin in with_origins(name))

    @property
    def transform(self) -> Transform:
        """The outermost function of its expression, or the identity if there is none."""
        return TRANSFORMS[self.expression.function] if isinstance(self.expression, Call) else IDENTITY


class Member(NamedTuple):
    """One of the things that a term multiplies. Only numbers have powers above 1."""

    variable: Variable
    power: int = 1

    def raised(self, text: str) -> str:
        return text if self.power == 1 else f"{text}^{self.power}"


class Term:
    def __init__(self, members: Iterable[Member]) -> None:
        self.members = tuple(members)
        self.powers: dict[Variable, int] = {}
        for variable, power in self.members:
            self.powers[variable] = self.powers.get(variable, 0) + power
        self.factors = tuple(variable for variable in self.powers if variable.kind == "factor")
        self.monomial = frozenset(item for item in self.powers.items() if item[0].kind != "factor")
        """The numeric variables with their powers."""

    @property
    def label(self) -> str:
        return ":".join(member.raised(member.variable.label) for member in self.members) or "(Intercept)"

    @property
    def text(self) -> str:
        return ":".join(member.raised(member.variable.text) for member in self.members)

    def contains(self, other: Term) -> bool:
        """Tell whether `other` is marginal to this term: `a` to `a:b`, and `x` to `x^2`."""
        return self.powers != other.powers and all(
            self.powers.get(variable, 0) >= power for variable, power in other.powers.items()
        )

    def __repr__(self) -> str:
        return f"Term({self.label})"


@dataclass(frozen=True)
class Formula:
    response: Variable
    terms: tuple[Term, ...]
    """In R's order: by their number of members, then as written."""
    intercept: bool = True
    random: tuple[Term, ...] = ()
    """The groupings that have random intercepts."""
    absorbed: tuple[Term, ...] = ()
    """The groupings that are fitted as factors but get no coefficients. The intercept goes with them."""

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Those of the terms."""
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term.powers))

    @cached_property
    def groupings(self) -> tuple[Variable, ...]:
        """The variables that name the groups of the random intercepts and of the absorbed factors."""
        return tuple(
            dict.fromkeys(variable for term in self.random + self.absorbed for variable in term.factors)
        )

    @cached_property
    def terms_with(self) -> dict[Variable, list[Term]]:
        """For each variable of the right side, the terms that it is a member of."""
        found: dict[Variable, list[Term]] = {variable: [] for variable in self.variables}
        for term in self.terms:
            for variable in term.powers:
                found[variable].append(term)
        return found

    @cached_property
    def containing(self) -> dict[Term, list[Term]]:
        """For each term, the terms that contain it."""
        return {
            term: [other for other in self.terms_with[term.members[0].variable] if other.contains(term)]
            for term in self.terms
        }

    @property
    def text(self) -> str:
        fixed = [term.text for term in self.terms] + ([] if self.intercept else ["0"])
        if self.absorbed:
            fixed.append(f"absorb({', '.join(term.text for term in self.absorbed)})")
        right = [*(fixed or ["1"]), *(f"(1 | {term.text})" for term in self.random)]
        return f"{self.response.text} ~ {' + '.join(right)}"

    def with_terms(self, terms: Iterable[Term]) -> Self:
        return replace(self, terms=tuple(sorted(terms, key=lambda term: len(term.members))))

    def with_intercept(self) -> Self:
        return replace(self, intercept=True)
