"""A workbook's sheets, Tables and defined names."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from xlinest.cells import Block, FileError, XlinestError
from xlinest.cells.area import WHOLE_SHEET, Area
from xlinest.cells.wording import listed, quoted, suggestion
from xlinest.data.files.columns import Notation, settled_columns
from xlinest.data.files.package import Package, elements
from xlinest.data.files.sheet_xml import Context, chunks, shared_strings, sheet_rows
from xlinest.data.files.size import Progress, as_rows

_QUALIFIED = re.compile(r"(?:'((?:[^']|'')+)'|([^'!(]+))!(.+)")
_WHOLE_TABLE = re.compile(r"\[(#All|#Data)?\]$", re.IGNORECASE)
_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_TRUE = ("1", "true")
_BUILT_IN_DATE_FORMATS = {*range(14, 23), *range(27, 32), 36, 45, 47, *range(50, 59)}
_FORMAT_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|standard', re.IGNORECASE)
"""What a number format shows as it stands, and its colors, conditions and locales."""


def read_workbook(
    content: bytes,
    name: str,
    sheet: str | None,
    reference: str | None,
    notation: Notation,
    suits: Callable[[Block], bool],
    progress: Progress,
) -> Block:
    try:
        book = _Workbook(Package(content, name), name, notation, progress)
        sheet, area = book.locate(sheet and book.sheet_named(sheet), reference)
        if sheet:
            return book.block(sheet, area)
        blocks = [block for title in book.visible if (block := book.block(title, area)).rows]
    except XlinestError, MemoryError:
        raise
    except Exception as error:
        # zipfile, zlib and the XML parser each have their own errors for the same cause.
        cure = "open it in a spreadsheet and save it again as .xlsx"
        raise FileError(f"{name} is damaged ({type(error).__name__}); {cure}.") from error
    if not blocks:
        raise FileError(f"No visible sheet of {name} has data{f' in {reference}' if reference else ''}.")
    if len(blocks) > 1:
        blocks = list(filter(suits, blocks)) or blocks
    if len(blocks) > 1:
        titles = listed([quoted(block.sheet or "") for block in blocks])
        raise FileError(f"{name} has data on the sheets {titles}; choose one with --sheet.")
    return blocks[0]


def _shows_date(number_format: str) -> bool:
    """Tell whether a format shows a day, a month, a year or a time, but no elapsed time such as `[h]`."""
    signs = _FORMAT_LITERALS.sub("", number_format).partition(";")[0].lower()
    return "[" not in signs and any(letter in signs for letter in "dmyhs")


class _Workbook:
    def __init__(self, package: Package, name: str, notation: Notation, progress: Progress) -> None:
        self._package, self._name, self._notation, self._progress = package, name, notation, progress
        (part,) = package.linked("", "officeDocument")
        book, links = package.document(part), package.relationships(part)
        self._defined = elements(book, "definedNames/definedName")
        self._titles: list[str] = []
        self._parts: dict[str, str] = {}
        self.visible: list[str] = []
        for sheet in elements(book, "sheets/sheet"):
            self._titles.append(title := sheet.attrib["name"])
            if (link := links.get(sheet.get(_RELATIONSHIP_ID, ""))) and link.kind == "worksheet":
                self._parts[title] = link.part
                if sheet.get("state", "visible") == "visible":
                    self.visible.append(title)
        if not self._parts:
            raise FileError(f"{name} has no worksheet, or is Strict Open XML; save it as an Excel Workbook.")

        strings, styles = package.linked(part, "sharedStrings"), package.linked(part, "styles")
        self._context = Context(
            shared_strings(chunks(package.archive, strings[0], progress)) if strings else [],
            self._date_styles(styles[0]) if styles else set(),
            any(element.get("date1904") in _TRUE for element in elements(book, "workbookPr")),
            any(element.get("fullCalcOnLoad") in _TRUE for element in elements(book, "calcPr")),
        )

    def sheet_named(self, title: str) -> str:
        for tidy in (str, str.casefold, lambda text: text.casefold().strip()):
            for known in self._parts:
                if tidy(known) == tidy(title):
                    return known
        raise FileError(f"{self._name} has no sheet {quoted(title)}; {suggestion(title, self._parts)}")

    def locate(self, sheet: str | None, reference: str | None) -> tuple[str | None, Area]:
        """Give the sheet, if anything names it, and the area of an address, a defined name or a Table."""
        if reference is None:
            return sheet, WHOLE_SHEET
        sheet, target = self._split(sheet, reference)
        if meaning := self._meaning(sheet, target):
            sheet, target = self._split(sheet, meaning)
        if area := Area.parse(target):
            return sheet, area
        tables = {name: (title, area) for name, title, area in self._tables()}
        for name, found in tables.items():
            if name.casefold() == _WHOLE_TABLE.sub("", target).casefold():
                return found
        if meaning:
            raise FileError(f"The name {reference} stands for {quoted(meaning)}, not for one fixed range.")
        names = (defined.attrib["name"] for defined in self._defined)
        known = [*tables, *(name for name in names if not name.startswith("_xl"))]
        cure = suggestion(target, known) if known else "expected an address such as A1:D25."
        raise FileError(f"{self._name} has no range, Table or name {quoted(reference)}; {cure}")

    def block(self, sheet: str, area: Area) -> Block:
        source = chunks(self._package.archive, self._parts[sheet], self._progress)
        rows = sheet_rows(source, area, self._context)[area.top - 1 :]
        if area.left > 1:
            rows = [row[area.left - 1 :] for row in rows]
        columns, mark = settled_columns(list(zip_longest(*rows)), self._notation)
        rectangle = as_rows(columns, len(rows), area) if columns else []
        return Block(rectangle, area.top, area.left, sheet, self._context.date1904, mark)

    def _split(self, sheet: str | None, reference: str) -> tuple[str | None, str]:
        reference = reference.strip().removeprefix("=")
        match = _QUALIFIED.fullmatch(reference)
        if not match or match[2] == "#REF":
            return sheet, reference
        return self.sheet_named(match[2] or match[1].replace("''", "'")), match[3]

    def _meaning(self, sheet: str | None, name: str) -> str | None:
        """Give what a defined name stands for. A sheet's own name comes before the workbook's."""
        scopes: dict[str | None, str | None] = {}
        for defined in self._defined:
            if defined.attrib["name"].casefold() == name.casefold():
                owner = defined.get("localSheetId")
                scopes[None if owner is None else self._titles[int(owner)]] = defined.text
        if sheet is None and None not in scopes and scopes:
            if len(scopes) > 1:
                raise FileError(f"Several sheets define the name {name}; choose one with --sheet.")
            (sheet,) = scopes
        return scopes.get(sheet) or scopes.get(None)

    def _tables(self) -> Iterator[tuple[str, str, Area]]:
        """Give each Table's name, sheet and area, with its header and without its totals."""
        for title, part in self._parts.items():
            for table in map(self._package.document, self._package.linked(part, "table")):
                if area := Area.parse(table.attrib["ref"]):
                    height = area.height - int(table.get("totalsRowCount", 0))
                    yield table.attrib["displayName"], title, area._replace(height=height)

    def _date_styles(self, part: str) -> set[str]:
        """Give the numbers of the cell styles that show a date, as a cell's attribute `s` has them."""
        styles = self._package.document(part)
        is_date = dict.fromkeys(_BUILT_IN_DATE_FORMATS, True)
        for custom in elements(styles, "numFmts/numFmt"):
            is_date[int(custom.attrib["numFmtId"])] = _shows_date(custom.get("formatCode", ""))
        formats = (int(style.get("numFmtId", 0)) for style in elements(styles, "cellXfs/xf"))
        return {str(number) for number, key in enumerate(formats) if is_date.get(key)}
