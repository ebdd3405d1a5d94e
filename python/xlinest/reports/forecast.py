"""The sheet of a forecast: the history with the band ahead, the figures, and a back-test."""

from xlinest.cells import Table
from xlinest.cells.literals import text_literal
from xlinest.cells.wording import counted
from xlinest.reports import styles
from xlinest.reports.formulas import model_call
from xlinest.reports.model_cells import add_inputs, keep_for_dialog, model_is_edited
from xlinest.reports.number_formats import fixed
from xlinest.reports.page import Page
from xlinest.reports.sentences import Phrase, add_rows_used, add_sentence
from xlinest.reports.sheet import Sheet
from xlinest.reports.study import Study
from xlinest.reports.times import time_phrase
from xlinest.reports.workings import CellColumn, failure, has_failed
from xlinest.tables.plots.forecast import MOST_SERIES

_SPARE_POINTS = 200
_BACK_TEST = (
    "The back-test fits the model without the last {}, and forecasts them. MAE is the average miss, MAPE the "
    "same in percent, and RMSE counts large misses more. A model is of use if it misses by less than the "
    "naive guess."
)


def forecast_sheet(
    study: Study, name: str, periods: int, holdout: int, kept: str, points: bool = True
) -> Sheet:
    """A `holdout` of 0 leaves the back-test out. From the text `kept` the dialog opens again as it was.

    Without `points` the chart spans only the periods ahead. The back-test then has no chart, since there
    is nothing to compare its line with.
    """
    table = study.table("LM_FORECAST", periods, None)
    page = Page(name, [30, *[16] * (len(table.columns) - 1)], "click Forecast, then OK")
    page.date1904 = study.data.date1904
    keep_for_dialog(page, kept)
    call = model_call("LM_FORECAST", str(periods), "")
    ahead = page.workings.array("Ahead", call, table.cells(), 1)
    page.stale_if(has_failed(ahead), failure(ahead))
    page.stale_if(model_is_edited(page, study))
    decimals = len(fixed(table["Forecast"]).partition(".")[2])
    series = len(table.rows) // periods

    response = study.subject.response_title
    page.title(f"Forecast of {response}")
    pieces = (
        _outlook(study, ahead, decimals)
        if series == 1
        else [f"Each of the {series:,} series goes on for {counted(periods, 'period')}."]
    )
    if holdout:
        tested = study.table("LM_VALIDATE", holdout)
        test_call = model_call("LM_VALIDATE", str(holdout))
        pieces += _track_record(page, test_call, tested, holdout, decimals)
    add_sentence(page, pieces)

    def chart(kind: str, count: int) -> None:
        if series <= MOST_SERIES:
            chosen = f"{kind}: {count}"
            plotted, drawing = study.plot(chosen)
            drawing = drawing._replace(traces=[one for one in drawing.traces if points or not one.per_row])
            plot_call = model_call("LM_PLOT", text_literal(chosen))
            page.charts([page.plot(plot_call, plotted, drawing, _SPARE_POINTS)], 1)

    chart("forecast", periods)
    notes = len(table.columns) - 1
    result = page.table("Forecast", call, table, 0, left_out=[notes])
    _add_notes(page, result[notes])
    if holdout:
        page.table("Back-test", test_call, tested, 0)
        page.text(_BACK_TEST.format(counted(holdout, "period")), styles.NOTE)
        if points:
            chart("back-test", holdout)
    add_inputs(page, study)
    add_rows_used(page, study)
    page.sheet.used_columns = study.used_columns([study.model.sample.clock.column.name])
    return page.finish()


def _outlook(study: Study, ahead: list[CellColumn], decimals: int) -> list[str | Phrase]:
    def at(index: int, verb: str) -> list[str | Phrase]:
        when = time_phrase(study.model.sample, ahead[-5], index)
        value, lower, upper = (Phrase.of(column, index, decimals) for column in ahead[-4:-1])
        return [when, verb, value, " (prediction interval ", lower, " to ", upper, ")"]

    # A long note goes on in further rows, which have no time.
    rows = [index for index, time in enumerate(ahead[-5].values) if isinstance(time, float)]
    last = [", and for ", *at(rows[-1], " it is ")] if len(rows) > 1 else []
    return ["The forecast for ", *at(rows[0], " is "), *last, "."]


def _track_record(page: Page, call: str, tested: Table, holdout: int, decimals: int) -> list[str | Phrase]:
    if "MAE" not in tested.header:
        return []
    misses = page.workings.array("Misses", call, tested.cells(), 1)[tested.header.index("MAE")]
    own, naive = (Phrase.of(misses, index, decimals) for index in (1, len(misses.values) - 1))
    lead = f" Tried on the last {counted(holdout, 'period')}, the model missed by "
    return [lead, own, " on average, and a naive guess by ", naive, "."]


def _add_notes(page: Page, notes: CellColumn) -> None:
    """The first note tells how the forecasts were made. A later one tells why a figure is missing."""
    later = notes.part(2, max(len(notes.values) - 2, 1)).all
    other = f'IFERROR(" "&INDEX({later},MATCH(TRUE(),LEN({later})>0,0)),"")'
    text = " ".join([str(notes.values[1]), *[str(note) for note in notes.values[2:] if note][:1]])
    joined = page.workings.formula("Notes", text, f'IFERROR({notes.at(1)}&"","")&{other}')
    page.text(text, styles.NOTE, f'IF({page.is_stale},"",{joined.address()})', lines=2)
