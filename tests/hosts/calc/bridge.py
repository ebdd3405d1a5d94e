"""The objects of Calc's programming interface, for use in a Python of any version.

Debian's `uno` is built for the system's Python, and crashes another. So the objects live in a child process
that runs this file in the system's Python. Plain values cross as they are, and all else as a number.
"""

import atexit
import functools
import importlib
import io
import itertools
import multiprocessing
import operator
import pickle
import subprocess
import sys
from multiprocessing.connection import Connection

_PYTHON = "/usr/bin/python3"
_PROTOCOL = 5
_PLAIN = {type(None), bool, int, float, str, bytes, tuple, list, dict}


class UnoError(Exception):
    """What Calc raised. Its text starts with the name of the exception."""


class Remote:
    """It stands for an object in the child process."""

    def __init__(self, bridge, number):
        vars(self).update(_bridge=bridge, _number=number)

    def __getattr__(self, name):
        return self._bridge.apply(getattr, self, name)

    def __setattr__(self, name, value):
        self._bridge.apply(setattr, self, name, value)

    def __call__(self, /, *arguments, **keywords):
        return self._bridge.apply(operator.call, self, *arguments, **keywords)

    def __getitem__(self, key):
        return self._bridge.apply(operator.getitem, self, key)

    def __iter__(self):
        return iter(self._bridge.apply(list, self))

    def __bool__(self):
        return self._bridge.apply(bool, self)

    def __eq__(self, other):
        return self._bridge.apply(operator.eq, self, other)

    def __del__(self):
        self._bridge.released.append(self._number)


def _send(connection, message, number_of):
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, _PROTOCOL)
    pickler.persistent_id = number_of
    pickler.dump(message)
    connection.send_bytes(buffer.getvalue())


def _receive(connection, object_of):
    unpickler = pickle.Unpickler(io.BytesIO(connection.recv_bytes()))
    unpickler.persistent_load = object_of
    return unpickler.load()


class _Bridge:
    def __init__(self):
        self.released = []
        self._connection, theirs = multiprocessing.Pipe()
        with theirs:
            command = [_PYTHON, "-I", __file__, str(theirs.fileno())]
            child = subprocess.Popen(command, pass_fds=[theirs.fileno()])
        atexit.register(child.kill)

    def apply(self, function, /, *arguments, **keywords):
        """Call a function of the standard library in the child process."""
        released, self.released = self.released, []
        request = released, function, arguments, keywords
        _send(self._connection, request, lambda one: one._number if type(one) is Remote else None)
        fault, answer = _receive(self._connection, functools.partial(Remote, self))
        if fault:
            raise (AttributeError if fault == "AttributeError" else UnoError)(f"{fault}: {answer}")
        return answer


@functools.cache
def uno():
    """Give the module `uno`."""
    return _Bridge().apply(importlib.import_module, "uno")


def _serve(connection):
    objects, numbers = {}, itertools.count()

    def number_of(one):
        if type(one) in _PLAIN:
            return None
        objects[number := next(numbers)] = one
        return number

    while True:
        try:
            released, function, arguments, keywords = _receive(connection, objects.__getitem__)
            for number in released:
                del objects[number]
            reply = None, function(*arguments, **keywords)
        except EOFError:
            return
        except Exception as fault:
            reply = type(fault).__name__, str(fault)
        _send(connection, reply, number_of)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
