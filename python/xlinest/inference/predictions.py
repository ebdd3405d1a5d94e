"""Predictions for new rows, with intervals for their mean and for a single new value."""

from typing import NamedTuple

import numpy as np

from xlinest.data.split import Bools, Floats
from xlinest.design.new_rows import NewRows
from xlinest.distributions import t_critical
from xlinest.inference.response_scale import ResponseScale
from xlinest.models.model import Estimates, Model, Scatter


class Predictions(NamedTuple):
    """For each usable new row. The intervals are made on the linear predictor, and then put on the scale."""

    fit: Estimates
    confidence: tuple[Floats, Floats]
    prediction: tuple[Floats, Floats]
    scatter: Scatter
    off_scale: Bools
    """The linear predictor is a value that the transformed response cannot take, as a negative root is."""

    @property
    def lacks_scatter(self) -> Bools:
        """Only the scatter of a single value is unknown, so there is a confidence interval but no other."""
        return np.isnan(self.scatter.deviation) & np.isfinite(self.fit.error)


def predictions(model: Model, new: NewRows, scale: ResponseScale, level: float) -> Predictions:
    linear, scatter = model.predict(new), model.scatter(new)
    single = linear._replace(error=np.hypot(linear.error, scatter.deviation))
    critical = t_critical(level, linear.df)
    confidence, prediction = (scale.interval(*one.within(critical), linear.value) for one in (linear, single))
    off_scale = np.isnan(scale(linear.value)[1])
    return Predictions(scale.estimates(linear), confidence, prediction, scatter, off_scale)
