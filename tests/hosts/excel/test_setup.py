"""xlinest-setup.exe in a fresh Wine prefix, for a user with a non-Latin name and no Python.

The tests follow one user, in order: an older version, upgrades that fail, the upgrade, and uninstalling.
"""

import re
import shutil
import subprocess
import threading

import pytest

import xlinest
from addin.excel.setup import build
from tests.hosts.calc.office import wait_for
from tests.hosts.calc.screen import Screen
from tests.hosts.excel import cases
from tests.hosts.excel.machine import ASR_RULES, CHILD_PROCESS_RULE, Machine, windows_folder
from xlinest.examples import EXAMPLES
from xlinest.hosts.excel import xlam

pytestmark = pytest.mark.skipif(
    not (windows_folder() and shutil.which("makensis") and shutil.which("micromamba")),
    reason="needs Wine, NSIS and micromamba: see .ci/install-wine",
)

APPS_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\xlinest"
OLDER = "0.0.1"
OF_AN_OLDER_PYTHON = ["python311.dll", f"{build.SITE}/numpy/_core/_multiarray_umath.cp311-win_amd64.pyd"]
DONE, FAILED, EXCEL_OPEN, BLOCKED = 0, 2, 3, 4
PARTS_OF_WINDOWS = """
advapi32 bcrypt comctl32 comdlg32 credui crypt32 gdi32 imm32 iphlpapi kernel32 ktmw32 loadperf lz32 mpr
msimg32 msvcrt mswsock netapi32 ntdsapi odbc32 ole32 oleacc oleaut32 pdh rasapi32 rpcrt4 secur32 sfc shell32
urlmon user32 userenv uxtheme version winhttp wininet winmm winspool ws2_32 wtsapi32
"""


@pytest.fixture(scope="module")
def setups(tmp_path_factory):
    """The real setup program, one of an older version with another example, and one that is broken."""
    work = tmp_path_factory.mktemp("setups")
    payload = build.stage(work)
    made = {name: work / f"xlinest-{name}.exe" for name in ("setup", "older", "broken")}
    build.pack(payload, made["setup"])

    package = payload / build.SITE / "xlinest"
    source = (package / "__init__.py").read_text(encoding="utf-8")
    (package / "__init__.py").write_text(source.replace(xlinest.__version__, OLDER), encoding="utf-8")
    (package / "workbooks/tour.xlsx").write_text("the older tour")
    for name in OF_AN_OLDER_PYTHON:
        (payload / name).write_text("of an older Python")
    build.pack(payload, made["older"], compress=False)
    shutil.rmtree(payload / build.SITE / "numpy.libs")
    build.pack(payload, made["broken"], compress=False)
    yield made
    shutil.rmtree(work)


@pytest.fixture(scope="module")
def screen():
    with Screen() as started:
        yield started


class User(Machine):
    def prepare(self):
        super().prepare()
        self.program = self.home / "AppData/Local/Programs/xlinest"
        self.examples = self.home / "Documents/xlinest examples"
        self.menu = self.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/xlinest"
        self.files_before = self.files()

    def files(self):
        found = (path for folder in ("AppData", "Documents") for path in (self.home / folder).rglob("*"))
        # An uninstaller runs from a copy in Temp, which Windows deletes later.
        return {path for path in found if path.is_file() and "Temp" not in path.parts}

    def set_up(self, setup):
        """Installs silently. Gives the exit code and the log."""
        status = self.wine(setup, "/S", check=False).returncode
        log = self.program / "setup.log"
        return status, log.read_text(encoding="utf-16") if log.exists() else ""

    def listed(self, value):
        """What the list of Apps knows."""
        return self.wine("reg", "query", APPS_KEY, "/v", value, check=False).stdout

    def assert_calculates(self, version):
        assert xlam.settings_in(self.addin).version == version and version in self.listed("DisplayVersion")
        assert {path.name for path in self.program.iterdir()} == {"python", "setup.log", "uninstall.exe"}
        with self.excel() as excel:
            excel.write("A1", cases.INTERNET)
            got = excel.call("LM_COEF", excel.range(cases.DATA), cases.MODEL)
        cases.assert_same(got, xlinest.call("LM_COEF", cases.INTERNET, cases.MODEL))


@pytest.fixture(scope="module")
def user(tmp_path_factory, screen):
    with User(tmp_path_factory.mktemp("windows"), screen.display) as made:
        yield made


def test_it_is_small(setups):
    assert setups["setup"].stat().st_size < 30e6


def test_it_installs_silently_and_the_addin_calculates(user, setups):
    assert user.set_up(setups["older"]) == (DONE, "")
    user.assert_calculates(OLDER)
    assert (user.examples / "internet.xlsx").exists()
    assert {path.stem for path in user.menu.iterdir()} == {
        f"xlinest {entry}" for entry in ("Doctor", "examples", "licenses")
    }


def test_it_carries_the_licenses_and_nothing_of_xlwings_pro(user):
    licenses = (user.program / "python/LICENSES.txt").read_text(encoding="utf-8")
    for part in ("PYTHON SOFTWARE FOUNDATION", "OpenBLAS", "Zoomer Analytics", "pywin32", "\ntk 8"):
        assert part in licenses
    assert "End User License Agreement together" not in licenses
    assert not (user.program / "python" / build.SITE / "xlwings/pro").exists()


def test_with_excel_open_it_changes_nothing(user, setups):
    with user.excel() as excel:
        excel.process.hold(user.addin)
        assert user.set_up(setups["setup"])[0] == EXCEL_OPEN
    assert xlam.settings_in(user.addin).version == OLDER


def test_an_upgrade_that_cannot_calculate_leaves_the_older_working(user, setups):
    status, log = user.set_up(setups["broken"])
    assert status == FAILED and "DLL load failed" in log
    user.assert_calculates(OLDER)


def test_an_upgrade_that_fails_at_its_last_step_leaves_the_older_working(user, setups):
    in_the_way = user.addin.parent.with_name("xlinest.xlam.new")
    in_the_way.mkdir()
    status, log = user.set_up(setups["setup"])
    in_the_way.rmdir()
    assert status == FAILED and "xlinest.xlam" in log
    user.assert_calculates(OLDER)


def test_it_upgrades_after_one_that_was_cut_off_and_names_what_blocks_excel(user, setups):
    (user.program / "python").rename(user.program / "old")
    (user.examples / "cars.xlsx").write_text("changed by the user")
    user.wine("reg", "add", ASR_RULES, "/v", CHILD_PROCESS_RULE, "/d", "1", "/f")
    status, log = user.set_up(setups["setup"])
    user.wine("reg", "delete", ASR_RULES, "/f")
    assert status == BLOCKED and "creating child processes" in log and r"xlinest\python\python.exe" in log
    user.assert_calculates(xlinest.__version__)
    assert not any((user.program / "python" / name).exists() for name in OF_AN_OLDER_PYTHON)
    assert (user.examples / "cars.xlsx").read_text() == "changed by the user"
    assert (user.examples / "tour.xlsx").read_bytes() == (build.ROOT / "workbooks/tour.xlsx").read_bytes()


def test_it_carries_every_dll_that_windows_lacks(user):
    """Wine has stand-ins for more DLLs than Windows is sure to have, so running is no proof."""
    files = [path for path in (user.program / "python").rglob("*") if path.suffix in (".exe", ".dll", ".pyd")]
    headers = subprocess.run(["objdump", "-p", *files], capture_output=True, check=True).stdout
    wanted = set(re.findall(r"dll name: (\S+)", headers.decode(errors="replace").lower()))
    missing = {name.partition(".")[0] for name in wanted - {path.name.lower() for path in files}}
    assert "kernel32" in missing
    assert {name for name in missing if not name.startswith("api-ms-win-")} <= set(PARTS_OF_WINDOWS.split())


def test_the_trimmed_python_has_all_that_functions_and_buttons_need(user, screen):
    with user.excel() as excel:
        for example in EXAMPLES:
            excel.book = excel.app.add_workbook()
            call = example.call
            assert not cases.failed(cases.both_ways(excel, call.function, *cases.written(excel, call)))

        excel.book = excel.app.add_workbook()
        excel.write("A1", cases.INTERNET)
        typist = threading.Thread(target=cases.type_model, args=(screen, "price ~ ln(speed)"))
        typist.start()
        assert excel.click("fit") == []
        typist.join()
        assert excel.ask('Range("lm_model").Value') == "price ~ ln(speed)"

    command = [
        "-m",
        "xlinest",
        "fit",
        user.path(user.examples / "internet.xlsx"),
        cases.MODEL,
        "--sheet",
        "Data",
    ]
    assert "R-squared" in user.wine(user.program / "python/python.exe", *command).stdout


def test_doctor_opens_from_the_ribbon_and_is_in_the_start_menu(user, screen):
    title = "^xlinest Doctor: all is well$"
    with user.excel() as excel:
        assert excel.click("doctor") == []
        screen.focus(title)
        screen.press("Return")
        wait_for(lambda: not screen.windows(title), "Doctor to close")
    # Wine cannot start a shortcut whose target has non-Latin letters, so this one is only read.
    link = (user.menu / "xlinest Doctor.lnk").read_bytes()
    assert rb"xlinest\python\pythonw.exe" in link
    assert f'-I "{user.path(user.user_folder / "doctor.pyw")}"'.encode("utf-16-le") in link


def test_uninstalling_leaves_nothing_but_the_users_own_workbooks(user):
    (user.examples / "mine.xlsx").write_text("added by the user")
    assert 'uninstall.exe" /S' in user.listed("QuietUninstallString")
    user.wine(user.program / "uninstall.exe", "/S")
    wait_for(lambda: "REG_SZ" not in user.listed("DisplayName"), "the uninstaller")
    assert {path.name for path in user.files() - user.files_before} == {"cars.xlsx", "mine.xlsx"}
    assert not any(folder.exists() for folder in (user.program, user.menu, user.user_folder))
