"""The phrases that turn a change in the linear predictor into the response's own terms."""

import copy
import math
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple, Self

from xlinest.cells.values import epoch
from xlinest.cells.wording import quoted
from xlinest.language.options import Options
from xlinest.language.syntax import Call, Name, unbracketed, written
from xlinest.language.terms import Variable
from xlinest.models.model import Model
from xlinest.tables.figures import figure

_YEAR = 365.25
_LARGEST_EXPONENT = 700
_YES = ("yes", "y", "true", "1")
_WIDE, _NARROW = 5_000, 1  # outside this width of a range, one unit is no step that a reader can picture


class Slope(NamedTuple):
    """How a slope along one number is put in words."""

    step: str
    """The step that it is given for, as in "5 higher for each extra unit of x"."""
    size: float = 1.0
    """That step, in units of the model's column."""
    elasticity: float | None = None
    """If both sides are logarithms, the elasticity that a coefficient of 1 stands for."""
    is_trend: bool = False


def argument_of(variable: Variable) -> str:
    """Give what a variable's outermost function is applied to, or its label if it has none."""
    node = variable.expression
    if variable.kind == "poly":
        return written(node)
    is_call = isinstance(node, Call) and variable.kind == "number"
    return written(unbracketed(node.arguments[0])) if isinstance(node, Call) and is_call else variable.label


def held_name(variable: Variable) -> str:
    """Give what stays the same when the variable does."""
    if variable.kind == "number":
        return variable.transform.held.format(inner=argument_of(variable), label=variable.label)
    return argument_of(variable)


def factor_name(variable: Variable) -> str:
    """Give how a sentence names a factor before a level: "month Jul", and not "month(date) Jul"."""
    node = variable.expression
    return node.function if isinstance(node, Call) and variable.transform.levels else variable.label


def spoken(name: str) -> str:
    """Give a name as a sentence can hold it. A header such as Churned? needs quotes."""
    return quoted(name, len(name)) if name.endswith(("?", ":", "!")) else name


def named_level(name: str, level: str) -> str:
    """Give a level with its factor's name: "plan B" and 'Yes to "Smoker?"', but not "week Week 4"."""
    if name.endswith("?") and level[:1].isalpha():
        return f"{level} to {spoken(name)}"
    return level if name.casefold() in level.casefold().split() else f"{spoken(name)} {level}"


def between(name: str, first: str, second: str) -> str:
    """Give the words that go on from "is 5 higher"."""
    return f"for {named_level(name, second)} than for {first}"


def capitalized(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]


class Words:
    """The phrases for one model. Logarithms are undone, so their changes are percentages."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self.level = model, options.level
        response = model.formula.response
        base = math.e if model.link else response.transform.log_base
        self.rate = math.log(base) if base else 0.0
        """What turns the linear predictor into natural logarithms, or 0 if it is no logarithm."""
        self.is_odds = model.is_logistic
        header = argument_of(response) if base and not model.link else response.label
        self.name = spoken(header)
        self.chance = ""
        """For a yes/no response, "the chance of status Left"."""
        if model.outcomes:
            event, sizing = model.outcomes.event, model.sample.sizing
            if self.is_odds:
                is_implied = event.casefold() in _YES and (event == "1" or not header.endswith("?"))
                outcome = quoted(header, len(header)) if is_implied else named_level(header, event)
                self.name = f"of {outcome if event else self.name}"
                self.chance = f"the chance {self.name}"
            elif sizing:
                self.name += f" per unit of {sizing.label}"
        self.subject = f"the odds {self.name}" if self.is_odds else f"predicted {self.name}"
        self.subject_is = f"{self.subject} {'are' if self.is_odds else 'is'}"
        self.interval_name = f"{options.level_text} confidence interval"
        self._ends = (0.0, 0.0)

    def within(self, lower: float, upper: float) -> Self:
        """Give the phrases for a change with this interval, which shows how many digits mean anything."""
        words = copy.copy(self)
        words._ends = float(lower), float(upper)
        return words

    def _size(self, shown: Callable[[float], float], change: float) -> str:
        """Write the size of a change, of which `shown` makes the number that the reader sees."""
        return rounded(abs(shown(change)), abs(shown(self._ends[1]) - shown(self._ends[0])) / 2)

    def level_of(self, value: float) -> str:
        """Write a value of the linear predictor, as a value of the response."""
        if self.is_odds:
            return f"{figure(100 / (1 + math.exp(min(-value, _LARGEST_EXPONENT))), 3)}%"
        return figure(math.exp(min(value * self.rate, _LARGEST_EXPONENT)) if self.rate else value)

    def amount(self, change: float, steps: float = 1.0) -> str:
        """Word a change over so many steps: `21.7 higher`, `15% higher` or, of odds, `1.5 times as high`."""

        def percent(value: float) -> float:
            return 100 * math.expm1(min(value * steps * self.rate, _LARGEST_EXPONENT))

        if not self.rate:
            return f"{self._size(lambda value: value * steps, change)} {_side(change)}"
        if self.is_odds:
            ratio = math.exp(min(change * steps, _LARGEST_EXPONENT))
            return f"{figure(ratio, 3 if abs(ratio - 1) > 0.05 else 4)} times as high"
        size = self._size(percent, change)
        if percent(change) < -99:  # Rounding must not make it a fall by all.
            size = "over 99.9" if percent(change) < -99.9 else figure(-percent(change), 3)
        return f"{size}% {_side(change)}"

    def points(self, change: float, steps: float = 1.0, unit: str = " percentage points") -> str:
        """Word a change in a probability."""
        return f"{self._size(lambda value: 100 * value * steps, change)}{unit} {_side(change)}"

    def movement(self, change: float, steps: float = 1.0) -> str:
        """Word a change over time, as in `falls by 12%`."""
        return f"{'falls' if change < 0 else 'grows'} by {self.amount(change, steps).rpartition(' ')[0]}"

    def slope(self, variable: Variable) -> Slope:
        transform, inner = variable.transform, argument_of(variable)
        if base := transform.log_base:
            elasticity = self.rate / math.log(base) if self.rate and not self.is_odds else None
            return Slope(f"for each 1% more {spoken(inner)}", math.log(1.01, base), elasticity)
        low, high, _ = self.model.variables.spread(variable)
        if self.is_date(variable) or transform.standardizes == "mean" and self._holds_dates(inner):
            is_long = high - low > _YEAR / 4
            return Slope("each year" if is_long else "each day", _YEAR if is_long else 1.0, is_trend=True)
        deviation = ""
        if transform.standardizes:
            assert isinstance(variable.expression, Call)
            deviation = figure(self.model.variables.arithmetic.standardizing(variable.expression).deviation)
        if isinstance(variable.expression, Name):
            return column_slope(spoken(variable.label), high - low)
        return Slope(transform.step.format(inner=inner, label=variable.label, deviation=deviation))

    def slope_figure(self, slope: Slope) -> Callable[[float], str]:
        """Give what puts a coefficient of this slope in a word or two: an elasticity, or else an amount."""
        if slope.elasticity is None:
            return lambda value: self.amount(value, slope.size)
        return lambda value: figure(value * (slope.elasticity or 0.0), 3)

    def slope_claim(self, slope: Slope, value: float) -> str:
        if slope.is_trend and not self.is_odds:
            period = slope.step.replace("each", "a")
            yearly = (
                f" ({self._size(lambda daily: daily * _YEAR, value)} a year)"
                if slope.size == 1 and not self.rate
                else ""
            )
            return f"{self.subject} {self.movement(value, slope.size)} {period}{yearly}"
        step = slope.step.replace(" than ", " as ") if self.is_odds else slope.step
        claim = f"{self.subject_is} {self.amount(value, slope.size)} {step}"
        return (
            claim
            if slope.elasticity is None
            else f"{claim}, an elasticity of {self.slope_figure(slope)(value)}"
        )

    def is_date(self, variable: Variable) -> bool:
        return isinstance(variable.expression, Name) and self._holds_dates(variable.columns[0])

    def _holds_dates(self, header: str) -> bool:
        return header in self.model.sample.columns and self.model.sample.columns[header].is_date

    def value_of(self, header: str, value: float) -> str:
        """Write a column's value, as a date if it holds dates."""
        if self._holds_dates(header):
            return str((epoch(self.model.sample.columns[header].date1904) + timedelta(value)).date())
        return figure(value)


def column_slope(header: str, width: float) -> Slope:
    """Give the slope along a plain column, for a round step that suits a range of this width."""
    if _NARROW < width < _WIDE or not 0 < width < math.inf:
        return Slope(f"for each extra unit of {header}")
    size = 10.0 ** math.floor(math.log10(width / 5))
    return Slope(f"for each {size:,.10g} more {header}", size)


def rounded(size: float, margin: float) -> str:
    """Write a size with the digits that a margin of error leaves meaning to: mostly two or three."""
    digits = 3
    if 0 < size < math.inf and 0 < margin < math.inf:
        sure = math.floor(math.log10(size)) - math.floor(math.log10(margin))
        digits = 2 if sure < 1 else 3 if sure < 3 else 4
    size = float(f"{size:.{digits}g}")
    return f"{size:,.0f}" if 1000 <= size < 1e15 else figure(size, digits)


def span(lower: str, upper: str) -> str:
    """Join two ends as in `2 to 5 higher` or `2 lower to 5 higher`. Shared words are said once."""
    (first, _, first_words), (second, _, second_words) = lower.partition(" "), upper.partition(" ")
    if first_words != second_words or lower.startswith("over") or upper.startswith("over"):
        return f"{lower} to {upper}"
    if first_words.endswith("lower"):
        first, second = second, first
    return f"{first} to {second} {first_words}".strip()


def _side(change: float) -> str:
    return "lower" if change < 0 else "higher"
