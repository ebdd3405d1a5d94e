"""What the dialog proposes from the look of the data. The user sees each proposal, and can change it."""

import re

import numpy as np

from xlinest.actions.column_facts import column_fact, levels_of
from xlinest.cells import XlinestError
from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.levels import filled_rows
from xlinest.data.sample import Sample
from xlinest.data.time.steps import find_step
from xlinest.design.variables import Variables
from xlinest.inference.subjects import fixed_subjects, recurring_subject, with_intercepts
from xlinest.language.names import name_key
from xlinest.language.options import DEFAULTS
from xlinest.language.terms import Formula, Term

_BASELINE_WORDS = ("control", "ctrl", "placebo", "sham", "vehicle", "untreated", "before", "pre", "baseline")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MOST_ORDERED = 24
_ANSWERS = ({"yes", "no"}, {"y", "n"}, {"true", "false"})
_TIME_HEADERS = ("year", "period", "time", "t", "quarter", "month", "week", "day")
_SEASONS = {
    "1 month": ("month", 12),
    "1 quarter": ("quarter", 4),
    "1 day": ("weekday", 7),
    "1 working day": ("weekday", 5),
}
_USUAL_PERIODS = 12

_FEWEST_COUNTS = 20
_LARGEST_MEAN_COUNT = 20
_LEAST_DISPERSION = 0.75
_LEAST_SKEWNESS = 0.3
_MOST_AT_THE_TOP = 0.04


def natural_baseline(column: DataColumn) -> str:
    """Give the one level whose name says that the others are compared with it, such as Placebo, or
    else "".
    """
    levels = levels_of(column) if column.is_text else []
    for word in _BASELINE_WORDS:
        named = [level for level in levels if level.casefold() in (word, f"{word} group", f"{word}test")]
        if named:
            return named[0]
    return ""


def natural_order(column: DataColumn) -> list[str]:
    """Give the levels with Week 4 before Week 12, or none if the alphabet's order will do.

    It applies where the levels with a number differ in nothing else. Those without one come first.
    """
    levels = levels_of(column) if column.is_text else []
    if len(levels) > _MOST_ORDERED:
        return []
    numbered = {level: float(found[0]) for level in levels if (found := _NUMBER.search(level))}
    ordered = sorted(numbered, key=numbered.__getitem__)
    if ordered == list(numbered) or len({_NUMBER.sub("", level, 1).casefold() for level in numbered}) > 1:
        return []
    return [*(level for level in levels if level not in numbered), *ordered]


def is_yes_or_no(column: DataColumn) -> bool:
    """Tell whether a text column holds just Yes and No, or the like, so that its event needs no naming."""
    return column.is_text and {level.casefold() for level in levels_of(column)} in _ANSWERS


@column_fact
def family_for(response: DataColumn) -> str:
    """Give the family that the response seems to need.

    Counts get the negative binomial. It becomes Poisson's model where they vary no more than that allows,
    whereas Poisson's p-values are far too small where they do.
    """
    if response.is_text:
        return "logistic" if len(levels_of(response)) == 2 else "normal"
    values = response.numbers[filled_rows(response)]
    values = values[np.isfinite(values)]
    zeros, ones = np.count_nonzero(values == 0), np.count_nonzero(values == 1)
    if zeros and ones and zeros + ones == len(values):
        return "logistic"
    return "negbin" if _look_like_counts(values) else "normal"


def _look_like_counts(values: np.ndarray) -> bool:
    """Tell whether these are small whole numbers from 0 that tail off to the right.

    Ratings do not: they stop at the scale's top.
    """
    if len(values) < _FEWEST_COUNTS or values.min() != 0 or (values % 1).any() or values.max() < 2:
        return False
    mean, variance = values.mean(), values.var()
    skewness = ((values - mean) ** 3).mean() / variance**1.5
    at_the_top = np.count_nonzero(values == values.max())
    return bool(
        mean <= _LARGEST_MEAN_COUNT
        and variance >= _LEAST_DISPERSION * mean
        and skewness >= _LEAST_SKEWNESS
        and at_the_top <= max(1, _MOST_AT_THE_TOP * len(values))
    )


def subject_for(formula: Formula, dataset: Dataset) -> tuple[Term, Formula] | None:
    """Give a subject with several rows that the model leaves out or takes as fixed, and the model to use.

    It is kept, since a dialog asks once to choose its first model and again to give its advice.
    """
    assert dataset.layout
    key = (subject_for, dataset, formula.text)
    return dataset.layout.grid.cached(key, lambda: _find_subject(formula, dataset))


@np.errstate(all="ignore")
def _find_subject(formula: Formula, dataset: Dataset) -> tuple[Term, Formula] | None:
    try:
        variables = Variables(Sample(dataset, [formula], DEFAULTS))
        if fixed := next(fixed_subjects(formula, variables), None):
            return fixed.subject, fixed.formula
        subject = recurring_subject(formula, variables)
    except XlinestError:  # The preview gives the reason.
        return None
    return (subject, with_intercepts(formula, subject)) if subject else None


def could_drive(column: DataColumn) -> bool:
    """Tell whether a column of numbers is a measurement, rather than a date or the rows' own numbers."""
    numbers = column.numbers[filled_rows(column)]
    steps = np.diff(numbers[np.isfinite(numbers)])  # A label such as Average may stand below the numbers.
    is_numbering = bool((steps == 1).all()) or name_key(column.name).replace("_", " ").split()[-1] == "id"
    return not (column.is_date or is_numbering)


def time_column(dataset: Dataset, numeric: list[str]) -> str:
    """Give the first column of dates, or else one whose header speaks of time, or else ""."""
    dated = [header for header in numeric if dataset.column(header).is_date]
    named = [header for word in _TIME_HEADERS for header in numeric if name_key(header) == word]
    return [*dated, *named, ""][0]


def seasons_of(time: DataColumn) -> tuple[str, int]:
    """Give the function that gives each date's season, or "", and how many periods to forecast.

    Seasons are proposed only where the dates go through them at least twice.
    """
    times = np.unique(time.numbers[np.isfinite(time.numbers)])
    step = find_step(times, time.is_date, time.date1904) if len(times) > 1 else None
    seasons, length = _SEASONS.get(step.name if step else "", ("", 0))
    if seasons and len(times) >= 2 * length:
        return seasons, length
    return "", max(1, min(_USUAL_PERIODS, len(times) // 4))
