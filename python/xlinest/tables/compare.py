"""What LM_COMPARE says of several kinds of model: which can be tested against each other, and why not."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from xlinest.cells import CellError, Column, Role, Table, Value
from xlinest.cells.table import numbers
from xlinest.inference.nesting import is_submodel, parameters
from xlinest.models.least_squares import LeastSquares
from xlinest.models.model import Model

if TYPE_CHECKING:
    from xlinest.models.glm import GeneralizedLinearModel
    from xlinest.models.mixed.model import RandomIntercepts

CHI_SQUARED_COLUMNS = (Column("df", Role.COUNT), Column("Chi-squared", Role.STATISTIC), Column("p", Role.P))


class Comparison(NamedTuple):
    """A model's cells."""

    test: list[Value]
    """Its test against the model before it, from df to p."""
    criteria: list[Value]
    """AIC and BIC."""
    note: str


def comparisons[Kind: LeastSquares | GeneralizedLinearModel | RandomIntercepts](
    models: Sequence[Kind], width: int, test_cells: Callable[[Kind, Kind], list[Value]]
) -> Iterator[Comparison]:
    """`test_cells` gives the `width` cells of the test of a small model within a large one."""
    responses = [model.formula.response for model in models]
    shared = responses[0] if responses.count(responses[0]) > 1 or len(models) == 1 else None
    for place, model in enumerate(models):
        test: list[Value] = [CellError.NA] * width
        small, large = sorted((models[place - 1], model), key=parameters)
        if not place:
            test, note = [""] * width, rows_note(model)
        elif responses[place - 1] != responses[place]:
            note = "A different response from the model above: no test, AIC or BIC compares them."
        elif not is_submodel(small, large):
            note = "Not nested with the model above, so there is no test; compare AIC or BIC."
        elif parameters(small) == parameters(large):
            test[:-2], note = [0.0] * (width - 2), "The same fit as the model above, written another way."
        else:
            test, note = test_cells(small, large), ""
        criteria = [model.criterion(2), model.criterion(math.log(model.size))]
        yield Comparison(test, numbers(criteria, responses[place] != shared), note)


def comparison_table(
    texts: Sequence[str],
    columns: Sequence[Column],
    cells: Iterable[list[Value]],
    found: Iterable[Comparison],
    title: str = "Models compared",
) -> Table:
    """Put a kind of model's own `columns` between each model's text and its criteria and note."""
    rows = [[text, *own, *one.criteria, one.note] for text, own, one in zip(texts, cells, found, strict=True)]
    last = [Column("AIC", Role.NUMBER), Column("BIC", Role.NUMBER), Column("Note", Role.PROSE)]
    return Table([Column("Model", Role.LABEL), *columns, *last], rows, title)


def rows_note(model: Model) -> str:
    dropped = len(model.sample.dropped)
    return (
        f"All are fitted on the {model.size:,} rows that all can use; {dropped:,} dropped." if dropped else ""
    )
