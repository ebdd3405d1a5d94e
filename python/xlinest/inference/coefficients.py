"""The user's coefficients as contrasts of the fitted ones.

The user's columns U, as in R's `model.matrix`, and the fitted columns X span the same space. So X = U T for
some matrix T, and the fit X b is U (T b): the rows of T are the contrasts that give the user's coefficients.

T is found term by term, with no pass over the rows. A fitted column is a product of centered numbers and of
the indicators of some factors' levels. Each of these splits in two ways:

    (x - c)^p  =  Σ C(p, k) (-c)^(p - k) x^k                          (the binomial theorem)
    indicator  =  a constant + a combination of the factor's contrasts

Multiplied out, every piece is a monomial times contrasts of some factors, and it goes to the user's term that
spans it (Chambers and Hastie, Statistical Models in S, 1992, chapter 2).
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from xlinest.data.split import Bools, Floats
from xlinest.design.coding import Part
from xlinest.design.design import Design
from xlinest.kernel.contrasts import Contrasts
from xlinest.language.terms import Variable
from xlinest.models.model import Estimates, Model

type Origins = Mapping[Variable, float]
"""For some numeric variables, the value from which they are measured in place of 0."""


class Coefficients(NamedTuple):
    """The rows of LM_COEF, before they are estimated."""

    labels: list[str]
    spans: list[range]
    """For each of the design's `parts`, the positions of its coefficients."""
    derived: Bools
    """Under deviation coding, those that follow from the others and have no column."""
    defined: Contrasts
    """Each by its definition. Where columns are collinear, some of these cannot be estimated."""
    aliased: Bools
    """Of collinear columns the later ones, and the coefficients that are derived from them."""
    constrained: Contrasts
    """Each with the aliased ones held at 0, as R reports them."""


def coefficient_estimates(model: Model, deviation: bool = False) -> Estimates:
    """Estimate the coefficients, in the order of `coefficients(...).labels`.

    An aliased one is inestimable.
    """

    def estimate() -> Estimates:
        user = coefficients(model, deviation)
        found = model.estimate(user.constrained, constrained=True)
        return found._replace(
            inestimable=found.inestimable | user.aliased, untestable=found.untestable | user.aliased
        )

    return model.cached(("estimates", deviation), estimate)


def means_outside_zero(model: Model) -> dict[Variable, float]:
    """Give the mean of each number that does not reach 0, if its origin can move without changing the fit."""
    variables = model.variables
    return {
        variable: float(np.sum(variables.numbers(variable) / model.size))
        for variable, scaling in model.design.scalings.items()
        if scaling.center and not variables.spread(variable).low <= 0 <= variables.spread(variable).high
    }


def estimates_at(model: Model, deviation: bool, origins: Origins) -> Estimates:
    """Give the coefficients that the model would have if these variables were measured from these origins."""
    return model.estimate(_Translation(model.design, deviation, origins).contrasts())


def entangled(model: Model, deviation: bool = False) -> Bools:
    """Mark which coefficients have a value that depends on which of the collinear columns is held at 0."""
    user = coefficients(model, deviation)
    return (
        model.null_space.inestimable(user.defined) if model.null_space else np.zeros(len(user.labels), bool)
    )


def fitted_coefficients(model: Model) -> Floats:
    """Give the coefficients of the fitted columns.

    Where those are collinear, this is one solution of many.
    """
    groups, width = model.design.groups, model.design.width
    levels = np.minimum(np.arange(width), groups - 1)[:, None][:, : min(groups, 1)]
    is_group = np.where(levels == np.arange(width)[:, None], 1.0, 0.0)
    dense = np.eye(width, width - groups, -groups)
    each = Contrasts(levels, is_group, np.zeros((width, 0)), np.zeros((0, groups)), dense)
    return model.estimate(each, constrained=True).value


def coefficients(model: Model, deviation: bool = False) -> Coefficients:
    return model.cached(("coefficients", deviation), lambda: _coefficients(model, deviation))


def user_contrasts(design: Design, deviation: bool) -> tuple[list[str], list[range], Contrasts]:
    """Give the coefficients' labels, their positions for each of the design's `parts`, and the rows of T."""
    labels: list[str] = []
    spans = []
    for part in design.parts:
        own = part.labels(design.variables, deviation)
        spans.append(range(len(labels), len(labels) + len(own)))
        labels += own
    return labels, spans, _Translation(design, deviation).contrasts()


def _coefficients(model: Model, deviation: bool) -> Coefficients:
    design = model.design
    labels, spans, defined = user_contrasts(design, deviation)
    derived = np.zeros(len(labels), bool)
    if deviation:
        derived = np.concatenate([part.derived(deviation) for part in design.parts])
    constrained = defined
    aliased = np.zeros(len(labels), bool)
    if model.null_space:
        last_first = np.concatenate([np.flatnonzero(~derived)[::-1], np.flatnonzero(derived)])
        constrained, held = model.null_space.constrain(defined[last_first])
        constrained = constrained[np.argsort(last_first)]
        if len(held) < model.null_space.dimension:
            # Far from 0, the coefficient of x is that of x^2 times a huge number, and rounding hides the
            # rest. About the center the two are distinct, so there the aliased ones are found and held.
            centers = {variable: center * unit for variable, (center, unit, _) in design.scalings.items()}
            centered = _Translation(design, deviation, centers).contrasts()
            both = defined[np.concatenate([last_first, np.arange(len(labels))])]
            both = replace(both, dense=np.vstack([centered.dense[last_first], defined.dense]))
            constrained, held = model.null_space.constrain(both)
            constrained, held = constrained[len(labels) :], held[held < len(labels)]
        aliased[last_first[held]] = True
        for part, span in zip(design.parts, spans, strict=True) if deviation else ():
            aliased[span] = part.with_derived(aliased[span])
    return Coefficients(labels, spans, derived, defined, aliased, constrained)


class _Translation:
    """This builds T. A "source" is a fitted part, and a "target" the number of one of the user's parts."""

    def __init__(self, design: Design, deviation: bool, origins: Origins | None = None) -> None:
        self.origins = origins or {}
        self.design, self.deviation = design, deviation
        sizes = (math.prod(part.shown_shape(deviation)) for part in design.coded)
        self.spans = [range(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(sizes)])]
        self.by_monomial: dict[frozenset[Any], list[int]] = {}
        for number, part in enumerate(design.coded):
            self.by_monomial.setdefault(part.term.monomial, []).append(number)

    def contrasts(self) -> Contrasts:
        design, groups, count = self.design, self.design.groups, self.spans[-1].stop
        dense = np.zeros((count, design.width - groups))
        for number, source in enumerate(design.fitted):
            columns = slice(design.starts[number] - groups, design.starts[number + 1] - groups)
            if columns.start >= 0:
                for monomial, multiplier in self._multiplied_out(source):
                    for target, block in self._pieces(source, monomial).items():
                        span, shape = self.spans[target], design.coded[target].shown_shape(self.deviation)
                        dense[span.start : span.stop].reshape(*shape, -1)[..., columns] = block * multiplier

        # The absorbed groups give the constant, which is the baseline or the mean of all, and each level's
        # difference from that.
        levels, level_weights = np.zeros((count, min(groups, 1)), np.intp), np.zeros((count, min(groups, 1)))
        reference_weights = level_weights.copy()
        reference = (
            np.full((1, groups), 1 / groups) if self.deviation and groups else np.eye(min(groups, 1), groups)
        )
        if groups:
            source = design.fitted[0]
            constant = self.spans[self._target(source, frozenset(), set())]
            reference_weights[constant.start : constant.stop] += 1
            if source.axes:
                own = self.spans[self._target(source, frozenset(), set(source.term.factors))]
                levels[own.start : own.stop, 0] = np.arange(groups - len(own), groups)
                level_weights[own.start : own.stop] = 1
                reference_weights[own.start : own.stop] -= 1
        contrasts = Contrasts(levels, level_weights, reference_weights, reference, dense)
        return contrasts[1:] if design.formula.absorbed else contrasts

    def _multiplied_out(self, source: Part) -> Iterator[tuple[frozenset[Any], float]]:
        """Apply the binomial theorem on the product of every `(x / unit - center) ** power`."""
        choices = []
        for variable, power in source.term.monomial:
            center, unit, _ = self.design.scalings.get(variable, (0.0, 1.0, 0.0))
            center -= self.origins.get(variable, 0.0) / unit
            choices.append(
                [
                    (
                        variable,
                        kept,
                        math.comb(power, kept)
                        * np.float64(-center) ** (power - kept)
                        / np.float64(unit) ** kept,
                    )
                    for kept in range(0 if center else power, power + 1)
                ]
            )
        for choice in itertools.product(*choices):
            monomial = frozenset((variable, kept) for variable, kept, _ in choice if kept)
            yield monomial, math.prod(multiplier for _, _, multiplier in choice)

    def _target(self, source: Part, monomial: frozenset[Any], varying: set[Variable]) -> int:
        """Give the user's part that spans this monomial times contrasts of these factors.

        That is the source's own, or else the first.
        """
        parts = self.design.coded
        spanning = [
            number
            for number in self.by_monomial[monomial]
            if varying.issubset(parts[number].term.factors)
            and all(axis.variable in varying for axis in parts[number].axes if axis.contrasted)
        ]
        return next((number for number in spanning if parts[number].term is source.term), spanning[0])

    def _pieces(self, source: Part, monomial: frozenset[Any]) -> dict[int, Floats]:
        """Give, for each of the user's parts, its coefficients as combinations of the source's."""
        parts, deviation = self.design.coded, self.deviation
        if not source.axes or not deviation and all(axis.contrasted for axis in source.axes):
            target = self._target(source, monomial, set(source.term.factors))
            if parts[target].axes == source.axes:  # the usual case: the very same columns
                return {target: np.eye(source.width).reshape(*source.shown_shape(False), -1)}
        # Whether each axis varies. At the baseline a contrasted factor's columns are 0, and have no constant.
        choices = [
            (True,) if axis.variable.kind == "poly" or axis.contrasted and not deviation else (True, False)
            for axis in source.axes
        ]
        sums: dict[int, Any] = {}
        for choice in itertools.product(*choices):
            varying = {axis.variable for axis, varies in zip(source.axes, choice, strict=True) if varies}
            target = self._target(source, monomial, varying.intersection(source.term.factors))
            shown = {axis.variable: axis.shown(deviation) for axis in parts[target].axes}
            tables: list[Any] = []
            for variable, size, contrasted in reversed(source.axes):
                table = np.eye(size, size - contrasted, -contrasted)
                if variable.kind == "factor":
                    # In whole numbers until the end, so that what cancels does so exactly.
                    constant = table.sum(axis=0, keepdims=True) if deviation else table[:1]
                    table = (
                        (table * (size if deviation else 1) - constant)[shown[variable].start :]
                        if variable in varying
                        else constant
                    )
                tables.append(table)
            shape = [
                len(levels) if variable in varying else 1 for variable, levels in reversed(shown.items())
            ]
            sums[target] = sums.get(target, 0.0) + reduce(np.kron, tables or [np.ones(1)]).reshape(*shape, -1)
        cells = (
            math.prod(axis.size for axis in source.axes if axis.variable.kind == "factor") if deviation else 1
        )
        return {target: block / cells for target, block in sums.items()}
