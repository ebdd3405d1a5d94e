"""The checks of `xlinest doctor`. Each says what it found, or raises the cause and the cure. Windows only."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from pathlib import Path
from typing import Any

from pyopenvba.exceptions import PyOpenVBAError

import xlinest
from xlinest.cells import XlinestError
from xlinest.hosts.excel import places, vba, xlam
from xlinest.hosts.support import log_file

assert sys.platform == "win32"
import winreg

import pythoncom
import win32file
from win32com.client import dynamic

_INSTALL = "close Excel and install xlinest again"
_SECONDS_TO_START = 120
_APP_PATH = r"Software\Microsoft\Windows\CurrentVersion\App Paths\excel.exe"
_OFFICE = r"Microsoft\Office\16.0"
_DEFENDER = r"Microsoft\Windows Defender"
_DEFENDER_RULES = {
    "d4f940ab-401b-4efc-aadc-ad5f3c50688a": "Block all Office applications from creating child processes",
    "92e97fa1-2edf-4476-bdd6-9dd0b4dddc7b": "Block Win32 API calls from Office macros",
}
_BLOCK_OR_WARN = ("1", "6")
_OFFICE_SWITCHES = {
    ("Common", "vbaoff"): "Disable VBA for Office applications",
    (r"Excel\Security", "requireaddinsig"): "Require Application Add-ins to be signed by Trusted Publisher",
    (r"Excel\Security", "disablealladdins"): "Disable all Application Add-ins",
    (r"Excel\Security\Trusted Locations", "alllocationsdisabled"): "Disable all Trusted Locations",
}


def excel() -> str:
    program = _excel_program()
    store_data = Path(os.environ["LOCALAPPDATA"], "Packages", "Microsoft.Office.Desktop_8wekyb3d8bbwe")
    if "WindowsApps" in program.parts or store_data.is_dir() and not program.is_file():
        raise XlinestError(
            "This is Office from the Microsoft Store, which may neither start Python nor see the add-in; "
            "remove it and install Office from your Microsoft account page."
        )
    if not program.is_file():
        raise XlinestError("Excel for Windows was not found; install it, or use xlinest in LibreOffice Calc.")
    if _is_32_bit(program):
        return (
            f"{program} is 32-bit. It loads {places.dll_name(32)} and works with a 64-bit Python; if a large "
            'range gives "Out of memory", install 64-bit Office.'
        )
    return f"{program} is 64-bit."


def addin() -> str:
    settings = _installed_settings()
    if not Path(settings.python_folder, "python.exe").is_file():
        raise XlinestError(
            f"It starts Python from {settings.python_folder or 'nowhere'}, which was moved or deleted; "
            f"{_INSTALL}."
        )
    if not places.python_folder().samefile(settings.python_folder):
        raise XlinestError(
            f"It starts the Python in {settings.python_folder}, but this is the one in "
            f"{places.python_folder()}; to use this one, {_INSTALL}."
        )
    if settings.version != xlinest.__version__:
        raise XlinestError(
            f"It is version {settings.version}, but xlinest is {xlinest.__version__}; {_INSTALL}."
        )
    if places.addin_file().read_bytes() != xlam.built(settings):
        raise XlinestError(f"It was edited, or built by another xlinest or xlwings; {_INSTALL}.")
    return f"{places.addin_file()}, version {settings.version}."


def dll() -> str:
    for bits in (32, 64):
        original, copy = places.packaged_dll(bits), places.installed_dll(bits)
        if not copy.is_file() or copy.read_bytes() != original.read_bytes():
            raise XlinestError(
                f"{copy} is missing or damaged; {_INSTALL}. If it goes again, an antivirus is removing it."
            )
    return f"{places.installed_dll(64)} and its 32-bit twin."


def python_works() -> str:
    """Start the server with the add-in's own command, and have it calculate."""
    if "WindowsApps" in Path(sys.base_prefix).parts:
        raise XlinestError(
            "This is Python from the Microsoft Store, whose files Excel cannot see; install Python from "
            "python.org, and xlinest in that."
        )
    class_id = f"{{{uuid.uuid4()}}}"
    program, *arguments = vba.LAUNCH_COMMAND.replace("$(CLSID)", class_id).split()
    with tempfile.TemporaryFile() as errors:  # a pipe would keep us waiting for a child that lingers
        server = subprocess.Popen(
            [places.python_folder() / program, *arguments],
            cwd=places.python_folder(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
        try:
            slope = _slope_from(server, class_id)
        finally:
            server.kill()
        errors.seek(0)
        said = errors.read().decode(errors="replace").strip().splitlines()
    if slope is not None and abs(slope - 2) < 1e-9:
        return f"{_python()} starts and calculates."
    raise XlinestError(
        f"Python did not calculate when started as Excel starts it ({said[-1] if said else 'no message'}); "
        f"{_INSTALL}. With pip, use a virtual environment, since Excel's Python sees neither PYTHONPATH nor "
        f'what "pip install --user" added. There may be more in {log_file("excel")}.'
    )


def defender() -> str:
    states = {}
    for root in ("Software", r"Software\Policies"):
        states |= _values(
            winreg.HKEY_LOCAL_MACHINE, rf"{root}\{_DEFENDER}\Windows Defender Exploit Guard\ASR\Rules"
        )
    managed = _values(winreg.HKEY_LOCAL_MACHINE, rf"Software\Policies\{_DEFENDER}\Policy Manager")
    states |= dict(rule.partition("=")[::2] for rule in managed.get("asrrules", "").lower().split("|"))
    for rule, title in _DEFENDER_RULES.items():
        if str(states.get(rule)) in _BLOCK_OR_WARN:
            raise XlinestError(
                f'The rule "{title}" is on, which stops the add-in; ask your administrator to exclude '
                f"{_python()} and {places.addin_file()} from it."
            )
    return "No rule that this user can read stops Excel from starting Python."


def trust_center() -> str:
    for (key, name), title in _OFFICE_SWITCHES.items():
        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            if _values(hive, rf"Software\Policies\{_OFFICE}\{key}").get(name):
                raise XlinestError(f'The policy "{title}" stops the add-in; ask your administrator.')
            if _values(hive, rf"Software\{_OFFICE}\{key}").get(name):
                raise XlinestError(
                    f'"{title}" stops the add-in; untick it under File, Options, Trust Center.'
                )
    disabled = _values(winreg.HKEY_CURRENT_USER, rf"Software\{_OFFICE}\Excel\Resiliency\DisabledItems")
    name = places.addin_file().name.encode("utf-16-le")
    if any(isinstance(item, bytes) and name in item.lower() for item in disabled.values()):
        raise XlinestError(
            "Excel disabled the add-in after a crash; enable it under File, Options, Add-ins, Manage: "
            "Disabled Items."
        )
    return "No setting stops an unsigned add-in in XLSTART."


def log() -> str:
    return f"Faults are written to {log_file('excel')}."


ALL = {
    "Excel": excel,
    "Add-in": addin,
    "DLL": dll,
    "Python": python_works,
    "Defender": defender,
    "Trust Center": trust_center,
    "Log": log,
}
OF_THE_COMPUTER = ("Excel", "Defender", "Trust Center")
"""The checks of what installing cannot put right."""


def _python() -> Path:
    """Give the program that Excel starts. The doctor's own may be pythonw.exe."""
    return places.python_folder() / "python.exe"


def _installed_settings() -> vba.Settings:
    if not places.addin_file().exists():
        raise XlinestError(f"There is no {places.addin_file()}; {_INSTALL}.")
    try:
        return xlam.settings_in(places.addin_file())
    except OSError, KeyError, zipfile.BadZipFile, PyOpenVBAError:
        raise XlinestError(f"{places.addin_file()} cannot be read; {_INSTALL}.") from None


def _slope_from(server: subprocess.Popen[bytes], class_id: str) -> float | None:
    deadline = time.monotonic() + _SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        try:
            found = pythoncom.CoCreateInstance(
                class_id, None, pythoncom.CLSCTX_LOCAL_SERVER, pythoncom.IID_IDispatch
            )
        except pythoncom.com_error:
            time.sleep(0.1)
            continue
        with contextlib.suppress(pythoncom.com_error):
            y = [-1, [[3.0], [5.0], [7.0]], False, "."]
            return float(dynamic.Dispatch(found).CallUDF(vba.UDF_MODULE, "XLINEST", [0, y])[2][0])
        break
    return None


def _excel_program() -> Path:
    for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
        if path := _values(hive, _APP_PATH).get(""):
            return Path(path.strip('"'))
    return Path()


def _is_32_bit(program: Path) -> bool:
    return bool(win32file.GetBinaryType(str(program)) == win32file.SCS_32BIT_BINARY)


def _values(hive: int, path: str) -> dict[str, Any]:
    """Give a registry key's values by their names in lower case, or none if the key cannot be read."""
    try:
        with winreg.OpenKey(hive, path, access=winreg.KEY_READ | winreg.KEY_WOW64_64KEY) as key:
            entries = [winreg.EnumValue(key, position) for position in range(winreg.QueryInfoKey(key)[1])]
    except OSError:
        return {}
    return {name.lower(): value for name, value, _ in entries}
