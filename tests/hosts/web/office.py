"""Plays Excel for Microsoft's own office.js, which runs the add-in's custom functions and its API calls.

office.js sends batches of actions on object paths. Here they are carried out on `workbook.Workbook`, whose
members have the API's names in snake case.
"""

import itertools
import json
import re
import traceback
from pathlib import Path

from tests.hosts.web.hosting import WEB
from tests.hosts.web.workbook import ApiError, Workbook
from xlinest import Block, CellError
from xlinest.cells.area import Area

OFFICE_JS = "https://appsforoffice.microsoft.com/lib/1/hosted/"
_LIBRARY = WEB / "node_modules/@microsoft/office-js/dist"
_GLOBAL, _NEW, _METHOD, _PROPERTY, _INDEXER, _REFERENCE = range(1, 7)
_INSTANTIATE, _QUERY, _CALL, _SET = range(1, 5)
_WEB_PAYLOAD = 5_000_000


def _snake(name):
    return re.sub(r"(?<=[a-z0-9])([A-Z])", r"_\1", name).lower()


class Excel:
    def __init__(self, visit):
        self.page, self.book = visit.page, Workbook()
        self.blank = 0
        """How a blank cell reaches a custom function: desktop Excel passes 0, and the web null."""
        self.batches, self._faults = 0, visit.faults
        self._results, self._ids = {}, itertools.count(1)
        self.kept = {}
        """The objects that office.js may refer to again, by their ids."""
        visit.allowed += (OFFICE_JS,)
        visit.context.route(f"{OFFICE_JS}**", self._serve_library)
        self.page.expose_function("askExcel", self._answer)
        self.page.add_init_script(path=Path(__file__).with_name("office_host.js"))
        self.page.goto(f"{visit.address}excel.html")
        self.page.evaluate("Office.onReady()")

    def _serve_library(self, route):
        file = _LIBRARY / route.request.url.removeprefix(OFFICE_JS)
        route.fulfill(path=file) if file.is_file() else route.fulfill(status=404)

    def calculate(self, *calls):
        """Each call is a name and arguments, of which a `Block` is a reference. They go in one message."""
        entries = []
        for name, *arguments in calls:
            number = next(self._ids)
            values = [self._passed(argument) for argument in arguments]
            addresses = [self._address(one) if isinstance(one, Block) else "" for one in arguments]
            entries.append([1, 1000, "", [number, name, values, "Sheet1!Z1", 4, addresses], number])
        message = json.dumps({"id": 0, "type": 3, "flags": 0, "message": {"entries": entries}})
        self.page.evaluate("text => _richApiNativeBridge.onMessageFromHost(text)", message)
        for _ in range(2400):
            assert not self._faults
            if all(entry[-1] in self._results for entry in entries):
                return [self._results.pop(entry[-1]) for entry in entries]
            self.page.wait_for_timeout(50)
        raise TimeoutError(self._faults)

    def call(self, name, *arguments):
        return self.calculate((name, *arguments))[0]

    @staticmethod
    def _address(block):
        sheet = block.sheet if block.sheet.isalnum() else "'{}'".format(block.sheet.replace("'", "''"))
        return f"{sheet}!{Area.of(block).address('')}"

    def _passed(self, argument):
        if argument is None:
            return None
        rows = argument.rows if isinstance(argument, Block) else argument
        return [list(map(self._cell, row)) for row in (rows if isinstance(rows, list | tuple) else [[rows]])]

    def _cell(self, cell):
        if isinstance(cell, CellError):
            return {"type": "CustomFunctionError", "code": cell.value}
        return self.blank if cell is None else cell

    def set_invocation_array_results(self, results):
        """office.js calls this with the results of custom functions."""
        for number, succeeded, rows, *_ in results:
            assert succeeded, rows
            self._results[number] = [list(map(_shown, row)) for row in rows]

    def _answer(self, text):
        request = json.loads(text)
        self.batches += 1
        body = request["message"]["body"]
        batch = _Batch(self, json.loads(body) if isinstance(body, str) else body)
        try:
            reply = {"Results": batch.results()}
        except ApiError as error:
            reply = {"Error": {"Code": error.args[0], "Message": error.args[1]}}
        except Exception as fault:
            self._faults.append(traceback.format_exc())
            reply = {"Error": {"Code": "GeneralException", "Message": repr(fault)}}
        assert len(json.dumps(reply)) < _WEB_PAYLOAD
        response = {"statusCode": 200, "headers": {}, "body": reply}
        return json.dumps({"id": request["id"], "type": 2, "flags": 0, "message": response})


def _shown(cell):
    if isinstance(cell, dict):
        return CellError(cell["code"])
    return float(cell or 0) if cell is None or type(cell) is int else cell


class _Batch:
    def __init__(self, excel, request):
        self.excel, self.request, self.made = excel, request, {}

    def results(self):
        return [{"ActionId": action["Id"], "Value": self._done(action)} for action in self.request["Actions"]]

    def _done(self, action):
        target, name = self._object(action["ObjectPathId"]), action.get("Name", "")
        if action["ActionType"] == _INSTANTIATE:
            return target and self._identity(target)
        if action["ActionType"] == _QUERY:
            return self._loaded(target, action["QueryInfo"]["Select"])
        if action["ActionType"] == _SET:
            assert hasattr(type(target), _snake(name)) or hasattr(target, _snake(name)), name
            return setattr(target, _snake(name), *self._arguments(action))
        if name.startswith(("_", "Notify")):  # These are the library's own housekeeping.
            return None
        return getattr(target, _snake(name))(*self._arguments(action))

    def _identity(self, target):
        """What lets a later batch reach the same object."""
        self.excel.kept[str(id(target))] = target
        return {"_ReferenceId": str(id(target))} | ({"Id": target.id} if hasattr(target, "id") else {})

    def _loaded(self, target, names):
        if target is None:
            return None
        if names[0].startswith("items/") or hasattr(target, "items"):
            names = [name.removeprefix("items/") for name in names]
            return {"_Items": [self._loaded(item, names) for item in target.items]}
        loaded = {name[0].upper() + name[1:]: getattr(target, _snake(name)) for name in names}
        return loaded | self._identity(target)

    def _arguments(self, step):
        info = step.get("ArgumentInfo") or {}
        paths = info.get("ReferencedObjectPathIds") or itertools.repeat(0)
        return [
            self._object(path) if path else value
            for value, path in zip(info.get("Arguments") or [], paths, strict=False)
        ]

    def _object(self, number):
        if number not in self.made:
            self.made[number] = self._made(self.request["ObjectPaths"][str(number)])
        return self.made[number]

    def _made(self, path):
        kind = path["ObjectPathType"]
        if kind in (_GLOBAL, _NEW):
            return self.excel.book if kind == _GLOBAL else self.excel
        if kind == _REFERENCE:
            return self.excel.kept[path["Name"]]
        parent = self._object(path["ParentObjectPathId"])
        if kind == _PROPERTY:
            return getattr(parent, _snake(path["Name"]))
        return getattr(parent, "get_item" if kind == _INDEXER else _snake(path["Name"]))(
            *self._arguments(path)
        )
