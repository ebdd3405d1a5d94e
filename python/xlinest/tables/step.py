"""LM_STEP. Each kind of model says how its candidates are scored."""

import math
from collections.abc import Callable

from xlinest.cells import Column, DataError, Role, Table, Value
from xlinest.cells.table import number
from xlinest.inference.step import Candidate, Scorer, Screen, refitting_scorer, refuse_long_search, search
from xlinest.language.options import one_of
from xlinest.language.terms import Formula
from xlinest.models.glm import GeneralizedLinearModel
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import Model
from xlinest.tables.by_kind import step_table

_AFTER_A_SEARCH = (
    "Chosen. Its p-values are too small and its intervals too narrow, since the same rows chose its terms; "
    "confirm it on new data."
)


def search_table(
    model: Model,
    criterion: str,
    misfit: str,
    scorer_for: Callable[[float], Scorer],
    screen: Screen | None = None,
) -> Table:
    """`scorer_for` takes the penalty for a parameter, and `misfit` heads the column of that figure."""
    criterion = one_of("the criterion", criterion, ("AIC", "BIC")).upper()
    if model.perfect:
        raise DataError(f"The full model fits perfectly, so it has no {criterion}; start from fewer terms.")
    if not screen:
        cells = model.size * (model.design.width - model.design.groups)
        crossed = model.crossed_cells if isinstance(model, RandomIntercepts) else 0
        refuse_long_search(len(model.formula.terms), cells + crossed)
    path = search(
        model.with_intercept.formula, scorer_for(2.0 if criterion == "AIC" else math.log(model.size)), screen
    )
    rows: list[list[Value]] = [
        [
            _change(before, candidate),
            float(model.size - candidate.rank),
            number(candidate.misfit),
            number(candidate.criterion),
            _written(model, candidate).text,
            _AFTER_A_SEARCH if candidate is path[-1] else "",
        ]
        for before, candidate in zip([path[0], *path], path, strict=False)
    ]
    roles = (Role.LABEL, Role.COUNT, Role.NUMBER, Role.STATISTIC, Role.LABEL, Role.PROSE)
    names = ("Step", "Residual df", misfit, criterion, "Model", "Note")
    return Table(list(map(Column, names, roles, strict=True)), rows, "Stepwise search")


@step_table.register
def _step_table(model: GeneralizedLinearModel | RandomIntercepts, criterion: str) -> Table:
    return search_table(model, criterion, "Deviance", lambda penalty: refitting_scorer(model, penalty))


def _change(before: Candidate, after: Candidate) -> str:
    for term in set(before.terms) ^ set(after.terms):
        return f"{'Add' if term in after.terms else 'Drop'} {term.label}"
    return "Start"


def _written(model: Model, candidate: Candidate) -> Formula:
    """The search keeps a constant that the model spans. `+ 0` stays while a factor still supplies it."""
    formula = model.formula.with_terms(candidate.terms)
    keeps_its_span = candidate.terms == model.formula.terms or any(
        not term.monomial for term in candidate.terms
    )
    return formula.with_intercept() if model.spans_constant and not keeps_its_span else formula
