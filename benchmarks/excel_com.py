"""Times the way from Excel's process to Python and back: xlwings' DLL and COM server, under Wine.

python -m benchmarks.excel_com

It needs what .ci/install-wine sets up. The requests are those that the add-in's VBA makes; the time that VBA
itself takes to read, compare and pack cells is not in the figures. Each is the best of three, in seconds.
"""

import contextlib
import tempfile
from itertools import chain
from pathlib import Path

from benchmarks.case import CasePart
from benchmarks.shapes import cells, stores
from benchmarks.speed import LARGE_MODEL
from benchmarks.timing import edited
from tests.hosts.excel.machine import PipMachine
from tests.hosts.excel.simulated import Excel
from xlinest.functions import FUNCTIONS
from xlinest.hosts.excel.vba import UDF_MODULE

_SLOT, _NOT_KEPT = 1, -1
_VB_TYPES = {type(None): 0, int: 5, float: 5, str: 8}


def array(*items):
    return "array", [(0, len(items) - 1)], list(items)


def by_column(rows):
    return list(chain.from_iterable(zip(*rows, strict=True)))


def sent_value(value):
    return (
        None if value is None else array(_NOT_KEPT, float(value) if type(value) is int else value, False, ".")
    )


def sent_range(rows, slot):
    bounds = [(1, len(rows)), (1, len(rows[0]))]
    values = ("array", bounds, by_column(rows)) if slot == _NOT_KEPT else None
    return array(len(rows), 1, 1, "Data", "", array(slot, values, False, "."))


def starts_with_an_error(reply):
    *_, (*_, places), (*_, others) = reply[-1]
    return places[:1] == [0] and type(others[0]) is int


class ComServer:
    def __init__(self, excel):
        excel.call("XLINEST", [[1.0], [3.0], [4.0]])
        self._process = excel.process
        self._pointer = excel.server

    def ask(self, request, *inputs):
        status, answer = self._process.invoke(self._pointer, "CallUDF", [UDF_MODULE, request, array(*inputs)])
        assert not status and not (request in FUNCTIONS and starts_with_an_error(answer)), answer
        return self._process.calls.pop()[2]

    def keep(self, rows, slot=_SLOT):
        flat = by_column(rows)
        kinds = [_VB_TYPES[type(cell)] for cell in flat]
        numbers = [cell for cell in flat if isinstance(cell, int | float)]
        texts = "".join(f"{cell}\0" for cell in flat if isinstance(cell, str))
        return self.ask("keep", slot, len(rows), ("Byte", kinds), ("Double", [*numbers, 0.0]), texts)

    def edit(self, rows, slot=_SLOT):
        rows[2][0] = edited(rows[2][0])
        return self.ask("edit", slot, array(3, 1, rows[2][0]))

    def formula(self, name, rows, slot=_SLOT):
        return self.ask(name, None, sent_range(rows, slot), sent_value(LARGE_MODEL))


@contextlib.contextmanager
def running_server():
    with tempfile.TemporaryDirectory() as folder, PipMachine(Path(folder)) as machine:
        machine.xlinest("install")
        with contextlib.closing(machine.process()) as process:
            yield ComServer(Excel(machine.addin, process))


@contextlib.contextmanager
def interface():
    """Time for `every_function` a formula whose ranges Python has kept, from an edit of its data."""

    def kept(part, data):
        if (part, data) not in slots:
            slots[part, data] = rows, slot = part.of(data), len(slots)
            server.keep(rows, slot)
        return slots[part, data]

    @contextlib.contextmanager
    def prepared(case, data):
        sent = [
            sent_range(*kept(one, data)) if isinstance(one, CasePart) else sent_value(one)
            for one in case.padded
        ]
        yield lambda: server.edit(*kept(case.arguments[0], data)) + server.ask(case.function, None, *sent)

    slots = {}
    with running_server() as server:
        yield prepared


def measure(server, count):
    rows = cells(stores(count, 50))

    def after_an_edit(ask):
        rows[2][0] = edited(rows[2][0])
        return ask()

    cases = {
        "as an array of variants": lambda: after_an_edit(lambda: server.formula("LM_COEF", rows, _NOT_KEPT)),
        "first formula on a range": lambda: after_an_edit(
            lambda: server.keep(rows) + server.formula("LM_COEF", rows)
        ),
        "after one edit": lambda: server.edit(rows) + server.formula("LM_COEF", rows),
        "a further formula": lambda: server.formula("LM_STATS", rows),
    }
    print(f"\n{count:,} rows, {LARGE_MODEL}")
    for label, case in cases.items():
        print(f"  {label:<32}{min(case() for _ in range(3)):8.4f}", flush=True)


if __name__ == "__main__":
    with running_server() as running:
        for size in (1_000, 100_000):
            measure(running, size)
