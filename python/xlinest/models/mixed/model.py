"""The linear model with random intercepts.

It starts from the least-squares fit of the same terms, which settles the coding, the aliasing and an
orthonormal basis. Generalized least squares then only shifts the coefficients in that basis.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from xlinest.cells import ArgumentError, limits
from xlinest.cells.wording import quoted
from xlinest.data.notes import Note
from xlinest.data.split import Bools, Floats, Ints
from xlinest.design.groupings import Grouping
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import Matrix, chunks
from xlinest.language.terms import Formula
from xlinest.models.design_matrix import design_matrix
from xlinest.models.least_squares import LeastSquares
from xlinest.models.mixed.effects import group_effects, prediction_variances
from xlinest.models.mixed.fitting import fit_restricted, fit_unrestricted
from xlinest.models.mixed.likelihood import Likelihood
from xlinest.models.mixed.satterthwaite import Satterthwaite
from xlinest.models.model import Estimates, JointTest, Model, Scatter, Statistics
from xlinest.models.null_space import NullSpace

_NUDGE = 1e-5  # the relative step of a ratio for a numerical derivative


class RandomIntercepts(Model):
    """The fit by REML. Like `fixed`, its arrays are in the kernel's units until they leave."""

    description = "a model with random intercepts"
    has_df_per_contrast = True

    def __init__(self, formula: Formula, variables: Variables) -> None:
        options = variables.sample.options
        if options.se != "classical" or options.cluster:
            option = "cluster" if options.cluster else "se"
            raise ArgumentError(
                f"Random intercepts give standard errors of their own, so {option}= cannot go with them; "
                "remove one."
            )
        self.fixed = LeastSquares(formula, variables)
        """The least-squares fit of the terms alone."""
        self.design = self.fixed.design
        self.groupings = [Grouping(term, variables) for term in formula.random]
        self._fit = fit_restricted(self.fixed, self.groupings)
        self._order = self._fit.sums.order
        self._shift = self._fit.effects[self._fit.sums.random :]
        self._satterthwaite = Satterthwaite(self._fit)

    def refit(self, formula: Formula) -> Self:
        return type(self)(formula, self.variables)

    @property
    def null_space(self) -> NullSpace | None:
        return self.fixed.null_space

    @property
    def spans_constant(self) -> bool:
        return self.fixed.spans_constant

    @property
    def sigma(self) -> float:
        """The residual standard error, for a row of weight 1."""
        return self.fixed.sigma * math.sqrt(self._fit.variance / self.fixed.solution.variance)

    @property
    def deviations(self) -> Floats:
        """The standard deviation of each grouping's intercepts."""
        ratios = self._fit.ratios[np.argsort(self._order)]
        return np.asarray(np.sqrt(ratios * self._fit.variance) * self.fixed.unit)

    @property
    def parameters(self) -> int:
        return self.rank + len(self.groupings) + 1

    @property
    def most_errors(self) -> int:
        """How many rows or pairs one result may have. The error of each takes a product with a matrix."""
        return limits.MIXED_ERRORS // self._fit.sums.width**2

    @property
    def crossed_cells(self) -> float:
        """The work that crossed groups add to a fit, as the cells that could be read in the same time."""
        sums = self._fit.sums
        return sums.random**2 * (sums.sizes[0] + 4 * sums.random) / 50

    def refuse_many(self, count: int, what: str) -> None:
        what = f"{what} for a model with this many columns and crossed groups"
        limits.refuse_above(self.most_errors, count, what, "use fewer")

    def coordinates(self, contrasts: Contrasts) -> tuple[Floats, Floats]:
        """Give the contrasts in the orthonormal basis of the least-squares fit, and their estimates."""
        solution = self.fixed.solution
        whitened = solution.whiten(contrasts)
        coordinates = solution.coordinates(whitened)
        return coordinates, solution.values(whitened) + coordinates @ self._shift

    def estimate(self, contrasts: Contrasts, constrained: bool = False) -> Estimates:
        if len(runs := list(chunks(len(contrasts), self.rank))) > 1:
            return Estimates.joined(self.estimate(contrasts[run], constrained) for run in runs)
        normalized, sizes = contrasts.normalized()
        coordinates, values = self.coordinates(normalized)
        variances, df = self._satterthwaite.variances_and_df(coordinates)
        inestimable = np.zeros(len(contrasts), bool)
        if self.null_space and not constrained:
            inestimable = self.null_space.inestimable(contrasts)
        sizes = sizes * self.fixed.unit
        return Estimates(values * sizes, np.sqrt(variances) * sizes, inestimable, inestimable, df)

    def covariance(self, contrasts: Contrasts) -> Floats:
        normalized, sizes = contrasts.normalized()
        coordinates, sizes = self.coordinates(normalized)[0], sizes * self.fixed.unit
        return np.asarray(
            coordinates @ self._satterthwaite.covariance @ coordinates.T * np.outer(sizes, sizes)
        )

    def whitened(self, contrasts: Contrasts) -> Floats:
        """Give the contrasts in a basis where their covariances are proportional to their inner products."""
        return np.asarray(self.coordinates(contrasts)[0] @ np.linalg.cholesky(self._satterthwaite.covariance))

    def test(self, rows: Floats, targets: Floats) -> JointTest:
        coordinates, values = self.coordinates(Contrasts.of(rows, self.design.groups))
        return self.test_coordinates(coordinates, values - targets / self.fixed.unit)

    def test_coordinates(self, coordinates: Floats, gaps: Floats) -> JointTest:
        """Give the F test of independent contrasts, given as `coordinates` gives them."""
        if not len(gaps):
            return JointTest(0, math.nan, math.nan, untestable=True)
        f, denominator_df = self._satterthwaite.f_test(coordinates, gaps)
        return JointTest(len(gaps), denominator_df, f)

    @cached_property
    def _effects(self) -> list[Floats]:
        """Each ends with a 0, which the code -1 of a new group finds."""
        return [np.append(effects, 0.0) for effects in group_effects(self._fit)]

    def _intercepts(self, codes: Sequence[Ints]) -> Floats:
        return np.asarray(sum(effects[own] for effects, own in zip(self._effects, codes, strict=True)))

    @cached_property
    def _marginal_residuals(self) -> Floats:
        solution = self.fixed.solution
        return solution.residuals - solution.matrix.times(solution.basis.coefficients(self._shift))

    @cached_property
    def residuals(self) -> Floats:
        """From the fit that includes the intercepts of each row's groups."""
        return (self._marginal_residuals - self._intercepts(self._fit.sums.codes)) * self.fixed.unit

    @cached_property
    def leverage(self) -> Floats:
        """How much each row's fit follows its own response, with the variances held fixed."""
        matrix, sums = self.fixed.solution.matrix, self._fit.sums
        runs = [
            prediction_variances(self._fit, self.coordinates(contrasts)[0], [own[rows] for own in sums.codes])
            for rows, contrasts in self._rows(matrix)
        ]
        leverage = np.concatenate(runs) * (1.0 if matrix.weights is None else matrix.weights)
        return np.where(leverage > 1 - 1e-10, 1.0, leverage)

    def _rows(self, matrix: Matrix) -> Iterator[tuple[slice, Contrasts]]:
        self.refuse_many(matrix.height, "rows")
        for rows in chunks(matrix.height, self._fit.sums.width + matrix.width):
            yield rows, Contrasts.of_rows(*matrix.rows(rows), matrix.groups)

    def predict(self, new: NewRows) -> Estimates:
        """A known group adds its own intercept, and the error of that. A new one adds 0."""
        codes = [self.groupings[number].of_new_rows(new) for number in self._order]
        matrix = design_matrix(self.design, new.values, len(new.usable))
        return Estimates.joined(
            self._predicted(contrasts, [own[rows] for own in codes]) for rows, contrasts in self._rows(matrix)
        )

    def _predicted(self, contrasts: Contrasts, codes: list[Ints]) -> Estimates:
        typical = self.estimate(contrasts)
        if all((own < 0).all() for own in codes):
            return typical
        coordinates = self.coordinates(contrasts)[0]
        variances, *nudged = (
            prediction_variances(fit, coordinates, codes) * self._fit.variance
            for fit in (self._fit, *self._nudged_fits)
        )
        changes = (np.reshape(nudged, (-1, len(variances))) - variances) / _NUDGE
        return typical._replace(
            value=typical.value + self._intercepts(codes) * self.fixed.unit,
            error=np.sqrt(variances) * self.fixed.unit,
            df=self._satterthwaite.df(variances, changes),
        )

    @cached_property
    def _nudged_fits(self) -> list[Likelihood]:
        fit, steps = self._fit, 1 + _NUDGE * np.eye(len(self.groupings))
        return [Likelihood(fit.sums, fit.ratios * steps[number], True) for number in self._satterthwaite.free]

    def scatter(self, new: NewRows) -> Scatter:
        """A new value in a new group also varies by that group's unknown intercept."""
        deviation, reason = self.fixed.scatter(new)
        deviation = deviation * (self.sigma / self.fixed.sigma)
        for grouping, between in zip(self.groupings, self.deviations, strict=True):
            deviation = np.hypot(deviation, np.where(grouping.of_new_rows(new) < 0, between, 0.0))
        return Scatter(deviation, reason)

    def prediction_notes(self, new: NewRows) -> Iterator[tuple[str, Bools]]:
        for grouping in self.groupings:
            name = quoted(grouping.term.label)
            note = f"This is for a typical {name}, since the row names none of the fitted ones."
            yield note, grouping.of_new_rows(new) < 0

    def _deviance(self, fit: Likelihood) -> float:
        weights = self.fixed.solution.matrix.weights
        log_weights = 0.0 if weights is None else float(np.log(weights).sum())
        return fit.profiled().value + 2 * fit.df * math.log(self.fixed.unit) - log_weights

    @cached_property
    def deviance(self) -> float:
        """-2 log-likelihood, refitted by maximum likelihood."""
        return self._deviance(fit_unrestricted(self._fit))

    def criterion(self, penalty: float) -> float:
        """Give AIC for a penalty of 2 and BIC for log(n), by maximum likelihood."""
        return self.deviance + penalty * self.parameters

    def _restricted_deviance(self) -> float:
        """R's REML criterion holds ln|X'WX| of the user's columns, which differs from ours only by units."""
        design = self.design
        kept, logdet = self.fixed.solution.basis.log_determinant()
        log_units = np.zeros(design.width)
        for number, part in enumerate(design.fitted):
            for variable, power in part.term.monomial:
                if variable in design.scalings:
                    log_units[design.columns_of(number)] += power * math.log(design.scalings[variable].unit)
        return self._deviance(self._fit) + logdet + 2 * float(log_units[kept].sum())

    def statistics(self) -> Statistics:
        """The R-squareds are those of Nakagawa and Schielzeth (2013)."""
        figures = super().statistics()
        for grouping, deviation in zip(self.groupings, self.deviations.tolist(), strict=True):
            figures[f"Groups ({grouping.term.label})"] = grouping.count
            figures[f"SD ({grouping.term.label})"] = deviation
        solution, weights = self.fixed.solution, self.fixed.solution.matrix.weights
        explained = float(np.var(solution.response - solution.center - self._marginal_residuals, ddof=1))
        explained = explained if self.rank > self.spans_constant else 0.0
        between = float(self._fit.ratios.sum()) * self._fit.variance
        within = self._fit.variance * (1.0 if weights is None else float((1 / weights).mean()))
        total, deviance = explained + between + within, self._restricted_deviance()
        return figures | {
            "Residual SE": self.sigma,
            "ICC": between / (between + within),
            "Marginal R-squared": explained / total,
            "Conditional R-squared": (explained + between) / total,
            "AIC": deviance + 2 * self.parameters,
            "BIC": deviance + math.log(self.size) * self.parameters,
        }

    def notes(self) -> Iterator[Note]:
        yield Note("Fit", "The random intercepts are fitted by REML, and the df are Satterthwaite's.")
        for grouping, deviation in zip(self.groupings, self.deviations, strict=True):
            if not deviation:
                yield Note(
                    "Variance at 0",
                    f"The groups of {quoted(grouping.term.label)} differ no more than by chance, "
                    f"so their SD is 0 and the estimates are those without (1 | {grouping.term.text}).",
                )
