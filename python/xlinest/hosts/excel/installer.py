"""Build, install, remove and check the add-in for Excel."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

import xlinest
from xlinest.cells import FileError, XlinestError
from xlinest.hosts.excel import places, xlam
from xlinest.hosts.excel.vba import Settings
from xlinest.hosts.help import help_file
from xlinest.hosts.support import Finding, log_file, user_folder

_WINDOWS_ONLY = (
    "This add-in needs Excel for Windows. Excel for Mac and for the web have their own: see docs/web.md in "
    "xlinest's source. What works here: the same functions and buttons in LibreOffice Calc "
    '("xlinest install calc"), and "xlinest report FILE MODEL -o OUT.xlsx", which writes a finished sheet '
    "that any Excel opens."
)


def build(output: Path) -> None:
    """Write the .xlam. On Windows it is bound to the Python that runs this; elsewhere, to none."""
    settings = Settings(xlinest.__version__)
    if sys.platform == "win32":
        settings = _settings(places.packaged_dll(64).parent)
    content = xlam.built(settings)
    with _file_failures(output), output.open("xb") as file:
        file.write(content)


def install() -> str:
    """Fail, with the files in place, if something on this computer will keep Excel from running them."""
    done = "Installed" if write_files() else "Already installed:"
    if found := obstacles():
        raise XlinestError(f"{done} {places.addin_file()}, but it will not run yet. {' '.join(found)}")
    return f"{done} {places.addin_file()}. Start or restart Excel, and look for the xlinest tab."


def write_files() -> bool:
    """Put the add-in in place, if this Python calculates, and tell whether any file changed."""
    if sys.platform != "win32":
        raise XlinestError(_WINDOWS_ONLY)
    from xlinest.hosts.excel import checks

    files = {places.installed_dll(bits): places.packaged_dll(bits).read_bytes() for bits in (32, 64)}
    checks.python_works()
    files[places.installed_doctor()] = Path(__file__).with_name("doctor_window.py").read_bytes()
    # The add-in goes last, so that it never names a file that is not there.
    files[places.addin_file()] = xlam.built(_settings(user_folder()))
    changed = {path: content for path, content in files.items() if not _holds(path, content)}
    for path, content in changed.items():
        with _file_failures(path):
            _replace(path, content)
    for old in set(_installed_dlls()) - set(files):
        with contextlib.suppress(PermissionError):
            old.unlink()
    return bool(changed)


def obstacles() -> list[str]:
    """List what will keep Excel from running the add-in on this computer, each with its cure."""
    return [finding.detail for finding in doctor(only_the_computer=True) if not finding.ok]


def uninstall() -> str:
    if sys.platform != "win32":
        raise XlinestError(_WINDOWS_ONLY)
    was_installed = places.addin_file().exists()
    others = (*_installed_dlls(), places.installed_doctor(), help_file(), log_file("excel"))
    for path in (places.addin_file(), *others):
        with _file_failures(path):
            path.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Calc's files may be there too
        user_folder().rmdir()
    return "Removed xlinest from Excel." if was_installed else "xlinest is not installed in Excel."


def doctor(only_the_computer: bool = False) -> list[Finding]:
    if sys.platform != "win32":
        return [Finding("System", False, _WINDOWS_ONLY)]
    from xlinest.hosts.excel import checks

    findings = []
    for name in checks.OF_THE_COMPUTER if only_the_computer else checks.ALL:
        try:
            findings.append(Finding(name, True, checks.ALL[name]()))
        except XlinestError as failure:
            findings.append(Finding(name, False, str(failure)))
    return findings


def _replace(path: Path, content: bytes) -> None:
    """Leave the old file or the new one, never half. The draft is not in XLSTART, which Excel would open."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.parent.with_name(f"{path.name}.new")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _settings(dll_folder: Path) -> Settings:
    return Settings(xlinest.__version__, str(places.python_folder()), str(dll_folder))


def _installed_dlls() -> list[Path]:
    return list(user_folder().glob("xlwings*.dll"))


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False


@contextlib.contextmanager
def _file_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise FileError(f"{path} exists and is not overwritten; choose another name.") from error
    except PermissionError as error:
        raise FileError(
            f"{path} is in use or read-only. Close every Excel window, end EXCEL.EXE in Task "
            "Manager if it stays there, and run this again."
        ) from error
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}.") from error
