"""Dates written as text. `Mar 2024` is one, but `2009-10` and `Mar-24` may be seasons or codes."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from xlinest.cells.values import MONTHS

_MONTHS = {
    spelling: number
    for number, name in enumerate(map(str.lower, MONTHS), 1)
    for spelling in (name, name[:3], name[:4])
}
_LAST_SHORT_YEAR = 29  # as in Excel, 29 is 2029 and 30 is 1930
FEW_TEXTS = 12
"""So many distinct texts are levels, if they can be read as codes at all."""

CLOCK = r"(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?\s?(?P<half>[ap]m)?"
_TIME = rf"(?:(?:t|,?\s+){CLOCK}\s?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)?)?"
_ZONE = re.compile(r":\d\d[\d.,\sapm]*(?:z|utc|gmt|(?P<hours>[+-]\d\d):?(?P<minutes>\d\d)?)\s*$")
_WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun"
_WEEKDAY = rf"(?:(?:{_WEEKDAYS})[a-z]*,?\s)?"
FIRST_WORD = rf"(?i:(?:{'|'.join(name[:3] for name in MONTHS)}|{_WEEKDAYS})[a-z]{{0,6}})"
"""A date that starts with a word starts with a month or a day of the week."""
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_NAME = r"(?P<month>[a-z]{3,9})\.?"
ISO = re.compile(r"[0-9]{4}-[01][0-9]-[0-3][0-9](?:[T ][0-2][0-9]:[0-5][0-9](?::[0-5][0-9])?)?")
_EITHER_ORDER = re.compile(rf"(?P<day>\d{{1,2}})([/-])(?P<month>\d{{1,2}})\2{_YEAR}{_TIME}")
_ONE_ORDER = [
    re.compile(form + _TIME)
    for form in (
        r"(?P<year>\d{4})[-/.年]\s?(?P<month>\d{1,2})[-/.月]\s?(?P<day>\d{1,2})[.日]?",
        r"(?P<day>\d{1,2})\.\s?(?P<month>\d{1,2})\.\s?(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"{_WEEKDAY}{_DAY}\.?[-/\s]?{_NAME},?[-/\s]?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[-\s]{_DAY},?[-\s]{_YEAR}",
    )
]
_MONTH = re.compile(rf"{_NAME},?[-/\s]?(?P<year>(?:19|20)\d\d)")
_THREE_PARTS = re.compile(r"\s*(\d\d?)([/-])(\d\d?)\2(\d\d)\s*")
_CODE = re.compile(r"\s*(?:[1-9]?\d-){2}[1-9]?\d\s*")


class Dates(NamedTuple):
    moments: dict[str, datetime]
    ambiguous: list[str]
    orders: set[str]
    """What the texts themselves show: "dmy" for `13/04/2024`, "mdy" for `04/13/2024`."""
    doubt: str = "day or the month"
    """What the ambiguous texts may begin with."""


def read_dates(texts: Collection[str], order: str | None = None, expected: bool = False) -> Dates:
    """Read the dates among one column's texts. `order` decides `03/04/2024` where the column does not.

    Unless dates are `expected`, a few texts like `10-20-10` are codes.
    """
    expected = expected or order is not None
    if not expected and len(texts) <= FEW_TEXTS + 1 and all(map(_CODE.fullmatch, filter(_has_parts, texts))):
        texts = [text for text in texts if not _has_parts(text)]
    moments: dict[str, datetime] = {}
    two_ways: dict[str, dict[str, datetime]] = {}
    orders: set[str] = set()
    offsets: dict[str, timedelta] = {}
    for text in texts:
        if ISO.fullmatch(text):  # the quick way through a long column of time stamps
            try:
                moments[text] = datetime.fromisoformat(text)
                continue
            except ValueError:
                pass
        tidy = text.strip().lower()
        if zone := _ZONE.search(tidy):
            offsets[text] = _offset(zone)
        if match := _EITHER_ORDER.fullmatch(tidy):
            both = {"dmy": _moment(match, "day", "month"), "mdy": _moment(match, "month", "day")}
            readings = {name: moment for name, moment in both.items() if moment}
            if len(set(readings.values())) == 2:
                two_ways[text] = readings
            elif readings:
                moments[text] = next(iter(readings.values()))
                orders.update(readings if len(readings) == 1 else ())
            continue
        for form in _ONE_ORDER:
            if (match := form.fullmatch(tidy)) and (moment := _moment(match, "day", "month")):
                moments[text] = moment
                break
        else:
            if (match := _MONTH.fullmatch(tidy)) and match["month"] in _MONTHS:
                moments[text] = datetime(int(match["year"]), _MONTHS[match["month"]], 1)
    if orders:
        order = min(orders) if len(orders) == 1 else None
    if order is None:
        return Dates(_in_one_zone(moments, offsets), list(two_ways), orders)
    moments |= {text: readings[order] for text, readings in two_ways.items()}
    if not expected and _may_begin_with_years(moments):
        return Dates({}, list(moments), set(), "day or the year")
    return Dates(_in_one_zone(moments, offsets), [], orders)


def _in_one_zone(moments: dict[str, datetime], offsets: dict[str, timedelta]) -> dict[str, datetime]:
    """Put times of several zones on the clock of the westernmost, so that the hours between them are right.

    Stamps that all show one time of day stand for days, and stay as they are written.
    """
    offsets = {text: offset for text, offset in offsets.items() if text in moments}
    if len(set(offsets.values())) < 2 or len({moments[text].time() for text in offsets}) < 2:
        return moments
    least = min(offsets.values())
    return moments | {text: moments[text] - (offset - least) for text, offset in offsets.items()}


def _offset(zone: re.Match[str]) -> timedelta:
    hours = zone["hours"] or "+00"
    return timedelta(hours=int(hours), minutes=int(hours[0] + (zone["minutes"] or "0")))


def _has_parts(text: str) -> bool:
    return text.count("-") == 2 and text.strip()[:1].isdigit()


def _may_begin_with_years(moments: dict[str, datetime]) -> bool:
    """Tell whether texts like `23-03-15` are all dates with the year first too, and then lie closer
    together.
    """
    others = []
    for text in moments:
        if not (parts := _THREE_PARTS.fullmatch(text)):
            return False
        try:
            others.append(datetime(2000 + int(parts[1]), int(parts[3]), int(parts[4])))
        except ValueError:
            return False
    return bool(others) and 4 * (max(others) - min(others)) < max(moments.values()) - min(moments.values())


def time_of_day(match: re.Match[str]) -> timedelta:
    """Give the time in a match of a pattern that holds `CLOCK`."""
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    seconds = float((match["second"] or "0").replace(",", "."))
    return timedelta(0, 3600 * hour + 60 * int(match["minute"]) + seconds)


def _moment(match: re.Match[str], day: str, month: str) -> datetime | None:
    year = int(match["year"])
    if len(match["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    try:
        date = datetime(year, _MONTHS.get(match[month]) or int(match[month]), int(match[day]))
        return date + time_of_day(match) if match["hour"] else date
    except ValueError, OverflowError:
        return None
