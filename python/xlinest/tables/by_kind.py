"""The tables whose columns depend on the kind of model. Each kind registers its own, in its folder."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from functools import singledispatch
from typing import Any

from xlinest.cells import ArgumentError, Table, Value
from xlinest.cells.values import display
from xlinest.cells.wording import quoted
from xlinest.language.options import Options
from xlinest.models.model import Model
from xlinest.tables.residuals import RowFigures

_ANOVA_TYPES = {"1": 1, "2": 2, "3": 3, "I": 1, "II": 2, "III": 3}


class _ByKind[Result]:
    """`singledispatch`, but for a quick start the kinds are imported only once a table is missing."""

    def __init__(self, default: Callable[..., Result]) -> None:
        self._function = singledispatch(default)
        self.register, self.dispatch = self._function.register, self._function.dispatch

    def __call__(self, model: Model, *arguments: Any) -> Result:
        if type(model) not in self._function.registry:
            importlib.import_module("xlinest.tables.kinds")
        return self._function(model, *arguments)


def unavailable(what: str, model: Model) -> ArgumentError:
    return ArgumentError(f"{what} is not available for {model.description}.")


def anova_type(typed: Value | None) -> int:
    """Give the type of ANOVA that an argument asks for."""
    chosen = _ANOVA_TYPES.get(display(typed).upper().removeprefix("TYPE").strip())
    if chosen is None:
        raise ArgumentError(
            f"Expected 1, 2, 3 or welch for the type of ANOVA, but got {quoted(display(typed))}."
        )
    return chosen


@_ByKind
def anova_table(model: Model, options: Options, typed: Value | None) -> Table:
    raise unavailable("LM_ANOVA", model)


@_ByKind
def omega_squares(model: Model, anova_type: int) -> list[float]:
    """Give omega-squared for each row of the ANOVA that tests a term."""
    raise unavailable("Omega-squared", model)


@_ByKind
def compare_table(first: Model, models: Sequence[Model], texts: Sequence[str]) -> Table:
    """Make the table of `models`, of which `first` decides the kind."""
    raise unavailable("LM_COMPARE", first)


@_ByKind
def row_figures(model: Model) -> RowFigures:
    raise unavailable("LM_RESIDUALS", model)


@_ByKind
def step_table(model: Model, criterion: str) -> Table:
    raise unavailable("LM_STEP", model)


@_ByKind
def vif_table(model: Model, options: Options) -> Table:
    raise unavailable("LM_VIF", model)


@_ByKind
def summary_tables(model: Model, options: Options, coefficients: Table) -> list[Table]:
    """Give the sections of LM_SUMMARY that follow the fit statistics."""
    return [coefficients, anova_table(model, options, 2)]


@_ByKind
def assumption_checks(model: Model) -> Iterator[list[Value]]:
    """Give the last rows of LM_CHECK, each with the check's name, its result and the detail."""
    yield from ()
