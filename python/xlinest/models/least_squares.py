"""The linear model, fitted by ordinary or weighted least squares."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from xlinest.cells.wording import listed, quoted
from xlinest.data.notes import Note
from xlinest.data.split import Bools, Floats
from xlinest.design.design import Design, scaling_of
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.kernel.solution import Solution
from xlinest.language.terms import Formula
from xlinest.models.design_matrix import fitted_matrix
from xlinest.models.model import JointTest, Scatter, Statistics
from xlinest.models.weighted import WeightedModel

_ROUNDING = 1e-12


class Overall(NamedTuple):
    """How much of the response's variation the whole model explains, about its mean or about zero."""

    test: JointTest
    squares: float
    """The explained sum of squares."""
    r_squared: float
    adjusted: float


def normal_criterion(model: WeightedModel, penalty: float) -> float:
    """Compute -2 log-likelihood + penalty × parameters. The variance of the errors counts as one."""
    if model.perfect:
        return math.nan
    solution, size = model.solution, model.size
    log_variance = math.log(solution.rss / size) + 2 * math.log(model.unit)
    deviance = size * (math.log(2 * math.pi) + 1 + log_variance)
    log_weights = 0.0 if solution.matrix.weights is None else float(np.log(solution.matrix.weights).sum())
    return deviance - log_weights + penalty * (size - solution.df + 1)


class LeastSquares(WeightedModel):
    """The kernel fits `response / unit` with `weights / weight_unit`, so that even 1e300 can be squared."""

    description = "a least-squares model"

    def __init__(self, formula: Formula, variables: Variables) -> None:
        self.response = variables.numbers(formula.response)
        design, weights = Design(formula, variables), variables.sample.weights
        scaling = scaling_of(variables.spread(formula.response), centered=design.groups > 0)
        self._weight_unit = 1.0 if weights is None else math.ldexp(1.0, math.frexp(weights.max())[1] - 1)
        matrix = fitted_matrix(design, None if weights is None else weights / self._weight_unit)
        solution = Solution(matrix, design.offsets(), scaling.applied(self.response), scaling.center)
        super().__init__(design, solution, scaling.unit)
        self.df = solution.df
        """The residual df."""

    def refit(self, formula: Formula) -> Self:
        return type(self)(formula, self.variables)

    @property
    def residuals(self) -> Floats:
        return self.solution.residuals * self.unit

    @property
    def leverage(self) -> Floats:
        return self.solution.leverage

    @property
    def sigma(self) -> float:
        """The residual standard error, for a row of weight 1."""
        return math.sqrt(self.solution.variance) * math.sqrt(self._weight_unit) * self.unit

    @property
    def rss(self) -> float:
        return self.unscaled_squares(self.solution.rss)

    def unscaled_squares(self, scaled: float) -> float:
        """Give a sum of squares of the kernel's in the user's units, or NaN if no float can hold it."""
        value = scaled * self.unit * self._weight_unit * self.unit
        return value if not scaled or 1e-307 < value < math.inf else math.nan

    def criterion(self, penalty: float) -> float:
        """Give AIC for a penalty of 2, and BIC for log(n)."""
        return normal_criterion(self, penalty)

    def overall(self, about_mean: bool, classical: bool = False) -> Overall:
        """Compute R-squared, and the test of all terms.

        That is Wald's under robust errors, unless `classical`.
        """
        solution = self.solution
        df = self.rank - about_mean
        squares = solution.explained(about_mean) if df else 0.0
        total = squares + solution.rss
        r_squared, unexplained = (squares / total, solution.rss / total) if total else (math.nan, math.nan)
        adjusted = r_squared - unexplained * df / self.df if self.df else math.nan
        test = self.classical_test(df, squares).test
        if self.robust and not classical and math.isfinite(test.f):
            test = self.test_all_terms(df, about_mean)
        return Overall(test, self.unscaled_squares(squares), r_squared, adjusted)

    @property
    def r_squared(self) -> float:
        return self.overall(self.spans_constant, classical=True).r_squared

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether the response holds 0s and 1s and nothing else, so that family=logistic would suit it."""
        y = self.response
        return bool(y.min() == 0 and y.max() == 1 and not (y % 1).any())

    @property
    def may_be_count(self) -> bool:
        """Whether the response holds whole numbers so near 0 that a normal scatter would often pass it."""
        y = self.response
        return bool(0 <= y.min() <= 2 and not (y % 1).any() and np.median(y) <= y.mean() < 2 * y.std())

    def prediction_notes(self, new: NewRows) -> Iterator[tuple[str, Bools]]:
        if self.is_yes_or_no:
            fit = self.predict(new).value
            note = (
                "The response is 0 or 1, but this fit is outside that range; family=logistic keeps it inside."
            )
            yield note, (fit < -_ROUNDING) | (fit > 1 + _ROUNDING)

    def scatter(self, new: NewRows) -> Scatter:
        unknown = np.full(len(new.usable), np.nan)
        if self.robust:
            return Scatter(unknown, "Prediction intervals need classical errors.")
        weights = new.weights()
        deviation = (
            unknown if weights is None else self.sigma / np.sqrt(np.where(weights > 0, weights, np.nan))
        )
        header = listed(list(map(quoted, self.sample.weight_columns)))
        return Scatter(deviation, f"Prediction intervals need a positive {header} in the new data.")

    def statistics(self) -> Statistics:
        fit, uncentered = self.overall(self.spans_constant), self.overall(about_mean=False)
        return super().statistics() | {
            "Residual df": self.df,
            "Residual SE": self.sigma,
            "R-squared": fit.r_squared,
            "Adjusted R-squared": fit.adjusted,
            "F": None if fit.test.untestable else fit.test.f,
            "Model df": fit.test.df,
            "p": None if fit.test.untestable else fit.test.p,
            "RSS": self.rss,
            "AIC": self.criterion(2),
            "BIC": self.criterion(math.log(self.size)),
            "Uncentered R-squared": uncentered.r_squared,
            "Uncentered adjusted R-squared": uncentered.adjusted,
            "Uncentered F": None if uncentered.test.untestable else uncentered.test.f,
        }

    def notes(self) -> Iterator[Note]:
        if self.df == 0:
            yield Note("Fit", "There are as many coefficients as rows, so nothing is left to test with.")
        elif self.perfect:
            yield Note("Fit", "The fit is perfect, to rounding, so there is nothing to test.")
        if not self.spans_constant:
            uncentered = "R-squared and F are uncentered, and not comparable with others"
            yield Note("Fit", f"The model has no constant, so {uncentered}.")
        yield from super().notes()
