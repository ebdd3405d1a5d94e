"""Times xlinest in a real LibreOffice Calc: from one edited cell to the new results.

python -m benchmarks.calc [--rows 100000] [--repeats 5]

Every edit writes a new number, so no cache can answer. A time is the best of the repeats.
"""

import argparse
import contextlib
import tempfile

import numpy as np

from benchmarks.case import CasePart
from benchmarks.timing import answered, edited, seconds
from tests.hosts.calc.office import Office
from xlinest.cells import column_letters
from xlinest.cells.literals import literal

MODEL = "y ~ x1 + x2 + x3 + month + store"
MONTHS, STORES = 12, 50
_RANDOM = np.random.default_rng(1)


def sales(count):
    x = _RANDOM.normal(size=(count, 3))
    month, store = _RANDOM.integers(MONTHS, size=count), _RANDOM.integers(STORES, size=count)
    y = x @ [1, 2, 3] + month / 10 + store / 50 + _RANDOM.normal(size=count)
    cells = zip(
        y.tolist(), *x.T.tolist(), map("m{:02}".format, month), map("s{:02}".format, store), strict=True
    )
    return [["y", "x1", "x2", "x3", "month", "store"], *map(list, cells)]


def after_an_edit(book, results, repeats):
    """Give the seconds until every cell of `results` has its new value."""
    changed, cells = book.range("B3"), [book.range(address) for address in results]

    def edit():
        changed.Value = _RANDOM.normal()
        errors = [cell.getError() for cell in cells]
        book.document.calculate()
        assert not any(errors), f"{results} hold errors"

    return min(seconds(edit) for _ in range(repeats))


def time_formula(book, formula, repeats, height=5, width=2):
    address = f"Results.A1:{column_letters(width)}{height}"
    book.enter(address, formula)
    taken = after_an_edit(book, ["Results.A1"], repeats)
    shown = book.read("Results.A1")[0][0]
    clear_results(book)
    return taken, shown


def clear_results(book):
    """A result may have enlarged itself, so the whole sheet is cleared."""
    book.sheet("Results").clearContents(23)  # values, dates, texts and formulas


def fill_if_columns(book, last):
    """Add the predictors as LINEST needs them, on a sheet of their own. It gives their range."""
    levels = [("E", f"m{n:02}") for n in range(1, MONTHS)] + [("F", f"s{n:02}") for n in range(1, STORES)]
    formulas = [f"=$Sheet1.{column}2" for column in "BCD"] + [
        f"=IF($Sheet1.${column}2={column_letters(at)}$1;1;0)" for at, (column, _) in enumerate(levels, 4)
    ]
    right = column_letters(len(formulas))
    book.add_sheet("Dummies")
    book.write("Dummies.D1", [[level for _, level in levels]])
    book.range(f"Dummies.A2:{right}2").setFormulaArray([formulas])
    book.range(f"Dummies.A2:{right}{last}").fillAuto(0, 1)  # FillDirection.TO_BOTTOM
    book.recalculate()
    return f"Dummies!A2:{right}{last}"


def against_linest(book, last, repeats):
    ours = f"=XLINEST(Sheet1!A2:A{last},Sheet1!B2:F{last},TRUE,TRUE)"
    times = {"XLINEST": time_formula(book, ours, repeats)[0]}
    times["LM_COEF"] = time_formula(book, f'=LM_COEF(Sheet1!A1:F{last},"{MODEL}")', repeats)[0]
    native = f"=LINEST(Sheet1!A2:A{last},{fill_if_columns(book, last)},TRUE,TRUE)"
    linest, estimate = time_formula(book, native, min(repeats, 2))
    book.enter("Results.A1", ours)
    assert np.isclose(book.read("Results.A1")[0][0], estimate), "XLINEST and LINEST differ"
    clear_results(book)
    book.document.Sheets.removeByName("Dummies")
    print(f"{'IF columns and LINEST':<44}{linest:9.3f} s")
    for name, taken in times.items():
        print(f"{name:<44}{taken:9.3f} s  {linest / taken:5.0f}x faster")


def moving_cells(book, rows, repeats):
    """The fit of a mean costs next to nothing, so these are the cost of getting the cells to Python."""
    last, spare = len(rows), len(rows) + 10_000
    for label, formula in (
        ("a mean: the range", f'=LM_COEF(Sheet1!A1:F{last},"y ~ 1")'),
        ("LM_COEF on whole columns", f'=LM_COEF(Sheet1!A:F,"{MODEL}")'),
        ("XLINEST on whole columns", "=XLINEST(Sheet1!A:A,Sheet1!B:F,TRUE,TRUE)"),
        ("XLINEST with 10,000 spare rows", f"=XLINEST(Sheet1!A1:A{spare},Sheet1!B1:F{spare},TRUE,TRUE)"),
    ):
        print(f"{label:<44}{time_formula(book, formula, repeats)[0]:9.3f} s")
    places = [f"Results.A{row}" for row in range(1, 11)]
    for place in places:
        book.enter(place, f'=LM_VALUE(Sheet1!A1:F{last},"{MODEL}","RSS")')
    print(f"{'ten formulas on one range':<44}{after_an_edit(book, places, repeats):9.3f} s")
    clear_results(book)


@contextlib.contextmanager
def interface():
    """Time for `every_function` a formula that fills a range with its result, from an edit of its data."""

    def prepared(case, data):
        def written(argument):
            return f"Sheet1!{argument.address(data)}" if isinstance(argument, CasePart) else literal(argument)

        def measure():
            value = edited(cell.getDataArray()[0][0])
            return seconds(lambda: (cell.setDataArray(((value,),)), corner.getError()))

        if data not in books:
            book = books[data] = office.new()
            book.write("A1", data.rows)
            book.add_sheet("Results")
        book, result = books[data], answered(case.function, *case.in_cells(data))
        cell, corner = book.range(f"{column_letters(case.arguments[0].first + 1)}3"), book.range("Results.A1")
        address = f"Results.A1:{column_letters(len(result[0]))}{len(result)}"
        formula = ",".join("" if argument is None else written(argument) for argument in case.padded)
        book.enter(address, f"={case.function}({formula})")
        assert not corner.getError(), case.name
        yield measure
        clear_results(book)

    books = {}
    with tempfile.TemporaryDirectory() as folder, Office(folder, lifetime=3600) as office:
        yield contextlib.contextmanager(prepared)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 100_000])
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Office(folder, lifetime=3600) as office:
        for count in arguments.rows:
            print(f"\n{count:,} rows; 3 numeric columns and factors of {MONTHS} and {STORES} levels")
            rows = sales(count)
            with office.new() as book:
                book.write("A1", rows)
                book.add_sheet("Results")
                against_linest(book, len(rows), arguments.repeats)
                moving_cells(book, rows, arguments.repeats)


if __name__ == "__main__":
    main()
