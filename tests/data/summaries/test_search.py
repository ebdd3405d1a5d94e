"""A real row is never lost, and a summary row is never fitted. The slopes are R's."""

import numpy as np
import pytest
from pytest import approx

import xlinest
from benchmarks import reading
from tests.calls import rows_of
from tests.data.regions import HEADER, MODEL, RECORDS, REGIONS, counts, has_the_clean_slope
from tests.data.sheets import coefficients, estimates, failure, sample


@pytest.mark.parametrize("values", [[1, -1, 2, 0, -1, 1, 2], [1, 0, 1, 0, 1, 0, 3], [1, 2, 4, 8, 16, 32, 64]])
def test_a_last_number_that_happens_to_be_the_sum_is_a_record(values):
    assert estimates(rows_of({"change": values}), "change ~ 1") == approx([sum(values) / 7])


def test_a_rating_called_average_is_a_level():
    ratings = {
        "rating": ["Poor", "Good", "Average", "Poor", "Good", "Excellent"],
        "score": [2, 4, 3, 1, 5, 5],
    }
    assert len(estimates(rows_of(ratings), "score ~ rating")) == 4


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([], [["Total", 76, 756]]),
        ([], [["Kokku", 76, 756]]),
        ([["Whole country", 76, 755]], []),
        ([], [[None, 76, 755], [None, 76 / 6, 755 / 6]]),
        ([], [[None, 76 / 6, 755 / 6], [None, 76, 755]]),
        ([], [["Mittelwert", 12.67, 125.83]]),
        ([["National average", 12.67, 125.83]], []),
    ],
)
def test_summaries_are_left_out_and_counted(above, below):
    has_the_clean_slope([HEADER, *above, *RECORDS, *below], len(above) + len(below))


@pytest.mark.parametrize(
    "below",
    [
        [["United States", 91, 902]],
        [["Total", 76, 755], ["Budget", 80, 800]],
        [["Mean", 12.67, 125.83], ["95% CI", 4.4, 40.2]],
        [[], ["Q1", 10.25, 104.5], ["Median", 11.5, 124], ["Q3", 14.25, 137.5]],
        [[], ["Costs by year"], ["Item", 2022, 2023], ["Rent", 500, 520]],
        [[None, 37, 370, "<- total"]],
    ],
)
def test_rows_in_doubt_fail_and_the_advice_gives_the_clean_fit(below):
    assert "totals=drop" in failure([*REGIONS, *below], MODEL)
    has_the_clean_slope([*REGIONS, *below], sum(len(row) > 1 for row in below), "totals=drop")


def test_totals_above_pairs_of_rows_beside_a_year():
    pairs = [(2020, 513, 481), (2021, 552, 617), (2022, 709, 664)]
    rows = [[year, *row] for year, m, f in pairs for row in (("Both sexes", m + f), ("m", m), ("f", f))]
    assert counts([["year", "sex", "people"], *rows], "people ~ year") == (6, 3)


def test_a_total_sorted_in_among_the_records():
    has_the_clean_slope([*REGIONS[:5], ["Total", 76, 755], *REGIONS[5:]], 1)


@pytest.mark.parametrize("model", [MODEL, "ratio ~ ads", "ratio ~ 1"])
@pytest.mark.parametrize("label", ["Total company", "Acme"])
def test_a_total_beside_a_ratio(label, model):
    rows = [[*row, round(row[2] / row[1], 3)] for row in [*RECORDS, [label, 76, 755]]]
    assert counts([[*HEADER, "ratio"], *rows], model) == (6, 1)


def test_a_total_with_footnote_marks():
    assert coefficients(sample("total_footnote"), "cases ~ people")["people"] == approx(0.051)


def test_labels_in_a_column_without_a_header():
    assert 'A8 ("Total")' in failure([[None, *HEADER[1:]], *RECORDS, ["Total", 37, 370]], MODEL)


def test_subtotals_on_two_levels():
    a, b, c = RECORDS[:2], RECORDS[2:4], RECORDS[4:]
    rows = [HEADER, *a, ["a total", 22, 230], *b, ["b total", 26, 258], ["East total", 48, 488]]
    rows += [*c, ["c total", 28, 267], ["West total", 28, 267], ["Grand total", 76, 755]]
    has_the_clean_slope(rows, 6)


def test_a_pivot_table_with_its_subtotals_on_top():
    east, west = [RECORDS[row] for row in (0, 1, 3)], [RECORDS[row] for row in (2, 4, 5)]
    rows = [HEADER, ["East", 33, 348], *east, ["West", 43, 407], *west, ["Grand Total", 76, 755]]
    has_the_clean_slope(rows, 3)


def test_a_filtered_total_fails_until_an_option_decides():
    rows = [*REGIONS, ["Total", 37, 370]]
    assert 'A8 ("Total")' in failure(rows, MODEL)
    assert "totals=drop to leave out row 8" in failure(rows, MODEL)
    has_the_clean_slope(rows, 1, "totals=drop")
    has_the_clean_slope(rows, 0, "where=Region <> Total")
    assert counts(rows, options="totals=keep") == (7, 0)


def test_totals_drop_spares_a_level_called_average():
    ratings = rows_of({"rating": ["Poor", "Average", "Good"] * 3 + ["Total"], "score": [*range(1, 10), 20]})
    assert counts(ratings, "score ~ rating", "totals=drop") == (9, 1)


def test_a_brand_called_total_is_a_level():
    brands = {"brand": ["BP"] * 3 + ["Shell"] * 3 + ["Total"] * 3, "price": [5, 6, 7, 6, 7, 8, 5, 7, 6]}
    assert counts(rows_of(brands), "price ~ brand") == (9, 0)


def test_totals_stacked_as_a_level_fail():
    people = {"sex": [*"mmmfff", *["Total"] * 3], "people": [50, 61, 72, 55, 60, 70, 105, 121, 142]}
    assert "totals=drop" in failure(rows_of(people), "people ~ 1")


def test_results_set_apart_below_the_records_fail():
    rows = rows_of({"g": [*"aaabbb"], "y": [3, 5, 4, 6, 8, 7]}) + [[None, None], ["alpha", 0.05], ["p", 0.02]]
    assert "rows 9 and 10" in failure(rows, "y ~ g")
    assert counts(rows, "y ~ g", "totals=drop") == (6, 2)


@pytest.mark.parametrize("model", ["y ~ x", "ratio ~ 1"])
@pytest.mark.parametrize("on_top", [False, True])
def test_a_total_of_a_long_table(on_top, model):
    x, y = np.random.default_rng(1).lognormal(3, 1, (2, 30_000)).round(2)
    rows = [["", *row, row[1] / row[0]] for row in [*zip(x.tolist(), y.tolist(), strict=True)]]
    rows.insert(0 if on_top else len(rows), ["", float(x.sum()), float(y.sum()), float(y.sum() / x.sum())])
    assert counts([["name", "x", "y", "ratio"], *rows], model) == (30_000, 1)


def test_rows_of_weight_zero_count_as_dropped():
    rows = [[*row, weight] for row, weight in zip(REGIONS, ["w", 1, 0, 1, 1, 2, 1], strict=True)]
    assert counts(rows, options="weights=w") == (5, 1)


def test_a_data_frame_has_no_totals():
    columns = dict(zip(HEADER, zip(*RECORDS, ["Total", 76, 755], strict=True), strict=True))
    assert xlinest.fit(columns, MODEL).value("Rows used") == 7


def test_a_near_miss_hides_no_small_subtotal_above_it():
    assert reading.outcome(reading.generated(reading.subtotals_in_blocks, 7, 454)) in ("right", "refused")


@pytest.mark.parametrize("kind", reading.CLEAN)
def test_generated_clean_sheets_lose_no_record(kind):
    found = reading.outcomes(kind, 100, seed=99)
    assert found["right"] + found["refused"] == 100
    assert found["refused"] <= 2


@pytest.mark.parametrize("kind", reading.WITH_SUMMARIES)
def test_generated_summaries_are_never_fitted(kind):
    found = reading.outcomes(kind, 40, seed=99)
    assert found["right"] + found["refused"] == 40
    assert found["refused"] <= 4 or kind is reading.filtered_total


def months():
    generator = np.random.default_rng(3)
    ads = generator.uniform(10, 90, 12).round(1)
    sales = (5 + 2 * ads + generator.normal(0, 5, 12)).round(1)
    return [[f"M{number}", *pair] for number, pair in enumerate(np.column_stack([ads, sales]).tolist())]


def summary(label, rows, statistic=np.sum):
    return [label, *(float(statistic([row[place] for row in rows])) for place in (1, 2))]


MONTHS = months()
THIRDS = [MONTHS[:4], MONTHS[4:8], MONTHS[8:]]
QUARTERS = [summary(f"Q{number + 1}", MONTHS[3 * number : 3 * number + 3]) for number in range(4)]


@pytest.mark.parametrize(
    "rows",
    [
        [*MONTHS, *QUARTERS],
        [*MONTHS, *QUARTERS, summary("Total", MONTHS)],
        [*MONTHS, *QUARTERS, summary("FY24", MONTHS)],
        [summary("Year", MONTHS), *QUARTERS, *MONTHS],
        [*MONTHS, summary("Odd", MONTHS[::2]), summary("Even", MONTHS[1::2])],
        [*MONTHS, ["n", 12, 12], summary("Mean", MONTHS, np.mean), summary("Range", MONTHS, np.ptp)],
        [*MONTHS, [], summary("High", MONTHS, max), summary("Low", MONTHS, min)],
        [*MONTHS, ["25th percentile", 21.5, 50.1]],
        [*MONTHS, [], ["Assumptions"], ["Growth", 0.03, 0.05], ["Inflation", 0.02, 0.02]],
        [
            *(row for at, own in enumerate(THIRDS) for row in (summary(f"Part {at}", own, np.mean), *own)),
            summary("Grand Total", MONTHS, np.mean),
        ],
    ],
)
def test_totals_of_groups_and_results_below_the_table_are_never_fitted(rows):
    assert "totals=drop" in failure([HEADER, *rows], MODEL)
    assert estimates([HEADER, *rows], MODEL, "totals=drop") == approx(estimates([HEADER, *MONTHS], MODEL))


def test_the_averages_of_excels_subtotal_command_are_left_out_and_no_record_with_them():
    rows = [row for at, own in enumerate(THIRDS) for row in (*own, summary(f"G{at} Average", own, np.mean))]
    rows = [HEADER, *rows, summary("Grand Average", MONTHS, np.mean)]
    assert counts(rows) == counts(rows, MODEL, "totals=drop") == (12, 4)


TOP, OTHERS = MONTHS[:5], ["Others", 610.5, 1203.7]
TOP_SUM, WHOLE = summary("Top 5", TOP), summary("Total", [*TOP, OTHERS])


@pytest.mark.parametrize(
    "rows",
    [
        [*TOP, TOP_SUM, OTHERS, WHOLE],
        [*TOP, summary("Subtotal", TOP), OTHERS, WHOLE],
        [*TOP, TOP_SUM, ["Exports", *OTHERS[1:]], ["World", *WHOLE[1:]]],
        [*TOP, ["All others", *OTHERS[1:]], WHOLE],
        [TOP_SUM, *TOP, OTHERS, WHOLE],
        [WHOLE, *TOP, TOP_SUM, OTHERS],
        [WHOLE, TOP_SUM, *TOP, OTHERS],
    ],
)
@pytest.mark.parametrize("options", [None, "totals=drop"])
def test_a_row_that_only_the_grand_total_covers_is_a_record(rows, options):
    assert estimates([HEADER, *rows], MODEL, options) == approx(estimates([HEADER, *TOP, OTHERS], MODEL))


@pytest.mark.parametrize("rows", [[*TOP, TOP_SUM, OTHERS], [TOP_SUM, *TOP, OTHERS]])
def test_others_beside_a_lone_subtotal_is_spared(rows):
    assert "totals=drop to leave out row " in failure([HEADER, *rows], MODEL)
    assert counts([HEADER, *rows], MODEL, "totals=drop") == (6, 1)


def test_a_sum_that_is_carried_over_a_page_is_left_out_twice():
    carried = [summary(f"{word} forward", MONTHS[:6]) for word in ("Carried", "Brought")]
    assert counts([HEADER, *MONTHS[:6], *carried, *MONTHS[6:], summary("Total", MONTHS)]) == (12, 3)
