"""One model fitted to each group of rows.

Hundreds of small least-squares fits would spend their time in Python. So the groups that raise no question
are solved together, by a QR decomposition of a stack of their matrices. Any other group is fitted on its own.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xlinest.cells import XlinestError, limits
from xlinest.data.sample import Sample
from xlinest.data.split import Floats, Ints
from xlinest.design.design import Design
from xlinest.design.variables import Variables
from xlinest.inference.coefficients import coefficient_estimates, coefficients, user_contrasts
from xlinest.language.syntax import Call, Node, children
from xlinest.language.terms import Formula, Term, Variable
from xlinest.language.transforms import TRANSFORMS
from xlinest.models.design_matrix import fitted_matrix
from xlinest.models.fit import fit_model, is_least_squares
from xlinest.models.model import Estimates

_SAFE_CANCELLATION = 1e3  # it costs about 3 of the 16 digits
_STACKED_COLUMNS = 40


class GroupFit(NamedTuple):
    labels: Sequence[str]
    terms: Sequence[Term]
    """The term of each coefficient."""
    estimates: Estimates
    size: int
    r_squared: float
    baselines: dict[Variable, str]


def fit_each(formula: Formula, sample: Sample, groups: Sequence[Ints]) -> Iterator[GroupFit | XlinestError]:
    """Give the fit or the failure of each group. A group is given as positions among the sample's rows."""
    stacked: dict[int, GroupFit] = {}
    if len(groups) > 1 and _can_stack(formula, sample):
        with contextlib.suppress(XlinestError):  # the groups that it concerns will fail alone
            stacked = dict(_stacked_fits(Design(formula, Variables(sample)), groups))
    most = limits.SEPARATE_FITS if is_least_squares(formula, sample.options) else limits.ITERATED_FITS
    limits.refuse_above(
        most, len(groups) - len(stacked), "groups that need a fit of their own", "use fewer groups"
    )
    for number, rows in enumerate(groups):
        try:
            yield stacked.get(number) or single_fit(formula, sample.among(rows))
        except XlinestError as failure:
            yield failure


def single_fit(formula: Formula, sample: Sample) -> GroupFit:
    model, deviation = fit_model(formula, Variables(sample)), sample.options.deviation
    user = coefficients(model, deviation)
    terms, estimates = _terms(model.design, user.spans), coefficient_estimates(model, deviation)
    return GroupFit(user.labels, terms, estimates, model.size, model.r_squared, model.design.baselines)


def _terms(design: Design, spans: Sequence[range]) -> list[Term]:
    return [part.term for part, span in zip(design.parts, spans, strict=True) for _ in span]


def _can_stack(formula: Formula, sample: Sample) -> bool:
    """Tell whether each group's columns are just its rows of the columns of all groups together."""
    options, variables = sample.options, (formula.response, *formula.variables)
    is_classical = options.se == "classical" and not options.cluster
    is_learned = any(variable.kind == "poly" or _standardizes(variable.expression) for variable in variables)
    return is_least_squares(formula, options) and is_classical and formula.intercept and not is_learned


def _standardizes(node: Node) -> bool:
    is_own = isinstance(node, Call) and node.function in TRANSFORMS and TRANSFORMS[node.function].standardizes
    return bool(is_own) or any(map(_standardizes, children(node)))


def _stacked_fits(design: Design, groups: Sequence[Ints]) -> Iterator[tuple[int, GroupFit]]:
    """Give the fits of the groups that have full rank, are well conditioned and are not fitted perfectly."""
    sample, width = design.variables.sample, design.width
    if width > _STACKED_COLUMNS or sample.size * width > limits.RESULT_CELLS:
        return
    response = design.variables.numbers(design.formula.response)
    center, everything = design.variables.spread(design.formula.response).center, np.arange(sample.size)
    table = np.zeros((width + 2, sample.size + 1))  # the last place pads the shorter groups
    table[:width, :-1] = fitted_matrix(design).tabulate(slice(None), everything, sample.size).T
    table[width, :-1], table[-1, :-1] = response - center, 1.0
    if sample.weights is not None:
        table[:, :-1] *= np.sqrt(sample.weights / sample.weights.max())
    labels, spans, contrasts = user_contrasts(design, sample.options.deviation)
    translation, terms = contrasts.full(), _terms(design, spans)
    of_center = center * np.rint(translation[:, : design.groups].sum(axis=1))
    known, sizes = np.zeros(len(labels), bool), np.array(list(map(len, groups)))

    octaves = np.where(sizes > width, np.ceil(np.log2(sizes)), -1)
    for octave in np.unique(octaves[octaves >= 0]):  # groups of like size share a stack
        members = np.flatnonzero(octaves == octave)
        rows = np.full((len(members), sizes[members].max()), sample.size)
        rows[np.arange(rows.shape[1]) < sizes[members, None]] = np.concatenate(
            [groups[at] for at in members.tolist()]
        )
        sound, inverse, effects, rss, total = _solve(table.take(rows, axis=1).transpose(1, 2, 0))
        members, df = members[sound], sizes[members[sound]] - width
        whitened = translation @ inverse
        values = np.einsum("gij,gj->gi", whitened, effects) + of_center
        errors = np.linalg.norm(whitened, axis=2) * np.sqrt(rss / df)[:, None]
        for at, number in enumerate(members.tolist()):
            estimates = Estimates(values[at], errors[at], known, known, float(df[at]))
            fit = GroupFit(
                labels, terms, estimates, int(sizes[number]), 1 - rss[at] / total[at], design.baselines
            )
            yield number, fit


def _solve(stack: Floats) -> tuple[Ints, Floats, Floats, Floats, Floats]:
    """Solve matrices [X y 1] by QR.

    It returns which are sound and, for those, R⁻¹, Q'y, the RSS and the sum of squares of y about its mean.
    """
    triangle = np.asarray(np.linalg.qr(stack[:, :, :-1], mode="r"))
    lengths = np.linalg.norm(triangle, axis=1)
    pivots = np.abs(triangle.diagonal(axis1=1, axis2=2))
    sound = np.flatnonzero(
        (pivots * _SAFE_CANCELLATION > lengths).all(axis=1) & (lengths > 1e-100).all(axis=1)
    )
    inverse = np.linalg.inv(triangle[sound])
    is_safe = (
        np.linalg.norm(inverse * lengths[sound, :, None], axis=1).max(axis=1, initial=0) < _SAFE_CANCELLATION
    )
    sound, inverse = sound[is_safe], inverse[is_safe]
    response, constant = stack[:, :, -2], stack[:, :, -1]
    means = np.vecdot(response, constant) / np.vecdot(constant, constant)
    about_mean = response - means[:, None] * constant
    total = np.vecdot(about_mean, about_mean)[sound]
    return sound, inverse[:, :-1, :-1], triangle[sound, :-1, -1], pivots[sound, -1] ** 2, total
