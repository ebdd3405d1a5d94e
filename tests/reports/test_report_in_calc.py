"""Live sheets in a real Calc with the extension. No test recalculates, since no user would."""

import datetime

import pytest

from tests.hosts.calc.fixtures import calc, plain_calc  # noqa: F401
from tests.reports.samples import (
    HOSTILE_HEADER,
    chart_differences,
    differences,
    hostile,
    lesson,
    live_file,
    many,
    page_of,
    plans,
    section,
    untidy,
)
from xlinest import call
from xlinest.cells import Block, CellError
from xlinest.functions import evaluate
from xlinest.reports.comparison import comparison_sheet
from xlinest.reports.forecast import forecast_sheet
from xlinest.reports.prediction import prediction_sheet
from xlinest.reports.report import report_sheet
from xlinest.reports.side_by_side import side_by_side_sheet
from xlinest.reports.study import Study

MODEL = "price ~ speed * limit"
FREE_ROWS = 1_000_000
STALE = "This sheet no longer matches its data: click Fit model, then OK."
CASES = {
    "lines": (plans, MODEL, ""),
    "curves in the response's units": (plans, "ln(price) ~ ln(speed) + limit", "level=0.9"),
    "means": (lambda: lesson("mtcars"), "mpg ~ factor(cyl) * am", "se=HC1"),
    "dots": (lambda: lesson("mtcars"), "mpg ~ factor(cyl)", ""),
    "gaps": (lambda: lesson("penguins"), "body_mass_g ~ bill_depth_mm + species * sex", "missing=NA"),
    "hostile": (hostile, f"[+y] ~ [@x*] + [{HOSTILE_HEADER}]", ""),
    "untidy": (untidy, "sales ~ size + shop + factor(code)", "weights=w"),
    "dates": (untidy, "ln(sales) ~ day + quarter(day)", ""),
    "sampled": (lambda: many(1500), "y ~ x + g", ""),
    "mixed": (lambda: lesson("mtcars"), "mpg ~ wt + (1 | carb)", ""),
    "logistic": (lambda: lesson("mtcars"), "am ~ wt + factor(vs)", "family=logistic"),
    "counts": (lambda: lesson("mtcars"), "carb ~ factor(cyl) + wt", "family=poisson; exposure=gear"),
}


@pytest.fixture
def opened(calc, tmp_path):  # noqa: F811
    books = []

    def open_sheet(sheet, study):
        books.append(calc.open(live_file(sheet, study, tmp_path)))
        return books[-1]

    yield open_sheet
    for book in books:
        book.close()


@pytest.fixture
def report(opened):
    study = Study(plans(), MODEL, free_rows=FREE_ROWS)
    sheet = report_sheet(study, "Report")
    return opened(sheet, study), sheet


def like(rows):
    return [
        pytest.approx(["n/a" if isinstance(value, CellError) else value for value in row]) for row in rows
    ]


def text_of(rows):
    return " ".join(value for row in rows for value in row if isinstance(value, str))


def shows_no_figure(book, sheet):
    drawn = [series.y for placed in sheet.charts for series in placed.chart.series]
    cells = page_of(book, sheet) + [row for area in drawn for row in book.read(f"Report.{area.address('')}")]
    return not any(isinstance(value, float) for row in cells for value in row)


def setting(sheet, name):
    return f"{sheet.name}.{sheet.names[name][1].address('')}"


@pytest.mark.parametrize("case", CASES)
def test_every_cell_and_series_is_what_python_has(opened, case):
    data, model, options = CASES[case]
    study = Study(data(), model, options)
    sheet = report_sheet(study, "Report")
    book = opened(sheet, study)
    assert differences(book, sheet, recalculated=False)[:5] == []
    assert chart_differences(book, sheet) == []
    assert len(sheet.arrays + sheet.mirrors) + sum(bool(one.formula) for one in sheet.entries.values()) <= 150


def test_it_shows_its_figures_without_the_add_in_until_its_data_is_edited(plain_calc, tmp_path):  # noqa: F811
    study = Study(plans(), MODEL)
    sheet = report_sheet(study, "Report")
    with plain_calc.open(live_file(sheet, study, tmp_path)) as book:
        assert differences(book, sheet, recalculated=False)[:5] == []
        assert chart_differences(book, sheet) == []
        book.write("Data.D2", [[500.0]])
        assert shows_no_figure(book, sheet) and "need the xlinest add-in" in page_of(book, sheet)[1][0]


def test_edited_and_added_rows_reach_the_answer_the_tables_and_the_charts(report):
    book, sheet = report
    data = plans()
    data.rows[1][3] = 500.0
    data.rows.append(["adsl", 60.0, "100GB", 99.0])
    book.write("Data.A1", data.rows)
    assert section(page_of(book, sheet), "Coefficients") == like(call("LM_COEF", data, MODEL))
    fresh = report_sheet(Study(data, MODEL), "Report")
    assert page_of(book, sheet)[1][0] == fresh.entries[2, 1].value != sheet.entries[2, 1].value
    assert chart_differences(book, fresh) == []


def test_a_new_level_replaces_every_figure_by_the_cure(report):
    book, sheet = report
    for row in (3, 10, 15):
        book.write(f"Data.C{row}", [["050GB"]])
    assert page_of(book, sheet)[1][0] == STALE
    assert shows_no_figure(book, sheet)


def test_data_that_outgrows_the_range_is_not_cut_off_silently(report):
    book, sheet = report
    book.write(setting(sheet, "lm_options"), [["totals=keep"]])
    book.write(f"Data.A{sheet.names['lm_data'][1].bottom}", [["adsl", 60.0, "100GB", 99.0]])
    assert "outgrown" in page_of(book, sheet)[1][0]
    assert shows_no_figure(book, sheet)


def test_rows_below_a_range_that_could_not_reach_further_are_pointed_out(opened):
    study = Study(plans(), MODEL)
    sheet = report_sheet(study, "Report")
    book = opened(sheet, study)
    book.write("Data.A26", [["adsl", 8.0, "100GB", 99.0]])
    assert "Data, A1:D25; the rows below it are left out" in text_of(page_of(book, sheet))


def test_an_edited_model_shows_in_the_tables_that_hold_it_and_in_no_chart(report):
    book, sheet = report
    book.write(setting(sheet, "lm_model"), [["price ~ speed + limit"]])
    page = page_of(book, sheet)
    assert section(page, "Coefficients") == like(call("LM_COEF", plans(), "price ~ speed + limit"))
    assert "An empty chart no longer matches" in text_of(page)
    book.write(setting(sheet, "lm_model"), [["price ~ (speed + speed^2 + speed^3) * limit"]])
    page = page_of(book, sheet)
    assert section(page, "Coefficients") == []
    assert "more than fits here" in text_of(page) and "The model is curved" in text_of(page)


def test_a_mistake_in_the_model_gives_its_sentence_and_no_errors(report):
    book, sheet = report
    book.write(setting(sheet, "lm_model"), [["price ~ sped"]])
    page = page_of(book, sheet)
    assert 'did you mean "speed"?' in page[1][0]
    assert {type(value) for row in page for value in row} == {str, type(None)}
    assert "No check found a problem" not in text_of(page)


def test_options_are_live(report):
    book, sheet = report
    book.write(setting(sheet, "lm_options"), [["level=0.8; where=speed>8"]])
    expected = call("LM_COEF", plans(), MODEL, "level=0.8; where=speed>8")
    assert section(page_of(book, sheet), "Coefficients") == like(expected)
    assert "An empty chart no longer matches" in text_of(page_of(book, sheet))  # Its title says 95%.


def test_typed_rows_are_predicted(opened):
    study = Study(plans(), "price ~ speed + limit")
    sheet = prediction_sheet(study, "Predict")
    book = opened(sheet, study)
    assert differences(book, sheet, recalculated=False) == []
    book.write("Predict.A14", [[60.0, "300GB"], [60.0, "1TB"]])
    good, bad = call("LM_PREDICT", plans(), study.text, [["speed", "limit"], [60, "300GB"], [60, "1TB"]])[1:]
    assert book.read("Predict.C13:I16") == [
        [None] * 7,
        pytest.approx([*good[:6], None]),
        ["n/a"] * 6 + [bad[6]],
        [None] * 7,
    ]


def test_a_model_can_be_added_to_a_comparison(opened):
    models = ["price ~ speed", "price ~ speed + limit"]
    sheet = comparison_sheet("Compare", plans(), models, "", evaluate("LM_COMPARE", plans(), models))
    book = opened(sheet, Study(plans(), models[0]))
    assert differences(book, sheet, recalculated=False) == []
    book.write("Compare.B5", [["price ~ speed * limit"]])
    expected = call("LM_COMPARE", plans(), [*models, "price ~ speed * limit"])
    assert section(page_of(book, sheet), "Tests")[-1] == pytest.approx(expected[-1][:-1])


def test_the_sentences_above_models_side_by_side_rest_on_the_rows_of_the_table(opened):
    data = plans()
    for row in data.rows[1:5]:
        row[2] = None
    models = ["price ~ speed", "price ~ speed + limit"]
    study = Study(data, models[0])
    sheet = side_by_side_sheet("Models", study, models, "")
    book = opened(sheet, study)
    assert differences(book, sheet, recalculated=False) == []
    book.write("Data.C9", [[""]])
    complete = [data.rows[0], *data.rows[5:8], *data.rows[9:]]
    said = [call("LM_EXPLAIN", complete, model, "detail=brief")[1][1] for model in models]
    assert page_of(book, sheet)[1][0] == f"• Model (1): {said[0]}\n• Model (2): {said[1]}"


@pytest.mark.parametrize(
    ("times", "first", "last"),
    [
        ([datetime.datetime(2023, month, 1) for month in range(1, 13)], "January 2024", "March 2024"),
        ([datetime.datetime(2024, 2, day) for day in range(17, 29)], "29 February 2024", "2 March 2024"),
        (
            [datetime.datetime(2024, 2, 1, hour) for hour in range(11, 23)],
            "1 February 2024 at 23:00",
            "at 1:00",
        ),
        ([float(week) for week in range(1, 13)], "when 13", "when 15"),
    ],
)
def test_a_forecast_names_its_first_and_last_period(opened, times, first, last):
    rows = [[time, 10.0 + at + at * at % 7] for at, time in enumerate(times)]
    study = Study(Block([["when", "y"], *rows], sheet="Data"), "y ~ when", "time=when")
    sheet = forecast_sheet(study, "Ahead", 3, 0, "")
    said = page_of(opened(sheet, study), sheet)[1][0]
    assert said == sheet.entries[2, 1].value
    assert said.startswith(f"The forecast for {first} is ") and f"{last} it is " in said
