"""The notes on a fit, which LM_SUMMARY and LM_CHECK show."""

from collections.abc import Iterator

import numpy as np

from xlinest.cells.wording import listed
from xlinest.data.notes import Note
from xlinest.design.notes import variable_notes
from xlinest.inference.coefficients import coefficient_estimates, coefficients
from xlinest.inference.term_tests import empty_cells
from xlinest.language.options import Options
from xlinest.language.syntax import Chain
from xlinest.models.model import Model


def notes(model: Model, options: Options) -> Iterator[Note]:
    """Say all that the user should know about how the data was read and the model fitted."""
    yield from model.sample.notes()
    yield from variable_notes(model.variables, model.formula)
    response = model.formula.response
    if (
        isinstance(response.expression, Chain)
        and "+" in response.expression.operators
        and len(response.columns) > 1
    ):
        cure = "for a fit of each column, give them to LM_EACH with commas between"
        yield Note("Response", f"The response is the sum {response.label}; {cure}.")
    if model.null_space:
        user = coefficients(model, options.deviation)
        aliased = [user.labels[place] for place in np.flatnonzero(user.aliased & ~user.derived)]
        reason = f"the columns before reproduce {'them' if len(aliased) > 1 else 'it'}"
        yield Note("Redundant columns", f"Dropped as redundant, since {reason}: {listed(aliased)}.")
        for term in model.formula.terms:
            if cells := empty_cells(model, term):
                yield Note("Empty cells", f"{term.label} has {cells}; their means cannot be estimated.")
    yield from model.notes()
    if model.link:
        from xlinest.tables.separation import separation_notes  # Only a generalized model loads this.

        yield from separation_notes(model, options)
    estimates = coefficient_estimates(model, options.deviation)
    if (estimates.untestable & ~estimates.inestimable).any():
        yield Note("Errors", "An error is #N/A where it rests on a row of leverage 1 or on too few clusters.")
