"""This writes xlinest-setup.exe: a Windows Python with xlinest in it, packed by NSIS.

Run it on Linux, with uv installed and makensis and micromamba on the PATH:

    python addin/excel/setup/build.py [OUTPUT]
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from email import message_from_string
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PYTHON = "3.14"
"""The latest that conda-forge builds for Windows."""
SITE = "Lib/site-packages"
_UV = (sys.executable, "-m", "uv", "--quiet")

# What is taken from each of conda-forge's packages, and where it goes. The layout is python.org's, in which
# Python finds its DLLs and Tcl from any folder. OpenSSL and SQLite stay out, since xlinest uses neither.
TAKEN = {
    "python": {"python*.exe": "", "python*.dll": "", "DLLs": "", "Lib": ""},
    "vc14_runtime": {"vcruntime140.dll": "", "vcruntime140_1.dll": ""},
    "ucrt": {"ucrtbase.dll": ""},  # Windows prefers its own, but numpy does not run on Wine's
    "libzlib": {"zlib.dll": ""},
    "libffi": {"Library/bin/*.dll": "DLLs"},
    "libexpat": {"Library/bin/*.dll": "DLLs"},
    "bzip2": {"Library/bin/*.dll": "DLLs"},
    "liblzma": {"Library/bin/*.dll": "DLLs"},
    "libmpdec": {"Library/bin/*.dll": "DLLs"},
    "zstd": {"Library/bin/zstd.dll": "DLLs"},
    "tk": {"Library/bin/*.dll": "DLLs", "Library/lib/tcl8*": "tcl", "Library/lib/tk8*": "tcl"},
}

UNUSED = [
    *(f"**/{name}" for name in ("__pycache__", "tests", "test", "include")),
    *(f"**/*.{kind}" for kind in ("pdb", "lib", "a", "pyi", "pxd", "pyx", "chm", "whl")),
    *(f"DLLs/{name}*" for name in ("_ssl", "_hashlib", "_sqlite3", "_test", "_ctypes_test", "instrumented")),
    "DLLs/_wmi.pyd",  # with it, importing scipy waits for a query to a service of Windows
    *(f"Lib/{name}" for name in ("idlelib", "ensurepip", "venv", "sqlite3", "turtledemo", "pydoc_data")),
    *(f"tcl/*/{name}" for name in ("demos", "tzdata", "images")),
    *(f"{SITE}/{name}" for name in ("bin", "adodbapi", "isapi", "pythonwin", "win32comext")),
    *(f"{SITE}/win32/{name}" for name in ("Demos", "scripts", "*.exe")),
    *(f"{SITE}/win32com/{name}" for name in ("HTML", "demos")),
    *(f"{SITE}/numpy/{name}" for name in ("random/_examples", "_core/*_tests.*")),
    *(f"{SITE}/scipy/special/{name}" for name in ("cython_special.*", "_test_internal.*", "_precompute")),
    f"{SITE}/scipy/linalg/*interpolative.*",
    *(f"{SITE}/pyopenvba/{name}" for name in ("apps", "interpreter", "formula")),
    # xlwings PRO has a commercial license, and the open part runs without it.
    *(f"{SITE}/xlwings/{name}" for name in ("pro", "xlwingslib.*", "addin", "js", "html", "quickstart*")),
    f"{SITE}/xlwings-*/**/LICENSE_PRO.txt",
    # These name folders of the computer that builds.
    *(f"{SITE}/*.dist-info/{name}.json" for name in ("direct_url", "uv_*")),
]
SCIPY_KEPT = ("special", "linalg", "_lib", "_external")
"""xlinest imports the first, which imports the others."""


def stage(work: Path) -> Path:
    """Fill a folder with all that the setup program carries, and return it."""
    payload = work / "payload"
    notices = _add_python(payload, work)
    _add_packages(payload, work)
    _trim(payload)
    notices += map(_wheel_notice, sorted((payload / SITE).glob("*.dist-info")))
    notices.append(
        _notice("NSIS, which made the setup program", "zlib, and CPL 1.0 for LZMA", [], "nsis.sourceforge.io")
    )
    (payload / "LICENSES.txt").write_text("\n".join(notices), encoding="utf-8-sig", newline="\r\n")
    return payload


def pack(payload: Path, output: Path, compress: bool = True) -> None:
    source = (payload / SITE / "xlinest/__init__.py").read_text(encoding="utf-8")
    (version,) = re.findall(r'__version__ = "(.*)"', source)
    definitions = {
        "VERSION": version,
        "VERSION_NUMBERS": ".".join([*re.findall(r"\d+", version), "0", "0", "0"][:4]),
        "PAYLOAD": payload,
        "KILOBYTES": sum(path.stat().st_size for path in payload.rglob("*")) // 1024,
        "OUTPUT": output.resolve(),
        "COMPRESS": int(compress),
    }
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    _run("makensis", "-V2", "-WX", *options, HERE / "xlinest.nsi")


def install_wheels(target: Path, python: str, *wanted: str | Path) -> None:
    """Install for a Windows Python of this version. pip would judge markers by the system that it runs on."""
    for_windows = ("--python-platform", "windows", "--python-version", python, "--only-binary", ":all:")
    _run(*_UV, "pip", "install", *for_windows, "--link-mode", "copy", "--target", target, *wanted)


def _add_python(payload: Path, work: Path) -> list[str]:
    """Return a notice for each package.

    The files come from the packages themselves, because micromamba writes this computer's paths into those
    that it puts in an environment.
    """
    environment = work / "conda"
    for_windows = ("--platform", "win-64", "-c", "conda-forge")
    _run("micromamba", "create", "-qy", "-p", environment, *for_windows, f"python={PYTHON}")
    records = [json.loads(path.read_bytes()) for path in (environment / "conda-meta").glob("*.json")]
    by_name = {record["name"]: record for record in records}
    notices = []
    for name, taken in TAKEN.items():
        record = by_name[name]
        package = Path(record["extracted_package_dir"])
        for pattern, folder in taken.items():
            (payload / folder).mkdir(parents=True, exist_ok=True)
            for path in package.glob(pattern):
                copy = shutil.copytree if path.is_dir() else shutil.copy
                copy(path, payload / folder / path.name)
        terms = [path for path in package.glob("info/licenses/**/*") if path.suffix not in (".DOCX", ".RTF")]
        notices.append(_notice(f"{name} {record['version']}", record["license"], terms))
    return notices


def copied_source(folder: Path) -> Path:
    """Copy what a wheel is built from, so that building leaves nothing in the checkout."""
    source, generated = folder / "source", ("__pycache__", "*.egg-info", "node_modules", "dist")
    for name in ("python", "addin", "workbooks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns(*generated))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    return source


def _add_packages(payload: Path, work: Path) -> None:
    _run(*_UV, "build", "--wheel", "--out-dir", work, copied_source(work))
    install_wheels(payload / SITE, PYTHON, *work.glob("xlinest-*.whl"))


def _trim(payload: Path) -> None:
    scipy = (payload / SITE / "scipy").iterdir()
    unused = [path for path in scipy if path.is_dir() and path.name not in SCIPY_KEPT]
    unused += [path for pattern in UNUSED for path in payload.glob(pattern)]
    for path in unused:
        if not path.is_dir():
            path.unlink(missing_ok=True)
        elif not path.full_match("**/*.dist-info/**"):  # a folder of licenses may have any name
            shutil.rmtree(path)


def _wheel_notice(folder: Path) -> str:
    about = message_from_string((folder / "METADATA").read_text(encoding="utf-8"))
    terms = [path for path in folder.rglob("*") if re.search("licen[cs]e|copying", path.name, re.IGNORECASE)]
    return _notice(f"{about['Name']} {about['Version']}", about.get("License-Expression", "below"), terms)


def _notice(title: str, license_name: str, terms: list[Path], address: str = "") -> str:
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in sorted(terms) if path.is_file()]
    if not texts and not address:
        raise SystemExit(f"{title} comes without the text of its license, so it cannot be passed on.")
    return "\n".join(["=" * 79, title, f"License: {license_name}", "=" * 79, *(texts or [address]), ""])


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist" / "xlinest-setup.exe"
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        pack(stage(Path(folder)), target)
    print(f"Wrote {target}, {target.stat().st_size / 1e6:.1f} MB")
