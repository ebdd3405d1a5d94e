"""Finding the rows that are sums: of the block above or below them, or of all the other rows."""

from itertools import product
from math import prod

import numpy as np

from xlinest.data.split import Bools, Floats, Ints
from xlinest.data.summaries.chances import UNLIKELY, is_about_the_sum, may_be_sums, sum_chance
from xlinest.data.summaries.rows import CERTAIN, CERTAIN_IF_LABELED, MOST_CLOSING_ROWS, POSSIBLE, NumberRows
from xlinest.data.summaries.subtotals import heading_chance, subtotals


def judge_sums(rows: NumberRows, closing: list[int]) -> None:
    """The `closing` rows are statistics, and so are no addends."""
    is_labeled = np.zeros(rows.size, bool)
    for own in rows.by_label.values():
        is_labeled[own] = rows.labels[own[0]].is_sum and not rows.is_level(own)
    if len(records := rows.records(closing)) > 2:
        _judge_subtotals(rows, records, is_labeled)
    if len(records := rows.records(closing)) > 2:
        _judge_grand_totals(rows, records, is_labeled)
    records = rows.records(closing)
    if len(records) > 2 and heading_chance(rows.numbers(records)) <= CERTAIN:
        rows.doubtful.add(int(records[0]))


def _judge_subtotals(rows: NumberRows, records: Ints, is_labeled: Bools) -> None:
    """Read the table from the top and from the bottom, each with and without a grand total first."""
    readings = [
        (*_subtotals_in_order(rows, order[skipped:], is_labeled), order is records)
        for order in (records, records[::-1])
        for skipped in (0, 1)
    ]
    chance, found, from_the_top = min(readings, key=lambda reading: reading[0])
    rows.judge([row for row in found if not is_labeled[row]], chance)
    for row, own in found.items():
        if is_labeled[row]:
            _judge_labeled(rows, row, min(own, chance * UNLIKELY), len(found) > 1 or row in records[[0, -1]])
    proven = _judge_with_grand_total(rows, records, [reading[1] for reading in readings], is_labeled)
    last = max(found.keys() & (rows.certain | rows.doubtful), default=rows.size)
    if from_the_top and not proven and 0 < rows.size - last <= MOST_CLOSING_ROWS:
        below = records[records > last]
        is_last_label = is_labeled[last] and not is_labeled[below].any()
        is_grand_total = is_last_label and (len(found) == 1 or last - 1 in found)
        are_alike = _are_in_range(rows.table[:, below], rows.numbers(rows.records(below)))
        if not is_grand_total and are_alike[:3].all():
            below = below[~are_alike]  # the records go on, as in a quarter that is still open
        # A row such as a budget may stand below the last total.
        rows.doubtful.update(row for row in below.tolist() if is_grand_total or not rows.is_remainder(row))


def _judge_with_grand_total(
    rows: NumberRows, records: Ints, candidates: list[dict[int, float]], is_labeled: Bools
) -> bool:
    """Tell whether an end row is the sum of all the rows but some subtotals, which shows those to be records.

    In "Top 5, Others, Total" no subtotal covers Others, but the total does. Each of the `candidates` is a
    set of subtotals with their chances.
    """
    best: tuple[float, list[int]] = (1.0, [])
    headings = [{int(records[at]): heading_chance(rows.numbers(records[at:]))} for at in (0, 1)]
    for end, found in product(records[[0, -1]].tolist(), candidates + headings):
        parts = {row: own for row, own in found.items() if row != end and own <= POSSIBLE}
        addends = records[~np.isin(records, [end, *parts])]
        if not parts or is_labeled[addends].any():
            continue
        if (chance := sum_chance(rows.table[:, end], rows.numbers(addends), is_labeled[end])) <= POSSIBLE:
            chance *= prod(parts.values()) * (1 if is_labeled[end] else UNLIKELY**2)
            best = min(best, (chance, [end, *parts]))
    rows.judge(best[1], best[0])
    return best[0] <= POSSIBLE


def _are_in_range(others: Floats, records: Floats) -> Bools:
    """Tell which of the other rows have numbers of the records' size in every column."""
    low = np.fmin.reduce(records, axis=1, initial=np.inf, keepdims=True)
    high = np.fmax.reduce(records, axis=1, initial=-np.inf, keepdims=True)
    return np.asarray(((others >= low - np.abs(low)) & (others <= high + np.abs(high))).all(axis=0))


def _judge_labeled(rows: NumberRows, row: int, chance: float, is_expected: bool) -> None:
    """The plain word Total, where a total is expected, needs the least evidence."""
    is_plain = rows.labels[row].kind == "sum" or len(rows.labels) > 1
    rows.judge([row], chance, POSSIBLE if is_plain and is_expected else CERTAIN_IF_LABELED / 10)


def _subtotals_in_order(rows: NumberRows, order: Ints, is_labeled: Bools) -> tuple[float, dict[int, float]]:
    """Give the chance of all the subtotals that follow their blocks in this order, and each one's own."""
    found = subtotals(rows.numbers(order), is_labeled[order])
    chances = {int(order[place]): chance for place, chance in found.items()}
    if any(is_labeled[row] for row in chances):
        # Where subtotals have labels, a row without one has to make its own case.
        chances = {row: chance for row, chance in chances.items() if is_labeled[row] or chance <= CERTAIN}
        return prod(chances.values()), chances
    # Each subtotal was the best of several rows, and one with no evidence speaks against the others.
    together = prod(min(2.0, 3 * chance) for chance in found.values())
    if len(found) > 1 and len(order) - 1 in found and not is_labeled[order[1:]].any():
        return together, chances
    # The blocks stop short of the end, so further subtotals may have been missed, and none is certain.
    evident = {row: chance for row, chance in chances.items() if chance <= POSSIBLE and row != order[-1]}
    return max(together * UNLIKELY**2, 2 * CERTAIN) if evident else 1.0, evident


def _judge_grand_totals(rows: NumberRows, records: Ints, is_labeled: Bools) -> None:
    """A total of all the others stands at an end or, once the table is sorted, holds the largest number."""
    table, ends = rows.table, records[[0, -1]].tolist()
    largest = records[np.nan_to_num(np.abs(rows.numbers(records))).argmax(axis=1)]
    largest = largest[
        is_labeled[largest] | may_be_sums(table[:, largest], rows.numbers(records[~is_labeled[records]]))
    ]
    is_repeated = np.array_equal(table[:, ends[0]], table[:, ends[1]], equal_nan=True)
    for row in {*ends, *largest.tolist()}:
        left_out = ends if is_repeated and row in ends else [row]
        others = rows.numbers(records[~np.isin(records, left_out) & ~is_labeled[records]])
        chance = sum_chance(table[:, row], others, is_labeled[row])
        if is_labeled[row]:
            _judge_labeled(rows, row, chance, is_expected=row in ends)
        elif others.shape[1] > 2 and chance < 1:
            rows.judge([row], chance * rows.likeness(row) * (1 if row in ends else UNLIKELY))
        elif row in ends and is_about_the_sum(table[:, row], others) and rows.likeness(row) <= 1:
            rows.doubtful.add(row)
