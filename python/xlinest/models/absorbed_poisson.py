"""Poisson regression with absorbed factors: Newton's method, with the factors projected out at each step."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from xlinest.cells import ArgumentError, DataError
from xlinest.cells.wording import counted
from xlinest.data.notes import Note
from xlinest.data.split import Bools, Floats
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.kernel.basis import Basis
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.fixed_effects import FixedEffects
from xlinest.kernel.matrix import Strip
from xlinest.language.terms import Formula
from xlinest.models.absorbed import AbsorbedModel, projected_matrix, written_columns
from xlinest.models.design_matrix import fitted_matrix
from xlinest.models.families import FAMILIES, Family
from xlinest.models.model import Estimates, Statistics
from xlinest.models.newton import Newton
from xlinest.models.outcomes import Outcomes, read_outcomes
from xlinest.models.separation import separated_cells

_REDUCTION = 1e-3
"""A step only has to shrink the error of its projections by this much, as the next starts from them."""
_VANISHED = 1e-12  # of the mean count


class _ProjectingNewton(Newton):
    """The loop of any generalized model. Its steps move the absorbed effects too."""

    def __init__(self, model: AbsorbedPoisson, columns: Sequence[Floats]) -> None:
        self.columns, self._factors = columns, model.factors
        """The columns, as they were last projected."""
        super().__init__(
            fitted_matrix(model.design), model.design.offsets(), model.outcomes, FAMILIES["poisson"]
        )

    def _start(self) -> int:
        """Each factor in turn is given the effects that match its levels' totals, which is close already."""
        self._set_aside(self.separated)
        weights = 1.0 if self.weights is None else self.weights
        for factor in self._factors:
            counts, expected = (factor.totals(weights * one) for one in (self.outcomes.y, np.exp(self.eta)))
            ratios = np.divide(counts, expected, out=np.ones(factor.size), where=counts > 0)
            self.eta += np.log(ratios).take(factor.codes)
        return self.matrix.width

    def _search(self) -> None:
        """Beyond levels that hold only zeros, rows are set aside once the steps have fitted them exactly."""

    def converge(self, family: Family) -> None:
        """A row can lose its weight in the projections, and so stop moving, before it counts as flat."""
        super().converge(family)
        y = self.outcomes.y
        vanished = (y == 0) & ~self.separated & (self.eta < math.log(_VANISHED * y.mean()))
        if vanished.any():
            self._set_aside(self.separated | vanished)
            super().converge(family)

    def _step(self) -> Floats:
        score, curvature = self.family.derivatives(self.outcomes.y, self.eta)
        weights, working = self._weighted(curvature), score / curvature
        working[self.separated] = 0.0
        effects = FixedEffects(self._factors, weights)
        *self.columns, left = effects.residuals([*self.columns, working], _REDUCTION)
        matrix = projected_matrix(self.columns, len(score), weights)
        coefficients = Basis(matrix, self.offsets).correction(matrix.gradient(left))[0]
        change = working - left + matrix.times(coefficients)
        change[self.separated] = 0.0
        self._drift = _REDUCTION
        return change

    def _set_aside(self, separated: Bools) -> None:
        absorbed = [Strip(factor.codes, np.arange(factor.size)) for factor in self._factors]
        super()._set_aside(separated_cells([*absorbed, *self.matrix.strips], self._sides, separated))


class AbsorbedPoisson(AbsorbedModel):
    """Rows in a level of only zeros are fitted exactly, and still count as rows, as without `absorb`."""

    description = "a Poisson model with absorb()"
    why_inestimable = "an absorbed level is missing, new or all zeros, or the fitted rows do not connect them"
    wald_note = "chi-squared is Wald's"
    link = FAMILIES["poisson"].link
    outcomes: Outcomes

    def __init__(self, formula: Formula, variables: Variables) -> None:
        self._prepare(formula, variables)
        self.outcomes = outcomes = read_outcomes(formula.response, variables)
        columns = written_columns(self.design)
        fit = _ProjectingNewton(self, columns)
        self.deviance, self.separated, self.fitted = max(fit.deviance, 0.0), fit.separated, np.exp(fit.limit)
        self.linear_predictor = fit.eta if outcomes.offset is None else fit.eta - outcomes.offset
        working_residuals = np.where(fit.separated, 0.0, outcomes.y / self.fitted - 1)
        self._eta, self._signs = fit.eta, np.sign(working_residuals)
        weights = self.fitted if outcomes.weights is None else self.fitted * outcomes.weights
        response = self.linear_predictor + working_residuals
        solution = self._solve(columns, response, weights, [*fit.columns, response])
        may_have_lost_rank = fit.separated.any() and solution.basis.rank < self.design.width
        if may_have_lost_rank and solution.basis.rank < self._solve(columns, outcomes.y, None).basis.rank:
            rows = self.sample.rows_named(self.sample.positions[fit.separated])
            raise DataError(
                f"A coefficient has no finite value, since it rests only on counts of 0 (among {rows}); "
                "remove that term, or leave its rows out with where=."
            )
        super().__init__(self.design, solution, dispersion=1.0)

    @cached_property
    def residuals(self) -> Floats:
        """These are deviance residuals."""
        return self.outcomes.deviance_residuals(FAMILIES["poisson"], self._eta, self._signs)

    def estimate(self, contrasts: Contrasts, constrained: bool = False) -> Estimates:
        if (np.abs(contrasts.groups_times(np.ones(1))) > 1e-9 * contrasts.largest()).any():
            raise ArgumentError(
                "With absorb() a Poisson model gives ratios but no overall level; use LM_COEF or LM_PAIRS, "
                "or write the absorbed columns as factor() terms."
            )
        return super().estimate(contrasts, constrained)

    def predict(self, new: NewRows) -> Estimates:
        return self.outcomes.with_exposures(super().predict(new), new)

    def prediction_notes(self, new: NewRows) -> Iterator[tuple[str, Bools]]:
        yield from super().prediction_notes(new)
        yield from self.outcomes.exposure_notes(new, self.sample.sizing)

    def statistics(self) -> Statistics:
        """Chi-squared is Wald's, and tests only the terms that are not absorbed."""
        y, weights, *_ = self.outcomes
        test, solution = self.overall_test, self.solution
        log_likelihood = FAMILIES["poisson"].log_likelihood(
            y, np.ones(len(y)) if weights is None else weights, None, self.deviance
        )
        parameters = self.size - solution.df
        return super().statistics() | {
            "Residual df": solution.df,
            "Deviance": self.deviance,
            "Chi-squared": None if test.untestable else test.chi_squared,
            "Model df": test.df,
            "p": None if test.untestable else test.p,
            "AIC": 2 * parameters - 2 * log_likelihood,
            "BIC": math.log(self.size) * parameters - 2 * log_likelihood,
            "Dispersion": solution.variance,
            "Absorbed df": self.absorbed_rank,
        }

    def notes(self) -> Iterator[Note]:
        yield Note("Family", "This is a Poisson model. The Ratio of a term is its rate ratio.")
        if self.separated.any():
            rows = counted(int(self.separated.sum()), "row")
            yield Note(
                "Separation", f"Fitted exactly at 0, and so telling nothing of the coefficients: {rows}."
            )
        yield from super().notes()
