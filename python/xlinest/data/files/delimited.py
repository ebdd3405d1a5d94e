"""CSV and its kin, as spreadsheets save them."""

import csv
import io
import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice, repeat, takewhile
from typing import NamedTuple

import chardet

from xlinest.cells import Block, Cell, FileError, limits
from xlinest.cells.area import WHOLE_SHEET, Area
from xlinest.cells.values import Unreadable
from xlinest.data.files.columns import Notation, typed_columns
from xlinest.data.files.size import Progress, as_rows, check_size
from xlinest.data.spelling import read_numbers

_ENCODINGS = [
    *["utf-8", "utf-8-sig", "utf-16", "utf-32", "mac-roman"],
    *(f"cp{page}" for page in range(1250, 1257)),
    *["cp932", "cp949", "gb18030", "big5hkscs"],
]
"""What spreadsheets save in. With more to choose from, short Western files are often misjudged."""
_DELIMITERS = "\t;|,"
"""A comma comes last, since it also stands in numbers and in prose."""
_QUOTED_FIELD = re.compile(r'(?<![^\s;|,])"(?:[^"]|"")*+"')
_SAMPLE = 20_000
_BATCH = 4_000  # fields that are split at a time, so that they stay in the processor's cache


class _Fields(NamedTuple):
    """A file's texts, by column and by line. Each is made only when it is asked for."""

    width: int
    columns: Iterable[list[str]]
    lines: Iterable[list[str]]
    overlong: dict[int, str]
    """Why some lines, by their position, cannot be read."""


def read_delimited(content: bytes, name: str, area: Area, notation: Notation, progress: Progress) -> Block:
    text = _decoded(content, name, notation.encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise FileError(f"{name} is not text, or holds NUL characters; save the data as .xlsx or CSV UTF-8.")
    delimiter = notation.delimiter or _delimiter(text)
    split = _split_evenly(text, delimiter, area) or _split_as_csv(text, delimiter, name, area)

    def with_progress() -> Iterator[list[str]]:
        for position, column in enumerate(split.columns):
            progress(position / split.width)
            yield column

    # Excel separates fields with commas only where the decimal mark is a point.
    usual_mark = "." if delimiter == "," else None
    columns, mark = typed_columns(with_progress(), notation, usual_mark)
    rows = as_rows(columns, len(columns[0]) if columns else 0, area)
    _restore_header(rows, split.lines)
    for position, reason in split.overlong.items():
        if position < len(rows):
            rows[position] = [Unreadable(reason)] * len(rows[position])
    return Block(rows, area.top, area.left, decimal_mark=mark)


def _decoded(content: bytes, name: str, encoding: str | None) -> str:
    encoding = encoding or chardet.detect(
        content, max_bytes=len(content), include_encodings=_ENCODINGS, compat_names=False
    ).get("encoding")
    if encoding is None:
        raise FileError(f"{name} is not text, or holds control characters; save it as .xlsx or CSV UTF-8.")
    try:
        return content.decode(encoding)
    except LookupError:
        raise FileError(f"There is no encoding {encoding}; try utf-8, utf-16 or cp1252.") from None
    except UnicodeError:
        raise FileError(f"{name} is not {encoding} text; save it as CSV UTF-8, or give --encoding.") from None


def _delimiter(text: str) -> str:
    """Find the delimiter of a typical record.

    If it holds several, the one that the header above it has too.
    """
    lines = filter(None, _QUOTED_FIELD.sub("_", text[:_SAMPLE]).splitlines())
    counts = [tuple(map(line.count, _DELIMITERS)) for line in lines]
    frequencies = Counter(filter(any, counts))
    if not frequencies:
        return _DELIMITERS[0]
    typical = max(frequencies, key=lambda line: (frequencies[line] * sum(line), sum(line)))
    upward = counts[counts.index(typical) :: -1]

    def evidence(delimiter: str) -> tuple[int, int]:
        at = _DELIMITERS.index(delimiter)
        reach = len(list(takewhile(lambda line: line[at], upward)))
        return reach, sum(line[at] == typical[at] for line in counts)

    return max(_DELIMITERS, key=evidence)


def _split_evenly(text: str, delimiter: str, area: Area) -> _Fields | None:
    """Take the quick way for a whole file without quotes or padding, whose lines all have as many fields."""
    if area != WHOLE_SHEET or '"' in text:
        return None
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    lines = text.rstrip("\n").split("\n")
    counts = set(map(str.count, lines, repeat(delimiter)))
    if len(counts) > 1 or not lines[-1].strip(delimiter):
        return None
    width = counts.pop() + 1
    check_size(len(lines), width)
    pieces: list[list[str]] = [[] for _ in range(width)]
    step = max(20, _BATCH // width)
    for start in range(0, len(lines), step):
        batch = delimiter.join(lines[start : start + step])
        if " " in batch and f"{delimiter} " in delimiter + batch:
            return None
        fields = batch.split(delimiter)
        for column, piece in enumerate(pieces):
            piece.append("\n".join(fields[column::width]))
    columns = ("\n".join(piece).split("\n") for piece in pieces)
    return _Fields(width, columns, (line.split(delimiter) for line in lines), {})


def _split_as_csv(text: str, delimiter: str, name: str, area: Area) -> _Fields:
    """Give the area, down to the last filled line. Short lines are filled up with empty fields."""
    lines = _lines(text, delimiter, name, None if area.reaches_last_row else area.bottom)[area.top - 1 :]
    overlong = _overlong_lines(lines, delimiter, name, area.top)
    while lines and not any(lines[-1]):
        lines.pop()
    if area.left > 1 or not area.reaches_last_column:
        lines = [line[area.left - 1 : area.right] for line in lines]
    widths = set(map(len, lines))
    width = max(widths, default=0)
    check_size(len(lines), width)
    if len(widths) > 1:
        for line in lines:
            line += [""] * (width - len(line))
    fields: list[str] = reduce(operator.iadd, lines, [])
    return _Fields(width, (fields[column::width] for column in range(width)), lines, overlong)


def _lines(text: str, delimiter: str, name: str, bottom: int | None) -> list[list[str]]:
    if bottom is None and '"' not in text:
        check_size(text.rstrip().count("\n") + 1, 0)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    lines: list[list[str]] = []
    try:
        lines.extend(islice(reader, bottom or limits.ROWS))
        if bottom is None:
            check_size(len(lines) + sum(map(any, reader)), 0)
    except csv.Error as error:
        raise FileError(
            f"Row {len(lines) + 1} of {name} has a quote that does not end its field ({error}); "
            "close the quote, and write a quote inside a field twice."
        ) from None
    return lines


def _overlong_lines(lines: list[list[str]], delimiter: str, name: str, top: int) -> dict[int, str]:
    """Give lines with more fields than the header, since an unquoted `1,234` shifts its neighbors."""
    widths = Counter(map(len, lines))
    del widths[0]
    if len(widths) < 2:
        return {}
    usual = max(widths, key=lambda width: (widths[width] * width, width))
    first = next(position for position, line in enumerate(lines) if len(line) >= usual)
    worded = next((at for at in reversed(range(first)) if not _has_number(lines[at])), None)
    header, above = lines[first], [] if worded is None else lines[worded]
    cure = f"put quotes around a field that holds {delimiter!r}"
    names_too_few = all(above) and len(above) >= min(2, usual - 1)
    if worded is not None and above and names_too_few and header[-1].strip() and _has_number(header):
        raise FileError(
            f"Row {top + worded} of {name} names {len(above)} of the {usual} fields of the rows below; "
            f"name every column, or {cure}, or give the right --delimiter."
        )
    width = len(header)
    return {
        position: f"its row has {len(line)} fields, but the header has {width}; {cure}."
        for position, line in enumerate(lines)
        if len(line) > width and "".join(line[width:]).strip()
    }


def _has_number(texts: list[str]) -> bool:
    return bool(read_numbers(texts, decimal_mark=".").numbers)


def _restore_header(rows: list[Sequence[Cell]], lines: Iterable[list[str]]) -> None:
    """A header such as `10%` or `2024-01-05` keeps its spelling, which is what a model calls it by."""
    for position, (row, line) in enumerate(zip(rows, lines, strict=False)):
        if 2 * sum(map(bool, line)) > len(line):
            if any(isinstance(cell, str) for cell in row):
                rows[position] = [text or None for text in line] + [None] * (len(row) - len(line))
            return
