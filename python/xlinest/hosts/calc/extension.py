"""The .oxt: the text in `addin/calc`, and the interface, help and menu that are generated for it."""

import hashlib
import importlib.resources
import io
import json
import string
import zipfile
from xml.etree import ElementTree

import xlinest
from xlinest.actions.buttons import BUTTONS, Action, layout
from xlinest.functions import FUNCTIONS, Function, Kind, Parameter
from xlinest.hosts.calc import CALL_PREFIX, PICKLE_PROTOCOL, SERVICE, values
from xlinest.reports.formulas import MARKER

IDENTIFIER = "org.xlinest.calc"
_MODULES = "pythonpath/xlinest_calc"
type _Settings = dict[str, str | _Settings]


def _takes_reference(function: Function) -> bool:
    """Tell whether the first argument reaches us as a reference rather than as values.

    Calc offers one or the other for an argument, never both. A reference may hold error cells, can be cut
    to its used part and knows its address; values may come from an inline array or another function.
    """
    return function.parameters[0].kind is Kind.DATA


def _argument(parameter: Parameter) -> str:
    """`const` and `type` are words of IDL."""
    return "the" + parameter.name.title().replace("_", "")


def _declaration(function: Function) -> str:
    # Only `any` may be omitted, but it turns an empty cell into 0, so required arguments are arrays.
    cells = "sequence< sequence< any > >"
    types = ["any" if parameter.optional else cells for parameter in function.parameters]
    if _takes_reference(function):
        types[0] = "com::sun::star::table::XCellRange"
    arguments = ["[in] com::sun::star::beans::XPropertySet document"]
    arguments += [f"[in] {t} {_argument(p)}" for t, p in zip(types, function.parameters, strict=True)]
    return f"  {cells} {function.name}({', '.join(arguments)});"


def _interface() -> str:
    methods = "\n".join(map(_declaration, FUNCTIONS.values()))
    return f"module org {{ module xlinest {{\ninterface XFunctions {{\n{methods}\n}};\n}}; }};\n"


def _configuration(component: str, group: str, members: _Settings) -> bytes:
    """Make an .xcu file that adds `members` to a group of settings.

    A dict is a node, and text is a property.
    """

    def fill(parent: ElementTree.Element, settings: _Settings, operation: str) -> None:
        for name, value in settings.items():
            if isinstance(value, str):
                element = ElementTree.SubElement(parent, "prop", {"oor:name": name})
                localized = name in ("DisplayName", "Description", "CompatibilityName", "Title")
                language = {"xml:lang": "en-US"} if localized else {}
                ElementTree.SubElement(element, "value", language).text = value
            else:
                # Sets and their members alternate: a set exists already, and a member has to be made.
                element = ElementTree.SubElement(parent, "node", {"oor:name": name, "oor:op": operation})
                fill(element, value, "modify" if operation == "replace" else "replace")

    names = {"oor:package": "org.openoffice.Office", "oor:name": component}
    root = ElementTree.Element("oor:component-data", {"xmlns:oor": "http://openoffice.org/2001/registry"})
    root.attrib |= names
    parent = root
    for name in group.split("/"):
        parent = ElementTree.SubElement(parent, "node", {"oor:name": name})
    fill(parent, members, "replace")
    ElementTree.indent(root)
    text: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return text


def _wizard_help() -> bytes:
    functions: _Settings = {
        function.name: {
            "DisplayName": function.name,
            "CompatibilityName": function.name,
            "Description": function.summary,
            "Category": "Statistical",
            "Parameters": {
                _argument(parameter): {"DisplayName": parameter.name, "Description": parameter.help}
                for parameter in function.parameters
            },
        }
        for function in FUNCTIONS.values()
    }
    return _configuration("CalcAddIns", "AddInInfo", {SERVICE: {"AddInFunctions": functions}})


def _menu_item(item: Action | list[Action]) -> _Settings:
    if isinstance(item, Action):
        return {"URL": f"service:org.xlinest.Menu?{item.id}", "Title": item.label}
    return {"Title": item[0].menu, "Submenu": _numbered(list(map(_menu_item, item)))}


def _numbered(entries: list[_Settings]) -> _Settings:
    return {f"m{position:02}": entry for position, entry in enumerate(entries)}


def _menu() -> bytes:
    entries: list[_Settings] = []
    for items in layout().values():
        entries += [{"URL": "private:separator"}, *map(_menu_item, items)]
    menu: _Settings = {
        "Title": "x~linest",  # Alt+X is taken.
        "Context": "com.sun.star.sheet.SpreadsheetDocument",
        "Submenu": _numbered(entries[1:]),
    }
    return _configuration("Addons", "AddonUI/OfficeMenuBar", {IDENTIFIER: menu})


def _files(python: str) -> dict[str, bytes]:
    """Give what the extension holds, by path."""
    contents = {}
    for source in (importlib.resources.files("xlinest.addin") / "calc").iterdir():
        if source.name.endswith(".py") and source.name != "component.py":
            contents[f"{_MODULES}/{source.name}"] = source.read_bytes()
        elif source.is_file():
            contents["META-INF/manifest.xml" if source.name == "manifest.xml" else source.name] = (
                source.read_bytes()
            )
    description = string.Template(contents["description.xml"].decode())
    settings = {
        "python": python,
        "version": xlinest.__version__,
        "protocol": PICKLE_PROTOCOL,
        "prefix": CALL_PREFIX,
        "errors": [(code, error.value) for code, error in values.ERRORS.items()],
        "functions": {name: _takes_reference(function) for name, function in FUNCTIONS.items()},
        "tables": [name for name, function in FUNCTIONS.items() if not function.single_cell],
        "marker": MARKER,
        "menu": {item.id: (item.label, item.wants_data, item.wants_reports) for item in BUTTONS},
    }
    return contents | {
        "description.xml": description.substitute(id=IDENTIFIER, version=xlinest.__version__).encode(),
        "functions.idl": _interface().encode(),
        "functions.xcu": _wizard_help(),
        "menu.xcu": _menu(),
        f"{_MODULES}/settings.json": json.dumps(settings, indent=1).encode(),
    }


def fingerprint(python: str) -> str:
    """Give the hash in the extension's description, by which `doctor` tells whether it is current."""
    return hashlib.sha256(repr(sorted(_files(python).items())).encode()).hexdigest()[:12]


def package(python: str) -> bytes:
    """Make the .oxt, with `python` as the interpreter of its worker. The same sources give the same bytes."""
    description = f"Regression with categories. Build {fingerprint(python)}, which runs {python}"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted((_files(python) | {"description.txt": description.encode()}).items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
