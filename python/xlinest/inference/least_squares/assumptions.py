"""Tests of what least squares assumes. Each gives None where the model leaves it nothing to test."""

import math
from typing import NamedTuple

import numpy as np

from xlinest.data.split import Bools, Floats
from xlinest.design.design import Design
from xlinest.distributions import chi_squared_tail, f_tail
from xlinest.inference import normality
from xlinest.inference.least_squares import autocorrelation
from xlinest.inference.least_squares.influence import weighted_residuals
from xlinest.kernel.basis import Basis
from xlinest.models.design_matrix import fitted_matrix
from xlinest.models.least_squares import LeastSquares
from xlinest.models.weighted import WeightedModel

FEWEST_DF = 3
"""With fewer residual df, the residuals take their shape from the design and not from the errors."""
_ROUNDING = 1e-9
_TOLERATED_BIAS = 0.5


class Diagnostic(NamedTuple):
    statistic: float
    p: float


def is_testable(model: LeastSquares) -> bool:
    return model.df >= FEWEST_DF and not model.perfect


def can_compare_variances(model: LeastSquares) -> bool:
    """Tell whether there are enough rows for each coefficient for Breusch and Pagan's test to mean anything.

    Residuals that share a coefficient are correlated: the two of a pair always have the same size. With k
    coefficients, that raises the statistic by about (k / df) √(k / 2) of its standard deviations.
    """
    return model.rank * math.sqrt((model.rank - 1) / 2) <= _TOLERATED_BIAS * model.df


def breusch_pagan(model: LeastSquares) -> Diagnostic | None:
    """Compute Koenker's form: n times R-squared of the squared residuals on the columns and a constant."""
    basis = model.solution.basis
    if model.sample.weights is not None or not model.spans_constant:
        design = Design(model.formula.with_intercept(), model.variables)
        basis = Basis(fitted_matrix(design), design.offsets())
    squares = weighted_residuals(model) ** 2
    excess = squares / squares.mean() - 1
    if basis.rank < 2 or np.abs(excess).max() < _ROUNDING:
        return None
    explained = basis.coordinates(basis.matrix.gradient(excess))
    statistic = model.size * float(explained @ explained / (excess @ excess))
    return Diagnostic(statistic, chi_squared_tail(statistic, basis.rank - 1))


def fitted_values_vary(model: LeastSquares) -> bool:
    return bool(model.solution.explained(about_mean=model.spans_constant))


def reset(model: LeastSquares) -> Diagnostic | None:
    """Compute Ramsey's F for adding the square and the cube of the fitted values."""
    solution, matrix = model.solution, model.solution.matrix
    if not fitted_values_vary(model):
        return None
    fitted = matrix.times(solution.coefficients)
    if model.spans_constant:
        fitted -= fitted.mean()
    fitted /= np.abs(fitted).max()
    weights = 1.0 if matrix.weights is None else matrix.weights
    left = solution.residuals
    added: list[Floats] = []
    for power in (2, 3):
        projection = solution.basis.project([(fitted, 0.0, power)], keep_zero=False)
        new = projection.residuals
        for earlier in added:
            new = new - earlier * (earlier * weights @ new)
        if (norm := matrix.norm(new)) > _ROUNDING * projection.scale:
            added.append(new / norm)
            left = left - added[-1] * (added[-1] * weights @ left)
    if not added:
        return None
    df = model.df - len(added)
    unexplained = max(matrix.norm(left) ** 2, 1e-30 * solution.rss)
    f = matrix.norm(solution.residuals - left) ** 2 / len(added) / (unexplained / df)
    return Diagnostic(f, f_tail(f, len(added), df))


def durbin_watson(model: WeightedModel, follows: Bools | None = None) -> Diagnostic:
    """Give the test against neighboring rows that err on the same side. `follows` is as in `chance_below`."""
    residuals = weighted_residuals(model)
    statistic = float(
        np.sum(np.diff(residuals) ** 2, where=True if follows is None else follows) / (residuals @ residuals)
    )
    return Diagnostic(statistic, autocorrelation.chance_below(statistic, model.solution.basis, follows))


def shapiro_wilk(model: LeastSquares) -> Diagnostic | None:
    """Give the test of normality, without the rows of leverage 1, whose residuals are 0 by design."""
    return normality_of(weighted_residuals(model)[model.solution.leverage < 1])


def normality_of(free: Floats) -> Diagnostic | None:
    """Of more residuals than Shapiro and Wilk's test takes, it gets that many, evenly spaced."""
    residuals = free[
        np.linspace(0, len(free) - 1, min(len(free), normality.MOST_VALUES)).round().astype(np.intp)
    ]
    if np.ptp(residuals) <= _ROUNDING * np.abs(residuals).max():
        return None
    return Diagnostic(*normality.shapiro_wilk(residuals))
