"""The few comparisons that sum up a model, for a reader who will not look at its coefficients."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from xlinest.data.split import Floats, Ints
from xlinest.inference.coefficients import coefficients, estimates_at, means_outside_zero
from xlinest.inference.comparisons.pairing import Cells
from xlinest.inference.comparisons.pairs import compared
from xlinest.inference.comparisons.tukey import tukey
from xlinest.inference.grid.grid_factors import GridFactor
from xlinest.inference.grid.lines import slopes_along
from xlinest.inference.grid.reference_grid import ReferenceGrid
from xlinest.inference.response_scale import ResponseScale
from xlinest.kernel.contrasts import Contrasts
from xlinest.language.names import level_key
from xlinest.language.options import Options
from xlinest.language.terms import Variable
from xlinest.models.model import Estimates, Model

MOST_EFFECTS = 3
FEW_LEVELS = 3
"""Up to this many, each level is compared with the baseline. Of more, only the two extremes are compared."""
_NUISANCE_LEVELS = 20  # a factor with more is there to be allowed for, as stores or subjects are
_ALONG_A_CURVE = (0.1, 0.5, 0.9)


class KeyEffect(NamedTuple):
    """A predictor's effect on the linear predictor, averaged over the other factors."""

    variable: Variable
    kind: Literal["slope", "curve", "levels", "extremes"]
    estimates: Estimates
    interval: tuple[Floats, Floats]
    points: list[str] | list[float]
    """What is compared: first the reference, then a level or a value for each estimate. A slope has none."""
    groups: tuple[str, list[str], int] | None = None
    """A factor that the effect differs by, the levels where it is surely low and high, and of how many.

    There is then one comparison, and an estimate of it for each of these two levels.
    """


def leading_predictors(model: Model) -> list[Variable]:
    """Give one variable for each of the predictors with the clearest effects.

    The one that is written first leads, since it is usually the question and the rest are adjustments.
    """
    user, estimates = coefficients(model), estimates_at(model, False, means_outside_zero(model))
    t = np.where(estimates.untestable, 0.0, np.nan_to_num(estimates.t))
    strength = dict.fromkeys(model.formula.variables, -math.inf)
    for part, span in zip(model.design.parts, user.spans, strict=True):
        largest = float(np.max(t[span] ** 2)) - 2 * math.log(len(span))  # about what chance adds to a maximum
        for variable in part.term.powers:
            strength[variable] = max(strength[variable], largest)

    def rank(variable: Variable) -> tuple[bool, bool, float]:
        levels = len(model.variables.levels(variable)) if variable.kind == "factor" else 0
        leads = variable == model.formula.variables[0]
        return levels > _NUISANCE_LEVELS, not leads, -strength[variable]

    distinct: dict[object, Variable] = {}
    for variable in sorted(strength, key=rank):
        distinct.setdefault(variable if variable.kind == "factor" else variable.columns, variable)
    return list(distinct.values())


def key_effects(grid: ReferenceGrid, options: Options) -> Iterator[KeyEffect]:
    """Give the effects of the leading predictors, passing over those that the data cannot estimate."""
    count = 0
    for variable in leading_predictors(grid.model)[: 3 * MOST_EFFECTS]:
        if effect := _effect(grid, variable, options):
            yield effect
            if (count := count + 1) == MOST_EFFECTS:
                return


def _effect(grid: ReferenceGrid, variable: Variable, options: Options) -> KeyEffect | None:
    own = [
        factor
        for factor in grid.factors
        if factor.variable == variable or not factor.variable and variable.columns == (factor.label,)
    ]
    terms = [term for term in grid.model.formula.terms if variable in term.powers]
    others = [
        factor
        for factor in grid.factors
        if factor not in own and any(map(factor.is_in, terms)) and not grid.averaging.parents[factor]
    ]
    if own:
        is_nested = bool(grid.averaging.parents[own[0]])
        return None if is_nested else _of_levels(grid, variable, own[0], others[:1], options)
    sharing = [
        other
        for other in grid.model.formula.variables
        if other.kind != "factor" and set(other.columns) & set(variable.columns)
    ]
    if variable.kind == "number" and len(sharing) == 1 and all(term.powers[variable] == 1 for term in terms):
        return _of_slope(grid, variable, others[:1], options.level)
    return _of_curve(grid, variable, options.level)


def _of_slope(
    grid: ReferenceGrid, variable: Variable, by: list[GridFactor], level: float
) -> KeyEffect | None:
    low, high, _ = grid.model.variables.spread(variable)
    if low == high:
        return None
    slopes = slopes_along(grid, variable, by)
    effect = KeyEffect(variable, "slope", *_estimated(grid, slopes, level), [])
    if effect.estimates.inestimable.all():
        return None
    return _ranged(effect, by[0].label, by[0].levels) if by else effect


def _of_curve(grid: ReferenceGrid, variable: Variable, level: float) -> KeyEffect | None:
    header = variable.columns[0]
    points = np.unique(
        np.quantile(grid.model.sample.numbers(header), _ALONG_A_CURVE, method="nearest")
    ).tolist()
    if len(points) < 2:
        return None
    start, *later = (grid.contrasts([], {header: point}) for point in points)
    rises = Contrasts.of(np.vstack([(end - start).full() for end in later]), start.groups)
    effect = KeyEffect(variable, "curve", *_estimated(grid, rises, level), points)
    return None if effect.estimates.inestimable.any() else effect


def _of_levels(
    grid: ReferenceGrid, variable: Variable, factor: GridFactor, by: list[GridFactor], options: Options
) -> KeyEffect | None:
    """Compare the levels with the control or the baseline, with the intervals that LM_PAIRS gives them."""
    has_control = level_key(options.control) in map(level_key, factor.levels)
    if len(factor.levels) > (_NUISANCE_LEVELS if has_control else FEW_LEVELS):
        return _of_extremes(grid, variable, factor, options.level)
    within = [other for other in by if len(other.levels) <= _NUISANCE_LEVELS]
    cells = Cells(grid, factor.label, within[0].label if within else "")
    pairing, method = (
        (cells.against(options.control), "dunnett") if has_control else (cells.every_two(), "tukey")
    )
    linear = ResponseScale(grid.model, "model")
    pairs = compared(grid.model, grid.contrasts(cells.by), pairing, linear, method, options.level)
    earlier, later = (np.array(cells.names, object)[places] for places in pairing[:2])
    if not len(known := np.flatnonzero(~pairs.tested.inestimable)):
        return None
    known = known[earlier[known] == earlier[known[0]]]
    largest = known[np.argsort(-np.abs(pairs.tested.value[known]))]
    effect = KeyEffect(variable, "levels", pairs.tested, pairs.interval, [])
    if not within:
        chosen = np.sort(largest[: FEW_LEVELS - 1])
        return _taken(effect, chosen)._replace(points=[earlier[chosen[0]], *later[chosen]])
    # The level that differs most is followed across the levels of the other factor.
    chosen = known[later[known] == later[largest[0]]]
    effect = _taken(effect, chosen)._replace(points=[earlier[chosen[0]], later[chosen[0]]])
    labels = cells.labels(within)
    return _ranged(effect, within[0].label, [labels[cell] for cell in pairing.later[chosen]])


def _of_extremes(
    grid: ReferenceGrid, variable: Variable, factor: GridFactor, level: float
) -> KeyEffect | None:
    """Compare the highest level with the lowest. The data chose that pair, so its interval is Tukey's."""
    means = grid.contrasts([factor])
    found = grid.model.estimate(means - means[np.full(len(means), np.bincount(factor.codes).argmax())])
    known = np.flatnonzero(~found.inestimable)
    if len(known) < 2:
        return None
    ends = known[np.argsort(found.value[known])[[0, -1]]]
    gap = grid.model.estimate(means[ends[1:]] - means[ends[:1]])
    interval = gap.within(tukey(len(known)).quantile(level, gap.df))
    return KeyEffect(variable, "extremes", gap, interval, [factor.levels[code] for code in ends])


def _estimated(
    grid: ReferenceGrid, contrasts: Contrasts, level: float
) -> tuple[Estimates, tuple[Floats, Floats]]:
    estimates = grid.model.estimate(contrasts)
    return estimates, estimates.interval(level)


def _taken(effect: KeyEffect, places: Ints) -> KeyEffect:
    """Give the effect with only some of its estimates."""
    return effect._replace(
        estimates=effect.estimates.taken(places),
        interval=(effect.interval[0][places], effect.interval[1][places]),
    )


def _ranged(effect: KeyEffect, factor: str, levels: Sequence[str]) -> KeyEffect:
    """Of an effect that has an estimate for each of these levels, keep the surest low and high one.

    Going by the intervals keeps a level with few rows from winning by chance.
    """
    estimates = effect.estimates
    lower, upper = (
        np.where(np.isfinite(end) & ~estimates.untestable, end, estimates.value) for end in effect.interval
    )
    known = np.flatnonzero(~estimates.inestimable)
    greatest = known[np.argmax(lower[known])]
    others = known[known != greatest]
    ends = np.sort([greatest, *others[np.argsort(upper[others])[:1]]])
    return _taken(effect, ends)._replace(groups=(factor, [levels[place] for place in ends], len(known)))
