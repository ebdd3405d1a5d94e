"""The package's own comparisons with R, NIST and Excel, run in the Python that the browser gets."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import special

from tests.checkout import ROOT
from tests.hosts.web.hosting import in_pyodide
from xlinest import distributions


def run_tests(site, paths, *folders, setup=""):
    """Give how many passed. None may fail or be skipped."""
    options = ["-q", "--tb=short", "--capture=sys", "--assert=plain", "--disable-plugin-autoload"]
    options += ["-p", "no:cacheprovider", "-p", "no:faulthandler", *map(str, paths)]
    done = in_pyodide(site, f"{setup}\nimport pytest\nint(pytest.main({options}))", *folders)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-2000:]
    assert "skipped" not in done.stdout
    return int(re.search(r"(\d+) passed", done.stdout)[1])


def test_the_comparisons_with_r(site):
    """They are the files that are named so, and those that read R's stored answers."""
    reads_answers = re.compile(r"(?m)^from tests\.fixtures\.(stored|business) import")
    files = sorted((ROOT / "tests").rglob("test_*.py"))
    paths = [one for one in files if "against_r" in one.name or reads_answers.search(one.read_text("utf-8"))]
    assert run_tests(site, [*paths, "tests/examples"]) > 300


def test_the_comparisons_with_exact_arithmetic_and_householder_qr(site):
    assert run_tests(site, ["tests/kernel/test_accuracy.py", "-k", "not nist"]) >= 56


def test_the_comparisons_with_nist_and_excel(site, reference):
    paths = ["tests/kernel/test_accuracy.py", "tests/functions/test_excel_values.py", "-k", "nist or excel"]
    setup = f"os.environ['XLINEST_REFERENCE'] = {str(reference)!r}"
    assert run_tests(site, paths, reference, setup=setup) >= 6


def arguments_by_function():
    random, size = np.random.default_rng(1), 2000

    def spread(low, high):
        return 10 ** random.uniform(low, high, size)

    def df():
        return np.where(random.random(size) < 0.5, np.ceil(spread(0, 6)), spread(0, 6))

    def edged(values, *edges):
        return np.r_[values[len(edges) :], edges]

    ends, chi, first = (-np.inf, np.inf, np.nan, 0), df(), np.ceil(spread(0, 4.3))
    p = edged(np.where(random.random(size) < 0.5, spread(-15, 0), random.random(size)), 0.5, 1, np.nan)
    return {
        "ndtr": [edged(random.uniform(-40, 40, size), *ends)],
        "log_ndtr": [edged(np.r_[-spread(-2, 9), spread(-2, 1.6)], *ends)],
        "ndtri": [edged(np.r_[spread(-300, 0), p], 0)],
        "chdtrc": [chi, edged(abs(chi + np.sqrt(2 * chi) * random.uniform(-40, 40, size)), 0, 1e-300, 1e300)],
        "fdtrc": [first, df(), edged(np.exp(random.uniform(-8, 12, size) / np.sqrt(first)), 0, 1e300)],
        "stdtr": [
            edged(df(), np.inf, 0, 5, 5, 5, 5),
            edged(random.choice([-1, 1], size) * spread(-6, 2), *ends),
        ],
        "stdtrit": [edged(df(), np.inf, 5, 5, 5), p],
        "gammaln": [edged(spread(-5, 8), 0, 1)],
        "psi": [spread(-5, 12)],
    }


def test_the_browser_has_every_special_function_and_it_equals_scipys(site, tmp_path):
    source = ast.parse(Path(distributions.__file__).read_text(encoding="utf-8"))
    attributes = [node for node in ast.walk(source) if isinstance(node, ast.Attribute)]
    used = {node.attr for node in attributes if getattr(node.value, "id", "") == "special"}
    cases = arguments_by_function()
    assert used <= set(cases), (
        "addin/web/python/scipy/special.py and these cases must follow distributions.py"
    )
    file = tmp_path / "cases.json"
    file.write_text(json.dumps({name: np.array(columns).tolist() for name, columns in cases.items()}))
    code = f"""import json, pathlib, scipy.special
file = pathlib.Path({str(file)!r})
cases = json.loads(file.read_text())
file.write_text(json.dumps({{name: getattr(scipy.special, name)(*cases[name]).tolist() for name in cases}}))
0"""
    done = in_pyodide(site, code, tmp_path)
    assert done.returncode == 0, done.stderr
    for name, values in json.loads(file.read_text()).items():
        expected = getattr(special, name)(*cases[name])
        assert values == pytest.approx(expected, rel=3e-9, abs=1e-290, nan_ok=True), name
