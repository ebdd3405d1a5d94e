"""The columns of LM_RESIDUALS."""

from typing import Any, NamedTuple

import numpy as np

from xlinest.cells import Column, Role, Table
from xlinest.cells.array_rows import ArrayColumn, ArrayRows
from xlinest.data.split import Bools, Floats
from xlinest.inference.influence import Influence
from xlinest.models.model import Model
from xlinest.tables.columns import per_row

_NEVER_SET_ASIDE = ("Fit", "Residual")


class RowFigures(NamedTuple):
    """What a kind of model tells of each used row."""

    fit: Floats
    residuals: Floats
    influence: Influence
    set_aside: Any = False
    """These rows have a fit and a residual, but no other figure."""

    @property
    def columns(self) -> dict[str, Floats]:
        return {
            "Fit": self.fit,
            "Residual": self.residuals,
            "Standardized": self.influence.standardized,
            "Studentized": self.influence.studentized,
            "Leverage": self.influence.leverage,
            "Cook's distance": self.influence.cooks_distance,
            "Bonferroni p": self.influence.bonferroni(),
        }

    def unavailable(self, name: str) -> Bools:
        return np.full(len(self.fit), name not in _NEVER_SET_ASIDE and self.set_aside)


def residuals_table(model: Model, figures: RowFigures) -> Table:
    columns, dataset = figures.columns, model.sample.dataset
    roles = (Role.NUMBER, Role.NUMBER, *[Role.STATISTIC] * 4, Role.P)
    arrays = [ArrayColumn(values, figures.unavailable(name)) for name, values in columns.items()]
    rows = ArrayRows(arrays, model.sample.positions, dataset.size)
    return per_row(dataset, list(map(Column, columns, roles, strict=True)), rows)
