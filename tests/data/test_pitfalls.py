"""Small inputs on which other tools have failed their users. The values are R's."""

from datetime import date, timedelta

import pytest
import xlsxwriter
from pytest import approx

from tests.calls import result, rows_of
from tests.data.sheets import (
    BASE,
    COLUMNS,
    MODEL,
    coefficients,
    edited,
    estimates,
    failure,
    sheet,
    stats,
    summary_text,
)
from xlinest import CellError
from xlinest.data.files import read_block


def test_the_base_fit():
    assert estimates(sheet()) == BASE
    assert (stats(sheet())["Residual df"], stats(sheet())["R-squared"]) == (6, approx(0.9806372807))


def test_zero_is_data_and_blanks_are_named():
    rows = edited(C2=0, D4=None, C7=None)
    assert estimates(rows, "y ~ x") == approx([2, 7 / 3])
    assert stats(rows, "y ~ x")["Rows used"] == 8
    assert "rows 4 and 7" in summary_text(rows, "y ~ x")


def test_a_sparse_column_of_notes_drops_nothing():
    rows = sheet(h=[None] * 9 + ["check this"])
    assert (estimates(rows), stats(rows)["Rows used"]) == (BASE, 10)


@pytest.mark.parametrize("error", [error for error in CellError if error is not CellError.NA])
def test_an_error_cell_is_named(error):
    assert f"D4 ({error})" in failure(edited(D4=error))


def test_spellings_of_a_level_merge():
    rows = edited(A2="A ", A3="a", A6="B\xa0")
    assert list(coefficients(rows)) == ["(Intercept)", "g[B]", "g[C]", "x"]
    assert estimates(rows) == BASE
    assert '"a"' in summary_text(rows)


def test_coded_levels():
    rows = sheet(g=[1.0] * 4 + [2.0] * 3 + [3.0] * 3)
    assert list(coefficients(rows, "y ~ factor(g) + x")) == ["(Intercept)", "g[2]", "g[3]", "x"]
    assert estimates(rows, "y ~ factor(g) + x") == BASE
    assert coefficients(rows)["g"] == approx(1.303225806)
    assert "factor(g)" in summary_text(rows)


def test_headers_with_any_characters():
    rows = edited(A1="Sales Region", D1="Price [net] ($)", C1="2024 Q1-Q2")
    for model in ("`Price [net] ($)` ~ sales region + `2024 Q1-Q2`", "[Price [net] ($)] ~ . - h"):
        assert list(coefficients(rows, model))[2:] == ["Sales Region[C]", "2024 Q1-Q2"]
        assert estimates(rows, model) == BASE


def test_model_text_is_never_run(capsys):
    assert '"print" is an unknown function' in failure(sheet(), "y ~ x + print(1)")
    assert capsys.readouterr().out == ""


def test_a_cubic_in_date_serials():
    rows = rows_of(
        {"t": [45000.0 + k for k in range(10)], "y": [1 + 2 * k + 3 * k**2 + k**3 for k in range(10)]}
    )
    assert all(isinstance(value, float) for value in estimates(rows, "y ~ t + t^2 + t^3"))
    assert result("LM_PREDICT", rows, "y ~ t + t^2 + t^3", [["t"], [45010]])[1][0] == approx(1321, rel=1e-9)


def test_dates_are_serial_numbers():
    dates = [date(2023, 3, 15) + timedelta(x) for x in COLUMNS["x"]]
    serials = estimates(sheet(x=[45000 + x for x in COLUMNS["x"]]), "y ~ x")
    assert serials[1] == approx(2.5823293173)
    assert estimates(sheet(x=dates), "y ~ x") == estimates(sheet(x=list(map(str, dates))), "y ~ x") == serials


def test_a_currency_format_rounds_nothing(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        page, currency = book.add_worksheet(), book.add_format({"num_format": "$0.00"})
        page.write_column("A1", ["x", 0.00001, 0.00002, 0.00003], currency)
        page.write_column("B1", ["y", 1e5, 2e5, 3e5])
    assert coefficients(read_block(tmp_path / "a.xlsx"), "y ~ x")["x"] == approx(1e10)


def test_the_dummy_trap():
    u = [float(h == "u") for h in COLUMNS["h"]]
    rows, model = sheet(u=u, v=[1 - value for value in u]), "y ~ u + v + x"
    assert estimates(rows, model) == [approx(1.86), approx(-0.89), CellError.NA, approx(2.35)]
    assert stats(rows, model)["Residual df"] == 7


def test_weights():
    rows = sheet(w=[1, 2, 1, 3, 1, 1, 2, 1, 1, 4])
    assert estimates(rows, "y ~ x", "weights=w") == approx([0.0743405276, 2.7146282974])
    assert stats(rows, "y ~ x", "weights=w")["R-squared"] == approx(0.9281060805)


def test_rows_of_weight_zero_give_no_degrees_of_freedom():
    rows = sheet(w=[1, 0, 1, 3, 1, 1, 2, 1, 0, 4])
    assert result("LM_COEF", rows, "y ~ x", "weights=w")[2][1:3] == approx([2.6666666667, 0.3228217895])
    assert stats(rows, "y ~ x", "weights=w")["Residual df"] == 6


@pytest.mark.parametrize("models", [f"y ~ x; {MODEL}", f"{MODEL}; y ~ x"])
def test_comparison_in_either_order(models):
    header, _, second = result("LM_COMPARE", sheet(), models)
    row = dict(zip(header, second, strict=True))
    assert (abs(row["df"]), row["F"], row["p"]) == (2, approx(12.19596), approx(0.0076945, abs=1e-7))


def test_an_unseen_level_fails_alone():
    _, seen, unseen = result("LM_PREDICT", sheet(), MODEL, [["g", "x"], ["B", 3], ["Z", 3]])
    assert [seen[0], *seen[4:6]] == approx([9.554726368, 7.372846279, 11.73660646])
    assert unseen[0] is CellError.NA
    assert '"Z"' in unseen[-1]


@pytest.mark.parametrize("g", ["g", "factor(g, base='C')"])
def test_type_3_whatever_the_baseline(g):
    sums = [row[2] for row in result("LM_ANOVA", sheet(), f"y ~ {g} * h", 3)[1:4]]
    assert sums == approx([13.98667, 77.56410, 19.74667], abs=1e-5)


def test_an_empty_cell_of_an_interaction():
    rows = sheet()
    del rows[8]
    assert result("LM_ANOVA", rows, "y ~ g * h")[3][:2] == ["g:h", 1]
    assert result("LM_PREDICT", rows, "y ~ g * h", [["g", "h"], ["C", "u"]])[1][0] is CellError.NA


def test_type_1_follows_the_order_written():
    first, second = result("LM_ANOVA", sheet(), "y ~ x + g", 1)[1:3]
    assert (first[0], first[2], second[0], second[2]) == ("x", approx(166.043775), "g", approx(14.491548))


def test_a_hundred_levels():
    rows = [["g", "y"], *([f"level {i}", i + step] for i in range(100) for step in (-1, 1))]
    assert (len(estimates(rows, "y ~ g")), stats(rows, "y ~ g")["RSS"]) == (100, approx(200))
