"""The buttons that take a list of models."""

from typing import Any

import numpy as np

from xlinest.actions.fields import Field, FieldGroup, Preview, control
from xlinest.actions.model_task import ModelTask, with_baselines
from xlinest.actions.option_fields import without_options
from xlinest.actions.task import Entries
from xlinest.cells import ArgumentError, Table
from xlinest.functions.fitting import fit_models
from xlinest.functions.registry import evaluate_table
from xlinest.language.tokens import split_list
from xlinest.reports.comparison import comparison_sheet
from xlinest.reports.sheet import Sheet
from xlinest.reports.side_by_side import side_by_side_sheet


class _SeveralModels(ModelTask):
    """The models are those in the entry `listed`, one on each line, and then the one in `model`."""

    starts_empty = True
    """Whether a series of models that adds the terms one at a time starts with none."""

    def opening(self) -> Entries:
        return {**super().opening(), "listed": "\n".join(self.workspace.models[:-1])}

    def groups(self, entries: Entries) -> list[FieldGroup]:
        add = control("button", "add", "&Add it to the list")
        hint = Field("how", "note", value="With no list, the terms are added one at a time.")
        listed = control("lines", "listed", "Lis&t of models", entries["listed"])
        *others, last = super().groups(entries)
        return [*others, FieldGroup("", "bottom", [[*last.rows[0], add], [listed, hint]])]

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        if field == "add":
            return {**entries, "listed": "\n".join(self._typed(entries))}
        return super().edited(entries, field, value)

    def _typed(self, entries: Entries) -> list[str]:
        lines = [*entries["listed"].splitlines(), entries["model"]]
        return list(dict.fromkeys(model.strip() for line in lines for model in split_list(line, ";")))

    def models(self, entries: Entries) -> list[str]:
        """Give the models that were typed.

        A single one stands for the series that adds its terms one at a time.
        """
        models = self._typed(entries)
        formula = self.fitted(entries, "".join(models[:1])).model.formula
        if len(models) > 1:
            return models
        if not formula.terms:
            raise ArgumentError("Tick the predictors, starting with the one that you care about most.")
        counts = range(0 if formula.intercept and self.starts_empty else 1, len(formula.terms) + 1)
        return [formula.with_terms(formula.terms[:count]).text for count in counts]

    def for_readers(self, entries: Entries, points: bool) -> Sheet:
        return self.sheet(entries)

    def table(self, function: str, models: list[str], entries: Entries) -> Table:
        return evaluate_table(function, self.workspace.data, models, self.options(entries))


class CompareModels(_SeveralModels):
    def preview(self, entries: Entries) -> Preview:
        table = self.table("LM_COMPARE", self.models(entries), entries)
        return Preview.of("Each model is tested against the one above it.", table)

    def sheet(self, entries: Entries) -> Sheet:
        models, name = self.models(entries), self.workspace.sheet_name("Comparison")
        table = self.table("LM_COMPARE", models, entries)
        return comparison_sheet(
            name, self.workspace.data, models, self.options(entries), table, self.workspace.free_rows
        )


class SideBySide(_SeveralModels):
    button = "side_by_side"
    starts_empty = False

    def options(self, entries: Entries) -> str:
        """The sheet sets `detail` itself, for its table and for its sentences."""
        return without_options(super().options(entries), ["detail"])[0]

    def preview(self, entries: Entries) -> Preview:
        table = self.table("LM_TABLE", self.models(entries), entries)
        return Preview.of("Each standard error stands below its coefficient.", table)

    def sheet(self, entries: Entries) -> Sheet:
        """The baselines are those of the rows that all the models can use, which may lack a level."""
        texts = self.models(entries)
        first = self.fitted(entries, texts[0])
        with np.errstate(all="ignore"):
            together = fit_models(first.data, texts, first.options.for_fit)
        models = list(map(with_baselines, texts, together, strict=True))
        name = self.workspace.sheet_name("Side by side")
        return side_by_side_sheet(name, first, models, self.keep(entries))
