"""The report sheet: the answer and its chart first, then the tables, the checks and the other charts."""

import contextlib
import json

from xlinest.cells import Role
from xlinest.cells.literals import text_literal
from xlinest.inference.plots import MOST_POINTS
from xlinest.reports import styles
from xlinest.reports.charts import Chart
from xlinest.reports.contents import effect_charts, later_sections, leading_sections, residual_charts
from xlinest.reports.formulas import model_call
from xlinest.reports.looks import label_width
from xlinest.reports.model_cells import add_inputs, keep_for_dialog, model_is_edited
from xlinest.reports.number_formats import role_style
from xlinest.reports.page import Page
from xlinest.reports.prose import add_answer, add_checks
from xlinest.reports.sharing import tells_more_than_rows
from xlinest.reports.sheet import Sheet
from xlinest.reports.study import Study, in_own_units
from xlinest.reports.workings import CellColumn, differs, failure, has_failed, is_spare

_REDO = "click Fit model, then OK"
_CAUTION = "These are patterns in the data. They show causes only if the predictors were assigned at random."
_LEFT_OUT_STATISTICS = ("RSS", "Uncentered adjusted R-squared", "Uncentered F", "Uncentered R-squared")
_COUNTS = ("Rows", "Residual df", "Model df", "Groups")
_IN_UNITS = ("Residual SE", "SD")
_SPARE_POINTS = 100
_NUMBER_WIDTH, _WIDEST_TEXT, _PAGE_WIDTH = 11.5, 20, 106
"""In characters."""


def report_sheet(study: Study, name: str, along: str = "", by: str = "", points: bool = True) -> Sheet:
    """`along` and `by` are headers for the main chart's x axis and groups; by default the model chooses.

    Without `points`, the charts that would show nothing but rows of the data are left out.
    """
    study = in_own_units(study)
    leading, later = leading_sections(study), later_sections(study)
    sections = leading + later
    columns = max(7, *(len(section.table.columns) - len(section.left_out) for section in sections))
    longest = max(len(str(row[0])) for section in sections for row in section.table.rows)
    first = label_width(longest)
    widths = [max((_PAGE_WIDTH - first) / (columns - 1), _NUMBER_WIDTH)] * (columns - 1)
    for section in sections:
        shown = [at for at in range(1, len(section.table.columns)) if at not in section.left_out]
        for place, at in enumerate(shown):
            texts = (row[at] for row in section.table.cells())
            needed = max(len(text) for text in texts if isinstance(text, str)) + 1
            widths[place] = max(widths[place], min(needed, _WIDEST_TEXT))
    page = Page(name, [first, *widths], _REDO)
    keep_for_dialog(page, json.dumps([along, by]), "Chart")
    is_edited = model_is_edited(page, study)
    stats = page.workings.array("Fit", model_call("LM_STATS"), study.table("LM_STATS").cells())
    page.stale_if(has_failed(stats), failure(stats))
    page.stale_if(differs(stats[0].area, page.workings.column("Its labels", stats[0].values).area))
    capacity = min(study.model.size + _SPARE_POINTS, MOST_POINTS)
    page.date1904 = study.data.date1904

    def plotted(names: list[str]) -> list[Chart]:
        spare, drawn = capacity - min(study.model.size, MOST_POINTS), map(study.plot, names)
        return [
            page.plot(model_call("LM_PLOT", text_literal(name)), table, drawing, spare, is_edited)
            for name, (table, drawing) in zip(names, drawn, strict=True)
            if points or tells_more_than_rows(drawing.traces)
        ]

    title = study.subject.response_title
    title = title if study.subject.model.is_logistic else f"Regression of {title}"
    page.title(title, f'IF({is_edited},"Regression",{text_literal(title)})')
    add_answer(page, study)
    effects = plotted(effect_charts(study, along, by))
    page.charts(effects[:1], across=1)
    add_inputs(page, study)
    page.text(_CAUTION, styles.NOTE, f'IF({page.is_stale},"","{_CAUTION}")', lines=1)
    if points:
        _sample_note(page, stats, capacity)
    else:
        page.row += 1

    terms = page.table(*leading[0])
    page.stale_if(f"AND(NOT({is_edited}),{_has_other_terms(page, terms)})")
    for section in leading[1:]:
        page.table(*section)
    add_checks(page, study)
    _fit(page, study, stats)
    for section in later:
        page.table(*section)
    for heading, charts in (
        ("More charts", effects[1:]),
        ("How well the model fits", plotted(residual_charts(study))),
    ):
        if charts:
            page.heading(heading, 16)
            page.charts(charts, across=2)
    page.sheet.used_columns = study.used_columns([along, by])
    return page.finish()


def chart_choices(kept: str) -> tuple[str, str]:
    """Give `along` and `by` again, from the text that a report keeps under the name `CHART`."""
    with contextlib.suppress(ValueError):  # It is empty, or was typed over.
        match json.loads(kept):
            case [along, by]:
                return str(along), str(by)
    return "", ""


def _has_other_terms(page: Page, coefficients: list[CellColumn]) -> str:
    """Give a test for a level that has come or gone, which may change a baseline and the charts' series."""
    labels, count = coefficients[0], len(coefficients[0].values)
    kept = page.workings.column("Its terms", labels.values).area
    return f"OR({differs(labels.part(0, count).area, kept)},{is_spare(coefficients, count)}=0)"


def _sample_note(page: Page, stats: list[CellColumn], capacity: int) -> None:
    place = stats[0].values.index("Rows used")
    note = f"The charts show a random {capacity:,} of the rows; lines, means and tables rest on all of them."
    used = stats[1].values[place]
    formula = f'IF({page.is_stale},"",IF({stats[1].at(place)}>{capacity},"{note}",""))'
    page.text(note if isinstance(used, float) and used > capacity else "", styles.NOTE, formula, lines=1)


def _fit(page: Page, study: Study, stats: list[CellColumn]) -> None:
    """The statistics stand in two columns. An uncentered one is only for a model without an intercept."""
    left_out = _LEFT_OUT_STATISTICS if study.model.formula.intercept else _LEFT_OUT_STATISTICS[:-1]
    shown = [
        (place, str(name)) for place, name in enumerate(stats[0].values) if place and name not in left_out
    ]
    height = (len(shown) + 1) // 2
    page.heading("Fit", height)
    for number, (place, name) in enumerate(shown):
        row, (left, right) = page.row + number % height, (1, 2) if number < height else (4, 6)
        value = stats[1].part(place)
        page.sheet.put(row, left, name)
        page.mirror(row, right, [value], [role_style(_role_of(name), value.values)], "FALSE()")
    page.row += height + 1


def _role_of(statistic: str) -> Role:
    if statistic == "p":
        return Role.P
    if statistic.startswith(_COUNTS):
        return Role.COUNT
    return Role.NUMBER if statistic.startswith(_IN_UNITS) else Role.STATISTIC
