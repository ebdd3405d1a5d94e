"""What a cell can hold."""

import datetime
import enum
from typing import NamedTuple


class CellError(enum.Enum):
    """A spreadsheet error value. It is not a `str`: the text "#N/A" stays text."""

    NULL = "#NULL!"
    DIV0 = "#DIV/0!"
    VALUE = "#VALUE!"
    REF = "#REF!"
    NAME = "#NAME?"
    NUM = "#NUM!"
    NA = "#N/A"
    GETTING_DATA = "#GETTING_DATA"
    SPILL = "#SPILL!"
    CONNECT = "#CONNECT!"
    BLOCKED = "#BLOCKED!"
    UNKNOWN = "#UNKNOWN!"
    FIELD = "#FIELD!"
    CALC = "#CALC!"
    BUSY = "#BUSY!"
    PYTHON = "#PYTHON!"

    def __str__(self) -> str:
        return self.value


ERRORS_BY_TEXT = {error.value: error for error in CellError}


class Unreadable(NamedTuple):
    """A cell of a file whose value cannot be known. It stops a fit only if its column is used."""

    reason: str
    """It goes on from "B2 and B5 cannot be read: " with the cause and the cure."""


type Value = float | str | bool | CellError
"""What a result holds."""

type Cell = Value | datetime.date | Unreadable | None
"""What an input holds. A blank is `None`; a date stands for its serial number."""

MONTHS: tuple[str, ...] = ("January", "February", "March", "April", "May", "June", "July")
MONTHS += ("August", "September", "October", "November", "December")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LAST_SERIAL = 2_958_465
"""The serial number of the last day that a sheet can hold, 9999-12-31."""
FIRST_SAFE_SERIAL, LAST_SAFE_SERIAL = 61, 2_957_000
"""Between these, a serial number is the same day in a sheet as in the calendar, in both date systems."""
_DAYS_FROM_1900_TO_1904 = 1462


def epoch(date1904: bool = False) -> datetime.datetime:
    """Give the moment whose serial number is 0, for dates from March 1900 on."""
    return datetime.datetime(1899, 12, 30) + datetime.timedelta(_DAYS_FROM_1900_TO_1904 if date1904 else 0)


def serial(moment: datetime.date, date1904: bool = False) -> float:
    """Give the number that a spreadsheet stores for a date."""
    if not isinstance(moment, datetime.datetime):
        moment = datetime.datetime(moment.year, moment.month, moment.day)
    return (moment.replace(tzinfo=None) - epoch(date1904)) / datetime.timedelta(1)


def date_text(number: float, date1904: bool = False) -> str:
    """Write a serial number as `2024-12-31`, with the time of day if it has one."""
    moment = epoch(date1904) + datetime.timedelta(milliseconds=round(number * 86_400_000))
    return str(moment).removesuffix(" 00:00:00")


def display(cell: object) -> str:
    """Write a cell as the General format shows it: `2` for 2.0, `TRUE` for True."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        short = f"{cell + 0.0:.15g}"
        return short if float(short) == cell else repr(float(cell))
    return "" if cell is None else str(cell)
