"""Where a table lies below its header: its columns, its last row, and the rows that are headings."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from xlinest.cells import DataError
from xlinest.cells.values import display
from xlinest.cells.wording import listed, quoted
from xlinest.data.column import is_number, is_word
from xlinest.data.dataset import Dataset, Layout, grid_source
from xlinest.data.grid import Grid, is_blank
from xlinest.data.header import header_text
from xlinest.data.spelling import THOUSANDS
from xlinest.data.split import split_cells
from xlinest.data.summaries.labels import label_kind
from xlinest.language.names import level_key, name_key
from xlinest.language.options import DEFAULTS, Options

_STARTS_WITH_A_NUMBER = re.compile(r"[\s<>~≈≤≥=+.,$€£-]*\d")
_COLUMN_NUMBER = re.compile(r"[-(\[]?(\d+)[)\]]?")
_FIRST_ROWS = 30
"""So many rows tell which columns hold numbers."""
_MOST_FOOTNOTES = 50
_MOST_WORDS = 200


def table_in(
    grid: Grid, header_row: int, names: Collection[str] = (), options: Options = DEFAULTS
) -> Dataset:
    """Find the table around the columns of these names. Without names it takes in all the headed columns."""
    return _TableFinder(grid, header_row, names, options).dataset()


def rows_below(grid: Grid, header_row: int) -> Dataset:
    """Give all the rows below a header, as for rows to predict, which each get an answer of their own."""
    return _dataset(Layout(grid, header_row, 0, range(grid.width)), DEFAULTS)


def _dataset(layout: Layout, options: Options) -> Dataset:
    grid, start = layout.grid, layout.header_row + 1
    stop = grid.filled_height - layout.footnotes
    sources = [
        grid_source(header_text(cell), grid, grid.column(place, start, stop))
        for place, cell in enumerate(grid.row(layout.header_row))
    ]
    return Dataset(sources, stop - start, options.missing, layout, case=options.case)


class _TableFinder:
    """Rows are counted as the grid counts them."""

    def __init__(self, grid: Grid, header_row: int, names: Collection[str], options: Options) -> None:
        self.grid, self.header_row, self.options = grid, header_row, options
        self.start = header_row + 1
        self.keys = [name_key(header_text(cell)) for cell in grid.row(header_row)]
        wanted = set(map(name_key, names))
        headed = [place for place, key in enumerate(self.keys) if key]
        self.named = [place for place in headed if self.keys[place] in wanted] or headed
        left, right = min(self.named, default=0), max(self.named, default=grid.width - 1)
        while left and self.keys[left]:  # this takes in one column without a header, which may hold labels
            left -= 1
        while right + 1 < grid.width and self.keys[right + 1]:
            right += 1
        self.columns = range(left, right + 1)
        self.stop = self._without_footnotes(grid.filled_height)
        self.number_columns = self._number_columns()

    def dataset(self) -> Dataset:
        headings = list(self._top_headings())
        dataset = self._dataset(headings)
        repeats = []
        for row in self._worded_rows(dataset):
            if row in headings:
                continue
            if self._repeats_header(row) and not self._follows_blank(row):
                repeats.append(row)
            elif self._starts_another_table(row):
                self.stop = self._without_footnotes(self._above_titles(row))
                return self._dataset(headings + repeats)
        if repeats:
            dataset.layout = self._layout(headings + repeats)
        return dataset

    def _layout(self, headings: list[int]) -> Layout:
        return Layout(
            self.grid,
            self.header_row,
            self.grid.filled_height - self.stop,
            self.columns,
            self.number_columns,
            tuple(row - self.start for row in headings),
        )

    def _dataset(self, headings: list[int]) -> Dataset:
        return _dataset(self._layout(headings), self.options)

    def _filled(self, row: int) -> dict[int, Any]:
        cells = self.grid.row(row)
        return {place: cells[place] for place in self.columns if not is_blank(cells[place])}

    def _occurs(self, text: str, place: int, start: int, stop: int) -> bool:
        cells = self.grid.take(self.grid.column(place, start, stop))
        return any(isinstance(cell, str) and cell == text for cell in cells)

    def _without_footnotes(self, stop: int) -> int:
        """Footnotes are words found nowhere above: below a blank row, or a phrase alone in its row."""
        end, found, is_run = stop, 0, True
        for row in range(stop - 1, self.header_row, -1):
            if not (filled := self._filled(row)):
                end, is_run = row, True
                continue
            found += 1
            if found > _MOST_FOOTNOTES or row == self.start or not all(map(is_word, filled.values())):
                break
            if any(self._occurs(cell, place, self.start, row) for place, cell in filled.items()):
                break
            is_run = is_run and len(self.columns) > 1 and len(filled) == 1
            is_run = is_run and " " in next(iter(filled.values())).strip()
            if is_run:
                end = row
        return end

    def _number_columns(self) -> frozenset[int]:
        """Find the columns with a number in the first rows, and not mostly words below it."""
        found = set()
        for place in self.columns:
            cells = self.grid.take(
                self.grid.column(place, self.start, min(self.stop, self.start + _FIRST_ROWS))
            )
            if all(type(cell) is float for cell in cells[:3]):
                found.add(place)
                continue
            kinds = [is_number(cell) for cell in cells[:6] if not is_blank(cell)]
            if sum(kinds) > 1 or kinds[-1:] == [True] or any(type(cell) is float for cell in cells[6:]):
                found.add(place)
        return frozenset(found)

    def _top_headings(self) -> Iterator[int]:
        """Above the first record, rows of units, of further headings or of the columns' numbers."""
        for row in range(self.start, min(self.stop - 1, self.start + _FIRST_ROWS)):
            if not (filled := self._filled(row)):
                continue
            if not (self._holds_headings(row, filled) or self._numbers_the_columns(row, filled)):
                return
            yield row

    def _holds_headings(self, row: int, filled: dict[int, Any]) -> bool:
        if not all(isinstance(cell, str) for cell in filled.values()):
            return False
        over_numbers = [cell for place, cell in filled.items() if place in self.number_columns]
        if any(map(is_number, over_numbers)) or not any(map(self._is_heading, over_numbers)):
            return False
        others = filled.keys() - self.number_columns
        below = min(self.stop, row + 100 * _FIRST_ROWS)
        return not any(self._is_level(filled[place], place, row + 1, below) for place in others)

    def _is_level(self, text: str, place: int, start: int, stop: int) -> bool:
        return name_key(text) != self.keys[place] and self._occurs(text, place, start, stop)

    def _is_heading(self, cell: Any) -> bool:
        """Tell whether a cell over numbers is a word, and neither a value like `33g` nor a missing one."""
        if not is_word(cell) or level_key(cell) in self.options.missing:
            return False
        return bool(THOUSANDS.fullmatch(cell)) or not _STARTS_WITH_A_NUMBER.match(cell)

    def _numbers_the_columns(self, row: int, filled: dict[int, Any]) -> bool:
        """Tell whether a row is 1, 2, 3 or (1), (2), (3), and unlike the records below.

        Excel reads (1) as -1.
        """
        if len(filled) < 2 or self.options.totals == "keep":
            return False
        for count, cell in enumerate(filled.values(), 1):
            if not ((match := _COLUMN_NUMBER.fullmatch(display(cell).strip())) and int(match[1]) == count):
                return False
        unlike = 0
        for count, (place, cell) in enumerate(filled.items(), 1):
            below = self.grid.take(self.grid.column(place, row + 1, min(self.stop, row + _FIRST_ROWS)))
            values = split_cells(below).numbers
            numbers = np.zeros(0) if values is None else values[~np.isnan(values)]
            if all(map(is_word, below)) or isinstance(cell, str) and not cell.strip().isdigit():
                return True
            if len(numbers) > 3:
                is_negative = not isinstance(cell, str) and cell < 0 <= numbers.min()
                unlike += bool(is_negative or np.abs(numbers).min() > 5 * count or (numbers % 1).all())
        if unlike == 2:
            raise DataError(
                f"Row {self.grid.origin.top + row} may be a record or only number the columns; delete it if "
                "it numbers them, or add the option totals=keep."
            )
        return unlike > 2

    def _worded_rows(self, dataset: Dataset) -> list[int]:
        """Give the rows that may be headers: they repeat the header, or have a new word among numbers."""
        probes = [place for place in self.named if place in self.number_columns]
        rows: set[int] = set()
        for place in probes or [*self.number_columns, *self.named][:1]:
            column = dataset.column_at(place)
            if (words := column.words) is None or (codes := column.split.codes) is None:
                continue
            others = column.split.others
            if place in self.number_columns:
                worded = np.flatnonzero(words)
                first = np.sort(worded[np.unique(codes[worded], return_index=True)[1]])
                rows.update(first[:_MOST_WORDS].tolist())
            texts = ((code, others[code]) for code in np.unique(codes[words]).tolist())
            own = [code for code, text in texts if name_key(display(text)) == self.keys[place]]
            rows.update(np.flatnonzero(np.isin(codes, own)).tolist() if own else ())
        return sorted(row + self.start for row in rows)

    def _repeats_header(self, row: int) -> bool:
        cells = self.grid.row(row)
        return all(name_key(header_text(cells[place])) == self.keys[place] for place in self.named)

    def _above_titles(self, row: int) -> int:
        """Give the first of the blank rows and lone titles that lead up to this row."""
        while row > self.start and len(filled := self._filled(row - 1)) < 2:
            if not all(map(is_word, filled.values())):
                break
            row -= 1
        return row

    def _follows_blank(self, row: int) -> bool:
        top = self._above_titles(row)
        return top > self.start and not all(map(self._filled, range(top, row)))

    def _starts_another_table(self, row: int) -> bool:
        """Tell whether this row is the header of another table. If it only may be, the fit fails."""
        filled = self._filled(row)
        words = [cell for place, cell in filled.items() if place in self.number_columns]
        repeats = self._repeats_header(row)
        if not repeats and not (words and all(map(self._is_heading, words))):
            return False
        top, is_apart = self._above_titles(row), self._follows_blank(row)
        if top == self.start or row + 1 == self.stop and not is_apart:
            return False
        texts = {place: cell for place, cell in filled.items() if isinstance(cell, str)}
        if any(
            self._is_level(texts[place], place, self.start, row)
            for place in texts.keys() - self.number_columns
        ):
            return False
        echoes = any(name_key(text) == self.keys[place] for place, text in texts.items())
        is_header = len(set(words)) > 1 or echoes or len(filled) > 1 and all(map(label_kind, words))
        if is_apart and is_header and not repeats:
            return True
        if len(filled) == 1 and not (is_apart and (len(self.columns) == 1 or label_kind(words[0]))):
            return False  # a remark, or the title of a block of rows
        if not (is_apart or is_header):
            return False  # a record with a word among its numbers, which the column's failure names
        first, last = self.columns[0] + (not self.keys[self.columns[0]]), self.columns[-1]
        address = self.grid.origin.address
        found = listed([quoted(display(cell), 20) for cell in list(filled.values())[:2]], len(filled))
        raise DataError(
            f"Another table may start in row {self.grid.origin.top + row} ({found}); use the range "
            f"{address(self.header_row, first)}:{address(top - 1, last)}, or clear that row if the rows "
            "below it are records of the same table."
        )
