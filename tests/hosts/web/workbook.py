"""The part of Excel's JavaScript object model that the add-in uses, after Microsoft's reference for it.

It holds cells and formulas, and calculates nothing.
"""

import base64
import io
import itertools
import re
import zipfile
from types import SimpleNamespace

import openpyxl
from openpyxl.formula.translate import Translator

from xlinest import Block, CellError
from xlinest.cells.area import Area

_TYPES = {type(None): "Empty", str: "String", bool: "Boolean", CellError: "Error"}


class ApiError(Exception):
    """A code and a message, which reach the add-in as an `OfficeExtension.Error`."""


class Formula(str):
    pass


class Items:
    def __init__(self, items=()):
        self.items = list(items)

    def get_item_or_null_object(self, name):
        return next((item for item in self.items if name.casefold() in (item.name.casefold(), item.id)), None)

    def get_item(self, name):
        if found := self.get_item_or_null_object(name):
            return found
        raise ApiError("ItemNotFound", "The requested resource doesn't exist.")


class Workbook:
    def __init__(self):
        self.name, self.worksheets, self.selected, self.takes_charts = "Book1.xlsx", Sheets(), None, True
        self.refuses_formulas = False
        self.application = SimpleNamespace(decimal_separator=".")
        self.functions = SimpleNamespace(date=lambda *_: SimpleNamespace(value=1463))

    def add(self, name, rows=(), top=1, left=1):
        """Put the rows on a sheet, which is added if it is new, and give the block that refers to them."""
        if not self.worksheets.get_item_or_null_object(name):
            self.worksheets.items.append(Worksheet(self, name))
        sheet = self.worksheets.get_item(name)
        for row, cells in enumerate(rows, top):
            sheet.cells |= {(row, at): cell for at, cell in enumerate(cells, left) if cell is not None}
        sheet.activate()
        self.selected = Range(sheet, Area(top, left))
        return Block(rows, top, left, name)

    def get_active_chart_or_null_object(self):
        return None

    def get_selected_range(self):
        return self.selected

    def get_selected_ranges(self):
        return SimpleNamespace(areas=Items([self.selected]))

    def get_active_cell(self):
        return self.selected.get_cell(0, 0)

    def insert_worksheets_from_base64(self, text, options):
        content = io.BytesIO(base64.b64decode(text))
        charts = [name for name in zipfile.ZipFile(content).namelist() if name.startswith("xl/charts/")]
        if charts and not self.takes_charts:
            raise ApiError("UnsupportedFeature", "The source contains one or more unsupported features.")
        (source,) = openpyxl.load_workbook(content, read_only=True)
        source.reset_dimensions()  # Otherwise every empty row comes at the sheet's full width.
        self.add(source.title)
        sheet = self.worksheets.get_item(source.title)
        sheet.charts = len(charts)
        sheet.cells |= {
            (cell.row, cell.column): Formula(getattr(cell.value, "text", cell.value))
            if cell.data_type == "f"
            else cell.value
            for cell in itertools.chain.from_iterable(source.iter_rows())
            if cell.value is not None
        }
        for name, defined in source.defined_names.items():
            sheet.names.add(name, f"={defined.attr_text}")
        return [sheet.id]


class Sheets(Items):
    active = None

    def get_active_worksheet(self):
        return self.active


class Names(Items):
    def __init__(self, book):
        super().__init__()
        self.book = book

    def add(self, name, formula, _comment=None):
        if self.get_item_or_null_object(name):
            raise ApiError("ItemAlreadyExists", "A resource with the same name already exists.")
        self.items.append(NamedItem(self.book, name, formula))
        return self.items[-1]


class NamedItem:
    type = "Range"

    def __init__(self, book, name, formula):
        self.book, self.id, self.name, self.formula = book, name, name, formula

    def get_range(self):
        sheet, address = self.formula[1:].rsplit("!", 1)
        return self.book.worksheets.get_item(re.sub("^'|'$", "", sheet).replace("''", "'")).get_range(address)


class Worksheet:
    def __init__(self, book, name):
        self.book, self.name, self.id, self.names = book, name, f"{{{id(self)}}}", Names(book)
        self.cells, self.formats, self.tables, self.fixed_arrays, self.charts = {}, {}, [], [], 0
        self.protection = SimpleNamespace(protected=False)

    def add_table(self, area, show_totals=False):
        whole = Range(self, area)
        traits = {"name": "Table1", "id": "{table}", "show_headers": True, "show_totals": show_totals}
        self.tables.append(SimpleNamespace(get_range=lambda: whole, **traits))

    def get_range(self, address):
        return Range(self, Area.parse(address))

    def get_range_by_indexes(self, row, column, height, width):
        assert min(row, column, height - 1, width - 1) >= 0
        return Range(self, Area(row + 1, column + 1, height, width))

    def get_used_range(self, _values_only=False):
        return Range(self, _bounds(self.cells) or Area(1, 1))

    def activate(self):
        self.book.worksheets.active = self

    def calculate(self, _all):
        pass

    def delete(self):
        self.book.worksheets.items.remove(self)

    def copy(self, _position, _anchor):
        self.book.add(name := f"{self.name} (2)")
        self.book.worksheets.get_item(name).cells = dict(self.cells)
        return self.book.worksheets.get_item(name)


def _bounds(places):
    if places:
        rows, columns = zip(*places, strict=True)
        return Area(min(rows), min(columns), max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)


def _holds(area, place):
    return area.top <= place[0] <= area.bottom and area.left <= place[1] <= area.right


class Range:
    row_hidden = False

    def __init__(self, worksheet, area):
        self.worksheet, self.area, self.address = worksheet, area, f"{worksheet.name}!{area.address('')}"
        self.row_index, self.column_index = area.top - 1, area.left - 1
        self.row_count, self.column_count, self.cell_count = area.height, area.width, area.height * area.width

    def _places(self):
        columns = range(self.area.left, self.area.right + 1)
        return [[(row, column) for column in columns] for row in range(self.area.top, self.area.bottom + 1)]

    def _each(self, read):
        return [[read(self.worksheet.cells.get(place)) for place in row] for row in self._places()]

    @property
    def value_types(self):
        return self._each(lambda cell: _TYPES.get(type(cell), "Double"))

    @property
    def values(self):
        return self._each(lambda cell: "" if cell is None else getattr(cell, "value", cell))

    @values.setter
    def values(self, rows):
        assert (len(rows), len(rows[0])) == (self.row_count, self.column_count)
        self._write(
            dict(zip(itertools.chain(*self._places()), map(_entered, itertools.chain(*rows)), strict=True))
        )

    formulas = values

    def _write(self, cells):
        sheet = self.worksheet
        if sheet.protection.protected or sheet.book.refuses_formulas:
            raise ApiError("AccessDenied", "You cannot perform the requested operation.")
        for array in [one for one in sheet.fixed_arrays if any(_holds(one, place) for place in cells)]:
            if array != self.area:
                raise ApiError("InvalidOperation", "You can't change part of an array.")
            sheet.fixed_arrays.remove(array)
        for place, cell in cells.items():
            if cell is None:
                sheet.cells.pop(place, None)
            else:
                sheet.cells[place] = cell

    @property
    def number_format(self):
        return [
            [self.worksheet.formats.get(column, "General") for _, column in row] for row in self._places()
        ]

    @number_format.setter
    def number_format(self, _formats):
        pass

    def get_cell(self, row, column):
        return Range(self.worksheet, Area(self.area.top + row, self.area.left + column))

    def get_resized_range(self, rows, columns):
        area = self.area._replace(height=self.row_count + rows, width=self.column_count + columns)
        return Range(self.worksheet, area)

    def get_bounding_rect(self, address):
        corners = [self.area[:2], (self.area.bottom, self.area.right), Area.parse(address)[:2]]
        return Range(self.worksheet, _bounds(corners))

    def get_tables(self, _fully_contained):
        return Items(one for one in self.worksheet.tables if _holds(one.get_range().area, self.area[:2]))

    def get_used_range_or_null_object(self, _values_only):
        area = _bounds([place for place in self.worksheet.cells if _holds(self.area, place)])
        return area and Range(self.worksheet, area)

    def get_surrounding_region(self):
        area, grown = None, self.area
        while grown != area:
            area, around = grown, Area(grown.top - 1, grown.left - 1, grown.height + 2, grown.width + 2)
            grown = _bounds([area[:2], *(place for place in self.worksheet.cells if _holds(around, place))])
        return Range(self.worksheet, area)

    def get_special_cells_or_null_object(self, kind, _types=None):
        assert kind == "Formulas"
        area = _bounds([place for place, cell in self.worksheet.cells.items() if isinstance(cell, Formula)])
        return area and SimpleNamespace(areas=Items([Range(self.worksheet, area)]))

    def select(self):
        self.worksheet.book.selected = self

    def clear(self, what):
        assert what == "Contents"
        self._write(dict.fromkeys(itertools.chain(*self._places())))

    def copy_from(self, source, what, *_):
        if what == "Values":
            kept = source.worksheet.cells.items()
            return self._write({at: "a value" if isinstance(cell, Formula) else cell for at, cell in kept})
        moving = Translator(source.formulas[0][0], source.area.address(""))
        places = itertools.chain(*self._places())
        self._write({at: Formula(moving.translate_formula(Area(*at).address(""))) for at in places})


def _entered(text):
    """As if it were typed."""
    return Formula(text) if text.startswith("=") else text.removeprefix("'") or None
