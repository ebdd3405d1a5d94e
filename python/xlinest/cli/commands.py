"""What each command does. A function's name and docstring are the command's name and help."""

import importlib
import sys
from argparse import Namespace
from pathlib import Path
from types import ModuleType

from xlinest.cells import Block, FileError
from xlinest.cells.wording import counted
from xlinest.cli import formats, inputs, text
from xlinest.data.files import read_block
from xlinest.functions import evaluate

HOSTS = ("excel", "calc")
_DEMO_MODEL, _DEMO_OPTIONS = "price ~ speed * limit", "where=speed>=8"


def demo(_: Namespace) -> None:
    """Print the analysis of the bundled internet plans."""
    from importlib.resources import as_file, files

    with as_file(files("xlinest.workbooks") / "data" / "internet.csv") as path:
        data = read_block(path)
    print(f'xlinest fit internet.csv "{_DEMO_MODEL}" --options "{_DEMO_OPTIONS}"\n')
    formats.write_text(evaluate("LM_SUMMARY", data, _DEMO_MODEL, _DEMO_OPTIONS))


def fit(request: Namespace) -> None:
    """Print the whole analysis of a model."""
    formats.write_text(evaluate("LM_SUMMARY", _data(request), request.model, request.options))


def calc(request: Namespace) -> None:
    """Print the result of any cell function, as text, CSV or JSON."""
    formats.WRITERS[request.format](evaluate(request.function, *inputs.function_arguments(request)))


def report(request: Namespace) -> None:
    """Write a workbook with the analysis and its charts."""
    _check_output(request.output, ".xlsx")
    from xlinest.reports.workbook import write_report

    write_report(
        _data(request), request.model, request.options, request.output, request.live, _progress, request.share
    )
    print(f"Wrote {request.output}")


def examples(request: Namespace) -> None:
    """Copy the example workbooks and their data to a folder."""
    from xlinest.actions.examples import copy_examples

    copied, kept = copy_examples(request.folder)
    for path in copied:
        print(path)
    if kept:
        print(f"Left {counted(len(kept), 'existing file')} in {request.folder} untouched.")


def install(request: Namespace) -> None:
    """Add xlinest to Excel or to LibreOffice Calc, for this user."""
    print(_installer(request.host).install())


def uninstall(request: Namespace) -> None:
    """Remove it again."""
    print(_installer(request.host).uninstall())


def doctor(request: Namespace) -> int:
    """Check an installation, and say how to mend it."""
    findings = _installer(request.host).doctor()
    width = max(len(finding.check) for finding in findings)
    for check, ok, detail in findings:
        print(text.hanging(f"{'ok' if ok else 'FAILED':<8}{check:<{width}}  ", detail))
    return 0 if all(finding.ok for finding in findings) else 1


def build(request: Namespace) -> None:
    """Only write the add-in: an .xlam for Excel or an .oxt for Calc."""
    _check_output(request.output, ".xlam" if request.host == "excel" else ".oxt")
    _installer(request.host).build(request.output)
    print(f"Wrote {request.output}")


def _data(request: Namespace) -> Block:
    return inputs.first_range(request, request.model)


def _installer(host: str | None) -> ModuleType:
    host = host or ("excel" if sys.platform == "win32" else "calc")
    return importlib.import_module(f"xlinest.hosts.{host}.installer")


def _check_output(path: Path, suffix: str) -> None:
    """Check the path before the work, so that nobody waits for a result that cannot be saved."""
    if path.exists():
        raise FileError(f"{path} exists already, and xlinest overwrites nothing; choose another name.")
    if path.suffix.lower() != suffix:
        raise FileError(f"Expected a name that ends in {suffix} for the output, but got {path}.")
    if not path.parent.is_dir():
        raise FileError(f"There is no folder {path.parent}; create it, or choose another.")


def _progress(step: str) -> None:
    if sys.stderr.isatty():
        print(step, file=sys.stderr)
