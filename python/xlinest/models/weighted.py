"""Contrasts and Wald tests of any model that ends in a weighted least-squares solution.

Least squares is such a model, and so is the last step of a generalized linear model. With Q = X R⁻¹
orthonormal under the weights, a contrast L has the coordinates L R⁻¹. Its classical variance is their
squared length times the dispersion, and a robust covariance is a matrix in the same coordinates.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlinest.cells import DataError, limits
from xlinest.cells.wording import counted, quoted
from xlinest.data.notes import Note
from xlinest.data.split import Bools, Floats, Ints
from xlinest.design.design import Design
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.solution import Solution, Whitened
from xlinest.models.covariance import (
    Classical,
    Clustered,
    Covariance,
    TwoWayClustered,
    heteroskedastic,
    sandwich,
)
from xlinest.models.model import Estimates, JointTest, Model
from xlinest.models.newey_west import chosen_lags, newey_west
from xlinest.models.null_space import NullSpace, null_space_of

_NEGLIGIBLE = 1e-12
"""The share of the classical variance that rounding leaves of a robust variance that is 0."""


class BlockTest(NamedTuple):
    """The test of a block of contrasts, given that the blocks before it hold."""

    test: JointTest
    squares: float
    """How much the residual sum of squares would grow under the hypothesis, in the kernel's units."""


class WeightedModel(Model):
    """The kernel has solved for `response / unit`. Unless it is given, the dispersion is estimated."""

    wald_note = "F is Wald's"

    def __init__(
        self, design: Design, solution: Solution, unit: float = 1.0, dispersion: float | None = None
    ) -> None:
        self.design, self.solution, self.unit = design, solution, unit
        self.dispersion = solution.variance if dispersion is None else dispersion
        self.perfect = solution.perfect and dispersion is None
        self.test_df: float = solution.df if dispersion is None else math.inf
        """The df of every t, and the denominator df of every F."""
        sample = self.sample
        self.robust = sample.options.se != "classical" or bool(sample.cluster_headers)
        if self.robust and not solution.df and not self.perfect:
            raise DataError(
                "The options se and cluster work from residuals, but there are as many coefficients as rows; "
                "remove the option, or use fewer terms."
            )
        self._clusters = {header: sample.clusters(header) for header in sample.cluster_headers}
        for header, clusters in self._clusters.items():
            if not clusters.any():
                found = f"{quoted(header)} has 1; use another column"
                raise DataError(f"Clustered errors need at least 2 clusters, but {found}.")
        if self._clusters:
            self.test_df = min(int(clusters.max()) for clusters in self._clusters.values())
        self._lags = chosen_lags(sample.timeline, sample.options.lags) if sample.options.se == "hac" else None

    @property
    def structure(self) -> Solution:
        """A solution in which every row has weight, for questions about the columns alone."""
        return self.solution

    @cached_property
    def null_space(self) -> NullSpace | None:
        return null_space_of(self.structure)

    @cached_property
    def spans_constant(self) -> bool:
        return self.design.groups > 0 or self.structure.spans(np.ones(self.size))

    @property
    def _uses_sandwich(self) -> bool:
        return self.robust and not self.perfect

    @cached_property
    def _covariance(self) -> Covariance:
        if not self._uses_sandwich:
            return Classical(self.dispersion)
        if self._clusters:
            kind = Clustered if len(self._clusters) == 1 else TwoWayClustered
            return kind(self.solution, *self._clusters.values())
        if self._lags is not None:
            return newey_west(self.solution, self.sample.timeline, self._lags)
        return heteroskedastic(self.solution, self.sample.options.se)

    @cached_property
    def _on_exact_rows(self) -> Covariance | None:
        """How much a contrast rests on rows of leverage 1, whose residuals tell nothing of their variance."""
        exact = self.solution.exact_rows()
        return sandwich(self.solution, exact.astype(float)) if exact.any() else None

    def estimate(self, contrasts: Contrasts, constrained: bool = False) -> Estimates:
        scaled, sizes = contrasts.squarable()
        whitened = self.solution.whiten(scaled)
        inestimable = self._inestimable(whitened, constrained)
        variances, is_singular = self._variances(whitened)
        untestable = inestimable | is_singular
        sizes = sizes * self.unit
        values = self.solution.values(whitened)
        return Estimates(values * sizes, np.sqrt(variances) * sizes, inestimable, untestable, self.test_df)

    def _variances(self, whitened: Whitened) -> tuple[Floats, Bools]:
        """Give each contrast's variance, and whether a robust one has nothing to rest on."""
        variances = self._covariance.variances(whitened)
        if not self._uses_sandwich:
            return variances, np.zeros(len(variances), bool)
        negligible = _NEGLIGIBLE * whitened.length**2
        is_singular = variances < negligible * self.dispersion
        if self._on_exact_rows:
            is_singular |= self._on_exact_rows.variances(whitened) > negligible
        return np.where(is_singular, np.maximum(variances, 0.0), variances), is_singular

    def _inestimable(self, whitened: Whitened, constrained: bool) -> Bools:
        if constrained or not self.null_space:
            return np.zeros(len(whitened.length), bool)
        return np.asarray(self.solution.null_components(whitened).any(axis=1))

    def covariance(self, contrasts: Contrasts) -> Floats:
        normalized, sizes = contrasts.normalized()
        scaled = self._covariance.joint(self.whitened(normalized))
        result: Floats = scaled * np.outer(sizes * self.unit, sizes * self.unit)
        return np.where((scaled != 0) & (np.abs(result) < 1e-307), np.nan, result)

    def whitened(self, contrasts: Contrasts) -> Floats:
        """Give the contrasts in a basis where classical covariances are proportional to inner products."""
        return self.solution.coordinates(self.solution.whiten(contrasts))

    def test(self, rows: Floats, targets: Floats) -> JointTest:
        return self.test_blocks([rows], targets, constrained=True)[0].test

    def test_all_terms(self, df: int, but_the_constant: bool) -> JointTest:
        """Compute Wald's test of the whole model, which has this many df."""
        if self.design.groups - 1 > limits.MODEL_COLUMNS:
            return JointTest(df, self.test_df, math.nan, untestable=True)
        model = self.with_intercept if but_the_constant else self
        rows = np.eye(model.design.width)
        if but_the_constant:
            rows[: model.design.groups, 0] = -1  # the groups are tested as differences from the first
            rows = rows[1:]
        tests = model.cached(("all terms", but_the_constant), lambda: model.test_blocks([rows]))
        return tests[0].test._replace(df=df)

    def test_each(self, rows: Floats) -> list[BlockTest]:
        """Give at once what `test_blocks` gives for each row alone, in a robust model of full rank."""
        whitened = self.solution.whiten(Contrasts.of(rows, self.design.groups).normalized()[0])
        values, (variances, is_singular) = self.solution.values(whitened), self._variances(whitened)
        figures = np.maximum(values**2 / variances, 0.0), is_singular, (values / whitened.length) ** 2
        return [
            BlockTest(JointTest(1, self.test_df, f, untestable), squares)
            for f, untestable, squares in zip(*(figure.tolist() for figure in figures), strict=True)
        ]

    def test_blocks(
        self,
        blocks: Sequence[Floats],
        targets: Floats | None = None,
        constrained: bool = False,
        classical: bool = False,
    ) -> list[BlockTest]:
        """Test that each block of contrasts is 0, or at its `targets`, given that the blocks before it are.

        A row holds a weight for every fitted column. What the data cannot test is passed over, and lowers df.
        A `classical` test ignores the choice of robust errors.
        """
        solution = self.solution
        owners = np.repeat(np.arange(len(blocks)), list(map(len, blocks)))
        contrasts = Contrasts.of(np.vstack(blocks), self.design.groups)
        kept = np.arange(len(contrasts))
        if self.null_space and not constrained:
            contrasts, held = self.null_space.constrain(contrasts)
            kept = np.delete(kept, held)
        normalized, sizes = contrasts[kept].normalized()
        whitened = solution.whiten(normalized)
        gaps = solution.values(whitened) - (0.0 if targets is None else targets[kept] / sizes / self.unit)
        directions, triangle = np.linalg.qr(solution.coordinates(whitened).T)
        effects = _forward_substitution(triangle.T, gaps)
        return self.test_directions(directions.T, effects, owners[kept], len(blocks), classical)

    def test_directions(
        self, directions: Floats, effects: Floats, owners: Ints, count: int, classical: bool = False
    ) -> list[BlockTest]:
        """Give the tests of `count` blocks, from orthonormal directions in the basis Q.

        `effects` holds the fit's coordinate along each direction, and `owners` the block that it belongs to.
        """
        dfs, squares = np.bincount(owners, minlength=count), np.bincount(owners, effects**2, count)
        is_wald = self._uses_sandwich and not classical
        on_exact_rows = np.zeros(0, bool)
        if is_wald:
            covariance = self._covariance.joint(directions)
            if self._on_exact_rows:
                on_exact_rows = self._on_exact_rows.joint(directions).diagonal() > _NEGLIGIBLE
        tests, wald_before = [], 0.0
        for df, own_squares, stop in zip(
            dfs.tolist(), squares.tolist(), np.cumsum(dfs).tolist(), strict=True
        ):
            untestable, f = df == 0, math.nan
            if df and is_wald:
                variances = np.linalg.eigvalsh(covariance[:stop, :stop])
                is_singular = variances[0] < _NEGLIGIBLE * max(self.dispersion, variances[-1])
                untestable = bool(is_singular or on_exact_rows[:stop].any())
                if variances[0] > 0 and not is_singular:
                    wald = float(effects[:stop] @ np.linalg.solve(covariance[:stop, :stop], effects[:stop]))
                    f, wald_before = max(wald - wald_before, 0.0) / df, wald
            elif df and not self.perfect:
                f = own_squares / df / self.dispersion
            tests.append(BlockTest(JointTest(df, self.test_df, f, untestable), own_squares))
        return tests

    def classical_test(self, df: int, squares: float) -> BlockTest:
        """Give the F test of a sum of squares in the kernel's units."""
        f = squares / df / self.dispersion if df and not self.perfect else math.nan
        return BlockTest(JointTest(df, self.test_df, f), squares)

    def notes(self) -> Iterator[Note]:
        if self._clusters:
            names = " and ".join(map(quoted, self._clusters))
            counts = " and ".join(f"{clusters.max() + 1:,}" for clusters in self._clusters.values())
            found = f"Errors are clustered by {names} ({counts} clusters, {self.test_df:,} df)"
            yield Note("Errors", f"{found}; {self.wald_note}.")
        elif self._lags is not None:
            order = f"in the order of {quoted(self.sample.time_header)}"
            if self.sample.panel_header:
                order += f" within each {quoted(self.sample.panel_header)}"
            found = f"Errors are Newey-West's (HAC), with {counted(self._lags, 'lag')} {order}"
            yield Note("Errors", f"{found}; {self.wald_note}.")
        elif self.robust:
            yield Note("Errors", f"Errors are robust ({self.sample.options.se.upper()}); {self.wald_note}.")


def _forward_substitution(lower: Floats, values: Floats) -> Floats:
    """Solve a lower triangular system. Flipped it is upper triangular, and `solve` swaps no rows of that."""
    return np.asarray(np.linalg.solve(lower[::-1, ::-1], values[::-1])[::-1], float)
