"""The distribution of Tukey's comparisons of every two groups: the studentized range, over the root of 2."""

import functools
import math

import numpy as np

from xlinest.data.split import Floats
from xlinest.distributions import log_normal_cdf, normal_cdf
from xlinest.inference.comparisons.studentized import Largest, series_at, series_of, sharpness

_WIDE_RANGE = 24.0
"""A range this wide comes from a single pair, to within rounding, so Bonferroni's bound is exact."""


@functools.lru_cache(maxsize=32)
def tukey(groups: float) -> Largest:
    """Give the largest standardized difference among two or more independent normal values."""
    series, pairs = _range_series(groups), groups * (groups - 1) / 2

    def log_tail(w: Floats) -> Floats:
        share = np.minimum(w, 1e9) * (math.sqrt(2) / _WIDE_RANGE)
        position = np.minimum(share, 1 - 1e-12) * series.shape[1]
        logs = series_at(series, position.astype(np.intp), position % 1)
        wide = share >= 1
        logs[wide] = math.log(2 * pairs) + log_normal_cdf(-np.minimum(w[wide], 1e9))
        return logs

    return Largest(log_tail, pairs, sharpness(groups))


def _range_series(groups: float) -> Floats:
    """Compute ln P(range > w) up to the wide range.

    It is the chance that some value lies more than w below the largest.
    """
    largest = np.arange(-8.5, _WIDE_RANGE / 2 + 7, 0.3 / sharpness(groups))
    log_weight = (groups - 1) * log_normal_cdf(largest) - largest**2 / 2
    likely = log_weight > log_weight[-1]
    largest, weight = largest[likely], np.exp(log_weight[likely] - log_weight.max())
    panels = math.ceil(_WIDE_RANGE * sharpness(groups) / 2)

    def log_tail(at: Floats) -> Floats:
        far_below = normal_cdf(largest - at[:, None] * (_WIDE_RANGE / panels)) / normal_cdf(largest)
        with np.errstate(divide="ignore"):
            some_far_below = -np.expm1((groups - 1) * np.log1p(-np.minimum(far_below, 1.0)))
        return np.asarray(np.log(some_far_below @ weight / weight.sum()))

    return series_of(log_tail, np.arange(panels, dtype=float))
