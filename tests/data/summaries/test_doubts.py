"""Sheets whose summaries cannot be proven: the fit fails, and `totals=drop` then leaves just the records."""

from statistics import geometric_mean, mean, stdev

import numpy as np
import pytest
from pytest import approx

from tests.data.sheets import coefficients, failure, stats

SHOPS = [
    "Leeds",
    "York",
    "Hull",
    "Bath",
    "Ely",
    "Derby",
    "Luton",
    "Poole",
    "Truro",
    "Wells",
    "Ripon",
    "Dover",
]
ADS = [69, 25, 53, 85, 82, 58, 47, 84, 37, 56, 32, 88]
SALES = [803.12, 251.4, 655.97, 901.3, 988.25, 610.08, 570.66, 921.5, 380.19, 702.43, 344.81, 1040.72]
RECORDS = [[shop, ads, sales] for shop, ads, sales in zip(SHOPS, ADS, SALES, strict=True)]
REGIONS = {"North": RECORDS[:4], "South": RECORDS[4:8], "West": RECORDS[8:]}


def summary(label, rows, statistic=sum):
    return [label, *(round(statistic([row[place] for row in rows]), 2) for place in (1, 2))]


def by_region(block):
    return [row for name, rows in REGIONS.items() for row in block(name, rows)]


def variation(values):
    return 100 * stdev(values) / mean(values)


SHEETS = {
    "unlabeled means below": by_region(lambda name, rows: [*rows, summary(None, rows, mean)]),
    "named means above": by_region(lambda name, rows: [summary(name, rows, mean), *rows]),
    "a CV below each mean": by_region(
        lambda name, rows: [*rows, summary("Mean", rows, mean), summary("%CV", rows, variation)]
    ),
    "statistics on top": [
        *(summary(label, RECORDS, own) for label, own in [("Mean", mean), ("SD", stdev), ("Max", max)]),
        *RECORDS,
    ],
    "high and low": [
        *RECORDS,
        *(summary(label, RECORDS, own) for label, own in [("High", max), ("Low", min), ("Mean", mean)]),
    ],
    "geometric mean": [*RECORDS, summary("Geomean", RECORDS, geometric_mean)],
    "an average in a ranking": sorted(
        [*RECORDS, summary("UK average", RECORDS, mean)], key=lambda row: row[2]
    ),
    "sorted subtotals": sorted(by_region(lambda name, rows: [*rows, summary(f"{name} Total", rows)])),
    "an open half year": [*RECORDS[:7], summary("H1", RECORDS[:7]), *RECORDS[7:]],
    "year to date": [
        row for end in (4, 8, 12) for row in [*RECORDS[end - 4 : end], summary("YTD", RECORDS[:end])]
    ],
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_fit_fails_and_its_cure_gives_the_fit_of_the_records(name):
    rows = [["shop", "ads", "sales"], *SHEETS[name]]
    assert "totals=drop" in failure(rows, "sales ~ ads")
    assert stats(rows, "sales ~ ads", "totals=drop")["Rows used"] == len(RECORDS)
    assert coefficients(rows, "sales ~ ads", "totals=drop")["ads"] == approx(np.polyfit(ADS, SALES, 1)[0])


def test_averages_of_each_level_below_the_records_are_doubted():
    rows = [["region", "shop", "ads", "sales"], *by_region(lambda name, own: [[name, *row] for row in own])]
    rows += by_region(lambda name, own: [[name, *summary("Average", own, mean)]])
    assert "totals=drop to leave out rows 14, 15 and 16" in failure(rows, "sales ~ ads")


def test_a_remark_among_the_records_does_not_hide_a_footer():
    rows = [["shop", "ads", "sales"], *RECORDS[:5], ["new tills", None, None], *RECORDS[5:]]
    rows += [[None] * 3, ["Exported", None, 45600]]
    assert "totals=drop to leave out row 16" in failure(rows, "sales ~ 1")
