"""LM_ANOVA and LM_COMPARE of a model with random intercepts."""

from collections.abc import Sequence
from itertools import pairwise

from xlinest.cells import Column, Role, Table, Value
from xlinest.cells.table import number
from xlinest.distributions import chi_squared_tail
from xlinest.inference.mixed.anova import anova
from xlinest.inference.mixed.likelihood_ratio import Normal, chi_squared, deviance
from xlinest.inference.nesting import parameters
from xlinest.inference.omega_squared import omega_squared
from xlinest.language.options import Options
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.tables.by_kind import anova_table, anova_type, compare_table, omega_squares
from xlinest.tables.columns import f_tests_table
from xlinest.tables.compare import CHI_SQUARED_COLUMNS, comparison_table, comparisons


@anova_table.register
def _anova_table(model: RandomIntercepts, options: Options, typed: Value | None) -> Table:
    chosen = anova_type(typed)
    return f_tests_table(model.formula.terms, anova(model, chosen), f"ANOVA by term (type {chosen})")


@omega_squares.register
def _omega_squares(model: RandomIntercepts, anova_type: int) -> list[float]:
    return list(map(omega_squared, anova(model, anova_type)))


@compare_table.register
def _compare_table(first: RandomIntercepts, models: Sequence[Normal], texts: Sequence[str]) -> Table:
    found = list(comparisons(models, 3, _likelihood_ratio))
    for place, (above, model) in enumerate(pairwise(models), 1):
        if not found[place].note and len(model.formula.random) != len(above.formula.random):
            note = "This tests a variance, which cannot be below 0, so p is up to about twice too large."
            found[place] = found[place]._replace(note=note)
    cells = (
        [parameters(model) + 1.0, number(deviance(model)), *own.test]
        for model, own in zip(models, found, strict=True)
    )
    columns = [Column("Parameters", Role.COUNT), Column("Deviance", Role.NUMBER), *CHI_SQUARED_COLUMNS]
    return comparison_table(texts, columns, cells, found, "Models compared by maximum likelihood")


def _likelihood_ratio(small: Normal, large: Normal) -> list[Value]:
    df, statistic = parameters(large) - parameters(small), chi_squared(small, large)
    return [float(df), number(statistic), number(chi_squared_tail(statistic, df))]
