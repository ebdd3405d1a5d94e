"""The answer in two or three sentences, each with an effect's size and its confidence interval."""

import contextlib
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from xlinest.cells import LimitError, Value
from xlinest.cells.wording import all_listed, listed
from xlinest.data.split import Floats
from xlinest.inference.changes import ArmChanges, arm_changes
from xlinest.inference.effects import Effects, average_effects
from xlinest.inference.grid.reference_grid import ReferenceGrid
from xlinest.inference.key_effects import FEW_LEVELS, MOST_EFFECTS, KeyEffect, key_effects, leading_predictors
from xlinest.inference.response_scale import ResponseScale
from xlinest.language.options import Options
from xlinest.language.terms import Variable
from xlinest.models.model import Estimates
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

_MOST_HELD = 4


def answer_rows(words: Words, options: Options) -> list[list[Value]]:
    """Give each leading predictor's name, its sentence, and whether chance could explain its effect."""
    answer = _Answer(words)
    found = list(answer.on_chances() if words.is_odds else answer.on_means(options))
    rows: list[list[Value]] = []
    for about, claim, ends in found[:MOST_EFFECTS]:
        ending = "" if rows else _held(words, about[0])
        rows.append([about[0].label, capitalized(f"{claim}{ending}."), _verdict(ends)])
    return rows


def chance_changes(words: Words) -> dict[str, str]:
    """Give each average change in the chance of a yes/no response, under its label in LM_EFFECTS."""
    if not (effects := _chance_effects(words)):
        return {}
    said, estimates = {}, effects.estimates
    ends = estimates.interval(words.level)
    for change, value, lower, upper in zip(effects.changes, estimates.value.tolist(), *ends, strict=True):
        if math.isfinite(value):
            slope = Slope("") if change.level or change.is_switch else _column_step(words, change.name)
            said[change.label] = (
                f"{words.within(lower, upper).points(value, slope.size)} {slope.step}".strip()
            )
    return said


def _chance_effects(words: Words) -> Effects | None:
    with contextlib.suppress(LimitError):
        return average_effects(words.model, ResponseScale(words.model, ""))
    return None


def _column_step(words: Words, name: str) -> Slope:
    columns = words.model.sample.columns
    if name not in columns:
        return Slope(f"for each extra unit of {name}")
    return words.slope(Variable.of_column(name, is_text=False))


def _held(words: Words, variable: Variable) -> str:
    """Say what the comparisons hold fixed. It is said once, in the first sentence."""
    formula = words.model.formula
    together = {other for term in formula.terms if variable in term.powers for other in term.powers}
    others = [one for one in formula.variables if one not in together and one.columns != variable.columns]
    others += [one for term in formula.absorbed for one in term.factors]
    names = list(dict.fromkeys(spoken(held_name(one)) for one in others))
    if not names:
        return ""
    return f", at the same {all_listed(names)}" if len(names) <= _MOST_HELD else ", other things being equal"


def _verdict(ends: list[tuple[float, float]]) -> str:
    if not ends:
        return "These rows cannot show how uncertain it is."
    unclear = [lower <= 0 <= upper for lower, upper in ends]
    if not any(unclear):
        return "That is more than chance would give."
    return "Chance could explain this." if all(unclear) else "Chance could explain part of this."


type _Claim = tuple[list[Variable], str, list[tuple[float, float]]]
"""One or two predictors, what is said of them, and the ends of the intervals that were given."""


class _Figure(NamedTuple):
    size: str
    interval: str


def _each(figures: list[_Figure], levels: list[str]) -> str:
    pairs = zip(figures, levels, strict=True)
    return all_listed([f"{size} for {level}{interval}" for (size, interval), level in pairs])


class _Answer:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._ends: list[tuple[float, float]] = []

    def _interval(self, worded: Callable[[float], str], lower: float, upper: float, untestable: bool) -> str:
        """Give an interval in brackets. Only the first of a sentence is given its full name."""
        if untestable or not lower < upper:
            return ""
        name = "" if self._ends else f"{self._words.interval_name} "
        self._ends.append((lower, upper))
        return f" ({name}{span(worded(lower), worded(upper))})"

    def _figures(self, estimates: Estimates, interval: tuple[Floats, Floats], slope: Slope) -> list[_Figure]:
        figures = []
        for value, lower, upper, untestable in zip(
            estimates.value.tolist(), *interval, estimates.untestable, strict=True
        ):
            worded = self._words.within(lower, upper).slope_figure(slope)
            figures.append(_Figure(worded(value), self._interval(worded, lower, upper, untestable)))
        return figures

    def on_means(self, options: Options) -> Iterator[_Claim]:
        """Where arms are followed over time, their changes stand for the effects of both arm and time."""
        grid = ReferenceGrid(self._words.model, options)
        told: list[Variable] = []
        if changes := arm_changes(grid, options):
            told = [changes.arm, changes.time]
            yield told, self._change_claim(changes), self._ends
        for effect in key_effects(grid, options):
            if all(effect.variable.columns != variable.columns for variable in told):
                self._ends = []
                averaged = self._averaged([effect.variable], effect.groups[0] if effect.groups else "")
                yield [effect.variable], self._claim(effect) + averaged, self._ends

    def _averaged(self, about: list[Variable], by: str = "") -> str:
        """Give the words for an effect that differs with predictors which its sentence does not name."""
        named = {*map(held_name, about), by}
        terms = [term for term in self._words.model.formula.terms if term.powers.keys() >= set(about)]
        others = [one for term in terms for one in term.powers if held_name(one) not in named]
        said = ""
        for lead, is_factor in (("averaged over", True), ("for a typical", False)):
            names = (spoken(held_name(one)) for one in others if (one.kind == "factor") == is_factor)
            if distinct := list(dict.fromkeys(names)):
                said += f", {lead} {listed(distinct)}"
        return said

    def _change_claim(self, found: ArmChanges) -> str:
        name, time = factor_name(found.arm), found.time.columns[0]
        words = self._words.within(*(end[0] for end in found.interval))
        control, *others = (arm if arm[:1].isalpha() else named_level(name, arm) for arm in found.arms)
        first, last = (one if isinstance(one, str) else words.value_of(time, one) for one in found.occasions)
        if not (first[0].isalpha() or words.is_date(found.time)):
            first = named_level(time, first)
        arms = [named_level(name, found.arms[0]), *others]
        moves = [f"{words.movement(one)} for {arm}" for one, arm in zip(found.changes, arms, strict=True)]
        figures = self._figures(found.differences, found.interval, Slope(""))
        ends = [f"{arm} ends {size}{interval}" for arm, (size, interval) in zip(others, figures, strict=True)]
        net = f"Net of the change for {control}, {all_listed(ends)}{self._averaged([found.arm, found.time])}"
        return f"from {first} to {last}, {words.subject} {all_listed(moves)}. {net}"

    def _claim(self, effect: KeyEffect) -> str:
        words, name = self._words, factor_name(effect.variable)
        slope = words.slope(effect.variable) if effect.kind == "slope" else Slope("")
        figures = self._figures(effect.estimates, effect.interval, slope)
        size, interval = figures[0]
        if effect.kind != "slope" and effect.variable.kind != "factor":
            name = effect.variable.columns[0]
        reference, *compared = (
            one if isinstance(one, str) else words.value_of(name, one) for one in effect.points or [""]
        )
        if effect.groups:
            factor, levels, count = effect.groups
            each = _each(figures, [named_level(factor, level) for level in levels])
            if count > len(levels):
                each += f", the clearest extremes of {count:,}"
            if slope.elasticity is not None:
                return f"the elasticity of {words.name} to {spoken(held_name(effect.variable))} is {each}"
            step = slope.step or f"for {named_level(name, compared[0])} against {reference}"
            return f"{step}, {words.subject_is} {each}"
        if effect.kind == "slope":
            words = words.within(*(end[0] for end in effect.interval))
            return words.slope_claim(slope, float(effect.estimates.value[0])) + interval
        if effect.kind == "extremes":
            highest = f"highest for {named_level(name, compared[0])}, where it is {size}"
            return f"{words.subject_is} {highest} than for the lowest, {reference}{interval}"
        if len(compared) == 1:
            return f"{words.subject_is} {size} {between(name, reference, compared[0])}{interval}"
        return f"against {named_level(name, reference)}, {words.subject_is} {_each(figures, compared)}"

    def on_chances(self) -> Iterator[_Claim]:
        """A yes/no response is answered in percentage points, with the figures of LM_EFFECTS."""
        if not (effects := _chance_effects(self._words)):
            return
        estimates, count = effects.estimates, 0
        known = [at for at, value in enumerate(estimates.value.tolist()) if math.isfinite(value)]
        for variable in leading_predictors(self._words.model):
            names = (variable.label, held_name(variable), *variable.columns)
            own = [at for at in known if effects.changes[at].name in names and not estimates.inestimable[at]]
            own = [at for at in own if bool(effects.changes[at].level) == (variable.kind == "factor")]
            if own and (count := count + 1) <= MOST_EFFECTS:
                largest = sorted(own, key=lambda at: -abs(estimates.value[at]))[: FEW_LEVELS - 1]
                self._ends = []
                yield [variable], self._chance_claim(effects, sorted(largest)), self._ends

    def _chance_claim(self, effects: Effects, places: list[int]) -> str:
        estimates, first = effects.estimates, effects.changes[places[0]]
        lower, upper = estimates.interval(self._words.level)
        slope = Slope(between(first.name, first.baseline, first.level))
        if not first.level:
            switch = Slope(f"where {spoken(first.name)} holds than where it does not")
            slope = switch if first.is_switch else _column_step(self._words, first.name)
        figures = []
        for at in places:
            points = partial(self._words.within(lower[at], upper[at]).points, steps=slope.size)
            interval = self._interval(
                partial(points, unit=""), lower[at], upper[at], estimates.untestable[at]
            )
            figures.append(_Figure(points(estimates.value[at]), interval))
        chance = self._words.chance
        if len(places) == 1:
            return f"on average, {chance} is {figures[0].size} {slope.step}{figures[0].interval}"
        each = _each(figures, [effects.changes[at].level for at in places])
        return f"against {named_level(first.name, first.baseline)}, {chance} is {each}"
