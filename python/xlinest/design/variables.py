"""The values of variables on the used rows, and what must be kept to compute them on new rows."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from xlinest.cells import DataError, limits
from xlinest.cells.values import FIRST_SAFE_SERIAL
from xlinest.cells.wording import quoted, suggestion
from xlinest.data.arithmetic import Arithmetic
from xlinest.data.column import DataColumn
from xlinest.data.levels import Factor, column_factor, filled_rows, number_factor
from xlinest.data.roles import needs_numbers
from xlinest.data.sample import Sample
from xlinest.data.split import Floats, Ints
from xlinest.design.polynomial import Polynomial
from xlinest.language.names import level_key, position_of, quote_name
from xlinest.language.syntax import Call, Name
from xlinest.language.terms import Variable


class Spread(NamedTuple):
    low: float
    high: float
    center: float
    """Near the mean, with so few bits that its powers, and most differences from it, are exact."""


def spread_of(values: Floats, weights: Floats | None) -> Spread:
    low, high = float(values.min()), float(values.max())
    mean = float(values.sum() / len(values) if weights is None else values @ weights / weights.sum())
    if low == high or not math.isfinite(mean):
        return Spread(low, high, low if low == high else low / 2 + high / 2)
    grain = math.ldexp(1.0, max(math.frexp(high / 2 - low / 2)[1] - 4, -1074))
    return Spread(low, high, round(mean / grain) * grain)


class Variables:
    """Shared by all the models of one sample. Each variable is computed when it is first asked for."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.arithmetic = Arithmetic(any(column.date1904 for column in sample.columns.values()))
        self.polynomials: dict[Variable, Polynomial] = {}
        self._factors: dict[Variable, Factor] = {}
        self._numbers: dict[Variable, Floats] = {}
        self._spreads: dict[Variable, Spread] = {}

    def values(self, variable: Variable) -> Any:
        """Give a factor's codes, a number's values, or a row of values for each degree of a `poly`."""
        return self.factor(variable).codes if variable.kind == "factor" else self.numbers(variable)

    def levels(self, variable: Variable) -> list[str]:
        return self.factor(variable).levels

    def spread(self, variable: Variable) -> Spread:
        if variable not in self._spreads:
            self._spreads[variable] = spread_of(self.numbers(variable), self.sample.weights)
        return self._spreads[variable]

    def numbers(self, variable: Variable) -> Floats:
        if variable not in self._numbers:
            values = self._computed(variable)
            if variable.kind == "poly":
                limits.check_result_size(len(values), variable.degree)
                if (distinct := len(np.unique(values))) <= variable.degree:
                    needed = f"{variable.degree + 1} distinct values, but has {distinct}"
                    raise DataError(f"{variable.label} needs {needed}; lower the degree.")
                self.polynomials[variable] = Polynomial.learn(values, variable.degree)
                values = self.polynomials[variable].columns(values)
            self._numbers[variable] = values
        return self._numbers[variable]

    def _computed(self, variable: Variable) -> Floats:
        self._refuse_counts_as_dates(variable)
        values: Floats = self.arithmetic.evaluate(variable.expression, self.sample.numbers)
        if not isinstance(variable.expression, Name) and (undefined := np.isnan(values)).any():
            cells = self.sample.cells_named(variable.columns[0], undefined)
            cure = "mend them if they are mistakes, or else use a model that allows such values"
            raise DataError(f"{variable.label} is undefined for {cells}; {cure}.")
        return values

    def _refuse_counts_as_dates(self, variable: Variable) -> None:
        """Months numbered from 1 to 12 would be read as the days around New Year 1900."""
        match variable.expression:
            case Call(function="year" | "quarter" | "month", arguments=(Name(text=header),)):
                if self.sample.numbers(header).max() < FIRST_SAFE_SERIAL:
                    found = f"{variable.label} needs dates, but {quoted(header)} holds small numbers"
                    raise DataError(f"{found}; if they are codes, write factor({quote_name(header)}).")

    def factor(self, variable: Variable, is_grouping: bool = False) -> Factor:
        """The groups of a random intercept get no columns, so there may be any number of them."""
        if variable not in self._factors:
            if needs_numbers(variable):
                factor = _computed_factor(variable, self._computed(variable))
            else:
                column = self.sample.columns[variable.columns[0]]
                factor = column_factor(column, self.sample.rows, limited=not is_grouping)
            if len(factor.levels) < 2:
                found = f"{quoted(variable.label)} has only the level {quoted(factor.levels[0])}"
                raise DataError(
                    f"{found} in the rows used, so it compares nothing; remove it from the model."
                )
            self._factors[variable] = self._reordered(factor, variable) if variable.first_levels else factor
        return self._factors[variable]

    def _reordered(self, factor: Factor, variable: Variable) -> Factor:
        """A named level that a filter leaves out is passed over, unless it is the baseline."""
        first: list[int] = []
        for level in variable.first_levels:
            if (place := position_of(level, factor.levels)) is not None:
                first.append(place)
            elif not first or position_of(level, self._levels_of_all_rows(variable)) is None:
                found = f"{quoted(variable.label)} has no level {quoted(level)} in the rows used"
                raise DataError(f"{found}; {suggestion(level, factor.levels)}")
        order = list(dict.fromkeys([*first, *range(len(factor.levels))]))
        return Factor(
            np.argsort(order).take(factor.codes), [factor.levels[place] for place in order], factor.merges
        )

    def _levels_of_all_rows(self, variable: Variable) -> list[str]:
        columns = self.sample.columns
        return self._own_factor(variable, columns, filled_rows(columns[variable.columns[0]])).levels

    def _own_factor(self, variable: Variable, columns: dict[str, DataColumn], rows: Ints) -> Factor:
        """Give the levels that these rows have, whatever the fitted ones are."""
        if not needs_numbers(variable):
            return column_factor(columns[variable.columns[0]], rows, limited=False)
        values = self.arithmetic.evaluate(variable.expression, lambda header: columns[header].numbers[rows])
        return _computed_factor(variable, values)

    def replay_numbers(self, variable: Variable, numbers: Callable[[str], Floats]) -> Floats:
        """Give a number or a `poly` on other rows, with NaN where it is undefined."""
        self.numbers(variable)
        values: Floats = self.arithmetic.evaluate(variable.expression, numbers)
        return self.polynomials[variable].columns(values) if variable.kind == "poly" else values

    def replay_factor(
        self, variable: Variable, columns: dict[str, DataColumn], rows: Ints
    ) -> tuple[Ints, Factor]:
        """Give the fitted code of each of these rows, or -1, and the rows' own levels."""
        own = self._own_factor(variable, columns, rows)
        key = level_key if needs_numbers(variable) else self.sample.columns[variable.columns[0]].level_key
        places = {key(level): place for place, level in enumerate(self.levels(variable))}
        return np.array([places.get(key(level), -1) for level in own.levels], np.intp)[own.codes], own


def _computed_factor(variable: Variable, values: Floats) -> Factor:
    factor = number_factor(values, variable.label)
    if names := variable.transform.levels:
        return factor._replace(
            levels=[names[int(level)] if level.isdigit() else level for level in factor.levels]
        )
    return factor
