"""The one interface of every kind of model, after emmeans' `emm_basis`.

A model is a linear predictor X b, where X holds the design's fitted columns. Coefficients, predictions,
means, pairs and hypotheses are all contrasts L b. So a kind of model that can estimate a contrast gets
them all.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

import numpy as np

from xlinest.data.notes import Note
from xlinest.data.sample import Sample
from xlinest.data.split import Bools, Floats
from xlinest.design.design import Design
from xlinest.design.new_rows import NewRows
from xlinest.design.variables import Variables
from xlinest.distributions import f_tail, t_critical, t_tails
from xlinest.kernel.contrasts import Contrasts
from xlinest.language.terms import Formula
from xlinest.language.transforms import Inverse
from xlinest.models.design_matrix import design_matrix, row_contrasts
from xlinest.models.null_space import NullSpace

if TYPE_CHECKING:
    from xlinest.models.outcomes import Outcomes

type Statistics = dict[str, float | None]
"""Figures under their names in LM_STATS. NaN is undefined, and None cannot be estimated from the data."""

_R_SQUAREDS = ("R-squared", "Pseudo R-squared", "Marginal R-squared")


class Link(NamedTuple):
    """How the mean of the response follows from the linear predictor."""

    inverse: Inverse
    ratio: str
    """What exp() of a difference in the linear predictor is called, such as "odds ratio"."""
    name: str = "logarithm of the mean"
    """What the linear predictor is called."""


class Estimates(NamedTuple):
    """The estimates of some contrasts, with their standard errors."""

    value: Floats
    error: Floats
    inestimable: Bools
    untestable: Bools
    """These have no error: they are inestimable, or rest on a singular covariance or a row of leverage 1."""
    df: Any
    """The df of each one's t, as an array or as one number for all. Infinity makes it a z."""

    @classmethod
    def joined(cls, pieces: Iterable[Self]) -> Self:
        """Give the estimates of several runs of contrasts, one after the other."""
        runs = list(pieces) or [cls(np.zeros(0), np.zeros(0), np.zeros(0, bool), np.zeros(0, bool), math.nan)]
        value, error, inestimable, untestable, dfs = zip(*runs, strict=True)
        df = np.concatenate(dfs) if isinstance(dfs[0], np.ndarray) else dfs[0]
        return cls(*map(np.concatenate, (value, error, inestimable, untestable)), df)  # type: ignore[call-arg]

    def taken(self, rows: Any) -> Self:
        """Give the estimates at these positions."""
        return type(self)(*(field[rows] if np.ndim(field) else field for field in self))  # type: ignore[arg-type]

    @property
    def t(self) -> Floats:
        return np.where(self.error > 0, self.value / self.error, np.nan)

    @property
    def p(self) -> Floats:
        return t_tails(self.t, self.df)  # type: ignore[no-any-return]

    def interval(self, level: float) -> tuple[Floats, Floats]:
        """Give the lower and the upper ends of the confidence intervals."""
        return self.within(t_critical(level, self.df))

    def within(self, errors: Any) -> tuple[Floats, Floats]:
        """Give the values that lie this many standard errors below and above the estimates."""
        return self.value - errors * self.error, self.value + errors * self.error


class JointTest(NamedTuple):
    """An F test that several contrasts are all at their targets."""

    df: int
    denominator_df: float
    f: float
    untestable: bool = False

    @property
    def p(self) -> float:
        return f_tail(self.f, self.df, self.denominator_df)

    @property
    def chi_squared(self) -> float:
        return self.f * self.df


class Scatter(NamedTuple):
    """How far single new values lie from their mean, which is what a prediction interval adds."""

    deviation: Floats
    """The standard deviation for each row, or NaN where it is not known."""
    reason: str
    """The sentence that goes with a NaN."""


class Model(Protocol):
    """A fitted model. A kind of model subclasses this, and supplies `design` and the abstract methods."""

    design: Design
    description: str = "this kind of model"
    """How a message names the kind, as in "LM_VIF is not available for a logistic model"."""
    why_inestimable: str = "the fitted rows leave this cell empty, or tie its columns to each other"
    """What a prediction that cannot be estimated is told."""
    link: Link | None = None
    """None stands for the identity."""
    has_df_per_contrast: bool = False
    """Whether contrasts differ in their df, so that tables must show them."""
    outcomes: Outcomes | None = None
    """The response as events, counts or amounts. A model with normal errors has none."""
    perfect: bool = False
    """Whether the residuals are all 0, so that there is no error to estimate."""

    @abstractmethod
    def estimate(self, contrasts: Contrasts, constrained: bool = False) -> Estimates:
        """Estimate contrasts. `constrained` ones already hold the aliased coefficients at 0."""

    @abstractmethod
    def covariance(self, contrasts: Contrasts) -> Floats:
        """Give the covariance matrix of the contrasts' estimates."""

    @abstractmethod
    def refit(self, formula: Formula) -> Self:
        """Fit the same kind of model with other terms, on the same rows."""

    @property
    def null_space(self) -> NullSpace | None:
        """The directions in which the design leaves the coefficients free, if there are any."""
        return None

    @property
    def undetermined(self) -> NullSpace | None:
        """The null space, with any directions in which the fit itself gives the coefficients no value."""
        return self.separation or self.null_space

    @property
    def separation(self) -> NullSpace | None:
        """The directions in which the coefficients run off to infinity, if the data are separated."""
        return None

    def refuse_many(self, count: int, what: str) -> None:
        """Fail at once if this many standard errors would take too long. Most kinds have no limit."""
        return

    def test(self, rows: Floats, targets: Floats) -> JointTest:
        """Compute Wald's test that linearly independent, estimable contrasts equal their targets.

        Each row holds a weight for every fitted column.
        """
        contrasts = Contrasts.of(rows, self.design.groups)
        estimates = self.estimate(contrasts, constrained=True)
        df = float(np.min(estimates.df))
        if estimates.untestable.any():
            return JointTest(len(rows), df, math.nan, untestable=True)
        gaps = estimates.value - targets
        wald = float(gaps @ np.linalg.solve(self.covariance(contrasts), gaps))
        return JointTest(len(rows), df, wald / len(rows))

    def predict(self, new: NewRows) -> Estimates:
        """Give the linear predictor of the usable new rows."""
        matrix = design_matrix(self.design, new.values, len(new.usable))
        return Estimates.joined(map(self.estimate, row_contrasts(matrix)))

    def scatter(self, new: NewRows) -> Scatter:
        """Give what a prediction interval adds for the usable new rows, on the scale of the linear
        predictor.
        """
        return Scatter(np.full(len(new.usable), np.nan), "")

    def prediction_notes(self, new: NewRows) -> Iterator[tuple[str, Bools]]:
        """Give sentences about the predictions, each with the usable new rows that it is true of."""
        yield from ()

    def statistics(self) -> Statistics:
        """Give the rows of LM_STATS, in order."""
        return {"Rows used": self.size, "Rows dropped": len(self.sample.dropped)}

    @property
    def r_squared(self) -> float:
        """R-squared, or what stands for it in this kind of model. It is NaN if nothing does."""
        figures = self.statistics()
        return next((figures[name] or 0.0 for name in _R_SQUAREDS if name in figures), math.nan)

    def notes(self) -> Iterator[Note]:
        """Say what the user should know about how this model was fitted."""
        yield from ()

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def variables(self) -> Variables:
        return self.design.variables

    @property
    def sample(self) -> Sample:
        return self.design.variables.sample

    @property
    def size(self) -> int:
        """The number of rows used."""
        return self.sample.size

    @property
    def is_logistic(self) -> bool:
        """Whether the model predicts the chance of an event."""
        return self.sample.options.family == "logistic"

    @property
    def rank(self) -> int:
        return self.design.width - (self.null_space.dimension if self.null_space else 0)

    @property
    def row_weights(self) -> Floats | None:
        """How much each row counts when means are averaged over factors as they were observed."""
        return self.sample.weights

    @property
    def spans_constant(self) -> bool:
        """Whether the columns can reproduce a constant, with or without an intercept among them."""
        return self.design.groups > 0

    @property
    def with_intercept(self) -> Self:
        """The same fit written with an intercept, if its columns span one. Terms are tested on it."""
        if self.formula.intercept or not self.spans_constant:
            return self
        return self.cached("with intercept", lambda: self.refit(self.formula.with_intercept()))

    def cached[Result](self, key: Hashable, make: Callable[[], Result]) -> Result:
        """Give a result that several tables of this model need, made only once."""
        if key not in self._cache:
            self._cache[key] = make()
        return self._cache[key]  # type: ignore[no-any-return]

    @cached_property
    def _cache(self) -> dict[Hashable, Any]:
        return {}
