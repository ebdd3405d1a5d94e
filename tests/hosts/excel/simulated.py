"""The built add-in's VBA, run in pyopenvba's interpreter against its model of Excel. This is not Excel.

Added here, since the model lacks them: Declare, COM objects, formulas that call a VBA function, and the
members in `_add_missing_members`. Each of those is as Microsoft's reference describes it.
"""

import dataclasses
import functools
from types import SimpleNamespace
from xml.etree import ElementTree
from zipfile import ZipFile

from pyopenvba import ExcelFile
from pyopenvba._a1 import Area
from pyopenvba.apps.excel import ExcelApplication, _engine_book, _model, _tables
from pyopenvba.formula._calc import registry as engine
from pyopenvba.formula._calc import values as engine_values
from pyopenvba.interpreter import _ast, _runtime
from pyopenvba.interpreter import _values as vba
from pyopenvba.interpreter._objects import MemberSpec, VBAObject, member, method

from xlinest import CellError
from xlinest.functions import FUNCTIONS
from xlinest.hosts.excel.xlam import RIBBON_PART

ERRORS = {number: CellError(name) for name, number in _engine_book.ERROR_NUMBERS.items()}
SETTINGS = {"Interactive": True, "EnableCancelKey": 1, "UseSystemSeparators": True, "DecimalSeparator": "."}


def to_com(value):
    if isinstance(value, vba.VBAArray) and value.element_type in ("Byte", "Double"):
        return value.element_type, [to_com(item) for item in value.items]
    if isinstance(value, vba.VBAArray):
        return "array", value.bounds, [to_com(item) for item in value.items]
    if isinstance(value, vba.VBAErrorValue):
        return "error", value.number
    if value is vba.EMPTY:
        return None
    if isinstance(value, vba.VBAInt):
        return int(value)
    assert type(value) in (float, str, bool), f"{value!r} must not reach Python"
    return value


def from_com(value, process):
    match value:
        case ("array", bounds, items):
            return vba.VBAArray(bounds, items=[from_com(item, process) for item in items])
        case ("object", pointer):
            return ComObject(process, pointer)
        case None:
            return vba.EMPTY
        case int() if not isinstance(value, bool):
            return vba.VBAInt(value, "Long")
    assert type(value) in (float, str, bool), f"{value!r} must not reach VBA"
    return value


class ComObject(VBAObject):
    def __init__(self, process, pointer):
        self.process, self.pointer = process, pointer

    def vba_get(self, name, args=(), named=None):
        status, value = self.process.invoke(self.pointer, name, [to_com(one) for one in args])
        if status:
            raise vba.error(status, value or "Automation error")
        return from_com(value, self.process)


class Control(VBAObject):
    def __init__(self, tag):
        self.tag = tag

    @member
    def Tag(self):
        return self.tag


class TableFilter(VBAObject):
    def __init__(self, table):
        self.table = table

    @member
    def FilterMode(self):
        return getattr(self.table, "filtering", False)

    @method
    def ShowAllData(self):
        self.table.filtering = False


class Interpreter(_runtime.Interpreter):
    """Hands each Declare to the process, as VBA would hand it to Windows."""

    naps = 0

    def _call_name(self, callee, args, frame, **options):
        declared = frame and frame.module.declares.get(callee.name.lower())
        if not declared:
            return super()._call_name(callee, args, frame, **options)
        sent, written = [], {}
        for position, (argument, parameter) in enumerate(zip(args, declared.params, strict=True)):
            node = argument.value
            if isinstance(node, _ast.Index) and getattr(node.target, "name", "") == "StrPtr":
                written[position] = self.lookup(node.args[0].value.name, frame, want_slot=True)
                sent.append(("wide", written[position].get()))
            elif not parameter.by_val:
                written[position] = self.lookup(node.name, frame, want_slot=True)
                sent.append(("variant",))
            else:
                sent.append(to_com(self.evaluate(node, frame)))
        if declared.name == "Sleep":
            self.naps += 1
            assert self.naps < 3000, "The add-in would wait for ever"
        if declared.name == "MessageBoxW":  # it would wait for a click
            self.messages.append(sent[1][1])
            return vba.VBAInt(1, "Long")
        result, after = self.process.declared(declared.library, declared.name, sent)
        for position, slot in written.items():
            slot.set(from_com(after[position], self.process))
        if declared.returns == "Long":
            return vba.VBAInt((result + 2**31) % 2**32 - 2**31, "Long")
        return vba.VBAInt(result, "LongLong")


class Excel:
    """One Excel with the add-in loaded and an empty workbook open."""

    def __init__(self, addin, process):
        _add_missing_members()
        self.app = ExcelApplication()
        self.app.interpreter.__class__ = Interpreter
        self.app.interpreter.process = self.process = process
        self.app.interpreter.messages = self._messages = []
        self.state = self.app.application.state = SimpleNamespace(
            caller=vba.VBAErrorValue(2023), described={}, undo=None, when_idle=[], system_mark=".", **SETTINGS
        )
        own_book = self.app.application._this_workbook = self.app.add_workbook()
        own_book.name = addin.name
        self.app.application.workbooks_.remove(own_book)
        with ExcelFile(addin) as file:
            for name, source in file.vba_modules().items():
                if name != "Sheet1":
                    kind = "document" if name == "ThisWorkbook" else "standard"
                    # The interpreter raises no events, so a test calls their handlers.
                    self.app.add_module(source.replace("WithEvents ", ""), name=name, kind=kind)
        with ZipFile(addin) as package:
            ribbon = ElementTree.fromstring(package.read(RIBBON_PART))
        self.buttons = {button.get("id"): button for button in ribbon.findall(".//{*}button")}
        self.book = self.app.add_workbook()

    def do(self, statements):
        """Run VBA as a user's own macro."""
        name = f"Macro{len(self.app.interpreter.modules)}"
        self.app.add_module(f"Sub Run{name}()\n{statements}\nEnd Sub", name=name)
        self.app.run(f"Run{name}")

    def ask(self, expression):
        return self.app.evaluate(expression)

    def range(self, address):
        return self.app.application.vba_get("Range", [address])

    def write(self, address, rows):
        """Text stays text, unless it starts with `=`."""
        corner = self.range(address)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                if value is None:
                    continue
                cell = corner.vba_get("Offset", [r, c])
                if isinstance(value, str) and value.startswith("="):
                    cell.vba_set("Formula2", value)
                else:
                    cell.vba_set("Value2", f"'{value}" if isinstance(value, str) else _to_vba(value))

    def read(self, address):
        return _rows(self.range(address).vba_get("Value2"))

    def call(self, name, *arguments):
        """A wrapper's result, as rows. An argument is a range, rows, one value, or None for omitted."""
        result = self.app.interpreter.run(name, [_to_vba(one) for one in arguments])
        return _rows(_fit_for_a_sheet(result))

    def click(self, button_id):
        """Gives the text of each message box."""
        button, shown = self.buttons[button_id], len(self._messages)
        self.app.run(button.get("onAction"), Control(button.get("tag", "")))
        return self._messages[shown:]

    @property
    def server(self):
        """The pointer to the COM server that the add-in holds."""
        return self.app.interpreter.module("Bridge").variables["server"].get().pointer

    @property
    def sheet_names(self):
        return [sheet.name for sheet in self.book.sheets_]


def _to_vba(value):
    if isinstance(value, list):
        items = [
            vba.EMPTY if cell is None else _to_vba(cell)
            for column in zip(*value, strict=True)
            for cell in column
        ]
        # Excel hands over an inline array of one row with one dimension.
        bounds = [(1, len(value)), (1, len(value[0]))]
        return vba.VBAArray(bounds if len(value) > 1 else bounds[1:], items=items)
    if isinstance(value, CellError):
        return vba.VBAErrorValue(_engine_book.ERROR_NUMBERS[value.value])
    return vba.MISSING if value is None else float(value) if type(value) is int else value


def _rows(value):
    if not isinstance(value, vba.VBAArray):
        return [[_cell(value)]]
    (top, bottom), _ = value.bounds
    height = bottom - top + 1
    return [[_cell(item) for item in value.items[row::height]] for row in range(height)]


def _cell(value):
    return ERRORS[value.number] if isinstance(value, vba.VBAErrorValue) else to_com(value)


def _fit_for_a_sheet(result):
    items = result.items if isinstance(result, vba.VBAArray) else []
    too_long = [one for one in items if isinstance(one, str) and len(one.encode("utf-16-le")) > 2 * 255]
    assert not too_long, "Excel fails a whole array for one text of more than 255 characters"
    return result


def _formula_call(name, context, *nodes):
    book = context.book.book
    arguments = []
    for node in nodes:
        value = vba.MISSING if isinstance(node, engine.Missing) else context.evaluate_array(node)
        if isinstance(value, engine_values.Reference):
            areas = [Area(one.top, one.left, one.bottom, one.right, one.sheet) for one in value.areas]
            value = _model.Range(book.sheet_named(areas[0].sheet), areas)
            _calculate_first(value)
        elif isinstance(value, engine_values.Array):
            value = _to_vba([list(map(_from_engine, row)) for row in value.rows])
        elif value is not vba.MISSING:
            value = _to_vba(_from_engine(value))
        arguments.append(value)
    sheet = book.sheet_named(context.sheet)
    own_cell = Area(context.row, context.column, context.row, context.column, sheet.name)
    book.application.state.caller = _model.Range(
        sheet, [sheet.array_formulas.get((context.row, context.column), own_cell)]
    )
    result = book.application.interpreter.run(name, arguments)
    book.application.state.caller = vba.VBAErrorValue(2023)
    rows = _rows(_fit_for_a_sheet(result))
    cells = [
        [engine_values.CellError(c.value) if isinstance(c, CellError) else c for c in row] for row in rows
    ]
    return engine_values.Array(cells) if isinstance(result, vba.VBAArray) else cells[0][0]


def _calculate_first(area):
    """Excel calls a function again once its arguments are calculated. The model calls it once."""
    sheet, box = area.sheet, area.first
    for (row, column), cell in list(sheet.cells_.items()):
        if cell.formula and cell.stale and box.top <= row <= box.bottom and box.left <= column <= box.right:
            sheet.book.calculator.value_of(sheet.name, row, column, force=True)


def _calculate_sheet(sheet):
    """In manual mode the model ignores precedents, so native formulas get a second, automatic pass."""
    _model.Worksheet.Calculate(sheet)
    for cell in sheet.cells_.values():
        if cell.formula and not any(f"{name}(" in cell.formula for name in FUNCTIONS):
            cell.stale = True
    application = sheet.book.application
    mode, application.calculation = application.calculation, -4105  # xlCalculationAutomatic
    _model.Worksheet.Calculate(sheet)
    application.calculation = mode


def _from_engine(value):
    if isinstance(value, engine_values.CellError):
        return CellError(value.code)
    return None if isinstance(value, engine_values.Empty) else value


def _macro_options(application, macro, description, category, helps):
    if application.active_book is None:
        raise vba.error(1004, "Cannot edit a macro on a hidden workbook.")
    application.state.described[macro] = (category, description, helps.items)


def _open(workbooks, filename, read_only, add_to_recent):
    path = workbooks.application.interpreter.process.local(filename)
    if not path.exists():
        raise vba.error(1004, f"Sorry, we couldn't find {filename}.")
    active = workbooks.application.active_book
    assert active.vba_get("Path") or not active.vba_get("Saved"), "Excel would close this untouched workbook"
    return _model.Workbooks.Open(workbooks, str(path))


def _add(workbooks, template):
    if not isinstance(template, str):
        return _model.Workbooks.Add(workbooks, template)
    return _model.Workbooks.Open(workbooks, str(workbooks.application.interpreter.process.local(template)))


def _copy_without_drawings(sheet, before, after):
    """The model copies no chart, drop-down or Table, so the Tables are added to its copy."""
    kept = sheet.shapes_, sheet.validations, sheet.tables, sheet.part_name
    sheet.shapes_, sheet.validations, sheet.tables, sheet.part_name = [], [], [], ""
    try:
        _model.Worksheet.Copy(sheet, before, after)
        copy = sheet.book.application.active_book.active_sheet
        if copy.book is not sheet.book:
            copy.tables = [dataclasses.replace(table, sheet=copy) for table in kept[2]]
    finally:
        sheet.shapes_, sheet.validations, sheet.tables, sheet.part_name = kept


def _value2(area):
    """The model cuts a range off at the last used cell, which Excel does not."""
    if area.single:
        return _model.Range.Value2(area)
    box = area.first
    rows, columns = range(box.top, box.bottom + 1), range(box.left, box.right + 1)
    items = [area._read(row, column, raw=True) for column in columns for row in rows]
    return vba.VBAArray([(1, box.rows), (1, box.columns)], items=items)


def _paste_special(area, paste):
    """The model would empty a spill's other cells after it has pasted into them."""
    for cell in area.sheet.cells_.values():
        cell.spilled_from = None
    return _model.Range.PasteSpecial(area, paste)


@functools.cache
def _add_missing_members():
    def add(owner, name, getter, *parameters, setter=None):
        kind = "method" if parameters else "property"
        owner._vba_members[name.lower()] = MemberSpec(name, kind, getter, setter, parameters=parameters)

    def setting(name):
        return {
            "getter": lambda application: getattr(application.state, name),
            "setter": lambda application, value: setattr(application.state, name, value),
        }

    add(_model.Application, "Caller", lambda application: application.state.caller)
    for name in SETTINGS:
        add(_model.Application, name, **setting(name))
    add(_model.Application, "International", lambda app, index: {3: app.state.system_mark}[index], "Index")
    add(
        _model.Application,
        "OnUndo",
        lambda app, _, macro: setattr(app.state, "undo", macro),
        "Text",
        "Procedure",
    )
    add(
        _model.Application,
        "MacroOptions",
        _macro_options,
        "Macro",
        "Description",
        "Category",
        "ArgumentDescriptions",
    )
    add(
        _model.Application,
        "OnTime",
        lambda app, _, macro: app.state.when_idle.append(macro),
        "EarliestTime",
        "Procedure",
    )
    add(_model.Application, "Hwnd", lambda _: vba.VBAInt(0, "Long"))
    add(_model.Workbook, "FileFormat", lambda book: vba.VBAInt(getattr(book, "format", 51), "Long"))
    add(_model.Workbook, "Date1904", lambda book: getattr(book, "date1904", False))
    add(_model.Workbooks, "Open", _open, "Filename", "ReadOnly", "AddToMru")
    add(_model.Workbooks, "Add", _add, "Template")
    add(_model.Worksheet, "Copy", _copy_without_drawings, "Before", "After")
    add(_model.Worksheet, "Calculate", _calculate_sheet)
    add(_model.Range, "Value2", _value2, setter=_model.Range._set_value2)
    add(_model.Range, "PasteSpecial", _paste_special, "Paste")
    add(_tables.ListObject, "AutoFilter", lambda table: TableFilter(table.table))
    _runtime._load_intrinsics()["doevents"] = lambda *_: vba.VBAInt(0, "Integer")
    # Excel's LOOKUP calculates its vectors as arrays even in a plain formula.
    lookup = engine.FUNCTIONS["LOOKUP"]
    engine.FUNCTIONS["LOOKUP"] = dataclasses.replace(lookup, kinds=(engine.V, engine.A, engine.A))
    for name, function in FUNCTIONS.items():
        kinds = [engine.LAZY] * len(function.parameters)
        engine.function(name, *kinds, minimum=0)(functools.partial(_formula_call, name))
