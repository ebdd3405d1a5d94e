import os
import signal
import sys
from pathlib import Path

import pytest

from tests.hosts.calc.fixtures import require_calc
from tests.hosts.calc.office import Office, wait_for
from tests.hosts.calc.stand_ins import WORKER, installed, prepare_worker, replace_python
from xlinest import CellError


@pytest.fixture
def office(tmp_path):
    require_calc()
    with Office(tmp_path) as office:
        yield office


def lose_patience_after(office, seconds):
    link = installed(office, "link.py")
    link.write_text(link.read_text().replace("PATIENCE = 60", f"PATIENCE = {seconds}"))


def line(office):
    book = office.new()
    book.write("A1", [["y", "x"], [3, 1], [5, 2], [7, 3]])
    book.enter("D1:E1", '=INDEX(LM_COEF(A1:B4,"y ~ x"),3,2)')
    book.enter("D2:E2", "=XLINEST(A2:A4,B2:B4)")
    return book


def test_one_worker_serves_all_and_is_replaced_when_it_dies(office):
    book = line(office)
    assert line(office).read("D2:E2") == book.read("D2:E2") == [[2, 1]]
    (first,) = office.children(WORKER)
    os.kill(first, signal.SIGKILL)
    book.recalculate()  # the new worker has to be sent the data again, although it has not changed
    assert book.read("D1:D2") == [[2], [2]]
    (second,) = office.children(WORKER)
    assert second != first


def test_the_worker_ends_with_calc(office):
    book = line(office)
    assert book.read("D2") == [[2]]
    (worker,) = office.children(WORKER)
    os.kill(int(Path(f"/proc/{worker}/stat").read_text().split()[3]), signal.SIGKILL)
    wait_for(lambda: not office.children(WORKER), "the worker to end")


def test_a_missing_or_failing_python_gives_a_sentence(office):
    python = replace_python(office, "exit 1")
    book = line(office)
    ((error, sentence),) = book.read("D2:E2")
    assert error is CellError.VALUE and "xlinest doctor calc" in sentence
    python.unlink()
    book.recalculate()
    ((error, sentence),) = book.read("D2:E2")
    assert error is CellError.VALUE and "xlinest install calc" in sentence
    replace_python(office, f'exec "{sys.executable}" "$@"')
    book.recalculate()
    assert book.read("D2:E2") == [[2, 1]]


def test_a_slow_worker_is_waited_for_and_a_stuck_one_is_not(office):
    prepare_worker(
        office,
        "import time; from xlinest.hosts.calc import values; encode = values.result; "
        "values.result = lambda rows: time.sleep(10 * (rows == [[0, 4]])) or encode(rows)",
    )
    lose_patience_after(office, 7)
    book = office.new()
    book.enter("A1:B1", "=XLINEST({4;4;4})")
    assert book.read("A1:B1") == [[0, 4]]
    (worker,) = office.children(WORKER)
    os.kill(worker, signal.SIGSTOP)
    book.write("F1", [[at] for at in range(20_000)])  # more than a pipe holds
    book.enter("A2:B2", "=XLINEST(F1:F20000)")
    ((error, sentence),) = book.read("A2:B2")
    assert error is CellError.VALUE and "did not answer" in sentence
    book.enter("A3:B3", "=XLINEST({3;5;7})")
    assert book.read("A3:B3") == [[2, 1]]
