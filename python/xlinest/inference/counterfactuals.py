"""A model's own rows with some variables changed, and the average of their predictions."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from xlinest.data.split import Floats
from xlinest.inference.coefficients import fitted_coefficients
from xlinest.inference.response_scale import ResponseScale
from xlinest.kernel.matrix import Matrix, Strip
from xlinest.language.terms import Variable
from xlinest.models.absorbed import refuse_absorbed
from xlinest.models.design_matrix import design_matrix
from xlinest.models.glm import GeneralizedLinearModel
from xlinest.models.model import Model

_STEP = 1e-4  # of the linear predictor's spread, for a central difference
_SAME = 1e-7

type Setting = Mapping[Variable, np.ndarray]
"""New values of some variables: one for each row, or one for all rows."""


class Counterfactuals:
    """Each row counts as it does in `Model.row_weights`, and keeps its own exposure."""

    def __init__(self, model: Model, scale: ResponseScale) -> None:
        if not scale.is_identity:
            refuse_absorbed(model, "An average effect on the response's own scale")
        self.model, self.scale = model, scale
        self.values = {variable: model.variables.values(variable) for variable in model.formula.variables}
        self.matrix = design_matrix(model.design, self.values, model.size)
        self.coefficients = fitted_coefficients(model)
        weights = np.ones(model.size) if model.row_weights is None else model.row_weights
        self._shares = weights / weights.sum()
        self._offset: Floats | float = 0.0
        self._separated: GeneralizedLinearModel | None = None
        if isinstance(model, GeneralizedLinearModel) and not scale.is_identity:
            self.linear_predictor = model.linear_predictor
            self._offset = 0.0 if model.outcomes.offset is None else model.outcomes.offset
            self._separated = model if model.separation else None
        else:
            self.linear_predictor = self.matrix.times(self.coefficients)

    @cached_property
    def weighted_slopes(self) -> Floats:
        """The derivative of each row's prediction by its linear predictor, times its share."""
        return self._shares * self.scale(self.linear_predictor)[1]

    @cached_property
    def weighted_bends(self) -> Floats:
        """The same for the second derivative."""
        eta = self.linear_predictor
        step = _STEP * min(float(eta[np.isfinite(eta)].std()) or 1.0, 1.0)
        return self._shares * (self.scale(eta + step)[1] - self.scale(eta - step)[1]) / (2 * step)

    def _values_under(self, setting: Setting) -> dict[Variable, Any]:
        return self.values | {
            variable: np.broadcast_to(values, self.values[variable].shape)
            for variable, values in setting.items()
        }

    def moved(self, setting: Setting) -> tuple[Matrix, Floats]:
        """Give the rows with these values of some variables, and their linear predictor."""
        matrix = design_matrix(self.model.design, self._values_under(setting), self.model.size)
        eta = matrix.times(self.coefficients) + self._offset
        if self._separated:
            eta = self._with_limits(self._separated, matrix, eta, frozenset(setting))
        return matrix, eta

    def average(self, matrix: Matrix, linear_predictor: Floats) -> Floats:
        """Give the average prediction of some moved rows, followed by its gradient by the coefficients."""
        values, slopes = self.scale(linear_predictor)
        return np.append(self._shares @ values, matrix.gradient(self._shares * slopes))

    def average_under(self, setting: Setting) -> Floats:
        """Give `average` of the moved rows, but for a constant that these variables do not change."""
        if not self.scale.is_identity:
            return self.average(*self.moved(setting))
        parts = sorted({number for variable in setting for number in self.model.design.parts_with[variable]})
        gradient = np.sum([self._part_average(number, setting) for number in parts], axis=0)
        return np.append(gradient @ self.coefficients, gradient)

    def _part_average(self, number: int, setting: Setting) -> Floats:
        """Give the average of one term's columns. Where all rows are set alike, one stands for them."""
        design = self.model.design
        variables = design.fitted[number].term.powers
        is_alike = all(variable in setting and setting[variable].size == 1 for variable in variables)
        values, shares = (setting, np.ones(1)) if is_alike else (self._values_under(setting), self._shares)
        strips = [Strip(*strip) for strip in design.part_strips(number, values, {})]
        return Matrix(strips, len(shares), design.width, 0).gradient(shares)

    def _with_limits(
        self, model: GeneralizedLinearModel, matrix: Matrix, eta: Floats, changed: frozenset[Variable]
    ) -> Floats:
        """Under separation a moved row has a finite value, or stays at its infinity, or is unknown: NaN.

        It stays if the move itself can be estimated, or if the terms that do not change separate it alone.
        """
        assert model.separation
        vector, _ = model.cached("generic vector", model.separation.generic_vector)
        before, after = self.matrix.times(vector), matrix.times(vector)
        rounding = _SAME * float(np.abs(before).max())
        is_finite = np.abs(after) <= rounding
        stays = model.separated & (np.abs(after - before) <= rounding)
        if (model.separated & ~is_finite & ~stays).any():
            unchanged = [term for term in model.formula.terms if changed.isdisjoint(term.powers)]
            stays |= model.fit_of(unchanged).separated
        return np.where(stays, self.linear_predictor, np.where(is_finite, eta, np.nan))
