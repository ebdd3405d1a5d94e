"""The step of a time column: days, working days, weeks, months with their ends, or plain numbers.

A step numbers the times 0, 1, 2, ... as ticks, so that "three steps earlier" is a subtraction.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from xlinest.cells.values import LAST_SERIAL, display, epoch
from xlinest.cells.wording import counted
from xlinest.data.split import Floats, Ints
from xlinest.language.transforms import months_since_1970

_SLACK = 0.02
"""How far off a tick a time may lie, in steps. It allows for rounding, as of 2020.083 for February."""
_FEWEST_NEIGHBORS = 1 / 3
"""The share of the times that must be followed by the very next tick. With fewer, the step is an accident."""
_RECENT_SERIALS = (10_000, 80_000)  # from 1927 to 2119
_MOST_TICKS = 2**40
_LONGEST_HOLIDAY = 4  # days by which a month's first or last working day may move
_UNITS = {"week": 7.0, "day": 1.0, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86_400}


class TimeStep(ABC):
    name: str
    """In words, such as "1 month"."""

    @abstractmethod
    def ticks(self, times: Floats) -> Floats:
        """Give the tick of each time, or NaN where it lies between ticks."""

    @abstractmethod
    def times(self, ticks: Ints) -> Floats:
        """Give the time of each tick."""


@dataclass(frozen=True)
class EvenStep(TimeStep):
    origin: float
    length: float
    name: str

    def ticks(self, times: Floats) -> Floats:
        exact = (times - self.origin) / self.length
        slack = 1e-6 if self.length.is_integer() and self.origin.is_integer() else _SLACK
        return np.where(np.abs(exact - exact.round()) <= slack, exact.round(), np.nan)

    def times(self, ticks: Ints) -> Floats:
        return self.origin + ticks * self.length


@dataclass(frozen=True)
class _Calendar:
    """It turns a sheet's serial numbers into days, and back."""

    date1904: bool

    def days(self, times: Floats) -> Any:
        whole = np.floor(np.clip(np.nan_to_num(times), 0, LAST_SERIAL))
        return np.datetime64(epoch(self.date1904), "D") + whole.astype("timedelta64[D]")

    def serials(self, days: Any) -> Floats:
        return np.asarray((days - np.datetime64(epoch(self.date1904), "D")).astype(float))


@dataclass(frozen=True)
class WorkingDayStep(TimeStep):
    """Some days of the week, such as Monday to Friday."""

    calendar: _Calendar
    week: tuple[bool, ...]
    origin: float
    name = "1 working day"

    def ticks(self, times: Floats) -> Floats:
        days, first = self.calendar.days(times), self.calendar.days(np.array(self.origin))
        is_tick = np.is_busday(days, self.week) & np.isfinite(times)
        return np.asarray(np.where(is_tick, np.busday_count(first, days, self.week), np.nan))

    def times(self, ticks: Ints) -> Floats:
        first = self.calendar.days(np.array(self.origin))
        return self.calendar.serials(np.busday_offset(first, ticks, weekmask=self.week)) + self.origin % 1


@dataclass(frozen=True)
class MonthStep(TimeStep):
    """Any day of a month stands for that month. New times fall on `day`, or on the end of a shorter month."""

    calendar: _Calendar
    first_month: int
    months: int
    day: int
    on_weekdays: bool = False
    """New times move off a weekend, toward the middle of their month."""

    @property
    def name(self) -> str:  # type: ignore[override]
        return {3: "1 quarter", 12: "1 year"}.get(self.months, counted(self.months, "month"))

    def ticks(self, times: Floats) -> Floats:
        ticks, left = np.divmod(months_since_1970(self.calendar.days(times)) - self.first_month, self.months)
        return np.asarray(np.where((left == 0) & np.isfinite(times), ticks, np.nan))

    def times(self, ticks: Ints) -> Floats:
        months = (self.first_month + ticks * self.months).astype("datetime64[M]")
        last = (months + np.timedelta64(1, "M")).astype("datetime64[D]") - np.timedelta64(1, "D")
        days = np.minimum(months.astype("datetime64[D]") + np.timedelta64(self.day - 1, "D"), last)
        if self.on_weekdays:
            days = np.busday_offset(days, 0, roll="backward" if self.day > 15 else "forward")
        return self.calendar.serials(days)


def find_step(times: Floats, is_date: bool, date1904: bool) -> TimeStep | None:
    """Find the step of two or more distinct times in rising order, which may have gaps.

    None if they have none.
    """
    for step in _candidates(times, is_date, _Calendar(date1904)):
        gaps = np.diff(step.ticks(times))
        if (gaps >= 1).all() and np.mean(gaps == 1) >= _FEWEST_NEIGHBORS and gaps.sum() < _MOST_TICKS:
            return step
    return None


def _candidates(times: Floats, is_date: bool, calendar: _Calendar) -> Iterator[TimeStep]:
    """The strictest reading comes first. Dates that have lost their format are known by their size."""
    low, high = (0, LAST_SERIAL) if is_date else _RECENT_SERIALS
    even = _even_step(times, is_date)
    if not low <= times[0] <= times[-1] <= high or np.diff(np.floor(times)).min() < 1:
        yield even
        return
    days = calendar.days(times)
    months = months_since_1970(days)
    stride = int(np.gcd.reduce(np.diff(months))) if np.diff(months).min() > 0 else 0
    day = (days - months.astype("datetime64[M]")).astype(int) + 1
    to_end = ((months + 1).astype("datetime64[M]") - days).astype(int) - 1
    if stride:
        monthly = MonthStep(calendar, int(months[0]), stride, int(day.max()) if to_end.any() else 31)
        if (monthly.times((months - months[0]) // stride) == np.floor(times)).all():
            yield monthly
    if even.length < 1.5 and (week := _working_week(days)):
        yield WorkingDayStep(calendar, week, float(times[0]))
    yield even
    if even.length < 7 and (week := _working_week(days)):
        yield WorkingDayStep(calendar, week, float(times[0]))
    if stride and (to_end.max() <= _LONGEST_HOLIDAY or np.ptp(day) <= _LONGEST_HOLIDAY):
        usual = 31 if to_end.max() <= _LONGEST_HOLIDAY else int(np.bincount(day).argmax())
        yield MonthStep(calendar, int(months[0]), stride, usual, bool(np.is_busday(days).all()))
    if np.ptp(times % 1) > _SLACK:  # one reading a day or a week, at any hour
        length = float(np.diff(np.floor(times)).min())
        yield _DayStep(float(np.floor(times[0])), length, _duration(length))


class _DayStep(EvenStep):
    """Whole days, whatever the time of day."""

    def ticks(self, times: Floats) -> Floats:
        return super().ticks(np.floor(times))


def _working_week(days: Any) -> tuple[bool, ...] | None:
    """Give the days of the week that occur, if the others are passed over too often to be mere gaps."""
    counts = np.bincount((days.astype(np.intp) + 3) % 7, minlength=7)
    occurs = counts > 0
    if occurs.all() or occurs.sum() < 2:
        return None
    is_usual = (
        occurs[:5].all()
        or not occurs[5:].any()
        and counts.max() <= 2
        and np.diff(days.astype(np.intp)).min() == 1
    )
    if is_usual or counts[occurs].min() >= max(3, counts.max() / 2):
        week = np.concatenate([np.ones(5, bool), occurs[5:]]) if is_usual else occurs
        passed_over = np.busday_count(days[0], days[-1], ~week)
        return tuple(week.tolist()) if passed_over else None
    return None


def _even_step(times: Floats, is_date: bool) -> EvenStep:
    gaps = np.diff(times)
    typical = gaps[gaps < gaps.min() * 1.5].mean()
    length = float((times[-1] - times[0]) / (gaps / typical).round().sum())
    if is_date and abs(length * 86_400 - round(length * 86_400)) < 1e-4:
        length = round(length * 86_400) / 86_400 or length
    return EvenStep(
        float(times[0]), length, _duration(length) if is_date else display(float(f"{length:.4g}"))
    )


def _duration(days: float) -> str:
    for unit, length in _UNITS.items():
        if round(days / length) and abs(days / length - round(days / length)) < 1e-6:
            return counted(round(days / length), unit)
    return f"{days:.4g} days"


def are_date_codes(times: Floats) -> bool:
    """Tell whether numbers spell dates, as 20241 does a quarter, 202401 a month or a week, and 20240131 a
    day.
    """
    for scale, last in ((10, 4), (100, 53), (10_000, 1231)):
        years, parts = np.divmod(times, scale)
        if (times % 1 == 0).all() and 1900 <= years[0] <= years[-1] <= 2100:
            return bool(parts.min() >= 1 and parts.max() <= last)
    return False
