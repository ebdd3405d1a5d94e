"""LM_ANOVA, LM_COMPARE, LM_VIF and LM_RESIDUALS of a generalized linear model."""

from collections.abc import Sequence

from xlinest.cells import Column, DataError, Role, Table, Value
from xlinest.cells.table import number
from xlinest.inference.glm.deviance import deviance_tests, nested_deviance_test
from xlinest.inference.glm.influence import deviance_residuals, fitted_means, glm_influence
from xlinest.language.options import Options
from xlinest.models.glm import GeneralizedLinearModel
from xlinest.models.model import JointTest
from xlinest.models.weighted import WeightedModel
from xlinest.tables.by_kind import anova_table, anova_type, compare_table, row_figures, vif_table
from xlinest.tables.compare import CHI_SQUARED_COLUMNS, comparison_table, comparisons
from xlinest.tables.residuals import RowFigures


def _test_cells(test: JointTest) -> list[Value]:
    return [float(test.df), number(test.chi_squared, test.untestable), number(test.p, test.untestable)]


@anova_table.register
def _anova_table(model: GeneralizedLinearModel, options: Options, typed: Value | None) -> Table:
    chosen = anova_type(typed)
    tests = zip(model.formula.terms, deviance_tests(model, chosen), strict=True)
    rows: list[list[Value]] = [[term.label, *_test_cells(test)] for term, test in tests]
    return Table([Column(f"Term (type {chosen})", Role.LABEL), *CHI_SQUARED_COLUMNS], rows, "ANOVA by term")


@compare_table.register
def _compare_table(
    first: GeneralizedLinearModel, models: Sequence[GeneralizedLinearModel], texts: Sequence[str]
) -> Table:
    found = list(comparisons(models, 3, lambda small, large: _test_cells(nested_deviance_test(small, large))))
    cells = (
        [float(model.df), number(model.deviance), *own.test, number(model.r_squared)]
        for model, own in zip(models, found, strict=True)
    )
    fit = [Column("Residual df", Role.COUNT), Column("Deviance", Role.NUMBER)]
    columns = [*fit, *CHI_SQUARED_COLUMNS, Column("Pseudo R-squared", Role.STATISTIC)]
    return comparison_table(texts, columns, cells, found)


@vif_table.register
def _vif_table(model: GeneralizedLinearModel, options: Options) -> Table:
    if model.separation:
        raise DataError(
            "Some variances are infinite here, and so is their inflation; see Separation in LM_CHECK."
        )
    return vif_table.dispatch(WeightedModel)(model, options)


@row_figures.register
def _row_figures(model: GeneralizedLinearModel) -> RowFigures:
    fit, residuals = fitted_means(model), deviance_residuals(model)
    return RowFigures(fit, residuals, glm_influence(model), model.separated)
