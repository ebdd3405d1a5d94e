"""The files of the site that come from the registry. The build runs this in Pyodide."""

import json
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit

import xlinest
from xlinest.actions.buttons import ACTIONS, BUTTONS, Action
from xlinest.cells import ArgumentError
from xlinest.functions import FUNCTIONS, Function, Kind
from xlinest.hosts.help import function_section, html_table, options_table
from xlinest.hosts.web.packing import CELLS
from xlinest.hosts.web.session import FILE_BYTES

_DATA = files("xlinest.workbooks") / "data"
_BUTTONS = [action for action in BUTTONS if action.id in (*ACTIONS, "restart", "repair", "help")]
"""Those that Python carries out, and those that src/pane.ts does."""


def write_site(site: Path, address: str) -> None:
    """Fill in the templates that are in `site`, and add to it. `address` is where it will be served."""
    parts = urlsplit(address)
    if parts.scheme != "https" or not parts.hostname or parts.query or parts.fragment:
        raise ArgumentError(f"Expected an address such as https://example.com/xlinest/, but got {address}.")
    address = address.rstrip("/")
    fillings = {
        "address": escape(address),
        "version": xlinest.__version__,
        "buttons": html_table({action.label: action.tip for action in _BUTTONS}),
        "options": options_table(),
        "links": ", ".join(f'<a href="#{name}">{name}</a>' for name in FUNCTIONS),
        "functions": "".join(map(function_section, FUNCTIONS.values())),
        "credits": html_table({file: source for file, _, source in _examples()}),
    }
    for path in (site / "manifest.xml", site / "help.html"):
        path.write_text(Template(path.read_text(encoding="utf-8")).substitute(fillings), encoding="utf-8")
    (site / "functions.json").write_text(json.dumps(metadata(address), indent=1), encoding="utf-8")
    (site / "examples").mkdir(exist_ok=True)
    for file, *_ in _examples():
        (site / "examples" / file).write_bytes((_DATA / file).read_bytes())


def metadata(address: str) -> dict[str, Any]:
    """Give what Excel reads to know the custom functions."""
    return {
        "allowErrorForDataTypeAny": True,
        "functions": [_described(one, address) for one in FUNCTIONS.values()],
    }


def _described(function: Function, address: str) -> dict[str, Any]:
    """Everything is a matrix of any type, so that Excel converts nothing and gives the addresses."""
    anything = {"type": "any", "dimensionality": "matrix"}
    return {
        "id": function.name,
        "name": function.name,
        "description": function.summary,
        "helpUrl": f"{address}/help.html#{function.name}",
        "parameters": [
            {"name": one.name, "description": one.help, "optional": one.optional, **anything}
            for one in function.parameters
        ],
        "result": anything,
        "options": {"requiresParameterAddresses": True},
    }


def catalog() -> dict[str, Any]:
    """Give what the scripts must know before Python has started. The build writes it into them."""
    return {
        "most_cells": CELLS,
        "most_file_bytes": FILE_BYTES,
        "buttons": [action._asdict() | {"on_page": _is_on_page(action)} for action in _BUTTONS],
        "examples": [{"file": file, "about": about} for file, about, _ in _examples()],
        "functions": [
            {
                "name": function.name,
                "single_cell": function.single_cell,
                "headed": [one.kind is Kind.DATA for one in function.parameters],
            }
            for function in FUNCTIONS.values()
        ],
    }


def _is_on_page(action: Action) -> bool:
    """Outside Excel a result is a sheet to read. Predict's is one to type on, which needs the add-in."""
    is_sheet = action.id in ACTIONS and action.adds_sheet and not action.needs_workbook
    return is_sheet and action.id != "predict"


def _examples() -> list[list[str]]:
    """Give each example's file, subject and source, from the table of their credits."""
    lines = (_DATA / "CREDITS.md").read_text(encoding="utf-8").splitlines()
    rows = [line.replace("`", "").replace("*", "").strip("| ") for line in lines if line.startswith("| `")]
    return [row.split(" | ") for row in rows]
