"""A Windows user has no C compiler, so every dependency must come as a wheel. This asks the package index."""

import configparser
import shutil

import pytest

from addin.excel.setup.build import ROOT, install_wheels
from xlinest.hosts.excel.places import dll_name

OLDEST, NEWEST = "3.14", "3.15"


@pytest.mark.parametrize("python", [OLDEST, NEWEST])
def test_the_dependencies_resolve_from_wheels_alone(python, tmp_path):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    assert setup["options"]["python_requires"] == f">={OLDEST}"
    install_wheels(tmp_path, python, *setup["options"]["install_requires"].strip().splitlines())
    assert all((tmp_path / name).exists() for name in ("pywin32.pth", dll_name(32), dll_name(64)))
    assert any((tmp_path / "numpy").rglob(f"*.cp{python.replace('.', '')}-win_amd64.pyd"))
    shutil.rmtree(tmp_path)
