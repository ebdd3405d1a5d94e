"""The dialogs go by the rows that the model will use."""

from tests.actions.answers import filled
from tests.actions.samples import field, setting, ticking, typed
from xlinest.actions import preview, start

SHOPS = typed(
    visit=["Week 4", "Week 12"] * 3 + ["Total"],
    price=[1.0, None, 3, 2, 4, 5, None],
    sales=[101.0, 230, 312, 188, 450, 520, 1801],
    won=[0.0, 1, 1, 0, 1, 0, 3],
)


def test_a_total_row_is_no_level_and_no_gap():
    state = filled(start("fit", SHOPS), response="sales")
    assert [row[1] for row in field(state, "predictors").rows[:2]] == ["text, 2 levels", "number, 1 missing"]
    assert preview(ticking(state, "visit")).rows[1][0] == "visit[Week 12]"


def test_a_total_below_zeros_and_ones_does_not_hide_a_yes_or_no():
    assert field(filled(start("fit", SHOPS), response="won"), "family").value == "Yes or no (logistic)"


def test_side_by_side_takes_its_baselines_from_the_rows_that_all_models_can_use():
    data = typed(g=[*"aabcbcbc"], z=[None, None, 1.0, 4, 2, 2, 5, 7], y=[1.0, 4, 4, 1, 0, 2, 6, 3])
    assert setting(filled(start("side_by_side", data), model="y ~ g + z"), "lm_model").count("base='b'") == 2
