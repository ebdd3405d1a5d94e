"""The pipe to the one worker process, which runs in xlinest's own Python environment."""

import contextlib
import json
import os
import pickle
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text(encoding="utf-8"))
PATIENCE = 60
"""Seconds without a sign of life, after which a worker counts as stuck."""
SAME_DATA = "same"
_CURE = 'run "xlinest doctor calc" in a terminal.'


class Failure(Exception):
    """Something that the user is told in a sentence."""


def start_python(*arguments: str) -> Any:
    """Start xlinest's Python, with pipes, and free of the settings that Calc makes for its own."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("PYTHON") and name != "LD_LIBRARY_PATH"
    }
    try:
        return subprocess.Popen(
            [SETTINGS["python"], "-I", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise Failure(
            f'xlinest cannot start its Python ({error.strerror}); run "xlinest install calc" again.'
        ) from error


class _Worker:
    """A process that answers requests. While it works it sends `None` every second, as a sign of life."""

    def __init__(self) -> None:
        self.stuck = False
        self._process = start_python("-m", "xlinest.hosts.calc.worker")
        self._waiting = False
        self._silent_seconds = 0
        self._last_data: Any = None
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        """Count ticks, not the clock, so that a laptop's sleep is no silence."""
        while self._process.poll() is None:
            time.sleep(1)
            self._silent_seconds += self._waiting
            if self._silent_seconds > PATIENCE:
                self.stuck = True
                self._process.kill()  # This frees the thread that waits on the pipes.

    def ask(self, operation: str, arguments: tuple[Any, ...], data: Any) -> Any:
        # The formulas of a sheet mostly share their data. Each reads it afresh; only the sending is saved.
        if data is not None and data == self._last_data:
            data = SAME_DATA
        elif data is not None:
            self._last_data = data
        self._waiting = True
        try:
            pickler = pickle.Pickler(self._process.stdin, SETTINGS["protocol"])
            pickler.fast = True  # Cells hold no cycles, and looking for them takes most of the time.
            pickler.dump((operation, arguments, data))
            self._process.stdin.flush()
            while (reply := pickle.load(self._process.stdout)) is None:
                self._silent_seconds = 0
            return reply
        finally:
            self._waiting, self._silent_seconds = False, 0

    def stop(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError), self._process:  # This closes the pipes, whatever is in them.
            pass


_lock = threading.Lock()
_worker: _Worker | None = None


def ask(operation: str, *arguments: Any, data: Any = None) -> Any:
    """Give the worker's answer. One that has died is replaced, and the new one is asked once."""
    global _worker
    with _lock:
        for _ in range(2):
            worker = _worker = _worker or _Worker()
            try:
                succeeded, answer = worker.ask(operation, arguments, data)
            except (OSError, EOFError, pickle.UnpicklingError):
                worker.stop()
                _worker = None
                if worker.stuck:
                    raise Failure(
                        f"xlinest's Python did not answer for {PATIENCE} seconds and was stopped; "
                        f"recalculate with Ctrl+Shift+F9, and if it happens again, {_CURE}"
                    ) from None
            else:
                if not succeeded:
                    raise Failure(answer)
                return answer
    raise Failure(f"xlinest's Python stopped before it answered; {_CURE}")


def restart() -> None:
    """The next request starts a new worker."""
    global _worker
    with _lock:
        if _worker:
            _worker.stop()
        _worker = None
