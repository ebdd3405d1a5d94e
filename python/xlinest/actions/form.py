"""The model behind the dialog's tick boxes. It is the parsed model text, so nothing typed is lost."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

from xlinest.actions.proposals import natural_baseline, natural_order
from xlinest.actions.records import records_in
from xlinest.cells import XlinestError
from xlinest.data.dataset import Dataset
from xlinest.language.formula import read_formula
from xlinest.language.names import quote_name, quote_text
from xlinest.language.parser import parse
from xlinest.language.syntax import Name, written
from xlinest.language.terms import Formula, Member, Term, Variable
from xlinest.language.variables import Scope

NUMBER, LOGARITHM, SQUARED, CATEGORY = "number", "logarithm", "number and its square", "category"
SUBJECT = "subject (random intercept)"

_MOST_CROSSED = 25
"""With more predictors than this, only the interactions in the model are listed."""

Product = tuple[Member, ...]


class Form:
    def __init__(self, dataset: Dataset, model: str = "") -> None:
        """A text that is no model gives an empty form, whose `response` is None."""
        self.dataset = dataset
        self.response: Variable | None = None
        self.terms: list[Product] = []
        self.random: list[Term] = []
        self.intercept = True
        self._typed: Formula | None = None
        try:
            self._typed = formula = read_formula(model, dataset)
        except XlinestError:
            return
        self.response, self.intercept = formula.response, formula.intercept
        self.terms = [term.members for term in formula.terms]
        self.random = list(formula.random)

    @property
    def formula(self) -> Formula | None:
        """The model. The parts of typed text that have no control in the dialog stay as they were."""
        if self.response is None:
            return None
        formula = self._typed or Formula(self.response, ())
        formula = replace(
            formula, response=self.response, intercept=self.intercept, random=tuple(self.random)
        )
        return formula.with_terms(map(Term, self.terms))

    @property
    def text(self) -> str:
        """The model's text, with `a * b` where the terms are all the products of some columns."""
        if (formula := self.formula) is None:
            return ""
        mains = [term for term in formula.terms if len(term.members) == 1]
        members = {term.members[0] for term in mains}
        is_complete = len(self.terms) == 2 ** len(mains) - 1 and all(
            {*term} <= members for term in self.terms
        )
        if not is_complete:
            return formula.text
        added = " + ".join(term.text for term in formula.terms)
        return formula.text.replace(f"~ {added}", f"~ {' * '.join(term.text for term in mains)}", 1)

    @property
    def response_header(self) -> str:
        """The column that is the response, as it is or as its logarithm. It is empty for any other."""
        header = self.response.columns[0] if self.response and self.response.columns else ""
        return header if self.response and header and _is_plain(self.response, header) else ""

    @property
    def logs_response(self) -> bool:
        return bool(self.response and self.response.text == _logarithm(self.response_header))

    def set_response(self, header: str, logarithm: bool = False) -> None:
        self.response = self._variable(_logarithm(header)) if logarithm else Variable.of_column(header, False)
        self._remove(header)

    def reading(self, header: str) -> Variable | None:
        """Give the predictor that stands for the column: itself, its logarithm or its factor."""
        variables = (member.variable for term in self.terms for member in term)
        return next((variable for variable in variables if _is_plain(variable, header)), None)

    def uses(self, header: str) -> bool:
        return any(_uses(term, header) for term in [*self.terms, *(term.members for term in self.random)])

    def use_of(self, header: str) -> str:
        """Tell how the model uses the column, or give "" if it does not, or only in a typed expression."""
        reading = self.reading(header)
        if reading is None:
            return SUBJECT if any(_uses(term.members, header) for term in self.random) else ""
        if reading.kind == "factor":
            return CATEGORY
        if reading.text == _logarithm(header):
            return LOGARITHM
        return SQUARED if (Member(reading, 2),) in self.terms else NUMBER

    def toggle_predictor(self, header: str) -> None:
        if self.uses(header):
            self._remove(header)
        else:
            self.set_use(header, CATEGORY if self.dataset.is_text(header) else NUMBER)

    def set_use(self, header: str, use: str, baseline: str = "") -> None:
        """Make the column a predictor of this kind. It stays in the interactions that it is in."""
        if self.response and header in self.response.columns:
            return
        if use == SUBJECT:
            self._remove(header)
            self.random.append(Term([Member(Variable.of_column(header, is_text=True))]))
            return
        self.random = [term for term in self.random if not _uses(term.members, header)]
        text = _logarithm(header) if use == LOGARITHM else quote_name(header)
        if use == CATEGORY:
            column = records_in(self.dataset, header)
            baseline = baseline or natural_baseline(column)
            if order := natural_order(column):
                order.sort(key=lambda level: level != baseline)
                text = f"factor({text}, levels=({', '.join(map(quote_text, order))}))"
            elif baseline or not self.dataset.is_text(header):
                text = _factor(text, baseline)
        old, new = self.reading(header), self._variable(text)
        self.terms = [term for term in self.terms if not any(v == old and power > 1 for v, power in term)]
        if old:
            self._replace({old: new})
        else:
            self.terms.append((Member(new),))
        if use == SQUARED:
            self.terms.append((Member(new, 2),))

    def write_baselines(self, first_levels: Mapping[Variable, str]) -> bool:
        """Name the baseline of each factor that has none, and say whether there was such a factor.

        Otherwise a new level that sorts first would become the baseline, and change every coefficient.
        """
        named = {
            variable: self._variable(_factor(written(variable.expression, quote_name), level))
            for variable, level in first_levels.items()
            if isinstance(variable.expression, Name) and not variable.first_levels
        }
        self._replace(named)
        return bool(named)

    def interactions(self) -> list[tuple[Product, bool]]:
        """Give every two predictors, and the model's other products, each with whether it is in the model."""
        mains = [term[0] for term in self.terms if len(term) == 1 and term[0].power == 1]
        pairs = itertools.combinations(mains if len(mains) <= _MOST_CROSSED else [], 2)
        present = {frozenset(term): term for term in self.terms if len(term) > 1}
        offered: dict[frozenset[Member], Product] = {frozenset(pair): pair for pair in pairs}
        return [(term, key in present) for key, term in (offered | present).items()]

    def toggle_interaction(self, term: Product) -> None:
        if term in self.terms:
            self.terms.remove(term)
        else:
            self.terms.append(term)

    def _variable(self, text: str) -> Variable:
        return Scope(text, self.dataset).variable(parse(text))

    def _remove(self, header: str) -> None:
        self.terms = [term for term in self.terms if not _uses(term, header)]
        self.random = [term for term in self.random if not _uses(term.members, header)]

    def _replace(self, new: Mapping[Variable, Variable]) -> None:
        terms = (tuple(Member(new.get(old, old), power) for old, power in term) for term in self.terms)
        self.terms = list(dict.fromkeys(terms))


def _logarithm(header: str) -> str:
    return f"ln({quote_name(header)})"


def _factor(text: str, baseline: str) -> str:
    return f"factor({text}, base={quote_text(baseline)})" if baseline else f"factor({text})"


def _is_plain(variable: Variable, header: str) -> bool:
    is_column = isinstance(variable.expression, Name) and variable.kind != "poly"
    return variable.columns == (header,) and (is_column or variable.text == _logarithm(header))


def _uses(term: Product, header: str) -> bool:
    return any(header in member.variable.columns for member in term)
