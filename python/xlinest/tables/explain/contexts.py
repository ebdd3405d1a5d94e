"""Where a coefficient holds.

A coefficient is a change in the prediction along each variable of its term. It holds where every variable
that shares a larger term with them is at its reference: the baseline, the average over the levels, or 0. If
0 lies outside the data, the coefficient is read at that variable's mean instead.
"""

import itertools
from collections.abc import Mapping

from xlinest.cells.wording import all_listed, listed
from xlinest.design.coding import Part
from xlinest.inference.coefficients import means_outside_zero
from xlinest.language.syntax import Call, Name, is_condition, unbracketed
from xlinest.language.terms import Term, Variable
from xlinest.tables.explain.words import Words, argument_of, held_name, spoken
from xlinest.tables.figures import figure

SHAPES_A_CURVE = "It cannot be read alone: with the other terms in {}, it shapes the curve."
_MOST_HELD = 3

Codes = Mapping[Variable, int]
"""The level of each of a term's factors, for one of its coefficients."""


class Contexts:
    def __init__(self, words: Words, deviation: bool) -> None:
        self._words, self._deviation = words, deviation
        self._model = model = words.model
        self.means = means_outside_zero(model)
        self._terms_with = model.formula.terms_with
        self._users_of: dict[str, list[Variable]] = {}
        for variable in model.formula.variables:
            for header in variable.columns:
                self._users_of.setdefault(header, []).append(variable)
        self.moved: dict[str, None] = {}
        """The names of the variables that some sentence has put at their mean."""
        self._shared: dict[tuple[Term, Variable | None], tuple[list[str], str]] = {}

    def bends(self, variable: Variable) -> bool:
        return any(term.powers[variable] > 1 for term in self._terms_with[variable])

    def _is_jump(self, variable: Variable) -> bool:
        """Tell whether a variable is a condition on one column, as `I(x > 3)` is, and in no interaction."""
        node = variable.expression
        inner = node.arguments[0] if isinstance(node, Call) else node
        is_alone = len(variable.columns) == 1 and all(
            len(one.powers) == 1 for one in self._terms_with[variable]
        )
        return is_alone and is_condition(unbracketed(inner))

    def excuse(self, part: Part) -> str:
        """Explain why the term's coefficients stand for no simple comparison, or give "" if they do."""
        for variable, power in part.term.powers.items():
            if variable.kind == "poly" or power > 2 or power == 2 and len(part.term.powers) > 1:
                return SHAPES_A_CURVE.format(held_name(variable))
            for header in variable.columns:
                for other in self._users_of[header]:
                    # A part of a date can stay as it is while another part, or the date, moves on.
                    # So can a condition while its column does.
                    is_free = other.transform.of_dates or variable.transform.levels
                    if other != variable and not (is_free or self._is_jump(variable) or self._is_jump(other)):
                        fixed = f"{other.label} cannot be held fixed while {variable.label} changes"
                        return f"It cannot be read alone: both come from {header}, so {fixed}."
        seen: set[str] = set()
        for variable in self._pinned(part):
            if variable.kind == "number":
                low, high, _ = self._model.variables.spread(variable)
                is_unreal = not low <= 0 <= high and variable not in self.means
                if is_unreal or seen & set(variable.columns):
                    return "It cannot be read alone: it only sets the height of the fit."
                seen |= set(variable.columns)
        return ""

    def _pinned(self, part: Part) -> dict[Variable, None]:
        """Give the variables that interact with the term, and so stand at their reference."""
        term = part.term
        varied = {axis.variable: 1 for axis in part.axes if axis.contrasted} | dict(term.monomial)
        pinned: dict[Variable, None] = {}
        for other in self._terms_with[next(iter(varied))] if varied else self._model.formula.terms:
            if all(other.powers.get(variable, 0) >= power for variable, power in varied.items()):
                pinned |= {v: None for v, power in other.powers.items() if power > term.powers.get(v, 0)}
        return pinned

    def context(self, part: Part, codes: Codes, varied: Variable | None = None) -> tuple[str, str]:
        """Give how a sentence about the term opens and ends: where it holds, and what is averaged or held.

        A `varied` factor is left out of both, since the sentence compares its levels.
        """
        if (part.term, varied) not in self._shared:
            self._shared[part.term, varied] = self._shared_context(part, varied)
        references, ending = self._shared[part.term, varied]
        own = [
            f"{spoken(axis.variable.label)} is {self.level(axis.variable, codes)}"
            for axis in part.axes
            if not axis.contrasted
        ]
        places = [*own, *references]
        return f"where {listed(places)}, " if places else "", ending

    def _shared_context(self, part: Part, varied: Variable | None) -> tuple[list[str], str]:
        """Give what a term's sentences share: the references of the pinned variables, and the ending."""
        pinned = self._pinned(part)
        averaged = [
            v for v in pinned if v != varied and (v.kind == "poly" or v.kind == "factor" and self._deviation)
        ]
        fixed = [variable for variable in pinned if variable != varied and variable not in averaged]
        over = [f"the {'levels' if v.kind == 'factor' else 'values'} of {held_name(v)}" for v in averaged]
        ending = f", averaged over {all_listed(over)}" if over else ""
        others = (v for v in self._model.formula.variables if v not in pinned and v not in part.term.powers)
        free = list(itertools.islice(others, _MOST_HELD + 2))
        free += [variable for term in self._model.formula.absorbed for variable in term.factors]
        dates = {v.columns[0] for v in part.term.powers if v.transform.levels or self._is_jump(v)}
        trends = [
            v for v in free if dates & set(v.columns) and not (v.transform.of_dates or self._is_jump(v))
        ]
        if trends:
            ending += f", apart from the trend in {all_listed(sorted(dates))}"
        if held := list(dict.fromkeys(spoken(held_name(one)) for one in free if one not in trends)):
            ending += f", at the same {all_listed(held) if len(held) <= _MOST_HELD else 'values of the rest'}"
        self.moved |= {held_name(variable): None for variable in fixed if variable in self.means}
        return list(map(self._reference, fixed)), ending

    def _reference(self, variable: Variable) -> str:
        name = spoken(variable.label)
        if variable.kind == "factor":
            return f"{name} is {self._model.variables.levels(variable)[0]}"
        if variable in self.means:
            mean, base = self.means[variable], variable.transform.log_base
            if base:
                return f"{argument_of(variable)} is a typical {figure(base**mean)}"
            typical = "" if self._words.is_date(variable) else "a typical "
            return f"{name} is {typical}{self._words.value_of(variable.label, mean)}"
        if ends := self.switch(variable):
            return f"{name} is {ends[0]}"
        return variable.transform.zero.format(inner=argument_of(variable), label=variable.label)

    def level(self, factor: Variable, codes: Codes) -> str:
        return self._model.variables.levels(factor)[codes[factor]]

    def switch(self, variable: Variable) -> tuple[str, str] | None:
        """Give the names of its two values, if a number is only ever 0 or 1."""
        variables = self._model.variables
        if variable.kind != "number" or variables.spread(variable)[:2] != (0, 1):
            return None
        if self._model.cached(("has fractions", variable), lambda: (variables.numbers(variable) % 1).any()):
            return None
        is_logical = (
            isinstance(variable.expression, Name) and self._model.sample.columns[variable.label].is_logical
        )
        return ("FALSE", "TRUE") if is_logical else ("0", "1")
