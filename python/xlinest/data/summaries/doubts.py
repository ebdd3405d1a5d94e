"""Rows whose numbers prove nothing, but which look or stand like summaries."""

from itertools import pairwise, product
from math import prod

import numpy as np

from xlinest.cells.values import display
from xlinest.data.split import Floats
from xlinest.data.summaries.chances import UNLIKELY, last_digit, statistic_chance, sum_chance
from xlinest.data.summaries.rows import (
    CERTAIN,
    CERTAIN_IF_LABELED,
    HALF,
    MOST_CLOSING_ROWS,
    NumberRows,
)

_MOST_RESULTS = 50
_MOST_PIVOT_ROWS = 2000
_OUT_OF_SCALE = 20
_MOSTLY = 0.8
_TIED = 0.02
"""With a larger chance than this, a row that equals a maximum or a median is a record that ties with it."""


def doubt_labeled_sums(rows: NumberRows, closing: list[int]) -> None:
    """A total that its numbers do not bear out may be that of filtered rows, or of rows since deleted."""
    last = min(closing, default=rows.size) - 1
    has_subtotals = sum(row in rows.labels for row in rows.certain) > 1
    for own in rows.by_label.values():
        if not rows.labels[own[0]].is_sum or rows.certain.issuperset(own) or rows.is_level(own):
            continue
        at_an_edge = any(
            not 0 < row < last
            or rows.follows_blank(row)
            or rows.follows_blank(row + 1)
            or row + 1 in rows.labels
            for row in own
        )
        if at_an_edge or has_subtotals or rows.stand_out(own):
            rows.doubtful.update(own)
    # Sorting scatters the subtotals, but together they still add up to the records.
    scattered = [row for row, label in rows.labels.items() if label.is_sum and row not in rows.certain]
    if len(scattered) > 1 and len(records := rows.records([*closing, *scattered])) > len(scattered):
        together = np.nansum(rows.table[:, scattered], axis=1)
        if sum_chance(together, rows.numbers(records), labeled=True) <= CERTAIN_IF_LABELED:
            rows.doubtful.update(scattered)


def doubt_group_totals_at_an_end(rows: NumberRows, closing: list[int]) -> None:
    """A few rows that together add up to all the others may be totals of groups, as quarters are of months.

    Two sets of shares add up alike too, so this is never certain.
    """
    records = rows.records([*closing, *(row for row, label in rows.labels.items() if label.kind == "sum")])
    whole = np.nansum(rows.numbers(records), axis=1, keepdims=True)
    for ends, skipped in product((records, records[::-1]), (0, 1)):  # a grand total may come first
        first = rows.table[:, ends[skipped:][: min(MOST_CLOSING_ROWS, len(ends) // 3)]]
        sums = np.nan_to_num(first).cumsum(axis=1)
        totals = whole - np.nansum(rows.table[:, ends[:skipped]], axis=1, keepdims=True)
        is_half = (sums != 0) & np.isclose(2 * sums, totals, rtol=HALF, atol=0)
        for count in (np.flatnonzero(is_half[:, 1:].any(axis=0)) + 2).tolist():
            total = np.where(np.isnan(first[:, :count]).all(axis=1), np.nan, sums[:, count - 1])
            if sum_chance(total, rows.numbers(ends[skipped + count :]), labeled=True) <= CERTAIN / UNLIKELY:
                rows.doubtful.update(ends[: skipped + count].tolist())


def doubt_means_of_blocks(rows: NumberRows) -> None:
    """Each group's mean may stand above its rows, as in a PivotTable of averages, or below them."""
    if rows.size > _MOST_PIVOT_ROWS:
        return
    has_grand_total = rows.size - 1 in rows.labels
    every = np.arange(rows.size)
    for order in (every, every[::-1], every[:-1], every[-2::-1])[: 4 if has_grand_total else 2]:
        table = rows.numbers(order)
        blocks = _blocks_after_means(table)
        if len(blocks) < 2:
            continue
        chances = (
            statistic_chance(table[:, head], table[:, head + 1 : stop], False) for head, stop in blocks
        )
        most = _TIED if len(order) < rows.size else CERTAIN_IF_LABELED / 10 ** min(len(blocks), 3)
        if prod(chance or 1.0 for chance in chances) <= most:
            rows.doubtful.update(int(order[head]) for head, _ in blocks)
            return


def _blocks_after_means(table: Floats) -> list[tuple[int, int]]:
    """Cut all the rows into ranges that each start with the mean of their other rows, or give none."""
    heads = [0]
    while heads[-1] < table.shape[1]:
        head, below = table[:, [heads[-1]]], table[:, heads[-1] + 1 :]
        means = np.nancumsum(below, axis=1) / (~np.isnan(below)).cumsum(axis=1)
        rounding = [[0.5001 * last_digit(value)] for value in head[:, 0].tolist()]
        agree = (np.isnan(head) | (np.abs(means - head) <= rounding)).all(axis=0)
        if not agree.any():
            return []
        heads.append(heads[-1] + 2 + int(agree.argmax()))
    return list(pairwise(heads))


def doubt_neighbors_of_statistics(rows: NumberRows) -> None:
    """Statistics come in runs, so a row beside one is suspect if it is labeled as another, or is another."""
    suspects = rows.certain | rows.doubtful
    for start, step in product(sorted(suspects & rows.labels.keys())[:_MOST_PIVOT_ROWS], (-1, 1)):
        if rows.labels[start].is_sum:
            continue
        is_at_an_end = min(start, rows.size - 1 - start) < MOST_CLOSING_ROWS
        may_be_of_all = is_at_an_end and len(rows.namesakes(start)) == 1
        row = start + step
        while 0 <= row < rows.size and row not in suspects:
            if row not in rows.labels or rows.labels[row].kind == "short" and len(rows.namesakes(row)) == 1:
                if not may_be_of_all or len(others := rows.records([row, *rows.labels])) < 2:
                    break
                if (statistic_chance(rows.table[:, row], rows.table[:, others], True) or 1.0) > _TIED:
                    break
            rows.doubtful.add(row)
            row += step


def doubt_lookalikes(rows: NumberRows) -> None:
    """If all the subtotals share a word, or a blank label, a few more such rows may be subtotals too."""
    found = sorted(rows.certain - rows.labels.keys())
    for split, codes in rows.texts if len(found) > 1 else ():
        words = [set(display(cell).lower().split()) or {""} for cell in split.others] + [set()]
        for word in set.intersection(*(words[code] for code in codes[found].tolist())):
            alike = np.flatnonzero(np.array([word in own for own in words])[codes]).tolist()
            if len(alike) < max(2 * len(found), rows.size / 3):
                rows.doubtful.update(alike)


def doubt_rows_set_apart(rows: NumberRows) -> None:
    """Below a blank row, the last rows may be results that were worked out from the table."""
    gaps = (np.flatnonzero(np.diff(rows.positions) > 1) + 1).tolist()
    for first in (row for row in gaps if row >= rows.size - _MOST_RESULTS and rows.follows_blank(row)):
        # Where blank rows stand between all the groups, a last group of one row is like any other.
        is_one_more_group = gaps[0] < first and len(gaps) - gaps.index(first) == rows.size - first
        is_only_blank = not any(rows.follows_blank(row) for row in gaps if row != first)
        if not is_one_more_group and _has_no_level(rows, first) or is_only_blank and _is_unlike(rows, first):
            rows.doubtful.update(range(first, rows.size))
            return
        if holds_years(rows, first):  # it is the header of another table
            rows.doubtful.update(range(first, rows.size))
            return


def _has_no_level(rows: NumberRows, first: int) -> bool:
    """Tell whether a column holds levels above this row, and from it on only texts that occur once."""
    for split, codes in rows.texts:
        is_text = np.array([isinstance(cell, str) and cell != "" for cell in split.others] + [False])
        recurs = (is_text & (np.bincount(codes % len(is_text), minlength=len(is_text)) > 1))[codes]
        if recurs[:first].mean() > _MOSTLY and not recurs[first:].any():
            return True
    return False


def _is_unlike(rows: NumberRows, first: int) -> bool:
    """Tell whether the rows from this one on are not like records.

    They name a statistic or all are one, or they are on another scale, or they leave a full column empty.
    """
    if any(
        row >= first and label.kind == "statistic" and len(rows.namesakes(row)) == 1
        for row, label in rows.labels.items()
    ):
        return True
    above, below = rows.table[:, :first], rows.table[:, first:]
    if first > 2 * (rows.size - first):
        if len(above) > 1 and all(statistic_chance(row, above, labeled=True) for row in below.T):
            return True
        smallest = np.fmin.reduce(np.abs(above), axis=1)
        if (_OUT_OF_SCALE * np.fmax.reduce(np.abs(below), axis=1) < smallest).all():
            return True
    gaps = np.isnan(rows.table)
    return first > 2 and bool((~gaps[:, :first].any(axis=1) & gaps[:, first:].all(axis=1)).any())


def holds_years(rows: NumberRows, row: int) -> bool:
    """Tell whether a row's numbers are years, in two or more columns that hold no other year."""
    values = rows.table[:, row]
    filled = ~np.isnan(values)
    if filled.sum() < 2 or not are_years(values[filled].tolist()):
        return False
    table = rows.table[filled]
    return bool((((table >= 1950) & (table <= 2050)).sum(axis=1) == 1).all())


def are_years(values: list[float]) -> bool:
    return all(1950 <= value <= 2050 and value.is_integer() for value in values)
