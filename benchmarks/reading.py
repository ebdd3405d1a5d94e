"""How often the reader errs on generated sheets: `python -m benchmarks.reading [sheets] [seed]`.

Each sheet has 8 to 100 records. It is right if just those are used, and refused if it gives a message.
"""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from xlinest import Block, XlinestError
from xlinest.data.extent import table_in
from xlinest.data.grid import Grid
from xlinest.data.header import find_header
from xlinest.data.sample import Sample
from xlinest.language.formula import names_in, read_formula
from xlinest.language.options import DEFAULTS

Random = np.random.Generator
Rows = list[list[Any]]
OTHER_LANGUAGES = [
    "Summe",
    "Totaal",
    "合計",
    "Итого",
    "Yhteensä",
    "Kokku",
    "Samtals",
    "Jumla",
    "Tổng cộng",
    "Cyfanswm",
]
"""The last five are not among the labels that the reader knows."""


class Record(list[Any]):
    """A row of real data."""


class SimulatedSheet(NamedTuple):
    rows: Rows
    model: str


def records(*columns: Any) -> Rows:
    return [Record(row) for row in zip(*(np.asarray(column).tolist() for column in columns), strict=True)]


def names(size: int) -> list[str]:
    return [f"place {number}" for number in range(size)]


def amounts(rng: Random, size: int) -> Any:
    """Draw skewed amounts, with 0 to 2 decimals."""
    return rng.lognormal(rng.uniform(2, 8), rng.uniform(0.3, 2), size).round(rng.integers(3))


def ratings(rng: Random, size: int) -> SimulatedSheet:
    rating = rng.integers(4, size=size)
    score = np.clip(rating + 2 + rng.normal(0, 1, size), 1, 5).round(rng.integers(2))
    levels = np.array(["Poor", "Average", "Good", "Excellent"])[rating]
    return SimulatedSheet([["rating", "score"], *records(levels, score)], "score ~ rating")


def signed_scores(rng: Random, size: int) -> SimulatedSheet:
    columns = rng.normal(0, rng.choice([1, 3, 10]), (rng.integers(1, 3), size)).round(rng.integers(2))
    return SimulatedSheet([["change", "before"][: len(columns)], *records(*columns)], "change ~ .")


def rare_counts(rng: Random, size: int) -> SimulatedSheet:
    counts = rng.negative_binomial(1, rng.uniform(0.3, 0.9), (2, size)).astype(float)
    if rng.random() < 0.5:
        return SimulatedSheet([["cases"], *records(counts[0])], "cases ~ 1")
    return SimulatedSheet([["site", "cases", "deaths"], *records(names(size), *counts)], "deaths ~ cases")


def skewed_amounts(rng: Random, size: int) -> SimulatedSheet:
    x = amounts(rng, size)
    y = (x * rng.lognormal(1, rng.choice([0, 0.05, 0.5]), size)).round(rng.integers(3))
    order = [np.arange(size), x.argsort(), x.argsort()[::-1]][rng.integers(3)]
    return SimulatedSheet([["name", "x", "y"], *records(names(size), x[order], y[order])], "y ~ x")


def output_beside(rng: Random, size: int) -> SimulatedSheet:
    rows = [["group", "score"], *records(rng.choice(["a", "b"], size), rng.integers(1, 6, size) * 1.0)]
    output: Rows = [
        ["Anova: Single Factor"],
        [],
        ["Groups", "Count", "Sum", "Average"],
        ["a", 4.0, 14.0, 3.5],
    ]
    output += [["b", 4.0, 18.0, 4.5], [], ["Mean", 4.0], ["SD", 1.0], ["Total", 32.0, 7.0]]
    for offset, cells in enumerate(output, int(rng.integers(size))):
        rows += [[None, None] for _ in range(offset + 1 - len(rows))]
        rows[offset] += [None, *cells]
    return SimulatedSheet(rows, "score ~ group")


def dose_series(rng: Random, size: int) -> SimulatedSheet:
    doses = rng.choice([1, 0.5, 25]) * rng.choice([2, 2, 3]) ** np.arange(rng.integers(4, 13), dtype=float)
    dose = np.resize(doses[:: rng.choice([1, -1])], size if rng.random() < 0.5 else len(doses))
    signal = (dose * rng.normal(12, 0.3, len(dose))).round(1)
    return SimulatedSheet([["dose", "signal"], *records(dose, signal)], "signal ~ dose")


def groups_with_gaps(rng: Random, size: int) -> SimulatedSheet:
    group = np.sort(rng.choice(["Max", "Min", "Mean Creek", "N", "SE"], size))
    rows: Rows = [["g", "x", "y"]]
    for row in records(group, rng.integers(0, 30, size) * 1.0, amounts(rng, size)):
        rows += [[None] * 3, row] if len(rows) > 1 and row[0] != rows[-1][0] else [row]
    return SimulatedSheet(rows, "y ~ x")


def a_name_like_a_label(rng: Random, size: int) -> SimulatedSheet:
    """One record, neither first nor last, is called Total Recall or the like."""
    titles = names(size)
    titles[rng.integers(1, size - 1)] = str(rng.choice(["Total Recall", "Mean Girls", "Sum 41", "Max"]))
    return SimulatedSheet(
        [["title", "x", "y"], *records(titles, amounts(rng, size), amounts(rng, size))], "y ~ x"
    )


def yearly_panel(rng: Random, size: int) -> SimulatedSheet:
    firm, year = np.arange(size) % 3, 2000.0 + np.arange(size) // 3
    sales = (rng.lognormal(5, 1, 3)[firm] * rng.normal(1, 0.1, size)).round()
    return SimulatedSheet(
        [["year", "firm", "sales"], *records(year, np.array([*"ABC"])[firm], sales)], "sales ~ year"
    )


def wide_survey(rng: Random, size: int) -> SimulatedSheet:
    answers = rng.integers(0, 6, (12, size)) * 1.0
    header = ["id", "income", *(f"q{number}" for number in range(12))]
    return SimulatedSheet(
        [header, *records(np.arange(1.0, size + 1), amounts(rng, size), *answers)], "q1 ~ q2"
    )


def many_columns(rng: Random, size: int) -> SimulatedSheet:
    counts, flags = rng.poisson(rng.uniform(1, 20, (6, 1)), (6, size)), rng.integers(0, 2, (6, size))
    x, z = rng.normal(10, 4, (2, size)).round(2)
    header = ["cost", "x", "z", "total", *(f"c{number}" for number in range(12))]
    columns = [amounts(rng, size), x, z, x + z, *(counts * 1.0), *(flags * 1.0)]
    return SimulatedSheet([header, *records(*columns)], "cost ~ x")


def even_steps(rng: Random, size: int) -> SimulatedSheet:
    steps = np.arange(1.0, size + 1)[:: rng.choice([1, -1])]
    y = steps * rng.choice([1, 7, 1e5]) + rng.integers(0, 3, size)
    return SimulatedSheet(
        [["y", "x", "day"], *records(y, steps * rng.choice([1, 5, 1e-5]), 45000 + steps**2)], "y ~ x"
    )


def _regions(rng: Random, size: int) -> tuple[Any, Rows]:
    """Make the exact values of two columns, and the rows that show them rounded."""
    x = rng.lognormal(rng.uniform(2, 7), rng.uniform(0.2, 1.2), size)
    exact = np.array([x, x * rng.lognormal(2, 0.3, size)])
    return exact, records(names(size), *exact.round())


def _with_header(rows: Rows, model: str = "y ~ x") -> SimulatedSheet:
    return SimulatedSheet([["name", "x", "y", "ratio"][: len(rows[0])], *rows], model)


def _any_label(rng: Random) -> str | None:
    return [None, "Total", "Whole country", *OTHER_LANGUAGES][rng.integers(3 + len(OTHER_LANGUAGES))]


def rounded_total(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    return _with_header([*rows, ["Total", *exact.sum(axis=1).round().tolist()]])


def total_in_another_language(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    return _with_header([*rows, [str(rng.choice(OTHER_LANGUAGES)), *exact.sum(axis=1).round().tolist()]])


def total_on_top(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    return _with_header([[_any_label(rng), *exact.sum(axis=1).round().tolist()], *rows])


def subtotals_in_blocks(rng: Random, size: int) -> SimulatedSheet:
    """Subtotals below or above their blocks, with or without a grand total."""
    exact, rows = _regions(rng, size)
    label, on_top = _any_label(rng), rng.random() < 0.3
    cuts = np.unique(rng.integers(1, size, rng.integers(1, 2 + size // 6)))
    lines: Rows = []
    for block in np.split(np.arange(size), cuts):
        subtotal = [label and f"Zone {block[0]} {label}", *exact[:, block].sum(axis=1).round().tolist()]
        own = [rows[row] for row in block]
        lines += [subtotal, *own] if on_top else [*own, subtotal]
    return _with_header(lines + [[label, *exact.sum(axis=1).round().tolist()]] * rng.integers(2))


def total_beside_a_ratio(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    rows.append([_any_label(rng), *exact.sum(axis=1).round().tolist()])
    for row in rows:
        row.append(round(row[2] / max(row[1], 1), 3))
    return _with_header(rows, str(rng.choice(["y ~ x", "ratio ~ x", "ratio ~ 1"])))


def filtered_total(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    return _with_header([*rows, ["Total", *exact[:, ::2].sum(axis=1).round().tolist()]])


def statistics_below(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    shown = exact.round()
    statistics = {"Mean": shown.mean(axis=1), "SD": shown.std(axis=1, ddof=1), "Max": shown.max(axis=1)}
    chosen = list(statistics.items())[: rng.integers(1, 4)]
    is_labeled, decimals = rng.random() < 0.7, rng.choice([2, 9])
    below = [[label if is_labeled else None, *values.round(decimals).tolist()] for label, values in chosen]
    return _with_header(rows + below)


def means_in_blocks(rng: Random, size: int) -> SimulatedSheet:
    exact, rows = _regions(rng, size)
    lines: Rows = []
    for block in np.array_split(np.arange(size), rng.integers(2, 2 + size // 4)):
        means = exact.round()[:, block].mean(axis=1).round(2).tolist()
        lines += [*(rows[row] for row in block), ["Average", *means]]
    return _with_header(lines)


def total_of_signed_amounts(rng: Random, size: int) -> SimulatedSheet:
    values = rng.normal(200, 3000, (2, size)).round(2)
    return _with_header([*records(names(size), *values), [_any_label(rng), *values.sum(axis=1).tolist()]])


Kind = Callable[[Random, int], SimulatedSheet]
CLEAN: list[Kind] = [
    ratings, signed_scores, rare_counts, skewed_amounts, output_beside, dose_series, groups_with_gaps,
    a_name_like_a_label, yearly_panel, wide_survey, many_columns, even_steps,
]  # fmt: skip
WITH_SUMMARIES: list[Kind] = [
    rounded_total, total_in_another_language, total_on_top, subtotals_in_blocks, total_beside_a_ratio,
    filtered_total, statistics_below, means_in_blocks, total_of_signed_amounts,
]  # fmt: skip


def outcome(sheet: SimulatedSheet) -> str:
    grid, wanted = Grid(Block(sheet.rows)), names_in(sheet.model)
    try:
        with np.errstate(all="ignore"):
            dataset = table_in(grid, find_header(grid, wanted), wanted)
            used = set(Sample(dataset, [read_formula(sheet.model, dataset)], DEFAULTS).positions.tolist())
    except XlinestError:
        return "refused"
    real = {row for row, cells in enumerate(sheet.rows[1:]) if isinstance(cells, Record)}
    return "record lost" if real - used else "summary fitted" if used - real else "right"


def generated(kind: Kind, seed: int, number: int) -> SimulatedSheet:
    """Small sheets are the hard ones, so the number of rows is uniform in its logarithm."""
    rng = np.random.default_rng([seed, number])
    return kind(rng, round(8 * 12.5 ** rng.random()))


def outcomes(kind: Kind, count: int, seed: int = 0) -> Counter[str]:
    return Counter(outcome(generated(kind, seed, number)) for number in range(count))


def main(count: int = 2000, seed: int = 0) -> None:
    columns = ["right", "refused", "record lost", "summary fitted"]
    print(f"| sheets | {' | '.join(columns)} |\n|---|---:|---:|---:|---:|")
    for kind in CLEAN + WITH_SUMMARIES:
        found = outcomes(kind, count, seed)
        print(f"| {kind.__name__.replace('_', ' ')} | {' | '.join(str(found[name]) for name in columns)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
