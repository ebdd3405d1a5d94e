"""Where the project is, and a wheel that is built from a copy of it."""

import subprocess
import sys
from pathlib import Path

from addin.excel.setup.build import copied_source

ROOT = Path(__file__).parents[1]


def built_wheel(folder):
    command = [sys.executable, "-m", "build", "--wheel", "--outdir", folder, copied_source(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return next(folder.glob("xlinest-*.whl"))
