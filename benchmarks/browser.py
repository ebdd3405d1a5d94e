"""The same requests in Chromium's worker and in CPython, on 100,000 rows; and the start and the download.

python -m benchmarks.browser [ROWS]

It needs chromium, and "npm ci" in addin/web. Each figure is the least wall time of several runs, in seconds.
Every run has data of its own, so that no cache answers.
"""

import base64
import contextlib
import gzip
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.shapes import cells, stores
from benchmarks.timing import edited, seconds
from tests.hosts.web import hosting
from xlinest.hosts.web.packing import packed
from xlinest.hosts.web.server import OPERATIONS

MODEL = "y ~ x1 * month + x2 + x3 + store"
RUNS = 5
_START = """() => new Promise(resolve => {
    const begun = performance.now();
    window.worker = new Worker("worker.mjs", {type: "module"});
    worker.onmessage = ({data}) => data.progress === 1 && resolve((performance.now() - begun) / 1000);
})"""
_ASK = """text => new Promise((resolve, reject) => {
    const decoded = (_, value) => value?.base64 ? Uint8Array.fromBase64(value.base64).buffer : value;
    const request = JSON.parse(text, decoded);
    const begun = performance.now();
    const isError = cells => cells?.codes && cells.others[new Int32Array(cells.codes)[0] - 1]?.error;
    worker.onmessage = ({data}) => "result" in data && !data.result?.failed && !isError(data.result)
        ? resolve((performance.now() - begun) / 1000)
        : reject(new Error(JSON.stringify(data)));
    worker.postMessage(request);
})"""


def sent(rows):
    place = {"height": len(rows), "sheet": "Data", "top": 1, "left": 1, "date_columns": []}
    known = {"date1904": False, "decimal_mark": ".", "is_reference": True, "blanks_known": True}
    return {"cells": packed(rows), **place, **known}


def jobs(count, seed):
    """Give each job's requests, in the order in which a user would cause them."""
    rows = cells(stores(count, 50, seed))
    text = "\n".join(",".join(map(str, row)) for row in cells(stores(count, 50, seed + RUNS)))
    return {
        "LM_COEF, from cells to table": [
            ("calculate", {"name": "LM_COEF", "sent": [sent(rows), sent([[MODEL]])]})
        ],
        "read a CSV file": [("open_file", {"name": "data.csv", "content": text.encode()})],
        "open the dialog, and preview": [
            ("start", {"action": "fit", "source": "Data"}),
            ("edit", {"field": "model", "value": MODEL}),
            ("preview", {}),
        ],
        "make the report": [("report", {})],
        "write its workbook": [("workbook", {})],
    }


def in_cpython(operation, given):
    return seconds(lambda: OPERATIONS[operation](**given))


def _encoded(content):
    return {"base64": base64.b64encode(content).decode()}


def in_browser(page, operation, given):
    """Give the seconds. A failed formula or preview raises, so that it is not timed as a quick answer."""
    return page.evaluate(_ASK, json.dumps({"operation": operation, "given": given}, default=_encoded))


@contextlib.contextmanager
def opened_site():
    """The built site's folder, and a page of it on which Python has not yet started."""
    with tempfile.TemporaryDirectory() as folder:
        hosting.build(site := Path(folder, "site"))
        with hosting.served(site) as address, hosting.chromium() as browser:
            page = browser.new_page()
            page.goto(f"{address}help.html")
            yield site, page


@contextlib.contextmanager
def interface():
    """For `every_function`: a formula in the worker, from packed cells to the packed result."""

    @contextlib.contextmanager
    def prepared(case, data):
        def measure():
            arguments[0][2][0] = edited(arguments[0][2][0])
            ranges = [
                None if one is None else sent(one if isinstance(one, list) else [[one]]) for one in arguments
            ]
            return in_browser(page, "calculate", {"name": case.function, "sent": ranges})

        arguments = [float(one) if type(one) is int else one for one in case.in_cells(data)]
        yield measure

    with opened_site() as (_, page):
        page.evaluate(_START)
        yield prepared


def main(count):
    times = {}
    with opened_site() as (site, page):
        size = sum(len(gzip.compress(path.read_bytes())) for path in site.rglob("*") if path.is_file())
        print(f"The site is {size / 1e6:.1f} MB gzipped. Python starts in {page.evaluate(_START):.1f} s.")
        for seed in range(RUNS):
            for job, requests in jobs(count, seed).items():
                asks = in_cpython, partial(in_browser, page)
                both = [sum(ask(*request) for request in requests) for ask in asks]
                times[job] = list(map(min, both, times.get(job, both), strict=True))
    print(f"{f'{count:,} rows':32}{'CPython':>9}{'Chromium':>9}{'ratio':>7}")
    for job, (native, browser) in times.items():
        print(f"{job:32}{native:9.3f}{browser:9.3f}{browser / native:7.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
