import datetime
from dataclasses import replace

import openpyxl
import pytest
import xlsxwriter

from tests.hosts.calc.internet import LIMITS, PLANS, columns, like, shown
from tests.hosts.dates import with_serial_dates
from xlinest import Block, CellError, call
from xlinest.examples import EXAMPLES
from xlinest.examples.calls import side_by_side
from xlinest.functions import FUNCTIONS

MODEL = "price ~ speed * limit"
NEW = [["limit", "speed"], ["200GB", 50.0]]


@pytest.fixture
def plans(book):
    book.write("A1", PLANS)
    return book


def entered(book, sheet, example):
    """Put an example's data on a sheet, and its formula in A1 of another. Gives the expected result."""
    book.add_sheet(sheet)
    book.add_sheet(f"{sheet}data")
    places = {
        cells: replace(with_serial_dates(block), sheet=f"{sheet}data", date_columns=frozenset())
        for cells, block in side_by_side(example.call.ranges, 1, 1).items()
    }
    for block in places.values():
        book.write(f"{block.sheet}.{block.address(0, 0)}", block.rows)
    expected = call(example.call.function, *example.call.placed(places))
    shown(book, f"{sheet}.A1", example.call.formula(places), expected)
    return expected


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_every_example_gives_what_call_gives(book, example):
    expected = entered(book, "Result", example)
    assert book.used("Result") == like(expected)


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_every_function_is_live_after_saving_and_reopening(calc, book, tmp_path, suffix):
    results = {f"Example{at}": entered(book, f"Example{at}", example) for at, example in enumerate(EXAMPLES)}
    first_rows = {sheet: book.read(f"{sheet}data.A2:Z2") for sheet in results}
    for sheet in results:  # What is saved is thus another result, which the edit below must change.
        book.write(f"{sheet}data.A2", [[None] * 26])
    file = book.save(tmp_path / f"saved{suffix}")
    with calc.open(file) as reopened:
        for sheet, expected in results.items():
            reopened.write(f"{sheet}data.A2", first_rows[sheet])
            assert reopened.used(sheet) == like(expected), sheet
        reopened.recalculate()
        assert reopened.used("Example0") == like(results["Example0"])
    if suffix == ".xlsx":
        saved = openpyxl.load_workbook(file)
        for sheet, example in zip(results, EXAMPLES, strict=True):
            assert saved[sheet]["A1"].value.text.startswith(f"={example.call.function}(")


def test_formulas_that_share_a_range_all_follow_each_edit(plans):
    plans.write("H1", columns(0, 2))
    for row, data in enumerate(["A1:C25", "A1:C25", "H1:J25", "A1:C25"], 1):
        plans.enter(f"E{row}", f'=LM_VALUE({data},"{MODEL}","RSS")', array=False)
    ((untouched,),) = call("LM_VALUE", PLANS, MODEL, "RSS")
    for price in (-1.0, -2.0, 330.0):  # the first two have one hash
        plans.write("C2", [[price]])
        (edited,) = call("LM_VALUE", [PLANS[0], [*PLANS[1][:2], price], *PLANS[2:]], MODEL, "RSS")
        assert plans.read("E1:E4") == [edited, edited, [untouched], edited]


def test_goal_seek_and_undo_are_followed(plans):
    """Both recalculate the formula before Calc tells a listener on the range that it has changed."""
    plans.enter("E1", '=LM_VALUE(A1:C25,"price ~ speed","Estimate","speed")', array=False)
    plans.enter("E2", "=SLOPE(C2:C25,A2:A25)", array=False)
    ((before,),) = plans.read("E2")
    found = plans.document.seekGoal(plans.range("E1").CellAddress, plans.range("C2").CellAddress, "5")
    plans.range("C2").Value = found.Result
    assert plans.read("E1:E2") == like([[5.0], [5.0]], 1e-6)
    plans.document.UndoManager.undo()
    assert plans.read("E1:E2") == like([[before], [before]], 1e-12)


def test_data_that_is_itself_calculated_is_never_stale(plans):
    plans.write("D1", [["scaled"]])
    plans.write("F1", [[1]])
    plans.enter("D2:D25", "=C2:C25*F1")
    plans.enter("A30", '=LM_VALUE(A1:D25,"scaled ~ price","Estimate","price")', array=False)
    plans.write("F1", [[7]])
    assert plans.read("A30") == [[pytest.approx(7)]]


@pytest.mark.parametrize(
    ("natives", "ours", "const"),
    [
        ("A2:A25", "A2:A25", "TRUE"),
        ("F2:H25", "B2:B25", "TRUE"),
        ("E2:H25", "B2:B25", "FALSE"),
        ("D2:H25", "A2:B25", "FALSE"),
        ("E2:L25", "LM_INTERACT", "FALSE"),
    ],
    ids=["speed", "limit", "limit + 0", "speed + limit + 0", "speed:limit + limit + 0"],
)
def test_xlinest_agrees_with_linest_on_if_dummies(plans, natives, ours, const):
    plans.write("E1", [LIMITS])
    for row in range(2, 26):
        dummies = [f"=IF($B{row}={column}$1;1;0)" for column in "EFGH"]
        products = [f"=$A{row}*{column}{row}" for column in "EFGH"]
        plans.range(f"D{row}:L{row}").setFormulaArray([[f"=A{row}", *dummies, *products]])
    y = "C2:C25"
    if ours == "LM_INTERACT":  # the text column as it is, and its products with speed beside it
        plans.write("N1", columns(1, 1))
        plans.enter("O1:R25", "=LM_INTERACT(A1:A25,B1:B25)")
        y, ours = "C1:C25", "N1:R25"
    block = [[None] * (plans.range(natives).Columns.Count + 1)] * 5
    native = shown(plans, "A30", f"=LINEST(C2:C25,{natives},{const},TRUE)", block)
    assert shown(plans, "A40", f"=XLINEST({y},{ours},{const},TRUE)", block) == like(native, 1e-9)


@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        (f'=LM_COEF(A:C,"{MODEL}")', ["LM_COEF", PLANS, MODEL]),
        (f'=LM_RESIDUALS(1:25,"{MODEL}")', ["LM_RESIDUALS", PLANS, MODEL]),
        ("=XLINEST(C:C,A:B,TRUE,TRUE)", ["XLINEST", columns(2, 2), columns(0, 1), True, True]),
        ("=XLINEST(C1:C5000,A1:B5000)", ["XLINEST", columns(2, 2), columns(0, 1)]),
        ('=XLINEST({1;2;4;9},{"a";"b";"a";"b"})', ["XLINEST", [1.0, 2.0, 4.0, 9.0], list("abab")]),
        ("=XLINEST(C2:C25,,,TRUE)", ["XLINEST", columns(2, 2)[1:], None, None, True]),
        ("=XLINEST(C1:C25,LM_DUMMIES(B1:B25,TRUE))", ["XLINEST", columns(2, 2), columns(1, 1)]),
        ("=XLINEST(C2:C25/2*2,A2:A25)", ["XLINEST", columns(2, 2)[1:], columns(0, 0)[1:]]),
        (
            f'=LM_PREDICT(A1:C25,"{MODEL}",{{"limit","speed";"200GB",50}},{{"level",0.9}})',
            ["LM_PREDICT", PLANS, MODEL, NEW, "level=0.9"],
        ),
        (f'=LM_ANOVA(A1:C25,"{MODEL}",A99,A99)', ["LM_ANOVA", PLANS, MODEL]),
        ("=LM_DUMMIES(B1:B25,A99)", ["LM_DUMMIES", columns(1, 1)]),
        ('=LM_DUMMIES({"g";0;1;2},0)', ["LM_DUMMIES", ["g", 0.0, 1.0, 2.0], 0.0]),
        ('=LM_DUMMIES({"g";0;1;2},1)', ["LM_DUMMIES", ["g", 0.0, 1.0, 2.0], 1.0]),
    ],
)
def test_kinds_of_argument(plans, formula, arguments):
    expected = call(*arguments)
    assert shown(plans, "H30", formula, expected) == like(expected, 1e-12)


def test_error_cells_in_data(plans):
    plans.write("D1", [["unused"]])
    plans.enter("D2:D25", "=1/0")
    plans.enter("C3", "=NA()", array=False)
    expected = call("LM_COEF", PLANS[:2] + PLANS[3:], MODEL)
    assert shown(plans, "H1", f'=LM_COEF(A1:D25,"{MODEL}")', expected) == like(expected, 1e-12)
    plans.enter("C3", "=1/0", array=False)
    ((error, sentence),) = plans.read("H1:I1")
    assert isinstance(error, CellError)
    assert "C3" in sentence and "#DIV/0!" in sentence


def test_a_failure_names_the_cells_where_they_are(book):
    rows = [*PLANS[:3], [8.0, "100GB", "33g"], *PLANS[3:]]
    book.write("D7", rows)
    book.enter("J1:K1", f'=LM_COEF(D7:F32,"{MODEL}")')
    assert book.read("J1:K1") == call("LM_COEF", Block(rows, 7, 4, "Sheet1"), MODEL)[:1]
    assert "F10" in book.read("K1")[0][0]
    book.enter("J2", '=IFERROR(LM_VALUE(D7:F32,"price ~ nothing","F"),"caught")', array=False)
    assert book.read("J2") == [["caught"]]


def test_false_among_numbers_in_data_is_missing_and_zero_is_not(plans):
    plans.write("D1", [["cheap"]])
    plans.range("D2:D25").setFormulaArray([[f"=IF(A{row}<G1;C{row}-200)"] for row in range(2, 26)])
    plans.enter("F1", '=LM_VALUE(A1:D25,"cheap ~ speed","Rows used")', array=False)
    assert any(price == 200 for *_, price in PLANS)
    for fastest in (100, 30, 101):
        plans.write("G1", [[fastest]])
        assert plans.read("F1") == [[sum(speed < fastest for speed, *_ in PLANS[1:])]]


def test_a_column_of_booleans_keeps_its_labels_and_matches_new_data(plans):
    plans.write("D1", [["fast"]])
    plans.range("D2:D25").setFormulaArray([[f"=A{row}>30"] for row in range(2, 26)])
    rows = [[*PLANS[0], "fast"], *([*row, row[0] > 30] for row in PLANS[1:])]
    expected = call("LM_COEF", rows, "price ~ factor(fast)")
    assert shown(plans, "H1", '=LM_COEF(A1:D25,"price ~ factor(fast)")', expected) == like(expected)
    expected = call("LM_PREDICT", rows, "price ~ factor(fast)", columns(3, 3, rows))
    assert shown(plans, "H9", '=LM_PREDICT(A1:D25,"price ~ factor(fast)",D1:D25)', expected) == like(expected)


def test_what_calc_makes_impossible(plans):
    """An argument takes a reference or values. Calc refuses the other kind before we are called."""
    plans.enter("E1", '=LM_COEF({"y","x";1,1;2,2;4,3},"y ~ x")')
    plans.write("G1", [[1], [2]])
    plans.enter("G3", "=NA()", array=False)
    plans.enter("E2", "=XLINEST(G1:G3)")
    assert plans.read("E1:E2") == [["Err:504"], ["Err:504"]]
    plans.range("E3").ArrayFormula = '=XLINEST(IFNA(G1:G3;""))'
    assert plans.read("E3") == [[1]]


def test_a_calculated_range_outside_an_array_formula_fails_and_does_not_fit_one_point(plans):
    plans.enter("E5", "=INDEX(XLINEST(LN(C2:C25),LN(A2:A25)),1,1)", array=False)
    assert plans.read("E5") == [[CellError.VALUE]]


def test_a_bare_table_finds_its_header(calc, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as file:
        sheet = file.add_worksheet()
        headers = [{"header": name} for name in PLANS[0]]
        sheet.add_table("B2:D27", {"name": "Plans", "columns": headers, "data": PLANS[1:], "total_row": True})
        sheet.write_array_formula("G1:M9", f'{{=LM_COEF(Plans[],"{MODEL}")}}')
    with calc.open(tmp_path / "table.xlsx") as book:
        book.recalculate()
        assert book.read("G1:M9") == like(call("LM_COEF", PLANS, MODEL))


def test_dates_that_count_from_1904(calc, tmp_path):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(days) for days in (0, 1, 365, 366, 367, 800)]
    rows = [["day", "y"], *([day, float(at**2)] for at, day in enumerate(days))]
    with xlsxwriter.Workbook(tmp_path / "mac.xlsx", {"date_1904": True}) as file:
        sheet = file.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    expected = call("LM_COEF", rows, "y ~ year(day)")
    with calc.open(tmp_path / "mac.xlsx") as book:
        assert shown(book, "E1", '=LM_COEF(A1:B7,"y ~ year(day)")', expected) == like(expected)


def test_texts_stay_text(book):
    levels = ["=1+1", "#N/A ", "größe 日本", "+/+", 'a"b']
    book.write("A1", [["name"], *([level] for level in levels)])
    expected = call("LM_DUMMIES", ["name", *levels])
    assert shown(book, "C1", "=LM_DUMMIES(A1:A6)", expected) == like(expected)


def test_the_function_wizard_has_our_help(calc, book):
    descriptions = calc.service("com.sun.star.sheet.FunctionDescriptions")
    for name, function in FUNCTIONS.items():
        book.enter("A1", f"={name}()", array=False)
        described = {item.Name: item.Value for item in descriptions.getByName(name)}
        assert described["Description"] == function.summary
        assert [(each.Name, each.Description, each.IsOptional) for each in described["Arguments"]] == [
            (each.name, each.help, each.optional) for each in function.parameters
        ]


def test_calc_compares_the_text_of_an_addins_array_only_once_it_is_joined_to_nothing(plans):
    """Calc leaves such text out of its pool of strings, and `=` compares places in that pool."""
    plans.enter("E1:K3", '=LM_COEF(A1:C25,"price ~ speed")')
    formulas = ['E3="speed"', 'E3&""="speed"', 'EXACT(E3,"speed")', 'MATCH("speed",E1:E3&"",0)']
    for row, formula in enumerate(formulas, 1):
        plans.enter(f"M{row}", f"={formula}")
    assert plans.read("M1:M4") == [[0], [1], [1], [3]]


def test_a_column_that_shows_dates_is_known_as_dates(book):
    book.write("A1", [["y", "day"], *([k * k % 7, 45292 + 100 * (k % 3)] for k in range(9))])
    formats, cells = book.document.NumberFormats, book.range("B1:B10")
    cells.NumberFormat = formats.getStandardFormat(2, cells.CharLocale)  # NumberFormat.DATE
    book.enter("D1:E4", '=LM_COEF(A1:B10,"y ~ factor(day)")')
    book.enter("D6:E6", '=LM_COEF(A1:B10,"y ~ day","where=day>2024")')
    assert book.read("D3") == [["day[2024-04-10]"]] and "whole date" in book.read("E6")[0][0]
