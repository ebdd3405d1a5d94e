"""How large a difference is, apart from how sure it is: Cohen's d and the percent lift."""

import math

import numpy as np

from xlinest.cells import ArgumentError
from xlinest.data.split import Floats
from xlinest.inference.comparisons.pairing import Pairing
from xlinest.inference.comparisons.pairs import differences
from xlinest.inference.response_scale import ResponseScale
from xlinest.kernel.contrasts import Contrasts
from xlinest.models.least_squares import LeastSquares
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import Estimates, Model
from xlinest.models.separate_variances import SeparateVariances


def cohens_d(model: Model, means: Contrasts, pairing: Pairing) -> Floats:
    """Give each difference on the model's scale, in standard deviations of single values."""
    if model.sample.weights is not None:
        raise ArgumentError("Cohen's d needs one standard deviation, but weights give each row its own.")
    deviation: Floats | float
    if isinstance(model, SeparateVariances):
        earlier, later = model.deviations[pairing.earlier], model.deviations[pairing.later]
        deviation = np.hypot(earlier, later) / math.sqrt(2)
    elif isinstance(model, RandomIntercepts):
        deviation = math.hypot(model.sigma, *model.deviations)
    elif isinstance(model, LeastSquares):
        deviation = model.sigma
    else:
        raise ArgumentError(f"Cohen's d is not available for {model.description}; use add=Percent.")
    return differences(model, means, pairing).value / deviation


def percent_lift(
    model: Model, means: Contrasts, pairing: Pairing, scale: ResponseScale, critical: Floats
) -> tuple[Floats, Floats, Floats]:
    """Give the percent by which each later mean exceeds the earlier one on this scale, and its interval.

    It is NaN unless the earlier mean is positive. The interval is Fieller's, or for a transformed response
    or a link it is made on the logarithm of the ratio.
    """
    linear = model.estimate(means)
    earlier, later, _ = pairing
    if scale.is_identity:
        lifts = _fieller(linear, differences(model, means, pairing), pairing, critical)
    else:
        if scale.is_geometric and scale.log_base:  # with no exp() that could overflow
            logs, slopes = (
                linear.value * math.log(scale.log_base),
                np.full(len(means), math.log(scale.log_base)),
            )
        else:
            values, slopes = scale(linear.value)
            logs, slopes = np.log(values), slopes / values
        found = differences(model, means.scaled(np.nan_to_num(slopes)), pairing)
        found = found._replace(value=logs[later] - logs[earlier])
        lifts = np.expm1([found.value, *found.within(critical)])
    lifts[:, linear.inestimable[earlier] | linear.inestimable[later]] = np.nan
    lifts[1:, linear.untestable[earlier] | linear.untestable[later]] = np.nan
    lift, lower, upper = 100 * lifts
    return lift, lower, upper


def _fieller(means: Estimates, gaps: Estimates, pairing: Pairing, critical: Floats) -> Floats:
    """The r for which a t test does not reject gap - r base = 0 are those between the roots of a quadratic.

    There are no such ends where the base's own interval reaches 0 (Fieller 1954).
    """
    base = np.where(means.value > 0, means.value, np.nan)[pairing.earlier]
    lift = gaps.value / base
    of_base, of_other, of_gap = (
        (critical * error / base) ** 2
        for error in (means.error[pairing.earlier], means.error[pairing.later], gaps.error)
    )
    covariance = (of_other - of_base - of_gap) / 2
    leading = np.where(of_base < 1, 1 - of_base, np.nan)
    reach = np.sqrt(of_gap - 2 * lift * covariance + lift**2 * of_base + covariance**2 - of_base * of_gap)
    return np.array([lift, (lift - covariance - reach) / leading, (lift - covariance + reach) / leading])
