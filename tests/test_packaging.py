"""Installed outside the checkout, in each way that the docs offer. This fetches the dependencies."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from addin.excel.setup.build import copied_source
from tests.checkout import built_wheel


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def package(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        return str(built_wheel(folder))
    source = copied_source(folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        run("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.fixture(params=["this Python", "the oldest one"])
def python(request):
    if request.param == "this Python":
        return sys.executable
    if not (oldest := os.environ.get("XLINEST_OLDEST_PYTHON")):
        pytest.skip("XLINEST_OLDEST_PYTHON does not name a Python 3.14")
    return oldest


@pytest.mark.skipif(sys.platform == "win32", reason="written for the layout of a Unix environment")
@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_it_runs_the_main_job_and_builds_both_addins(package, python, installer, tmp_path):
    home = tmp_path / "installed"
    if installer == "pip":
        run(python, "-m", "venv", home, cwd=tmp_path)
        run(home / "bin/pip", "install", "--no-compile", package, cwd=tmp_path)
    else:
        places = {"UV_TOOL_DIR": str(home / "tools"), "UV_TOOL_BIN_DIR": str(home / "bin")}
        run(
            sys.executable, "-m", "uv", "tool", "install", "--python", python, package, cwd=tmp_path, **places
        )

    def xlinest(*arguments):
        return run(home / "bin/xlinest", *arguments, cwd=tmp_path)

    assert "speed:limit[Limitsiz]" in xlinest("demo")
    xlinest("examples", "copies")
    figure = xlinest(
        "calc", "LM_VALUE", "copies/internet.xlsx", "price ~ limit", "R-squared", "--sheet", "Data"
    )
    assert float(figure) == pytest.approx(0.919, abs=5e-4)
    for host, name, part in (("excel", "a.xlam", "xl/vbaProject.bin"), ("calc", "a.oxt", "component.py")):
        xlinest("build", host, "-o", name)
        with zipfile.ZipFile(tmp_path / name) as addin:
            assert part in addin.namelist()
    shutil.rmtree(home)


@pytest.mark.skipif(sys.platform == "win32", reason="a command for a Unix shell")
def test_the_readmes_first_command(tmp_path):
    source = copied_source(tmp_path)
    command = (source / "README.md").read_text(encoding="utf-8").split("```sh\n")[1].splitlines()[0]
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    assert "speed:limit[Limitsiz]" in run("sh", "-c", command, cwd=source, PATH=path)
    shutil.rmtree(source)
