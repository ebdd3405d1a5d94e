"""The analysis of variance of a least-squares model."""

import math
from typing import NamedTuple

from xlinest.inference.nesting import nested_wald_test
from xlinest.inference.omega_squared import omega_squared
from xlinest.inference.term_tests import term_tests
from xlinest.models.least_squares import LeastSquares
from xlinest.models.model import JointTest


class TermVariance(NamedTuple):
    """A term's row of the analysis. Its sum of squares is classical under any covariance."""

    test: JointTest
    squares: float
    partial_eta_squared: float
    omega_squared: float


def anova(model: LeastSquares, anova_type: int) -> list[TermVariance]:
    """Give a row for each of the formula's terms."""

    def rows() -> list[TermVariance]:
        tested = model.with_intercept
        rss = tested.solution.rss
        return [
            TermVariance(
                test,
                tested.unscaled_squares(squares),
                squares / (squares + rss) if squares + rss else math.nan,
                omega_squared(tested.classical_test(test.df, squares).test, model.size),
            )
            for test, squares in term_tests(tested, anova_type)
        ]

    return model.cached(("anova", anova_type), rows)


def nested_test(small: LeastSquares, large: LeastSquares) -> tuple[JointTest, float]:
    """Give the F test of what the large model adds, on its own residual, and that sum of squares."""
    solution, df = large.solution, large.rank - small.rank
    leftover = small.solution.residuals * (small.unit / large.unit)
    test, squares = large.classical_test(df, solution.matrix.squares(leftover - solution.residuals))
    if large.robust and not large.perfect:
        test = nested_wald_test(small.solution, leftover, large)
    return test, large.unscaled_squares(squares)
