"""The process that Excel starts: xlwings' COM server, under the class id that xlwings' DLL chose."""

import atexit
import logging
import os
import sys

from xlinest.hosts.support import start_log

assert sys.platform == "win32"
import win32api
import win32profile
import win32security


def _mend_folder_variables() -> None:
    """The DLL passes the environment as ANSI, which spoils a user name in other letters."""
    access = win32security.TOKEN_QUERY | win32security.TOKEN_DUPLICATE | win32security.TOKEN_IMPERSONATE
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), access)
    for name, value in win32profile.CreateEnvironmentBlock(token, False).items():
        is_folder = name.upper() in ("USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP")
        if is_folder and not os.path.isdir(os.environ.get(name, "")):
            os.environ[name] = value


def serve(class_id: str) -> None:
    _mend_folder_variables()
    start_log("excel")
    # Where these are installed, xlwings and numpy would spend seconds importing them in vain.
    sys.modules.update(dict.fromkeys(["pandas", "polars", "matplotlib", "plotly", "PIL", "pytest"]))
    try:
        import xlwings

        # At exit xlwings kills every Excel that shows no workbook. This runs first, and leaves it no turn.
        atexit.register(os._exit, 0)
        xlwings.serve(class_id)
    except Exception:
        logging.getLogger("xlinest").exception("The server failed")
        raise


if __name__ == "__main__":
    serve(sys.argv[1])
