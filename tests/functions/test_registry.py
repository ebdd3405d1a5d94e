import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import BASE, MODEL, sheet
from xlinest import CellError, call
from xlinest.functions import FUNCTIONS, model_family


def test_an_unknown_function_gets_the_nearest_name():
    assert "LM_COEF" in call("LM_COEFF", sheet(), MODEL)[0][1]


def test_missing_and_surplus_arguments():
    assert "needs model" in call("LM_COEF", sheet())[0][1]
    assert "at most 3" in call("LM_COEF", sheet(), MODEL, None, 1)[0][1]


def test_show_gives_columns_without_the_header():
    assert [value for (value,) in call("LM_COEF", sheet(), MODEL, "show=Estimate")] == BASE
    assert call("LM_COEF", sheet(), MODEL, "show=estimate, term")[3] == [approx(BASE.expected[3]), "x"]


def test_under_show_a_failure_is_the_error_alone():
    assert call("LM_COEF", sheet(), "y ~ nothing", "show=Estimate") == [[CellError.VALUE]]
    assert call("LM_VALUE", sheet(), "y ~ nothing", "R-squared") == [[CellError.VALUE]]
    assert "nothing" in str(result("LM_CHECK", sheet(), "y ~ nothing"))


def test_one_block_of_options_serves_every_function():
    options = [["level", "90%"], ["average", "equal"], ["at", "x=2"], ["scale", "original"]]
    table = result("LM_COEF", sheet(), MODEL, options)
    assert table[0][-2:] == ["Lower 90%", "Upper 90%"]
    assert [row[1] for row in table[1:]] == BASE


def test_a_fault_of_our_own_is_a_sentence_and_is_logged(monkeypatch, caplog):
    monkeypatch.setattr(model_family, "coef_table", lambda *_: 1 / 0)
    ((error, message),) = call("LM_COEF", sheet(), MODEL)
    assert error is CellError.VALUE and "fault of its own" in message
    assert "Traceback" in caplog.text


def test_a_result_is_the_callers_to_change():
    for name in ("LM_COEF", "LM_ANOVA", "LM_SUMMARY", "LM_RESIDUALS"):
        first = call(name, sheet(), MODEL)
        kept = [row.copy() for row in first]
        for row in first:
            row.clear()
        assert call(name, sheet(), MODEL) == kept


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=list(FUNCTIONS))
def test_help_fits_a_function_wizard(function):
    for text in (function.summary, *(parameter.help for parameter in function.parameters)):
        assert 0 < len(text) <= 255
