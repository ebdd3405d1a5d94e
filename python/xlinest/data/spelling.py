"""Numbers stored as text: the one place where they are read, for cells and for files.

A column is read as a whole, because `12,5` in one row tells what `1,234` means in another.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlinest.cells.values import display, serial
from xlinest.cells.wording import listed, quoted
from xlinest.data.date_spelling import CLOCK, FEW_TEXTS, FIRST_WORD, ISO, read_dates, time_of_day
from xlinest.language.names import FULL_WIDTH

_LONGEST = 400  # 1e308 written out fits, and prose is passed over
_EXACT_DIGITS = 15
_PLAIN_CHARACTERS = b"0123456789.eE+- "
_PLAIN = re.compile(r" *[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)? *")
_POINT_OR_THOUSANDS = re.compile(r" *[+-]?[1-9][0-9]{0,2}\.[0-9]{3} *")
_CODE = re.compile(r"\s*\d+[A-Za-z]\d+\s*")
_RATIO = re.compile(r"\s*[1-9]\d*:[1-9]\d*\s*")
_MEASUREMENT = re.compile(r"\s*-?\d[\d.,]*\s?((?:[^\W\d_]|°)[^\s\d]{0,7})\s*")
_CLOCK = re.compile(CLOCK)
THOUSANDS = re.compile(r"\s*(?:\(?[$£€¥]\s?['’]?|\(['’]?|['’])000s?\)?\s*")
"""`$000` and `(000)` give a column's unit, and are not 0."""

# Ł and Ą are what £ and ¥ become when a Western file is taken for a Central European one.
_CURRENCY = (
    r"(?:US|AU?|CA?|NZ|HK|NT|MX|[RS])?\$|[£¥ŁĄ฿\u20a0-\u20bf円元]|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|Rp|руб\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|TRY|TL"
)
_WORTH_A_LOOK = re.compile(rf"\W*(?:\d|(?:{_CURRENCY})\W*(?:\d|$)|{FIRST_WORD}\W\D*\d)")
_FIRST_LETTERS = re.compile(rf"[\W\d]|{_CURRENCY}|{FIRST_WORD}")
"""Three letters rule out most names, and thousands of names such as `Store 17` begin alike."""
_DRESSED = re.compile(
    rf"(?P<lead>[(+-]?) *(?P<before>{_CURRENCY})? *(?P<sign>[(+-]?) *"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?|-)(?P<exponent>[eE][+-]?\d+)?"
    rf" *(?P<inner>\)?) *(?P<after>%|{_CURRENCY})? *(?P<outer>\)?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ])\d{{3}}(?:\2\d{{3}})*|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,))"
        rf"(?:[{mark}](\d+))?"
    )
    for mark, group in (".,", ",.")
}
_NO_SEPARATORS = str.maketrans("", "", ".,' ")
_TO_ASCII = (
    FULL_WIDTH
    | dict.fromkeys(map(ord, "\t\xa0\u2007\u2009\u202f"), " ")
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"), "")
    | str.maketrans("−–’￥", "--'¥")
)


class TextNumbers(NamedTuple):
    """What the texts of one column mean as numbers."""

    numbers: dict[str, float]
    """The texts that spell a finite number, or a date as its serial. None of them is ambiguous."""
    dates: bool = False
    """Most of those texts are dates."""
    ambiguous: list[str] = []
    """Texts that look like numbers or dates, but whose value the column does not decide."""
    doubt: str = ""
    """This goes on from "B2 and B5 cannot be read: " with the two readings and the cure."""
    marks: frozenset[str] = frozenset()
    """The decimal marks that the texts themselves show."""


def read_numbers(
    texts: Collection[str], date1904: bool = False, decimal_mark: str | None = None, expected: bool = False
) -> TextNumbers:
    """Read the numbers and dates among the distinct texts of one column.

    `decimal_mark` decides `1,234` and `1.234` where no other text of the column does. Unless numbers are
    `expected`, a few texts such as `1:10` or `10-10-10` are codes.
    """
    amounts, others = read_amounts(texts, decimal_mark, expected)
    if not others:
        return amounts
    dates = read_dates(others, expected=expected)
    are_dates = len(dates.moments) + len(dates.ambiguous) > len(amounts.numbers) + len(amounts.ambiguous)
    amounts.numbers.update((text, serial(moment, date1904)) for text, moment in dates.moments.items())
    doubt = amounts.doubt
    if dates.ambiguous and not doubt:
        doubt = (
            f"{quoted(dates.ambiguous[0].strip())} may have the {dates.doubt} first; store them as real "
            "dates or write them like 2024-12-31 (the command line takes --dates dmy or --dates mdy)."
        )
    return TextNumbers(amounts.numbers, are_dates, amounts.ambiguous + dates.ambiguous, doubt, amounts.marks)


def read_amounts(
    texts: Collection[str], decimal_mark: str | None, expected: bool = False
) -> tuple[TextNumbers, list[str]]:
    """Read the numbers among a column's distinct texts, and the other texts that may yet be dates."""
    others: list[str] = []
    plain, values = texts, plain_numbers(texts)
    if values is None:
        if not any(map(_FIRST_LETTERS.match, {text[:3] for text in texts})):
            return TextNumbers({}), []
        plain = list(filter(_PLAIN.fullmatch, texts))
        values = list(map(float, plain))
        short = (text for text in filterfalse(_PLAIN.fullmatch, texts) if len(text) <= _LONGEST)
        others = list(filter(_WORTH_A_LOOK.match, short))
    stamps = list(filter(ISO.fullmatch, others))
    others = list(filterfalse(ISO.fullmatch, others)) if stamps else others
    numbers = dict(zip(plain, values, strict=True))
    for text in _codes(numbers, others):
        del numbers[text]

    pointed = [text for text in numbers if "." in text] if "." in "".join(plain) else []
    marks = {"."} if shows_decimal_point(pointed) else set()
    two_ways: dict[str, dict[str, float]] = {}
    currencies: dict[str, str] = {}
    for text in others:
        readings, currency = _readings(text)
        if currency:
            currencies[text] = currency
        if len(set(readings.values())) == 2:
            two_ways[text] = readings
        elif readings:
            numbers[text] = next(iter(readings.values()))
            marks.update(readings if len(readings) == 1 else ())
    if marks:
        decimal_mark = min(marks) if len(marks) == 1 else None
    if decimal_mark != ".":
        for text in filter(_POINT_OR_THOUSANDS.fullmatch, pointed):
            two_ways[text] = {".": numbers.pop(text), ",": float(text.replace(".", ""))}
    if decimal_mark:
        numbers.update((text, readings[decimal_mark]) for text, readings in two_ways.items())
        two_ways = {}
    others = [text for text in others if text not in numbers and text not in two_ways]
    ambiguous, doubt = _doubts(two_ways, currencies)
    if clocks := _clocks(others, expected):
        numbers |= {text: time_of_day(clock) / timedelta(1) for text, clock in clocks.items()}
        others = [text for text in others if text not in clocks]
        if not ambiguous:
            ambiguous, doubt = _doubtful_times(clocks)
    for text in ambiguous:
        numbers.pop(text, None)
    return TextNumbers(numbers, False, ambiguous, doubt, frozenset(marks)), others + stamps


def decided_by_numbers(text_numbers: TextNumbers, numbers: NDArray[np.float64]) -> TextNumbers:
    """Real numbers in the same column decide `2.875` if they look just like one reading and unlike the other.

    They do if they are of its size and have three decimals too, or are all whole and at least 100.
    """
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    both = [read_amounts(text_numbers.ambiguous, mark)[0].numbers for mark in ".,"]
    if not len(sizes) or any(len(readings) < len(text_numbers.ambiguous) for readings in both):
        return text_numbers
    small, large = (
        {text: extreme(both[0][text], both[1][text], key=abs) for text in both[0]} for extreme in (min, max)
    )
    if sizes.min() >= 100 and not (sizes % 1).any() and max(map(abs, small.values())) < sizes.min() / 10:
        return TextNumbers(text_numbers.numbers | large)
    if sizes.max() < min(map(abs, large.values())) / 10 and (sizes.round(2) != sizes).any():
        return TextNumbers(text_numbers.numbers | small)
    return text_numbers


def are_measurements(texts: Collection[str]) -> bool:
    """Tell whether distinct texts are numbers with one unit, as `12.5 kg` is, and too many to be sizes."""
    if len(texts) <= FEW_TEXTS or not any(map(_MEASUREMENT.fullmatch, islice(texts, 3))):
        return False
    units = Counter(match[1] for match in map(_MEASUREMENT.fullmatch, texts) if match)
    return max(units.values()) > max(FEW_TEXTS, len(texts) / 2)


def plain_numbers(texts: Collection[str]) -> list[float] | None:
    """Give the values, if every text is as plain as `-12.5e3`.

    This is the quick way through a long column.
    """
    try:
        values = list(map(float, texts))
    except ValueError:
        return None
    if "".join(texts).encode(errors="replace").translate(None, _PLAIN_CHARACTERS):
        return None  # float() also takes "nan", "inf" and "1_000"
    return values


def shows_decimal_point(plain: Iterable[str]) -> bool:
    """Tell whether one of these plain numbers has a point that cannot separate thousands."""
    return any("." in text and not _POINT_OR_THOUSANDS.fullmatch(text) for text in plain)


def _codes(numbers: dict[str, float], others: list[str]) -> set[str]:
    """Give texts that only look like numbers: `1E5` beside `1F5`, IDs that floats would merge, `1e999`."""
    codes = set(filter(_CODE.fullmatch, numbers)) if any(map(_CODE.fullmatch, others)) else set()
    if max(map(abs, numbers.values()), default=0) >= 10**_EXACT_DIGITS:
        large = [text for text, value in numbers.items() if abs(value) >= 10**_EXACT_DIGITS]
        codes.update(text for text in large if math.isinf(numbers[text]))
        whole = [text for text in large if text.strip().isdigit()]
        if len({numbers[text] for text in whole}) < len({text.strip().lstrip("0") for text in whole}):
            codes.update(whole)
    return codes


def _readings(text: str) -> tuple[dict[str, float], str | None]:
    """Give a text's value under each decimal mark that it allows, and its currency."""
    match = _DRESSED.fullmatch(" ".join((text if text.isascii() else text.translate(_TO_ASCII)).split()))
    if not match or THOUSANDS.fullmatch(text):
        return {}, None
    lead, before, sign, digits, exponent, inner, after, outer = match.groups("")
    closing = ")" if lead + sign == "(" else ""
    if (lead and sign) or (before and after) or inner + outer != closing:
        return {}, None
    currency = before or after.strip("%")
    if digits == "-":  # the Accounting format's zero
        return ({".": 0.0, ",": 0.0}, currency) if currency else ({}, None)
    readings = {}
    for mark, form in _DIGITS.items():
        if (parts := form.fullmatch(digits)) and not (exponent and parts[2]):
            whole = parts[1].translate(_NO_SEPARATORS)
            if after == "%":  # the point is moved in the text, since 1.1 / 100 is not 0.011
                value = float(f"{whole[:-2]}.{whole[-2:]:0>2}{parts[3] or ''}{exponent}")
            else:
                value = float(f"{whole}.{parts[3] or ''}{exponent}")
            if math.isfinite(value):
                readings[mark] = -value if lead + sign in ("-", "(") else value
    if before in ("$", "£", "Ł") and "," in digits and len(readings) == 2:
        del readings[","]  # nobody who writes a decimal comma puts these signs before three decimals
    return readings, currency if readings else None


def _clocks(texts: list[str], expected: bool) -> dict[str, re.Match[str]]:
    """Give the texts that are times. Beside `1:100`, or among a few like it, `1:10` is a ratio."""
    matches = {text: _CLOCK.fullmatch(text.strip().lower()) for text in texts if ":" in text}
    if any(_RATIO.fullmatch(text) for text, match in matches.items() if not match):
        return {}
    clocks = {text: match for text, match in matches.items() if match}
    if not expected and len(clocks) <= FEW_TEXTS and all(map(_RATIO.fullmatch, clocks)):
        return {}
    return clocks


def _doubtful_times(clocks: dict[str, re.Match[str]]) -> tuple[list[str], str]:
    """`19:30` may be minutes and seconds if it stands beside `1:02:10` or `58:20`."""
    short = [text for text, clock in clocks.items() if not clock["second"] and not clock["half"]]
    if not short or not any(
        clock["second"] and not clock["half"] or int(clock["hour"]) > 24 for clock in clocks.values()
    ):
        return [], ""
    first, second = clocks[short[0]].group("hour", "minute")
    return short, (
        f"{quoted(short[0].strip())} may mean {first} hours {second} minutes or {first} minutes {second} "
        f"seconds; write all three parts, as in {first}:{second}:00 or 0:{first:0>2}:{second}."
    )


def _doubts(two_ways: dict[str, dict[str, float]], currencies: dict[str, str]) -> tuple[list[str], str]:
    signs = sorted(set(currencies.values()))
    if len(signs) > 1:
        doubt = f"the amounts are in different currencies ({listed(signs)}); convert them to one."
        return list(currencies | two_ways), doubt
    if not two_ways:
        return [], ""
    text, readings = next(iter(two_ways.items()))
    return list(two_ways), (
        f"{quoted(text.strip())} may mean {display(readings['.'])} or {display(readings[','])}; store them "
        'as real numbers (the command line takes --decimal "." or --decimal ",").'
    )
