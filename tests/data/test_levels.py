from datetime import date

import pytest

from tests.calls import result, rows_of
from tests.data.sheets import BASE, coefficients, estimates, failure, sheet, stats, summary_text
from xlinest import CellError


def levels(*values, term="g"):
    rows = rows_of({"g": [*values, *values], "y": [float(row**2) for row in range(2 * len(values))]})
    return [label[2:-1] for label in coefficients(rows, f"y ~ {term} + 0")]


def test_case_spaces_and_unicode_form_make_no_level():
    rows = sheet(g=["Café", "CAFÉ", "Cafe\u0301", "\xa0Café", "D e", "D\xa0e", "d e\u200b", "F", "F\n", "ｆ"])
    assert estimates(rows) == BASE


def test_levels_that_nearly_agree_stay_apart_with_a_note():
    assert '"A 1" and "A-1" are different levels' in summary_text(sheet(g=[*["A 1"] * 3, "A-1", *"BBBCCC"]))
    assert estimates(sheet(g=[*"AAA", "A.", *"BBBCCC"])) == BASE
    assert "different levels" not in summary_text(sheet(g=["A+"] * 4 + ["A-"] * 3 + ["A"] * 3))


def test_text_sorts_ignoring_case_and_accents():
    assert levels("b", "Z", "É", "A") == ["A", "b", "É", "Z"]


def test_numbers_sort_by_value():
    assert levels(10, "9", 2.5, -1, term="factor(g)") == ["-1", "2.5", "9", "10"]


@pytest.mark.parametrize("names", [["Jan", "Feb", "Sept", "December"], ["Monday", "Tue", "Fri", "Sunday"]])
def test_calendar_names_sort_as_in_the_calendar(names):
    assert levels(*sorted(names)) == names


def test_codes_that_are_equal_as_numbers_stay_apart():
    assert levels("1.1", "1.10", "1.2", term="factor(g)") == ["1.1", "1.10", "1.2"]


def test_a_date_as_a_level_is_shown_as_a_date():
    days = [date(2024, 1, 5), date(2023, 12, 31)]
    assert levels(*days, term="factor(g)") == ["2023-12-31", "2024-01-05"]
    rows = rows_of({"g": days * 2, "y": [1, 10, 3, 20]})
    for new in (days[0], 45296, "2024-01-05"):
        assert result("LM_PREDICT", rows, "y ~ factor(g)", [["g"], [new]])[1][0] == pytest.approx(2)


def test_a_factor_that_looks_like_an_id_gets_a_note():
    rows = rows_of({"g": [f"n{row}" for row in range(20)] + ["n0"], "y": [float(row) for row in range(21)]})
    assert " ID" in summary_text(rows, "y ~ g")


@pytest.mark.parametrize("texts", [["1:10", "1:20", "1:40"], ["10-10-10", "10-20-10", "5-10-10"]])
def test_a_few_ratios_or_codes_are_levels(texts):
    assert levels(*texts) == texts
    rows = rows_of({"g": texts * 2, "y": [1, 2, 3, 3, 4, 5]})
    assert result("LM_PREDICT", rows, "y ~ g", [["g"], [texts[1]]])[1][0] == pytest.approx(3)
    assert stats(rows, "y ~ 1", f"where=g = '{texts[1]}'")["Rows used"] == 2


GENOTYPES = rows_of({"g": ["BB", "Bb", "bb", "WT"] * 2, "y": [1, 2, 4, 8, 3, 6, 10, 16]})


def test_genotypes_fail_until_an_option_decides():
    assert "case=match" in failure(GENOTYPES, "y ~ g")
    assert "case=match" in failure(GENOTYPES, "y ~ 1", "where=g = bb")
    assert len(estimates(GENOTYPES, "y ~ g", "case=ignore")) == 2
    means = coefficients(GENOTYPES, "y ~ g + 0", "case=match")
    assert means == pytest.approx({"g[BB]": 2, "g[Bb]": 4, "g[bb]": 7, "g[WT]": 12})


def test_under_case_match_a_typed_level_keeps_its_case():
    model, option = "y ~ g + 0", "case=match"
    _, seen, unseen = result("LM_PREDICT", GENOTYPES, model, [["g"], ["Bb"], ["bB"]], option)
    assert (seen[0], unseen[0]) == (pytest.approx(4), CellError.NA)
    assert result("LM_VALUE", GENOTYPES, model, "Estimate", "g[bb]", option) == [[pytest.approx(7)]]
    assert result("LM_TEST", GENOTYPES, model, "g[bb] = g[Bb]", option)[1][1] == pytest.approx(3)
    assert coefficients(GENOTYPES, "y ~ factor(g, base='Bb')", option)["(Intercept)"] == pytest.approx(4)
    assert estimates(GENOTYPES, "y ~ 1", f"{option}; where=g = bb") == pytest.approx([7])
    pairs = result("LM_PAIRS", GENOTYPES, model, "g", "dunnett", f"{option}; control=bb")
    assert sorted(row[1] for row in pairs[1:]) == pytest.approx([-5, -3, 5])
    assert result("LM_DUMMIES", [row[:1] for row in GENOTYPES], "bb", option)[0] == ["BB", "Bb", "WT"]
    assert '{"B^B^","B^b","bb","WT"}' in result("LM_FORMULA", GENOTYPES, model, option)[0][0]


def test_milli_and_mega_are_not_merged_unasked():
    rows = [["power", "y"], *zip(["5 mW", "5 MW"] * 2, [1, 7, 2, 9], strict=True)]
    assert "case=match" in failure(rows, "y ~ power")
    assert len(estimates(rows, "y ~ power", "case=match")) == 2
