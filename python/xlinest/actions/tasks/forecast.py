"""Forecast, which continues a series in time."""

import contextlib
from typing import Any

from xlinest.actions.fields import Field, Preview, brief, control
from xlinest.actions.form import CATEGORY
from xlinest.actions.model_task import ModelTask, with_form
from xlinest.actions.option_fields import without_options
from xlinest.actions.proposals import seasons_of, time_column
from xlinest.actions.records import records_in
from xlinest.actions.task import Entries
from xlinest.cells import ArgumentError, Table, XlinestError
from xlinest.cells.wording import quoted
from xlinest.language.names import quote_name, unquote_name
from xlinest.reports.forecast import forecast_sheet
from xlinest.reports.sheet import Sheet

_ONE_SERIES = "(one series)"
_MOST_PERIODS = 1000


class ForecastSeries(ModelTask):
    """Its entries `time` and `panel` hold headers, and stand for the options of those names."""

    least_squares_only = True
    button = "forecast"
    kept = {"periods": "12", "holdout": ""}

    def opening(self) -> Entries:
        """On plain data it proposes a trend, with seasons if the dates cover them twice."""
        workspace, entries = self.workspace, super().opening()
        others, given = without_options(entries["others"], ("time", "panel"))
        time = unquote_name(given.get("time", "")) or time_column(workspace.dataset, workspace.numeric)
        panel = unquote_name(given.get("panel", "")) or _ONE_SERIES
        entries = {**entries, "others": others, "time": time, "panel": panel}
        if workspace.models or not time:
            return entries
        values = [header for header in workspace.numeric if header != time] or [time]
        return self._with_trend(entries, workspace.active_header(values[::-1]))

    def _with_trend(self, entries: Entries, response: str) -> Entries:
        time = quote_name(entries["time"])
        seasons, length = seasons_of(records_in(self.workspace.dataset, entries["time"]))
        right = f"{time} + {seasons}({time})" if seasons else time
        if entries["panel"] != _ONE_SERIES:
            right += f" + {quote_name(entries['panel'])}"
        model = f"{response and quote_name(response)} ~ {right}"
        return {**entries, "model": model, "ticked": model, "periods": str(length)}

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        """A new time column starts the model anew, and the column of series joins it."""
        entries = super().edited(entries, field, value)
        form = self.form(entries)
        if field == "time" and form.response_header not in ("", value):
            return self._with_trend(entries, form.response_header)
        if field == "panel" and value != _ONE_SERIES and form.response and not form.uses(value):
            form.set_use(value, CATEGORY)
            return with_form(entries, form)
        return entries

    def own_rows(self, entries: Entries) -> list[list[Field]]:
        workspace = self.workspace
        return [
            [
                control("choice", "time", "&Time", entries["time"], choices=workspace.numeric),
                control(
                    "choice", "panel", "&Series", entries["panel"], choices=[_ONE_SERIES, *workspace.headers]
                ),
            ],
            [
                control("text", "periods", "Periods &ahead", entries["periods"]),
                control("text", "holdout", "Bac&k-test periods", entries["holdout"], choices=["", "0"]),
            ],
        ]

    def options(self, entries: Entries) -> str:
        if not entries["time"]:
            raise ArgumentError("Under Time, choose the column of dates, years or numbered periods.")
        own = [
            f"{name}={quote_name(entries[name])}"
            for name in ("time", "panel")
            if entries[name] != _ONE_SERIES
        ]
        return "; ".join(filter(None, [*own, super().options(entries)]))

    def _counts(self, entries: Entries) -> tuple[int, int]:
        """Give the periods ahead and those of the back-test, which are as many if the data allows."""
        periods = _count(entries["periods"], "Periods ahead", 1)
        if entries["holdout"].strip():
            return periods, _count(entries["holdout"], "Back-test periods", 0)
        study = self.fitted(entries, entries["model"])
        holdout = min(periods, len(set(study.model.sample.timeline.times.tolist())) // 4)
        with contextlib.suppress(XlinestError):
            if holdout and study.table("LM_VALIDATE", holdout):
                return periods, holdout
        return periods, 0

    def preview(self, entries: Entries) -> Preview:
        study, (periods, holdout) = self.fitted(entries, entries["model"]), self._counts(entries)
        table = study.table("LM_FORECAST", periods, None)
        summary = f"{study.model.size:,} rows used. There is no back-test."
        if holdout:
            summary = (
                f"{study.model.size:,} rows used. {_misses(study.table('LM_VALIDATE', holdout), holdout)}"
            )
        return Preview.of(summary, table)

    def sheet(self, entries: Entries) -> Sheet:
        return self.for_readers(entries, points=True)

    def for_readers(self, entries: Entries, points: bool) -> Sheet:
        study = self.study(entries)
        return forecast_sheet(
            study, self.sheet_name("Forecast", study), *self._counts(entries), self.keep(entries), points
        )


def _count(text: str, label: str, least: int) -> int:
    if not (text.strip().isdecimal() and least <= int(text) <= _MOST_PERIODS):
        expected = f"a whole number from {least} to {_MOST_PERIODS:,}"
        raise ArgumentError(f"For {label}, expected {expected}, but got {quoted(text)}.")
    return int(text)


def _misses(tested: Table, holdout: int) -> str:
    score = "MAE" if "MAE" in tested.header else tested.header[-1]
    own, naive = (brief(value) for value in (tested[score][0], tested[score][-1]))
    return f"In a back-test of {holdout:,} periods its {score} is {own}, against {naive} for a naive guess."
