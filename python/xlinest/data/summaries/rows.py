"""The rows of a table that hold numbers, and what has been found out about each."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from xlinest.data.dataset import Layout
from xlinest.data.grid import is_blank
from xlinest.data.split import Bools, Floats, Ints, Split
from xlinest.data.summaries.chances import UNLIKELY
from xlinest.data.summaries.labels import SummaryLabel, names_a_remainder

CERTAIN, POSSIBLE = 1e-5, 0.1
"""A row is a summary if its chance is below the first, and may be one if it is below the second."""
CERTAIN_IF_LABELED = 1e-3
"""A label such as Average or "Total Recall" may be a record's, so it only lowers the bar."""
MOST_CLOSING_ROWS = 12
HALF = 2e-3
"""Rows hold half of a column's sum if they miss that by no more than this share."""
_STANDS_OUT = 1.8


class NumberRows:
    """Here a row is a position among the rows that hold a number. `positions` maps it to the dataset's."""

    def __init__(
        self, layout: Layout, table: Floats, texts: list[Split], labels: dict[int, SummaryLabel]
    ) -> None:
        has_number: Bools = np.logical_or.reduce(~np.isnan(table))
        has_number[list(layout.headings)] = False
        self.layout = layout
        self.positions: Ints = np.flatnonzero(has_number)
        self.size = len(self.positions)
        self.table = table if self.size == len(has_number) else table.take(self.positions, axis=1)
        self.texts = [(split, split.codes[self.positions]) for split in texts if split.codes is not None]
        own = np.cumsum(has_number) - 1 if labels else self.positions
        self.labels = {int(own[row]): labels[row] for row in sorted(labels) if has_number[row]}
        self.by_label: dict[str, list[int]] = defaultdict(list)
        for row, label in self.labels.items():
            self.by_label[label.text.lower()].append(row)
        self.certain: set[int] = set()
        self.doubtful: set[int] = set()

    def judge(self, rows: Collection[int], chance: float, certain: float = CERTAIN) -> None:
        if chance <= certain:
            self.certain.update(rows)
        elif chance <= POSSIBLE:
            self.doubtful.update(rows)

    def records(self, without: Collection[int] = ()) -> Ints:
        """Give the rows that are not yet under suspicion."""
        keep = np.ones(self.size, bool)
        keep[[*without, *self.certain, *self.doubtful]] = False
        return np.flatnonzero(keep)

    def numbers(self, rows: Ints) -> Floats:
        """Give these rows of the table. Unlike indexing, this keeps each column's numbers together."""
        return self.table.take(rows, axis=1)

    def namesakes(self, row: int) -> list[int]:
        """List all the rows with this row's label."""
        return self.by_label[self.labels[row].text.lower()]

    def is_remainder(self, row: int) -> bool:
        cells = (split.others[codes[row]] for split, codes in self.texts if codes[row] >= 0)
        return any(isinstance(cell, str) and names_a_remainder(cell) for cell in cells)

    def follows_blank(self, row: int) -> bool:
        between = range(self.positions[row - 1] + 1, self.positions[row]) if 0 < row < self.size else ()
        return any(map(self.layout.is_blank, between))

    def likeness(self, row: int) -> float:
        """Weigh a row's texts for a record: heavily if all are levels, lightly if one is left blank."""
        alike = []
        for split, codes in self.texts:
            count = np.count_nonzero(codes == codes[row])
            is_first = count == 1 or row > 2 and codes[row] not in codes[:row]
            if is_first and codes[row] >= 0 and is_blank(split.others[codes[row]]):
                return 0.1
            alike.append(count > 2)
        return UNLIKELY if alike and all(alike) else 1

    def is_level(self, rows: list[int]) -> bool:
        """Tell whether one label's rows look like those of a level: some are neighbors, none stands out."""
        return 1 in np.diff(rows) and not self.stand_out(rows)

    def stand_out(self, rows: list[int]) -> bool:
        """Tell whether these rows say just Total, and are about twice as large as the others in a column."""
        if self.labels[rows[0]].kind != "sum":
            return False
        sizes = np.abs(self.table)
        own, others = sizes[:, rows], np.delete(sizes, rows, axis=1)
        means = [np.nansum(part, axis=1) / (~np.isnan(part)).sum(axis=1) for part in (own, others)]
        return bool((means[0] >= _STANDS_OUT * means[1]).any())
