"""The command line. Results go to standard output; a failure is a sentence on standard error.

This module imports little, so that Ctrl+C gets a plain answer from the first moment on.
"""

import gc
import os
import signal
import sys
from collections.abc import Sequence

from xlinest.garbage import uncollected

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. The status is 0, or 1 for a failure, 2 for a wrong command line, 130 after Ctrl+C."""
    # An import would turn a KeyboardInterrupt into an ImportError, or swallow it.
    usual = signal.signal(signal.SIGINT, _stop_at_once)
    try:
        with uncollected():
            from xlinest.cli.run import run

            gc.freeze()  # modules live until the exit, so the collector need never search them
    finally:
        signal.signal(signal.SIGINT, usual)
    try:
        return run(arguments)
    except KeyboardInterrupt:
        return _interrupted()


def _interrupted() -> int:
    print("xlinest: Stopped by Ctrl+C.", file=sys.stderr, flush=True)
    return _INTERRUPTED


def _stop_at_once(*_: object) -> None:
    os._exit(_interrupted())
