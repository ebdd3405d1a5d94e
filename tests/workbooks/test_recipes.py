"""The recipes' workbooks in a real Calc, with their data replaced as their first sheet says."""

import re

import numpy as np
import pytest

from tests.calls import rows_of
from tests.checkout import ROOT
from tests.hosts.calc.fixtures import calc  # noqa: F401
from workbooks.lessons.recipes import RECIPES
from xlinest import CellError, call

_ALL_CONTENTS = 23  # CellFlags: values, dates, text and formulas.


def own_data(size):
    """Gives a table that shares no header, level or size with the examples."""
    random = np.random.default_rng(size)
    team = np.resize(["red", "blue", "green"], size)
    x, z = random.uniform(1, 9, (2, size))
    columns = {
        "year": 1900.0 + np.arange(size),
        "team": team,
        "x": x,
        "z": z,
        "amount": 2 + x + 0.3 * z + (team == "red") + random.normal(0, 0.3, size),
        "left": 1.0 * (random.random(size) < x / 10),
    }
    return rows_of({name: column.tolist() for name, column in columns.items()})


# The yellow cells, then a function on the sheet with the arguments that follow the model.
OWN = {
    "recipe-pay-gap": ({"model": "ln(amount) ~ team + x", "group": "team"}, "LM_PAIRS", "team", None),
    "recipe-elasticity": ({"model": "ln(amount) ~ ln(x) + team", "options": "se=HAC; time=year"}, "LM_COEF"),
    "recipe-forecast": (
        {"model": "amount ~ year", "options": "time=year", "periods": 18},
        "LM_FORECAST",
        18,
        None,
    ),
    "recipe-ab-test": (
        {"model": "left ~ team", "options": "family=logistic; control=red; add=Percent", "group": "team"},
        "LM_MEANS",
        "team",
    ),
    "recipe-churn": ({"model": "left ~ team + x + z"}, "LM_EFFECTS"),
    "recipe-trial": (
        {"model": "amount ~ team + x", "options": "control=red", "group": "team"},
        "LM_PAIRS",
        "team",
        None,
    ),
    "recipe-calibration": ({"model": "amount ~ x"}, "LM_INVERSE", [[4.0], [5.0], [6.0], [7.0], [8.0]]),
    "recipe-survey-drivers": ({"model": "amount ~ x + z + left"}, "LM_DRIVERS"),
}


def opened(office, name):
    return office.open(ROOT / "workbooks" / f"{name}.xlsx")


def paste(book, rows):
    book.range("Data.A1:Z5000").clearContents(_ALL_CONTENTS)
    book.write("Data.A1", rows)


def setting(book, name):
    return book.sheet("Answer").NamedRanges.getByName(f"lm_{name}").ReferredCells.getCellByPosition(0, 0)


def take_over(book, name, rows):
    paste(book, rows)
    settings, function, *more = OWN[name]
    for key, value in settings.items():
        setattr(setting(book, key), "String" if isinstance(value, str) else "Value", value)
    if function == "LM_INVERSE":
        book.write("Readings.A2", more[0])


def page(book):
    return book.read("Answer.A1:G160")


def text_of(rows):
    return " ".join(cell for row in rows for cell in row if isinstance(cell, str))


@pytest.mark.parametrize("name", RECIPES)
def test_it_follows_longer_and_shorter_data_with_other_headers(calc, name):  # noqa: F811
    settings, function, *more = OWN[name]
    with opened(calc, name) as book:
        for size in (900, 27):
            rows = own_data(size)
            take_over(book, name, rows)
            shown, options = page(book), setting(book, "options").String
            assert f"{size} used, 0 dropped" in text_of(shown)
            assert not re.search("more than fits|no longer|no column", text_of(shown))
            assert not [cell for row in shown for cell in row if isinstance(cell, CellError)]

            start = next(at for at, row in enumerate(shown) if str(row[0]).startswith(f"={function}("))
            assert f'"{settings["model"]}"' in shown[start][0]
            expected = call(function, rows, settings["model"], *more, options)
            for row, wanted in zip(shown[start + 1 :], expected, strict=False):
                assert row[:4] == pytest.approx(wanted[:4])
            assert shown[start + 1 + len(expected)][0] is None


def test_until_the_model_names_the_new_headers_it_says_so_and_shows_no_figure(calc):  # noqa: F811
    with opened(calc, "recipe-pay-gap") as book:
        paste(book, own_data(50))
        shown = page(book)
        assert '"salary"' in text_of(shown)
        assert not [cell for row in shown for cell in row if isinstance(cell, float)]


def test_data_beyond_its_range_is_refused(calc):  # noqa: F811
    with opened(calc, "recipe-survey-drivers") as book:
        take_over(book, "recipe-survey-drivers", own_data(10_100))
        shown = page(book)
        assert "The data has over 10,000 rows" in text_of(shown)
        assert not [cell for row in shown for cell in row if isinstance(cell, float)]


def test_a_negative_figure_shows_its_sign(calc):  # noqa: F811
    """Calc drops the sign under some number formats that have conditions."""
    with opened(calc, "recipe-elasticity") as book:
        row = [cells[0] for cells in page(book)].index("ln(price)") + 1
        assert book.range(f"Answer.B{row}").String == "-1.6610"
