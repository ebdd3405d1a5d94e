"""The clocks, the running R and the tables that all benchmarks of speed share."""

import contextlib
import math
import os
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path

import pandas as pd
from tabulate import tabulate

import xlinest


def processor_time() -> float:
    """Give the processor time of this process and of its children that have ended."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def seconds(action, clock=time.perf_counter) -> float:
    start = clock()
    action()
    return clock() - start


def best(measure, patience: float = 2.0) -> float:
    """Give the least that `measure` returns in `patience` seconds, or in 3 runs unless they are long."""
    times, start = [measure()], time.perf_counter()
    while (spent := time.perf_counter() - start + times[0]) < patience * (5 if len(times) < 3 else 1):
        if math.isnan(spent):
            break
        times.append(measure())
    return min(times)


def peak_bytes(action) -> int:
    """Give the most memory that the action holds at once."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def answered(name, *args):
    result = xlinest.call(name, *args)
    assert not isinstance(result[0][0], xlinest.CellError), result
    return result


def after_an_edit(rows, action, clock=time.perf_counter) -> float:
    """Time the action after changing a cell, as in a sheet, so that no cache answers."""
    rows[2][0] = edited(rows[2][0])
    return seconds(action, clock)


def edited(cell):
    """Give a cell's next value. A text only gains a space, so it stays the same level."""
    return f"{cell} " if isinstance(cell, str) else cell + 1


class R:
    """A running R that times code on a data frame. Without Rscript on the PATH, every time is NaN."""

    def __init__(self, by_processor: bool = False) -> None:
        self._by_processor = by_processor
        self._stack = contextlib.ExitStack()
        self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        self._files: dict[int, tuple[pd.DataFrame, Path]] = {}
        self._process = shutil.which("Rscript") and self._stack.enter_context(
            subprocess.Popen(
                ["Rscript", Path(__file__).with_name("timer.R")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def seconds(self, frame: pd.DataFrame, code: str) -> float:
        """Time one run of the code, which finds the frame in `d` with its factors coded."""
        if not self._process:
            return math.nan
        if id(frame) not in self._files:
            frame.to_csv(file := self._folder / f"{len(self._files)}.csv", index=False)
            self._files[id(frame)] = frame, file
        print(self._files[id(frame)][1], code, sep="\t", file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline().replace("NA", "nan").split()
        assert answer, f"R failed on {code}"
        return float(answer[self._by_processor])


def figure(value: float) -> str:
    """Write a time or a ratio in about three digits. What was not measured is blank."""
    return "" if math.isnan(value) else f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def print_table(title: str, rows: list[dict]) -> None:
    """Print the rows as a Markdown table whose headers are their keys."""
    texts = [
        {name: cell if isinstance(cell, str) else figure(cell) for name, cell in row.items()} for row in rows
    ]
    if texts:
        headers = dict.fromkeys(name for row in rows for name in row)
        sides = ["left", *["right"] * (len(headers) - 1)]
        table = tabulate(texts, "keys", "pipe", disable_numparse=True, colalign=sides)
        print(f"\n## {title}\n\n{table}", flush=True)
