"""LM_FORMULA's text, evaluated by IronCalc, against LM_PREDICT."""

from datetime import datetime

import ironcalc
import pytest

import xlinest
from tests.fixtures import glm
from tests.fixtures.grid import CASES, DATA, NEW_ROWS, case_id, option_text
from xlinest import CellError
from xlinest.cells import column_letters


def evaluated(formula, rows):
    """The LAMBDA applied to the cells of each row."""
    book = ironcalc.create("book", "en", "UTC", "en")
    setters = {
        str: book.update_cell_with_text,
        bool: book.update_cell_with_bool,
        float: book.update_cell_with_number,
    }
    for number, row in enumerate(rows, 1):
        for place, cell in enumerate(row, 2):
            if cell is not None:
                setters[type(cell)](0, number, place, cell)
        cells = ",".join(f"{column_letters(place + 2)}{number}" for place in range(len(row)))
        book.set_user_input(0, number, 1, f"{formula}({cells})")
    book.evaluate()
    values = [book.get_cell_value(0, number + 1, 1) for number in range(len(rows))]
    return [CellError(value) if isinstance(value, str) else value for value in values]


def both_ways(data, model, new, options=None):
    """The formula's values, once they are known to equal LM_PREDICT's."""
    ((formula,),) = xlinest.call("LM_FORMULA", data, model, options)
    variables = xlinest.Fit(data, model).model.formula.variables
    places = [new[0].index(name) for name in dict.fromkeys(c for v in variables for c in v.columns)]
    found = evaluated(formula, [[row[place] for place in places] for row in new[1:]])
    predicted = [row[0] for row in xlinest.call("LM_PREDICT", data, model, new, options)[1:]]
    assert found == [pytest.approx(v, rel=1e-11) if isinstance(v, float) else v for v in predicted], formula
    return found


@pytest.mark.parametrize("case", [case for case in glm.CASES[::5] if "~ 1" not in case["model"]], ids=case_id)
def test_gives_the_chance_or_the_count_of_a_family(case):
    data, model, options = glm.DATA[case["data"]], case["model"], option_text(case["options"])
    ((formula,),) = xlinest.call("LM_FORMULA", data, model, options)
    parameters = formula.removeprefix("=LAMBDA(").partition("(")[0].split(",")[:-1]
    places = [glm.NEW_ROWS[0].index(name.strip("_")) for name in parameters]
    found = evaluated(formula, [[row[place] for place in places] for row in glm.NEW_ROWS[1:]])
    predicted = [row[0] for row in xlinest.call("LM_PREDICT", data, model, glm.NEW_ROWS, options)[1:]]
    assert found == [pytest.approx(v, rel=1e-10) if isinstance(v, float) else v for v in predicted], formula


def test_levels_that_differ_only_in_case():
    rows = [["g", "y"], *([level, float(y * y)] for y, level in enumerate(["BB", "Bb", "bb"] * 2))]
    ((formula,),) = xlinest.call("LM_FORMULA", rows, "y ~ g", "case=match")
    assert evaluated(formula, [["BB"], ["Bb"], ["bb"]]) == pytest.approx([4.5, 8.5, 14.5])


def with_levels(levels, header="g"):
    rows = [
        [level, float(x), float(x * x + 7 * place)] for place, level in enumerate(levels) for x in (1, 2, 4)
    ]
    return [[header, "x", "y"], *rows]


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_equals_lm_predict_on_the_grid(case):
    found = both_ways(DATA[case["data"]], case["model"], NEW_ROWS, option_text(case["options"]))
    assert sum(isinstance(value, float) for value in found) >= 2


@pytest.mark.parametrize(
    "response",
    [
        "ln(y)",
        "log2(y + 1)",
        "sqrt(y)",
        "1 / y",
        "I(3 - y / 2)",
        "-y",
        "scale(y)",
        "y^2",
        "exp(y / 30)",
        "2 * y - 1",
    ],
)
def test_undoes_the_response(response):
    assert 15 < both_ways(DATA["balanced"], f"{response} ~ g + x", NEW_ROWS, "scale=original")[0] < 35


@pytest.mark.parametrize(
    "term",
    ["I(-x^2)", "I(2^-x)", "I(x - (z - 1) * -2)", "exp(x / 9)", "month(day)", "factor(x * 0 + code / 4)"],
)
def test_keeps_the_meaning_of_arithmetic(term):
    assert isinstance(both_ways(DATA["unbalanced"], f"y ~ {term}", NEW_ROWS)[0], float)


def test_an_unseen_level_or_a_gap_is_not_available():
    new = [["g", "x"], ["Z", 1.0], [None, 1.0], ["A", None], ["*", 1.0], ["?", 1.0]]
    assert both_ways(DATA["balanced"], "y ~ g + x", new) == [CellError.NA] * 5


PAID = [["paid", "y"], [True, 10.0], [True, 12.0], [False, 1.0], [False, 3.0]]


@pytest.mark.parametrize("term", ["I(paid = TRUE)", "I(paid > 0)", "I(1 <> (paid))", "paid"])
def test_true_and_false_are_compared_as_numbers(term):
    assert both_ways(PAID, f"y ~ {term}", PAID) == pytest.approx([11, 11, 2, 2])


@pytest.mark.parametrize("new", [[[True], [False]], [[True], [None], [False]]])
def test_a_blank_that_counts_as_zero_is_the_level_false(new):
    found = both_ways([*PAID, [None, 5.0]], "y ~ factor(paid)", [["paid"], *new], "blank=0")
    assert found == pytest.approx([11, 3, 3][: len(new)])


def test_a_blank_date_never_counts_as_zero():
    rows = [["day", "y"], *([datetime(2024, 1, day), float(day * day)] for day in (1, 2, 3)), [None, 7.0]]
    ((formula,),) = xlinest.call("LM_FORMULA", rows, "y ~ day", "blank=0")
    assert evaluated(formula, [[45293.0], [None]]) == [pytest.approx(14 / 3), CellError.NA]


def test_a_blank_is_not_the_level_zero():
    found = both_ways(
        with_levels([0.0, 1.5, 2.0]), "y ~ factor(g) + x", [["g", "x"], [None, 1.0], [0.0, 1.0], [1.5, 1.0]]
    )
    assert [isinstance(value, float) for value in found] == [False, True, True]


@pytest.mark.parametrize(
    "levels",
    [
        ['5" disk', "it's", '"),1)+EVIL(("', "=1+1"],
        ["a*", "ab", "a?", "~"],
        ["a b", "a  b", "c"],
        ["long " * 70 + "a", "long " * 70 + "b", "é"],
        [True, "maybe", "perhaps"],
    ],
)
def test_levels_stay_text(levels):
    data = with_levels(levels)
    assert all(isinstance(value, float) for value in both_ways(data, "y ~ g * x", data))


def test_levels_match_as_in_the_fit():
    found = both_ways(DATA["balanced"], "y ~ g", [["g"], ["B"], ["b"], [" B\xa0"]])
    assert len(set(found)) == 1


def test_options_that_concern_gaps():
    new = [["g", "x"], ["A", None], ["A", -99.0]]
    found = both_ways(DATA["balanced"], "y ~ g + x", new, "blank=0; missing=-99")
    assert [isinstance(value, float) for value in found] == [True, False]


def test_any_header_becomes_a_valid_parameter():
    headers = ["Q1", "r", "2024 (kg)", "Body Wt. (g)", "Body Wt g", "index", "%", "y"]
    rows = [[float((row + 2) ** (place + 1) % 31) for place in range(8)] for row in range(14)]
    both_ways([headers, *rows], "y ~ .", [headers, *rows])
    ((formula,),) = xlinest.call("LM_FORMULA", [headers, *rows], "y ~ .")
    assert formula.startswith("=LAMBDA(_Q1,_r,_2024_kg,Body_Wt_g,Body_Wt_g_,index_,_x,")


def test_a_cubic_in_dates_keeps_its_digits():
    data = [["t", "y"], *([45000.0 + k, 1.0 + 2 * k + 3 * k**2 + k**3] for k in range(10))]
    assert both_ways(data, "y ~ t + t^2 + t^3", [["t"], [45010.0]]) == [pytest.approx(1321, rel=1e-13)]


def test_very_large_and_very_small_numbers():
    data = [["x", "y"], *([k * 1e-150, k * k * 1e150] for k in range(1, 7))]
    assert both_ways(data, "y ~ x", data)[-1] > 1e151


@pytest.mark.parametrize("levels", [400, 5000])
def test_fails_clearly_past_the_length_of_a_formula(levels):
    data = with_levels([f"level number {number}" for number in range(levels)])
    ((error, reason),) = xlinest.call("LM_FORMULA", data, "y ~ g + x")
    assert error is CellError.NUM
    assert "in a formula" in reason and "LM_PREDICT" in reason
