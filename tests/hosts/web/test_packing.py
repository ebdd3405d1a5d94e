import random

import pytest

from xlinest import CellError
from xlinest.hosts.web.packing import packed, unpacked

OTHERS = [0.0, True, False, "", "0", "#N/A", CellError.NA, CellError.SPILL]


def typed(rows):
    return [[(type(cell), cell) for cell in row] for row in rows]


@pytest.mark.parametrize("height", [1, 50, 4000])
def test_cells_come_back_as_they_were_whatever_their_mix(height):
    chance = random.Random(height)
    rows = [
        [chance.choice(OTHERS) if chance.random() < share else chance.gauss() for share in (0, 0.2, 0.8, 1)]
        for _ in range(height)
    ]
    assert typed(unpacked(packed(rows))) == typed(rows)


def test_a_tall_table_keeps_its_header_its_whole_numbers_and_its_booleans():
    rows = [["n", "flag", 3.0], *([n, n % 2 == 0, f"{n % 300}"] for n in range(1000))]
    expected = [rows[0], *([float(n), *rest] for n, *rest in rows[1:])]
    assert typed(unpacked(packed(rows))) == typed(expected)


def test_only_the_very_same_large_range_is_shared():
    rows = [[float(n), "a"] for n in range(6000)]
    first = unpacked(packed(rows))
    assert unpacked(packed(rows)) is first
    assert unpacked(packed(rows), zero=None)[0] == (None, "a")
    assert unpacked(packed([*rows[:-1], [1.0, "a"]]))[-1] == (1.0, "a")
