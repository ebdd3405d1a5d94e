"""F tests of the terms of a model with random intercepts.

Satterthwaite's df for several contrasts depends on which of them span the hypothesis, so they are chosen as
lmerTest chooses them. Types 1 and 2 test what the same types test under least squares.
"""

import numpy as np

from xlinest.data.split import Floats
from xlinest.inference.coefficients import coefficients
from xlinest.inference.term_tests import TermContrasts, is_in_order, refuse_empty_cells
from xlinest.kernel.contrasts import Contrasts
from xlinest.language.terms import Term
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import JointTest


def anova(model: RandomIntercepts, anova_type: int) -> list[JointTest]:
    """Give a test for each of the formula's terms."""
    return model.cached(("anova", anova_type), lambda: _anova(model.with_intercept, anova_type))


def _anova(model: RandomIntercepts, anova_type: int) -> list[JointTest]:
    terms = model.formula.terms
    if anova_type == 3:
        refuse_empty_cells(model)
    is_sequential = anova_type == 1 or len(terms) == 1
    if anova_type == 3 and not is_sequential:
        return [_test(model, _averaged_differences(model, term), [], orthogonal=False) for term in terms]
    contrasts = TermContrasts(model.fixed, centered=not is_sequential or is_in_order(model))
    rows = {term: contrasts.rows(term, reduced=False) for term in terms}
    tests = []
    for place, term in enumerate(terms):
        later = terms[place + 1 :] if is_sequential else [other for other in terms if other.contains(term)]
        tests.append(_test(model, rows[term], [rows[other] for other in later], is_sequential or bool(later)))
    return tests


def _test(model: RandomIntercepts, own: Floats, ignored: list[Floats], orthogonal: bool) -> JointTest:
    """Test a term's contrasts in the model without the `ignored` ones.

    Each is made `orthogonal` to all that follow it, by Gram-Schmidt from the last. That gives the rows of
    Doolittle's triangular factor of X'X.
    """
    stacked = np.vstack([own, *ignored])[::-1]
    contrasts, kept = Contrasts.of(stacked, model.design.groups), np.arange(len(stacked))
    if model.null_space:
        contrasts, held = model.null_space.constrain(contrasts)
        kept = np.delete(kept, held)
    coordinates, values = model.coordinates(contrasts[kept])
    if orthogonal and len(kept):
        directions, triangle = np.linalg.qr(coordinates.T)
        unit_lower = (triangle / triangle.diagonal()[:, None]).T
        coordinates, values = (directions * triangle.diagonal()).T, np.linalg.solve(unit_lower, values)
    is_own = kept >= len(stacked) - len(own)
    return model.test_coordinates(coordinates[is_own], values[is_own])


def _averaged_differences(model: RandomIntercepts, term: Term) -> Floats:
    """Give the term's differences from the baseline, averaged equally over the other factors' levels."""
    user, design = coefficients(model, deviation=True), model.design
    part, span = next(pair for pair in zip(design.parts, user.spans, strict=True) if pair[0].term is term)
    rows = user.defined[np.array(span)].full().reshape(*part.shown_shape(True), design.width)
    for dimension, axis in enumerate(reversed(part.axes)):
        if axis.contrasted:
            first, others = np.split(rows, [1], axis=dimension)
            rows = others - first
    return rows.reshape(-1, design.width)
