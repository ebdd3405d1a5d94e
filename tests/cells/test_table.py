"""A table that is given arrays must be the table that is given the same rows as lists."""

import pickle

import numpy as np
import pytest

from xlinest.cells import CellError, Column, Role, Table, limits
from xlinest.cells.array_rows import ArrayColumn, ArrayRows

NA, NUM = CellError.NA, CellError.NUM
COLUMNS = [Column("Fit", Role.NUMBER), Column("Dummy", Role.COUNT), Column("Note", Role.PROSE)]
ROWS = [
    [1.5, 0.0, ""],
    ["", "", ""],
    [NUM, 1.0, "far"],
    [NA, 7.0, "no value"],
    [NA, NA, "=1+1"],
    [0.0, 0.0, ""],
]


def from_arrays() -> Table:
    columns = [
        ArrayColumn(np.array([1.5, np.inf, np.nan, -0.0]), np.array([False, False, True, False])),
        ArrayColumn(np.array([0.0, 1.0, 0.0, -0.0]), np.array([False, False, True, False])),
        ArrayColumn(np.array(["", "far", "=1+1", ""], object)),
    ]
    return Table(COLUMNS, ArrayRows(columns, np.array([0, 2, 4, 5]), 6, {3: [NA, 7.0, "no value"]}))


def from_lists() -> Table:
    return Table(COLUMNS, ROWS)


def test_rows_are_plain_lists_of_plain_cells():
    assert repr(from_arrays().rows) == repr(ROWS)


def test_a_change_to_the_rows_is_kept():
    table = from_arrays()
    table.rows[0][0] = 9.0
    assert table["Fit"][0] == table.array("Fit")[0] == table.cells()[1][0] == 9.0


def test_long_prose_in_an_array_is_cut():
    notes = ArrayColumn(np.array(["word " * 100], object))
    _, (cut,) = Table(COLUMNS[2:], ArrayRows([notes], np.array([0]), 1), lined_up=True).cells()
    assert cut.startswith("word word") and len(cut) <= limits.TEXT_IN_ARRAY


@pytest.mark.parametrize("make", [from_arrays, from_lists])
class TestEitherKind:
    def test_a_column_by_its_header(self, make):
        assert make()["Dummy"] == [0.0, "", 1.0, 7.0, NA, 0.0]
        with pytest.raises(KeyError, match="not among the columns"):
            make()["dummy"]

    def test_an_array_has_nan_for_whatever_is_no_number(self, make):
        np.testing.assert_array_equal(make().array("Fit"), [1.5, np.nan, np.nan, np.nan, np.nan, 0])
        np.testing.assert_array_equal(make().array("Dummy"), [0, np.nan, 1, 7, np.nan, 0])
        assert np.isnan(make().array("Note")).all()

    def test_bare_columns_come_in_the_order_asked_for(self, make):
        assert make().bare_columns([2, 0]).cells() == [[row[2], row[0]] for row in ROWS]

    def test_it_survives_pickling(self, make):
        assert pickle.loads(pickle.dumps(make())) == from_lists()
