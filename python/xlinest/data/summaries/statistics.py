"""Finding the rows that are means, standard deviations and the like."""

from collections import Counter, defaultdict
from itertools import pairwise, takewhile
from math import prod

import numpy as np

from xlinest.data.summaries.chances import UNLIKELY, may_be_the_mean, statistic_chance, sum_chance
from xlinest.data.summaries.rows import CERTAIN, CERTAIN_IF_LABELED, MOST_CLOSING_ROWS, NumberRows


def closing_rows(rows: NumberRows) -> list[int]:
    """List the rows below all the records that are labeled as statistics. A label that recurs is a level."""

    def may_close(row: int) -> bool:
        return row in rows.labels and (rows.labels[row].is_sum or len(rows.namesakes(row)) == 1)

    first = rows.size
    while first > 2 and may_close(first - 1):
        first -= 1
    for row in filter(may_close, range(max(3, rows.size - MOST_CLOSING_ROWS), first)):
        # A proven Mean ends the records, even if rows with labels such as "95% CI" follow it.
        end = row
        while end > 3 and may_close(end - 1):
            end -= 1
        if _is_proven(rows, row, range(end)) and not _closes_one_block_of_several(rows, row):
            rows.doubtful.update(later for later in range(row, first) if not may_close(later))
            first = end
            break
    else:
        _judge_unlabeled(rows, first)
    return [row for row in range(first, rows.size) if may_close(row) and not rows.labels[row].is_sum]


def _is_proven(rows: NumberRows, row: int, block: range) -> bool:
    """Tell whether a labeled row is a statistic of these rows in a way that chance would not give."""
    chance = statistic_chance(rows.table[:, row], rows.table[:, block.start : block.stop], labeled=True)
    return not rows.labels[row].is_sum and chance is not None and chance <= CERTAIN_IF_LABELED


def _closes_one_block_of_several(rows: NumberRows, row: int) -> bool:
    """Tell whether more records follow, with a statistic of their own, as from Excel's Subtotal command."""
    labeled = [later for later in rows.labels if later >= row]
    return any(
        later > earlier + 1 and _is_proven(rows, later, range(earlier + 1, later))
        for earlier, later in pairwise(labeled)
    )


def _judge_unlabeled(rows: NumberRows, stop: int) -> None:
    """Look for last rows that each hold a statistic of the rows above, with the mean first or second."""
    for first in range(max(3, stop - MOST_CLOSING_ROWS), stop):
        last, data = range(first, stop), rows.table[:, :first]
        if not any(may_be_the_mean(rows.table[:, row], data) for row in last[:2]):
            continue
        chances = (statistic_chance(rows.table[:, row], data, labeled=False) for row in last)
        known = list(takewhile(lambda chance: chance is not None, chances))
        if len(known) == len(last) and (chance := min(filter(None, known[:2]), default=1.0)) < 1:
            chance *= sum_chance(rows.table[:, first], data, labeled=False)
            rows.judge(last, chance * (10 if first in rows.labels or rows.likeness(first) < 1 else UNLIKELY))
            return


def judge_block_statistics(rows: NumberRows, closing: list[int]) -> None:
    """Among the records a label such as Mean is a level, unless the blocks above its rows bear it out."""
    chances: dict[str, dict[int, float | None]] = defaultdict(dict)
    misses: Counter[str] = Counter()
    start = stop = after_labels = 0
    for row, label in rows.labels.items():
        if row - 1 not in rows.labels:
            start, stop = after_labels, row
        after_labels = row + 1
        key = label.text.lower() if len(rows.namesakes(row)) > 1 else ""  # as for "North mean"
        if label.is_sum or not row or not key and row in closing and not chances[key] or misses[key] > 2:
            continue
        block = rows.table[:, start:stop]
        chances[key][row] = statistic_chance(rows.table[:, row], block, True) if stop > start else None
        misses[key] += chances[key][row] is None
    # One row may disagree, since it may be the statistic of all the blocks.
    borne_out = [key for key, found in chances.items() if len(found) > 1 + misses[key] and misses[key] < 2]
    together = prod(min(1.0, 10 * own) for key in borne_out for own in chances[key].values() if own)
    for key in borne_out:
        rows.judge([row for row, own in chances[key].items() if own], together * (10 if misses[key] else 1))
        if together <= CERTAIN and key:
            rows.doubtful.update(chances[key])


def judge_labeled_statistics(rows: NumberRows, closing: list[int]) -> None:
    """A labeled statistic below all the records, or above them, has to be borne out by the numbers."""
    on_top = 0 in rows.labels and not rows.labels[0].is_sum and len(rows.namesakes(0)) == 1
    for labeled in filter(None, (closing, [0] if on_top else [])):
        data = rows.numbers(rows.records([*closing, *labeled]))
        chances = {row: statistic_chance(rows.table[:, row], data, True) for row in labeled}
        several_agree = sum(chance is not None for chance in chances.values()) > 1
        are_short = all(rows.labels[row].kind == "short" for row in labeled)
        for row, chance in chances.items():
            may_be_a_name = are_short and not several_agree and row - 1 not in rows.certain
            stands_apart = len(labeled) > 1 or row - 1 in rows.certain or rows.follows_blank(row)
            if chance is None:
                if not may_be_a_name:
                    rows.doubtful.add(row)
            elif not may_be_a_name and (stands_apart or chance <= CERTAIN_IF_LABELED):
                rows.certain.add(row)
            else:
                rows.doubtful.add(row)


def doubt_scattered_statistics(rows: NumberRows) -> None:
    """Wherever it stands, a labeled row may be a statistic of all records, or of those of its level."""
    unsettled = [own for own in rows.by_label.values() if own[0] not in rows.certain]
    for own in [own for own in unsettled if rows.labels[own[0]].kind == "statistic"][:MOST_CLOSING_ROWS]:
        records = rows.records(own)
        for codes in (np.zeros(rows.size), *(codes for _, codes in rows.texts)):
            chances = []
            for row in own[:MOST_CLOSING_ROWS]:
                peers = rows.table[:, records[codes[records] == codes[row]]]
                chances.append(statistic_chance(rows.table[:, row], peers, True) if peers.size else None)
                if chances[-1] is None:
                    break
            else:
                if prod(filter(None, chances)) <= CERTAIN_IF_LABELED:
                    rows.doubtful.update(own)
