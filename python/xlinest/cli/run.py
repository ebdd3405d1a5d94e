"""Running a command, and turning whatever goes wrong into one sentence."""

import errno
import io
import os
import sys
from collections.abc import Sequence

from xlinest.cells import XlinestError
from xlinest.cli.parser import build_parser
from xlinest.cli.text import failure_text


def run(arguments: Sequence[str] | None) -> int:
    if sys.stdout is None:
        return _fail("There is nowhere to print, because the standard output is closed.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            request = build_parser().parse_args(arguments)
            status: int = request.run(request) or 0
        finally:
            sys.stdout.flush()
    except XlinestError as failure:
        return _fail(failure_text(failure))
    except MemoryError:
        return _fail("There is not enough memory; use fewer rows, columns or terms.")
    except OSError as error:
        return _system_failure(error)
    except Exception as bug:
        return _fail(f"xlinest met a fault of its own ({type(bug).__name__}: {bug}); please report it.")
    return status


def _system_failure(error: OSError) -> int:
    cause = error.strerror or str(error)
    if error.filename:
        return _fail(f"{cause}: {error.filename}.")
    try:
        sys.stdout.flush()
    except OSError:  # Python would complain again when it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL):
        _fail("The output was cut short, because the program that read it has ended.")
        return 0  # as after `| head`, where that is what was asked for
    if error.errno in (errno.ENOSPC, errno.EFBIG):
        return _fail(f"The output cannot be written ({cause}); make room, or choose another place.")
    return _fail(f"{cause}.")


def _fail(message: str) -> int:
    print(f"xlinest: {message}", file=sys.stderr)
    return 1
