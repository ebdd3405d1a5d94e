from datetime import date, timedelta

import pytest

from tests.calls import result
from tests.data.sheets import COLUMNS, edited, failure, sheet, summary_text

DAYS = [date(2024, 1, 1) + timedelta(50 * row) for row in range(10)]
ROWS = sheet(day=DAYS, paid=[True, False] * 5, **{"Unit price": [*COLUMNS["x"][:9], None]})


def kept(where, rows=ROWS):
    matrix = result("LM_MATRIX", rows, "y ~ 1", [["where", where]])
    return [row for row, cells in enumerate(matrix[1:]) if cells[0] == 1]


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("x >= 5", [6, 9]),
        ("4 < x", [6, 9]),
        ("x * 0.1 = 0.1 + 0.2", [2, 5]),
        ("g = b", [4, 5, 6]),
        ("g == 'B' OR g = “C” and x != 4", [4, 5, 6, 7, 9]),
        ("not (g = A or h = u)", [5, 6, 8, 9]),
        ("unit price > 4", [6]),
        ("not unit price <= 4", [6]),
        ("day < 2024-03-01", [0, 1]),
        ("day = '2024-02-20'", [1]),
        ("year(day) = 2025", [8, 9]),
        ("paid and x > 3", [6, 8]),
        ("paid = FALSE and x > 3", [3, 9]),
        ("y > 3 * x", [4, 7]),
    ],
)
def test_conditions(where, rows):
    assert kept(where) == rows


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("day >= 03/04/2024", "like 2024-12-31"),
        ("2024-3-4 < day", "like 2024-12-31"),
        ("day >= 2025", "use year()"),
        ("day >= '2025'", "use year()"),
        ("day >= 2024-06", "like 2024-12-31"),
        ("day <= 20241231", "like 2024-12-31"),
        ("day < 202406", "like 2024-12-31"),
        ("day <> '1/2/2024'", "like 2024-12-31"),
        ("x > 1,5", "decimal point"),
        ("1 < x < 5", "two things at a time"),
        ("g = A or B", 'no column "B"'),
        ("g <> AA", 'expected "a", "b" or "c"'),
        ("g > A", "text is compared with"),
        ("x > 100", "No row meets"),
    ],
)
def test_mistakes(where, message):
    assert message in failure(ROWS, "y ~ 1", [["where", where]])


def test_a_quoted_text_that_never_occurs_is_noted():
    assert 'names "Z"' in summary_text(ROWS, "y ~ x", "where=g <> 'Z'")


def test_a_word_in_a_compared_column_is_named():
    assert 'C4 ("three")' in failure(edited(C4="three"), "y ~ 1", "where=x > 1")
