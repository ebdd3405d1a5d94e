"""Input past a limit is refused by name before it can fill the memory."""

import os
import string
import struct
import subprocess
import sys
import zipfile

import pytest

from tests.checkout import ROOT
from xlinest import call
from xlinest.cli import main

LETTERS = string.ascii_lowercase


def cases():
    """Each limit's name, and a call that goes past it."""
    wide = [[*LETTERS, "out"], *([(row * place) % 7 for place in range(27)] for row in range(30))]
    ids = [["a", "b", "y"], *([f"a{row}", f"b{row * 7 % 5000}", row % 13] for row in range(5000))]
    many = [["a", "y"], *([f"a{row}", row % 13] for row in range(20_001))]
    yield "1,048,576 rows", "LM_COEF", [["x", "y"], *[[1, 2]] * 1_048_576], "y ~ x"
    yield "2,000 model columns", "LM_COEF", wide, f"out ~ ({'+'.join(LETTERS)})^26"
    yield "2,000 model columns", "LM_COEF", wide, f"out ~ {'*'.join(LETTERS)}"
    yield "2,000 model columns", "LM_COEF", wide, "out ~ .^26"
    yield "2,000 model columns", "LM_COEF", wide, "out ~ poly(a, 1e9)"
    yield "2,000 model columns", "LM_COEF", ids, "y ~ a * b"
    yield "2,000 model columns", "LM_COEF", ids, "y ~ a + b"
    yield "The limit is", "LM_COEF", ids, "y ~ a:b"
    yield "20,000 levels", "LM_COEF", many, "y ~ a"
    yield "8,192 characters", "LM_COEF", wide, "out ~ a" + " + a" * 3000
    yield "50 nested brackets", "LM_COEF", wide, f"out ~ {'(' * 51}a{')' * 51}"
    yield "50 nested brackets", "LM_COEF", wide, f"out ~ {'-' * 4000}a"
    yield "50 nested brackets", "LM_COEF", wide, "out ~ a", f"where={'not ' * 1000}a > 1"
    yield "20,000,000 cells", "LM_MATRIX", ids, "y ~ a"
    yield "20,000,000 cells", "LM_VCOV", ids, "y ~ a"
    yield "20,000,000 cells", "LM_PAIRS", ids, "y ~ a", "a"
    yield "20,000,000 cells", "LM_DUMMIES", [row[:1] for row in ids]
    yield "20,000,000 cells", "LM_INTERACT", [row[:1] for row in ids], [row[1:2] for row in ids]
    yield "2,000 model columns", "XLINEST", [row[2:] for row in ids], [row[:2] for row in ids]


def write_bomb(path):
    """A workbook whose sheet says that it unpacks to 4 GB."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("[Content_Types].xml", "xl/workbook.xml", "xl/worksheets/sheet1.xml"):
            archive.writestr(name, " " * 100_000)
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 4_000_000_000)
    path.write_bytes(content)


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_every_limit_under_a_memory_cap_of_2_gb(tmp_path):
    write_bomb(tmp_path / "bomb.xlsx")
    done = subprocess.run(
        [sys.executable, "-m", "tests.cells.test_limits", tmp_path / "bomb.xlsx"],
        cwd=ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1,000,000,000 bytes in an unpacked workbook" in done.stderr


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
    for limit, *arguments in cases():
        answer = call(*arguments)[0][-1]
        assert limit in str(answer), (limit, arguments[0], answer)
    assert main(["fit", sys.argv[1], "y ~ x"]) == 1
