"""This runs an action in a child process, so that no host waits on a dialog or a long fit."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from xlinest.actions.plan import Plan, PlanStep, Verb
from xlinest.actions.selection import Selection

REQUEST = "request.pickle"
ANSWER = "plan.pickle"


class Job:
    """Start one at a click, `poll` it a few times a second, apply the plan, then `close` it."""

    def __init__(self, action_id: str, selection: Selection) -> None:
        self._private = tempfile.TemporaryDirectory(prefix="xlinest-", ignore_cleanup_errors=True)
        self._folder = Path(self._private.name)
        (self._folder / REQUEST).write_bytes(pickle.dumps((action_id, selection)))
        with (self._folder / "log").open("wb") as log:
            self._child = subprocess.Popen(
                [sys.executable, "-I", "-m", "xlinest.desktop", str(self._folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def poll(self) -> Plan | None:
        """Give the plan, or at once `None` while the action is still at work. A failure is a message."""
        if self._child.poll() is None:
            return None
        if self._child.returncode == 0:
            plan: Plan = pickle.loads((self._folder / ANSWER).read_bytes())
            return plan
        lines = (self._folder / "log").read_text(errors="replace").strip().splitlines()
        cause = lines[-1] if lines else f"exit code {self._child.returncode}"
        return [PlanStep(Verb.MESSAGE, f"xlinest stopped ({cause}). The workbook is as it was.")]

    def close(self) -> None:
        """End the dialog if it is still open, and delete its files."""
        self._child.kill()
        self._child.wait()
        self._private.cleanup()
