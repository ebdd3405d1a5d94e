"""Fitting the variances of random intercepts, or saying why the data cannot give them."""

import contextlib
from collections.abc import Sequence

import numpy as np

from xlinest.cells import DataError, limits
from xlinest.cells.wording import all_listed, quoted
from xlinest.design.groupings import Grouping
from xlinest.models.least_squares import LeastSquares
from xlinest.models.mixed.likelihood import Likelihood
from xlinest.models.mixed.search import NoScatterLeft, NotConverged, first_guess, maximize
from xlinest.models.mixed.sums import GroupSums, arrange

_NO_DF = 1e-4  # what rounding may leave of the df between groups when there are none
_SINGULAR = 1e-9
_FEW_ROWS = 40
_TIE = 1e-6  # in -2 log-likelihood


def fit_restricted(fixed: LeastSquares, groupings: Sequence[Grouping]) -> Likelihood:
    """Fit the variances by REML, starting from the least-squares fit of the same terms."""
    _refuse_bad_groups(fixed, groupings)
    sums = GroupSums(fixed.solution, [grouping.codes for grouping in groupings])
    try:
        start = Likelihood(sums, first_guess(sums), restricted=True)
    except NoScatterLeft, np.linalg.LinAlgError:
        raise _no_scatter() from None
    _refuse_confounded(start, [groupings[number].term.text for number in sums.order])
    return _maximized(start)


def fit_unrestricted(restricted: Likelihood) -> Likelihood:
    """Refit them by maximum likelihood, which alone compares models with different terms."""
    return _maximized(Likelihood(restricted.sums, restricted.ratios, restricted=False))


def _maximized(start: Likelihood) -> Likelihood:
    try:
        return _highest(maximize(start))
    except NoScatterLeft:
        raise _no_scatter() from None
    except NotConverged:
        raise DataError("The fit of the random intercepts did not converge; try fewer of them.") from None


def _highest(found: Likelihood) -> Likelihood:
    """Search from further starts where rows are so few that several groupings can give a second maximum."""
    count = len(found.ratios)
    if count > 1 and found.sums.height <= _FEW_ROWS:
        for ratios in 10 * np.eye(count + 1, count):  # each grouping alone, and then none
            with contextlib.suppress(ArithmeticError, np.linalg.LinAlgError):
                other = maximize(Likelihood(found.sums, ratios, found.restricted))
                if other.profiled().value < found.profiled().value - _TIE:
                    found = other
    return found


def _no_scatter() -> DataError:
    return DataError(
        "The terms leave next to no scatter within the groups, so there is no residual variance; "
        "if each group repeats one value, keep one row of each and leave out the random intercept."
    )


def _refuse_bad_groups(fixed: LeastSquares, groupings: Sequence[Grouping]) -> None:
    for grouping in groupings:
        name, term = quoted(grouping.term.label), f"(1 | {grouping.term.text})"
        if grouping.count == fixed.size:
            raise DataError(
                f"Each group of {name} has one row, so its variance cannot be told from the residual's; "
                f"leave out {term}."
            )
    if fixed.perfect:
        raise DataError("The terms alone fit perfectly, so the groups have no variance; use fewer terms.")
    _, crossed = arrange([grouping.codes for grouping in groupings])
    columns = fixed.design.width + sum(groupings[number].count for number in crossed)
    what = "model columns and crossed groups, besides the largest grouping and those that it is nested in"
    limits.refuse_above(limits.MODEL_COLUMNS, columns, what, "use fewer levels or random intercepts")
    largest = max(grouping.count for grouping in groupings)
    what = "groups of the largest grouping times model columns and crossed groups"
    limits.refuse_above(limits.GROUP_SUMS, largest * columns, what, "use fewer levels or random intercepts")


def _refuse_confounded(fit: Likelihood, texts: Sequence[str]) -> None:
    """The variances can be told apart only if their expected information is of full rank."""
    traces = fit.logdet.gradient
    between = traces * (fit.ratios + 1 / fit.sums.mean_weights)
    for text, df in zip(texts, between, strict=True):
        if df < _NO_DF:
            raise DataError(
                f"The model's terms already give each group of {quoted(text)} its own mean, which leaves "
                f"nothing for (1 | {text}); keep it as a term or as a random intercept, not as both."
            )
    information = np.block([[-fit.logdet.hessian, traces[:, None]], [traces, fit.df]])
    scales = np.abs(information.diagonal()) ** -0.5
    sizes, axes = np.linalg.eigh(information * np.outer(scales, scales))
    if sizes[0] < _SINGULAR:
        names = [*(f"(1 | {text})" for text in texts), "the residual"]
        tied = [name for name, share in zip(names, axes[:, 0], strict=True) if abs(share) > 1e-3]
        raise DataError(
            f"These rows cannot tell apart the variances of {all_listed(tied)}; "
            "remove a random intercept, or use fewer terms."
        )
