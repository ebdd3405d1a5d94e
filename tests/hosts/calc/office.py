"""A real LibreOffice Calc, remote-controlled, with a profile and an extension cache of its own.

    with Office(folder, extension=True) as office, office.open("book.xlsx") as book:
        book.recalculate()
        book.read("Report.A1:G9")      # rows of float, str, CellError and None

An address is `A1:D25` on the first sheet, or `Sheet name.A1:D25`. Formulas are written as in Excel.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import uuid
from pathlib import Path

from tests.hosts.calc.bridge import UnoError, uno
from xlinest.cells import CellError
from xlinest.hosts.calc.installer import desktop_path

_UNO = Path("/usr/lib/python3/dist-packages/uno.py")
_FILTERS = {".ods": "calc8", ".xlsx": "Calc MS Excel 2007 XML", ".pdf": "calc_pdf_Export"}
_PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">{}</oor:items>"""
_SETTING = (
    '<item oor:path="/org.openoffice.{}"><prop oor:name="{}" oor:op="fuse"><value>{}</value></prop></item>'
)
_HELD = []
_QUIET = [
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Office.Common/Misc", "UseLocking", "false"),
    ("Office.Linguistic/SpellChecking", "IsSpellAuto", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
]


def what_is_missing():
    """Why Calc cannot be driven here, or None."""
    if not (shutil.which("soffice") and _UNO.exists()):
        return "needs LibreOffice Calc and python3-uno (see .ci/install-calc)"
    return None


def struct(name, /, **fields):
    return uno().createUnoStruct(name, **fields)


def properties(**values):
    return tuple(struct("com.sun.star.beans.PropertyValue", Name=name, Value=values[name]) for name in values)


def wait_for(condition, what, seconds=90):
    """The first true result of `condition`."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > end:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.1)
    return result


def private_environment(folder):
    """Keeps LibreOffice, even `unopkg --shared`, inside `folder` and away from the machine's extensions."""
    for name in ("config", "shared"):  # LibreOffice passes over a folder that does not exist
        (folder / name).mkdir(parents=True, exist_ok=True)
    return os.environ | {
        "XDG_CONFIG_HOME": str(folder / "config"),
        "XDG_STATE_HOME": str(folder / "state"),
        "UNO_SHARED_PACKAGES_CACHE": (folder / "shared").as_uri(),
        "LC_ALL": "C.UTF-8",
    }


class Office:
    """One running Calc: headless, or on the X `display`. It is killed after `lifetime` seconds."""

    def __init__(self, folder, extension=True, display=None, lifetime=1200):
        self.folder = Path(folder)
        self.environment = private_environment(self.folder) | {"PATH": desktop_path()}
        if display:
            self.environment |= {"DISPLAY": display, "SAL_USE_VCLPLUGIN": "gen"}
        settings = self.folder / "config/libreoffice/4/user/registrymodifications.xcu"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(_PROFILE.format("".join(_SETTING.format(*setting) for setting in _QUIET)))
        if extension:
            install = "from xlinest.hosts.calc import installer; installer.install()"
            subprocess.run([sys.executable, "-c", install], env=self.environment, check=True, timeout=300)
        pipe = f"pipe,name=xlinest{uuid.uuid4().hex};urp;"
        command = ["soffice", "--norestore", "--nologo", "--nodefault", f"--accept={pipe}"]
        with open(self.folder / "soffice.log", "wb") as log:
            self.process = subprocess.Popen(
                command if display else [*command, "--headless"],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._deadline = threading.Timer(lifetime, self.close)
        self._deadline.daemon = True
        self._deadline.start()
        try:
            self.context = wait_for(lambda: self._connect(pipe), "Calc to start")
            self.desktop = self.service("com.sun.star.frame.Desktop")
        except BaseException:
            self.close()
            raise

    def _connect(self, pipe):
        if self.process.poll() is not None:
            raise RuntimeError(f"Calc exited: {(self.folder / 'soffice.log').read_text()}")
        local = uno().getComponentContext()
        resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
        with contextlib.suppress(UnoError):  # Calc does not listen yet.
            return resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")

    def service(self, name):
        return self.context.ServiceManager.createInstanceWithContext(name, self.context)

    def new(self):
        return self._load("private:factory/scalc")

    def open(self, path):
        return self._load(Path(path).resolve().as_uri())

    def open_csv(self, path):
        """With commas, in UTF-8."""
        settings = {
            "FilterName": "Text - txt - csv (StarCalc)",
            "FilterOptions": "44,34,76,1,,1033,false,true",
        }
        return self._load(Path(path).resolve().as_uri(), **settings)

    def _load(self, url, **settings):
        return Workbook(self.desktop.loadComponentFromURL(url, "_blank", 0, properties(**settings)))

    def children(self, module):
        """The ids of the Python processes that this Calc started to run `module`."""
        found = subprocess.run(
            ["pgrep", "--session", str(self.process.pid), "--full", f" -m {module}"], capture_output=True
        )
        return [int(pid) for pid in found.stdout.split()]

    def close(self):
        self._deadline.cancel()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Workbook:
    """An open workbook. `document` is the UNO object, for whatever is not here."""

    def __init__(self, document):
        self.document = document

    @property
    def sheet_names(self):
        return list(self.document.Sheets.ElementNames)

    def sheet(self, name=None):
        sheets = self.document.Sheets
        return sheets.getByName(name) if name else sheets.getByIndex(0)

    def shapes(self, sheet=None):
        """They are held for good: a release reaches Calc in its own time, and crashes it after `close`."""
        shapes = list(self.sheet(sheet).DrawPage)
        _HELD.extend(shapes)
        return shapes

    def add_sheet(self, name):
        self.document.Sheets.insertNewByName(name, len(self.sheet_names))

    def range(self, address):
        sheet, _, cells = address.rpartition(".")
        return self.sheet(sheet).getCellRangeByName(cells)

    def sized(self, address, height, width):
        """The range of this size that starts at `address`."""
        start = self.range(address)
        cursor = start.Spreadsheet.createCursorByRange(start)
        cursor.collapseToSize(width, height)
        return cursor

    def write(self, address, rows):
        """Numbers and texts, from `address` on. A text stays text; None is an empty cell."""
        cells = tuple(
            tuple("" if cell is None else cell if isinstance(cell, str) else float(cell) for cell in row)
            for row in rows
        )
        self.sized(address, len(cells), len(cells[0])).setDataArray(cells)

    def type(self, address, rows):
        """As by keyboard, so that numbers and dates are recognized."""
        cells = self.sized(address, len(rows), len(rows[0]))
        for r, row in enumerate(rows):
            for c, text in enumerate(row):
                cells.getCellByPosition(c, r).FormulaLocal = text

    def enter(self, address, formula, array=True):
        """As with Ctrl+Shift+Enter over the range, or with Enter in one cell.

        Calc's interface garbles TRUE and FALSE in an inline array; set `ArrayFormula` for those.
        """
        cells = self.range(address)
        parser = self.document.createInstance("com.sun.star.sheet.FormulaParser")
        mapper = self.document.createInstance("com.sun.star.sheet.FormulaOpCodeMapper")
        parser.FormulaConvention = 3  # AddressConvention.XL_OOX
        parser.OpCodeMap = mapper.getAvailableMappings(5, 0x7FFFFFFF)  # FormulaLanguage.OOXML, all groups
        tokens = parser.parseFormula(formula.removeprefix("="), cells.getCellByPosition(0, 0).CellAddress)
        if array:
            cells.setArrayTokens(tokens)
        else:
            cells.setTokens(tokens)

    def read(self, address):
        return self._values(self.range(address))

    def used(self, sheet=None):
        """All of a sheet, from A1 to its last used cell."""
        cursor = self.sheet(sheet).createCursorByRange(self.sheet(sheet).getCellByPosition(0, 0))
        cursor.gotoEndOfUsedArea(True)
        return self._values(cursor)

    def _values(self, cells):
        """Empty cells and empty texts are None. An error of Calc's own is its text, such as `Err:504`."""

        def value(cell, row, column):
            if cell is not None:
                return None if cell == "" else cell
            text = shown[column * len(rows) + row]
            return CellError(text) if text.startswith("#") else text

        rows = cells.getDataArray()
        shown = self._texts_by_column(cells) if any(None in row for row in rows) else ()
        return [[value(cell, r, c) for c, cell in enumerate(row)] for r, row in enumerate(rows)]

    def _texts_by_column(self, cells):
        """In one call, as a chart reads them, since spare rows hold thousands of #N/A."""
        provider = self.document.createInstance("com.sun.star.chart2.data.DataProvider")
        return provider.createDataSequenceByRangeRepresentation(cells.AbsoluteName).getTextualData()

    def state(self):
        """What an action that fails has to leave as it was."""
        cells = {name: self.range(f"{name}.A1:Z40").getFormulaArray() for name in self.sheet_names}
        return cells, self.document.UndoManager.AllUndoActionTitles, self.document.isModified()

    def is_warned(self):
        """Whether the bar above the sheet says that a result is cut off."""
        return self.document.CurrentController.hasInfobar("xlinest-cut-off")

    def recalculate(self):
        self.document.calculateAll()

    def save(self, path):
        """A copy as .ods, .xlsx or .pdf."""
        path = Path(path).resolve()
        self.document.storeToURL(path.as_uri(), properties(FilterName=_FILTERS[path.suffix]))
        return path

    def close(self):
        self.document.close(True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
