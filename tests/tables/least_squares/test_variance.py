import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import COLUMNS, edited, sheet, stats
from xlinest import CellError, call

NA = CellError.NA
BY_HAND = {f"is {level}": [float(g == level) for g in COLUMNS["g"]] for level in "ABC"}


def compared(models, rows=None):
    return result("LM_COMPARE", rows or sheet(), models)[1:]


@pytest.mark.parametrize("model", ["y ~ g + 0", "y ~ is A + is B + is C + 0"])
def test_columns_that_span_a_constant_have_the_centered_figures(model):
    found, expected = stats(sheet(**BY_HAND), model), stats(sheet(), "y ~ g")
    assert found == approx(expected)
    assert found["Uncentered R-squared"] > found["R-squared"]


def test_columns_that_span_no_constant_have_the_uncentered_figures():
    found = stats(sheet(), "y ~ x + 0")
    assert (found["R-squared"], found["F"]) == (found["Uncentered R-squared"], found["Uncentered F"])


def test_a_perfect_fit():
    found = stats(sheet(y=[0.1 + 0.7 * x for x in COLUMNS["x"]]), "y ~ x")
    assert [found[name] for name in ("RSS", "F", "p", "AIC")] == [0, *[CellError.NUM] * 3]


def test_type_2_takes_a_square_to_contain_its_root():
    second, first = (result("LM_ANOVA", sheet(), "y ~ x + x^2", kind) for kind in (2, 1))
    assert second[1][1:] == approx(first[1][1:])


def test_type_3_does_not_depend_on_the_baseline():
    one, other = (result("LM_ANOVA", sheet(), f"y ~ factor(g, base='{base}') * x", 3) for base in "AC")
    assert [row[2] for row in one[1:]] == approx([row[2] for row in other[1:]])


def test_type_3_with_an_empty_cell_suggests_type_2():
    assert "use type 2" in call("LM_ANOVA", sheet(h=list("uuuuuvvuvv")), "y ~ g * h", 3)[0][1]


def test_models_are_compared_in_either_order():
    rising, falling = compared("y ~ x; y ~ x + g"), compared([["y ~ x + g"], [None], ["y ~ x"]])
    assert rising[1][3:7] == falling[1][3:7]
    assert rising[1][5] == approx(result("LM_ANOVA", sheet(), "y ~ x + g")[2][4])


def test_nesting_is_judged_on_the_columns():
    assert compared("y ~ x; y ~ factor(x)")[1][3] == 4
    assert compared("y ~ is B; y ~ g", sheet(**BY_HAND))[1][3] == 1
    assert compared("y ~ g; y ~ g + 0")[1][3:7] == [0, 0, NA, NA]
    assert compared("y ~ x; y ~ g")[1][3:7] == [NA] * 4


def test_different_responses_get_no_test_and_no_criteria():
    for row in compared("y ~ x; ln(y) ~ x + g"):
        assert row[8:10] == [NA, NA]
        assert not isinstance(row[6], float)


def test_all_models_use_the_same_rows():
    first, _ = compared("y ~ x; y ~ x + g", edited(A3=None))
    assert first[1] == 7 and "1 dropped" in first[-1]
