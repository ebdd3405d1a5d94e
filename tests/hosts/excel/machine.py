"""A Windows user's computer under Wine."""

import contextlib
import os
import pickle
import shutil
import subprocess
from pathlib import Path

from tests.checkout import built_wheel
from tests.hosts.excel.simulated import Excel

USER = "Жанна 模型"
"""No ANSI code page has all of these letters."""

APP_PATH = r"HKLM\Software\Microsoft\Windows\CurrentVersion\App Paths\excel.exe"
ASR_RULES = r"HKLM\Software\Policies\Microsoft\Windows Defender\Windows Defender Exploit Guard\ASR\Rules"
CHILD_PROCESS_RULE = "D4F940AB-401B-4EFC-AADC-AD5F3C50688A"


def windows_folder():
    """What `.ci/install-wine` filled, or None."""
    folder = os.environ.get("XLINEST_WINE")
    return Path(folder) if folder and shutil.which("wine") and Path(folder, "python").is_dir() else None


def pip_wheel():
    return next((windows_folder() / "python/Lib/ensurepip/_bundled").glob("pip-*.whl"))


def _written(pipe):
    os.set_blocking(pipe.fileno(), False)
    return (pipe.read() or b"").decode(errors="replace")


class Machine:
    """A fresh one, with no Python."""

    def __init__(self, folder, display=None):
        self.folder = folder
        self.drive = folder / "prefix" / "drive_c"
        self.home = self.drive / "users" / USER
        self.addin = self.home / "AppData/Roaming/Microsoft/Excel/XLSTART/xlinest.xlam"
        self.user_folder = self.home / "AppData/Local/xlinest"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": USER,
            "LANG": "C.UTF-8",
            "PYTHONUTF8": "1",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # After a crash Wine's debugger would wait for a click. Python's `platform` aborts on Wine's
            # wbemprox, and numpy on its ucrtbase.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,wbemprox=;ucrtbase=n,b",
            **({"DISPLAY": display} if display else {}),
        }

    def __enter__(self):
        (self.folder / "prefix").mkdir(parents=True)
        (self.folder / "Documents").mkdir()  # or Wine takes the whole folder for Documents
        quiet = {"env": self.environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:
            subprocess.run(["winecfg", "-v", "win10"], check=True, timeout=300, **quiet)
            # COM does not work in the session that made the prefix. The next session is started here,
            # because its services outlive a command and would hold that command's pipes open.
            subprocess.run(["wineserver", "--wait"], check=True, timeout=300, **quiet)
            subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
            subprocess.run(["wine", "net", "start", "RpcSs"], timeout=300, **quiet)
            self.prepare()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        subprocess.run(["wineserver", "--kill"], env=self.environment)
        subprocess.run(["wineserver", "--wait"], env=self.environment, timeout=60)
        shutil.rmtree(self.folder / "prefix", ignore_errors=True)

    def prepare(self):
        # Any 64-bit program will do for the doctor to take for Excel.
        self.wine("reg", "add", APP_PATH, "/ve", "/d", r"C:\windows\notepad.exe", "/f")

    def path(self, path):
        """As Windows writes it."""
        inside = path.is_relative_to(self.drive)
        return (f"C:/{path.relative_to(self.drive)}" if inside else f"Z:{path}").replace("/", "\\")

    def local(self, windows_path):
        drive, rest = windows_path.replace("\\", "/").split(":/", 1)
        return (self.drive if drive.upper() == "C" else Path("/")) / rest

    def wine(self, program, *arguments, check=True):
        program = self.path(program) if isinstance(program, Path) else program
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(["wine", program, *arguments], env=self.environment, **pipes) as child:
            child.stdin.close()
            try:
                # Not for the end of its output: a service that it started may keep the pipes open.
                child.wait(timeout=300)
            finally:
                child.kill()
            done = subprocess.CompletedProcess(
                program, child.returncode, *map(_written, (child.stdout, child.stderr))
            )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def process(self, folder=None):
        return Process(self, folder or self.folder)

    @contextlib.contextmanager
    def excel(self, folder=None):
        """An Excel that has loaded the installed add-in."""
        process = self.process(folder)
        try:
            yield Excel(self.addin, process)
        finally:
            process.close()


class PipMachine(Machine):
    """One with xlinest installed from a wheel into a virtual environment."""

    @property
    def venv(self):
        return self.home / "My envs" / "xlinest é"

    def prepare(self):
        super().prepare()
        python = windows_folder() / "python" / "python.exe"
        # shutil.copy2 calls CopyFile2, which Wine 8 lacks.
        venv = "import shutil, venv; shutil.copy2 = shutil.copy; venv.main()"
        self.wine(python, "-c", venv, "--system-site-packages", "--without-pip", self.path(self.venv))
        pip = pip_wheel() / "pip"
        wheels = [built_wheel(self.folder), next((windows_folder() / "wheels").glob("xlwings-*.whl"))]
        options = ["--no-index", "--no-deps", "--ignore-installed", "--disable-pip-version-check"]
        self.wine(self.python, self.path(pip), "install", *options, *map(self.path, wheels))

    @property
    def python(self):
        return self.venv / "Scripts" / "python.exe"

    def xlinest(self, *arguments, check=True):
        """The command that a user types. Gives its output on one line."""
        done = self.wine(self.venv / "Scripts" / "xlinest.exe", *arguments, check=check)
        return done.returncode, " ".join((done.stdout + done.stderr).split())


class Process:
    """Stands where EXCEL.EXE would: see com_client.py. `calls` holds each COM call with its seconds."""

    def __init__(self, machine, folder):
        self.machine = machine
        self.calls = []
        client = machine.path(Path(__file__).with_name("com_client.py"))
        self._child = subprocess.Popen(
            ["wine", machine.path(windows_folder() / "python" / "python.exe"), "-I", client],
            env=machine.environment,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def _ask(self, *request):
        pickle.dump(request, self._child.stdin)
        self._child.stdin.flush()
        answer = pickle.load(self._child.stdout)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def declared(self, library, name, arguments):
        return self._ask("declared", library, name, arguments)

    def invoke(self, pointer, name, arguments):
        status, value, seconds = self._ask("invoke", pointer, name, arguments)
        self.calls.append((name, arguments, seconds))
        return status, value

    def hold(self, path):
        """Keeps the file open, as Excel keeps an add-in."""
        read, share_read, existing = 0x80000000, 1, 3
        opening = [("wide", self.machine.path(path)), read, share_read, 0, existing, 0, 0]
        assert self.declared("kernel32", "CreateFileW", opening)[0] > 0

    def local(self, path):
        return self.machine.local(path)

    def close(self):
        self._child.communicate(timeout=60)
