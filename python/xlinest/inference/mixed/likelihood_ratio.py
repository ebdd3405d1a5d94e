"""Comparing models with random intercepts, and least squares beside them, by maximum likelihood."""

from xlinest.data.sample import Sample
from xlinest.design.variables import Variables
from xlinest.distributions import chi_squared_tail
from xlinest.language.terms import Formula
from xlinest.models.least_squares import LeastSquares
from xlinest.models.mixed.model import RandomIntercepts

type Normal = LeastSquares | RandomIntercepts


def deviance(model: Normal) -> float:
    """Compute -2 log-likelihood."""
    return model.criterion(0)


def chi_squared(small: Normal, large: Normal) -> float:
    return max(deviance(small) - deviance(large), 0.0)


def added_intercept_p(without: Normal, formula: Formula) -> float:
    """Test the one random intercept that the formula adds. Its column has no gap in the used rows.

    A variance cannot be below 0, so half of the samples give a ratio of 0 (Self and Liang 1987).
    """
    sample = Sample(without.sample.dataset, [formula], without.sample.options)
    model = RandomIntercepts(formula, Variables(sample))
    return chi_squared_tail(chi_squared(without, model), 1) / 2
