"""The functions that take data and model text."""

from xlinest.cells import Sections, Table, XlinestError
from xlinest.functions.arguments import listed_texts
from xlinest.functions.fit import Fit, compare, fit_method, model_function
from xlinest.functions.fitting import new_dataset
from xlinest.functions.registry import (
    AnyValue,
    Data,
    ModelText,
    ModelTexts,
    OptionalText,
    Settings,
    Text,
    Texts,
    cell_function,
)
from xlinest.language.options import DEFAULTS
from xlinest.tables.by_kind import row_figures, step_table, vif_table
from xlinest.tables.coefficients import coef_table, matrix_table, vcov_table
from xlinest.tables.residuals import residuals_table
from xlinest.tables.summary import stats_table, summary, value_table


@model_function()
def lm_summary(fit: Fit) -> Sections:
    """The whole analysis: notes, fit statistics, residual quartiles, coefficients and ANOVA.

    The sections are stacked, so rows move when the data gains a level or a note. To calculate with a
    figure, use LM_VALUE.
    """
    return summary(fit.model, fit.options)


@model_function()
def lm_coef(fit: Fit) -> Table:
    """The coefficients, with standard errors, t, p and confidence intervals.

    Of collinear columns the later one is dropped and shows #N/A.
    """
    return coef_table(fit.model, fit.options)


@model_function()
def lm_stats(fit: Fit) -> Table:
    """The fit statistics: rows used, R-squared, F, AIC and more.

    The Uncentered rows are what R and LINEST print for a model without an intercept.
    """
    return stats_table(fit.model)


@cell_function(
    single_cell=True,
    statistic='A row of LM_STATS, such as "R-squared". With a term, a column of LM_COEF or LM_ANOVA.',
    term='A coefficient, such as "limit[200GB]", or a term, such as "limit".',
)
def lm_value(
    data: Data, model: ModelText, statistic: Text, term: OptionalText = None, options: Settings = DEFAULTS
) -> Table:
    """One figure by name, from LM_STATS or, with a term, from LM_COEF or LM_ANOVA.

    A failure is the error alone, so IFERROR and arithmetic behave. LM_CHECK gives the reason.
    """
    return value_table(Fit(data, model, options).model, options, statistic, term)


@model_function(type='1 (sequential), 2 (each term after the others, the default), 3, or "welch".')
def lm_anova(fit: Fit, type: AnyValue = 2) -> Table:
    """The analysis of variance: a test of each term.

    Type 2 takes x^2 to contain x. Type 3 uses sum-to-zero contrasts whatever the baseline, tests factors
    at covariates of 0, and fails where an interaction has an empty cell. "welch" tests one factor whose
    groups differ in spread.
    """
    from xlinest.tables.anova import analysis_of_variance

    return analysis_of_variance(fit.model, fit.options, type)


@cell_function(model='A range of models, or several in one text, separated by ";".')
def lm_compare(data: Data, model: ModelTexts, options: Settings = DEFAULTS) -> Table:
    """Several models side by side, each tested against the one before.

    All are fitted on the rows that all can use. Two models are tested, in either order, where one is
    nested in the other.
    """
    return compare(data, model, options)


@model_function()
def lm_matrix(fit: Fit) -> Table:
    """The design matrix: the dummies and products of the model, beside each row of the data."""
    return matrix_table(fit.model, fit.options)


@model_function(new_data="The rows to predict, with a header row. Columns are matched by header.")
def lm_predict(fit: Fit, new_data: Data) -> Table:
    """Predictions for new rows, each with a confidence interval and a prediction interval.

    A row that the data cannot estimate, such as one with an unseen level, is #N/A with the reason.
    """
    from xlinest.tables.predictions import predict_table

    return predict_table(fit.model, fit.options, new_dataset(new_data, fit.model))


@model_function()
def lm_residuals(fit: Fit) -> Table:
    """Fitted values, residuals, leverage and influence, beside each row of the data."""
    return residuals_table(fit.model, row_figures(fit.model))


@model_function(x="The numeric column along which the lines run.")
def lm_lines(fit: Fit, x: Text) -> Table:
    """The intercept and slope of each group's line.

    The groups are the factors that interact with x or, if none does, all factors. Other covariates
    are held at their means, or as the option at= says.
    """
    from xlinest.tables.means import lines_table

    return lines_table(fit.model, fit.options, x)


@model_function(factors='A factor, or several separated by commas, such as "species, sex".')
def lm_means(fit: Fit, factors: Text) -> Table:
    """The adjusted mean of each group.

    Covariates are held at their means, and other factors are averaged as observed. The options at= and
    average= change that.
    """
    from xlinest.tables.means import means_table

    return means_table(fit.model, fit.options, factors)


@model_function(
    factor="The factor whose levels are compared.",
    method='"tukey" (default), "dunnett" (against a control), "games-howell" (unequal spreads), "holm", '
    '"bonferroni" or "none".',
)
def lm_pairs(fit: Fit, factor: Text, method: OptionalText = None) -> Table:
    """The difference between the adjusted means of every two groups, allowing for the many comparisons.

    The option control= compares each group with one, by Dunnett's method unless another is given. within=
    compares at each level of another factor, and slope= compares slopes.
    """
    from xlinest.tables.pairs import pairs_table

    return pairs_table(fit.model, fit.options, factor, method)


@model_function(
    hypotheses='Such as "limit[200GB] = limit[300GB]". Give several in a range, or separate them by ";".'
)
def lm_test(fit: Fit, hypotheses: Texts) -> Table:
    """Tests of linear hypotheses about the coefficients, each alone and then jointly."""
    from xlinest.tables.hypotheses import hypotheses_table

    return hypotheses_table(fit.model, fit.options, listed_texts(hypotheses, "hypotheses"))


@model_function()
def lm_vif(fit: Fit) -> Table:
    """Variance inflation factors: how much each term overlaps with the others."""
    return vif_table(fit.model, fit.options)


@model_function()
def lm_vcov(fit: Fit) -> Table:
    """The covariance matrix of the coefficients."""
    return vcov_table(fit.model, fit.options)


@model_function(criterion='"AIC" (default) or "BIC".')
def lm_step(fit: Fit, criterion: Text = "AIC") -> Table:
    """A stepwise search for a smaller model. The last row holds the text of the chosen one.

    It starts from the full model, keeps to its rows, and drops or adds a term at a time. A term stays while
    an interaction contains it.
    """
    return step_table(fit.model, criterion)


@cell_function()
def lm_check(data: Data, model: ModelText, options: Settings = DEFAULTS) -> Table:
    """How the data was read and whether the model can be trusted, in plain words."""
    from xlinest.tables.check import failure_table

    try:
        return check(Fit(data, model, options))
    except XlinestError as failure:  # LM_VALUE and `show` fail without a reason, so this gives it
        return failure_table(failure)


@fit_method
def check(fit: Fit) -> Table:
    from xlinest.tables.check import check_table

    return check_table(fit.model, fit.options)


@model_function()
def lm_explain(fit: Fit) -> Table:
    """A plain sentence for each coefficient and for the fit."""
    from xlinest.tables.explain import explain_table

    return explain_table(fit.model, fit.options)


@model_function()
def lm_formula(fit: Fit) -> Table:
    """The fitted model as the text of a native LAMBDA, which predicts without the add-in.

    Paste the text into a cell or a defined name, and call it with a value for each of the model's columns.
    LAMBDA needs Excel 2024 or Microsoft 365; Calc 25.2 lacks it.
    """
    from xlinest.tables.formula import formula_table

    return formula_table(fit.model, fit.options)
