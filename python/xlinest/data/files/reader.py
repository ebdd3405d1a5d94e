"""Telling a file's kind by its content, and handing it to its reader or refusing it."""

from collections.abc import Callable
from pathlib import Path

from xlinest.cells import Block, FileError, limits
from xlinest.cells.area import WHOLE_SHEET, Area
from xlinest.data.files.columns import Notation
from xlinest.data.files.size import FILE_BYTES, Progress
from xlinest.garbage import uncollected

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SAVE_AS = "save the data as .xlsx or .csv"
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
    b"PAR1\x15": "a Parquet file",
    b"SQLite format": "a database",
    b"<!doctype html": "a web page",
    b"<!DOCTYPE html": "a web page",
    b"<html": "a web page",
    b"<table": "a web page",
    b"<?xml": "an XML file",
    b'[{"': "a JSON file",
    b'{"': "a JSON file",
}
_AS_DETECTED = Notation()


def read_block(
    path: str | Path,
    sheet: str | None = None,
    range: str | None = None,
    notation: Notation = _AS_DETECTED,
    suits: Callable[[Block], bool] = lambda _: True,
    progress: Progress = lambda _: None,
) -> Block:
    """Read the cells of a workbook or of a delimited text file.

    `range` is an address, a Table or a defined name. Where nothing names the sheet, it is the only visible
    one with data, or the only one of them that `suits`.
    """
    path = Path(path)
    content = _content(path)
    with uncollected():
        if content.startswith(_ZIP):
            from xlinest.data.files.workbook import read_workbook

            return read_workbook(content, path.name, sheet, range, notation, suits, progress)
        _refuse_other_formats(content, path)
        if sheet is not None:
            raise FileError(f"{path.name} is a text file, which has no sheets; leave out the sheet.")
        area = WHOLE_SHEET if range is None else Area.parse(range)
        if area is None:
            raise FileError(f"Expected an address such as A1:D25 for a text file, but got {range}.")
        from xlinest.data.files.delimited import read_delimited

        return read_delimited(content, path.name, area, notation, progress)


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder; name a file in it.")
        limits.refuse_above(
            FILE_BYTES, path.stat().st_size, "bytes in a file", "keep only the needed columns"
        )
        content = path.read_bytes()
    except FileNotFoundError:
        raise FileError(f"There is no file {path}; check its name and folder.") from None
    except OSError as error:
        raise FileError(f"{path} cannot be read ({error.strerror}); is it open or locked?") from None
    if not content:
        raise FileError(f"{path.name} is empty; save or export it again.")
    return content


def _refuse_other_formats(content: bytes, path: Path) -> None:
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise FileError(f"{path.name} is protected by a password; open it and save a copy without one.")
        raise FileError(f"{path.name} is in an old Office format such as .xls; {_SAVE_AS}.")
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip()
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise FileError(f"{path.name} is {kind}; {_SAVE_AS}.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        raise FileError(f"{path.name} is damaged or is no workbook; if it holds text, rename it to .csv.")
