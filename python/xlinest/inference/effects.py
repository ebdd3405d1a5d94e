"""Average effects: how much the predicted response changes, on average over the rows in use.

With m the inverse of the link, a level's effect is the mean of m(x1 b) - m(x0 b), where x1 and x0 are each
row with that level and with the baseline. A number's effect is the mean of m'(x b) d b, where d is the
derivative of the row by that number. Errors are those of the delta method: an effect's gradient by b is a
contrast. These are the average marginal effects of Stata's `margins` and of R's marginaleffects.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlinest.cells import limits
from xlinest.data.split import Floats
from xlinest.design.slopes import slope_strips, sloped_columns, variable_slope
from xlinest.inference.counterfactuals import Counterfactuals, Setting
from xlinest.inference.response_scale import ResponseScale
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import Matrix, Strip
from xlinest.language.syntax import written
from xlinest.language.terms import Variable
from xlinest.models.model import Estimates, Model

_FEW_LEVELS = 40
_NODES = 20
_PIECE = 4.0  # on a piece of this width, 20 nodes give a logistic or an exponential curve to 10 digits


class Change(NamedTuple):
    """What is changed to give an effect."""

    name: str
    """A column, a factor, or a variable that moves in steps, such as `year(date)`."""
    level: str = ""
    """The level that replaces the baseline. It is "" for a number."""
    baseline: str = ""
    is_switch: bool = False
    """The number is only ever 0 or 1, and its effect is that of going from 0 to 1."""

    @property
    def label(self) -> str:
        return f"{self.name}[{self.level}]" if self.level else self.name


class Effects(NamedTuple):
    changes: list[Change]
    estimates: Estimates


def average_effects(model: Model, scale: ResponseScale) -> Effects:
    """Give an effect for each numeric column and for each level but a baseline, in the model's order."""
    rows = Counterfactuals(model, scale)
    found = list(_effects(rows))
    return Effects(
        [change for one in found for change in one.changes], Estimates.joined(one.estimates for one in found)
    )


def _effects(rows: Counterfactuals) -> Iterator[Effects]:
    variables, sample = rows.model.variables, rows.model.sample
    used = rows.model.formula.variables
    sloped = {one: [] if one.kind == "factor" else sloped_columns(one.expression) for one in used}
    moved_by: dict[str, list[Variable]] = {}
    for variable, headers in sloped.items():
        for header in headers:
            moved_by.setdefault(header, []).append(variable)
    for variable in used:
        if variable.kind == "factor":
            yield _level_effects(rows, variable)
        elif not sloped[variable]:
            yield _stepwise_effect(rows, variable)
        for header in sloped[variable]:
            if not (moved := moved_by.pop(header, None)):
                continue
            if _is_switch(sample.numbers(header)):
                off, on = (_with_column_at(rows.model, moved, header, value) for value in (0.0, 1.0))
                yield _differences(rows, [Change(header, is_switch=True)], [off, on])
            else:
                yield _slope(
                    rows, header, {other: variable_slope(variables, other, header) for other in moved}
                )


def _is_switch(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _with_column_at(model: Model, moved: list[Variable], header: str, value: float) -> dict[Variable, Floats]:
    def numbers(name: str) -> Floats:
        return np.full(model.size, value) if name == header else model.sample.numbers(name)

    return {variable: model.variables.replay_numbers(variable, numbers) for variable in moved}


def _stepwise_effect(rows: Counterfactuals, variable: Variable) -> Effects:
    """A variable without a slope in its columns is changed itself."""
    variables, ones = rows.model.variables, np.ones(rows.model.size)
    if variable.kind == "poly":
        inner = variables.arithmetic.evaluate(variable.expression, variables.sample.numbers)
        return _slope(
            rows, written(variable.expression), {variable: variables.polynomials[variable].slopes(inner)}
        )
    if _is_switch(variables.numbers(variable)):
        return _differences(
            rows, [Change(variable.label, is_switch=True)], [{variable: 0 * ones}, {variable: ones}]
        )
    return _slope(rows, variable.label, {variable: ones})


def _level_effects(rows: Counterfactuals, factor: Variable) -> Effects:
    model, design = rows.model, rows.model.design
    baseline, *levels = model.variables.levels(factor)
    changes = [Change(factor.label, level, baseline) for level in levels]
    is_gentle = rows.scale.is_identity or rows.scale.log_base
    if len(levels) > _FEW_LEVELS and design.groups > 1 and design.parts_with[factor] == [0] and is_gentle:
        return _group_effects(rows, factor, changes)
    cure = "use fewer levels, or LM_PAIRS"
    limits.refuse_above(limits.EFFECT_CELLS, model.size * len(levels), "rows times levels for effects", cure)
    limits.check_result_size(len(levels), design.width)
    return _differences(rows, changes, ({factor: np.array([code])} for code in range(len(levels) + 1)))


def _differences(rows: Counterfactuals, changes: list[Change], settings: Iterable[Setting]) -> Effects:
    """Give the effect of going from the first setting of some variables to each later one."""
    averages = np.array(list(map(rows.average_under, settings)))
    differences = averages[1:] - averages[0]
    gradients = Contrasts.of(np.nan_to_num(differences[:, 1:]), rows.model.design.groups)
    return Effects(changes, _estimates(rows, differences[:, 0], gradients))


def _slope(rows: Counterfactuals, name: str, slopes: Mapping[Variable, Floats]) -> Effects:
    """Give the effect of a number by which some variables have these slopes."""
    design = rows.model.design
    derivatives = [
        Matrix(
            [Strip(*strip) for strip in slope_strips(design, rows.values, *item)],
            rows.model.size,
            design.width,
            0,
        )
        for item in slopes.items()
    ]
    first = rows.weighted_slopes
    steepness = np.sum([matrix.times(rows.coefficients) for matrix in derivatives], axis=0)
    gradient = np.sum([matrix.gradient(first) for matrix in derivatives], axis=0)
    if not rows.scale.is_identity:
        gradient += rows.matrix.gradient(rows.weighted_bends * steepness)
    contrast = Contrasts.of(np.nan_to_num(gradient[None], posinf=0.0, neginf=0.0), design.groups)
    estimates = rows.model.estimate(contrast)
    value = np.array([first @ steepness])
    return Effects(
        [Change(name)],
        estimates._replace(value=value, error=np.where(np.isfinite(value), estimates.error, np.nan)),
    )


def _estimates(rows: Counterfactuals, values: Floats, gradients: Contrasts) -> Estimates:
    """A value is NaN where some changed row has no prediction."""
    estimates, unknown = rows.model.estimate(gradients), np.isnan(values)
    return estimates._replace(
        value=estimates.value if rows.scale.is_identity else values,
        inestimable=estimates.inestimable | unknown,
        untestable=estimates.untestable | unknown,
    )


def _group_effects(rows: Counterfactuals, factor: Variable, changes: list[Change]) -> Effects:
    """Give the effects of the absorbed factor, without a pass over the rows for each of its many levels.

    The factor only adds a constant to each row. The average and its gradient are smooth in that constant,
    so they are computed at Chebyshev nodes and interpolated.
    """
    groups, coefficients = rows.model.design.groups, rows.coefficients
    constants = coefficients[:groups]
    reference = int(rows.model.variables.values(factor)[np.argmax(np.isfinite(rows.linear_predictor))])
    matrix, linear_predictor = rows.moved({factor: np.array([reference])})
    linear_predictor = linear_predictor - constants[reference]
    # The value comes first, and then the gradient's entries.
    kept = np.r_[0, 1 + reference, 1 + groups : 1 + len(coefficients)]
    averages = np.empty((groups, len(kept)))
    pieces = np.zeros(groups) if rows.scale.is_identity else (constants - constants.min()) // _PIECE
    for piece in np.unique(pieces):
        inside = pieces == piece
        nodes, weights = _interpolation(constants[inside], 1 if rows.scale.is_identity else _NODES)
        averages[inside] = weights @ [rows.average(matrix, linear_predictor + node)[kept] for node in nodes]
    values, averages = averages[1:, 0] - averages[0, 0], np.nan_to_num(averages)
    gradients = Contrasts.of_rows(np.arange(groups)[:, None], averages[:, 2:], groups)
    gradients = replace(gradients, level_weights=averages[:, 1:2])
    return Effects(
        changes, _estimates(rows, values, gradients[1:] - gradients[np.zeros(groups - 1, np.intp)])
    )


def _interpolation(points: Floats, count: int) -> tuple[Floats, Floats]:
    """Give at most `count` nodes, and the weights that carry a smooth function from them to the points."""
    distinct, places = np.unique(points, return_inverse=True)
    if len(distinct) <= count:
        return distinct, np.eye(len(distinct))[places]
    middle, reach = (distinct[-1] + distinct[0]) / 2, (distinct[-1] - distinct[0]) / 2
    chebyshev = np.polynomial.chebyshev  # numpy loads it only when it is asked for
    nodes = chebyshev.chebpts1(count)
    at_points, at_nodes = (chebyshev.chebvander(x, count - 1) for x in ((points - middle) / reach, nodes))
    return middle + reach * nodes, at_points @ np.linalg.inv(at_nodes)
