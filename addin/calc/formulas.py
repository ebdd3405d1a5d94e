"""The cell functions: each hands its arguments to the worker."""

import struct
from collections.abc import Callable
from typing import Any

import unohelper
from org.xlinest import XFunctions

from . import link, reading
from .arguments import checked
from .callers import Callers
from .ranges import Rows, Uno
from .watcher import Watcher

(_VALUE_ERROR,) = struct.unpack("<d", struct.pack("<Q", 0x7FF8000000000000 | 519))
"""To Calc an error is a NaN that carries its code."""


class Functions(unohelper.Base, XFunctions):
    def __init__(self, context: Uno) -> None:
        self.watcher, self.callers = Watcher(context), Callers(context)


def _method(name: str, takes_data: bool) -> Callable[..., Rows]:
    def method(self: Functions, document: Uno, *arguments: Any) -> Rows:
        try:
            data = reading.read(document, arguments[0]) if takes_data else None
            others = checked(document, self.callers, name, arguments)[takes_data:]
            result: Rows = link.ask("call", name, others, reading.conventions(document), data=data)
        except link.Failure as failure:
            return ((_VALUE_ERROR, str(failure)),)
        self.watcher.note(document, name, data, others, result)
        return result

    return method


for _name, _takes_data in link.SETTINGS["functions"].items():
    setattr(Functions, _name, _method(_name, _takes_data))
