"""The process that answers Calc's extension: pickled requests in, pickled replies out, until Calc exits."""

import gc
import logging
import os
import pickle
import sys
import threading
import time
from typing import Any, BinaryIO

from xlinest.cells import Block, XlinestError
from xlinest.hosts.calc import PICKLE_PROTOCOL, values
from xlinest.hosts.calc.operations import OPERATIONS, close_jobs
from xlinest.hosts.support import log_file, start_log


class Server:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._sending = threading.Lock()
        self._busy = threading.Event()
        self._last_block: Block | None = None

    def serve(self) -> None:
        threading.Thread(target=self._show_life, daemon=True).start()
        while self._requests.peek(1):  # type: ignore[attr-defined]
            self._busy.set()
            reply = self._answer(*pickle.load(self._requests))
            self._busy.clear()
            self._send(reply)

    def _answer(self, operation: str, arguments: tuple[Any, ...], data: Any) -> tuple[bool, Any]:
        if isinstance(data, dict):  # Otherwise it is absent, or a word for "the same as last time".
            self._last_block = values.block(data)
        try:
            return True, OPERATIONS[operation](
                *arguments, **({} if data is None else {"data": self._last_block})
            )
        except XlinestError as failure:
            return False, str(failure)
        except Exception as bug:
            logging.getLogger("xlinest").exception("%s failed", operation)
            return False, f"xlinest met a fault of its own ({type(bug).__name__}); see {log_file('calc')}."

    def _send(self, reply: Any) -> None:
        with self._sending:
            pickler = pickle.Pickler(self._replies, PICKLE_PROTOCOL)
            pickler.fast = True
            pickler.dump(reply)
            self._replies.flush()

    def _show_life(self) -> None:
        while self._busy.wait():
            time.sleep(1)
            if self._busy.is_set():
                self._send(None)


def main() -> None:
    start_log("calc")
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # A stray print goes to the log, and not between the replies.
    os.dup2(os.open(log_file("calc"), os.O_WRONLY | os.O_APPEND), sys.stdout.fileno())
    gc.freeze()
    gc.set_threshold(200_000)  # Each row is a tuple, and the collector would look at them over and over.
    try:
        Server(sys.stdin.buffer, replies).serve()
    finally:
        close_jobs()


if __name__ == "__main__":
    main()
