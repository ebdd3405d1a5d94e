"""Generalized linear models: logistic, Poisson, negative binomial and gamma.

At the maximum of the likelihood such a model is a weighted least-squares fit of its working response, and
takes its contrasts, covariances and Wald tests from that.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from xlinest.cells import DataError
from xlinest.cells.wording import quoted
from xlinest.data.notes import Note
from xlinest.data.split import Bools, Floats, Ints
from xlinest.design.design import Design
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import Matrix
from xlinest.kernel.solution import Solution, Whitened
from xlinest.language.terms import Formula, Term
from xlinest.models import ranking
from xlinest.models.design_matrix import fitted_matrix
from xlinest.models.families import FAMILIES, Family, NegativeBinomial
from xlinest.models.model import Estimates, JointTest, Statistics
from xlinest.models.newton import Newton
from xlinest.models.null_space import NullSpace, null_space_of
from xlinest.models.outcomes import Outcomes, read_outcomes
from xlinest.models.separation import SeparatedSpace
from xlinest.models.theta import fit_theta
from xlinest.models.weighted import BlockTest, WeightedModel


class SmallerFit(NamedTuple):
    """What is kept of a fit that only serves to test a model."""

    rank: int
    deviance: float
    separated: Bools


class GeneralizedLinearModel(WeightedModel):
    """Separated rows count as rows and add 0 to the deviance, the limit that R's `glm` approaches."""

    wald_note = "chi-squared is Wald's"

    def __init__(self, formula: Formula, variables: Variables) -> None:
        self.outcomes: Outcomes = read_outcomes(formula.response, variables)
        design = Design(formula, variables)
        self.matrix = fitted_matrix(design)
        """The design's columns, without weights."""
        fit = _maximum(
            self.matrix, design.offsets(), self.outcomes, FAMILIES[variables.sample.options.family]
        )
        if fit.separated.all():
            raise DataError(
                f"The predictors separate the values of {quoted(formula.response.label)} completely, so no "
                "coefficient is finite; remove any that gives the outcome away, or use fewer terms."
            )
        self.family, self.deviance = fit.family, max(fit.deviance, 0.0)
        self.link, self.description = fit.family.link, f"a {fit.family.title} model"
        self.separated, self.linear_predictor = fit.separated, fit.limit
        """The linear predictor holds the offset, and is infinite in separated rows."""
        self._anchors = fit.anchors
        self._is_aliased = fit.rank < design.width
        self.df = variables.sample.size - fit.rank
        """The residual df."""
        solution = fit.solution()
        super().__init__(design, solution, dispersion=None if fit.family.estimates_dispersion else 1.0)
        if self.separation:
            self.why_inestimable = "fitted rows like this one all have the same outcome, or there are none"

    def refit(self, formula: Formula) -> Self:
        return type(self)(formula, self.variables)

    def fit_on(self, matrix: Matrix, offsets: Floats) -> SmallerFit:
        """Fit the same response on other columns, at this model's theta."""
        fit = Newton(matrix, offsets, self.outcomes, self.family)
        return SmallerFit(fit.rank, fit.deviance, fit.separated)

    @property
    def row_weights(self) -> Floats | None:
        return self.outcomes.weights

    @cached_property
    def prior_weights(self) -> Floats:
        """The user's weights times the trials, or else ones."""
        return np.ones(self.size) if self.outcomes.weights is None else self.outcomes.weights

    @property
    def working_weights(self) -> Floats:
        """Those of the final least-squares fit: how much each row tells of its linear predictor."""
        assert self.solution.matrix.weights is not None
        return self.solution.matrix.weights

    @cached_property
    def structure(self) -> Solution:
        if not self.separated.any() and self.solution.basis.rank == self.size - self.df:
            return self.solution
        return Solution(self.matrix, self.design.offsets(), np.zeros(self.size), 0.0)

    @cached_property
    def null_space(self) -> NullSpace | None:
        return null_space_of(self.structure) if self._is_aliased else None

    @cached_property
    def separation(self) -> SeparatedSpace | None:
        """The directions that the rows which are not separated leave free, if separation adds any."""
        if len(self._anchors) or self.solution.basis.rank < self.size - self.df:
            return SeparatedSpace(self.solution, self._anchors)
        return None

    def separated_sides(self, codes: Ints) -> Floats:
        """Give -1 for each level whose rows all go to minus infinity, 1 for plus infinity, and else less."""
        return np.bincount(codes, np.sign(self.linear_predictor) * self.separated) / np.bincount(codes)

    def _inestimable(self, whitened: Whitened, constrained: bool) -> Bools:
        if self.separation:
            return self.separation.inestimable(whitened.rows)
        return super()._inestimable(whitened, constrained)

    def test_blocks(
        self,
        blocks: Sequence[Floats],
        targets: Floats | None = None,
        constrained: bool = False,
        classical: bool = False,
    ) -> list[BlockTest]:
        """A block that separation leaves without a value has no Wald test, and nor has any block after it."""
        finite = len(blocks)
        if self.separation:
            contrasts = Contrasts.of(np.vstack(blocks), self.design.groups)
            if self.null_space and not constrained:
                contrasts = self.null_space.constrain(contrasts)[0]
            owners = np.repeat(np.arange(len(blocks)), list(map(len, blocks)))
            finite = int(owners[self.separation.inestimable(contrasts)].min(initial=finite))
        tests = super().test_blocks(blocks[:finite], targets, constrained, classical) if finite else []
        lost = (JointTest(len(block), self.test_df, math.nan, untestable=True) for block in blocks[finite:])
        return [*tests, *(BlockTest(test, math.nan) for test in lost)]

    def predict(self, new: NewRows) -> Estimates:
        return self.outcomes.with_exposures(super().predict(new), new)

    def prediction_notes(self, new: NewRows) -> Iterator[tuple[str, Bools]]:
        return self.outcomes.exposure_notes(new, self.sample.sizing)

    @cached_property
    def log_likelihood(self) -> float:
        return self._log_likelihood(self.family, self.deviance)

    def _log_likelihood(self, family: Family, deviance: float) -> float:
        if self.perfect:
            return math.nan
        return family.log_likelihood(self.outcomes.y, self.prior_weights, self.outcomes.trials, deviance)

    def criterion(self, penalty: float) -> float:
        """Give R's `AIC()` for a penalty of 2, and `BIC()` for log(n)."""
        return penalty * (self.rank + self.family.extra_parameters) - 2 * self.log_likelihood

    def likelihood_ratio(self, df: int, rise: float) -> JointTest:
        """Give the test of a constraint with this many df, under which the deviance would have this rise."""
        scaled = max(rise, 0.0) / self.dispersion if df and not self.perfect else math.nan
        return JointTest(df, math.inf, scaled / max(df, 1), untestable=df == 0)

    def fit_of(self, terms: Sequence[Term]) -> SmallerFit:
        """Give the fit of the model with these terms, at this model's theta."""

        def fit() -> SmallerFit:
            if set(terms) == set(self.formula.terms):
                return SmallerFit(self.rank, self.deviance, self.separated)
            design = self._design_of(terms)
            return self.fit_on(fitted_matrix(design), design.offsets())

        return self.cached(("fit of", frozenset(terms)), fit)

    def _design_of(self, terms: Sequence[Term]) -> Design:
        """It keeps a constant that the model spans."""
        formula = self.formula.with_terms(terms)
        return Design(formula.with_intercept() if self.spans_constant else formula, self.variables)

    @cached_property
    def overall_test(self) -> JointTest:
        """The test of all terms: by likelihood ratio, or Wald's under robust errors."""
        rank, deviance, _ = self.fit_of(())
        test = self.likelihood_ratio(self.rank - rank, deviance - self.deviance)
        if not self.robust or not test.df or self.perfect:
            return test
        return self.test_all_terms(test.df, self.spans_constant)

    @property
    def deviance_explained(self) -> float:
        """The share of the null deviance that the terms account for."""
        null = self.fit_of(()).deviance
        return 1 - self.deviance / null if null > 0 else math.nan

    @property
    def r_squared(self) -> float:
        """McFadden's pseudo R-squared or, as gamma's likelihood has a unit, its share of the deviance."""
        if self.family.estimates_dispersion:
            return self.deviance_explained
        family, null = self.family, self.fit_of(()).deviance
        if isinstance(family, NegativeBinomial):
            design = self._design_of(())
            fit = _maximum(fitted_matrix(design), design.offsets(), self.outcomes, NegativeBinomial())
            family, null = fit.family, fit.deviance
        return max(0.0, 1 - self.log_likelihood / self._log_likelihood(family, null))

    @cached_property
    def area_under_curve(self) -> float:
        """The AUC of a logistic model."""
        return ranking.area_under_curve(self.linear_predictor, self.outcomes.y, self.prior_weights)

    def statistics(self) -> Statistics:
        test = self.overall_test
        figures = super().statistics() | {
            "Residual df": self.df,
            "Deviance": self.deviance,
            "Null deviance": self.fit_of(()).deviance,
            "Pseudo R-squared": self.r_squared,
            "Chi-squared": None if test.untestable else test.chi_squared,
            "Model df": test.df,
            "p": None if test.untestable else test.p,
            "AIC": self.criterion(2),
            "BIC": self.criterion(math.log(self.size)),
            "Dispersion": self.solution.variance,
        }
        if self.is_logistic:
            figures["AUC"] = self.area_under_curve
        if isinstance(self.family, NegativeBinomial):
            figures["Theta"] = self.family.theta
        return figures

    @property
    def subject(self) -> str:
        """What the model predicts, in words: `the chance that "churn" is "Yes"`."""
        response, sizing = quoted(self.formula.response.label), self.sample.sizing
        if self.outcomes.event:
            return f"the chance that {response} is {quoted(self.outcomes.event)}"
        if sizing and self.outcomes.trials is not None:
            return f"{response} as a share of {quoted(sizing.label)}"
        return f"{response} for each unit of {quoted(sizing.label)}" if sizing else f"the mean of {response}"

    def notes(self) -> Iterator[Note]:
        ratios = (
            f"The Ratio of a term is its {self.family.link.ratio}, and the Estimate is the logarithm of that"
        )
        yield Note("Family", f"This is {self.description} of {self.subject}. {ratios}.")
        if self.family == NegativeBinomial():
            found = "The counts vary no more than Poisson counts do"
            yield Note("Fit", f"{found}, so theta is infinite and the fit is that of family=poisson.")
        if self.perfect:
            yield Note("Fit", "The fit is perfect, to rounding, so there is nothing to test.")
        yield from super().notes()


def _maximum(matrix: Matrix, offsets: Floats, outcomes: Outcomes, family: Family) -> Newton:
    """Find the fit of greatest likelihood, over theta too if the family has one."""
    fit = Newton(matrix, offsets, outcomes, family)
    if isinstance(family, NegativeBinomial) and not fit.separated.all():
        fit_theta(fit)
    return fit
