"""Drivers, which ranks the predictors by how much of the response they explain."""

from xlinest.actions.fields import Preview, brief
from xlinest.actions.model_task import ModelTask, with_form
from xlinest.actions.proposals import could_drive
from xlinest.actions.records import records_in
from xlinest.actions.task import Entries
from xlinest.reports.drivers import drivers_sheet
from xlinest.reports.sheet import Sheet


class RankDrivers(ModelTask):
    least_squares_only = True
    button = "drivers"

    def opening(self) -> Entries:
        """On plain data every column of measurements starts ticked, as for the items of a survey."""
        entries, workspace = super().opening(), self.workspace
        if workspace.models:
            return entries
        form = self.form(entries)
        for header in workspace.numeric:
            if could_drive(records_in(workspace.dataset, header)):
                form.toggle_predictor(header)
        return with_form(entries, form)

    def preview(self, entries: Entries) -> Preview:
        study = self.fitted(entries, entries["model"])
        table = study.table("LM_DRIVERS")
        explained = sum(share for share in table["R-squared share"] if isinstance(share, float))
        return Preview.of(f"{study.model.size:,} rows used.  R-squared {brief(explained)}.", table)

    def sheet(self, entries: Entries) -> Sheet:
        study = self.study(entries)
        return drivers_sheet(study, self.sheet_name("Drivers", study), self.keep(entries))

    def for_readers(self, entries: Entries, points: bool) -> Sheet:
        return self.sheet(entries)
