"""LM_PREDICT."""

import numpy as np

from xlinest.cells import Column, Role, Table, Value, limits
from xlinest.cells.array_rows import ArrayColumn, ArrayRows
from xlinest.cells.wording import quoted
from xlinest.data.dataset import Dataset
from xlinest.design.new_rows import NewRows
from xlinest.inference.predictions import Predictions, predictions
from xlinest.inference.response_scale import ResponseScale
from xlinest.language.options import Options
from xlinest.models.model import Model
from xlinest.tables.columns import per_row

_FIGURES = ("Fit", "Std. error", "Mean lower", "Mean upper", "Prediction lower", "Prediction upper")
_OFF_SCALE = "On the model's scale the fit lies beyond what the response can be."


def predict_table(model: Model, options: Options, dataset: Dataset) -> Table:
    limits.check_result_size(dataset.size, len(_FIGURES) + 1)
    new, scale = NewRows(model.design, dataset), ResponseScale(model, options.scale)
    found = predictions(model, new, scale, options.level)
    fit = found.fit
    columns = [
        ArrayColumn(fit.value, fit.inestimable),
        *(ArrayColumn(values, fit.untestable) for values in (fit.error, *found.confidence)),
        *(ArrayColumn(values, fit.untestable | found.lacks_scatter) for values in found.prediction),
        ArrayColumn(_notes(model, new, found, _scale_note(model, options, scale))),
    ]
    failed: dict[int, list[Value]] = {
        row: [*[error] * len(_FIGURES), reason]
        for row, (error, reason) in new.problems.items()
        if dataset.filled_cells(row) != []
    }
    header = [*(Column(name, Role.NUMBER) for name in _FIGURES), Column("Note", Role.PROSE)]
    return per_row(dataset, header, ArrayRows(columns, new.usable, dataset.size, failed))


def _scale_note(model: Model, options: Options, scale: ResponseScale) -> str:
    """Say what the figures are, where they are not simply the response."""
    if scale.is_geometric:
        return "The fit is a geometric mean."
    if model.link and scale.is_identity:
        return f"Fit is the {model.link.name}; remove scale=model to undo it."
    response = model.formula.response
    if response.transform.log_base and not options.original_scale:
        return f"Fit is the logarithm {response.label}; the option scale=original undoes it."
    return ""


def _notes(model: Model, new: NewRows, found: Predictions, scale_note: str) -> np.ndarray:
    notes = np.full(len(new.usable), np.array(scale_note, object))  # all rows share the one text
    notes[found.off_scale] = _OFF_SCALE
    far = ((f"{quoted(name)} is far outside the fitted rows.", rows) for name, rows in new.far_outside())
    for note, rows in (*model.prediction_notes(new), *far, (found.scatter.reason, found.lacks_scatter)):
        before = notes[rows].tolist()
        longer = {text: f"{text} {note}".strip() for text in set(before)}
        notes[rows] = np.fromiter(map(longer.get, before), object)
    notes[found.fit.inestimable] = f"Not estimable: {model.why_inestimable}."
    return notes
