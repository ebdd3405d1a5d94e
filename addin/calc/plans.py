"""This carries out an action's plan. `xlinest.actions.plan` says what each verb means."""

from typing import Any

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.sheet import CellFlags
from com.sun.star.sheet.FillDirection import TO_BOTTOM, TO_RIGHT

from . import calls, charts, link, ranges, syntax
from .history import as_one_step
from .link import Failure
from .ranges import Uno

PlainStep = tuple[str, Any, Any, Any]

_PAGE_SETTINGS = (
    *("IsLandscape", "LeftMargin", "RightMargin", "TopMargin", "BottomMargin"),
    *("ScaleToPagesX", "ScaleToPagesY", "HeaderIsOn"),
)
_ERROR_LITERALS = dict(link.SETTINGS["errors"])


def apply(context: Uno, document: Uno, title: str, steps: list[PlainStep]) -> None:
    target = _Target(context, document)
    origin, was_modified = document.CurrentController.ActiveSheet, document.isModified()

    def change() -> None:
        for verb, *texts in steps:
            getattr(target, f"do_{verb}")(*texts)

    # Calc puts off a formula until it is read, and with calculation off it would give its old value.
    reads_values = steps[0][0] == "freeze" and document.isAutomaticCalculationEnabled()
    try:
        as_one_step(document, title, change, calculating=reads_values)
    except Exception:
        if target.imported:
            document.Sheets.removeByName(target.imported)
            document.CurrentController.ActiveSheet = origin
            document.setModified(was_modified)
        raise
    finally:
        if target.imported:  # Calc cannot undo that, and earlier steps would now hit the wrong sheet.
            document.UndoManager.clear()
    document.calculate()
    target.show()


def load(context: Uno, content: bytes, **settings: Any) -> Uno:
    """Open the .xlsx file with these bytes."""
    services = context.ServiceManager
    settings["FilterName"] = "Calc MS Excel 2007 XML"
    settings["InputStream"] = services.createInstanceWithArguments(
        "com.sun.star.io.SequenceInputStream", (uno.ByteSequence(content),)
    )
    return services.createInstance("com.sun.star.frame.Desktop").loadComponentFromURL(
        "private:stream", "_blank", 0, [PropertyValue(Name=key, Value=settings[key]) for key in settings]
    )


def _copy_page_style(source: Uno, document: Uno, name: str) -> None:
    """An imported sheet comes without its paper settings."""
    given = source.StyleFamilies["PageStyles"][source.Sheets[name].PageStyle]
    styles = document.StyleFamilies["PageStyles"]
    style_name = "xlinest landscape" if given.IsLandscape else "xlinest"
    if not styles.hasByName(style_name):
        style = document.createInstance("com.sun.star.style.PageStyle")
        styles.insertByName(style_name, style)
        for setting in _PAGE_SETTINGS:
            style.setPropertyValue(setting, given.getPropertyValue(setting))
        if given.IsLandscape:
            style.Width, style.Height = style.Height, style.Width
    document.Sheets[name].PageStyle = style_name


class _Target:
    """The sheet that a plan works on, with a method for each verb."""

    def __init__(self, context: Uno, document: Uno) -> None:
        self._context, self._document = context, document
        self._target = self._claimed = self.imported = ""

    def _cells(self, address: str) -> Uno:
        return self._document.Sheets.getByName(self._target).getCellRangeByName(address)

    def _position_for(self, name: str) -> int:
        """Give the place where a new sheet goes."""
        sheets = self._document.Sheets
        if self._document.isProtected():
            raise Failure("The structure of this workbook is protected; unprotect it to add a sheet.")
        if sheets.hasByName(name):
            raise Failure(f'There is a sheet named "{name}" by now; choose the menu item again.')
        return int(self._document.CurrentController.ActiveSheet.RangeAddress.Sheet) + 1

    def do_import(self, name: str, content: bytes, _: str) -> None:
        position = self._position_for(name)
        source = load(self._context, content, Hidden=True)
        try:
            self._document.Sheets.importSheet(source, name, position)
            self._target = self.imported = name
            _copy_page_style(source, self._document, name)
            sheet = self._document.Sheets[name]
            sheet.CharFontName = source.StyleFamilies["CellStyles"]["Default"].CharFontName
            charts.put_back(source.Sheets[0], sheet)
        finally:
            source.close(True)

    def do_freeze(self, name: str, source: str, _: str) -> None:
        sheets = self._document.Sheets
        original = sheets.getByName(source)
        if original.isProtected():
            raise Failure(f'The sheet "{source}" is protected; unprotect it first.')
        sheets.copyByName(source, name, self._position_for(name))
        self._target = name
        copy = sheets.getByName(name)
        # Values come from the original: a formula of the copy may give another, or not be calculated yet.
        areas = ranges.formula_areas(original)
        copy.clearContents(CellFlags.FORMULA)
        for area in areas:
            ranges.at(copy, area).setDataArray(ranges.at(original, area).getDataArray())
        for row, column, code in ranges.errors(original):  # Calc has no error without a formula.
            copy.getCellByPosition(column, row).Formula = "=" + _ERROR_LITERALS.get(code, "#VALUE!")
        for own in copy.NamedRanges.ElementNames:  # They would tie the copy to the data.
            if own.startswith("lm_"):
                copy.NamedRanges.removeByName(own)
        charts.point_at(original, copy)
        charts.put_back(original, copy)

    def do_claim(self, sheet: str, address: str, _: str) -> None:
        home = self._document.Sheets.getByName(sheet)
        if home.isProtected():
            raise Failure(f'The sheet "{sheet}" is protected; unprotect it first.')
        if not ranges.is_free(home.getCellRangeByName(address)):
            raise Failure(f'The cells {address} of "{sheet}" are needed, but are not empty or are merged.')
        self._target, self._claimed = sheet, address

    def do_name(self, name: str, sheet: str, address: str) -> None:
        first = self._cells("A1")
        names = first.Spreadsheet.NamedRanges
        content = self._document.Sheets.getByName(sheet).getCellRangeByName(address).AbsoluteName
        if names.hasByName(name):
            names.getByName(name).Content = content
        else:
            names.addNewByName(name, content, first.CellAddress, 0)

    def do_text(self, address: str, text: str, _: str) -> None:
        self._cells(address).getCellByPosition(0, 0).String = text

    def do_fill(self, address: str, formula: str, _: str) -> None:
        cells = self._cells(address)
        first = cells.getCellByPosition(0, 0)
        first.Formula = formula
        if cells.Columns.Count > 1:
            cells.getCellRangeByPosition(0, 0, cells.Columns.Count - 1, 0).fillAuto(TO_RIGHT, 1)
        if cells.Rows.Count > 1:
            cells.fillAuto(TO_BOTTOM, 1)
        tokens = first.getTokens()
        for area in cells.queryEmptyCells().RangeAddresses:  # A fill passes over hidden rows.
            for row in range(area.StartRow, area.EndRow + 1):
                for column in range(area.StartColumn, area.EndColumn + 1):
                    cells.Spreadsheet.getCellByPosition(column, row).setTokens(tokens)

    def do_array(self, address: str, formula: str, _: str) -> None:
        cells, text = self._cells(address), syntax.with_comparable_text(formula, link.SETTINGS["tables"])
        area = ranges.corners(cells.RangeAddress)
        calls.CellFormula(cells.Spreadsheet, area, text, True).enter(self._document)

    def show(self) -> None:
        view = self._document.CurrentController
        view.ActiveSheet = self._document.Sheets.getByName(self._target)
        if self.imported:  # Grid lines belong to the view, and do not come with a sheet.
            helper = self._context.ServiceManager.createInstance("com.sun.star.frame.DispatchHelper")
            helper.executeDispatch(view.Frame, ".uno:ToggleSheetGrid", "", 0, ())
        view.select(self._cells(self._claimed or "A1").getCellByPosition(0, 0))
        # Selecting nothing leaves the cursor alone in that cell.
        view.select(self._document.createInstance("com.sun.star.sheet.SheetCellRanges"))
