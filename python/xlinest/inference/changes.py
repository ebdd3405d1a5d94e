"""How the arms of a study differ in their change from the first occasion to the last."""

from typing import NamedTuple

import numpy as np

from xlinest.data.split import Floats, Ints
from xlinest.data.time.occasions import first_and_last, is_start, speaks_of_time
from xlinest.inference.comparisons.pairing import Cells
from xlinest.inference.comparisons.pairs import compared
from xlinest.inference.grid.grid_factors import GridFactor
from xlinest.inference.grid.reference_grid import ReferenceGrid
from xlinest.inference.key_effects import FEW_LEVELS
from xlinest.inference.response_scale import ResponseScale
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import is_within
from xlinest.language.names import level_key
from xlinest.language.options import Options
from xlinest.language.syntax import Name
from xlinest.language.terms import Variable
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import Estimates, Model

_MOST_ARMS = 20


class ArmChanges(NamedTuple):
    """The changes are those of the linear predictor, averaged over the other factors."""

    arm: Variable
    time: Variable
    occasions: list[str] | list[float]
    """The first and the last."""
    arms: list[str]
    """The control, and then the few whose change differs most from the control's."""
    changes: Floats
    differences: Estimates
    """Each later arm's change less the control's."""
    interval: tuple[Floats, Floats]
    """It is Dunnett's, for all the arms."""


def arm_changes(grid: ReferenceGrid, options: Options) -> ArmChanges | None:
    """Give the changes if the model's first predictor is an arm or a time, and the two interact."""
    formula = grid.model.formula
    for term in formula.terms:
        if len(term.powers) == 2 and formula.variables[0] in term.powers:
            first, second = term.powers
            if found := _changes(grid, first, second, options) or _changes(grid, second, first, options):
                return found
    return None


def _changes(grid: ReferenceGrid, arm: Variable, time: Variable, options: Options) -> ArmChanges | None:
    factors = {factor.label: factor for factor in grid.factors}
    arms, visits = factors.get(arm.label), factors.get(time.label)
    if not arms or len(arms.levels) > _MOST_ARMS or not isinstance(time.expression, Name):
        return None
    if arms is visits or grid.averaging.parents[arms] or visits and grid.averaging.parents[visits]:
        return None
    times = visits.codes if visits else grid.model.sample.numbers(time.columns[0])
    if not (_follows_subjects(grid.model, arms, times) or visits and any(map(is_start, visits.levels))):
        return None
    found = _over_levels(grid, arms, visits) if visits else _over_numbers(grid, arms, time.columns[0])
    if not found:
        return None
    occasions, contrasts = found
    control = options.control if level_key(options.control) in map(level_key, arms.levels) else ""
    pairing, linear = Cells(grid, arms.label, "").against(control), ResponseScale(grid.model, "model")
    pairs = compared(grid.model, contrasts, pairing, linear, "dunnett", options.level)
    changes = grid.model.estimate(contrasts)
    if changes.inestimable.any():
        return None
    chosen = np.sort(np.argsort(-np.abs(pairs.tested.value))[: FEW_LEVELS - 1])
    shown = np.append(pairing.earlier[0], pairing.later[chosen])
    names, (lower, upper) = [arms.levels[code] for code in shown], pairs.interval
    interval = lower[chosen], upper[chosen]
    return ArmChanges(arm, time, occasions, names, changes.value[shown], pairs.tested.taken(chosen), interval)


def _follows_subjects(model: Model, arms: GridFactor, times: Ints | Floats) -> bool:
    """Tell whether the model knows of subjects who stay in one arm, and are seen at several times."""
    subjects: list[Ints] = [model.sample.clusters(header) for header in model.sample.cluster_headers]
    if isinstance(model, RandomIntercepts):
        subjects += [grouping.codes for grouping in model.groupings]
    occasions = np.unique(times, return_inverse=True)[1]
    return any(
        is_within(codes, count := int(codes.max()) + 1, arms.codes) and not is_within(codes, count, occasions)
        for codes in subjects
    )


def _over_levels(
    grid: ReferenceGrid, arms: GridFactor, visits: GridFactor
) -> tuple[list[str], Contrasts] | None:
    ends, count = first_and_last(visits.label, visits.levels), len(arms.levels)
    if not ends or len(means := grid.contrasts([arms, visits])) < count * len(visits.levels):
        return None
    first, last = (means[code * count + np.arange(count)] for code in ends)
    return [visits.levels[code] for code in ends], last - first


def _over_numbers(grid: ReferenceGrid, arms: GridFactor, header: str) -> tuple[list[float], Contrasts] | None:
    sample = grid.model.sample
    ends = [float(sample.numbers(header).min()), float(sample.numbers(header).max())]
    if ends[0] == ends[1] or not (sample.columns[header].is_date or speaks_of_time(header)):
        return None
    first, last = (grid.contrasts([arms], {header: end}) for end in ends)
    return ends, last - first
