"""One column, typed: which cells are numbers, levels, missing or faulty."""

import copy
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np

from xlinest.cells import CellError, DataError
from xlinest.cells.values import Unreadable, display
from xlinest.cells.wording import NAMED, counted, listed, quoted
from xlinest.data.spelling import TextNumbers, are_measurements, decided_by_numbers, read_numbers
from xlinest.data.split import Bools, Floats, Ints, Other, Split
from xlinest.language.names import each_key, exact_level_key, level_key, loose_level_key

MARKERS = frozenset({"na", "n/a", "#n/a", "nan", "-", "–", "—", "."})
"""Texts that mean "no value" among numbers."""
_NO_VALUE = MARKERS | {""}
_NOT_A_NUMBER = ("NaN", "nan")
_LONGEST_DURATION = 366  # days. A sheet shows durations and dates with the same kind of format.

# What each distinct cell is. From _WORD on, it is an obstacle to using the column as numbers.
_NUMBER, _BLANK, _MISSING, _WORD, _AMBIGUOUS, _FAULT = range(6)


class Source(NamedTuple):
    """Where a column's cells come from."""

    name: str
    split: Callable[[], Split]
    address: Callable[[int], str]
    date1904: bool = False
    decimal_mark: str | None = None


def is_word(cell: object) -> bool:
    """Tell whether a cell is text that is neither blank, nor a number, nor a missing marker."""
    return isinstance(cell, str) and level_key(cell) not in _NO_VALUE and not is_number(cell)


def is_number(cell: object) -> bool:
    """Tell whether a cell is a number or a date, or is text that can be read as one."""
    if not isinstance(cell, str):
        return not (cell is None or isinstance(cell, bool | CellError | Unreadable))
    return _spells_a_number(cell)


@lru_cache(maxsize=1024)
def _spells_a_number(text: str) -> bool:
    text_numbers = read_numbers([text], expected=True)
    return bool(text_numbers.numbers or text_numbers.ambiguous)


class DataColumn:
    """A column is text if it holds more words than numbers. `missing` has further markers, as keys.

    New rows are read as the fitted ones were, so `text` and `dates` can fix the type. `case` is the option.
    """

    def __init__(
        self,
        source: Source,
        missing: frozenset[str] = frozenset(),
        text: bool | None = None,
        dates: bool | None = None,
        case: str = "",
    ) -> None:
        self.source, self.case, self._markers = source, case, missing
        self.name, self.address, self.date1904 = source.name, source.address, source.date1904
        self.split = split = source.split()
        self.level_key = exact_level_key if case == "match" or split.categorical else loose_level_key
        """This gives the same text for all the spellings of one level."""
        self.size = len(split.codes) if split.codes is not None else len(split.numbers)  # type: ignore[arg-type]
        self.is_text = self.is_logical = False
        self.is_date = split.dates
        self.text_numbers = TextNumbers({})
        """What the column's texts mean as numbers."""
        self.zeros = 0
        """How many blanks were read as 0."""
        self._numbers = split.numbers
        self._states: np.ndarray | None = None
        if split.codes is not None:
            self._classify(split.codes, source, missing, text)
        self.is_date = self.is_date if dates is None else dates
        marked = list(read_numbers(missing, source.date1904, ".", True).numbers.values()) if missing else []
        if marked and self._numbers is not None:
            self._set_state(np.isin(self._numbers, marked), _MISSING, np.nan)

    def _classify(self, codes: Ints, source: Source, missing: frozenset[str], text: bool | None) -> None:
        others = self.split.others
        if self.split.categorical and text is None:
            text = True
        candidates = [cell for cell in dict.fromkeys(others) if isinstance(cell, str)]
        keys, no_value = each_key(level_key, candidates), _NO_VALUE | missing
        if not no_value.isdisjoint(keys):
            candidates = [cell for cell, key in zip(candidates, keys, strict=True) if key not in no_value]
        expected = text is False or self._numbers is not None
        text_numbers = read_numbers(candidates, source.date1904, source.decimal_mark, expected)
        if text_numbers.ambiguous and self._numbers is not None:
            text_numbers = decided_by_numbers(text_numbers, self._numbers)
        self.text_numbers = text_numbers
        if text is None and are_measurements(candidates):
            text = False
        has_numbers = self._numbers is not None or text_numbers.numbers or text_numbers.ambiguous
        if len(candidates) == len(others) and not has_numbers and text is not False:
            self.is_text = True  # nothing but words
            return

        # The last entry of each table is for the code -1, which a real number has.
        cells: list[Any] = others
        values = np.array([*map(text_numbers.numbers.get, cells, repeat(np.nan)), np.nan], float)
        table = np.full(len(values), _NUMBER)
        unsettled = []
        if len(text_numbers.numbers) < len(others):
            states = dict.fromkeys(candidates, _WORD) | dict.fromkeys(text_numbers.ambiguous, _AMBIGUOUS)
            table[:-1] = [*map(states.get, cells, repeat(_MISSING))]
            table[~np.isnan(values)] = _NUMBER
            unsettled = np.flatnonzero(table == _MISSING).tolist()
        self.is_text = bool(text)
        if not text:
            counts = np.bincount(table[codes], minlength=_FAULT + 1)
            numeric = counts[_NUMBER] + counts[_AMBIGUOUS]
            self.is_text = text is None and bool(counts[_WORD] > numeric)
            self.is_logical = not (numeric or self.is_text) and any(isinstance(one, bool) for one in others)
        self.is_date = self.is_date or text_numbers.dates and self._numbers is None
        for place in unsettled:
            table[place] = self._state_of(others[place], missing)
            if table[place] == _NUMBER:
                values[place] = others[place] is True
        self._states = table.astype(np.int8)[codes]
        if text_numbers.numbers or self.is_logical:
            read = values[codes]
            self._numbers = read if self._numbers is None else np.where(codes < 0, self._numbers, read)

    def _state_of(self, cell: Other, missing: frozenset[str]) -> int:
        if isinstance(cell, bool):
            return _NUMBER if self.is_logical else _WORD if cell or self.is_text else _BLANK
        if isinstance(cell, CellError | Unreadable):
            return _MISSING if cell is CellError.NA or str(cell).lower() in missing else _FAULT
        key = level_key(cell or "")
        if not key:
            return _BLANK
        return (
            _WORD
            if self.is_text and key not in missing and str(cell).strip() not in _NOT_A_NUMBER
            else _MISSING
        )

    def _set_state(self, where: Bools, state: int, value: float) -> None:
        self._states = np.where(where, state, _NUMBER if self._states is None else self._states)
        self._numbers = np.where(where, value, self.numbers)

    def read_alike(self, source: Source) -> DataColumn:
        """Read other cells as these were read."""
        alike = DataColumn(source, self._markers, self.is_text, self.is_date, self.case)
        alike.may_be_zero = self.may_be_zero
        return alike

    @cached_property
    def may_be_zero(self) -> bool:
        """Whether `blank=0` applies, as it does to numbers and durations but not to days of the calendar."""
        if self.is_text or not self.is_date:
            return not self.is_text
        return bool((self.numbers < _LONGEST_DURATION).sum() > (self.numbers >= _LONGEST_DURATION).sum())

    def with_blanks_as_zero(self) -> Self:
        blank = self.blank
        if blank is None or not self.may_be_zero:
            return self
        filled = copy.copy(self)
        filled._set_state(blank, _NUMBER, 0.0)
        filled.zeros = int(blank.sum())
        return filled

    @property
    def numbers(self) -> Floats:
        """The values, with NaN where a cell is no number."""
        return np.full(self.size, np.nan) if self._numbers is None else self._numbers

    def _where(self, low: int, high: int) -> Bools | None:
        if self._states is None:
            return None
        found: Bools = (self._states >= low) & (self._states <= high)
        return found if found.any() else None

    @property
    def blank(self) -> Bools | None:
        """None stands for no cell at all, here and in the other masks. A FALSE among numbers is blank."""
        return self._where(_BLANK, _BLANK)

    @property
    def missing(self) -> Bools | None:
        return self._where(_BLANK, _MISSING)

    @property
    def faults(self) -> Bools | None:
        """The error values, and the cells that a file leaves unreadable."""
        return self._where(_FAULT, _FAULT)

    @property
    def words(self) -> Bools | None:
        if self.is_text and self._states is None:
            return np.ones(self.size, bool)
        return self._where(_WORD, _AMBIGUOUS)

    @property
    def is_empty(self) -> bool:
        missing = self.missing
        return self.size == 0 or missing is not None and bool(missing.all())

    def cell(self, row: int) -> Other | float:
        code = -1 if self.split.codes is None else self.split.codes[row]
        return float(self.numbers[row]) if code < 0 else self.split.others[code]

    def cells_named(self, rows: Ints, show: bool = False) -> str:
        """Name cells as in `B2, B7 and 3 more`, and with `show` say what each holds."""
        names = [self.address(row) for row in rows[:NAMED].tolist()]
        if show:
            cells = map(self.cell, rows[:NAMED].tolist())
            shown = (quoted(cell, 20) if isinstance(cell, str) else display(cell) for cell in cells)
            names = [f"{name} ({text})" for name, text in zip(names, shown, strict=True)]
        return listed(names, len(rows))

    def failure(self, rows: Ints) -> DataError:
        """Say why these cells, which are among `faults` or `words`, cannot be used."""
        cell = self.cell(int(rows[0]))
        subject = f"Column {quoted(self.name)}"
        if isinstance(cell, Unreadable) or cell in self.text_numbers.ambiguous:
            assert self._states is not None
            rows = rows[self._states[rows] == self._states[rows[0]]]
            reason = cell.reason if isinstance(cell, Unreadable) else self.text_numbers.doubt
            return DataError(
                f"In column {quoted(self.name)}, {self.cells_named(rows)} cannot be read: {reason}"
            )
        found = f"{counted(len(rows), 'cell')}: {self.cells_named(rows, show=True)}"
        if isinstance(cell, CellError):
            return DataError(f"{subject} has an error in {found}; mend or clear each.")
        if self.is_text and is_number(cell):
            cure = "if they are times or dates, write them like 6:30:00 or 2024-12-31"
            return DataError(f"{subject} must be numbers here, but has codes in {found}; {cure}.")
        if self.is_text:
            return DataError(
                f"{subject} must be numbers here, but has text in {found}; mend it or use another."
            )
        return DataError(
            f"{subject} is numbers but has text in {found}; retype it as a number or, only if it means "
            '"no value", list it in missing=. A column of codes goes in factor().'
        )
