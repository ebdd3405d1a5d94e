"""Cutting a table into blocks of rows that each end in their own sum."""

from itertools import islice

import numpy as np

from xlinest.data.split import Bools, Floats
from xlinest.data.summaries.chances import sum_chance

_SLACK = 0.05
"""A number that misses a sum by a larger share than this is not examined."""
_SHORTEST_SEARCH = 64
_MOST_UNPROVEN = 6


def subtotals(table: Floats, labeled: Bools) -> dict[int, float]:
    """Find the rows that each close a block, from the top on, with their chances.

    A block starts at the first row or below a subtotal. A row right below a subtotal may sum subtotals.
    """
    size = table.shape[1]
    filled = np.nan_to_num(table)
    magnitudes = np.abs(filled).cumsum(axis=1)
    largest = np.abs(filled).max(axis=1)
    stops = np.append(np.flatnonzero(labeled), size)
    found: dict[int, float] = {}
    unsummed: list[int] = []
    start = 0
    while start < size:
        if unsummed and start - 1 in found:
            sums = filled[:, unsummed[::-1]].cumsum(axis=1)
            fewest = 1 if labeled[start] else 2
            count = fewest + _closest(filled[:, [start]], sums[:, fewest - 1 :])
            if count >= fewest:
                chance = sum_chance(table[:, start], table[:, unsummed[-count:]], labeled[start])
                if chance < (1 if labeled[start] or start == size - 1 else 1e-3):
                    found[start], unsummed[-count:] = chance, [start]
                    start += 1
                    continue
        stop = int(stops[np.searchsorted(stops, start)])
        row, chance = stop, 1.0
        if start < stop < size:
            chance = sum_chance(table[:, stop], table[:, start:stop], True)
        if chance == 1 and stop > start + 1:
            # Once the numbers of a block add up to more than the largest one, none can be their sum.
            ends = map(np.searchsorted, magnitudes, magnitudes[:, start] + 2.1 * largest, strict=True)
            end = min(stop, max(start + _SHORTEST_SEARCH, *map(int, ends)))
            sums = filled[:, start : end - 1].cumsum(axis=1)
            if not np.allclose(filled[:, start], filled[:, start + 1], rtol=1e-3, atol=0):
                sums[:, 0] = 0  # a block of one row has to be repeated in every column, and not just its year
            values, above = table[:, start + 1 : end], table[:, start : end - 1]
            low, high = np.fmin.accumulate(above, axis=1), np.fmax.accumulate(above, axis=1)
            is_off = np.abs(values - sums) > _SLACK * np.abs(values) + 1
            sums[:, (is_off & ((values < low) | (values > high))).sum(axis=0) > 1] = 0  # one may hold codes
            closest = start + 1 + _closest(filled[:, start + 1 : end], sums)
            if closest > start:
                row, chance = closest, sum_chance(table[:, closest], table[:, start:closest], False)
            if closest > start + 1 and chance == 1:  # a near miss may have hidden a true sum above it
                count = closest - start - 1
                earlier = start + 1 + _closest(filled[:, start + 1 : closest], sums[:, :count])
                if (
                    earlier > start
                    and (own := sum_chance(table[:, earlier], table[:, start:earlier], False)) < 1
                ):
                    row, chance = earlier, own
        if row == size:
            break
        if chance < 1 or not labeled[row]:
            found[row] = chance
            unsummed.append(row)
        if (
            len(found) >= _MOST_UNPROVEN
            and stop == size
            and min(islice(reversed(found.values()), _MOST_UNPROVEN)) == 1
        ):
            return {row: chance for row, chance in found.items() if chance < 1}  # these are no blocks
        start = row + 1
    return found


def heading_chance(table: Floats) -> float:
    """Give the chance that the first row would be the sum of some of the next rows, as "Top 5" is."""
    filled = np.nan_to_num(table[:, :_SHORTEST_SEARCH])
    sums = filled[:, 1:].cumsum(axis=1)[:, 1:]
    count = 2 + _closest(filled[:, :1], sums)
    return sum_chance(table[:, 0], table[:, 1 : count + 1], labeled=False) if count > 1 else 1.0


def _closest(values: Floats, sums: Floats) -> int:
    """Find where the values agree with the sums in the most digits, or give -1 if they nowhere do."""
    sizes = np.abs(values)
    misses = np.abs(values - sums)
    is_whole = values % 1 == 0
    shares = (2 * misses + np.where(is_whole, 1.0, np.minimum(0.01, 1e-3 * sizes))) / sizes
    is_near = (misses <= _SLACK * sizes) & (sizes > 0)
    scores = np.where(is_near, np.log(np.minimum(shares, 0.99)), 0.0).sum(axis=0)
    return int(scores.argmin()) if scores.any() else -1
