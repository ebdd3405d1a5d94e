"""A sentence for each coefficient."""

import itertools
import math
from collections.abc import Callable, Iterator

from xlinest.cells import Value
from xlinest.cells.wording import listed
from xlinest.design.coding import Part
from xlinest.inference.coefficients import (
    coefficient_estimates,
    coefficients,
    estimates_at,
)
from xlinest.language.terms import Variable
from xlinest.tables.explain.answer import chance_changes
from xlinest.tables.explain.contexts import SHAPES_A_CURVE, Codes, Contexts
from xlinest.tables.explain.words import (
    Slope,
    Words,
    between,
    capitalized,
    factor_name,
    held_name,
    named_level,
    span,
    spoken,
)
from xlinest.tables.figures import p_figure

_ALIASED = "It has no estimate: its column repeats the ones before it, or no row has this combination."
_INFINITE = "It has no finite estimate: in some of its rows the outcome is always the same."
_ENTANGLED = "It cannot be read alone: its value depends on which of the redundant columns was dropped."


class TermSentences:
    def __init__(self, words: Words, deviation: bool) -> None:
        self._words, self._deviation = words, deviation
        self._model = model = words.model
        self._user = coefficients(model, deviation)
        self._contexts = Contexts(words, deviation)
        self._estimates = estimates_at(model, deviation, self._contexts.means)
        self._lower, self._upper = self._estimates.interval(words.level)
        self._p = self._estimates.p
        self._chances = chance_changes(words) if words.is_odds and not deviation else {}
        self._parts = {
            frozenset(part.term.powers.items()): (part, places)
            for part, places in zip(model.design.parts, self._user.spans, strict=True)
        }
        self._left_open = False

    def rows(self) -> Iterator[list[Value]]:
        user, reported = self._user, coefficient_estimates(self._model, self._deviation)
        for part, places in self._parts.values():
            excuse = self._contexts.excuse(part)
            shown = [axis.shown(self._deviation) for axis in reversed(part.axes)]
            for at, codes in zip(places, itertools.product(*shown), strict=True):
                if self._estimates.inestimable[at] or user.aliased[at]:
                    reason = _INFINITE if reported.inestimable[at] else _ENTANGLED
                    yield [user.labels[at], _ALIASED if user.aliased[at] else reason, ""]
                elif excuse:
                    yield [user.labels[at], excuse, self._evidence(at, None)]
                else:
                    levels = {axis.variable: code for axis, code in zip(part.axes, codes[::-1], strict=True)}
                    yield [user.labels[at], *self._sentences(part, levels, at)]

    def caveats(self) -> str:
        """Say what holds for several of the rows that were made, so that each need not repeat it."""
        said = []
        if self._left_open:
            said.append("A direction that is left open does not show a difference to be zero.")
        if self._contexts.moved:
            said.append(
                f"LM_COEF's figures differ from those read at a typical {listed(list(self._contexts.moved))}."
            )
        return " ".join(said)

    def _words_for(self, at: int) -> Words:
        return self._words.within(self._lower[at], self._upper[at])

    def _change(self, variable: Variable, codes: Codes) -> Slope:
        """Give the step along a variable that its coefficients stand for."""
        if variable.kind == "factor":
            level, baseline = self._contexts.level(variable, codes), self._reference_level(variable)
            return Slope(between(factor_name(variable), baseline, level))
        if ends := self._contexts.switch(variable):
            return Slope(f"where {spoken(variable.label)} is {ends[1]} than where it is {ends[0]}")
        return self._words.slope(variable)

    def _reference_level(self, factor: Variable) -> str:
        if not self._deviation:
            return self._model.variables.levels(factor)[0]
        return f"the {'geometric ' if self._words.rate else ''}average over the levels"

    def _sentences(self, part: Part, codes: Codes, at: int) -> list[str]:
        """Give the meaning of the coefficient at this position, and the evidence for it."""
        words, value = self._words_for(at), float(self._estimates.value[at])
        contrasted = [axis.variable for axis in part.axes if axis.contrasted]
        varied = [*(variable for variable in part.term.powers if variable.kind == "number"), *contrasted]
        if any(map(self._contexts.bends, varied)):
            return self._on_a_curve(part, codes, varied, at)
        if len(varied) > 1:
            return self._interaction(part, codes, varied, at)
        opening, ending = self._contexts.context(part, codes)
        if not varied:
            geometric = " (a geometric mean)" if words.rate and not self._model.link else ""
            meaning = f"{words.chance or words.subject} is {words.level_of(value)}{geometric}"
            return [
                capitalized(f"{opening}{meaning}{ending}."),
                self._evidence(at, words.level_of, tested=False),
            ]
        slope = self._change(varied[0], codes)
        meaning = capitalized(f"{opening}{words.slope_claim(slope, value)}{ending}.")
        if chance := self._chances.get(self._user.labels[at]) or self._chances.get(held_name(varied[0])):
            meaning += f" Over all rows, the chance is on average {chance}."
        return [meaning, self._evidence(at, words.slope_figure(slope))]

    def _on_a_curve(self, part: Part, codes: Codes, varied: list[Variable], at: int) -> list[str]:
        """A whole step along a curve is not its slope at the start, so these speak of slope and bend."""
        value, along = float(self._estimates.value[at]), varied[0]
        if len(varied) > 1:
            bent = next(filter(self._contexts.bends, varied))
            return [SHAPES_A_CURVE.format(bent.label), self._evidence(at, None)]
        opening, ending = self._contexts.context(part, codes)
        words = self._words_for(at)
        curve = f"{opening}the curve of {words.subject} along {spoken(along.label)}"
        if part.term.powers[along] == 1:
            meaning = f"{curve} has a slope of {words.amount(value)} for each unit{ending}."
            return [capitalized(meaning), self._evidence(at, words.amount)]
        bend = f"{curve} bends {'upward' if value > 0 else 'downward'}"
        if words.rate:
            return [capitalized(f"{bend}, in relative terms{ending}."), self._evidence(at, None)]
        meaning = f"{bend}: its slope is {words.amount(value, 2)} for each extra unit{ending}."
        return [capitalized(meaning), self._evidence(at, lambda end: words.amount(end, 2))]

    def _interaction(self, part: Part, codes: Codes, varied: list[Variable], at: int) -> list[str]:
        """Where it can, it gives the effect at this level beside the effect at the baseline."""
        words, value, (*inner, last) = self._words_for(at), float(self._estimates.value[at]), varied
        first, outer = self._change(inner[0], codes), self._change(last, codes)
        parent = self._parent(part, codes, last) if len(inner) == 1 else None
        if parent is None or last.kind != "factor" and not self._contexts.switch(last):
            opening, ending = self._contexts.context(part, codes)
            size = math.prod(self._change(variable, codes).size for variable in varied)
            subject = f"the change in {words.subject} {first.step}"
            for variable in inner[1:]:
                subject = f"the difference, {self._change(variable, codes).step}, in {subject}"
            meaning = f"{opening}{subject} is {words.amount(value, size)} {outer.step}{ending}."
            return [capitalized(meaning), self._evidence(at, lambda end: words.amount(end, size))]

        opening, ending = self._contexts.context(parent[0], codes, varied=last)
        against, worded = float(self._estimates.value[parent[1]]), words.slope_figure(first)
        off, on = self._contexts.switch(last) or (
            self._reference_level(last),
            self._contexts.level(last, codes),
        )
        group = named_level(last.label, on)
        reference = off if self._deviation and last.kind == "factor" else named_level(last.label, off)
        if first.elasticity is None:
            meaning = f"for {group}, {words.slope_claim(first, against + value)}"
        else:
            meaning = f"{group}'s elasticity is {worded(against + value)}"
        meaning += f", against {worded(against)} for {reference}"
        return [capitalized(f"{opening}{meaning}{ending}."), self._evidence(at, worded, " of the difference")]

    def _parent(self, part: Part, codes: Codes, without: Variable) -> tuple[Part, int] | None:
        """Give the term without one variable, and its coefficient for the same levels, if it has one."""
        found = self._parts.get(frozenset(item for item in part.term.powers.items() if item[0] != without))
        if not found or set(found[0].axes) != {axis for axis in part.axes if axis.variable != without}:
            return None
        parent, places = found
        offset = 0
        for axis in reversed(parent.axes):
            shown = axis.shown(self._deviation)
            offset = offset * len(shown) + shown.index(codes[axis.variable])
        return None if self._estimates.inestimable[places[offset]] else (parent, places[offset])

    def _evidence(
        self, at: int, worded: Callable[[float], str] | None, of: str = "", tested: bool = True
    ) -> str:
        """`worded` puts an end of the interval in the meaning's terms. Without it there is only p."""
        if self._estimates.untestable[at] or not math.isfinite(self._p[at]):
            return "These rows cannot show how uncertain it is."
        lower, upper, p = float(self._lower[at]), float(self._upper[at]), p_figure(self._p[at])
        is_open = lower <= 0 <= upper
        if worded is None:
            return f"The data {'does not show that it is' if is_open else 'shows that it is'} needed ({p})."
        interval = f"The {self._words.interval_name}{of} is {span(worded(lower), worded(upper))}"
        if not tested:
            return f"{interval}."
        self._left_open |= is_open
        verdict = "leaves the direction open" if is_open else "supports this direction"
        return f"{interval} ({p}), so the data {verdict}."
