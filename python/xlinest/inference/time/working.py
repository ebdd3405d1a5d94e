"""Any kind of model as a regression with errors of one variance, to which AR(1) errors can be fitted.

Its columns are the model's orthonormal basis and its response is the model's residuals, both times the root
of each row's weight. So its coefficients are shifts from the model's own. A generalized linear model takes
part through its working residuals and weights, and a mixed model adds a column for each of its groups.
"""

import numpy as np

from xlinest.cells import limits
from xlinest.data.split import Floats
from xlinest.design.future import Future
from xlinest.inference.time.ar1 import AutoregressiveErrors
from xlinest.kernel.matrix import Matrix
from xlinest.models.design_matrix import design_matrix, row_contrasts
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import Model
from xlinest.models.weighted import WeightedModel

_MOST_COLUMNS = 600
_MOST_PRODUCTS = 5_000_000_000
_CURE = "use fewer terms, or forecast fewer series at once with where="


class WorkingRegression:
    """The arrays on the future have a row for each of its usable rows, and are in the kernel's units."""

    def __init__(self, model: Model, future: Future) -> None:
        fixed = model.fixed if isinstance(model, RandomIntercepts) else model
        assert isinstance(fixed, WeightedModel)
        self.fixed, self.solution, new = fixed, fixed.solution, future.rows
        groupings, ratios = [], np.zeros(0)
        if isinstance(model, RandomIntercepts):
            groupings = list(model.groupings)
            ratios = (model.deviations / model.sigma) ** 2 / self._weight_scale
        counts = [grouping.count for grouping in groupings]
        self.random = sum(counts)
        """The number of columns of groups, which come first."""
        width = self.random + self.solution.basis.rank
        limits.refuse_above(_MOST_COLUMNS, width, "coefficients and groups in a forecast", _CURE)
        rows = model.size + future.size
        limits.refuse_above(limits.RESULT_CELLS, rows * width, "rows times coefficients in a forecast", _CURE)
        limits.refuse_above(_MOST_PRODUCTS, future.size * width**2, "products in a forecast", _CURE)

        self.unadjusted = fixed.predict(new)
        """What the model's terms predict without regard to time, in the response's units."""
        past, self.columns = [], np.zeros((len(new.usable), 0))
        is_new = np.zeros((len(groupings), len(new.usable)))
        for place, grouping in enumerate(groupings):
            codes = grouping.of_new_rows(new)
            past.append(grouping.codes[:, None] == np.arange(grouping.count))
            self.columns = np.hstack([self.columns, codes[:, None] == np.arange(grouping.count)])
            is_new[place] = codes < 0
        future_matrix = design_matrix(model.design, new.values, len(new.usable))
        self.columns = np.hstack([self.columns, self._coordinates(future_matrix)])
        table = np.column_stack([*past, self._coordinates(self.solution.matrix), self.solution.residuals])

        weights, timeline = self.solution.matrix.weights, future.timeline
        if weights is not None:
            table *= np.sqrt(weights)[:, None]
        table = table[timeline.order]
        self.last_rows = table[future.starts[new.usable]]
        # Rows that separation leaves without weight tell nothing, and are gaps.
        informative = slice(None) if weights is None else np.flatnonzero(weights[timeline.order] > 0)
        series, ticks = timeline.series[informative], future.past_ticks[informative]
        gaps = np.where(np.diff(series, prepend=-1) == 0, np.diff(ticks, prepend=0), 0)
        self.errors = AutoregressiveErrors(table[informative], gaps, counts, ratios)
        if groupings and self.errors.is_estimable and not fixed.perfect:
            self.errors.fit_ratios(1.0 if weights is None else float(weights.mean()))
        self.new_groups = self.errors.ratios @ is_new
        """The variance that groups add if the model has not seen them, as a multiple of σ²."""
        given = new.weights()
        assert given is not None
        self.given_weights = given

    @property
    def _weight_scale(self) -> float:
        """The kernel's weights over the user's."""
        own, given = self.solution.matrix.weights, self.fixed.sample.weights
        return 1.0 if own is None or given is None else float(own[0] / given[0])

    @property
    def root_weights(self) -> Floats:
        """Those of a least-squares model's future rows, or NaN where a row has no positive weight."""
        return np.sqrt(np.where(self.given_weights > 0, self.given_weights * self._weight_scale, np.nan))

    def _coordinates(self, matrix: Matrix) -> Floats:
        runs = [self.fixed.whitened(run) for run in row_contrasts(matrix)]
        return np.vstack(runs) if runs else np.zeros((0, self.solution.basis.rank))
