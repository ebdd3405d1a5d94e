"""LM_TABLE."""

from collections.abc import Sequence

from xlinest.cells import CellError, Column, Role, Table, Value, limits
from xlinest.cells.table import number, numbers
from xlinest.inference.coefficients import coefficient_estimates, coefficients
from xlinest.language.options import Options
from xlinest.models.model import Model

_MARKS = ((0.001, "***"), (0.01, "**"), (0.05, "*"))
_FIT_ROWS = (
    "R-squared",
    "Adjusted R-squared",
    "Pseudo R-squared",
    "Marginal R-squared",
    "Conditional R-squared",
)


def side_by_side_table(models: Sequence[Model], options: Options) -> Table:
    if options.detail == "brief":
        return _answers(models, options)
    width = 2 * len(models)
    limits.check_result_size(2 * sum(model.design.width for model in models), width + 1)
    found: dict[object, tuple[list[Value], list[Value]]] = {}
    for place, model in enumerate(models):
        estimates = coefficient_estimates(model, options.deviation)
        values = numbers(estimates.value, estimates.inestimable)
        errors = numbers(estimates.error, estimates.untestable)
        marks = [
            "" if untestable else next((mark for bound, mark in _MARKS if p < bound), "")
            for p, untestable in zip(estimates.p.tolist(), estimates.untestable.tolist(), strict=True)
        ]
        for at, (key, label) in enumerate(_rows_of(model, options.deviation)):
            above, below = found.setdefault(key, ([label, *[""] * width], [""] * (width + 1)))
            above[1 + 2 * place : 3 + 2 * place], below[1 + 2 * place] = [values[at], marks[at]], errors[at]
    columns = [Column("Term", Role.LABEL)]
    for place in range(len(models)):
        columns += [Column(f"({place + 1})", Role.NUMBER), Column("", Role.LABEL)]
    return Table(
        columns,
        [*(row for pair in found.values() for row in pair), *_fit_rows(models)],
        "Models side by side",
    )


def _answers(models: Sequence[Model], options: Options) -> Table:
    """Say what the first and the last model make of their first predictor, such as a pay gap."""
    from xlinest.tables.explain import explain_table  # A sheet's first formula does not wait for it.

    numbered = list(enumerate(models, 1))
    numbered = [(place, model) for place, model in numbered if model.formula.terms] or numbered
    rows = []
    for place, model in numbered[:1] + numbered[1:][-1:]:
        answer = explain_table(model, options)
        term, meaning, evidence = answer.rows[0]
        rows.append([term, f"Model ({place}): {meaning}", evidence])
    return Table(answer.columns, rows, answer.title)


def _rows_of(model: Model, deviation: bool) -> list[tuple[object, str]]:
    """Give the key and the label of each coefficient's row. `a:b` shares a row with `b:a`."""
    user = coefficients(model, deviation)
    rows: list[tuple[object, str]] = []
    for part, span in zip(model.design.parts, user.spans, strict=True):
        term = frozenset((variable.label, power) for variable, power in part.term.powers.items())
        rows += [((term, frozenset(user.labels[at].split(":"))), user.labels[at]) for at in span]
    return rows


def _fit_rows(models: Sequence[Model]) -> list[list[Value]]:
    """AIC is given only where it compares: for the first model's response, and not for a fit by REML."""
    statistics = [model.statistics() for model in models]
    for model, figures in zip(models, statistics, strict=True):
        if model.formula.response != models[0].formula.response or model.formula.random:
            figures["AIC"] = None
    rows: list[list[Value]] = []
    for name in ("Rows used", *_FIT_ROWS, "AIC"):
        if any(name in figures for figures in statistics):
            rows.append([name])
            for figures in statistics:
                value = figures.get(name)
                rows[-1] += [
                    "" if name not in figures else CellError.NA if value is None else number(value),
                    "",
                ]
    return rows
