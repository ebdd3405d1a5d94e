"""The dialog in which a model is ticked together or typed. Every button that needs a model builds on it."""

import json
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from xlinest.actions.advice import Advice, advice_on, advice_to_stack
from xlinest.actions.column_facts import levels_of, type_of
from xlinest.actions.fields import MOST_CHOICES, Field, FieldGroup, Preview, brief, control
from xlinest.actions.form import CATEGORY, LOGARITHM, NUMBER, SQUARED, SUBJECT, Form
from xlinest.actions.option_fields import FAMILIES, OptionFields, clustered_by, family_in
from xlinest.actions.proposals import family_for, is_yes_or_no
from xlinest.actions.records import records_in
from xlinest.actions.task import Entries, Task
from xlinest.actions.workspace import Workspace
from xlinest.cells import DataError, Role
from xlinest.cells.wording import counted
from xlinest.data.grid import Grid
from xlinest.data.wide import wide_columns
from xlinest.language.terms import Term
from xlinest.models.model import Model
from xlinest.reports.study import Study

_PREVIEWED_STATISTICS = ("R-squared", "Adjusted R-squared", "Residual SE", "Pseudo R-squared", "AUC", "ICC")


def with_form(entries: Entries, form: Form) -> Entries:
    """Give the entries with the form's model, both as the typed text and as what the controls show."""
    return {**entries, "model": form.text, "ticked": form.text}


def with_baselines(text: str, model: Model) -> str:
    """Give a model's text with the baselines that its fit has."""
    form = Form(model.sample.dataset, text)
    factors = [variable for variable in model.formula.variables if variable.kind == "factor"]
    is_changed = form.write_baselines({factor: model.variables.levels(factor)[0] for factor in factors})
    return form.text if is_changed else text


class ModelTask(Task):
    """Its entries are the controls' values, and `ticked`: the last text in `model` that was a model."""

    least_squares_only = False
    """Whether the button cannot use other families or random intercepts, so that it offers none."""

    button = ""
    kept: ClassVar[Mapping[str, str]] = {}
    """The button's id, and its own entries with their defaults. Its sheet keeps them for the next click."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._advice = lru_cache(maxsize=1)(self._advise)

    @cached_property
    def _options(self) -> OptionFields:
        return OptionFields(self.workspace.headers, self.workspace.numeric)

    def opening(self) -> Entries:
        workspace = self.workspace
        entries = {"predictors": 0, "interactions": 0, **self._options.read(workspace.selection.options)}
        made_by, kept = workspace.origin
        entries |= {
            name: kept.get(name, usual) if made_by == self.button else usual
            for name, usual in self.kept.items()
        }
        if workspace.models:
            return entries | {"model": workspace.models[-1], "ticked": workspace.models[-1]}
        if not self._responses:
            raise DataError("A model needs a column of numbers to explain, and this data has none.")
        dataset = workspace.dataset
        usual = [
            name
            for name in self._responses
            if not dataset.is_text(name) or is_yes_or_no(records_in(dataset, name))
        ]
        response = workspace.active_header((usual or self._responses)[::-1])
        return self._with_subject(self.edited(entries | {"ticked": ""}, "response", response))

    def _with_subject(self, entries: Entries) -> Entries:
        """Give the entries that allow for recurring subjects, if the header of a column names such."""
        if self.least_squares_only:
            return entries
        return {**entries, **advice_on(self.form(entries), family_in(entries), is_clustered=False).changes}

    @cached_property
    def _responses(self) -> list[str]:
        """The columns that can be explained: those of numbers, and those of just two words."""
        workspace = self.workspace
        if self.least_squares_only:
            return workspace.numeric
        return [
            header
            for header in workspace.headers
            if header in workspace.numeric or len(levels_of(records_in(workspace.dataset, header))) == 2
        ]

    def _advise(self, model: str, family: str, is_clustered: bool) -> Advice:
        form = Form(self.workspace.dataset, model)
        if not form.terms and (wide := self._wide_columns):
            return advice_to_stack(wide)
        return Advice() if self.least_squares_only else advice_on(form, family, is_clustered)

    @cached_property
    def _wide_columns(self) -> list[str]:
        return wide_columns(Grid(self.workspace.data))

    def advice(self, entries: Entries) -> Advice:
        is_clustered = "cluster" in f"{entries['errors']} {entries['others']}".lower()
        return self._advice(entries["ticked"], family_in(entries), is_clustered)

    def keep(self, entries: Entries) -> str:
        """Give the text for the new sheet's cell `lm_chart`."""
        return json.dumps({"button": self.button} | {name: entries[name] for name in self.kept})

    def form(self, entries: Entries) -> Form:
        return Form(self.workspace.dataset, entries["ticked"])

    def options(self, entries: Entries) -> str:
        return self._options.text(entries)

    def own_rows(self, entries: Entries) -> list[list[Field]]:
        """Give the fields that this button adds to the dialog's options."""
        return []

    def groups(self, entries: Entries) -> list[FieldGroup]:
        form = self.form(entries)
        advice = self.advice(entries)
        advising = [Field("reason", "note", value=advice.text), control("button", "advice", advice.button)]
        products = form.interactions()
        interactions = control(
            "ticks",
            "interactions",
            "&Interactions",
            min(entries["interactions"], max(len(products) - 1, 0)),
            columns=["One's effect depends on the other"],
            rows=[[" × ".join(Term([member]).label for member in term)] for term, _ in products],
            ticked=[ticked for _, ticked in products],
        )
        intercept = control("check", "intercept", "I&ntercept", form.intercept)
        *options, last = self._options.rows(entries)
        return [
            FieldGroup("", "top", [self._response_row(entries, form)]),
            FieldGroup("", "left", self._predictor_rows(entries, form)),
            FieldGroup("", "right", [[interactions]]),
            FieldGroup("Options", "right", [*self.own_rows(entries), *options, [*last, intercept]]),
            FieldGroup("", "bottom", [advising]),
            FieldGroup("", "bottom", [[control("text", "model", "&Model", entries["model"])]]),
        ]

    def _response_row(self, entries: Entries, form: Form) -> list[Field]:
        header, family = form.response_header, family_in(entries)
        label = header or (form.response.label if form.response else "")
        can_log = header in self.workspace.numeric and (family == "normal" or form.logs_response)
        row = [
            control("choice", "response", "&Response", label, choices=self._responses),
            control("check", "logarithm", "Its &logarithm", form.logs_response, enabled=can_log),
        ]
        if self.least_squares_only:
            return row
        is_logistic = family == "logistic" and bool(header)
        events = levels_of(records_in(self.workspace.dataset, header))[:MOST_CHOICES] if is_logistic else []
        return [
            *row,
            control("choice", "family", "&Kind", entries["family"], choices=list(FAMILIES.values())),
            control("choice", "event", "E&vent", entries["event"], choices=events, enabled=bool(events)),
        ]

    def _highlighted(self, entries: Entries) -> int:
        position: int = entries["predictors"]
        return min(position, len(self.workspace.headers) - 1)

    def _predictor_rows(self, entries: Entries, form: Form) -> list[list[Field]]:
        dataset, headers = self.workspace.dataset, self.workspace.headers
        predictors = control(
            "ticks",
            "predictors",
            "&Predictors",
            self._highlighted(entries),
            columns=["Column", "Type", "Used as"],
            rows=[
                [header, type_of(records_in(dataset, header)), self._role(form, header)] for header in headers
            ],
            ticked=[form.uses(header) for header in headers],
        )
        header = headers[self._highlighted(entries)]
        uses = [CATEGORY] if dataset.is_text(header) else [NUMBER, LOGARITHM, SQUARED, CATEGORY]
        if not self.least_squares_only:
            uses.append(SUBJECT)
        use = form.use_of(header)
        levels = levels_of(records_in(dataset, header))[:MOST_CHOICES] if use == CATEGORY else []
        is_response = self._role(form, header) == "response"
        return [
            [predictors],
            [
                control("choice", "use", "&Use as", use, choices=uses, enabled=not is_response),
                control(
                    "choice",
                    "baseline",
                    "&Baseline",
                    self._baseline(form, header),
                    choices=levels,
                    enabled=bool(levels),
                ),
            ],
        ]

    def _baseline(self, form: Form, header: str) -> str:
        reading = form.reading(header)
        if reading is None or reading.kind != "factor":
            return ""
        return [*reading.first_levels, *levels_of(records_in(self.workspace.dataset, header))[:1], ""][0]

    def _role(self, form: Form, header: str) -> str:
        if form.response and header in form.response.columns:
            return "response"
        if form.use_of(header) == CATEGORY:
            return f"category, baseline {self._baseline(form, header)}"
        return form.use_of(header) or ("as typed" if form.uses(header) else "")

    def edited(self, entries: Entries, field: str, value: Any) -> Entries:
        """A new response brings the family that suits it."""
        if field == "advice":
            return {**entries, **self.advice(entries).changes}
        if field == "family":
            return {**entries, "family": value, "event": ""}
        after = self._with_field(entries, field, value)
        form = self.form(after)
        if self.least_squares_only or form.response == self.form(entries).response:
            return after
        if not form.response_header or form.logs_response:
            return {**after, "family": FAMILIES["normal"], "event": ""}
        column = records_in(self.workspace.dataset, form.response_header)
        family = family_for(column)
        if form.random and family == "negbin":  # Only a measurement can have random intercepts.
            family = "normal"
        elif form.random and family == "logistic" and field == "response":
            subject, form.random = form.random[0].members[0].variable.columns[0], []
            after = {**after, "model": form.text, "ticked": form.text, "errors": clustered_by(subject)}
        needs_event = family == "logistic" and column.is_text and not is_yes_or_no(column)
        return {**after, "family": FAMILIES[family], "event": levels_of(column)[1] if needs_event else ""}

    def _with_field(self, entries: Entries, field: str, value: Any) -> Entries:
        if field == "model":
            is_model = Form(self.workspace.dataset, value).response is not None
            return {**entries, "model": value, "ticked": value if is_model else entries["ticked"]}
        form = self.form(entries)
        header = self.workspace.headers[self._highlighted(entries)]
        if field in ("predictors", "interactions"):
            entries = {**entries, field: value["row"]}
            if not value["toggle"]:
                return entries
            if field == "predictors":
                form.toggle_predictor(self.workspace.headers[value["row"]])
            else:
                form.toggle_interaction(form.interactions()[value["row"]][0])
        elif field == "response":
            form.set_response(value)
        elif field == "logarithm":
            form.set_response(form.response_header, logarithm=value)
        elif field == "use":
            form.set_use(header, value)
        elif field == "baseline":
            form.set_use(header, CATEGORY, baseline=value)
        elif field == "intercept":
            form.intercept = value
        else:
            return super().edited(entries, field, value)
        return with_form(entries, form)

    def fitted(self, entries: Entries, model: str) -> Study:
        """Give the model on the workspace's data, with the dialog's options."""
        return Study(self.workspace.data, model, self.options(entries), self.workspace.free_rows)

    def study(self, entries: Entries) -> Study:
        """Give the dialog's model for a new sheet, with every baseline written into it."""
        study = self.fitted(entries, entries["model"])
        text = with_baselines(study.text, study.model)
        return study if text == study.text else self.fitted(entries, text)

    def check(self, study: Study, entries: Entries) -> None:
        """Raise an `XlinestError` if this button cannot use the model."""

    def preview(self, entries: Entries) -> Preview:
        study = self.fitted(entries, entries["model"])
        self.check(study, entries)
        stats = {str(name): value for name, value in study.fit.stats().rows}
        figures = [f"{name} {brief(stats[name])}" for name in _PREVIEWED_STATISTICS if name in stats]
        rows = f"{counted(study.model.size, 'row')} used, {brief(stats['Rows dropped'], Role.COUNT)} dropped"
        return Preview.of(".  ".join([rows, *figures]) + ".", study.fit.coef())

    def sheet_name(self, kind: str, study: Study) -> str:
        return self.workspace.sheet_name(f"{kind} {study.model.formula.response.label}")
