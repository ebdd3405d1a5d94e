"""What is put into a workbook after XlsxWriter has written it.

One thing is a long table, which takes several times as long with a call for each cell. The other is a
formula's text result that XlsxWriter would store as an error or as no result.
"""

import datetime
import functools
import html
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import IO

from xlinest.cells import Block, Cell, CellError, column_letters
from xlinest.cells.area import Area
from xlinest.cells.values import Unreadable, serial

_ERRORS_IN_FILES = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")
_TEXT_MARK = "\ue000"
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_COMPRESSION = 2  # the default level takes three times as long, for a file that is a tenth smaller


def error_text(error: CellError | Unreadable) -> str:
    return str(error) if str(error) in _ERRORS_IN_FILES else str(CellError.VALUE)


def text_result(text: str) -> str:
    """Mark a formula's result, so that XlsxWriter stores it as text. `finish` removes the mark."""
    return _TEXT_MARK + text


def has_time(moment: datetime.date) -> bool:
    return isinstance(moment, datetime.datetime) and moment.time() != datetime.time()


def finish(draft: IO[bytes], output: IO[bytes], bodies: Mapping[int, Block], date1904: bool) -> None:
    """Copy the workbook. `bodies` has the long tables by the number of their sheet, counted from 1.

    In the draft, such a table's first row holds two blank cells, with the formats of a date and of a date
    with a time. They tell the numbers that XlsxWriter gave to these formats.
    """
    with zipfile.ZipFile(draft) as source, zipfile.ZipFile(output, "w") as target:
        for entry in source.infolist():
            content = source.read(entry)
            if sheet := re.fullmatch(r"xl/worksheets/sheet(\d+)\.xml", entry.filename):
                xml = content.decode().replace(f"</f><v>{_TEXT_MARK}", "</f><v>")
                if body := bodies.get(int(sheet[1])):
                    xml = _with_body(xml, body, date1904)
                content = xml.encode()
            target.writestr(entry, content, zipfile.ZIP_DEFLATED, _COMPRESSION)


def _with_body(xml: str, body: Block, date1904: bool) -> str:
    start, end = xml.index(f'<row r="{body.top}"'), xml.index("</sheetData>")
    date_styles = re.findall(r'<c r="\w+" s="(\d+)"', xml[start:end])
    area = Area.of(body)
    used = Area(1, 1, area.bottom, area.right).address("")
    head = re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="{used}"', xml[:start], count=1)
    return "".join([head, *_rows(body, date_styles, date1904), xml[end:]])


def _rows(body: Block, date_styles: list[str], date1904: bool) -> Iterator[str]:
    @functools.lru_cache(2**16, typed=True)
    def ending(cell: Cell) -> str:
        """Write a cell's XML after its address."""
        if isinstance(cell, str):
            text = html.escape(_NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell), quote=False)
            return f'" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        if isinstance(cell, datetime.date):
            return f'" s="{date_styles[has_time(cell)]}"><v>{serial(cell, date1904)!r}</v></c>'
        if isinstance(cell, CellError | Unreadable):
            return f'" t="e"><v>{error_text(cell)}</v></c>'
        return f'" t="b"><v>{cell:d}</v></c>' if isinstance(cell, bool) else f'"><v>{cell}</v></c>'

    starts = [f'<c r="{column_letters(body.left + offset)}' for offset in range(body.width)]
    for number, row in enumerate(body.rows, body.top):
        place = str(number)
        cells = [
            f'{start}{place}"><v>{cell!r}</v></c>' if type(cell) is float else start + place + ending(cell)
            for start, cell in zip(starts, row, strict=False)
            if cell is not None
        ]
        yield f'<row r="{place}">{"".join(cells)}</row>'
