"""The families of generalized linear models, one record each.

A family speaks of rows of weight 1, in terms of the linear predictor `eta`: the log-odds of a probability,
or the logarithm of any other mean. The formulas are those of McCullagh and Nelder, Generalized Linear
Models (1989), arranged so that they keep their digits where a mean is close to 0 or 1.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from xlinest.distributions import log_gamma
from xlinest.kernel.matrix import Floats
from xlinest.language.transforms import Inverse, log_inverse
from xlinest.models.model import Link

_LARGEST_EXPONENT = 300.0  # the square of its exponential is still a float


def _chance(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        chance: Floats = 1 / (1 + np.exp(-log_odds))
    return chance


def _chance_slope(log_odds: Floats) -> Floats:
    odds: Floats = np.exp(-np.abs(log_odds))
    return odds / (1 + odds) ** 2


class Family(ABC):
    name: ClassVar[str]
    """As the option `family` spells it."""
    title: ClassVar[str]
    """As a sentence spells it."""
    link: ClassVar[Link] = Link(log_inverse(math.e), "rate ratio")
    estimates_dispersion: ClassVar[bool] = False
    """Otherwise the mean fixes the variance, and tests are z tests."""
    extra_parameters: ClassVar[int] = 0
    """Those that AIC counts beside the coefficients."""

    def linear_predictor(self, mean: Floats) -> Floats:
        return np.log(mean)

    def first_guess(self, y: Floats, weights: Floats | None) -> Floats:
        """Give a mean for each row that is close to its response and has a finite link."""
        return y + 0.1

    def sides(self, y: Floats) -> Floats:
        """Give -1 or 1 for a row that is fitted best as `eta` goes to that infinity, and 0 for any other."""
        return np.where(y == 0, -1.0, 0.0)

    @abstractmethod
    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        """Give the first derivative of each row's log-likelihood by `eta`, and minus the second."""

    def information(self, y: Floats, eta: Floats) -> Floats:
        """Give the expected value of minus the second derivative: the row's working weight."""
        return self.derivatives(y, eta)[1]

    @abstractmethod
    def deviances(self, y: Floats, eta: Floats) -> Floats:
        """Give twice the log-likelihood that each row loses against a perfect fit."""

    @abstractmethod
    def log_likelihood(self, y: Floats, weights: Floats, trials: Floats | None, deviance: float) -> float:
        """Give the log-likelihood of a fit that has this deviance. The weights include the trials."""


@dataclass(frozen=True)
class Logistic(Family):
    """The response is the share of a row's trials that are events."""

    name = title = "logistic"
    link = Link(Inverse(_chance, _chance_slope, "1/(1+EXP(-({})))".format), "odds ratio", "log-odds")

    def linear_predictor(self, mean: Floats) -> Floats:
        return np.log(mean / (1 - mean))

    def first_guess(self, y: Floats, weights: Floats | None) -> Floats:
        return (y + 0.5) / 2 if weights is None else (weights * y + 0.5) / (weights + 1)

    def sides(self, y: Floats) -> Floats:
        return np.asarray(np.subtract(y == 1, y == 0, dtype=float))

    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        odds = _bounded_exp(eta)
        against = 1 / (1 + odds)
        chance = np.multiply(odds, against, out=odds)
        return y * against - (1 - y) * chance, chance * against

    def deviances(self, y: Floats, eta: Floats) -> Floats:
        loss = np.maximum(eta, 0.0) - y * eta + np.log1p(np.exp(-np.abs(eta)))
        mixed = np.flatnonzero((y > 0) & (y < 1))
        loss[mixed] -= _entropy(y[mixed])
        return 2 * loss

    def log_likelihood(self, y: Floats, weights: Floats, trials: Floats | None, deviance: float) -> float:
        if trials is None:
            return -deviance / 2
        mixed = (y > 0) & (y < 1)
        share, size = y[mixed], trials[mixed]
        ways = log_gamma(size + 1) - log_gamma(size * share + 1) - log_gamma(size * (1 - share) + 1)
        return float(weights[mixed] @ (ways / size - _entropy(share))) - deviance / 2


@dataclass(frozen=True)
class Poisson(Family):
    """A count whose variance is its mean."""

    name, title = "poisson", "Poisson"

    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        mean = _bounded_exp(eta)
        return y - mean, mean

    def deviances(self, y: Floats, eta: Floats) -> Floats:
        # With g = ln(mean / y), half the deviance is y (exp(g) - 1 - g). For a count of 0 it is the mean.
        positive: Floats = np.maximum(y, 1.0)
        gap: Floats = eta - np.log(positive)
        return np.asarray(2 * (positive * np.expm1(gap) - y * gap + (positive - y)))

    def log_likelihood(self, y: Floats, weights: Floats, trials: Floats | None, deviance: float) -> float:
        return float(weights @ (y * np.log(np.maximum(y, 1.0)) - y - log_gamma(y + 1))) - deviance / 2


@dataclass(frozen=True)
class NegativeBinomial(Family):
    """A count whose variance is `mean + mean^2 / theta`. An infinite theta is Poisson's family."""

    theta: float = math.inf
    name, title = "negbin", "negative binomial"
    extra_parameters = 1

    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        mean = _bounded_exp(eta)
        shrinkage = 1 / (1 + mean / self.theta)
        return (y - mean) * shrinkage, mean * shrinkage * shrinkage * (1 + y / self.theta)

    def information(self, y: Floats, eta: Floats) -> Floats:
        mean = _bounded_exp(eta)
        return mean / (1 + mean / self.theta)

    def deviances(self, y: Floats, eta: Floats) -> Floats:
        if math.isinf(self.theta):
            return Poisson().deviances(y, eta)
        total = y + self.theta
        return np.asarray(
            2 * (y * (np.log(np.maximum(y, 1.0)) - eta) + total * np.log1p((np.exp(eta) - y) / total))
        )

    def log_likelihood(self, y: Floats, weights: Floats, trials: Floats | None, deviance: float) -> float:
        poisson, theta = Poisson().log_likelihood(y, weights, trials, deviance), self.theta
        if math.isinf(theta):
            return poisson
        # What a perfect fit has beyond Poisson's, by Stirling's formula with its exact remainder.
        beyond = _stirling_remainder(y + theta) - _stirling_remainder(np.array([theta]))
        return poisson + float(weights @ (beyond - np.log1p(y / theta) / 2))


@dataclass(frozen=True)
class Gamma(Family):
    """A positive amount whose standard deviation is in proportion to its mean."""

    name = title = "gamma"
    link = Link(log_inverse(math.e), "ratio of means")
    estimates_dispersion = True
    extra_parameters = 1

    def first_guess(self, y: Floats, weights: Floats | None) -> Floats:
        return y

    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        ratio = _bounded_exp(np.log(y) - eta)
        return ratio - 1, ratio

    def information(self, y: Floats, eta: Floats) -> Floats:
        return np.ones(len(y))

    def deviances(self, y: Floats, eta: Floats) -> Floats:
        gap = np.log(y) - eta
        return 2 * (np.expm1(gap) - gap)

    def log_likelihood(self, y: Floats, weights: Floats, trials: Floats | None, deviance: float) -> float:
        """As in R, the dispersion here is the mean deviance."""
        if deviance <= 0:
            return math.nan
        total = float(weights.sum())
        shape = total / deviance
        each = math.log(shape / (2 * math.pi)) / 2 - _stirling_remainder(np.array([shape]))[0] - 0.5
        return float(total * each - weights @ np.log(y))


FAMILIES: dict[str, Family] = {
    family.name: family for family in (Logistic(), Poisson(), NegativeBinomial(), Gamma())
}


def _bounded_exp(eta: Floats) -> Floats:
    bounded = np.clip(eta, -_LARGEST_EXPONENT, _LARGEST_EXPONENT)
    return np.exp(bounded, out=bounded)


def _entropy(share: Floats) -> Floats:
    return np.asarray(-share * np.log(share) - (1 - share) * np.log1p(-share))


def _stirling_remainder(x: Floats) -> Floats:
    """Compute ln gamma(x) less Stirling's formula.

    For a large x that difference cancels, and its series is used.
    """
    direct = log_gamma(x) - (x - 0.5) * np.log(x) + x - math.log(2 * math.pi) / 2
    square = x**-2.0
    return np.where(x < 50, direct, (1 / 12 - square * (1 / 360 - square / 1260)) / x)
