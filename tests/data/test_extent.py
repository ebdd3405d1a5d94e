"""What lies beside a table, below it and under its header. The values are R's."""

import pytest
from pytest import approx

from tests.data.regions import HEADER, RECORDS, counts, has_the_clean_slope
from tests.data.sheets import BASE, coefficients, edited, estimates, failure, sample, sheet, stats

BLANK = [None] * 4


@pytest.mark.parametrize("model", ["score ~ group", "score ~ ."])
def test_labels_beside_the_table_drop_no_row(model):
    found = stats(sample("label_beside_drops_row"), model)
    assert (found["Rows used"], found["F"]) == (8, approx(2))


def test_output_beside_the_table_is_not_counted():
    assert counts(sample("output_beside"), "y ~ x") == (5, 0)


def test_a_table_below_changes_nothing():
    assert estimates(sample("stacked_tables"), "stretch ~ load") == approx([0.04, 2.0])
    assert counts(sample("stacked_tables"), "stretch ~ load") == (5, 0)


@pytest.mark.parametrize("title", [[], [["Means by group"]]])
def test_a_table_of_results_below_changes_nothing(title):
    below = [BLANK, *title, ["g", None, "n", "mean"], ["A", None, 4, 5.75], ["B", None, 3, 10.3]]
    assert estimates(sheet() + below) == BASE


@pytest.mark.parametrize(
    "below",
    [
        [BLANK, *sheet()],
        [BLANK, ["Second run"], *sheet()],
        [["city", "kind", "volts", "amps"], ["Rome", "a", 220, 3], ["Oslo", "b", 230, 4]],
    ],
)
def test_a_doubtful_end_gives_the_range(below):
    message = failure(sheet() + below)
    assert "use the range A1:D11" in message
    assert "missing=" not in message


def test_a_record_of_words_below_a_blank_row_ends_nothing():
    rows = [*sheet()[:5], BLANK, ["A", "u", "lost", "broken"], *sheet()[5:]]
    assert 'D7 ("broken")' in failure(rows)
    assert counts(rows, "y ~ g + x", "missing=lost, broken") == (10, 1)


def test_titles_of_blocks_are_no_records():
    assert estimates([*sheet()[:5], BLANK, [None, None, "Second day"], *sheet()[5:]]) == BASE


@pytest.mark.parametrize(
    "headings",
    [
        [[None, "$000", "$000"]],
        [[None, "(000)", "'000"]],
        [["name", "spend", "revenue"], [None, "EUR", "EUR"]],
        [[1, 2, 3]],
        [[-1, -2, -3]],
        [[None, "(1)", "(2)"]],
    ],
)
def test_headings_below_the_header(headings):
    has_the_clean_slope([HEADER, *headings, *RECORDS], 0)


def test_a_survey_export_with_three_headers():
    assert estimates(sample("survey_three_headers"), "secs ~ arm") == approx([31.3333, -9.6667], abs=1e-4)


def test_a_first_record_of_one_and_two_is_data_if_it_is_like_the_others():
    assert counts([["x", "y"], *([x, 2 * x + x // 3] for x in range(1, 8))], "y ~ x") == (7, 0)
    assert "number the columns" in failure(
        [HEADER[1:], [1, 2], *([x * 10, y] for _, x, y in RECORDS)], "sales ~ ads"
    )


def test_a_first_record_with_words_is_no_heading():
    assert 'D2 ("lost")' in failure(edited(C2="lost", D2="lost"))


@pytest.mark.parametrize("model", ["y ~ x + x-1", "y ~ x + x - 1"])
def test_a_header_that_reads_as_an_expression_needs_brackets(model):
    rows = sample("lag_header")
    assert "write [x-1]" in failure(rows, model)
    assert estimates(rows, "y ~ x + [x-1]") == approx([12.079216, 1.240506, 1.458146], abs=1e-6)
    assert list(coefficients(rows, "y ~ [x] - 1")) == ["x"]
    assert "write [x-1]" in failure(rows, "y ~ x", "where=x-1 > 2")


def test_headers_in_an_equation_editors_italics():
    assert estimates(sample("math_italic"), "y ~ x") == approx([0.10, 1.97])
