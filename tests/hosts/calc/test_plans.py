"""The adapter alone: the real menu, with an action that records its selection and gives a test's plan."""

import pickle

import pytest

from tests.hosts.calc.internet import PLANS
from tests.hosts.calc.office import properties, struct, wait_for
from tests.hosts.calc.stand_ins import prepare_worker
from xlinest import CellError
from xlinest.actions import PlanStep, Verb
from xlinest.actions.new_sheet import add_sheet
from xlinest.cells.area import Area
from xlinest.reports.sheet import Sheet

LABEL = "Fit model"
_SCRIPTED_JOB = """
import pathlib, pickle, xlinest.desktop.job
folder = pathlib.Path({folder!r})
class Job:
    def __init__(self, action_id, selection):
        (folder / "writing").write_bytes(pickle.dumps(selection))
        (folder / "writing").replace(folder / "selection")
    def poll(self):
        return pickle.loads((folder / "plan").read_bytes()) if (folder / "plan").exists() else None
    def close(self):
        (folder / "plan").unlink()
xlinest.desktop.job.Job = Job
"""


class Action:
    def __init__(self, user):
        self.user, self.folder = user, user.office.folder
        prepare_worker(user.office, _SCRIPTED_JOB.format(folder=str(self.folder)))

    def start(self, book):
        file = self.folder / "selection"
        file.unlink(missing_ok=True)
        self.user.choose(book, LABEL)
        wait_for(file.exists, "the selection")
        return pickle.loads(file.read_bytes())

    def finish(self, *steps):
        (self.folder / "draft").write_bytes(pickle.dumps([PlanStep(*step) for step in steps]))
        (self.folder / "draft").replace(self.folder / "plan")
        wait_for(lambda: not (self.folder / "plan").exists(), "the plan to be taken")

    def selection(self, book):
        selection = self.start(book)
        self.finish()
        return selection

    def apply(self, book, *steps):
        self.start(book)
        self.finish(*steps)
        self.user.await_step(book, LABEL)


@pytest.fixture(scope="module")
def action(user):
    return Action(user)


def report(data_sheet="Sheet1"):
    sheet = Sheet("Report", names={"lm_data": (data_sheet, Area(1, 1, 25, 3))})
    sheet.names |= {"lm_model": ("Report", Area(1, 1)), "lm_options": ("Report", Area(2, 1))}
    sheet.put(1, 1, "price ~ speed")
    sheet.put(3, 1, 0.0, formula="=ROWS(lm_data)+C1")
    sheet.put_array(1, 3, '=LM_VALUE(lm_data,lm_model,"Rows used",,lm_options)', [[24.0]])
    return add_sheet(sheet)


def filter_out_some_rows(book):
    """With a filter, as a user would."""
    cells = book.range("A1:C25")
    rule = cells.createFilterDescriptor(True)
    not_equal = 3  # FilterOperator.NOT_EQUAL
    field = struct("com.sun.star.sheet.TableFilterField", Operator=not_equal, IsNumeric=True, NumericValue=50)
    rule.FilterFields, rule.ContainsHeader = [field], True
    cells.filter(rule)


@pytest.mark.parametrize(
    ("address", "left", "width", "height"), [("B3", 1, 3, 25), ("B1:C9", 2, 2, 9), ("A:B", 1, 2, 25)]
)
def test_the_selection(user, action, desk, address, left, width, height):
    desk.write("F2", [["a note"]])
    desk.add_sheet("Other")
    user.click(desk, address)
    selection = action.selection(desk)
    data = selection.data
    assert (data.sheet, data.top, data.left) == ("Sheet1", 1, left)
    assert list(map(list, data.rows)) == [row[left - 1 : left - 1 + width] for row in PLANS[:height]]
    assert (selection.active_sheet, selection.sheet_names) == ("Sheet1", ("Sheet1", "Other"))
    assert (selection.last_column, selection.active_column) == (6, "ABC".index(address[0]) + 1)


def test_the_free_rows_below_the_data_are_counted(action, desk):
    assert action.selection(desk).free_rows == 2**20 - 25
    desk.write("C30", [["a footnote"]])
    assert action.selection(desk).free_rows == 4


def test_another_range_is_read_for_the_dialog(action, desk):
    action.start(desk)
    (action.folder / "selection").unlink()
    action.finish((Verb.REREAD, "Sheet1", "B1:C9", "typed"))
    wait_for((action.folder / "selection").exists, "the second selection")
    selection = pickle.loads((action.folder / "selection").read_bytes())
    action.finish()
    assert (selection.draft, selection.data.height, selection.data.left) == ("typed", 9, 2)


def test_a_file_opens_as_a_new_workbook(user, action, desk):
    action.start(desk)
    action.finish((Verb.OPEN, "Results.xlsx", report()[0].second))
    (opened,) = wait_for(
        lambda: [one for one in user.office.desktop.Components if one != desk.document], "the new workbook"
    )
    user.screen.focus("^(Results|Untitled)")
    assert opened.Sheets.ElementNames == ("Report",) and not (opened.hasLocation() or opened.isReadonly())
    opened.close(True)


def test_a_named_table_is_taken_without_what_touches_it(action, desk):
    desk.document.DatabaseRanges.addNewByName("Plans", desk.range("A1:C20").RangeAddress)
    assert action.selection(desk).data.height == 20


def test_filtered_rows_count_and_are_filled(user, action, desk):
    filter_out_some_rows(desk)
    user.click(desk, "A1:C25")
    assert action.selection(desk).data.height == 25
    action.apply(desk, (Verb.CLAIM, "Sheet1", "E1:F25"), (Verb.FILL, "E2:F25", '=IF(A2="a,b",0,$C2*2)'))
    assert desk.read("E2:F25") == [[2 * price] * 2 for *_, price in PLANS[1:]]


def test_an_imported_sheet_follows_the_data(user, action, desk):
    name = 'it\'s =1+1 @ "x"'
    desk.sheet().Name = name
    desk.add_sheet("Last")
    desk.write("Last.A1", [["earlier edit"]])
    action.start(desk)
    action.finish(*report(name))
    user.await_sheet(desk, [name])
    assert not desk.document.UndoManager.isUndoPossible()  # the earlier edit would be undone on the report
    assert desk.sheet_names == [name, "Report", "Last"]
    assert desk.read("Report.A3") == [[25 + 24]]

    selection = action.selection(desk)
    assert (selection.active_sheet, selection.data.sheet) == ("Report", name)
    assert (selection.model, selection.options) == ("price ~ speed", "")

    desk.write("C2", [[None]])
    assert desk.read("Report.A3") == [[25 + 23]]


def test_text_stays_text_and_undo_clears_it(action, desk):
    texts = ["=1+1", "007", "+/+", "'quoted", "TRUE"]
    before = desk.state()
    steps = [(Verb.TEXT, f"E{row}", text) for row, text in enumerate(texts, 1)]
    action.apply(desk, (Verb.CLAIM, "Sheet1", "E1:E5"), *steps)
    assert desk.read("E1:E5") == [[text] for text in texts]
    desk.document.UndoManager.undo()
    assert desk.state() == before


@pytest.mark.parametrize("kind", ["sheet", "columns"])
def test_a_plan_that_fails_halfway_leaves_nothing(user, action, desk, kind):
    steps = report() if kind == "sheet" else [(Verb.CLAIM, "Sheet1", "E1:F9"), (Verb.ARRAY, "E1:E9", "=1")]
    desk.document.setModified(False)
    before = desk.state()
    action.start(desk)
    action.finish(*steps, (Verb.NAME, "lm_data", "No such sheet", "$A$1"))
    assert "NoSuchElementException" in user.read_message()
    cells, history, is_modified = before
    assert desk.state() == (cells, () if kind == "sheet" else history, is_modified)
    assert desk.document.isAutomaticCalculationEnabled() and not desk.document.hasControllersLocked()


@pytest.mark.parametrize(
    ("meanwhile", "expected"),
    [
        (lambda book: book.write("F9", [["mine"]]), "not empty"),
        (lambda book: book.sheet().Rows.insertByIndex(0, 1), "moved"),
        (lambda book: book.sheet().protect(""), "protected"),
    ],
)
def test_what_the_user_does_while_the_dialog_is_open_is_respected(user, action, desk, meanwhile, expected):
    action.start(desk)
    meanwhile(desk)
    before = desk.state()
    action.finish((Verb.CLAIM, "Sheet1", "E1:F9"), (Verb.FILL, "E1:F9", "=1"))
    assert expected in user.read_message()
    assert desk.state() == before


def test_the_plan_goes_to_the_workbook_of_the_click(user, action, desk):
    action.start(desk)
    with user.office.new() as other:
        user.click(other, "A1")
        action.finish((Verb.CLAIM, "Sheet1", "E1"), (Verb.TEXT, "E1", "here"))
        user.await_step(desk, LABEL)
        assert (desk.read("E1"), other.read("E1")) == ([["here"]], [[None]])


def test_freezing_keeps_values_texts_and_errors(action, desk):
    desk.enter("E1:K4", '=LM_COEF(A1:C25,"price ~ speed")')
    desk.range("E6:I6").setFormulaArray([['="=1+1"', '="007"', "=1/0", "=RAND()", '=""']])
    filter_out_some_rows(desk)
    action.apply(desk, (Verb.FREEZE, "Frozen", "Sheet1"))
    frozen = desk.used("Frozen")
    assert frozen[5][4:7] == ["=1+1", "007", CellError.DIV0] and 0 <= frozen[5][7] < 1
    assert frozen[:5] == desk.used()[:5]
    desk.write("Frozen.C2", [[0]])
    desk.recalculate()
    assert [row[4:] for row in desk.used("Frozen")] == [row[4:] for row in frozen]
    assert desk.range("E1").Formula.startswith("{=")


def test_a_csv_file_is_known_to_keep_one_sheet(user, action, tmp_path):
    with user.office.new() as book:
        book.write("A1", PLANS)
        as_csv = properties(FilterName="Text - txt - csv (StarCalc)")
        book.document.storeAsURL((tmp_path / "plans.csv").as_uri(), as_csv)
        user.click(book, "B3")
        assert not action.selection(book).keeps_sheets
        book.document.storeAsURL((tmp_path / "plans.ods").as_uri(), properties(FilterName="calc8"))
        assert action.selection(book).keeps_sheets
