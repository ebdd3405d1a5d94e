"""Every function, on small and on large data, through every interface, beside its counterpart in R.

python -m benchmarks.every_function [--through call fit ...] [--only LM_COEF absorb ...] [--processor]

It prints Markdown tables. Each time is the best of several runs, or the only one if that is long. R is used
if Rscript is on the PATH. Calc, COM and the browser need what their own benchmarks need, and are left out
with a reason if they do not start. The exit status is 1 if a call fails or grows too fast with its rows.
"""

import argparse
import contextlib
import copy
import importlib
import math
import sys
import time
from collections import defaultdict
from functools import partial

import xlinest
from benchmarks import interfaces, shapes
from benchmarks.case import SMALL, Case, data_of
from benchmarks.cases import CASES, WIDE_TABLES
from benchmarks.timing import R, best, peak_bytes, print_table, processor_time, seconds

IN_PYTHON = {
    "call": interfaces.through_call,
    "fit": interfaces.through_fit,
    "cli": interfaces.through_command_line,
}
HOSTS = {"com": "excel_com", "calc": "calc", "browser": "browser"}
"""Each host's module in this folder."""
PARTS = [*IN_PYTHON, *HOSTS, "r", "growth", "wide"]
PATIENCE = 0.12  # seconds spent on repeating one measurement
MOST_GROWTH = 12
WIDE_ROWS, WIDE_COLUMNS = 4_000, 1_900


class Run:
    def __init__(self, cases: list[Case], by_processor: bool) -> None:
        self.cases, self.by_processor = cases, by_processor
        self.clock = processor_time if by_processor else time.perf_counter
        self.times: dict[tuple[Case, int], dict[str, float]] = defaultdict(dict)
        """The seconds of each case at each size, by the interface or by R's package."""
        self.failures: list[str] = []

    def _jobs(self, cases: list[Case]) -> list[tuple[Case, int]]:
        """List the cases with the small ones first, so that the data changes seldom."""
        return [(case, case.sizes[which]) for which in (0, 1) for case in cases if case.sizes[which]]

    @contextlib.contextmanager
    def _noting_failure(self, what: str):
        try:
            yield
        except Exception as failure:
            self.failures.append(f"{what}: {failure!r:.300}")

    def time_interface(self, name: str) -> None:
        cases = self.cases if name in ("call", "fit") else [case for case in self.cases if not case.label]
        with self._noting_failure(name), self._started(name) as prepared:
            for case, size in self._jobs(cases):
                with (
                    self._noting_failure(f"{case.name} through {name}"),
                    prepared(case, data_of(case.shape, size)) as measure,
                ):
                    if measure and size == SMALL and name != "cli":
                        measure()  # a function's first call imports its modules
                    if measure:
                        self.times[case, size][name] = best(measure, 0 if name == "cli" else PATIENCE)

    def _started(self, name: str):
        if name in IN_PYTHON:
            return IN_PYTHON[name](self.clock)
        return importlib.import_module(f"benchmarks.{HOSTS[name]}").interface()

    def time_r(self) -> None:
        with R(self.by_processor) as r:
            for case, size in self._jobs(self.cases):
                for package, code in case.peers.items():
                    measure = partial(r.seconds, data_of(case.shape, size).frame, code)
                    self.times[case, size][package] = best(measure, PATIENCE)

    def print_times(self, which: int, title: str, through: list[str]) -> None:
        rows = []
        for case in (case for case in self.cases if self.times.get((case, case.sizes[which]))):
            size = case.sizes[which]
            own = defaultdict(lambda: math.nan, self.times[case, size])
            for package in case.peers or [""]:
                row = {"function": case.name, "rows": f"{size:,}"}
                row |= {name: 1000 * own[name] for name in through}
                row |= {"R": 1000 * own[package], "package": package}
                row |= {
                    f"R / {name}": own[package] / own[name] for name in through if name in ("call", "fit")
                }
                rows.append(row)
        print_table(f"{title}, in milliseconds", rows)

    def print_growth(self) -> None:
        """The sizes take turns, since the limit leaves little room for noise."""
        rows = []
        with interfaces.through_call(self.clock) as prepared:
            for case in (case for case in self.cases if not case.label):
                few, many = (data_of(case.shape, case.sizes[1] // share) for share in (10, 1))
                with (
                    self._noting_failure(case.name),
                    prepared(case, few) as small,
                    prepared(case, many) as large,
                ):
                    turns = [(small(), large()) for _ in range(7)]
                    slower = min(turn[1] for turn in turns) / min(turn[0] for turn in turns)
                    larger = peak_bytes(large) / peak_bytes(small)
                    rows.append({"function": case.name, "time": slower, "memory": larger})
                    assert max(slower, larger) <= MOST_GROWTH, f"it grows over {MOST_GROWTH} times"
        print_table("The cost of ten times the rows, through `call`", rows)

    def print_wide(self) -> None:
        """Each table starts from a copy of one fresh fit, so that none gains from the work of another."""
        frame, rows = shapes.frame(shapes.wide(WIDE_ROWS, WIDE_COLUMNS)), []
        wanted = {case.function for case in self.cases}
        for options, tables in (({}, WIDE_TABLES), ({"se": "HC3"}, {"coef": (), "anova": ()})):
            start = self.clock()
            fit = xlinest.fit(frame, "y ~ .", **options)
            fitting = self.clock() - start
            if not options:
                whole_fit = fitting + seconds(copy.deepcopy(fit).coef, self.clock)
            for method, arguments in tables.items():
                if (name := f"LM_{method.upper()}") in wanted:
                    with self._noting_failure(f"{name} on wide data"):
                        table = partial(getattr(copy.deepcopy(fit), method), *arguments)
                        took = fitting + seconds(table, self.clock)
                        label = ", ".join([name, *options.values()])
                        rows.append({"function": label, "seconds": took, "times LM_COEF": took / whole_fit})
        print_table(f"{WIDE_COLUMNS:,} columns by {WIDE_ROWS:,} rows, through `fit`, with the fit", rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--through", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--only", nargs="+", default=[""], help="the cases whose names hold one of these")
    parser.add_argument("--processor", action="store_true", help="use processor time, except in the hosts")
    asked = parser.parse_args()
    run = Run([case for case in CASES if any(part in case.name for part in asked.only)], asked.processor)
    through = [name for name in (*IN_PYTHON, *HOSTS) if name in asked.through]

    def print_times() -> None:
        run.print_times(0, "Small data", through)
        run.print_times(1, "Large data", through)

    steps = {name: partial(run.time_interface, name) for name in through}
    steps |= {"r": run.time_r, "times": print_times, "growth": run.print_growth, "wide": run.print_wide}
    for name, step in steps.items():
        if name in (*asked.through, "times"):
            print(f"({name} took {seconds(step):.0f} s)", file=sys.stderr)
    for failure in run.failures:
        print(f"\nFailed: {failure}")
    return 1 if run.failures else 0


if __name__ == "__main__":
    sys.exit(main())
