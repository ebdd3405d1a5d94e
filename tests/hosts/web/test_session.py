"""The browser's Python lives as long as its tab, so it must let go of the data of earlier dialogs."""

import gc

from xlinest.data.grid import Grid
from xlinest.garbage import uncollected
from xlinest.hosts.web.session import Session

FILE = "y,x,g\n" + "".join(f"{n * 7 % 11},{n * n},{'ab'[n % 2]}\n" for n in range(20))


def grids():
    return sum(type(one) is Grid for one in gc.get_objects())


def test_further_dialogs_take_no_further_memory():
    session, counts = Session(), []
    session.open_file("data.csv", FILE.encode())
    gc.collect()
    with uncollected():
        for _ in range(4):
            session.start("fit", "Data")
            session.edit("model", "y ~ x + g")
            assert not session.preview()["failed"]
            counts.append(grids())
    assert counts[-1] <= counts[0]
