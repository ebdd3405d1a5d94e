"""Build, install, remove and check the extension for LibreOffice Calc."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from xlinest.cells import XlinestError
from xlinest.data.files.writer import write_new
from xlinest.hosts.calc import CALL_PREFIX, extension
from xlinest.hosts.support import Finding, log_file

_OLDEST = (25, 2)
_INSTALL = 'run "xlinest install calc"'
_WORKBOOK = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"
 office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="Check"><table:table-row>
<table:table-cell table:formula="of:={CALL_PREFIX}XLINEST({{3|5|7}};{{1|2|3}})"
 table:number-matrix-columns-spanned="2" table:number-matrix-rows-spanned="1"/>
</table:table-row></table:table></office:spreadsheet></office:body></office:document>"""


def build(output: Path) -> None:
    """Write the .oxt, bound to the Python that runs this."""
    write_new(Path(output), extension.package(sys.executable))


def install() -> str:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "xlinest.oxt")
        build(package)
        _unopkg("add", "--force", str(package), shared=_is_root())
    whom = "every user of this machine" if _is_root() else "this user"
    return f"Installed xlinest in LibreOffice Calc for {whom}. Restart LibreOffice to use it.{_path_advice()}"


def uninstall() -> str:
    if _listing(shared=_is_root()):
        _unopkg("remove", extension.IDENTIFIER, shared=_is_root())
        return "Removed xlinest from LibreOffice Calc."
    if _listing(shared=True):
        raise XlinestError("xlinest was installed in Calc for every user; uninstall it as root.")
    return "xlinest is not installed in LibreOffice Calc."


def doctor() -> list[Finding]:
    """Each check needs those before it, so the first that fails is the last."""
    findings = []
    for name, check in (("LibreOffice", _version), ("Extension", _extension), ("A formula", _formula)):
        try:
            findings.append(Finding(name, True, check()))
        except XlinestError as failure:
            return [*findings, Finding(name, False, str(failure))]
    return findings


def _version() -> str:
    said = _run(_program("soffice"), "--version").stdout
    version = re.search(r"(\d+)\.(\d+)[.\d]*", said)
    if version is None or (int(version[1]), int(version[2])) < _OLDEST:
        found = version[0] if version else "no version number"
        raise XlinestError(
            f"Expected LibreOffice {_OLDEST[0]}.{_OLDEST[1]} or later, but found {found}; upgrade it."
        )
    return f"Version {version[0]}."


def _extension() -> str:
    listing = _listing(shared=_is_root()) or _listing(shared=True)
    if not listing:
        raise XlinestError(f"It is not installed; {_INSTALL}.")
    if extension.fingerprint(sys.executable) not in listing:
        raise XlinestError(f"It belongs to another version of xlinest or to another Python; {_INSTALL}.")
    return f"Installed, and runs {sys.executable}."


def _formula() -> str:
    """Have Calc itself convert a workbook that calls us."""
    with tempfile.TemporaryDirectory() as folder:
        workbook = Path(folder, "check.fods")
        workbook.write_text(_WORKBOOK, encoding="utf-8")
        _run(_program("soffice"), "--headless", "--convert-to", "csv", "--outdir", folder, str(workbook))
        output = workbook.with_suffix(".csv")
        shown = output.read_text(errors="replace").strip() if output.exists() else "nothing"
    if shown != "2,1":
        raise XlinestError(
            f"Expected the slope 2 and the intercept 1, but Calc gave: {shown}. Close LibreOffice and try "
            "again. It needs Calc and Python scripting (on Debian, libreoffice-calc and python3-uno), and "
            f"the extension enabled under Tools > Extensions. Faults are logged in {log_file('calc')}."
        )
    return f"Calc calculated XLINEST.{_path_advice()}"


def desktop_path() -> str:
    """Give a PATH on which Calc can run Python.

    On Linux, Calc takes its library from the first `python3` on the PATH. That of an active virtual
    environment has no `uno`, and then no extension in Python loads.
    """
    path = os.environ.get("PATH", "")
    return os.pathsep.join([os.defpath, path]) if sys.platform == "linux" else path


def _path_advice() -> str:
    own, systems = shutil.which("python3"), shutil.which("python3", path=desktop_path())
    if not (own and systems) or Path(own).parent.samefile(Path(systems).parent):
        return ""
    return f" Start Calc from the desktop: from this terminal it would take {own} for its Python, and fail."


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def _program(name: str) -> str:
    """Give one of LibreOffice's programs. Only Linux packages put them on the PATH."""
    folders = [
        os.environ.get("PATH", ""),
        *(str(Path(found).resolve().parent) for found in [shutil.which("soffice")] if found),
        str(Path(os.environ.get("PROGRAMFILES", "/"), "LibreOffice", "program")),
        "/Applications/LibreOffice.app/Contents/MacOS",
    ]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if found is None:
        raise XlinestError(
            f"LibreOffice's {name} was not found; install LibreOffice, or add its program folder to PATH."
        )
    return found


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env=os.environ | {"PATH": desktop_path()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=180,
        )
    except subprocess.TimeoutExpired:
        raise XlinestError(f"{command[0]} did not finish; close LibreOffice and try again.") from None


def _unopkg(command: str, *arguments: str, shared: bool) -> str:
    """unopkg lets root manage only the extensions that all users share, and others only their own."""
    done = _run(_program("unopkg"), command, *(["--shared"] if shared else []), *arguments)
    if done.returncode:
        said = " ".join((done.stderr + done.stdout).split())
        raise XlinestError(f"unopkg {command} failed; close LibreOffice and try again. It said: {said}")
    return done.stdout


def _listing(shared: bool) -> str:
    """Give what unopkg says of the installed extensions, if ours is among them."""
    listing = _unopkg("list", shared=shared)
    return listing if extension.IDENTIFIER in listing else ""
