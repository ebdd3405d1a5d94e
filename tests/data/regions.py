"""Six regions, to which tests add totals and headings. The slope is R's."""

from pytest import approx

from tests.calls import rows_of
from tests.data.sheets import coefficients, stats

HEADER, *RECORDS = REGIONS = rows_of(
    {"Region": [*"NSEWMF"], "ads": [10, 12, 15, 11, 20, 8], "sales": [100, 130, 140, 118, 190, 77]}
)
MODEL = "sales ~ ads"


def counts(rows, model=MODEL, options=None):
    found = stats(rows, model, options)
    return found["Rows used"], found["Rows dropped"]


def has_the_clean_slope(rows, dropped, options=None):
    assert coefficients(rows, MODEL, options)["ads"] == approx(8.8759, abs=5e-5)
    assert counts(rows, MODEL, options) == (6, dropped)
