"""A time as a sentence names it: January 1961, 5 March 2024 or week 13."""

from datetime import timedelta

from xlinest.cells.literals import text_literal
from xlinest.cells.values import display, epoch
from xlinest.data.sample import Sample
from xlinest.data.time.steps import MonthStep
from xlinest.design.future import step_of
from xlinest.reports.sentences import Phrase, joined
from xlinest.reports.workings import CellColumn

_MONTHS = "January February March April May June July August September October November December"


def time_phrase(sample: Sample, times: CellColumn, index: int) -> Phrase:
    """The formula spells the date out, since TEXT's format codes differ between languages."""
    column, step, cell, time = sample.clock.column, step_of(sample), times.at(index), times.values[index]
    assert isinstance(time, float)
    if not column.is_date:
        return joined([f"{column.name} ", Phrase(display(round(time, 4)), f"ROUND({cell},4)")])
    moment, names = epoch(column.date1904) + timedelta(seconds=round(time * 86_400)), _MONTHS.split()
    day, year = Phrase(str(moment.day), f"DAY({cell})"), Phrase(str(moment.year), f"YEAR({cell})")
    month = Phrase(names[moment.month - 1], f"CHOOSE(MONTH({cell}),{','.join(map(text_literal, names))})")
    if isinstance(step, MonthStep) and step.months == 1:
        return joined([month, " ", year])
    pieces: list[str | Phrase] = [day, " ", month, " ", year]
    if any(isinstance(other, float) and other % 1 for other in times.values):
        clock = f'HOUR({cell})&":"&RIGHT("0"&MINUTE({cell}),2)'
        pieces += [" at ", Phrase(f"{moment.hour}:{moment.minute:02}", clock)]
    return joined(pieces)
