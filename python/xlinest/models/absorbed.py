"""Models whose `absorb(...)` factors are fitted but get no coefficients.

By the Frisch-Waugh-Lovell theorem the other coefficients, and the residuals, are those of a fit in which the
factors have been projected out of the response and of every column. Each keeps its mean, as in Stata's
`areg`, so that the constant is the average of the absorbed effects and adjusted means follow as in any model.
"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from xlinest.cells import ArgumentError, DataError, LimitError, limits
from xlinest.cells.wording import all_listed, counted, quoted
from xlinest.data.notes import Note
from xlinest.data.split import Bools, Floats, Ints
from xlinest.design.design import Design, scaling_of
from xlinest.design.groupings import Grouping
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.kernel.cross_table import Levels
from xlinest.kernel.fixed_effects import FixedEffects
from xlinest.kernel.indicator_rank import indicator_rank
from xlinest.kernel.level_equations import TooManySteps
from xlinest.kernel.matrix import Matrix, Strip, weighted_norm
from xlinest.kernel.solution import Solution
from xlinest.language.terms import Formula
from xlinest.models.design_matrix import design_matrix, fitted_matrix
from xlinest.models.least_squares import normal_criterion
from xlinest.models.model import Estimates, JointTest, Model, Statistics
from xlinest.models.weighted import WeightedModel

_NOTHING_LEFT = 1e-9  # of a column's length: the projection's own error is not much smaller
_NOISE = 1e6  # a projected column counts as this much less exact, so that it is aliased at 1e-7, as in R
_IS_ZERO = 1e-6


def refuse_absorbed(model: Model, what: str) -> None:
    """Fail for a result that needs the effects of absorbed factors, with their errors."""
    if model.formula.absorbed:
        raise ArgumentError(f"{what} is not available with absorb(); write those columns as factor() terms.")


@contextlib.contextmanager
def bounded_steps() -> Iterator[None]:
    try:
        yield
    except TooManySteps:
        raise LimitError(
            "The absorbed factors are so loosely connected that their effects would take minutes to find; "
            "absorb fewer, or leave out the levels that have few rows."
        ) from None


def written_columns(design: Design) -> list[Floats]:
    """Give the design's columns after the constant, written out."""
    matrix = fitted_matrix(design)
    cure = "absorb the factors that have many levels"
    limits.refuse_above(
        limits.ABSORBED_CELLS, matrix.height * matrix.width, "rows times columns beside absorb()", cure
    )
    columns = {}
    for (cells, places, _), values in zip(matrix.strips[1:], matrix.values[1:], strict=True):
        for cell in np.flatnonzero(places >= 0).tolist():
            columns[places[cell]] = (
                values if cells is None else (cells == cell) * (1.0 if values is None else values)
            )
    return [np.asarray(columns[place]) for place in range(1, matrix.width)]


def projected_matrix(columns: Sequence[Floats], height: int, weights: Floats | None) -> Matrix:
    """Make the matrix of a constant and these columns."""
    strips = [Strip(None, np.array([place + 1]), [(column, 0.0, 1)]) for place, column in enumerate(columns)]
    return Matrix([Strip(None, np.array([0])), *strips], height, len(columns) + 1, 1, weights)


def _sums(effects: Sequence[Floats], codes: Sequence[Ints]) -> Floats:
    """Give, for each row, the sum of its levels' effects."""
    return np.asarray(sum(own[at] for own, at in zip(effects, codes, strict=True)))


class AbsorbedModel(WeightedModel):
    """What least squares and Poisson share. A subclass calls `_prepare`, fits, and then calls `_solve`."""

    linear_predictor: Floats
    """For each fitted row, without any offset."""
    fitted: Floats

    @property
    def residuals(self) -> Floats:
        return self.solution.residuals * self.unit

    def _prepare(self, formula: Formula, variables: Variables) -> None:
        if variables.sample.options.se in ("hc2", "hc3"):
            raise ArgumentError(
                "HC2 and HC3 need leverages, which absorb() does not give; use se=HC1 or cluster=."
            )
        self.design = Design(formula, variables)
        self._groupings = sorted(
            (Grouping(term, variables) for term in formula.absorbed), key=lambda one: -one.count
        )
        self.factors = [Levels(grouping.codes, grouping.count) for grouping in self._groupings]
        self.absorbed_rank = indicator_rank(self.factors)

    def _solve(
        self,
        columns: Sequence[Floats],
        response: Floats,
        weights: Floats | None,
        starts: Sequence[Floats] | None = None,
    ) -> Solution:
        """Give the kernel's fit. `starts` may hold rough projections of the columns and the response."""
        vectors = [*columns, response]
        projected = FixedEffects(self.factors, weights).residuals(starts or vectors)
        for values, left in zip(vectors, projected, strict=True):
            if weighted_norm(left, weights) <= _NOTHING_LEFT * weighted_norm(values, weights):
                left[:] = 0.0
            left += values.mean() if weights is None else values @ weights / weights.sum()
        *columns, response = projected
        offsets = self.design.offsets() + _NOISE * (np.arange(self.design.width) > 0)
        matrix = projected_matrix(columns, self.size, weights)
        return Solution(matrix, offsets, response, 0.0, absorbed=self.absorbed_rank - 1)

    def refit(self, formula: Formula) -> Self:
        return type(self)(formula, self.variables)  # type: ignore[arg-type]

    @property
    def overall_test(self) -> JointTest:
        """Wald's test of all the terms that are not absorbed."""
        df = self.rank - 1
        return self.test_all_terms(df, True) if df else JointTest(0, self.test_df, math.nan, untestable=True)

    def predict(self, new: NewRows) -> Estimates:
        """Each row gets its own levels' effects. They have no standard errors, so it has none."""
        codes = [grouping.of_new_rows(new) for grouping in self._groupings]
        matrix, fitted = design_matrix(self.design, new.values, len(new.usable)), fitted_matrix(self.design)
        solver = FixedEffects(self.factors, self.solution.matrix.weights)

        def carried_over(values: Floats, coefficients: Floats) -> Floats:
            """Give the new rows' counterpart of values that these coefficients and the factors reproduce."""
            return matrix.times(coefficients) + _sums(
                solver.effects(values - fitted.times(coefficients)), codes
            )

        # Made-up effects are found again from their sums, but for a vector of the null space. A row is
        # estimable if its sum comes out the same in spite of that.
        random = np.random.default_rng(0)
        made_up = [random.normal(size=factor.size) for factor in self.factors]
        aliased = np.zeros(matrix.width)
        if self.null_space:
            aliased = self.null_space.generic_vector()[0] * math.sqrt(self.size)
        with bounded_steps():
            found = carried_over(_sums(made_up, [factor.codes for factor in self.factors]), aliased)
            values = carried_over(self.linear_predictor, self.solution.coefficients * self.unit)
        inestimable = np.abs(found - _sums(made_up, codes)) > _IS_ZERO
        inestimable |= (np.array(codes) < 0).any(axis=0) | self._without_weight(codes)
        return Estimates(
            values, np.full(len(values), np.nan), inestimable, np.ones(len(values), bool), self.test_df
        )

    def _without_weight(self, codes: Sequence[Ints]) -> Bools:
        weights = self.solution.matrix.weights
        lost = (factor.totals(weights)[at] == 0 for factor, at in zip(self.factors, codes, strict=True))
        return np.asarray(np.any(list(lost), axis=0))

    def prediction_notes(self, new: NewRows) -> Iterator[tuple[str, Bools]]:
        yield "Absorbed factors give no errors or intervals.", np.ones(len(new.usable), bool)

    def notes(self) -> Iterator[Note]:
        named = [f"{quoted(one.term.label)} ({counted(one.count, 'level')})" for one in self._groupings]
        yield Note(
            "Absorbed", f"Fitted without coefficients, on {self.absorbed_rank:,} df: {all_listed(named)}."
        )
        yield from super().notes()


class AbsorbedLeastSquares(AbsorbedModel):
    description = "a model with absorb()"
    why_inestimable = (
        "an absorbed level is missing or new, or the fitted rows do not connect this row's levels"
    )

    def __init__(self, formula: Formula, variables: Variables) -> None:
        self._prepare(formula, variables)
        self.response = variables.numbers(formula.response)
        scaling, weights = scaling_of(variables.spread(formula.response), centered=True), self.sample.weights
        self._weight_unit = 1.0 if weights is None else float(weights.max())
        self._centered = scaling.applied(self.response) - scaling.center
        solution = self._solve(
            written_columns(self.design),
            self._centered,
            None if weights is None else weights / self._weight_unit,
        )
        solution.center = scaling.center  # the response was centered before it was projected
        super().__init__(self.design, solution, scaling.unit)
        if not solution.df:
            raise DataError("The absorbed levels and the terms use up all the rows; absorb fewer factors.")
        self.fitted = self.linear_predictor = self.response - self.residuals

    def statistics(self) -> Statistics:
        """R-squared counts the absorbed factors, as with `factor()`. F tests only the other terms."""
        solution, test, weights = self.solution, self.overall_test, self.solution.matrix.weights
        total, within = (
            solution.matrix.squares(values - np.average(values, weights=weights))
            for values in (self._centered, solution.response)
        )
        unexplained = np.float64(solution.rss) / total
        return super().statistics() | {
            "Residual df": solution.df,
            "Residual SE": math.sqrt(solution.variance * self._weight_unit) * self.unit,
            "R-squared": 1 - unexplained,
            "Adjusted R-squared": 1 - unexplained * (self.size - 1) / solution.df,
            "F": None if test.untestable else test.f,
            "Model df": test.df,
            "p": None if test.untestable else test.p,
            "RSS": solution.rss * self._weight_unit * self.unit**2,
            "AIC": normal_criterion(self, 2),
            "BIC": normal_criterion(self, math.log(self.size)),
            "Within R-squared": 1 - np.float64(solution.rss) / within,
            "Absorbed df": self.absorbed_rank,
        }
